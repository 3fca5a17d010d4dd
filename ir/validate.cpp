#include "ir/validate.h"

#include <fmt/core.h>

#include <bit>

#include "ir/builder.h"
#include "ir/fields.h"

namespace genslc::ir {
namespace {

bool fits_letter(char letter, Type type, Type result) {
  const Type shape = result.is_none() ? Type::boolean : result;
  switch (letter) {
    case '-': return type.is_none();
    case 'F': return type.is_float() && type == result;
    case 'I': return type.is_int() && type == result;
    case 'T': return type == result;
    case 'f': return type.is_float() && type == shape.of(type);
    case 'i': return type.is_int() && type == shape.of(type);
    case 'b': return type.is_bool() && type == shape.of(type);
    default: return true;
  }
}

class Validator {
 public:
  Validator(const Shader& shader, Origin origin)
      : origin_(origin),
        shader_(shader),
        code_(shader.code),
        visible_(code_.size()),
        first_exit_(code_.region_count(), Value::none) {}

  void run() {
    if (code_.open_region() != RegionId::none) fail("invalid IR: a region has no end", {});
    for (Inst inst : code_) {
      current_ = inst;
      if (inst.is_literal()) {
        visible_[inst] = true;
        continue;
      }
      for (Value operand : inst.operands()) {
        require(operand < current_ && visible_[operand], "an operand is not visible");
      }
      check_signature(inst);
      check_structure(inst);
      check_shape(inst);
      check_reference(inst);
      visible_[inst] = true;
      defined_.push_back(inst);
      previous_ = inst;
    }
  }

 private:
  [[noreturn]] void fail(const std::string& message, Location location) const {
    throw(origin_ == Origin::input ? Error::invalid : Error::internal)(message, location);
  }

  void require(bool holds, std::string_view fault) const {
    if (holds) return;
    const Inst inst = code_[current_];
    fail(fmt::format("invalid IR at instruction {} ({}): {}", to_index(current_),
                     info(inst.op()).name, fault),
         inst.location());
  }

  void check_signature(Inst inst) const {
    const std::string_view signature = info(inst.op()).signature;
    const std::string_view letters = signature.substr(2);
    require(fits_letter(signature[0], inst.type(), inst.type()), "wrong result type");
    if (letters == "*") return;
    require(inst.operand_count() == letters.size(), "wrong number of operands");
    for (unsigned i = 0; i < letters.size(); ++i) {
      require(fits_letter(letters[i], inst.operand(i).type(), inst.type()), "wrong operand type");
    }
    const bool takes_vectors =
        inst.has(componentwise) ||
        is_one_of(inst.op(), Op::fdot, Op::flength, Op::fnormalize, Op::fcross);
    require(!takes_vectors || !inst.operand(0).type().is_matrix(), "a matrix needs its columns");
  }

  void check_structure(Inst inst) {
    const bool closes_arm = inst.is(Op::else_) || inst.is(Op::end);
    require(reachable_ != closes_arm, closes_arm ? "the arm has no exit" : "unreachable");
    if (closes_arm) close_arm();
    switch (inst.op()) {
      case Op::if_:
        require(code_[inst.region()].otherwise != Value::none, "no else");
        [[fallthrough]];
      case Op::loop:
      case Op::block: return open_arm(inst.region());
      case Op::else_:
        require(code_[inst.region()].kind == Op::if_ && code_[inst.region()].otherwise == inst,
                "no if");
        return open_arm(inst.region());
      case Op::end: reachable_ = code_[inst.region()].exit_count != 0; return;
      case Op::exit: return check_exit(inst);
      case Op::repeat:
        require(code_[inst.region()].kind == Op::loop, "not in a loop's own body");
        reachable_ = false;
        return;
      case Op::param: return check_merge(inst, Op::loop);
      case Op::result: return check_merge(inst, Op::end);
      case Op::store_output:
        return require(arms_.empty() || shader_.stage() == Stage::geometry, "inside a region");
      default: return;
    }
  }

  void open_arm(RegionId region) {
    arms_.push_back({region, defined_.size()});
    reachable_ = true;
  }

  void close_arm() {
    for (; defined_.size() > arms_.back().first_defined; defined_.pop_back()) {
      visible_[defined_.back()] = false;
    }
    arms_.pop_back();
  }

  void check_exit(Inst exit) {
    const Region& region = code_[exit.region()];
    require(region.contains(exit), "not inside its region");
    require(region.kind != Op::if_ || arms_.back().region == exit.region(), "not in its if's arm");
    Value& first = first_exit_[exit.region()];
    if (first == Value::none) first = exit;
    require(exit.operand_count() == code_[first].operand_count(), "exits differ in length");
    for (unsigned i = 0; i < exit.operand_count(); ++i) {
      require(exit.operand(i).type() == code_[first].operand(i).type(), "exits differ in type");
    }
    reachable_ = false;
  }

  void check_merge(Inst merge, Op marker) const {
    require(previous_ != Value::none, "misplaced");
    const Inst before = code_[previous_];
    require((before.is(marker) || before.is(merge.op())) && before.region() == merge.region(),
            "misplaced");
    const Value source =
        merge.is(Op::param) ? code_[merge.region()].repeat : first_exit_[merge.region()];
    if (source == Value::none) return;
    require(merge.detail() < code_[source].operand_count(), "no such column");
    const Value given = code_[source].operands()[merge.detail()];
    require(given < code_.end_value() && code_[given].type() == merge.type(), "wrong type");
  }

  void check_shape(Inst inst) const {
    const Type type = inst.type();
    const auto operand = [&](unsigned i) { return inst.operand(i).type(); };
    switch (inst.op()) {
      case Op::vec:
      case Op::matrix: {
        const bool is_vec = inst.is(Op::vec);
        require(type.is_matrix() != is_vec && !type.is_scalar(), "wrong result type");
        require(inst.operand_count() == (is_vec ? type.rows : type.columns), "wrong length");
        for (unsigned i = 0; i < inst.operand_count(); ++i) {
          require(operand(i) == (is_vec ? type.scalar() : type.column()), "wrong operand type");
        }
        return;
      }
      case Op::extract:
        return require(operand(0).scalar() == type && !operand(0).is_matrix() &&
                           inst.index() < operand(0).rows,
                       "no such component");
      case Op::column:
        return require(operand(0).column() == type && inst.index() < operand(0).columns,
                       "no such column");
      case Op::fdot: require(operand(0) == operand(1), "operands differ in type"); [[fallthrough]];
      case Op::flength: return require(operand(0).scalar() == type, "wrong operand type");
      case Op::fcross: return require(type == type.vector(3), "not a vector of three");
      case Op::matmul:
        return require(
            type == product_type(operand(0), operand(1)) &&
                operand(1).rows == (operand(0).is_matrix() ? operand(0).columns : operand(0).rows),
            "shapes do not multiply");
      case Op::transpose:
        return require(operand(0) == type.vector(type.columns).matrix(type.rows), "wrong shape");
      case Op::bitcast:
        return require(operand(0).bits == type.bits && operand(0).of(type) == type, "sizes differ");
      default:
        if (is_comparison(inst.op())) require(operand(0) == operand(1), "operands differ in type");
    }
  }

  void check_varying(Inst inst, const std::vector<Varying>& varyings, Type type) const {
    require(inst.index() < varyings.size(), "no such varying");
    const Type declared = varyings[inst.index()].type;
    require(inst.detail() < declared.rows && type == declared.scalar(), "no such component");
  }

  void check_reference(Inst inst) const {
    const Interface& interface = shader_.interface;
    const Op op = inst.op();
    if (reads_input(op)) check_varying(inst, interface.inputs, inst.type());
    if (op == Op::load_patch_output) check_varying(inst, interface.outputs, inst.type());
    if (writes_output(op))
      check_varying(inst, interface.outputs, inst.operand(inst.operand_count() - 1).type());
    if (is_subgroup(op)) require(inst.type().is_scalar(), "not a scalar");
    if (is_dot4(op)) require(inst.type().bits == 32, "not of dwords");
    if (op == Op::clock) require(inst.type() == Type::i32.vector(2), "not two dwords");
    if (op == Op::load_target)
      require(inst.type().bits == 32 && inst.type() == inst.type().vector(4), "not four dwords");
    if (is_scan(op)) {
      require(inst.index() < op_count && has(Op(inst.index()), commutative) &&
                  std::has_single_bit(inst.detail()),
              "no such scan");
    }
    if (op == Op::load_system) {
      const bool has_id = inst.index() == static_cast<uint32_t>(SystemValue::relocated);
      require(inst.index() < names_of(SystemValue{}).size() &&
                  inst.detail() < (has_id ? relocation_ids : max_rows) && inst.type().is_scalar(),
              "no such system value");
    }
    if (has(op, names_local)) require(inst.index() < shader_.locals.size(), "no such local");
    if (op == Op::load_local || op == Op::store_local) {
      const Type type = op == Op::load_local ? inst.type() : inst.operand(1).type();
      require(type == shader_.locals[inst.index()].type, "not the local's type");
      require(inst.operand(0).type() == Type::i32, "the element is not an i32");
    }
    if (!names_resource(op)) return;
    require(inst.index() < interface.resources.size(), "no such resource");
    const bool has_address = shader_.resource(inst).kind == ResourceKind::device_memory;
    require(inst.operand(0).type() == Type::i32.vector(has_address ? 2 : 1), "a bad element");
    require(shader_.resource(inst).is_memory() == inst.has(names_memory), "wrong kind of resource");
    if (accesses_memory(op))
      require(inst.operand(1).type() == Type::i32, "the offset is not an i32");
    if (is_texture(op)) {
      require(TextureDetail::unpack(inst.detail()).sampler < interface.resources.size(),
              "no such sampler");
    }
  }

  struct Arm {
    RegionId region;
    size_t first_defined;
  };

  Origin origin_;
  const Shader& shader_;
  const Code& code_;
  PerValue<bool> visible_;
  PerRegion<Value> first_exit_;
  std::vector<Value> defined_;
  std::vector<Arm> arms_;
  Value current_ = Value::none;
  Value previous_ = Value::none;
  bool reachable_ = true;
};

}  // namespace

void validate(const Shader& shader, Origin origin) { Validator(shader, origin).run(); }

}  // namespace genslc::ir

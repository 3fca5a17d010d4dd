#include "backend/gen/select/selection.h"
#include "isa/gen/quarter_float.h"

namespace genslc::backend {
namespace {

constexpr uint32_t float_sign = 0x80000000;

bool is_accepted(gen::Type type, unsigned accepts) {
  return is_float(type) || size_of(type) == 4 ||
         (accepts & (is_signed_integer(type) ? sign_extended : zero_extended)) != 0;
}

gen::Type extracted_type(Op op) {
  switch (op) {
    case Op::extract_i8: return gen::Type::b;
    case Op::extract_u8: return gen::Type::ub;
    case Op::extract_i16: return gen::Type::w;
    default: return gen::Type::uw;
  }
}

}  // namespace

Values::Values(Selection& selection)
    : s_(selection),
      operands_(selection.plan.shader.code.size()),
      first_component_(operands_.size()) {}

Operand Values::read(Inst value, unsigned accepts) {
  if (value.is_literal()) return read_constant(value, accepts);
  if (s_.form_of(value).on_demand) {
    if (const std::optional<Operand> folded = fold(value, accepts)) return *folded;
    if (!is_in_register(value)) {
      select_alu(s_, value);
      on_demand_.emplace_back(value, Operand());
    }
  }
  return is_accepted(operands_[value].hw.type, accepts) ? operands_[value] : widen(value);
}

std::optional<Operand> Values::fold(Inst value, unsigned accepts) {
  const Op op = value.op();
  switch (op) {
    case Op::bitcast:
      return read(value.operand(0),
                  value.type().bits == 32 ? accepts & immediate : unsigned{narrow})
          .as(hardware_type(value.type()));
    case Op::u2u:
      if (value.type().bits < 32)
        return read(value.operand(0), plain).part(hardware_type(value.type()), 0);
      if ((accepts & zero_extended) == 0) return std::nullopt;
      return read(value.operand(0), zero_extended);
    case Op::fneg:
    case Op::ineg:
    case Op::b2i:
      if ((accepts & sign_modifiers) == 0) return std::nullopt;
      return -read(value.operand(0), sign_modifiers);
    case Op::fabs:
    case Op::iabs: {
      if ((accepts & sign_modifiers) == 0) return std::nullopt;
      const Operand operand = read(value.operand(0), op == Op::fabs ? sign_modifiers : plain);
      return Operand(operand.hw.abs(), operand.reg);
    }
    case Op::inot:
      if ((accepts & complement) == 0 || !s_.has(isa::Feature::logic_negate)) return std::nullopt;
      return -read(value.operand(0), complement);
    default:
      if (!extracts_byte_or_word(op) || !is_accepted(extracted_type(op), accepts))
        return std::nullopt;
      return read(value.operand(0), plain).part(extracted_type(op), value.operand(1).bits());
  }
}

Operand Values::read_constant(Inst constant, unsigned accepts) {
  const gen::Type type = hardware_type(constant.type());
  if (type == gen::Type::df) {
    return memo({MemoKey::Kind::double_literal, constant.index(), constant.detail()}, [&] {
      const Operand loaded = s_.emit.per_lane_double();
      s_.emit.mov(loaded, gen::immediate(type, constant.bits()));
      return loaded;
    });
  }
  const auto bits =
      static_cast<uint32_t>(constant.type().is_bool() ? -constant.bits() : constant.bits());
  if ((accepts & immediate) != 0)
    return gen::immediate(constant.type().is_int() ? gen::Type::d : type, bits);

  if (type == gen::Type::f && (accepts & sign_modifiers) != 0 &&
      !s_.plan.layout.find_literal(bits)) {
    if (const auto offset = s_.plan.layout.find_literal(bits ^ float_sign))
      return -s_.payload.pushed(*offset, type);
    if (const auto opposite = recall({MemoKey::Kind::literal, bits ^ float_sign}))
      return -opposite->as(type);
  }
  return literal(bits).as(type);
}

Operand Values::literal(uint32_t bits) {
  if (const auto offset = s_.plan.layout.find_literal(bits))
    return s_.payload.pushed(*offset, gen::Type::ud);
  return memo({MemoKey::Kind::literal, bits}, [&] {
    if (const std::optional<Operand> joined = join_last_literals(bits)) return *joined;
    const Operand loaded = s_.emit.scalar(gen::Type::ud);
    const uint32_t position = s_.emit.mov(loaded, gen::imm_ud(bits)).first();
    if (const std::optional<uint8_t> quarter = gen::as_quarter_float(bits);
        quarter && !s_.plan.is_vec4)
      last_literals_ = {position, loaded.reg, bits, *quarter, 1};
    return loaded;
  });
}

// One move of a vector immediate loads up to four floats that have an eight-bit form.
std::optional<Operand> Values::join_last_literals(uint32_t bits) {
  constexpr unsigned most = 4;
  LiteralVector& vector = last_literals_;
  const std::optional<uint8_t> quarter = gen::as_quarter_float(bits);
  if (!quarter || vector.count == 0 || vector.count == most) return std::nullopt;
  const std::optional<Operand> first = recall({MemoKey::Kind::literal, vector.first_bits});
  if (!first || first->reg != vector.reg) return std::nullopt;
  vector.quarters |= uint32_t{*quarter} << 8 * vector.count;
  s_.program.regs[vector.reg].bytes = s_.emit.register_bytes();
  gen::Instruction& move = s_.program.code[vector.position].hw;
  move.exec_size = most;
  move.dst = move.dst.as(gen::Type::f).strided(1);
  move.src[0] = gen::immediate(gen::Type::vf, vector.quarters);
  return first->plus_bytes(4 * vector.count++);
}

Operand Values::widen(Value value) {
  const Operand operand = operands_[value];
  on_demand_.emplace_back(value, operand);
  const Operand wide =
      operand.is_scalar() ? s_.emit.scalar(gen::Type::d) : s_.emit.per_lane(gen::Type::d);
  s_.emit.mov(wide, operand);
  return operands_[value] = wide;
}

Operand Values::read_component(Inst vector, unsigned component) {
  if (vector.is(Op::vec)) vector = vector.operand(component);
  if (vector.is(Op::undef)) return gen::immediate(hardware_type(vector.type()), 0);
  return vector.type().is_scalar() ? read_any(vector)
                                   : components_[first_component_[vector] + component];
}

Operand Values::define(Inst value) {
  const ValueForm form = s_.form_of(value);
  const gen::Type type = hardware_type(value.type());
  if (type == gen::Type::df) return operands_[value] = s_.emit.per_lane_double();
  if (!form.scalar)
    return operands_[value] =
               s_.emit.per_lane(gen::Type::ud, form.in_narrow_pieces != 0).part(type, 0);
  return operands_[value] =
             form.is_address ? s_.emit.block(1, type).element(0) : s_.emit.scalar(type);
}

OperandList Values::define_components(Inst vector) {
  OperandList components;
  for (unsigned i = 0; i < vector.type().rows; ++i) {
    const bool is_used = (s_.form_of(vector).components >> i & 1) != 0;
    components.push_back(is_used
                             ? s_.emit.per_lane(hardware_type(vector.type()),
                                                (s_.form_of(vector).in_narrow_pieces >> i & 1) != 0)
                             : Operand());
  }
  set_components(vector, components);
  return components;
}

void Values::set_components(Inst vector, const OperandList& components) {
  if (vector.type().is_scalar()) return set(vector, components[0]);
  first_component_[vector] = components_.size();
  components_.insert(components_.end(), components.begin(), components.end());
}

std::optional<Operand> Values::recall(MemoKey key) const {
  // Looking no further back than this also keeps these live ranges short.
  constexpr size_t reach = 16;
  for (size_t i = memos_.size(); i > 0 && i + reach > memos_.size(); --i) {
    if (memos_[i - 1].first == key) return memos_[i - 1].second;
  }
  return std::nullopt;
}

void Values::end_arm() {
  const auto [values, memos] = arm_starts_.back();
  arm_starts_.pop_back();
  for (; on_demand_.size() > values; on_demand_.pop_back())
    operands_[on_demand_.back().first] = on_demand_.back().second;
  memos_.erase(memos_.begin() + static_cast<ptrdiff_t>(memos), memos_.end());
}

}  // namespace genslc::backend

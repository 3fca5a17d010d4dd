#include "backend/i915/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "backend/i915/lower/passes.h"
#include "ir/fields.h"
#include "passes/analysis/uses.h"

namespace genslc::backend::i915 {
namespace {

using namespace ir;
using hw::Opcode;
using InputKind = hw::InputChannel::Kind;

constexpr int64_t largest_exact_integer = 1 << 24;

[[noreturn]] void refuse(Inst inst, std::string_view what) {
  throw Error::unsupported(fmt::format("{} on i915", what), inst.location());
}

std::string describe(Inst inst) {
  if (is_derivative(inst.op())) return "derivatives";
  if (inst.is(Op::tex_lod) || inst.is(Op::tex_grad)) return "an explicit level of detail";
  if (inst.is(Op::load_constant)) return "a dynamic index into a buffer";
  if (inst.is(Op::load_system))
    return fmt::format("the system value {}", name_of(static_cast<SystemValue>(inst.index())));
  return fmt::format("the operation {}.{}", info(inst.op()).name, to_string(inst.type()));
}

template <class T>
uint32_t find_or_add(std::vector<T>& list, const T& item) {
  const size_t index = std::ranges::find(list, item) - list.begin();
  if (index == list.size()) list.push_back(item);
  return index;
}

class Selector {
 public:
  Selector(const Shader& shader, bool hoists)
      : shader_(shader),
        hoists_(hoists),
        uses_(shader.code),
        is_uniform_(find_uniform_values(shader.code)),
        values_(shader.code.size()),
        booleans_(shader.code.size()),
        m_(result_.graph, result_.constants) {
    graph().is_closed = {true, true};
  }

  Selection run() {
    for (const Inst inst : shader_.code) {
      if (uses_.is_live(inst) && !is_constant(inst)) visit(inst);
    }
    emit_kills();
    return std::move(result_);
  }

 private:
  Graph& graph() { return result_.graph; }

  bool is_constant(Inst inst) const {
    return is_uniform_[inst] &&
           (hoists_ || inst.is_literal() || inst.is(Op::load_constant) || inst.is(Op::extract));
  }

  void visit(Inst inst) {
    current_ = inst;
    if (inst.is(Op::vec)) return;
    if (inst.is(Op::store_output)) return store_output(inst);
    if (inst.is(Op::demote) || inst.is(Op::terminate)) return add_kill(inst.operand(0));
    if (inst.type().is_bool()) {
      booleans_[inst] = select_boolean(inst);
      values_[inst] = booleans_[inst].number;
      return;
    }
    if (inst.type().bits != 32) refuse(inst, describe(inst));
    values_[inst] = is_texture(inst.op()) ? sample(inst) : select_value(inst);
  }

  Operand value(Inst inst) {
    if (!values_[inst]) values_[inst] = constant(inst);
    return *values_[inst];
  }

  Operand constant(Inst inst) {
    if (inst.is(Op::undef)) return zero;
    if (inst.is(Op::fneg)) return -value(inst.operand(0));
    if (!inst.is_constant()) return m_.uniform(inst);
    if (inst.type().is_float()) return m_.number(static_cast<float>(inst.as_double()));
    if (inst.type().is_bool()) return inst.bits() != 0 ? one : zero;
    if (std::abs(inst.as_signed()) > largest_exact_integer)
      refuse(shader_.code[current_], "an integer of more than 24 bits");
    return m_.number(static_cast<float>(inst.as_signed()));
  }

  Boolean truth(Inst inst) {
    return is_constant(inst) ? m_.boolean_of(value(inst)) : booleans_[inst];
  }

  Operand component(Inst vector, unsigned index) {
    if (vector.type().is_scalar()) return value(vector);
    if (vector.is(Op::vec)) return value(vector.operand(index));
    if (is_constant(vector)) return m_.uniform(vector, index);
    if (!is_texture(vector.op())) refuse(shader_.code[current_], describe(vector));
    return Operand::of(value(vector).index + index);
  }

  Boolean select_boolean(Inst inst) {
    const auto a = [&] { return inst.operand(0); };
    const auto b = [&] { return inst.operand(1); };
    switch (inst.op()) {
      case Op::flt:
      case Op::ilt: return compare(&Arithmetic::less, inst);
      case Op::fge:
      case Op::ige: return !compare(&Arithmetic::less, inst);
      case Op::feq:
      case Op::ieq: return compare(&Arithmetic::equal, inst);
      case Op::fne:
      case Op::ine:
      case Op::ixor: return !compare(&Arithmetic::equal, inst);
      case Op::inot: return !truth(a());
      case Op::iand: {
        const Boolean first = truth(a());
        return m_.both(first, truth(b()));
      }
      case Op::ior: {
        const Boolean first = truth(a());
        return !m_.both(!first, !truth(b()));
      }
      case Op::select: return m_.boolean_of(select_value(inst));
      case Op::load_system:
        if (static_cast<SystemValue>(inst.index()) != SystemValue::front_facing) break;
        return !m_.less(input({{InputKind::facing}}, system_vector), zero);
      default: break;
    }
    refuse(inst, describe(inst));
  }

  Boolean compare(Boolean (Arithmetic::*comparison)(Operand, Operand), Inst inst) {
    const Operand a = value(inst.operand(0));
    return (m_.*comparison)(a, value(inst.operand(1)));
  }

  Operand select_value(Inst inst) {
    if (inst.is(Op::extract)) return component(inst.operand(0), inst.index());
    if (inst.is(Op::load_input)) return load_input(inst);
    if (inst.is(Op::load_system) && SystemValue(inst.index()) == SystemValue::frag_coord) {
      return input({{InputKind::window_position, inst.detail()}, hw::Interpolation::linear},
                   system_vector);
    }
    if (!inst.has(ir::componentwise) || inst.has(ir::reinterprets_bits | ir::convergent))
      refuse(inst, describe(inst));
    std::array<Operand, 4> operands;
    for (unsigned i = 0; i < inst.operand_count(); ++i) operands.at(i) = value(inst.operand(i));
    if (inst.is(Op::select)) return m_.choose(truth(inst.operand(0)), operands[1], operands[2]);
    return compute(inst, operands[0], operands[1], operands[2]);
  }

  Operand compute(Inst inst, Operand a, Operand b, Operand c) {
    switch (inst.op()) {
      case Op::fadd:
      case Op::iadd: return m_.add(a, b);
      case Op::fmul:
      case Op::imul: return m_.multiply(a, b);
      case Op::ffma: return m_.multiply_add(a, b, c);
      case Op::flrp: return m_.multiply_add(b, c, m_.multiply_add(a, -c, a));
      case Op::fneg:
      case Op::ineg: return -a;
      case Op::fabs:
      case Op::iabs: return m_.absolute(a);
      case Op::fsat: return m_.saturate(a);
      case Op::fsign:
      case Op::isign: return m_.sign(a);
      case Op::fmin:
      case Op::imin: return m_.apply(Opcode::min, a, b);
      case Op::fmax:
      case Op::imax: return m_.apply(Opcode::max, a, b);
      case Op::ffloor: return m_.apply(Opcode::flr, a);
      case Op::fceil: return -m_.apply(Opcode::flr, -a);
      case Op::fround_even: return m_.round_to_even(a);
      case Op::ftrunc:
      case Op::f2i: return m_.apply(Opcode::trc, a);
      case Op::ffract: return m_.apply(Opcode::frc, a);
      case Op::frcp: return m_.apply(Opcode::rcp, a);
      case Op::frsq: return m_.apply(Opcode::rsq, a);
      case Op::fsqrt: return m_.apply(Opcode::rcp, m_.apply(Opcode::rsq, a));  // Also right at 0.
      case Op::fexp2: return m_.apply(Opcode::exp, a);
      case Op::flog2: return m_.apply(Opcode::log, a);
      case Op::fpow: return m_.apply(Opcode::exp, m_.multiply(m_.apply(Opcode::log, a), b));
      case Op::fsin: return sinusoid(a, 0.25F);
      case Op::fcos: return sinusoid(a, 0.5F);
      case Op::idiv: return m_.quotient(a, b, Opcode::trc);
      case Op::irem: return m_.multiply_add(m_.quotient(a, b, Opcode::trc), -b, a);
      case Op::imod: return m_.multiply_add(m_.quotient(a, b, Opcode::flr), -b, a);
      case Op::iand: return low_bits(inst, a);
      case Op::i2f:
      case Op::b2f:
      case Op::b2i: return a;
      default: refuse(inst, describe(inst));
    }
  }

  // The rules turn a modulus by a power of two into this mask.
  Operand low_bits(Inst inst, Operand a) {
    const Inst mask = inst.operand(1);
    if (!mask.is_constant() || !std::has_single_bit(mask.bits() + 1)) refuse(inst, describe(inst));
    const auto modulus = static_cast<float>(mask.bits() + 1);
    const Operand fraction = m_.apply(Opcode::frc, m_.multiply(a, m_.number(1 / modulus)));
    return m_.multiply(fraction, m_.number(modulus));
  }

  Operand sinusoid(Operand radians, float phase) {
    const Operand turns = m_.multiply(radians, m_.number(std::numbers::inv_pi_v<float> / 2));
    return m_.cosine_about_half(m_.add(turns, m_.number(phase)));
  }

  Operand input(const Interpolant& interpolant, uint32_t vector) {
    const uint32_t index = find_or_add(result_.inputs, interpolant);
    if (index == graph().inputs.size()) graph().inputs.push_back({vector});
    return {Operand::Kind::input, index};
  }

  Operand load_input(Inst inst) {
    const Varying& varying = shader_.interface.inputs[inst.index()];
    if (varying.builtin == Builtin::point_coord)
      return input({{InputKind::point_coordinate, inst.detail()}}, inst.index());
    if (varying.builtin != Builtin::none) refuse(inst, fmt::format("the input {}", varying.name));
    const auto place = static_cast<uint32_t>(varying.places[inst.detail()]);
    Interpolant interpolant{{InputKind::varying, place, varying.two_sided ? place + 4 : place}};
    if (varying.interpolation == Interpolation::flat)
      interpolant.interpolation = hw::Interpolation::flat;
    if (varying.interpolation == Interpolation::noperspective)
      interpolant.interpolation = hw::Interpolation::linear;
    return input(interpolant, inst.index());
  }

  void store_output(Inst inst) {
    const Varying& output = shader_.interface.outputs[inst.index()];
    const bool is_depth = output.builtin == Builtin::frag_depth;
    if (!is_depth && (output.location != 0 || output.blend_index != 0 || !output.type.is_float()))
      refuse(inst, fmt::format("the output {}, beside one colour and depth,", output.name));
    if (inst.operand(0).is(Op::undef)) return;
    Node node = move_of(value(inst.operand(0)));
    node.home = is_depth ? depth_home : color_home;
    const auto [entry, is_new] = outputs_.emplace(node, graph().nodes.size());
    if (is_new) graph().add(node);
    graph().nodes[entry->second].channels |= 1 << (is_depth ? 3 : output.component + inst.detail());
  }

  void add_kill(Inst condition) {
    if (condition.is(Op::ior) && !is_constant(condition)) {
      for (const Inst part : condition.operands<2>()) add_kill(part);
      return;
    }
    const Boolean kills = truth(condition);
    const Operand lane = kills.is_true_when_negative ? kills.sign : -kills.number;
    if (lane != zero) find_or_add(kill_lanes_, lane);
  }

  void emit_kills() {
    for (size_t first = 0; first < kill_lanes_.size(); first += 4) {
      Node node{Form::texture, code_of(Opcode::texkill)};
      node.coordinate_channels = hw::all_channels;
      for (size_t i = 0; i < 4; ++i)
        node.operands[i] = kill_lanes_[std::min(first + i, kill_lanes_.size() - 1)];
      add_texture(graph(), node);
    }
  }

  Operand sample(Inst inst) {
    const Resource& texture = shader_.resource(inst);
    const bool has_bias = inst.is(Op::tex_bias);
    if (!inst.is(Op::tex) && !has_bias) refuse(inst, describe(inst));
    if (!inst.operand(texture_element).is_constant()) refuse(inst, "a dynamic sampler index");
    if (!inst.operand(texture_offset).is_absent()) refuse(inst, "a texel offset");
    if (!inst.operand(texture_min_lod).is_absent()) refuse(inst, "a minimum level of detail");
    if (TextureDetail::unpack(inst.detail()).asks_residency) refuse(inst, "sparse residency");
    const bool compares = !inst.operand(texture_compare).is_absent();
    if (texture.kind != ResourceKind::combined_sampler || texture.arrayed ||
        texture.texel_kind != NumberKind::floating || (compares && texture.axes() == 3))
      refuse(inst, fmt::format("the kind of sampler that '{}' is", texture.name));

    Node node{Form::texture, code_of(has_bias ? Opcode::texldb : Opcode::texld)};
    node.sampler =
        find_or_add(result_.samplers,
                    {inst.index(), static_cast<uint32_t>(inst.operand(texture_element).bits())});
    // A 1D texture is a 2D texture of one row, and an arbitrary y would change its level of detail.
    const Inst coordinate = inst.operand(texture_coordinate);
    unsigned count = std::max(texture.axes(), 2U);
    for (unsigned i = 0; i < count; ++i) node.operands[i] = component(coordinate, i);
    if (compares) node.operands[count++] = value(inst.operand(texture_compare));
    node.coordinate_channels = (1U << count) - 1;
    if (has_bias) set_w(node, value(inst.operand(texture_lod)));
    if (!has_bias && texture.dimension != Dimension::cube) use_projection(node, count);
    return Operand::of(add_texture(graph(), node));
  }

  static void set_w(Node& texture, Operand w) {
    texture.operands[3] = w;
    texture.coordinate_channels |= 0x8;
  }

  const Node* node_of(Operand operand, Opcode opcode) {
    const Node* node =
        operand.is_node() && !operand.negated ? &graph().nodes[operand.index] : nullptr;
    return node != nullptr && node->opcode == code_of(opcode) ? node : nullptr;
  }

  // Uses TEXLDP, whose division is free, if the whole coordinate is multiplied by one reciprocal.
  void use_projection(Node& texture, unsigned count) {
    const Node* first = node_of(texture.operands[0], Opcode::mad);
    if (first == nullptr) return;
    for (const Operand scale : {first->operands[0], first->operands[1]}) {
      const Node* reciprocal = node_of(scale, Opcode::rcp);
      if (reciprocal == nullptr) continue;
      Node projected = texture;
      const auto divides = [&](Operand& channel) {
        const Node* product = node_of(channel, Opcode::mad);
        if (product == nullptr || !product->is_product()) return false;
        channel = product->operands[product->operands[0] == scale ? 1 : 0];
        return product->operands[0] == scale || product->operands[1] == scale;
      };
      if (!std::ranges::all_of(std::span(projected.operands).first(count), divides)) continue;
      texture = projected;
      texture.opcode = code_of(Opcode::texldp);
      return set_w(texture, reciprocal->operands[0]);
    }
  }

  const Shader& shader_;
  bool hoists_;
  passes::Uses uses_;
  PerValue<bool> is_uniform_;
  PerValue<std::optional<Operand>> values_;
  PerValue<Boolean> booleans_;
  Selection result_;
  Arithmetic m_;
  Value current_ = Value::none;
  std::map<Node, NodeId> outputs_;
  std::vector<Operand> kill_lanes_;
};

}  // namespace

Selection select(const Shader& shader, bool hoists) { return Selector(shader, hoists).run(); }

}  // namespace genslc::backend::i915

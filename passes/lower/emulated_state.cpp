#include "passes/lower/emulated_state.h"

#include <algorithm>

#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

using Operands = std::array<Value, texture_operand_count>;

bool describes(const TextureState& state, const Resource& texture) {
  return state.name.empty() ? state.set == texture.set && state.binding == texture.binding
                            : state.name == texture.name;
}

// The channel of the texel that a swizzle selects, or nothing if it selects a constant.
std::optional<unsigned> source_of(const TextureState& state, unsigned channel) {
  const Swizzle swizzle = state.swizzle[channel];
  if (swizzle == Swizzle::identity) return channel;
  if (swizzle < Swizzle::red) return std::nullopt;
  return static_cast<unsigned>(swizzle) - static_cast<unsigned>(Swizzle::red);
}

class Emulator final : public Rewriter {
 public:
  Emulator(const Shader& shader, const Context& context, const EmulatedState& state)
      : Rewriter(shader, context, no_rules), state_(state) {}

  Code write() {
    copy_arm(Value{0});
    if (shader_.stage() == Stage::fragment && state_.alpha_test != AlphaTest::always)
      emit(Op::demote, Type::none, {inot(passes_alpha_test())});
    return finish();
  }

  const AttributeState* state_of(const Varying& input) const {
    if (shader_.stage() != Stage::vertex) return nullptr;
    const auto found =
        std::ranges::find(state_.attributes, input.location, &AttributeState::location);
    return found == state_.attributes.end() ? nullptr : &*found;
  }

 private:
  Value visit(Inst inst) override {
    if (returns_texels(inst.op()) && !TextureDetail::unpack(inst.detail()).asks_residency)
      return visit_texture(inst);
    if (inst.is(Op::load_input)) return visit_input(inst);
    if (inst.is(Op::store_output) &&
        is_first_alpha(shader_.interface.outputs[inst.index()], inst.detail()))
      alpha_ = map(inst.operand(0));
    return copy(inst);
  }

  Value visit_texture(Inst inst) {
    const Resource& texture = shader_.resource(inst);
    const Value element = map(inst.operand(texture_element));
    Value result = copy(inst);
    for (const TextureState& state : state_.textures) {
      if (!describes(state, texture)) continue;
      const Value is_own = splat(ieq(element, i32(state.element)), inst.type().rows);
      result = select(is_own, sample(inst, state), result);
    }
    return result;
  }

  Value sample(Inst inst, const TextureState& state) {
    Operands operands;
    for (unsigned i = 0; i < operands.size(); ++i) operands[i] = map(inst.operand(i));
    if (!inst.is(Op::tex_fetch)) clamp_coordinate(inst, operands, state.clamped_axes);
    const auto constant_in = [&](unsigned channel, Type type) {
      const unsigned number = state.swizzle[channel] == Swizzle::one ? 1 : 0;
      return type.is_float() ? real(type, number) : constant(type, number);
    };

    TextureDetail detail = TextureDetail::unpack(inst.detail());
    const bool compares = !inst.operand(texture_compare).is_absent();
    if (inst.is(Op::tex_gather) && !compares) {
      const std::optional<unsigned> source = source_of(state, detail.gather_component);
      if (!source) return constant_in(detail.gather_component, inst.type());
      detail.gather_component = *source == 1 && state.gathers_green_as_blue ? 2 : *source;
    }
    const Value texel = emit(inst.op(), inst.type(), operands, {inst.index(), detail.pack()});
    if (inst.is(Op::tex_gather) || compares) return texel;
    std::array<Value, max_rows> channels;
    for (unsigned i = 0; i < max_rows; ++i) {
      const std::optional<unsigned> source = source_of(state, i);
      channels[i] = source ? extract(texel, *source) : constant_in(i, inst.type().vector(1));
    }
    return vec(channels);
  }

  void clamp_coordinate(Inst inst, Operands& operands, unsigned axes) {
    const Resource& texture = shader_.resource(inst);
    Value& coordinate = operands[texture_coordinate];
    for (unsigned i = 0; i < texture.axes() && texture.dimension != Dimension::cube; ++i) {
      if ((axes >> i & 1) == 0) continue;
      const Value axis = extract(coordinate, i);
      coordinate = insert(coordinate, i,
                          texture.dimension == Dimension::rectangle
                              ? fmin(fmax(axis, f32(0)), extent(inst, operands, i))
                              : alu(Op::fsat, {axis}));
    }
  }

  Value extent(Inst inst, const Operands& operands, unsigned axis) {
    Operands query;
    query.fill(absent());
    query[texture_element] = operands[texture_element];
    query[sampler_element] = operands[sampler_element];
    const Value size = emit(Op::tex_size, Type::i32.vector(2), query, inst.immediates());
    return convert(Op::i2f, Type::f32, extract(size, axis));
  }

  // emulate_state() widens the input to four components afterwards, so any of them can be loaded.
  Value visit_input(Inst inst) {
    const Varying& input = shader_.interface.inputs[inst.index()];
    const AttributeState* state = state_of(input);
    if (state == nullptr) return copy(inst);
    unsigned component = input.component + inst.detail();
    if (state->is_bgra && component % 2 == 0) component = 2 - component;
    const Value fetched = emit(Op::load_input, inst.type(), {}, {inst.index(), component});
    if (state->format > AttributeFormat::fixed4)
      return convert(Op::bitcast, inst.type(), unpack(fetched, state->format, component));
    const bool is_fixed = component < static_cast<unsigned>(state->format);
    return is_fixed && inst.type().is_float() ? fmul(fetched, f32(0x1p-16)) : fetched;
  }

  Value unpack(Value fetched, AttributeFormat format, unsigned component) {
    using enum AttributeFormat;
    const int bits = component == 3 ? 2 : 10;
    const bool is_signed = format != unorm && format != uscaled;
    Value field = convert(Op::bitcast, Type::i32, fetched);
    if (is_signed) field = ishr(ishl(field, i32(32 - bits)), i32(32 - bits));
    if (format == sint) return field;
    const Value number = convert(Op::i2f, Type::f32, field);
    if (format == uscaled || format == sscaled) return number;
    const Value fraction = fmul(number, f32(1.0 / ((1 << (bits - is_signed)) - 1)));
    return is_signed ? fmax(fraction, f32(-1)) : fraction;
  }

  Value passes_alpha_test() {
    if (state_.alpha_test == AlphaTest::never) return boolean(false);
    if (alpha_ == Value::none) return boolean(true);
    const Value alpha = alu(Op::fsat, {alpha_});
    const Value reference = f32(state_.alpha_reference);
    switch (state_.alpha_test) {
      case AlphaTest::less: return flt(alpha, reference);
      case AlphaTest::equal: return alu(Op::feq, {alpha, reference});
      case AlphaTest::less_or_equal: return fge(reference, alpha);
      case AlphaTest::greater: return flt(reference, alpha);
      case AlphaTest::not_equal: return alu(Op::fne, {alpha, reference});
      default: return fge(alpha, reference);
    }
  }

  const EmulatedState& state_;
  Value alpha_ = Value::none;
};

}  // namespace

void emulate_state(Shader& shader, const Context& context, const EmulatedState& state) {
  if (state == EmulatedState{}) return;
  Emulator emulator(shader, context, state);
  Code code = emulator.write();
  for (Varying& input : shader.interface.inputs) {
    if (emulator.state_of(input) == nullptr) continue;
    input.type = input.type.vector(max_rows);
    input.component = 0;
  }
  shader.code = std::move(code);
}

}  // namespace genslc::passes

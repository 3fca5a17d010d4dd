// Specialises a shader for its pipeline state: flat shading, colour clamping, sample shading,
// multiview, the patch size, alpha to coverage, the shading rate and the base workgroup.

#include <algorithm>
#include <bit>

#include "ir/coarse_pixels.h"
#include "ir/state_uniforms.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

bool is_system(Inst inst, SystemValue value) {
  return inst.is(Op::load_system) && inst.index() == static_cast<uint32_t>(value);
}

// Any use of a sample input turns on sample shading, even a use that has no effect.
bool asks_for_samples(const Shader& shader) {
  return std::ranges::count(shader.interface.inputs, Sampling::sample, &Varying::sampling) != 0 ||
         contains(shader.code, [](Inst inst) {
           return is_system(inst, SystemValue::sample_id) ||
                  is_system(inst, SystemValue::sample_position);
         });
}

// The hardware skips alpha to coverage when the shader writes a sample mask.
bool must_mask_by_alpha(const Shader& shader, const PipelineState& state) {
  return state.alpha_to_coverage &&
         std::ranges::count(shader.interface.outputs, Builtin::sample_mask, &Varying::builtin) != 0;
}

// Covers a share `alpha` of the samples, whether there are 4, 8 or 16. As alpha rises, samples 0,
// 4, 8 and 12 are covered one by one, then those two, one and three places further on.
Value coverage_of(Builder& b, Value alpha) {
  constexpr int first_four = 0xFF7510;  // A hex digit for each quarter of alpha's range.
  const Value scaled = b.fmul(b.alu(Op::fsat, {alpha}), b.f32(16));
  const Value count = b.convert(Op::f2i, Type::i32, b.fadd(scaled, b.f32(0.5)));
  const Value digits = b.ushr(b.i32(first_four), b.iand(count, b.i32(~3)));
  const Value whole = b.imul(b.iand(digits, b.i32(15)), b.i32(0x1111));
  const Value begun = b.ushr(b.i32(0x111), b.ishl(b.iand(b.inot(count), b.i32(3)), b.i32(2)));
  return b.ior(whole, b.imul(b.iand(b.ushr(digits, b.i32(4)), b.i32(15)), begun));
}

// Multiview is implemented by instancing: the driver draws each instance once for each view. The
// vertex stage splits the instance number into the view and the real instance. Later stages read
// the view from gl_Layer, which is also the layer that is drawn to.
class StateWriter final : public Rewriter {
 public:
  StateWriter(Shader& shader, const Context& context, const PipelineState& state)
      : Rewriter(shader, context, no_rules), interface_(shader.interface), state_(state) {}

  Code write() {
    copy_arm(Value{0});
    if (is_pre_rasterization(shader_.stage()) && shader_.stage() != Stage::geometry) pass_on_view();
    if (mask_store_) store_mask();
    return finish();
  }

 private:
  Value system(SystemValue value, Type type = Type::i32, unsigned component = 0) {
    return emit(Op::load_system, type, {}, {static_cast<uint32_t>(value), component});
  }
  void store_mask() {
    Value mask = map(mask_store_->operand(0));
    if (alpha_ != Value::none) mask = iand(mask, coverage_of(*this, alpha_));
    emit(Op::store_output, Type::none, {mask}, mask_store_->immediates());
  }

  Value view_count() { return i32(std::popcount(state_.view_mask)); }

  Value view() {
    if (state_.view_mask == 0) return i32(0);
    if (shader_.stage() == Stage::fragment)
      return emit(Op::load_input, Type::i32, {}, {layer_among(interface_.inputs)});
    if (shader_.stage() != Stage::vertex)
      return emit(Op::load_vertex_input, Type::i32, {i32(0)}, {layer_among(interface_.inputs)});
    const Value number = alu(Op::umod, {system(SystemValue::instance_id), view_count()});
    if (std::has_single_bit(uint64_t{state_.view_mask} + 1)) return number;
    Value chosen = i32(0);
    for (uint32_t left = state_.view_mask, i = 0; left != 0; left &= left - 1, ++i)
      chosen = select(ieq(number, i32(i)), i32(std::countr_zero(left)), chosen);
    return chosen;
  }

  void pass_on_view() {
    if (state_.view_mask == 0) return;
    const Immediates layer{layer_among(interface_.outputs)};
    if (shader_.stage() != Stage::tess_control) {
      emit(Op::store_output, Type::none, {view()}, layer);
      return;
    }
    const Value own_vertex = system(SystemValue::invocation_id);
    emit(Op::store_patch_output, Type::none, {own_vertex, view()}, layer);
  }

  Value visit(Inst inst) override {
    if (inst.is(Op::load_system)) return visit_system_value(inst);
    if (inst.is(Op::emit_vertex)) pass_on_view();
    if (!inst.is(Op::store_output)) return copy(inst);
    const Varying& output = interface_.outputs[inst.index()];
    if (is_first_alpha(output, inst.detail())) alpha_ = map(inst.operand(0));
    if (state_.alpha_to_coverage && output.builtin == Builtin::sample_mask) {
      mask_store_ = inst;
      return Value::none;
    }
    if (state_.view_mask != 0 && output.builtin == Builtin::layer)
      throw Error::invalid("a shader that draws several views writes gl_Layer", inst.location());
    if (!state_.clamp_color || !output.name.starts_with("gl_") || !output.name.ends_with("Color"))
      return copy(inst);
    return emit(Op::store_output, Type::none, {alu(Op::fsat, {map(inst.operand(0))})},
                inst.immediates());
  }

  Value visit_system_value(Inst inst) {
    const bool per_sample = interface_.modes.per_sample;
    switch (static_cast<SystemValue>(inst.index())) {
      case SystemValue::view_index: return view();
      case SystemValue::pixel_size: return interface_.modes.coarse ? copy(inst) : i32(1);
      case SystemValue::workgroup_id:
        if (!state_.base_workgroup) return copy(inst);
        return iadd(copy(inst),
                    load_driver_value(*this, interface_, {DriverValue::Kind::base_workgroup},
                                      inst.detail()));
      case SystemValue::patch_vertices: return load_patch_size(*this, interface_);
      case SystemValue::instance_id:
        return state_.view_mask == 0 ? copy(inst) : alu(Op::udiv, {copy(inst), view_count()});
      case SystemValue::frag_coord: {
        if (!per_sample || inst.detail() >= 2) return copy(inst);
        const Value corner = fadd(copy(inst), f32(-0.5));
        return fadd(corner, system(SystemValue::sample_position, Type::f32, inst.detail()));
      }
      case SystemValue::sample_mask_in: {
        if (!per_sample) return copy(inst);
        const Value own = ishl(i32(1), system(SystemValue::sample_id));
        return iand(copy(inst), own);
      }
      default: return copy(inst);
    }
  }

  Interface& interface_;
  const PipelineState& state_;
  Value alpha_ = Value::none;
  std::optional<Inst> mask_store_;
};

}  // namespace

void apply_pipeline_state(Shader& shader, const Context& context, const PipelineState& state) {
  Modes& modes = shader.interface.modes;
  const bool is_fragment = modes.stage == Stage::fragment;
  modes.per_sample = is_fragment && (state.sample_shading || asks_for_samples(shader));
  modes.coarse = is_fragment && state.coarse_pixels && can_shade_coarsely(shader);
  for (Varying& input : shader.interface.inputs) {
    if (input.interpolation == Interpolation::shade_model)
      input.interpolation = state.flat_shade ? Interpolation::flat : Interpolation::smooth;
    if (is_fragment && state.sample_shading && input.sampling == Sampling::center)
      input.sampling = Sampling::sample;
  }
  const auto asks_pipeline = [](Inst inst) {
    return is_system(inst, SystemValue::view_index) ||
           is_system(inst, SystemValue::patch_vertices) || is_system(inst, SystemValue::pixel_size);
  };
  if (state.clamp_color || state.view_mask != 0 || modes.per_sample || state.base_workgroup ||
      must_mask_by_alpha(shader, state) || contains(shader.code, asks_pipeline))
    shader.code = StateWriter(shader, context, state).write();
}

}  // namespace genslc::passes

// Rewrites system values, interpolation and a few other operations in terms of what the hardware
// has.

#include <algorithm>

#include "backend/gen/lower/bit_operations.h"
#include "backend/gen/lower/passes.h"
#include "backend/gen/lower/texels.h"
#include "backend/gen/support/requirements.h"

namespace genslc::backend {
namespace {

using namespace passes;

Value load(Builder& b, SystemValue value, Type type, unsigned component = 0) {
  return b.emit(Op::load_system, type, {}, {static_cast<uint32_t>(value), component});
}

// The payload counts a quad's coarse pixels as if they were one pixel apart.
Value pixel_corner(Builder& b, const Modes& modes, unsigned axis) {
  const Value given = load(b, SystemValue::pixel_coord, Type::i32, axis);
  if (!modes.coarse) return given;
  const Value lane = load(b, SystemValue::subgroup_invocation, Type::i32);
  const Value is_second = b.iand(b.ushr(lane, b.i32(axis)), b.i32(1));
  const Value size = load(b, SystemValue::pixel_size, Type::i32, axis);
  return b.iadd(given, b.imul(is_second, b.iadd(size, b.i32(-1))));
}

Value pixel_centre(Builder& b, const Modes& modes, unsigned axis) {
  const Value corner = b.convert(Op::u2f, Type::f32, pixel_corner(b, modes, axis));
  if (!modes.coarse) return b.fadd(corner, b.f32(0.5));
  const Value size =
      b.convert(Op::u2f, Type::f32, load(b, SystemValue::pixel_size, Type::i32, axis));
  return b.fadd(corner, b.fmul(size, b.f32(0.5)));
}

Value coarse_depth(Builder& b, const Modes& modes) {
  Value depth = load(b, SystemValue::depth_plane, Type::f32, 2);
  for (unsigned axis = 0; axis < 2; ++axis) {
    const Value centre = pixel_centre(b, modes, axis);
    const Value distance = b.fsub(centre, load(b, SystemValue::depth_origin, Type::f32, axis));
    depth = b.fadd(depth, b.fmul(distance, load(b, SystemValue::depth_plane, Type::f32, axis)));
  }
  return depth;
}

Value lower_system_value(Rewriter& b, const isa::Target& target, const Modes& modes, Inst inst) {
  const unsigned component = inst.detail();
  switch (static_cast<SystemValue>(inst.index())) {
    case SystemValue::vertex_id: {
      const Value from_zero = load(b, SystemValue::vertex_id_from_zero, Type::i32);
      return b.iadd(from_zero, load(b, SystemValue::first_vertex, Type::i32));
    }
    case SystemValue::frag_coord: {
      if (component == 2 && modes.coarse) return coarse_depth(b, modes);
      if (component == 2 || (component == 3 && target.has(isa::Feature::setup_kernel)))
        return b.copy(inst);
      if (component == 3) return b.alu(Op::frcp, {load(b, SystemValue::clip_w, Type::f32)});
      return pixel_centre(b, modes, component);
    }
    case SystemValue::pixel_coord: return pixel_corner(b, modes, component);
    case SystemValue::pixel_size: return modes.coarse ? b.copy(inst) : b.i32(1);
    case SystemValue::front_facing: {
      const Value sign = load(b, SystemValue::facing_sign, Type::i32);
      return b.alu(Op::ige, {sign, b.i32(0)});
    }
    case SystemValue::target_layer: {
      namespace header = gen::thread_header;
      const Value layers = b.i32((1 << header::layer_bits) - 1);
      return b.iand(b.alu(Op::extract_u16, {b.copy(inst), b.i32(header::layer_shift / 16)}),
                    layers);
    }
    case SystemValue::invocation_id:
      return modes.stage == Stage::geometry && modes.invocations == 1 ? b.i32(0) : b.copy(inst);
    case SystemValue::tess_coord:
      return component == 2 && modes.primitive != Primitive::triangles ? b.f32(0) : b.copy(inst);
    case SystemValue::local_invocation_id:
      return modes.workgroup_size[component] == 1 ? b.i32(0) : b.copy(inst);
    default: return b.copy(inst);
  }
}

// The hardware reads only five bits of a field's length, so it takes a length of 32 for zero.
Value lower_bit_field(Rewriter& b, Inst inst) {
  const Value count = b.map(inst.operand(inst.operand_count() - 1));
  const Value is_partial = b.ult(count, b.i32(32));
  const Value whole = b.map(inst.operand(inst.is(Op::bitfield_insert) ? 1 : 0));
  return b.select(is_partial, b.copy(inst), whole);
}

// The driver rounds a buffer's size up to whole dwords, and stores how much it added in the two low
// bits.
Value lower_buffer_size(Rewriter& b, Inst inst) {
  const Value padded = b.copy(inst);
  return b.isub(b.iand(padded, b.i32(-4)), b.iand(padded, b.i32(3)));
}

// The pixel interpolator takes an offset in sixteenths.
Value lower_interpolation(Rewriter& b, const Varying& input, Inst inst) {
  if (input.interpolation == Interpolation::flat)
    return b.emit(Op::load_input, inst.type(), {}, inst.immediates());
  if (inst.is(Op::interpolate_at_sample)) return b.copy(inst);
  std::array<Value, 2> offset;
  for (unsigned i = 0; i < 2; ++i) {
    const Value scaled = b.convert(Op::f2i, Type::i32, b.fmul(b.map(inst.operand(i)), b.f32(16)));
    offset[i] = b.alu(Op::imin, {scaled, b.i32(7)});
  }
  return b.emit(inst.op(), inst.type(), offset, inst.immediates());
}

// A setup kernel gives plane equations for each input divided by w, and for 1 / w itself.
bool needs_perspective(const isa::Target& target, const Shader& shader, Inst inst) {
  return inst.is(Op::load_input) && shader.stage() == Stage::fragment &&
         target.has(isa::Feature::setup_kernel) &&
         shader.interface.inputs[inst.index()].interpolation == Interpolation::smooth;
}

// Without a geometry stage, nothing is drawn to any layer but the first.
bool reads_only_layer(const isa::Target& target, const Shader& shader, Inst inst) {
  return inst.is(Op::load_input) && !target.has(isa::Feature::geometry_stage) &&
         shader.interface.inputs[inst.index()].builtin == Builtin::layer;
}

bool is_interpolation(Inst inst) {
  return inst.is(Op::interpolate_at_offset) || inst.is(Op::interpolate_at_sample);
}

bool is_bit_field(Inst inst) { return takes_bit_field(inst.op()); }

}  // namespace

bool lower_for_gen(Shader& shader, const Context& context, const isa::Target& target) {
  require_features(target, shader);
  const auto lacks_instruction = [&](Inst inst) {
    return !target.has(isa::Feature::bit_field_instructions) &&
           std::ranges::count(bit_operations, inst.op()) != 0;
  };
  const auto is_in_perspective = [&](Inst inst) { return needs_perspective(target, shader, inst); };
  const auto needs_lowering = [&](Inst inst) {
    if (is_texture(inst.op())) return needs_texture_lowering(target, shader, inst);
    return inst.is(Op::load_system) || inst.is(Op::buffer_size) || is_bit_field(inst) ||
           is_interpolation(inst) || needs_image_lowering(target, shader, inst) ||
           lacks_instruction(inst) || is_in_perspective(inst) ||
           reads_only_layer(target, shader, inst);
  };
  if (!contains(shader.code, needs_lowering)) return false;
  const bool needs_w = contains(shader.code, is_in_perspective);
  Value w = Value::none;
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (needs_w && (w == Value::none || !b.is_visible(w)))
      w = b.alu(Op::frcp, {load(b, SystemValue::frag_coord, Type::f32, 3)});
    if (!needs_lowering(inst)) return b.copy(inst);
    if (is_in_perspective(inst)) return b.fmul(b.copy(inst), w);
    if (inst.is(Op::load_input)) return b.i32(0);
    if (inst.is(Op::load_system))
      return lower_system_value(b, target, shader.interface.modes, inst);
    if (inst.is(Op::buffer_size)) return lower_buffer_size(b, inst);
    if (is_interpolation(inst))
      return lower_interpolation(b, shader.interface.inputs[inst.index()], inst);
    if (lacks_instruction(inst)) return lower_bit_operation(b, inst);
    if (is_bit_field(inst)) return lower_bit_field(b, inst);
    return inst.is(Op::image_load) ? lower_image_load(b, target, shader, inst)
                                   : lower_texture(b, target, shader, inst);
  });
  return true;
}

}  // namespace genslc::backend

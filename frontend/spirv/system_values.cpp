#include "frontend/spirv/system_values.h"

#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/vectors.h"
#include "ir/expansions.h"

namespace genslc::frontend {
namespace {

using ir::SystemValue;

Value load(ir::Builder& b, SystemValue which, ir::Type type = ir::Type::i32) {
  return make_vector(b, type.rows, [&](unsigned i) {
    return b.emit(Op::load_system, type.scalar(), {}, {static_cast<uint32_t>(which), i});
  });
}

Value frag_coord(Context& c, FragCoordConvention convention) {
  ir::Builder& b = c.b;
  Value position = load(b, SystemValue::frag_coord, ir::Type::f32.vector(4));
  if (convention.flipped) {
    const Value height = c.resources.load_state_uniform(target_height_uniform, ir::Type::f32);
    position = b.insert(position, 1, b.fsub(height, b.extract(position, 1)));
  }
  for (unsigned i = 0; i < 2 && convention.integer_centre; ++i) {
    position = b.insert(position, i, b.alu(Op::fadd, {b.extract(position, i), b.f32(-0.5)}));
  }
  return position;
}

Value local_invocation_id(Context& c) {
  if (c.has_square_quads) return invocation_id_in_quads(c.b, c.shader.interface.modes);
  return load(c.b, SystemValue::local_invocation_id, ir::Type::i32.vector(3));
}

Value local_invocation_index(Context& c) {
  ir::Builder& b = c.b;
  if (!c.has_square_quads) return load(b, SystemValue::local_invocation_index);
  const Value id = local_invocation_id(c);
  const auto [width, height, depth] = c.shader.interface.modes.workgroup_size;
  const Value row = b.iadd(b.imul(b.extract(id, 2), b.i32(height)), b.extract(id, 1));
  return b.iadd(b.imul(row, b.i32(width)), b.extract(id, 0));
}

Value global_invocation_id(Context& c) {
  ir::Builder& b = c.b;
  const ir::Type triple = ir::Type::i32.vector(3);
  const Value size = make_vector(
      b, 3, [&](unsigned i) { return b.i32(c.shader.interface.modes.workgroup_size[i]); });
  const Value origin = b.imul(load(b, SystemValue::workgroup_id, triple), size);
  return b.iadd(origin, local_invocation_id(c));
}

Value subgroup_mask(ir::Builder& b, SpvBuiltIn which) {
  const bool is_below = which == SpvBuiltInSubgroupLeMask || which == SpvBuiltInSubgroupLtMask;
  const bool starts_after = which == SpvBuiltInSubgroupGtMask || which == SpvBuiltInSubgroupLeMask;
  const Value pattern = b.i32(which == SpvBuiltInSubgroupEqMask ? 1 : starts_after ? -2 : -1);
  const Value above = b.ishl(pattern, load(b, SystemValue::subgroup_invocation));
  const Value missing = b.isub(b.i32(ir::widest_subgroup), load(b, SystemValue::subgroup_size));
  const Value existing = b.ushr(b.i32(-1), missing);
  return b.vec({is_below ? b.inot(above) : b.iand(above, existing), b.i32(0), b.i32(0), b.i32(0)});
}

Value subgroup_count(Context& c) {
  ir::Builder& b = c.b;
  const Value size = load(b, SystemValue::subgroup_size);
  const int64_t invocations = c.shader.interface.modes.workgroup_invocations();
  return b.alu(Op::udiv, {b.iadd(size, b.i32(invocations - 1)), size});
}

}  // namespace

Value load_builtin(Context& c, SpvBuiltIn builtin, std::string_view name,
                   FragCoordConvention convention) {
  ir::Builder& b = c.b;
  const ir::Type triple = ir::Type::i32.vector(3);
  switch (builtin) {
    case SpvBuiltInVertexId:
    case SpvBuiltInVertexIndex: return load(b, SystemValue::vertex_id);
    case SpvBuiltInInstanceId: return load(b, SystemValue::instance_id);
    case SpvBuiltInInstanceIndex:
      return b.alu(Op::iadd,
                   {load(b, SystemValue::instance_id), load(b, SystemValue::base_instance)});
    case SpvBuiltInBaseVertex: return load(b, SystemValue::base_vertex);
    case SpvBuiltInBaseInstance: return load(b, SystemValue::base_instance);
    case SpvBuiltInDrawIndex: return load(b, SystemValue::draw_id);
    case SpvBuiltInViewIndex: return load(b, SystemValue::view_index);
    case SpvBuiltInDeviceIndex: return b.i32(0);  // A pipeline has one device.
    case SpvBuiltInShadingRateKHR: return shading_rate(b);
    case SpvBuiltInPrimitiveId: return load(b, SystemValue::primitive_id);
    case SpvBuiltInInvocationId: return load(b, SystemValue::invocation_id);
    case SpvBuiltInPatchVertices: return load(b, SystemValue::patch_vertices);
    case SpvBuiltInTessCoord: return load(b, SystemValue::tess_coord, ir::Type::f32.vector(3));
    case SpvBuiltInFragCoord: return frag_coord(c, convention);
    case SpvBuiltInFrontFacing: return load(b, SystemValue::front_facing, ir::Type::boolean);
    case SpvBuiltInSampleId: return load(b, SystemValue::sample_id);
    case SpvBuiltInSamplePosition:
      return load(b, SystemValue::sample_position, ir::Type::f32.vector(2));
    case SpvBuiltInSampleMask: return load(b, SystemValue::sample_mask_in);
    case SpvBuiltInLocalInvocationId: return local_invocation_id(c);
    case SpvBuiltInLocalInvocationIndex: return local_invocation_index(c);
    case SpvBuiltInWorkgroupId: return load(b, SystemValue::workgroup_id, triple);
    case SpvBuiltInNumWorkgroups: return load(b, SystemValue::workgroup_count, triple);
    case SpvBuiltInGlobalInvocationId: return global_invocation_id(c);
    case SpvBuiltInSubgroupSize: return load(b, SystemValue::subgroup_size);
    case SpvBuiltInSubgroupLocalInvocationId: return load(b, SystemValue::subgroup_invocation);
    case SpvBuiltInSubgroupId: return load(b, SystemValue::subgroup_id);
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask: return subgroup_mask(b, builtin);
    case SpvBuiltInNumSubgroups: return subgroup_count(c);
    default: refuse_builtin(builtin, name);
  }
}

void refuse_builtin(SpvBuiltIn builtin, std::string_view name) {
  if (!name.starts_with("gl_")) refuse(OperandKind::BuiltIn, builtin);
  throw ir::Error::unsupported(std::string(name));
}

}  // namespace genslc::frontend

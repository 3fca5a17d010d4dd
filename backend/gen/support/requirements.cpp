#include "backend/gen/support/requirements.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/error.h"
#include "passes/analysis/address.h"
#include "passes/analysis/uses.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace ir;
using isa::Feature;

struct Need {
  Feature feature;
  std::string_view what;
};

// All that need_of() can ask for. A target that has them all need not look at the code.
constexpr isa::EnumSet<Feature> needed_by_operations = {
    Feature::global_memory,      Feature::surface_messages, Feature::multisampling,
    Feature::cube_arrays,        Feature::gather,           Feature::query_lod,
    Feature::pixel_interpolator, Feature::vertex_subgroups, Feature::input_coverage,
    Feature::timestamp,          Feature::target_read,      Feature::pixel_interlock,
    Feature::sparse_residency};

std::optional<Need> need_of_resource(const Resource& resource, Inst inst) {
  if (is_texture(inst.op()) && TextureDetail::unpack(inst.detail()).asks_residency)
    return Need{Feature::sparse_residency, "sparse residency"};
  if (resource.kind == ResourceKind::device_memory)
    return Need{Feature::global_memory, "buffer device addresses"};
  if (resource.kind == ResourceKind::storage_buffer)
    return Need{Feature::surface_messages, "storage buffers and atomic counters"};
  if (resource.kind == ResourceKind::image)
    return Need{Feature::surface_messages, "storage images"};
  if (resource.multisampled) return Need{Feature::multisampling, "multisample textures"};
  if (resource.dimension == Dimension::cube && resource.arrayed)
    return Need{Feature::cube_arrays, "arrays of cube maps"};
  if (inst.is(Op::tex_gather)) return Need{Feature::gather, "textureGather"};
  if (inst.is(Op::tex_query_lod)) return Need{Feature::query_lod, "textureQueryLod"};
  if (is_texture(inst.op()) && !inst.operand(texture_min_lod).is_absent())
    return Need{Feature::query_lod, "a minimum level of detail"};
  if (resource.is_memory() && !inst.is(Op::buffer_size) && passes::is_bytewise(inst))
    return Need{Feature::surface_messages, "8-bit and 16-bit storage"};
  return std::nullopt;
}

std::optional<Need> need_of(const Shader& shader, Inst inst) {
  if (names_resource(inst.op())) return need_of_resource(shader.resource(inst), inst);
  if (inst.is(Op::interpolate_at_offset) || inst.is(Op::interpolate_at_sample))
    return Need{Feature::pixel_interpolator, "interpolateAtOffset and interpolateAtSample"};
  if (is_subgroup(inst.op()) && is_pre_rasterization(shader.stage()))
    return Need{Feature::vertex_subgroups, "subgroup operations ahead of the rasteriser"};
  if (inst.is(Op::clock)) return Need{Feature::timestamp, "the shader clock"};
  if (inst.is(Op::load_target)) return Need{Feature::target_read, "coherent framebuffer fetch"};
  if (inst.is(Op::fence) && (inst.detail() & fence_begins_interlock) != 0)
    return Need{Feature::pixel_interlock, "fragment shader interlock"};
  if (inst.is(Op::fence)) return Need{Feature::surface_messages, "memory barriers"};
  if (inst.is(Op::load_system) &&
      inst.index() == static_cast<uint32_t>(SystemValue::sample_mask_in))
    return Need{Feature::input_coverage, "gl_SampleMaskIn"};
  return std::nullopt;
}

[[noreturn]] void refuse(std::string_view feature, const isa::Target& target, auto&& has_it,
                         Location location) {
  const auto first = std::ranges::find_if(isa::targets(), has_it);
  throw Error::unsupported(
      fmt::format("{} on {} (the first target with it is {})", feature, target.name, first->name),
      location);
}

// The controls of a size matter only if the shader computes in it.
void require_float_controls(const isa::Target& target, const Shader& shader) {
  const FloatControls& floats = shader.interface.modes.floats;
  const uint8_t changed = floats.keeps_denormals | floats.rounds_to_zero;
  if ((changed | floats.flushes_denormals) == 0) return;
  for (const Inst inst : shader.code) {
    if (!inst.has(computes) || !inst.type().is_float()) continue;
    if (inst.type().bits == 16 && includes(floats.flushes_denormals, inst.type()))
      throw Error::unsupported("flushing the denormals of halves, which no target does",
                               inst.location());
    // Soft halves are computed as singles, and would round as those do.
    if (inst.type().bits == 16 && floats.rounds_to_zero != 0)
      require(target, Feature::float16, "halves beside rounding towards zero", inst.location());
    if (!includes(changed, inst.type())) continue;
    if (includes(floats.keeps_denormals, inst.type()))
      require(target, Feature::denormal_control, "keeping denormals", inst.location());
    require(target, Feature::rounding_control, "rounding towards zero", inst.location());
    if (inst.type().bits == 64)
      require(target, Feature::float64, "float controls for doubles", inst.location());
  }
}

bool depends_on_subgroups(Inst inst) {
  if (!inst.is(Op::load_system)) return is_subgroup(inst.op());
  return describes_subgroup(static_cast<SystemValue>(inst.index()));
}

}  // namespace

void require_features(const isa::Target& target, const Shader& shader) {
  if (shader.stage() == Stage::compute) require(target, Feature::compute_stage, "compute shaders");
  if (shader.stage() == Stage::geometry)
    require(target, Feature::geometry_stage, "geometry shaders");
  if (shader.stage() == Stage::tess_control || shader.stage() == Stage::tess_evaluation)
    require(target, Feature::tessellation_stages, "tessellation shaders");
  if (target.features.includes(needed_by_operations)) return;
  const passes::Uses uses(shader.code);
  for (Inst inst : shader.code) {
    if (!uses.is_live(inst)) continue;
    if (const std::optional<Need> need = need_of(shader, inst))
      require(target, need->feature, need->what, inst.location());
  }
}

void require_modes(const isa::Target& target, const Shader& shader) {
  const Modes& modes = shader.interface.modes;
  require_float_controls(target, shader);
  if (!modes.coarse && !modes.post_depth_coverage &&
      modes.capture_strides == Modes().capture_strides)
    return;
  // A mode has no line, so the error gives the first one of the shader.
  Location start;
  for (const Inst inst : shader.code) start = start.line == 0 ? inst.location() : start;
  if (modes.coarse) require(target, Feature::coarse_pixels, "a shading rate", start);
  if (modes.post_depth_coverage)
    require(target, Feature::post_depth_coverage, "post-depth coverage", start);
  if (modes.capture_strides != Modes().capture_strides)
    require(target, Feature::stream_output, "transform feedback", start);
}

void refuse_width(const isa::Target& target, unsigned simd, std::string_view reason,
                  Location location) {
  throw Error::unsupported(fmt::format("SIMD{} on {}: {}", simd, target.name, reason), location);
}

bool sees_subgroups(const Shader& shader) {
  return passes::contains(shader.code, depends_on_subgroups);
}

void require_subgroup_size(const isa::Target& target, const Shader& shader, unsigned simd) {
  const unsigned narrowest = target.registers.narrowest_simd();
  if (simd <= narrowest || !is_pre_rasterization(shader.stage())) return;
  for (Inst inst : shader.code) {
    if (depends_on_subgroups(inst))
      refuse_width(target, simd,
                   fmt::format("subgroups ahead of the rasteriser have {} invocations", narrowest),
                   inst.location());
  }
}

void require_stack_room(const isa::Target& target, unsigned loops, unsigned ifs,
                        Location location) {
  constexpr unsigned most_loops = 7, most_ifs = 15;
  const auto has_no_stack = [](const isa::Target& other) {
    return other.family == isa::Family::gen && !other.has(Feature::mask_stack);
  };
  if (has_no_stack(target)) return;
  if (loops > most_loops) refuse("loops nested more than 7 deep", target, has_no_stack, location);
  if (ifs > most_ifs) refuse("branches nested more than 15 deep", target, has_no_stack, location);
}

void require_scratch(const isa::Target& target, bool is_compute, unsigned bytes) {
  if (bytes > target.limits.scratch_bytes)
    throw Error::over_limit(
        "local arrays and spills need more scratch memory than a thread can have");
  const auto has_room = [&](const isa::Target& other) {
    return other.has(Feature::compute_stage) && bytes <= other.limits.most_compute_scratch;
  };
  if (is_compute && !has_room(target))
    refuse(fmt::format("{} bytes of local arrays and spills in a compute thread", bytes), target,
           has_room, {});
}

void require(const isa::Target& target, isa::Feature feature, std::string_view what,
             ir::Location location) {
  const auto has_it = [&](const isa::Target& other) { return other.has(feature); };
  if (!has_it(target)) refuse(what, target, has_it, location);
}

}  // namespace genslc::backend

#include "tools/genslc-run/check/texels.h"

#include <cmath>

namespace genslc::tools {
namespace {

using ir::Components;
using ir::Op;

float real(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
int integer(uint64_t bits) { return static_cast<int>(bits); }
Components widened(const sim::Texel& texel) { return {texel[0], texel[1], texel[2], texel[3]}; }

// Projects a direction onto the cube. The hardware takes a cube map's gradients between directions
// that are already projected.
std::array<float, 3> on_cube(const Components& direction) {
  const std::array xyz = {real(direction[0]), real(direction[1]), real(direction[2])};
  const float major = std::max({std::abs(xyz[0]), std::abs(xyz[1]), std::abs(xyz[2])});
  return {xyz[0] / major, xyz[1] / major, xyz[2] / major};
}

// Converts the gradient of a direction to the step that it makes within the direction's cube face.
std::array<float, 3> along_face(const Components& direction, const std::array<float, 3>& gradient) {
  const std::array xyz = {real(direction[0]), real(direction[1]), real(direction[2])};
  const auto major = std::ranges::max_element(xyz, {}, [](float x) { return std::abs(x); });
  const float growth = gradient[major - xyz.begin()] / *major;
  std::array<float, 3> step;
  for (size_t i = 0; i < 3; ++i) step[i] = (gradient[i] - xyz[i] * growth) / std::abs(*major);
  return step;
}

sim::SampleRequest sample_request(const ir::TexelRequest& request, std::span<const Components> quad,
                                  const ir::Resource& resource) {
  const auto& operands = request.operands;
  const ir::Inst inst = request.inst;
  sim::SampleRequest sample{.lod = real(operands[ir::texture_lod][0])};
  if (!inst.operand(ir::texture_compare).is_absent()) {
    sample.reference = real(operands[ir::texture_compare][0]);
  }
  if (!inst.operand(ir::texture_min_lod).is_absent())
    sample.min_lod = real(operands[ir::texture_min_lod][0]);
  for (size_t i = 0; i < 4; ++i) sample.coordinates[i] = real(operands[ir::texture_coordinate][i]);
  sim::Gradients gradients;
  for (size_t i = 0; i < resource.axes(); ++i) {
    sample.offset[i] = integer(operands[ir::texture_offset][i]);
    gradients.dx[i] = real(operands[ir::texture_ddx][i]);
    gradients.dy[i] = real(operands[ir::texture_ddy][i]);
    if (resource.dimension != ir::Dimension::cube || !inst.has(ir::convergent)) continue;
    sample.coordinates[i] = on_cube(operands[ir::texture_coordinate])[i];
    gradients.dx[i] = on_cube(quad[1])[i] - on_cube(quad[0])[i];
    gradients.dy[i] = on_cube(quad[2])[i] - on_cube(quad[0])[i];
  }
  if (resource.dimension == ir::Dimension::cube && inst.is(Op::tex_grad)) {
    const Components& direction = operands[ir::texture_coordinate];
    std::ranges::copy(on_cube(direction), sample.coordinates.begin());
    gradients = {along_face(direction, gradients.dx), along_face(direction, gradients.dy)};
  }
  if (inst.has(ir::convergent) || inst.is(Op::tex_grad)) sample.gradients = gradients;
  return sample;
}

Components fetch(const ir::TexelRequest& request, const ir::Resource& resource,
                 const sim::Surface& surface) {
  const auto axis = [&](size_t i) {
    return integer(request.operands[ir::texture_coordinate][i] +
                   request.operands[ir::texture_offset][i]);
  };
  const int level = resource.multisampled ? 0 : integer(request.operands[ir::texture_lod][0]);
  return widened(sim::fetch(surface, surface.position_of(axis(0), axis(1), axis(2), level)));
}

Components access_image(const ir::TexelRequest& request, const sim::Surface& surface) {
  const auto& [element, at, value, comparator, a, b, c, d, e] = request.operands;
  const sim::TexelPosition position =
      surface.position_of(integer(at[0]), integer(at[1]), integer(at[2]));
  const Components old = widened(surface.load(position));
  if (request.inst.is(Op::image_load)) return old;
  Components stored = value;
  if (request.inst.is(Op::image_atomic)) {
    stored[0] = ir::apply_atomic(request.inst, old[0], value[0], comparator[0]);
  }
  sim::Texel texel;
  std::ranges::copy(stored, texel.begin());
  surface.store(position, texel);
  return old;
}

}  // namespace

Components serve_texel(const ir::TexelRequest& request, std::span<const Components> quad,
                       const ir::Resource& resource, const sim::Surface& surface,
                       const sim::SamplerState& sampler) {
  const ir::Inst inst = request.inst;
  if (!ir::is_texture(inst.op()))
    return access_image(request, resource.multisampled ? samples_as_layers(surface) : surface);
  // All the textures of a check are resident.
  if (ir::TextureDetail::unpack(inst.detail()).asks_residency) return {1};
  switch (inst.op()) {
    case Op::tex_fetch: return fetch(request, resource, surface);
    case Op::tex_size:
      return widened(sim::query_size(surface, request.operands[ir::texture_lod][0]));
    case Op::tex_levels: return {surface.levels};
    case Op::tex_samples: return {1};
    case Op::tex_gather:
      return widened(sim::gather(surface, sampler, sample_request(request, quad, resource),
                                 ir::TextureDetail::unpack(inst.detail()).gather_component));
    case Op::tex_query_lod: {
      const auto [used, unclamped] =
          sim::query_lod(surface, sampler, sample_request(request, quad, resource));
      return widened(sim::to_texel({used, unclamped}));
    }
    default: return widened(sim::sample(surface, sampler, sample_request(request, quad, resource)));
  }
}

}  // namespace genslc::tools

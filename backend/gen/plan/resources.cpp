#include "backend/gen/plan/resources.h"

#include "ir/fields.h"

namespace genslc::backend {

using namespace ir;

Surface::Kind surface_kind_of(const Resource& resource) {
  return resource.is_memory()                   ? Surface::Kind::buffer
         : resource.kind == ResourceKind::image ? Surface::Kind::image
                                                : Surface::Kind::texture;
}

TableRun<Surface> surfaces_for(const Shader& shader, Inst access) {
  const Resource& resource = shader.resource(access);
  Surface surface{surface_kind_of(resource), access.index()};
  if (surface.kind == Surface::Kind::image && !is_seen_as_image(resource, access.op()))
    surface.kind = Surface::Kind::texture;
  if (access.is(Op::image_load))
    surface.format = static_cast<ImageFormat>(ImageLoadDetail::unpack(access.detail()).view);
  const Inst element = access.operand(0);
  if (!element.is_literal()) return {surface, resource.array_size};
  surface.element = element.bits();
  return {surface};
}

TableRun<SamplerSlot> samplers_for(const Shader& shader, Inst lookup) {
  const uint32_t resource = TextureDetail::unpack(lookup.detail()).sampler;
  const Inst element = lookup.operand(sampler_element);
  if (!element.is_literal()) return {{resource}, shader.interface.resources[resource].array_size};
  return {{resource, static_cast<uint32_t>(element.bits())}};
}

}  // namespace genslc::backend

// The driver puts the descriptors of a resource that is `in_heap` side by side in the bindless
// heap, and gives the shader the index of the first. This pass turns each element into the handle
// of its surface, or into the heap index of its sampler.

#include "backend/gen/layout/stage_layout.h"
#include "backend/gen/lower/passes.h"
#include "ir/state_uniforms.h"
#include "isa/gen/messages.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;
using Kind = DriverValue::Kind;

DriverValue first_surface_of(const Shader& shader, Inst access) {
  const Resource& resource = shader.resource(access);
  if (resource.is_memory()) return {Kind::heap_buffers, access.index()};
  if (!is_seen_as_image(resource, access.op())) return {Kind::heap_textures, access.index()};
  const uint16_t view =
      access.is(Op::image_load) ? ImageLoadDetail::unpack(access.detail()).view : 0;
  return {Kind::heap_images, access.index(), static_cast<ImageFormat>(view)};
}

}  // namespace

bool address_heap(Shader& shader, const Context& context) {
  Interface& interface = shader.interface;
  if (std::ranges::none_of(interface.resources, &Resource::in_heap)) return false;
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (!names_resource(inst.op())) return b.copy(inst);
    std::vector<Value> operands;
    for (Value operand : inst.operands()) operands.push_back(b.map(operand));
    const auto index_in = [&](DriverValue first, Value element) {
      return b.iadd(element, load_driver_value(b, interface, first));
    };
    if (shader.resource(inst).in_heap) {
      const Value index = index_in(first_surface_of(shader, inst), operands[0]);
      operands[0] = b.ishl(index, b.i32(gen::heap::handle_shift));
    }
    const uint32_t sampler = TextureDetail::unpack(inst.detail()).sampler;
    if (takes_sampler(inst.op()) && interface.resources[sampler].in_heap) {
      const bool is_alone = interface.resources[sampler].kind == ResourceKind::sampler;
      operands[sampler_element] =
          index_in({is_alone ? Kind::heap_samplers : Kind::heap_textures, sampler},
                   operands[sampler_element]);
    }
    return b.emit(inst.op(), inst.type(), operands, inst.immediates());
  });
  return true;
}

}  // namespace genslc::backend

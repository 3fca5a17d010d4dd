// A send names one surface and one sampler for the whole thread. So where lanes may pick different
// elements of an array of resources, the access goes in a waterfall loop.

#include "backend/gen/lower/passes.h"
#include "backend/gen/lower/waterfall.h"
#include "backend/gen/support/requirements.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

constexpr uint32_t most_samples = 16;

bool has_variable_element(Inst inst) {
  if (inst.is(Op::interpolate_at_sample)) return !inst.operand(0).is_literal();
  if (!names_resource(inst.op())) return false;
  if (!inst.operand(0).type().is_scalar()) return false;  // An address.
  return !inst.operand(0).is_literal() ||
         (is_texture(inst.op()) && !inst.operand(sampler_element).is_literal());
}

// Where a descriptor must be a constant, there is a message for each element.
Value choose_among(Builder& b, Inst access, std::vector<Value> operands, uint32_t count) {
  const Value element = operands[0];
  const bool is_combined = is_texture(access.op()) && operands[sampler_element] == element;
  Value chosen = Value::none;
  for (uint32_t i = 0; i < count; ++i) {
    operands[0] = b.i32(i);
    if (is_combined) operands[sampler_element] = operands[0];
    const Value result = b.emit(access.op(), access.type(), operands, access.immediates());
    const Value is_own = b.ieq(element, b.i32(i));
    if (i == 0) chosen = result;
    for (unsigned c = 0; i != 0 && c < access.type().rows; ++c)
      chosen = b.insert(chosen, c, b.select(is_own, b.extract(result, c), b.extract(chosen, c)));
  }
  return chosen;
}

Value serve_each_element(Builder& b, Inst access, std::vector<Value> operands,
                         std::span<const unsigned> divergent_slots) {
  return waterfall(b, access, operands, [&](Value first) {
    Value agrees = b.boolean(true);
    Value own = Value::none;
    Value shared = Value::none;
    for (unsigned slot : divergent_slots) {
      if (operands[slot] != own) {
        own = operands[slot];
        shared = b.alu(Op::shuffle, {own, first});
        agrees = b.iand(agrees, b.ieq(own, shared));
      }
      operands[slot] = shared;
    }
    return agrees;
  });
}

}  // namespace

bool lower_resource_arrays(Shader& shader, const Context& context, const isa::Target& target) {
  if (!contains(shader.code, has_variable_element)) return false;
  const Divergence divergence = divergence_on(target, shader);
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (!has_variable_element(inst)) return b.copy(inst);
    std::vector<Value> operands;
    for (Value operand : inst.operands()) operands.push_back(b.map(operand));
    std::vector<unsigned> divergent_slots;
    for (unsigned slot = 0; slot < (is_texture(inst.op()) ? 2 : 1); ++slot) {
      if (inst.operand(slot).is_literal()) continue;
      // A stray index must not reach another resource's binding table entries.
      const Resource* resource =
          inst.is(Op::interpolate_at_sample)
              ? nullptr
              : &shader
                     .interface.resources[slot == 0 ? inst.index()
                                                    : TextureDetail::unpack(inst.detail()).sampler];
      if (resource == nullptr || !is_by_handle(*resource)) {
        const uint32_t count = resource == nullptr ? most_samples : resource->array_size;
        operands[slot] = b.alu(Op::umin, {operands[slot], b.i32(count - 1)});
      }
      if (!divergence.is_uniform(inst.operand(slot))) divergent_slots.push_back(slot);
    }
    if (!target.has(isa::Feature::variable_descriptor) && !inst.is(Op::interpolate_at_sample)) {
      if (is_texture(inst.op()) && !b[operands[sampler_element]].is_literal() &&
          operands[sampler_element] != operands[0])
        require(target, isa::Feature::variable_descriptor,
                "a variable index into separate samplers", inst.location());
      return choose_among(b, inst, std::move(operands), shader.resource(inst).array_size);
    }
    if (!divergent_slots.empty())
      return serve_each_element(b, inst, std::move(operands), divergent_slots);
    return b.emit(inst.op(), inst.type(), operands, inst.immediates());
  });
  return true;
}

}  // namespace genslc::backend

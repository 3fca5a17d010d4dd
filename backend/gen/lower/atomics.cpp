// The data port has atomics on 32-bit integers everywhere, on 64-bit integers only by address, and
// at most the minimum and maximum of singles. This pass builds the others from those.

#include "backend/gen/lower/passes.h"
#include "backend/gen/support/requirements.h"
#include "ir/state_uniforms.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;
using isa::Feature;

bool needs_loop(const isa::Target& target, Inst atomic) {
  const auto kind = static_cast<Atomic>(atomic.detail());
  const bool is_native = atomic.is(Op::atomic, Type::f32) && kind != Atomic::fadd &&
                         target.has(Feature::float_atomics);
  return kind >= Atomic::fadd && !is_native;
}

class AtomicLowerer final : public Rewriter {
 public:
  AtomicLowerer(Shader& shader, const Context& context, const isa::Target& target)
      : Rewriter(shader, context, early | lowering),
        interface_(shader.interface),
        target_(target) {}

 private:
  // The first two operands of an atomic, and its resource.
  struct Place {
    Value element, offset;
    uint32_t resource;
  };

  Value visit(Inst inst) override {
    if (!is_atomic(inst.op())) return copy(inst);
    const Place place{map(inst.operand(0)), map(inst.operand(1)), inst.index()};
    if (inst.type().bits != 64) return update(inst, place);
    require(target_, Feature::wide_atomics, "atomics of 64 bits", location());
    if (shader_.resource(inst).kind != ResourceKind::storage_buffer || shader_.layout)
      return update(inst, place);
    // Nothing checks the bounds of an access by address.
    const Value size = emit(Op::buffer_size, Type::i32, {place.element}, {place.resource});
    const RegionId region = begin_if(ult(place.offset, iand(size, i32(~7))));
    exit(region, std::array{update(inst, by_address(place))});
    begin_else();
    exit(region, std::array{constant(inst.type(), 0)});
    return end()[0];
  }

  Place by_address(Place place) {
    std::vector<Resource>& resources = interface_.resources;
    const uint32_t memory =
        std::ranges::find(resources, ResourceKind::device_memory, &Resource::kind) -
        resources.begin();
    if (memory == resources.size())
      resources.push_back({"device memory", ResourceKind::device_memory});
    const uint32_t length = resources[place.resource].array_size;
    const auto kind =
        length == 1 ? DriverValue::Kind::buffer_address : DriverValue::Kind::address_table;
    Value address = load_driver_value(*this, interface_, {kind, place.resource}, 0, 2);
    if (length != 1) {
      const Value element =
          length == 0 ? place.element : alu(Op::umin, {place.element, i32(length - 1)});
      address =
          emit(Op::load_constant, Type::i32.vector(2), {address, ishl(element, i32(3))}, {memory});
    }
    return {address, place.offset, memory};
  }

  Value send(Inst atomic, Place place, Atomic kind, Value value, Value comparator) {
    return emit(atomic.op(), type_of(value), {place.element, place.offset, value, comparator},
                {place.resource, static_cast<uint32_t>(kind)});
  }

  // The loop guesses what memory holds, and tries again until that was right. The atomics of a
  // helper invocation are not sent, so it must not wait for an answer.
  Value update(Inst atomic, Place place) {
    const auto kind = static_cast<Atomic>(atomic.detail());
    const Value given = map(atomic.operand(2));
    if (!needs_loop(target_, atomic))
      return send(atomic, place, kind, given, map(atomic.operand(3)));
    const Type type = atomic.type();
    const RegionId loop = begin_loop();
    const Value guess = param(constant(type.as_int(), 0));
    set_exact(true);
    const Value changed =
        alu(combiner_of(kind).value(), {convert(Op::bitcast, type, guess), given});
    const Value found = send(atomic, place, Atomic::compare_exchange,
                             convert(Op::bitcast, type.as_int(), changed), guess);
    Value is_done = ieq(found, guess);
    if (shader_.stage() == Stage::fragment)
      is_done = ior(is_done, emit(Op::is_helper, Type::boolean, {}));
    begin_if(is_done);
    exit(loop, std::array{found});
    end();
    repeat(std::array{found});
    return convert(Op::bitcast, type, end()[0]);
  }

  Interface& interface_;
  const isa::Target& target_;
};

}  // namespace

bool lower_atomics(Shader& shader, const Context& context, const isa::Target& target) {
  const auto needs_lowering = [&](Inst inst) {
    return is_atomic(inst.op()) && (inst.type().bits == 64 || needs_loop(target, inst));
  };
  if (!contains(shader.code, needs_lowering)) return false;
  shader.code = AtomicLowerer(shader, context, target).run();
  return true;
}

}  // namespace genslc::backend

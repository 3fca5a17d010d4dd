// Translates atomics, barriers, interlocks, the clock, demotion to a helper invocation, and the
// instructions with which a geometry shader emits vertices.

#include "frontend/spirv/context.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

using ir::Atomic;

constexpr uint32_t releasing = SpvMemorySemanticsReleaseMask |
                               SpvMemorySemanticsAcquireReleaseMask |
                               SpvMemorySemanticsSequentiallyConsistentMask;
constexpr uint32_t acquiring = SpvMemorySemanticsAcquireMask |
                               SpvMemorySemanticsAcquireReleaseMask |
                               SpvMemorySemanticsSequentiallyConsistentMask;

uint32_t semantics_of(Context& c, Id id) {
  const auto semantics = static_cast<uint32_t>(c.values.constant(id));
  require_accepted_bits(OperandKind::MemorySemantics, semantics);
  return semantics;
}

// Every memory scope is treated as the whole device.
void fence(Context& c, uint32_t semantics) {
  constexpr uint32_t buffers =
      SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask;
  const bool has_patch = c.shader.stage() == ir::Stage::tess_control;
  uint32_t kinds = 0;
  if ((semantics & buffers) != 0) kinds |= ir::buffer_memory;
  if ((semantics & SpvMemorySemanticsImageMemoryMask) != 0) kinds |= ir::image_memory;
  if ((semantics & SpvMemorySemanticsWorkgroupMemoryMask) != 0) kinds |= ir::shared_memory;
  if ((semantics & SpvMemorySemanticsOutputMemoryMask) != 0 && has_patch) kinds |= ir::patch_memory;
  const bool only_releases = (semantics & releasing) != 0 && (semantics & acquiring) == 0;
  if (kinds != 0)
    c.b.emit(Op::fence, ir::Type::none, {},
             {kinds, only_releases ? 0U : uint32_t{ir::fence_acquires}});
}

void control_barrier(Context& c, Instruction inst) {
  uint32_t semantics = semantics_of(c, inst[3]);
  uint64_t scope = c.values.constant(inst[1]);
  if (c.module.has_early_barriers()) {
    if (scope == SpvScopeDevice) scope = SpvScopeWorkgroup;
    if (c.shader.stage() == ir::Stage::compute) semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
  }
  fence(c, semantics);
  // A subgroup is one hardware thread, so its invocations already run in lockstep.
  if (scope == SpvScopeSubgroup || scope == SpvScopeInvocation) return;
  if (scope != SpvScopeWorkgroup) refuse(OperandKind::Scope, scope);
  c.b.emit(Op::barrier, ir::Type::none, {});
}

// An atomic that acquires or releases also does so for the kind of memory that it accesses.
uint32_t own_storage(const Context& c, const Pointer& pointer) {
  if (pointer.space == Pointer::Space::texel) return SpvMemorySemanticsImageMemoryMask;
  return c.shader.interface.resources[pointer.buffer].kind == ir::ResourceKind::shared
             ? SpvMemorySemanticsWorkgroupMemoryMask
             : SpvMemorySemanticsUniformMemoryMask;
}

struct Update {
  Atomic kind;
  Value value;
  Value comparator = Value::none;
};

// `word` is the index of the pointer operand. The scope and the semantics follow it.
Value atomic(Context& c, Instruction inst, unsigned word, Update update) {
  ir::Builder& b = c.b;
  const Pointer pointer = c.pointer(inst[word]);
  const bool is_texel = pointer.space == Pointer::Space::texel;
  require(is_texel || pointer.space == Pointer::Space::memory, "an atomic on private memory");
  const uint32_t semantics = semantics_of(c, inst[word + 2]) | own_storage(c, pointer);
  const uint32_t storage = semantics & ~(releasing | acquiring);
  if ((semantics & releasing) != 0) fence(c, storage | SpvMemorySemanticsReleaseMask);
  const Value old = c.memory.in_buffer(pointer, [&](uint32_t buffer) {
    return b.emit(is_texel ? Op::image_atomic : Op::atomic, b.type_of(update.value),
                  {pointer.element_operand(b), is_texel ? pointer.value : pointer.offset.value(b),
                   update.value, update.comparator == Value::none ? b.absent() : update.comparator},
                  {is_texel ? pointer.first_field : buffer, static_cast<uint32_t>(update.kind)});
  });
  if ((semantics & acquiring) != 0) fence(c, storage | SpvMemorySemanticsAcquireMask);
  return old;
}

// Returns the update that an atomic with a result makes, or nothing for any other instruction.
std::optional<Update> update_of(Context& c, Instruction inst) {
  const auto given = [&] { return c.values[inst[6]]; };
  const auto number = [&](int64_t n) { return c.b.constant(c.types.numeric(inst.type()), n); };
  switch (inst.op()) {
    case SpvOpAtomicLoad: return Update{Atomic::ior, number(0)};
    case SpvOpAtomicIIncrement: return Update{Atomic::add, number(1)};
    case SpvOpAtomicIDecrement: return Update{Atomic::add, number(-1)};
    case SpvOpAtomicIAdd: return Update{Atomic::add, given()};
    case SpvOpAtomicISub: return Update{Atomic::add, c.b.alu(Op::ineg, {given()})};
    case SpvOpAtomicSMin: return Update{Atomic::imin, given()};
    case SpvOpAtomicSMax: return Update{Atomic::imax, given()};
    case SpvOpAtomicUMin: return Update{Atomic::umin, given()};
    case SpvOpAtomicUMax: return Update{Atomic::umax, given()};
    case SpvOpAtomicAnd: return Update{Atomic::iand, given()};
    case SpvOpAtomicOr: return Update{Atomic::ior, given()};
    case SpvOpAtomicXor: return Update{Atomic::ixor, given()};
    case SpvOpAtomicFAddEXT: return Update{Atomic::fadd, given()};
    case SpvOpAtomicFMinEXT: return Update{Atomic::fmin, given()};
    case SpvOpAtomicFMaxEXT: return Update{Atomic::fmax, given()};
    case SpvOpAtomicExchange: return Update{Atomic::exchange, given()};
    case SpvOpAtomicCompareExchange:
      return Update{Atomic::compare_exchange, c.values[inst[7]], c.values[inst[8]]};
    default: return std::nullopt;
  }
}

// Integer atomics on the bits of a float are enough to load, store and exchange it.
Value atomic_on_bits(Context& c, Instruction inst, unsigned word, Update update) {
  if (update.kind >= Atomic::fadd) return atomic(c, inst, word, update);
  const ir::Type type = c.b.type_of(update.value);
  update.value = c.b.emit(Op::bitcast, type.as_int(), {update.value});
  return c.b.emit(Op::bitcast, type, {atomic(c, inst, word, update)});
}

void interlock(Context& c, uint32_t flags) {
  require(c.shader.stage() == ir::Stage::fragment, "only a fragment shader has an interlock");
  c.b.emit(Op::fence, ir::Type::none, {}, {ir::buffer_memory | ir::image_memory, flags});
}

void read_clock(Context& c, Instruction inst) {
  if (c.values.constant(inst[3]) != SpvScopeSubgroup)
    throw ir::Error::unsupported("a clock of the whole device, which no target has");
  const Value dwords = c.b.emit(Op::clock, ir::Type::i32.vector(2), {});
  c.define(inst, reinterpret(c.b, dwords, c.types.numeric(inst.type())));
}

void emit(Context& c, Op op, uint64_t stream) {
  require(c.shader.stage() == ir::Stage::geometry, "only a geometry shader emits vertices");
  if (stream >= 4) throw ir::Error::over_limit("there are only four vertex streams");
  if (op == Op::emit_vertex) c.store_outputs();
  c.b.emit(op, ir::Type::none, {}, {static_cast<uint32_t>(stream)});
}

}  // namespace

void clear_shared_memory(Context& c, uint32_t resource) {
  ir::Builder& b = c.b;
  const Value own = b.emit(Op::load_system, ir::Type::i32, {},
                           {uint32_t(ir::SystemValue::local_invocation_index)});
  const Value first = b.imul(own, b.i32(4));
  const ir::RegionId loop = b.begin_loop();
  const Value offset = b.param(first);
  b.begin_if(b.alu(Op::uge, {offset, b.i32(c.shader.interface.resources[resource].size)}));
  b.exit(loop);
  b.end();
  b.emit(Op::store, ir::Type::none, {b.i32(0), offset, b.i32(0)}, {resource});
  b.repeat(std::array{
      b.iadd(offset, b.i32(int64_t{4} * c.shader.interface.modes.workgroup_invocations()))});
  b.end();
  fence(c, SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsReleaseMask);
  b.emit(Op::barrier, ir::Type::none, {});
}

bool translate_synchronisation(Context& c, Instruction inst) {
  switch (inst.op()) {
    case SpvOpControlBarrier: control_barrier(c, inst); return true;
    case SpvOpMemoryBarrier: fence(c, semantics_of(c, inst[2])); return true;
    case SpvOpBeginInvocationInterlockEXT:
      interlock(c, ir::fence_acquires | ir::fence_begins_interlock);
      return true;
    case SpvOpEndInvocationInterlockEXT: interlock(c, 0); return true;
    case SpvOpReadClockKHR: read_clock(c, inst); return true;
    case SpvOpEmitVertex: emit(c, Op::emit_vertex, 0); return true;
    case SpvOpEndPrimitive: emit(c, Op::end_primitive, 0); return true;
    case SpvOpEmitStreamVertex: emit(c, Op::emit_vertex, c.values.constant(inst[1])); return true;
    case SpvOpEndStreamPrimitive:
      emit(c, Op::end_primitive, c.values.constant(inst[1]));
      return true;
    case SpvOpAtomicStore:
      atomic_on_bits(c, inst, 1, {Atomic::exchange, c.values[inst[4]]});
      return true;
    case SpvOpDemoteToHelperInvocation:
      c.b.emit(Op::demote, ir::Type::none, {c.b.boolean(true)});
      return true;
    case SpvOpIsHelperInvocationEXT:
      c.define(inst, c.b.emit(Op::is_helper, ir::Type::boolean, {}));
      return true;
    default: {
      const std::optional<Update> update = update_of(c, inst);
      if (update) c.define(inst, atomic_on_bits(c, inst, 3, *update));
      return update.has_value();
    }
  }
}

}  // namespace genslc::frontend

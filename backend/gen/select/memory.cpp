// Loads, stores and atomics on buffers, shared memory, scratch memory and images.

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/selection.h"
#include "passes/analysis/address.h"

namespace genslc::backend {
namespace {

using gen::AtomicOp;
using gen::Type;
using ir::ResourceKind;
using Addressing = MemoryAccess::Addressing;
using Header = PayloadShape::Header;

// A send returns only the components in its mask, one after the other.
OperandList without_nulls(const OperandList& operands) {
  OperandList kept;
  for (const Operand& operand : operands) {
    if (!operand.is_null()) kept.push_back(operand);
  }
  return kept;
}

void append_components(Selection& s, OperandList& list, Inst vector) {
  for (unsigned i = 0; i < vector.type().rows; ++i)
    list.push_back(s.values.read_component(vector, i));
}

AtomicOp operation_of(Inst atomic) {
  constexpr AtomicOp ops[] = {AtomicOp::add,      AtomicOp::imin,
                              AtomicOp::imax,     AtomicOp::umin,
                              AtomicOp::umax,     AtomicOp::and_,
                              AtomicOp::or_,      AtomicOp::xor_,
                              AtomicOp::exchange, AtomicOp::compare_exchange};
  const auto kind = static_cast<ir::Atomic>(atomic.detail());
  if (kind >= ir::Atomic::fadd) return kind == ir::Atomic::fmin ? AtomicOp::fmin : AtomicOp::fmax;
  const AtomicOp op = ops[atomic.detail()];
  if (op == AtomicOp::add && atomic.operand(2).is_bits(1)) return AtomicOp::increment;
  if (op == AtomicOp::add && atomic.operand(2).is_bits(UINT32_MAX)) return AtomicOp::decrement;
  return op;
}

// A load, store or atomic with an address in each lane.
void access_buffer(Selection& s, Inst inst) {
  const bool is_shared = s.plan.shader.resource(inst).kind == ResourceKind::shared;
  const bool is_bytewise = !inst.is(Op::atomic) && passes::is_bytewise(inst);
  const SurfaceIndex surface = surface_of(s, inst);
  MemoryAccess access{.space = is_shared ? AddressSpace::shared : AddressSpace::buffer,
                      .surface = surface.first};
  if (is_bytewise) {
    access.addressing = Addressing::bytes;
    access.element_bytes = passes::accessed_type(inst).element_bytes();
  } else if (inst.is(Op::store)) {
    access.components = (1 << inst.operand(2).type().rows) - 1;
  } else if (!inst.is(Op::atomic)) {
    access.components = s.form_of(inst).components;
  }
  LaneSend send = begin_access(s, inst, access);
  send.descriptor_offset = surface.offset;
  send.parameters.push_back(s.values.read_any(inst.operand(1)));
  if (inst.is(Op::atomic))
    add_atomic(s, inst, send);
  else if (inst.is(Op::store))
    add_store(s, inst, send);
  else if (is_bytewise)
    add_byte_load(s, inst, send);
  else
    send.results = without_nulls(s.values.define_components(inst));
  s.emit.send_lanes(send);
}

// How far an address in scratch memory moves for a dword, as a power of two.
unsigned scratch_dword_shift(const Selection& s) {
  return 2 - shape_of(s.target(), {.space = AddressSpace::scratch}).address_shift;
}

// The lanes' dwords are interleaved, so that an access at one index touches one cache line.
void access_scratch(Selection& s, Inst inst) {
  const bool writes = inst.is(Op::store);
  const unsigned row_length = s.emit.simd() << scratch_dword_shift(s);
  const Operand base = s.emit.per_lane(Type::d);
  const Inst offset = inst.operand(1);
  if (offset.is_literal()) {
    s.emit.alu(Opcode::add, base, s.lane_numbers,
               gen::imm_d(static_cast<int>(offset.bits() / 4 * row_length)));
  } else {
    const Operand row = s.emit.per_lane(Type::d);
    s.emit.alu(Opcode::shl, row, s.values.read(offset, plain),
               gen::imm_d(std::countr_zero(row_length / 4)));
    s.emit.alu(Opcode::add, base, s.lane_numbers, row);
  }

  OperandList components;
  if (writes)
    append_components(s, components, inst.operand(2));
  else
    components = s.values.define_components(inst);
  const MemoryAccess access{writes ? MemoryAccess::Operation::store : MemoryAccess::Operation::load,
                            AddressSpace::scratch};
  for (unsigned i = 0; i < components.size(); ++i) {
    if (components[i].is_null()) continue;
    const Operand address = i == 0 ? base : s.emit.per_lane(Type::d);
    if (i != 0)
      s.emit.alu(Opcode::add, address, base, gen::imm_d(static_cast<int>(i * row_length)));
    if (shape_of(s.target(), access).needs_commit) {
      const Lanes all{0, s.emit.simd()};
      const Reg data = s.emit.parameter(components[i], all, 2);
      const Operand commit = s.emit.block(1);
      s.emit.send({access,
                   all,
                   1,
                   {s.scratch_header.reg, address.reg, data},
                   {commit.reg},
                   MemoryOrder::writes});
      await(s, commit);
      continue;
    }
    LaneSend send{.access = access,
                  .header = s.scratch_header.reg,
                  .parameters = {address},
                  .order = writes ? MemoryOrder::writes : MemoryOrder::reads};
    (writes ? send.parameters : send.results).push_back(components[i]);
    s.emit.send_lanes(send);
  }
}

// A typed message obeys its own lanes and predicate as well as its header's mask.
Operand all_lanes_header(Selection& s) {
  return s.values.memo({MemoKey::Kind::typed_header}, [&] {
    const Operand header = s.emit.block(1);
    s.emit.fill(Opcode::mov, header, gen::imm_ud(0));
    s.emit.mov(header.element(gen::TypedAccess::header_mask_dword), gen::imm_ud(0xFFFF));
    return header;
  });
}

// The sampler knows the size of any surface.
void select_buffer_size(Selection& s, Inst inst) {
  const Operand level = s.emit.block(1);
  s.emit.fill(Opcode::mov, level, gen::imm_ud(0));
  const Operand sizes = s.emit.block(4);
  const SurfaceIndex surface = surface_of(s, inst);
  s.send_once({.access = SamplerAccess{gen::SamplerOp::resinfo, surface.first},
               .payload = {level.reg},
               .results = {sizes.reg},
               .descriptor_offset = surface.offset});
  s.values.set(inst, sizes.as(Type::d).element(0));
}

}  // namespace

MemoryOrder order_of_load(Inst load) {
  if (load.is(Op::load_constant)) return MemoryOrder::none;
  return load.is_marked(ir::volatile_access) ? MemoryOrder::writes : MemoryOrder::reads;
}

LaneSend begin_access(Selection& s, Inst inst, const MemoryAccess& given) {
  MemoryAccess access = given;
  const bool is_atomic = ir::is_atomic(inst.op());
  const bool writes = is_atomic || inst.is(Op::store) || inst.is(Op::image_store);
  if (writes)
    access.operation = is_atomic ? MemoryAccess::Operation::atomic : MemoryAccess::Operation::store;
  if (is_atomic) access.atomic = operation_of(inst);
  return {.access = access,
          .widest = shape_of(s.target(), access).widest_simd,
          .order = writes ? MemoryOrder::writes : order_of_load(inst),
          .predicate = writes ? s.live_pixels() : std::nullopt};
}

void add_atomic(Selection& s, Inst atomic, LaneSend& send) {
  const AtomicOp op = std::get<MemoryAccess>(send.access).atomic;
  if (op == AtomicOp::compare_exchange)
    send.parameters.push_back(s.values.read_any(atomic.operand(3)));
  if (operand_count(op) != 0) send.parameters.push_back(s.values.read_any(atomic.operand(2)));
  if (s.plan.uses.count(atomic) != 0) send.results.push_back(s.values.define(atomic));
}

// A store of bytes or words takes the low bits of each lane's dword, so narrowing needs no code.
void add_store(Selection& s, Inst store, LaneSend& send) {
  const Inst value = store.operand(2);
  const bool is_narrowed = value.type().bits < 32 && value.is(Op::u2u);
  append_components(s, send.parameters, is_narrowed ? value.operand(0) : value);
}

void add_byte_load(Selection& s, Inst load, LaneSend& send) {
  send.results = {s.emit.per_lane(Type::d)};
  s.values.set(load, send.results[0].part(hardware_type(load.type()), 0));
}

void prepare_scratch(Selection& s, const ir::Resource& scratch) {
  constexpr uint32_t size_bits = 0xF;
  constexpr uint32_t base_bits = 0xFFFFFC00;
  s.program.scratch_bytes = scratch.size * s.emit.simd();
  s.lane_numbers = number_lanes(s);
  if (scratch_dword_shift(s) != 0)
    s.emit.unmasked(s.emit.simd(), Opcode::shl, s.lane_numbers, s.lane_numbers,
                    gen::imm_uw(scratch_dword_shift(s)));
  s.scratch_header = s.emit.block(1);
  s.emit.fill(Opcode::mov, s.scratch_header, gen::imm_ud(0));
  for (auto [dword, bits] : {std::pair(gen::thread_header::sampler_state_dword, size_bits),
                             std::pair(gen::thread_header::scratch_base_dword, base_bits)}) {
    s.emit.alu(Opcode::and_, s.scratch_header.element(dword), s.payload.header().element(dword),
               gen::imm_ud(bits));
  }
}

void select_memory(Selection& s, Inst inst) {
  const ResourceKind kind = s.plan.shader.resource(inst).kind;
  if (inst.is(Op::buffer_size)) return select_buffer_size(s, inst);
  if (kind == ResourceKind::scratch) return access_scratch(s, inst);
  if (kind == ResourceKind::device_memory) return access_device_memory(s, inst);
  const bool loads_dwords =
      !inst.is(Op::atomic) && !inst.is(Op::store) && !passes::is_bytewise(inst);
  const ValueForm form = s.form_of(inst);
  const bool is_typed = kind == ResourceKind::uniform_buffer && s.plan.shader.layout &&
                        s.plan.shader.layout->typed_uniform_buffers;
  const bool is_indexed = is_indexed_push(s.plan.shader, inst);
  if ((is_typed || is_indexed) && !loads_dwords)
    throw ir::Error::unsupported("an access to less than a dword here", inst.location());
  if (is_indexed) return load_indexed_push(s, inst);
  if (is_typed && !form.reads_block && !form.may_be_pushed) return load_through_sampler(s, inst);
  if (loads_dwords && form.scalar) return load_uniform(s, inst);
  if (loads_dwords && shape_of(s.target(), {}).most_components == 1)
    return load_dword_by_dword(s, inst);
  access_buffer(s, inst);
}

void select_image(Selection& s, Inst inst) {
  const SurfaceIndex surface = surface_of(s, inst);
  const MemoryAccess access{
      .space = AddressSpace::image,
      .surface = surface.first,
      .components = inst.is(Op::image_load) ? s.form_of(inst).components : uint8_t{0xF},
      .coordinates = inst.operand(1).type().rows};
  LaneSend send = begin_access(s, inst, access);
  send.descriptor_offset = surface.offset;
  if (shape_of(s.target(), access).header == Header::all_lanes)
    send.header = all_lanes_header(s).reg;
  append_components(s, send.parameters, inst.operand(1));
  if (inst.is(Op::image_atomic))
    add_atomic(s, inst, send);
  else if (inst.is(Op::image_store))
    add_store(s, inst, send);
  else
    send.results = without_nulls(s.values.define_components(inst));
  s.emit.send_lanes(send);
}

}  // namespace genslc::backend

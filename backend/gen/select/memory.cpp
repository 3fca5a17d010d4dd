// Buffers, shared memory, scratch and images, through the data port.

#include "backend/gen/select/selection.h"
#include "isa/gen/messages.h"
#include "passes/analysis/address.h"

namespace genslc::backend {
namespace {

using gen::AtomicOp;
using gen::Type;
using ir::ResourceKind;

constexpr unsigned constant_block_bytes = 64;

// A message returns only the components in its mask, one after the other.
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

// The unit ignores all of the header but the offset, so that may be in every dword.
Operand read_block(Selection& s, Operand header, gen::OwordBlock kind) {
  kind.owords = constant_block_bytes / 16;
  const Operand block = s.emit.block(constant_block_bytes / register_bytes);
  s.send_once(kind.encode(s.target()), {header.reg}, {block.reg}, Memory::none);
  return block;
}

// The 64 bytes of a buffer from `offset`, a multiple of 64.
Operand load_constant_block(Selection& s, uint8_t surface, uint32_t offset) {
  return s.values.memo({MemoKey::Kind::constant_block, surface, offset}, [&] {
    const Operand header = s.emit.block(1);
    s.emit.unmasked(8, Opcode::mov, header,
                    gen::imm_ud(s.has(isa::Encoding::oword_offsets) ? offset / 16 : offset));
    return read_block(s, header, {.surface = surface});
  });
}

void load_at_constant_offset(Selection& s, Inst load) {
  const Type type = hardware_type(load.type());
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i) {
    const auto offset = static_cast<uint32_t>(load.operand(1).bits() + uint64_t{4} * i);
    if ((s.treatment(load).components >> i & 1) == 0) {
      components.push_back({});
    } else if (const auto pushed =
                   s.plan.push->find(load.index(), load.operand(0).bits(), offset)) {
      components.push_back(s.payload.pushed(*pushed, type));
    } else {
      const Operand block =
          load_constant_block(s, surface_of(s, load).first, offset & -constant_block_bytes);
      components.push_back(block.as(type).element(offset % constant_block_bytes / 4));
    }
  }
  s.values.set_components(load, components);
}

// A dword at a distance from a uniform base, from a recent block that holds it or else a new one.
Operand dword_near(Selection& s, uint8_t surface, Inst base, uint32_t distance) {
  constexpr uint32_t word = 16;
  const uint32_t own_start = distance & -word;
  const auto key = [&](uint32_t start) {
    return MemoKey{MemoKey::Kind::constant_block, surface, start, base};
  };
  for (uint32_t before = word; before < constant_block_bytes; before += word) {
    const uint32_t start = own_start - before;
    if (const std::optional<Operand> block = s.values.recall(key(start)))
      return block->element((distance - start) / 4);
  }
  const Operand block = s.values.memo(key(own_start), [&] {
    const Operand header = s.emit.block(1, Type::d);
    s.emit.unmasked(8, Opcode::add, header, s.values.read(base, narrow),
                    gen::imm_d(static_cast<int32_t>(own_start)));
    return read_block(s, header,
                      {.aligned = !s.has(isa::Encoding::oword_offsets), .surface = surface});
  });
  return block.element((distance - own_start) / 4);
}

void load_from_blocks(Selection& s, Inst load) {
  const passes::Address address = passes::Address::of(s.plan.shader, load);
  const uint8_t surface = surface_of(s, load).first;
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i) {
    const bool is_used = (s.treatment(load).components >> i & 1) != 0;
    components.push_back(
        is_used ? dword_near(s, surface, load.code()[address.base], address.begin + int64_t{4} * i)
                      .as(hardware_type(load.type()))
                : Operand());
  }
  s.values.set_components(load, components);
}

// The unit of a scattered access's addresses, as a shift from dwords.
unsigned scattered_shift(const Selection& s) { return s.has(isa::Encoding::oword_offsets) ? 0 : 2; }

Operand scattered_address(Selection& s, Inst load) {
  const Operand bytes = s.values.read(load.operand(1), narrow);
  if (scattered_shift(s) != 0) return bytes;
  const Operand dwords = bytes.is_scalar() ? s.emit.scalar(Type::d) : s.emit.per_channel(Type::d);
  s.emit.alu(Opcode::asr, dwords, bytes, gen::imm_d(2));
  return dwords;
}

Reg scattered_header(Selection& s) {
  if (scattered_shift(s) == 0) return Reg::none;
  return s.values
      .memo({MemoKey::Kind::zero_header},
            [&] {
              const Operand header = s.emit.block(1);
              s.emit.unmasked(8, Opcode::mov, header, gen::imm_ud(0));
              return header;
            })
      .reg;
}

// Without untyped messages. Where the offset is uniform, the channels read consecutive dwords.
void load_scattered(Selection& s, Inst load) {
  const SurfaceIndex surface = surface_of(s, load);
  const Operand first = scattered_address(s, load);
  const Reg header = scattered_header(s);
  const auto describe = [&](Channels channels) {
    return gen::DwordScattered{false, uint8_t(channels.count), surface.first, header != Reg::none,
                               gen::Unit::constant_cache}
        .encode(s.target());
  };
  if (!s.treatment(load).scalar) {
    for (int i = 0; const Operand& component : s.values.define_components(load)) {
      const int distance = i++ << scattered_shift(s);
      if (component.is_null()) continue;
      const Operand address = distance == 0 ? first : s.emit.per_channel(Type::d);
      if (distance != 0) s.emit.alu(Opcode::add, address, first, gen::imm_d(distance));
      s.emit.send({.header = header,
                   .parameters = {address},
                   .results = {component},
                   .descriptor_offset = surface.offset},
                  describe);
    }
    return;
  }
  const Operand distances = s.emit.block(1, Type::uw);
  const Operand addresses = s.emit.block(1, Type::d);
  const Operand dwords = s.emit.block(1, hardware_type(load.type()));
  s.emit.unmasked(8, Opcode::mov, distances, gen::immediate(Type::v, 0x3210));
  if (scattered_shift(s) != 0)
    s.emit.unmasked(8, Opcode::shl, distances, distances, gen::imm_uw(scattered_shift(s)));
  s.emit.unmasked(8, Opcode::add, addresses, distances, first);
  s.send_once(describe({0, 8}),
              header == Reg::none ? RegList{addresses.reg} : RegList{header, addresses.reg},
              {dwords.reg}, Memory::none, surface.offset);
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i) components.push_back(dwords.element(i));
  s.values.set_components(load, components);
}

// One channel reads for the whole thread.
void load_at_uniform_offset(Selection& s, Inst load) {
  if (!s.has(isa::Feature::surface_messages)) return load_scattered(s, load);
  Operand address = s.values.read(load.operand(1), immediate | sign_modifiers | narrow);
  if (address.hw != gen::grf(0, Type::d).scalar() ||
      s.program.regs[address.reg].bytes != register_bytes) {
    const Operand copy = s.emit.block(1, Type::d).element(0);
    s.emit.mov(copy, address);
    address = copy;
  }
  const uint8_t mask = s.treatment(load).components;
  OperandList components;
  RegList results;
  for (unsigned i = 0; i < load.type().rows; ++i) {
    components.push_back(
        (mask >> i & 1) != 0 ? s.emit.block(1, hardware_type(load.type())).element(0) : Operand());
    if (!components.back().is_null()) results.push_back(components.back().reg);
  }
  const SurfaceIndex surface = surface_of(s, load);
  const gen::UntypedAccess read{.surface = surface.first, .component_mask = mask};
  s.send_once(read.encode(s.target()), {address.reg}, results, order_of_load(load), surface.offset)
      .hw.exec_size = 1;
  s.values.set_components(load, components);
}

void access_untyped(Selection& s, Inst access) {
  if (!s.has(isa::Feature::surface_messages)) return load_scattered(s, access);
  const SurfaceIndex surface = surface_of(s, access);
  gen::UntypedAccess kind{.write = access.is(Op::store), .surface = surface.first};
  ChannelMessage message{.parameters = {s.values.read_any(access.operand(1))},
                         .descriptor_offset = surface.offset};
  if (kind.write) {
    prepare_store(s, access, message);
    kind.component_mask = (1 << access.operand(2).type().rows) - 1;
  } else {
    message.results = without_nulls(s.values.define_components(access));
    kind.component_mask = s.treatment(access).components;
    message.memory = order_of_load(access);
  }
  s.emit.send(message, [&](Channels channels) {
    kind.simd = channels.count;
    return kind.encode(s.target());
  });
}

// The message moves the low bytes of each channel's dword.
void access_bytes(Selection& s, Inst access) {
  const SurfaceIndex surface = surface_of(s, access);
  const ir::Type type = passes::accessed_type(access);
  const bool writes = access.is(Op::store);
  ChannelMessage message{.parameters = {s.values.read_any(access.operand(1))},
                         .descriptor_offset = surface.offset};
  (writes ? prepare_store : prepare_byte_load)(s, access, message);
  s.emit.send(message, [&](Channels channels) {
    return gen::ByteScattered{writes, uint8_t(channels.count), surface.first,
                              uint8_t(type.element_bytes())}
        .encode(s.target());
  });
}

// The channels' dwords are interleaved, so that an access at one index touches one cache line.
void access_scratch(Selection& s, Inst access) {
  const bool writes = access.is(Op::store);
  const unsigned row_length = s.emit.simd() << scattered_shift(s);
  const Operand base = s.emit.per_channel(Type::d);
  const Inst offset = access.operand(1);
  if (offset.is_literal()) {
    s.emit.alu(Opcode::add, base, s.channel_numbers,
               gen::imm_d(static_cast<int>(offset.bits() / 4 * row_length)));
  } else {
    const Operand row = s.emit.per_channel(Type::d);
    s.emit.alu(Opcode::shl, row, s.values.read(offset, plain),
               gen::imm_d(std::countr_zero(row_length / 4)));
    s.emit.alu(Opcode::add, base, s.channel_numbers, row);
  }

  OperandList components;
  if (writes)
    append_components(s, components, access.operand(2));
  else
    components = s.values.define_components(access);
  for (unsigned i = 0; i < components.size(); ++i) {
    if (components[i].is_null()) continue;
    const Operand address = i == 0 ? base : s.emit.per_channel(Type::d);
    if (i != 0)
      s.emit.alu(Opcode::add, address, base, gen::imm_d(static_cast<int>(i * row_length)));
    ChannelMessage message{.header = s.scratch_header.reg,
                           .parameters = {address},
                           .memory = writes ? Memory::writes : Memory::reads};
    (writes ? message.parameters : message.results).push_back(components[i]);
    gen::DwordScattered kind{.write = writes,
                             .surface = s.has(isa::Feature::incoherent_stateless)
                                            ? gen::stateless_incoherent_surface
                                            : gen::stateless_surface,
                             .header = true,
                             .commit = writes && s.has(isa::Erratum::unordered_writes)};
    if (!kind.commit) {
      s.emit.send(message, [&](Channels channels) {
        kind.simd = channels.count;
        return kind.encode(s.target());
      });
      continue;
    }
    const Channels all{0, kind.simd = s.emit.simd()};
    const RegList payload = {message.header, address.reg, s.emit.parameter(components[i], all, 2)};
    const Operand answer = s.emit.block(1);
    s.emit.send_registers(kind.encode(s.target()), all, payload, {answer.reg}, Memory::writes);
    await(s, answer);
  }
}

// A typed message obeys its own channels and predicate as well as its header's mask.
Operand all_channels_header(Selection& s) {
  return s.values.memo({MemoKey::Kind::typed_header}, [&] {
    const Operand header = s.emit.block(1);
    s.emit.unmasked(8, Opcode::mov, header, gen::imm_ud(0));
    s.emit.mov(header.element(gen::TypedAccess::header_mask_dword), gen::imm_ud(0xFFFF));
    return header;
  });
}

void select_buffer_size(Selection& s, Inst inst) {
  const Operand level = s.emit.block(1);
  s.emit.unmasked(8, Opcode::mov, level, gen::imm_ud(0));
  const Operand padded = s.emit.block(4);
  const SurfaceIndex surface = surface_of(s, inst);
  const gen::SamplerMessage query{
      .op = gen::SamplerOp::resinfo, .surface = surface.first, .parameters = 1};
  s.send_once(query.encode(s.target()), {level.reg}, {padded.reg}, Memory::none, surface.offset);
  s.values.set(inst, padded.as(Type::d).element(0));
}

}  // namespace

Memory order_of_load(Inst load) {
  if (load.is(Op::load_constant)) return Memory::none;
  return load.is_marked(ir::volatile_access) ? Memory::writes : Memory::reads;
}

AtomicOp prepare_atomic(Selection& s, Inst atomic, ChannelMessage& message) {
  constexpr AtomicOp ops[] = {AtomicOp::add,      AtomicOp::imin,
                              AtomicOp::imax,     AtomicOp::umin,
                              AtomicOp::umax,     AtomicOp::and_,
                              AtomicOp::or_,      AtomicOp::xor_,
                              AtomicOp::exchange, AtomicOp::compare_exchange};
  AtomicOp op = ops[atomic.detail()];
  if (atomic.type().is_float() && op != AtomicOp::exchange)
    throw ir::Error::unsupported("atomic arithmetic on floats", atomic.location());
  const Inst value = atomic.operand(2);
  if (op == AtomicOp::add && value.is_bits(1)) op = AtomicOp::increment;
  if (op == AtomicOp::add && value.is_bits(UINT32_MAX)) op = AtomicOp::decrement;
  if (op == AtomicOp::compare_exchange)
    message.parameters.push_back(s.values.read_any(atomic.operand(3)));
  if (operand_count(op) != 0) message.parameters.push_back(s.values.read_any(value));
  if (s.plan.uses.count(atomic) != 0) message.results.push_back(s.values.define(atomic));
  message.memory = Memory::writes;
  message.predicate = s.live_pixels();
  return op;
}

void prepare_store(Selection& s, Inst store, ChannelMessage& message) {
  const Inst value = store.operand(2);
  const bool is_narrowed = value.type().bits < 32 && value.is(Op::u2u);
  append_components(s, message.parameters, is_narrowed ? value.operand(0) : value);
  message.memory = Memory::writes;
  message.predicate = s.live_pixels();
}

void prepare_byte_load(Selection& s, Inst load, ChannelMessage& message) {
  message.results = {s.emit.per_channel(Type::d)};
  message.memory = order_of_load(load);
  s.values.set(load, message.results[0].part(hardware_type(load.type()), 0));
}

SurfaceIndex surface_of(Selection& s, Inst access) {
  const ir::Resource& resource = s.plan.shader.resource(access);
  if (resource.kind == ResourceKind::shared) return {gen::shared_memory_surface};
  const Inst element = access.operand(0);
  const Surface surface{
      surface_kind_of(resource), access.index(),
      element.is_literal() ? static_cast<uint32_t>(element.bits()) : 0,
      static_cast<ir::ImageFormat>(
          access.is(Op::image_load) ? ir::ImageLoadDetail::unpack(access.detail()).view : 0)};
  if (element.is_literal()) return {s.bindings.surface(surface, access.location())};
  return {s.bindings.surface(surface, access.location(), resource.array_size),
          s.values.read(element, plain)};
}

void prepare_scratch(Selection& s, const ir::Resource& scratch) {
  constexpr uint32_t size_bits = 0xF;
  constexpr uint32_t base_bits = 0xFFFFFC00;
  s.program.scratch_registers = scratch.size * s.emit.simd() / register_bytes;
  s.channel_numbers = number_channels(s);
  if (scattered_shift(s) != 0)
    s.emit.unmasked(s.emit.simd(), Opcode::shl, s.channel_numbers, s.channel_numbers,
                    gen::imm_uw(scattered_shift(s)));
  s.scratch_header = s.emit.block(1);
  s.emit.unmasked(8, Opcode::mov, s.scratch_header, gen::imm_ud(0));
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
  if (!inst.is(Op::atomic) && passes::is_bytewise(inst)) return access_bytes(s, inst);
  if (inst.is(Op::atomic)) {
    const SurfaceIndex surface = surface_of(s, inst);
    ChannelMessage message{.parameters = {s.values.read_any(inst.operand(1))},
                           .descriptor_offset = surface.offset};
    const AtomicOp op = prepare_atomic(s, inst, message);
    return s.emit.send(message, [&](Channels channels) {
      return gen::UntypedAtomic{op, uint8_t(channels.count), surface.first,
                                !message.results.empty()}
          .encode(s.target());
    });
  }
  if (inst.is(Op::store) || !s.treatment(inst).scalar) return access_untyped(s, inst);
  if (inst.is(Op::load)) return load_at_uniform_offset(s, inst);
  if (s.treatment(inst).reads_block) return load_from_blocks(s, inst);
  // Drivers pad a uniform buffer to whole blocks, but not a storage buffer.
  if (inst.operand(0).is_literal() && inst.operand(1).is_literal() &&
      kind != ResourceKind::storage_buffer)
    return load_at_constant_offset(s, inst);
  load_at_uniform_offset(s, inst);
}

void select_image(Selection& s, Inst inst) {
  if (s.plan.shader.resource(inst).multisampled)
    throw ir::Error::unsupported("multisample images", inst.location());
  const SurfaceIndex index = surface_of(s, inst);
  const uint8_t surface = index.first;
  const uint8_t coordinates = inst.operand(1).type().rows;
  ChannelMessage message{
      .widest = 8, .memory = order_of_load(inst), .descriptor_offset = index.offset};
  const bool has_header = !s.has(isa::Encoding::typed_without_header);
  if (has_header) message.header = all_channels_header(s).reg;
  append_components(s, message.parameters, inst.operand(1));
  if (inst.is(Op::image_atomic)) {
    const AtomicOp op = prepare_atomic(s, inst, message);
    return s.emit.send(message, [&](Channels channels) {
      return gen::TypedAtomic{
          op, surface, coordinates, !message.results.empty(), uint8_t(channels.first), has_header}
          .encode(s.target());
    });
  }

  gen::TypedAccess kind{.write = inst.is(Op::image_store),
                        .surface = surface,
                        .coordinates = coordinates,
                        .header = has_header};
  if (kind.write) {
    prepare_store(s, inst, message);
  } else {
    message.results = without_nulls(s.values.define_components(inst));
    kind.component_mask = s.treatment(inst).components;
  }
  s.emit.send(message, [&](Channels channels) {
    kind.channel_offset = channels.first;
    return kind.encode(s.target());
  });
}

}  // namespace genslc::backend

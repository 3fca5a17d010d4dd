// The loads that are more than one send with an address in each lane: those whose address is
// uniform, and those on targets whose messages cannot read a vector.

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/selection.h"
#include "passes/analysis/address.h"

namespace genslc::backend {
namespace {

using gen::Type;
using Addressing = MemoryAccess::Addressing;

constexpr unsigned block_bytes = 64;

// The unit ignores all of the header but the address, so that may be in every dword.
Operand read_block(Selection& s, Operand header, const MemoryAccess& access) {
  const Operand block = s.emit.block(block_bytes / s.emit.register_bytes());
  s.send_once(
      {.access = access, .header_uses = 1, .payload = {header.reg}, .results = {block.reg}});
  return block;
}

// The block of a buffer that starts at `offset`, a multiple of its size.
Operand block_at(Selection& s, uint32_t surface, uint32_t offset) {
  return s.values.memo({MemoKey::Kind::constant_block, surface, offset}, [&] {
    const MemoryAccess access{.addressing = Addressing::aligned_block, .surface = surface};
    const Operand header = s.emit.block(1);
    s.emit.fill(Opcode::mov, header,
                gen::imm_ud(offset >> shape_of(s.target(), access).address_shift));
    return read_block(s, header, access);
  });
}

Operand pushed_or_in_block(Selection& s, Inst load, unsigned component) {
  const Type type = hardware_type(load.type());
  const auto offset = static_cast<uint32_t>(load.operand(1).bits() + uint64_t{4} * component);
  if (const auto pushed = s.plan.layout.find_pushed(load.index(), load.operand(0).bits(), offset))
    return s.payload.pushed(*pushed, type);
  const Operand block = block_at(s, surface_of(s, load).first, offset & -block_bytes);
  return block.as(type).element(offset % block_bytes / 4);
}

// A dword at a distance from a uniform base. It comes from a recent block that holds it, or else
// from a new one.
Operand dword_near(Selection& s, uint32_t surface, Inst base, uint32_t distance) {
  constexpr uint32_t word = 16;
  const uint32_t own_start = distance & -word;
  const auto key = [&](uint32_t start) {
    return MemoKey{MemoKey::Kind::constant_block, surface, start, base};
  };
  for (uint32_t before = word; before < block_bytes; before += word) {
    const uint32_t start = own_start - before;
    if (const std::optional<Operand> block = s.values.recall(key(start)))
      return block->element((distance - start) / 4);
  }
  const Operand block = s.values.memo(key(own_start), [&] {
    const Operand header = s.emit.block(1, Type::d);
    s.emit.fill(Opcode::add, header, s.values.read(base, narrow),
                gen::imm_d(static_cast<int32_t>(own_start)));
    return read_block(s, header, {.addressing = Addressing::block, .surface = surface});
  });
  return block.element((distance - own_start) / 4);
}

Operand in_block_near_base(Selection& s, Inst load, unsigned component) {
  const passes::Address address = passes::Address::of(s.plan.shader, load);
  return dword_near(s, surface_of(s, load).first, load.code()[address.base],
                    address.begin + int64_t{4} * component)
      .as(hardware_type(load.type()));
}

void set_used_components(Selection& s, Inst load, auto&& component) {
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i)
    components.push_back((s.form_of(load).components >> i & 1) != 0 ? component(s, load, i)
                                                                    : Operand());
  s.values.set_components(load, components);
}

// One lane reads for the whole thread.
void load_in_one_lane(Selection& s, Inst load) {
  Operand address = s.values.read_any(load.operand(1));
  if (address.hw != from_start(Type::d).scalar() ||
      s.program.regs[address.reg].bytes != s.emit.register_bytes()) {
    const Operand copy = s.emit.block(1, Type::d).element(0);
    s.emit.mov(copy, address);
    address = copy;
  }
  RegList results;
  set_used_components(s, load, [&](Selection&, Inst, unsigned) {
    const Operand result = s.emit.block(1, hardware_type(load.type())).element(0);
    results.push_back(result.reg);
    return result;
  });
  const SurfaceIndex surface = surface_of(s, load);
  const bool is_shared = s.plan.shader.resource(load).kind == ir::ResourceKind::shared;
  const MemoryAccess access{.space = is_shared ? AddressSpace::shared : AddressSpace::buffer,
                            .surface = surface.first,
                            .components = s.form_of(load).components};
  s.send_once(
       {access, std::nullopt, 0, {address.reg}, results, order_of_load(load), surface.offset})
      .hw.exec_size = 1;
}

// The start of a load whose messages read one dword for each lane.
struct DwordLoad {
  DwordLoad(Selection& s, Inst load)
      : surface(surface_of(s, load)),
        access{.surface = surface.first},
        shape(shape_of(s.target(), access)),
        address(s.values.read(load.operand(1), narrow)) {
    if (shape.address_shift != 0) {
      const Operand bytes = address;
      address = bytes.is_scalar() ? s.emit.scalar(Type::d) : s.emit.per_lane(Type::d);
      s.emit.alu(Opcode::asr, address, bytes, gen::imm_d(static_cast<int>(shape.address_shift)));
    }
    if (shape.header != PayloadShape::Header::zero) return;
    header = s.values.memo({MemoKey::Kind::zero_header}, [&] {
      const Operand zeros = s.emit.block(1);
      s.emit.fill(Opcode::mov, zeros, gen::imm_ud(0));
      return zeros;
    });
  }

  // How far the address moves for a dword, as a power of two.
  unsigned dword_shift() const { return 2 - shape.address_shift; }

  SurfaceIndex surface;
  MemoryAccess access;
  PayloadShape shape;
  Operand address;  // Of the first dword.
  Operand header;
};

// The first four lanes read consecutive dwords.
void load_across_lanes(Selection& s, Inst load) {
  const DwordLoad first(s, load);
  const Operand distances = s.emit.block(1, Type::uw);
  const Operand addresses = s.emit.block(1, Type::d);
  const Operand dwords = s.emit.block(1, hardware_type(load.type()));
  s.emit.fill(Opcode::mov, distances, gen::immediate(Type::v, 0x3210));
  if (first.dword_shift() != 0)
    s.emit.fill(Opcode::shl, distances, distances, gen::imm_uw(first.dword_shift()));
  s.emit.fill(Opcode::add, addresses, distances, first.address);
  const bool has_header = !first.header.is_null();
  s.send_once(
      {.access = first.access,
       .header_uses = has_header,
       .payload = has_header ? RegList{first.header.reg, addresses.reg} : RegList{addresses.reg},
       .results = {dwords.reg},
       .descriptor_offset = first.surface.offset});
  set_used_components(s, load, [&](Selection&, Inst, unsigned i) { return dwords.element(i); });
}

}  // namespace

void load_uniform(Selection& s, Inst load) {
  if (s.form_of(load).reads_block) return set_used_components(s, load, in_block_near_base);
  if (s.form_of(load).may_be_pushed) return set_used_components(s, load, pushed_or_in_block);
  if (shape_of(s.target(), {}).most_components == 1) return load_across_lanes(s, load);
  load_in_one_lane(s, load);
}

// The surface's stride is one byte, so the offset is the coordinate.
void load_through_sampler(Selection& s, Inst load) {
  const SurfaceIndex surface = surface_of(s, load);
  const SamplerAccess access{gen::SamplerOp::ld, surface.first};
  const Operand offset = s.values.read_any(load.operand(1));
  if (s.form_of(load).scalar) {
    const Operand coordinates = s.emit.block(1, Type::d);
    s.emit.fill(Opcode::mov, coordinates, offset);
    const Operand texels = s.emit.block(ir::max_rows, hardware_type(load.type()));
    s.send_once({.access = access,
                 .payload = {coordinates.reg},
                 .results = {texels.reg},
                 .descriptor_offset = surface.offset});
    return set_used_components(s, load, [&](Selection&, Inst, unsigned i) {
      return texels.plus_bytes(i * s.emit.register_bytes()).element(0);
    });
  }
  const bool needs_two =
      s.state.stage == gen::Stage::compute && s.has(isa::Erratum::compute_short_sample);
  OperandList results = s.values.define_components(load);
  results.resize(
      s.has(isa::Feature::short_sampler_response)
          ? std::max<size_t>(std::bit_width(s.form_of(load).components), needs_two ? 2 : 1)
          : ir::max_rows);
  s.emit.send_lanes({.access = access,
                     .parameters = {offset},
                     .results = results,
                     .descriptor_offset = surface.offset});
}

void load_dword_by_dword(Selection& s, Inst load) {
  const DwordLoad first(s, load);
  for (int i = 0; const Operand& component : s.values.define_components(load)) {
    const int distance = i++ << first.dword_shift();
    if (component.is_null()) continue;
    const Operand address = distance == 0 ? first.address : s.emit.per_lane(Type::d);
    if (distance != 0) s.emit.alu(Opcode::add, address, first.address, gen::imm_d(distance));
    s.emit.send_lanes({.access = first.access,
                       .header = first.header.reg,
                       .parameters = {address},
                       .results = {component},
                       .descriptor_offset = first.surface.offset});
  }
}

}  // namespace genslc::backend

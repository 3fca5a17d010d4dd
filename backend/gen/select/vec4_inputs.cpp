// The inputs of a vec4 thread: its payload, and constants that differ between its vertices.

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/vec4.h"
#include "passes/analysis/address.h"

namespace genslc::backend::vec4 {
namespace {

using gen::Type;
using ir::SystemValue;

Operand in_payload(Selection& s, unsigned vertex, unsigned place, Type type) {
  const gen::Payload& layout = s.payload.layout();
  const unsigned offset = layout.slot_byte_offset(vertex, place / 4);
  if (layout.slot_bytes != s.emit.register_bytes())
    return s.payload.scalar_at(offset + place % 4 * 4, type);
  return take_component(s, s.payload.registers(offset / s.emit.register_bytes(), 1, type),
                        place % 4, type);
}

Operand geometry_input(Selection& s, Inst load) {
  const auto vertex = static_cast<unsigned>(load.operand(0).bits());
  const unsigned place = s.plan.urb.of_input(load, vertex).value();
  return in_payload(s, vertex, place - 8 * s.state.geometry.read_offset,
                    hardware_type(load.type()));
}

Operand invocation_id(Selection& s) {
  namespace header = gen::thread_header;
  const Operand id = s.emit.per_lane(Type::d);
  if (s.state.stage == gen::Stage::geometry) {
    s.emit.alu(Opcode::shr, id.as(Type::ud), s.payload.header().with({1, 4, 0}),
               gen::imm_ud(gen::geometry_handle::invocation_shift));
    return id;
  }
  const Operand half = s.emit.block(1, Type::w);
  s.emit.unmasked(8, Opcode::mov, half, gen::immediate(Type::v, 0x11110000));
  if (s.state.tess_control.instances == 1) return half.as(Type::uw);
  const unsigned shift = s.target().header.instance_shift;
  const Operand instance = s.emit.scalar(Type::ud);
  const Operand first = s.emit.scalar(Type::ud);
  s.emit.alu(Opcode::and_, instance, s.payload.header().element(header::instance_dword),
             gen::imm_ud(((1 << header::instance_bits) - 1) << shift));
  s.emit.alu(Opcode::shr, first, instance, gen::imm_ud(shift - 1));
  s.emit.alu(Opcode::add, id, first.as(Type::d), half);
  return id;
}

std::optional<Operand> evaluation_value(Selection& s, Inst inst) {
  namespace points = gen::domain_points;
  const Operand domain = s.payload.registers(s.payload.layout().tess_coordinates, 1, Type::d);
  switch (static_cast<SystemValue>(inst.index())) {
    case SystemValue::tess_coord: return take_component(s, domain, inst.detail(), Type::f);
    case SystemValue::primitive_id: return domain.element(points::primitive_id_dword);
    case SystemValue::patch_handle: {
      const Operand handle = s.emit.scalar(Type::d);
      s.emit.alu(Opcode::and_, handle, domain.element(points::patch_handle_dword),
                 gen::imm_d(points::patch_handle_mask));
      return handle;
    }
    default: return std::nullopt;
  }
}

std::optional<Operand> system_value(Selection& s, Inst inst) {
  const auto value = static_cast<SystemValue>(inst.index());
  if (value == SystemValue::output_handle) return s.payload.header();
  if (s.state.stage == gen::Stage::tess_evaluation) return evaluation_value(s, inst);
  if (value == SystemValue::invocation_id) return invocation_id(s);
  if (const std::optional<unsigned> place = s.plan.inputs.place_of(value))
    return in_payload(s, 0, *place, Type::d);
  const unsigned ids = s.payload.layout().primitive_ids;
  if (value != SystemValue::primitive_id || s.state.stage != gen::Stage::geometry)
    return std::nullopt;
  if (ids == 0)
    return s.payload.header().as(Type::d).element(gen::thread_header::primitive_id_dword);
  const Operand both = s.payload.registers(ids, 1, Type::d);
  return s.state.geometry.dispatch == gen::GeometryDispatch::dual_object
             ? take_component(s, both, 0, Type::d)
             : both.element(0);
}

// Loads sixteen bytes for each vertex, at a distance from that vertex's base.
Operand dual_block(Selection& s, uint32_t surface, Inst base, int32_t distance) {
  const MemoryAccess access{.addressing = MemoryAccess::Addressing::vertices, .surface = surface};
  const PayloadShape shape = shape_of(s.target(), access);
  const auto shift = static_cast<int32_t>(shape.address_shift);
  const auto compute = [&](Opcode opcode, Operand a, int32_t b) {
    const Operand result = s.emit.per_lane(Type::d);
    s.emit.alu(opcode, result, a, gen::imm_d(b));
    return result;
  };
  Operand offset = s.values.read(base, plain);
  if (shift != 0) {
    offset = s.values.memo({MemoKey::Kind::address, 0, 0, base},
                           [&] { return compute(Opcode::asr, offset, shift); });
    distance >>= shift;
  }
  const Operand block = s.emit.per_lane(Type::ud);
  s.emit.send_lanes(
      {.access = access,
       .header = shape.header == PayloadShape::Header::thread ? s.payload.header().reg : Reg::none,
       .parameters = {distance == 0 ? offset : compute(Opcode::add, offset, distance)},
       .results = {block}});
  return block;
}

void load_dual_blocks(Selection& s, Inst load) {
  const passes::Address address = passes::Address::of(s.plan.shader, load);
  const Inst base = load.code()[address.base];
  const uint32_t surface = surface_of(s, load).first;
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i) {
    if ((s.form_of(load).components >> i & 1) == 0) {
      components.push_back({});
      continue;
    }
    const auto distance = static_cast<int32_t>(address.begin + int64_t{4} * i);
    const Operand block =
        s.values.memo({MemoKey::Kind::dual_block, surface, uint32_t(distance & -16), base},
                      [&] { return dual_block(s, surface, base, distance & -16); });
    components.push_back(take_component(s, block, (distance & 15) / 4, hardware_type(load.type())));
  }
  s.values.set_components(load, components);
}

std::optional<Operand> input(Selection& s, Inst inst) {
  if (inst.is(Op::load_system)) return system_value(s, inst);
  if (inst.is(Op::load_input))
    return in_payload(s, 0, s.plan.inputs.places[inst.index()][inst.detail()],
                      hardware_type(inst.type()));
  if (inst.is(Op::load_vertex_input) && s.state.stage == gen::Stage::geometry)
    return geometry_input(s, inst);
  return std::nullopt;
}

}  // namespace

Operand take_component(Selection& s, Operand vector, unsigned component, Type type) {
  const Operand scalar = s.emit.per_lane(type);
  s.emit.mov(scalar.as(Type::ud),
             vector.as(Type::ud).plus_bytes(4 * component).with(component_region));
  return scalar;
}

bool select(Selection& s, Inst inst) {
  if (const std::optional<Operand> operand = input(s, inst))
    s.values.set(inst, *operand);
  else if (accesses_urb(inst.op()))
    vec4::select_urb_access(s, inst);
  else if (s.form_of(inst).reads_block && !s.form_of(inst).scalar)
    load_dual_blocks(s, inst);
  else
    return false;
  return true;
}

}  // namespace genslc::backend::vec4

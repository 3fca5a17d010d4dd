#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/select/selection.h"
#include "ir/fields.h"

namespace genslc::backend {
namespace {

using gen::Type;
using ir::SystemValue;
using PixelGroup = gen::Payload::PixelGroup;

Operand vertex_attribute(Selection& s, unsigned place, Type type) {
  return s.payload.registers(s.payload.layout().vertex_attribute(place / 4, place % 4), 1, type);
}

// Fills a word for each channel, sixteen at a time, whether or not they are enabled.
Operand words_from(Selection& s, Opcode opcode, Operand a, Operand b) {
  const Operand words = s.emit.block(1, Type::uw, true);
  for (unsigned channel = 0; channel < s.emit.simd(); channel += s.emit.width()) {
    s.emit.unmasked(s.emit.width(), opcode, s.emit.from_channel(words, channel),
                    s.emit.from_channel(a, channel), b);
  }
  return words;
}

// Each quad's corner, plus each pixel's place in the quad.
Operand pixel_coordinate(Selection& s, unsigned axis) {
  const Operand corners =
      s.payload.quads(Type::uw).plus_bytes(4 * gen::quad_header::first_quad_dword + 2 * axis);
  return words_from(s, Opcode::add, corners.with({2, 4, 0}),
                    gen::immediate(Type::v, axis == 0 ? 0x10101010 : 0x11001100));
}

// A byte holds the sample numbers of two quads.
void select_sample_id(Selection& s, Inst inst) {
  const Operand pairs = s.payload.quads(Type::ub).with({1, 8, 0});
  const Operand shifted = words_from(s, Opcode::shr, pairs, gen::immediate(Type::v, 0x44440000));
  s.emit.alu(Opcode::and_, s.values.define(inst), shifted, gen::imm_d(0xF));
}

void select_sample_position(Selection& s, Inst inst) {
  const Operand offsets =
      s.payload.pixel_field([](const PixelGroup& g) { return g.sample_offsets; }, 1, Type::ub);
  const Operand sixteenths = s.emit.per_channel(Type::f);
  s.emit.mov(sixteenths, offsets.plus_bytes(inst.detail()).strided(2));
  s.emit.alu(Opcode::mul, s.values.define(inst), sixteenths, gen::imm_f(1.0F / 16));
}

Operand per_thread_words(Selection& s, Inst inst) {
  const std::vector<InputPlan::PerThread>& entries = s.plan.inputs.per_thread;
  const InputPlan::PerThread wanted{static_cast<SystemValue>(inst.index()), inst.detail()};
  const unsigned halves = s.emit.simd() / s.emit.width();
  const unsigned first = s.payload.layout().per_thread_constants +
                         halves * (std::ranges::find(entries, wanted) - entries.begin());
  return s.payload.registers(first, 1, Type::uw, halves == 2 ? first + 1 : 0);
}

Operand workgroup_count(Selection& s, Inst inst) {
  const uint8_t surface = s.bindings.surface({Surface::Kind::workgroup_count}, inst.location());
  return load_constant_block(s, surface, 0).as(Type::d).element(inst.detail());
}

std::optional<Operand> system_operand(Selection& s, Inst inst) {
  const InputPlan& inputs = s.plan.inputs;
  const unsigned per_channel = s.emit.width() / 8;
  switch (static_cast<SystemValue>(inst.index())) {
    case SystemValue::first_vertex: return vertex_attribute(s, 4 * inputs.draw_parameters, Type::d);
    case SystemValue::base_instance:
      return vertex_attribute(s, 4 * inputs.draw_parameters + 1, Type::d);
    case SystemValue::vertex_id_from_zero:
      return vertex_attribute(s, 4 * inputs.draw_parameters + 2, Type::d);
    case SystemValue::instance_id:
      return vertex_attribute(s, 4 * inputs.draw_parameters + 3, Type::d);
    case SystemValue::draw_id: return vertex_attribute(s, 4 * inputs.draw_id, Type::d);
    case SystemValue::base_vertex: return vertex_attribute(s, 4 * inputs.draw_id + 1, Type::d);
    case SystemValue::pixel_coord: return pixel_coordinate(s, inst.detail());
    case SystemValue::frag_coord:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.depth; }, per_channel,
                                   Type::f);
    case SystemValue::clip_w:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.w; }, per_channel, Type::f);
    case SystemValue::sample_mask_in:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.coverage; }, per_channel,
                                   Type::d);
    case SystemValue::facing_sign: return s.payload.header().as(Type::w).element(0);
    case SystemValue::local_invocation_id:
    case SystemValue::local_invocation_index: return per_thread_words(s, inst);
    case SystemValue::subgroup_id:
      return s.emit.from_channel(per_thread_words(s, inst), 0).element(0);
    case SystemValue::workgroup_id:
      return s.payload.header().as(Type::d).element(
          gen::thread_header::group_id_dwords[inst.detail()]);
    case SystemValue::workgroup_count: return workgroup_count(s, inst);
    case SystemValue::subgroup_invocation: return number_channels(s);
    default: return std::nullopt;
  }
}

}  // namespace

Operand number_channels(Selection& s) {
  const Operand numbers = s.emit.block(1, Type::uw, true);
  s.emit.unmasked(8, Opcode::mov, numbers, gen::immediate(Type::v, 0x76543210));
  for (unsigned channel = 8; channel < s.emit.simd(); channel += 8) {
    s.emit.unmasked(8, Opcode::add, s.emit.from_channel(numbers, channel), numbers,
                    gen::imm_uw(channel));
  }
  return numbers;
}

void select_input(Selection& s, Inst inst) {
  const unsigned place = s.plan.inputs.places[inst.index()][inst.detail()];
  const Type type = hardware_type(inst.type());
  if (s.state.stage == gen::Stage::vertex)
    return s.values.set(inst, vertex_attribute(s, place, type));

  const ir::Varying& input = s.plan.shader.interface.inputs[inst.index()];
  const unsigned plane = s.payload.layout().plane_byte_offset(place / 4, place % 4);
  if (input.interpolation == ir::Interpolation::flat)
    return s.values.set(inst, s.payload.scalar_at(plane + 12, type));
  const auto mode = static_cast<size_t>(barycentric_of(input));
  const Operand weights = s.payload.pixel_field(
      [&](const PixelGroup& g) { return g.barycentrics[mode]; }, s.emit.width() / 4, Type::f);
  const Emitted emitted = s.emit.alu(Opcode::pln, s.values.define(inst).as(Type::f),
                                     s.payload.scalar_at(plane, Type::f), weights);
  s.flags.note_definition(inst, emitted.saturate(s.treatment(inst).saturates));
}

void select_system_value(Selection& s, Inst inst) {
  if (const std::optional<Operand> operand = system_operand(s, inst))
    return s.values.set(inst, *operand);
  switch (const auto value = static_cast<SystemValue>(inst.index())) {
    case SystemValue::sample_id: return select_sample_id(s, inst);
    case SystemValue::sample_position: return select_sample_position(s, inst);
    case SystemValue::subgroup_size:
      s.emit.mov(s.values.define(inst), gen::imm_d(static_cast<int>(s.emit.simd())));
      return;
    default:
      throw ir::Error::unsupported(fmt::format("the system value {}", name_of(value)),
                                   inst.location());
  }
}

}  // namespace genslc::backend

// Inputs and system values: what the thread's payload holds, and interpolation.

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/select/selection.h"
#include "ir/fields.h"

namespace genslc::backend {
namespace {

using gen::Type;
using ir::SystemValue;
using PixelGroup = gen::Payload::PixelGroup;

// A vector immediate has so many elements.
constexpr unsigned immediate_lanes = 8;

Operand vertex_attribute(Selection& s, unsigned place, Type type) {
  return s.payload.registers(s.payload.layout().vertex_attribute(place / 4, place % 4), 1, type);
}

// Fills a word for each lane, sixteen at a time, whether or not they are enabled.
Operand words_from(Selection& s, Opcode opcode, Operand a, Operand b) {
  const Operand words = s.emit.block(1, Type::uw, true);
  for (unsigned lane = 0; lane < s.emit.simd(); lane += s.emit.width()) {
    s.emit.unmasked(s.emit.width(), opcode, s.emit.from_lane(words, lane),
                    s.emit.from_lane(a, lane), b);
  }
  return words;
}

// Each quad's corner, plus each pixel's place in the quad.
Operand pixel_coordinate(Selection& s, unsigned axis) {
  if (const auto known = s.values.recall({MemoKey::Kind::pixel_coordinate, axis})) return *known;
  const Operand corners =
      s.payload.quads(Type::uw).plus_bytes(4 * gen::quad_header::first_quad_dword + 2 * axis);
  return words_from(s, Opcode::add, corners.with({2, 4, 0}),
                    gen::immediate(Type::v, axis == 0 ? 0x10101010 : 0x11001100));
}

void count_samples_from_pair(Selection& s, Inst inst) {
  constexpr unsigned pair_shift = 6, pair_mask = 3 << pair_shift;
  const Operand pair = s.emit.scalar(Type::ud);
  const Operand first = s.emit.scalar(Type::ud);
  s.emit.alu(Opcode::and_, pair, s.payload.header().element(0), gen::imm_ud(pair_mask));
  s.emit.alu(Opcode::shr, first, pair, gen::imm_ud(pair_shift - 1));
  const Operand quads = s.emit.block(1, Type::uw);
  for (unsigned lane = 0; lane < s.emit.simd(); lane += immediate_lanes) {
    s.emit.unmasked(immediate_lanes, Opcode::mov, s.emit.from_lane(quads, lane),
                    gen::immediate(Type::v, lane == 0 ? 0x11110000 : 0x33332222));
  }
  s.emit.alu(Opcode::add, s.values.define(inst), quads, first.as(Type::d));
}

// A byte holds the sample numbers of two quads.
void select_sample_id(Selection& s, Inst inst) {
  if (!s.has(isa::Feature::sample_ids)) return count_samples_from_pair(s, inst);
  const Operand pairs = s.payload.quads(Type::ub).with({1, 8, 0});
  const Operand shifted = words_from(s, Opcode::shr, pairs, gen::immediate(Type::v, 0x44440000));
  s.emit.alu(Opcode::and_, s.values.define(inst), shifted, gen::imm_d(0xF));
}

void select_sample_position(Selection& s, Inst inst) {
  const Operand offsets =
      s.payload.pixel_field([](const PixelGroup& g) { return g.sample_offsets; }, 1, Type::ub);
  const Operand sixteenths = s.emit.per_lane(Type::f);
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

// The counts may be the arguments of an indirect dispatch: 12 bytes at any multiple of four, which
// a block read cannot take.
Operand workgroup_count(Selection& s, Inst inst) {
  const uint32_t surface =
      binding_table_index(s, {{Surface::Kind::workgroup_count}}, inst.location());
  const Operand counts = s.values.memo({MemoKey::Kind::constant_block, surface}, [&] {
    const Operand address = s.emit.block(1);
    s.emit.mov(address.element(0), gen::imm_ud(0));
    const Operand response = s.emit.block(3, Type::d);
    const MemoryAccess access{.surface = surface, .components = 0b111};
    s.send_once({.access = access, .payload = {address.reg}, .results = {response.reg}})
        .hw.exec_size = 1;
    return response;
  });
  return counts.plus_bytes(inst.detail() * s.emit.register_bytes()).element(0);
}

Operand scaled_patch_thread(Selection& s, unsigned log2_scale) {
  namespace header = gen::thread_header;
  const unsigned shift = s.target().header.instance_shift;
  const uint32_t field = ((1 << header::instance_bits) - 1) << shift;
  const Operand instance = s.emit.scalar(Type::ud);
  const Operand scaled = s.emit.scalar(Type::ud);
  s.emit.alu(Opcode::and_, instance, s.payload.header().element(header::instance_dword),
             gen::imm_ud(field));
  s.emit.alu(Opcode::shr, scaled, instance, gen::imm_ud(shift - log2_scale));
  return scaled.as(Type::d);
}

Operand invocation_id(Selection& s) {
  if (s.state.stage == gen::Stage::geometry) {
    const Operand id = s.emit.per_lane(Type::d);
    s.emit.alu(Opcode::shr, id.as(Type::ud),
               s.payload.registers(s.payload.layout().urb_handles, 1, Type::ud),
               gen::imm_ud(gen::geometry_handle::invocation_shift));
    return id;
  }
  const Operand lane = number_lanes(s);
  if (s.state.tess_control.instances == 1) return lane;
  const Operand first = scaled_patch_thread(s, 3);
  const Operand id = s.emit.per_lane(Type::d);
  s.emit.alu(Opcode::add, id, first, lane);
  return id;
}

Operand pushed_vertex_input(Selection& s, Inst inst) {
  const gen::Payload& layout = s.payload.layout();
  const Type type = hardware_type(inst.type());
  const auto vertex = static_cast<unsigned>(inst.operand(0).bits());
  const unsigned place = s.plan.urb.of_input(inst, vertex).value();
  if (s.state.stage == gen::Stage::geometry) {
    const unsigned slot = place / 4 - 2 * s.state.geometry.read_offset;
    return s.payload.registers(layout.geometry_input(vertex, slot, place % 4), 1, type);
  }
  const unsigned slot = place / 4 - 2 * s.state.tess_evaluation.read_offset;
  return s.payload.scalar_at(layout.patch_input_byte_offset(slot, place % 4), type);
}

// It also holds the layer and the viewport.
Operand facing_dword(Selection& s) {
  const unsigned dword = s.target().header.facing_dword;
  const Operand holder = dword < 8 ? s.payload.header() : s.payload.quads(Type::ud);
  return holder.element(dword % 8).as(Type::d);
}

Operand subgroup_id(Selection& s, Inst inst) {
  if (const std::optional<ir::FixedLayout>& fixed = s.plan.shader.layout)
    return s.payload.pushed(fixed->subgroup_id_offset, Type::d);
  return s.emit.from_lane(per_thread_words(s, inst), 0).element(0);
}

Operand local_invocation_index(Selection& s, Inst inst) {
  if (!s.plan.shader.layout) return per_thread_words(s, inst);
  const Operand lane = number_lanes(s);
  if (s.state.compute.threads_per_group == 1) return lane;
  const Operand first = s.emit.scalar(Type::d);
  const Operand index = s.emit.per_lane(Type::d);
  s.emit.alu(Opcode::shl, first, subgroup_id(s, inst), gen::imm_d(std::countr_zero(s.emit.simd())));
  s.emit.alu(Opcode::add, index, first, lane);
  return index;
}

Operand depth_plane_dword(Selection& s, SystemValue value, unsigned component) {
  namespace plane = gen::depth_plane;
  const unsigned dword = value == SystemValue::depth_origin ? plane::origin_dwords[component]
                         : component < 2                    ? plane::gradient_dwords[component]
                                                            : plane::depth_dword;
  return s.payload.registers(s.payload.layout().depth_plane, 1, Type::f).element(dword);
}

Operand relocated(Selection& s, uint32_t id) {
  const Operand value = s.emit.scalar(Type::ud);
  s.emit.mov(value, gen::imm_ud(relocation_marker | id)).instrs()[0].role = Role::relocation;
  return value.as(Type::d);
}

Operand copy_of_barycentrics(Selection& s, Operand barycentrics) {
  const Operand copy = s.emit.block(4, Type::f, true);
  for (unsigned lane = 0; lane < s.emit.simd(); lane += pixel_group) {
    for (const unsigned offset : {0U, 2 * s.emit.register_bytes()}) {
      s.emit.unmasked(pixel_group, Opcode::mov, s.emit.from_lane(copy, lane).plus_bytes(offset),
                      s.emit.from_lane(barycentrics, lane).plus_bytes(offset));
    }
  }
  return copy;
}

// The payload has the two barycentric coordinates in alternate registers, which is what `pln`
// reads. Without `pln` they are sorted, so that all the lanes of each are side by side.
Operand planar(Selection& s, Operand barycentrics) {
  // A SIMD32 payload has them from r3, and `pln` may need an even register.
  if (s.emit.simd() == 32 && s.has(isa::Erratum::even_plane_source))
    return copy_of_barycentrics(s, barycentrics);
  if (s.emit.width() == s.emit.narrowest() || s.has(isa::Feature::plane_instruction))
    return barycentrics;
  const Operand sorted = s.emit.block(4, Type::f, true);
  for (unsigned lane = 0; lane < s.emit.simd(); lane += s.emit.width()) {
    for (unsigned to = 0; const unsigned from : {0, 2, 1, 3}) {
      s.emit.unmasked(
          s.emit.narrowest(), Opcode::mov,
          s.emit.from_lane(sorted, lane).plus_bytes(s.emit.register_bytes() * to++),
          s.emit.from_lane(barycentrics, lane).plus_bytes(s.emit.register_bytes() * from));
    }
  }
  return sorted;
}

// Each pixel's position relative to the origin of the planes, as `pln` reads it: x for eight lanes,
// their y, and then the same for the next eight.
Operand positions_in_planes(Selection& s) {
  std::array<Operand, 2> coordinates;
  for (unsigned axis = 0; axis < 2; ++axis)
    coordinates[axis] = s.values.memo({MemoKey::Kind::pixel_coordinate, axis},
                                      [&] { return pixel_coordinate(s, axis); });
  const Operand places = s.emit.block(s.emit.simd() / 4, Type::f);
  for (unsigned i = 0; i < s.emit.simd() / 4; ++i) {
    const Operand origin =
        s.payload.quads(Type::f).element(gen::quad_header::plane_origin_dword + i % 2);
    s.emit.fill(Opcode::add, places.plus_bytes(i * s.emit.register_bytes()),
                s.emit.from_lane(coordinates[i % 2], i / 2 * s.emit.narrowest()), -origin);
  }
  return places;
}

Operand payload_barycentrics(Selection& s, size_t mode) {
  return s.payload.pixel_field([&](const PixelGroup& g) { return g.barycentrics[mode]; },
                               2 * s.emit.width() / s.emit.narrowest(), Type::f);
}

// Helper pixels have no centroid, so they take the barycentric coordinates of their centres.
void fill_in_helper_centroids(Selection& s, size_t mode) {
  const Flag covered = s.flags.take();
  for (unsigned lane = 0; lane < s.emit.simd(); lane += pixel_group)
    s.emit.unmasked(1, Opcode::mov, gen::flag(covered.word + lane / pixel_group),
                    pixel_mask(s, lane));
  for (unsigned i = 0; i < s.emit.simd() / 4; ++i) {
    const auto part = [&](size_t of) {
      return s.emit.from_lane(payload_barycentrics(s, of), i / 4 * pixel_group)
          .plus_bytes(i % 4 * s.emit.register_bytes());
    };
    s.emit.fill(Opcode::mov, part(mode), part(mode - 1))
        .predicate(!covered)
        .partial()
        .instrs()[0]
        .hw.channel_offset = i / 2 * s.emit.narrowest();
  }
  s.flags.release(covered);
}

Emitted interpolate(Selection& s, Inst inst, unsigned plane, Operand barycentrics) {
  const auto coefficient = [&](unsigned index) {
    return s.payload.scalar_at(plane + 4 * index, Type::f);
  };
  if (s.has(isa::Feature::plane_instruction))
    return s.emit.alu(Opcode::pln, s.values.define(inst).as(Type::f), coefficient(0), barycentrics);
  const Operand part = s.emit.per_lane(Type::f);
  s.emit.alu(Opcode::mad, part, coefficient(3), barycentrics.plus_bytes(4 * s.emit.width()),
             coefficient(1));
  return s.emit.alu(Opcode::mad, s.values.define(inst).as(Type::f), part, barycentrics,
                    coefficient(0));
}

Operand ask_pixel_interpolator(Selection& s, Inst inst, bool perspective) {
  using Location = InterpolatorAccess::Location;
  InterpolatorAccess kind{.linear = !perspective, .coarse = s.state.fragment.coarse};
  OperandList offsets;
  Operand sample;
  if (inst.is(Op::interpolate_at_sample)) {
    kind.location = Location::sample;
    if (inst.operand(0).is_literal()) {
      kind.sample = inst.operand(0).bits() & 15;
    } else {
      const Operand number = s.values.read(inst.operand(0), plain);
      sample = s.emit.scalar(Type::d);
      s.emit.alu(Opcode::shl, sample, number, gen::imm_d(gen::PixelInterpolation::sample_shift));
    }
  } else if (inst.operand(0).is_literal() && inst.operand(1).is_literal()) {
    kind.location = Location::shared_offset;
    for (unsigned i = 0; i < 2; ++i)
      (i == 0 ? kind.x : kind.y) =
          static_cast<int8_t>(std::max<int64_t>(inst.operand(i).as_signed(), -8));
  } else {
    kind.location = Location::per_channel_offset;
    for (unsigned i = 0; i < 2; ++i) offsets.push_back(s.values.read_any(inst.operand(i)));
  }

  const Operand barycentrics = s.emit.block(2 * s.emit.width() / s.emit.narrowest(), Type::f, true);
  for (unsigned first = 0; first < s.emit.simd(); first += s.emit.width()) {
    const Lanes lanes{first, s.emit.width()};
    RegList payload;
    for (const Operand& offset : offsets)
      payload.push_back(s.emit.parameter(offset, lanes, payload.size()));
    if (payload.empty()) payload.push_back(s.payload.header().reg);
    s.emit.send({.access = kind,
                 .lanes = lanes,
                 .payload = payload,
                 .results = {s.emit.from_lane(barycentrics, first).reg},
                 .descriptor_offset = sample});
  }
  return planar(s, barycentrics);
}

Operand barycentrics_for(Selection& s, Inst inst, const ir::Varying& input) {
  if (inst.is(Op::load_input)) {
    return s.barycentrics[s.has(isa::Feature::setup_kernel)
                              ? 0
                              : static_cast<size_t>(barycentric_of(input))];
  }
  const bool perspective = input.interpolation != ir::Interpolation::noperspective;
  const MemoKey key{MemoKey::Kind::barycentrics, 2 * inst.operand_count() + (perspective ? 1 : 0),
                    to_index(inst.operands().back()), inst.operand(0)};
  return s.values.memo(key, [&] { return ask_pixel_interpolator(s, inst, perspective); });
}

std::optional<Operand> system_operand(Selection& s, Inst inst) {
  const auto value = static_cast<SystemValue>(inst.index());
  if (const std::optional<unsigned> place = s.plan.inputs.place_of(value))
    return vertex_attribute(s, *place, Type::d);
  const unsigned per_lane = s.emit.width() / s.emit.narrowest();
  switch (value) {
    case SystemValue::pixel_coord: return pixel_coordinate(s, inst.detail());
    case SystemValue::frag_coord:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.depth; }, per_lane, Type::f);
    case SystemValue::pixel_size:
      return s.payload.quads(Type::ub).element(gen::quad_header::pixel_size_byte + inst.detail());
    case SystemValue::depth_plane:
    case SystemValue::depth_origin: return depth_plane_dword(s, value, inst.detail());
    case SystemValue::clip_w:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.w; }, per_lane, Type::f);
    case SystemValue::sample_mask_in:
      return s.payload.pixel_field([](const PixelGroup& g) { return g.coverage; }, per_lane,
                                   Type::d);
    case SystemValue::facing_sign:
      return facing_dword(s).as(s.target().header.facing_bit == 15 ? Type::w : Type::d);
    case SystemValue::target_layer: return facing_dword(s);
    case SystemValue::relocated: return relocated(s, inst.detail());
    case SystemValue::local_invocation_id: return per_thread_words(s, inst);
    case SystemValue::local_invocation_index: return local_invocation_index(s, inst);
    case SystemValue::subgroup_id: return subgroup_id(s, inst);
    case SystemValue::workgroup_id:
      return s.payload.header().as(Type::d).element(
          gen::thread_header::group_id_dwords[inst.detail()]);
    case SystemValue::workgroup_count: return workgroup_count(s, inst);
    case SystemValue::subgroup_invocation: return number_lanes(s);
    case SystemValue::invocation_id: return invocation_id(s);
    case SystemValue::patch_thread: return scaled_patch_thread(s, 0);
    case SystemValue::output_handle: return output_handle(s);
    case SystemValue::patch_handle:
      return s.payload.header().as(Type::d).element(gen::thread_header::patch_handle_dword);
    case SystemValue::primitive_id:
      if (s.payload.layout().primitive_ids != 0)
        return s.payload.registers(s.payload.layout().primitive_ids, 1, Type::d);
      return s.payload.header().as(Type::d).element(gen::thread_header::primitive_id_dword);
    case SystemValue::tess_coord:
      return s.payload.registers(s.payload.layout().tess_coordinates + inst.detail(), 1, Type::f);
    default: return std::nullopt;
  }
}

}  // namespace

Operand number_lanes(Selection& s) {
  const Operand numbers = s.emit.block(1, Type::uw, true);
  s.emit.unmasked(immediate_lanes, Opcode::mov, numbers, gen::immediate(Type::v, 0x76543210));
  for (unsigned lane = immediate_lanes; lane < s.emit.simd(); lane += immediate_lanes) {
    s.emit.unmasked(immediate_lanes, Opcode::add, s.emit.from_lane(numbers, lane), numbers,
                    gen::imm_uw(lane));
  }
  return numbers;
}

void prepare_barycentrics(Selection& s) {
  if (s.plan.inputs.reads_planes) s.barycentrics[0] = positions_in_planes(s);
  for (size_t mode = 0; mode < s.barycentrics.size(); ++mode) {
    if ((s.state.fragment.barycentric_modes >> mode & 1) == 0) continue;
    if (is_centroid(static_cast<gen::Barycentric>(mode)) && s.has(isa::Erratum::unlit_centroid))
      fill_in_helper_centroids(s, mode);
    s.barycentrics[mode] = planar(s, payload_barycentrics(s, mode));
  }
}

Operand pixel_mask(Selection& s, unsigned first_lane) {
  if (s.has(isa::Feature::setup_kernel)) return s.payload.header().as(Type::uw).element(0);
  return s.emit.from_lane(s.payload.quads(Type::uw).element(2 * gen::quad_header::pixel_mask_dword),
                          first_lane);
}

void select_input(Selection& s, Inst inst) {
  if (inst.is(Op::load_vertex_input)) return s.values.set(inst, pushed_vertex_input(s, inst));
  const unsigned place = s.plan.inputs.places[inst.index()][inst.detail()];
  const Type type = hardware_type(inst.type());
  if (s.state.stage == gen::Stage::vertex)
    return s.values.set(inst, vertex_attribute(s, place, type));

  const ir::Varying& input = s.plan.shader.interface.inputs[inst.index()];
  const unsigned plane = s.payload.layout().plane_byte_offset(place / 4, place % 4);
  if (input.interpolation == ir::Interpolation::flat)
    return s.values.set(inst, s.payload.scalar_at(plane + 12, type));
  const Emitted emitted = interpolate(s, inst, plane, barycentrics_for(s, inst, input));
  s.flags.note_definition(inst, emitted.saturate(s.form_of(inst).saturates));
}

void select_system_value(Selection& s, Inst inst) {
  if (is_inverse_w(inst)) {
    interpolate(s, inst, s.payload.layout().plane_byte_offset(0, 3), s.barycentrics[0]);
    return;
  }
  if (const std::optional<Operand> operand = system_operand(s, inst))
    return s.values.set(inst, *operand);
  switch (const auto value = static_cast<SystemValue>(inst.index())) {
    case SystemValue::sample_id: return select_sample_id(s, inst);
    case SystemValue::sample_position: return select_sample_position(s, inst);
    case SystemValue::subgroup_size: {
      // A narrower kernel that accompanies the requested width reports that width too. The upper
      // invocations of its subgroup are inactive.
      const unsigned size = std::max(s.emit.simd(), s.plan.options.simd);
      s.emit.mov(s.values.define(inst), gen::imm_d(static_cast<int>(size)));
      return;
    }
    default:
      throw ir::Error::unsupported(fmt::format("the system value {}", name_of(value)),
                                   inst.location());
  }
}

}  // namespace genslc::backend

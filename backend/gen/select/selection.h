// The state of instruction selection, and a function for each kind of operation. The files of this
// folder share it.

#pragma once

#include "backend/gen/plan/resources.h"
#include "backend/gen/select/flags.h"
#include "backend/gen/select/thread_payload.h"
#include "backend/gen/select/values.h"
#include "isa/gen/messages.h"

namespace genslc::backend {

// A flag word, and each part of a fragment thread's payload, covers so many lanes.
inline constexpr unsigned pixel_group = 16;

struct Selection {
  Selection(const StagePlan& stage_plan, unsigned simd);

  ValueForm form_of(Value value) const { return plan.forms[value]; }
  const isa::Target& target() const { return *plan.options.target; }
  bool has(isa::Trait auto trait) const { return target().has(trait); }
  bool multiplies_dwords() const {
    return has(isa::Feature::multiply_32x32) && !has(isa::Erratum::disputed_multiply);
  }
  // Sends with NoMask. A fused thread may run a block with no lane enabled, so there a send that
  // could do harm is predicated on some lane being enabled.
  Instr& send_once(const Send& send);
  // Helpers and discarded pixels must not write memory.
  std::optional<Flag> live_pixels() const {
    return plan.tracks_live_pixels ? std::optional(!flags.dead_pixels) : std::nullopt;
  }

  const StagePlan& plan;
  const gen::LaunchState state;
  Program program;
  Emitter emit;
  ThreadPayload payload;
  Values values;
  Flags flags;
  bool has_halted = false;
  unsigned depth = 0;                      // Of control flow.
  std::optional<uint32_t> last_urb_write;  // The position after that instruction.

  // The barycentric coordinates of each mode, in the form that interpolation reads. With a setup
  // kernel the first is instead each pixel's position relative to the origin of the planes.
  std::array<Operand, gen::barycentric_mode_count> barycentrics;
  // Made at the start of a kernel that has local arrays in memory.
  Operand scratch_header;
  Operand lane_numbers;
};

void select_alu(Selection& s, Inst inst);
// These two return the instructions that can still take saturation or a condition.
Emitted select_math(Selection& s, Inst inst, gen::MathFunction function, bool is_unsigned);
Emitted select_multiply(Selection& s, Inst inst);
void select_input(Selection& s, Inst inst);
void select_system_value(Selection& s, Inst inst);
void select_memory(Selection& s, Inst inst);
void select_urb_access(Selection& s, Inst inst);
void select_image(Selection& s, Inst inst);
void select_texture(Selection& s, Inst inst);
void select_subgroup(Selection& s, Inst inst);
void select_synchronisation(Selection& s, Inst inst);
void select_clock(Selection& s, Inst inst);
void select_target_read(Selection& s, Inst inst);
// Writes the outputs and ends the thread.
void select_end(Selection& s);

// The instruction for a sum, product, minimum, maximum or logic operation.
std::pair<Opcode, gen::Condition> instruction_for(Op op);
// A binding table index. For a variable element of an array, `offset` is the scalar to add to it.
// With `gen::bindless_surface`, it is the handle.
struct SurfaceIndex {
  uint32_t first;
  Operand offset;
};
SurfaceIndex surface_of(Selection& s, Inst access);
// These throw if the layout has no such table entries.
uint32_t binding_table_index(const Selection& s, TableRun<Surface> run, ir::Location location);
uint32_t sampler_index(const Selection& s, TableRun<SamplerSlot> run, ir::Location location);

// Volatile loads keep their order among themselves, as writes do.
MemoryOrder order_of_load(Inst load);
// A send for a load, store or atomic, with all but its address, data and results.
LaneSend begin_access(Selection& s, Inst inst, const MemoryAccess& access);
// Each adds the data and results of its kind of access to the send.
void add_atomic(Selection& s, Inst atomic, LaneSend& send);
void add_store(Selection& s, Inst store, LaneSend& send);
void add_byte_load(Selection& s, Inst load, LaneSend& send);
void access_device_memory(Selection& s, Inst access);
// A load of dwords whose address is the same in every lane.
void load_uniform(Selection& s, Inst load);
// A load of dwords on a target whose messages read only one for each lane.
void load_dword_by_dword(Selection& s, Inst load);
// A load of dwords from a buffer whose surface has a format.
void load_through_sampler(Selection& s, Inst load);
void load_indexed_push(Selection& s, Inst load);
// Zeroes the push registers that the driver says are past the end of their buffer.
void mask_pushed_registers(Selection& s);

Operand output_handle(Selection& s);
// Leaves a write to the stage's URB entry as the last instruction, so that it can end the thread.
void end_with_urb_write(Selection& s);
// Each lane takes the dword of `run` that its number picks.
void gather_dwords(Selection& s, Operand result, Operand run, Operand number);
// The offset counts bytes. A scalar one is that of lane 0, and the other lanes follow.
void move_indirectly(Selection& s, Operand result, Operand run, Operand offset);

void prepare_barycentrics(Selection& s);
// The word that has a bit for each pixel that is not a helper.
Operand pixel_mask(Selection& s, unsigned first_lane);
// Reads a send's response, so that no later access can overtake it.
void await(Selection& s, Operand response);
void prepare_scratch(Selection& s, const ir::Resource& scratch);
Operand number_lanes(Selection& s);

}  // namespace genslc::backend

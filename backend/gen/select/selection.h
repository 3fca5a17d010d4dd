// Instruction selection: the parts that it works with, and one entry point for each subject.

#pragma once

#include "backend/gen/select/flags.h"
#include "backend/gen/select/thread_payload.h"
#include "backend/gen/select/values.h"
#include "isa/gen/messages.h"

namespace genslc::backend {

struct Selection {
  Selection(StagePlan& stage_plan, unsigned simd);

  Treatment treatment(Value value) const { return plan.treatments[value]; }
  const isa::Target& target() const { return *plan.options.target; }
  bool has(isa::Trait auto trait) const { return target().has(trait); }
  bool multiplies_dwords() const {
    return has(isa::Feature::multiply_32x32) && !has(isa::Erratum::disputed_multiply);
  }
  // Sends with NoMask, but not from a block that the thread runs only for its fused partner.
  Instr& send_once(gen::Message message, const RegList& registers, const RegList& results,
                   Memory memory, Operand descriptor_offset = {});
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
  Bindings bindings;
  bool has_halted = false;
  unsigned depth = 0;                        // Of control flow.
  std::optional<uint32_t> last_entry_write;  // The position after it.

  // The payload's weights; without `pln`, with all the channels of each side by side. With a setup
  // kernel the first is instead each pixel's place in the planes.
  std::array<Operand, gen::barycentric_mode_count> planar_weights;
  // Made at the start of a kernel that has local arrays in memory.
  Operand scratch_header;
  Operand channel_numbers;
};

Program select_instructions(StagePlan& plan, unsigned simd);

void select_alu(Selection& s, Inst inst);
// These two return the instructions that can still take saturation or a condition.
Emitted select_math(Selection& s, Inst inst, gen::MathFunction function, bool is_unsigned);
Emitted select_multiply(Selection& s, Inst inst);
void select_input(Selection& s, Inst inst);
void select_system_value(Selection& s, Inst inst);
void select_memory(Selection& s, Inst inst);
void select_entry(Selection& s, Inst inst);
void select_image(Selection& s, Inst inst);
void select_texture(Selection& s, Inst inst);
void select_subgroup(Selection& s, Inst inst);
void select_synchronisation(Selection& s, Inst inst);
// Writes the outputs and ends the thread.
void select_end(Selection& s);

// The one instruction for a sum, product, minimum, maximum or logic operation.
std::pair<Opcode, gen::Condition> instruction_for(Op op);
// A binding table entry, and for a variable element of an array, the scalar to add to it.
struct SurfaceIndex {
  uint8_t first;
  Operand offset;
};
SurfaceIndex surface_of(Selection& s, Inst access);

// Volatile loads keep their order among themselves, as writes do.
Memory order_of_load(Inst load);
// Each adds the operands and results of an access to its message.
gen::AtomicOp prepare_atomic(Selection& s, Inst atomic, ChannelMessage& message);
void prepare_store(Selection& s, Inst store, ChannelMessage& message);
void prepare_byte_load(Selection& s, Inst load, ChannelMessage& message);
void access_device_memory(Selection& s, Inst access);

Operand output_handle(Selection& s);
// Leaves a write to the stage's entry as the last instruction.
void write_last_entry(Selection& s);
// Each channel takes the dword of `run` that its number picks.
void gather_dwords(Selection& s, Operand result, Operand run, Operand number);
// The offset counts bytes. A scalar one is that of channel 0, and the other channels follow.
void move_indirectly(Selection& s, Operand result, Operand run, Operand offset);

void prepare_weights(Selection& s);
// The word that has a bit for each pixel that is not a helper.
Operand pixel_mask(Selection& s, unsigned first_channel);
// Reads a message's answer, so that no later access can overtake it.
void await(Selection& s, Operand answer);
void prepare_scratch(Selection& s, const ir::Resource& scratch);
Operand number_channels(Selection& s);

}  // namespace genslc::backend

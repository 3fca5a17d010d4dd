#include "sim/eu/thread.h"

#include <fmt/core.h>

#include <atomic>

#include "isa/gen/disassembler.h"
#include "sim/eu/group.h"
#include "sim/units/request.h"

namespace genslc::sim {
namespace {

using gen::Opcode;
using gen::Predicate;

// `flags` holds f0 and f1. The result is aligned with the instruction's flag register.
uint32_t predicate_bits(const gen::Instruction& in, const std::array<uint32_t, 2>& flags) {
  const uint32_t flag = flags[in.flag / 2];
  if (in.predicate == Predicate::normal) return flag;
  if (in.predicate >= Predicate::x) {
    const unsigned component =
        static_cast<unsigned>(in.predicate) - static_cast<unsigned>(Predicate::x);
    return (flag >> component & 0x11111111) * 0xF;
  }
  if (in.predicate == Predicate::any_v) return flags[0] | flags[1];
  if (in.predicate == Predicate::all_v) return flags[0] & flags[1];
  const unsigned code =
      static_cast<unsigned>(in.predicate) - static_cast<unsigned>(Predicate::any2);
  const unsigned size = 2 << code / 2;
  const bool needs_all = code % 2;
  uint32_t result = 0;
  for (unsigned first = 0; first < max_lanes; first += size) {
    const uint32_t group = low_bits(size) << first;
    if (needs_all ? (flag & group) == group : (flag & group) != 0) result |= group;
  }
  return result;
}

}  // namespace

void require_one_kernel(const Shader& shader, gen::Stage stage) {
  if (shader.state.stage != stage || shader.kernels.size() != 1)
    throw Trap(fmt::format("the {0} stage needs a {0} shader with one kernel", name_of(stage)));
}

Kernel::Kernel(const isa::Target& target, std::span<const uint8_t> code, unsigned simd)
    : target_(target),
      simd_(simd),
      listing_(gen::decode(target, code)),
      executed_(listing_.instructions.size()) {
  steps_.reserve(listing_.instructions.size());
  for (const gen::Instruction& instruction : listing_.instructions)
    steps_.push_back(prepare(target, instruction));
  if (!executed_.empty() && listing_.instructions.back().opcode == gen::Opcode::nop)
    executed_.back() = 1;  // This is the padding of rule W15, which no input can reach.
}

Kernel::~Kernel() = default;

Thread::Thread(const Shader& launched, Kernel& kernel, const Options& chosen_options,
               uint32_t dispatched, const Environment& surroundings)
    : target(kernel.target()),
      shader(launched),
      options(chosen_options),
      environment(surroundings),
      payload(gen::payload_layout(kernel.target(), launched.state, kernel.simd())),
      kernel_(kernel),
      dispatched_(dispatched),
      active_lanes_(dispatched) {
  const gen::LaunchState& state = shader.state;
  if (!state.has_width(kernel.simd())) throw Trap("L1: the state does not enable a kernel's width");
  if (payload.registers > target.registers.count) throw Trap("L1: the payload passes r127");
  if (shader.sampler_count_field != 0 && !options.sampler_prefetch_is_off &&
      target.has(isa::Erratum::sampler_prefetch))
    throw Trap("L3: on this target the Sampler Count must be 0");

  scratch.reset(state.scratch_bytes);
  if (target.has(isa::Feature::software_scoreboard)) in_flight.emplace(target);

  std::array<uint32_t, 8> header = {};
  const uint32_t scratch_size =
      state.scratch_bytes ? std::bit_width(state.scratch_bytes - 1) - 10 : 0;
  header[gen::thread_header::sampler_state_dword] =
      (shader.tables ? shader.tables->first_sampler() : token::sampler_states) |
      token::beside_sampler_states | scratch_size;
  header[gen::thread_header::scratch_base_dword] = token::scratch_base | token::thread_id;
  registers.write(0, header.data(), sizeof header);
  load_constants(payload.push_constants, state.push_registers, 0);

  const uint32_t lit = environment.quads ? environment.quads->lit : dispatched;
  const uint32_t state_register[4] = {0, 0, lit, dispatched};
  registers.write(offset::state, state_register, sizeof state_register);
  registers.set(offset::control, state.alternate_float_mode ? cr0::alternate_floats : 0);
}

void Thread::load_constants(unsigned first_register, unsigned count, unsigned from_register) {
  const std::vector<uint32_t>& constants = shader.push_constants;
  const size_t dwords_each = target.registers.bytes / 4;
  const size_t first = from_register * dwords_each;
  if (first >= constants.size()) return;
  const size_t dwords = std::min<size_t>(count * dwords_each, constants.size() - first);
  registers.write(offset_of(first_register), &constants[first], dwords * 4);
}

void Thread::load_slot(unsigned at, unsigned stride, const Vertex& entry, unsigned slot) {
  for (unsigned i = 0; i < 4; ++i) registers.set(at + i * stride, component_of(entry, slot, i));
}

void Thread::load_input(unsigned lane, unsigned vertex, unsigned index, const Vertex& entry,
                        unsigned slot) {
  if (!target.has(isa::Feature::vec4_vertex_stages))
    return load_slot(offset_of(payload.geometry_input(vertex, index, 0), lane),
                     target.registers.bytes, entry, slot);
  const unsigned own_half = payload.slot_bytes == target.registers.bytes ? lane * 16 : 0;
  load_slot(payload.slot_byte_offset(vertex, index) + own_half, sizeof(uint32_t), entry, slot);
}

void Thread::give_output_handle(unsigned lane, uint32_t beside) {
  registers.set(offset_of(payload.urb_handles, lane), (token::first_urb_handle + lane) | beside);
}

void Thread::trace_if(uint32_t primitive, unsigned invocation, unsigned lane) {
  const Trace& wanted = options.trace;
  if (wanted.on_step && wanted.stage == shader.state.stage && wanted.position[0] == primitive &&
      wanted.invocation == invocation)
    trace(lane);
}

void Thread::report_undefined(const char* what) {
  throw Trap(fmt::format("{} is undefined", what));
}

void Thread::arrive_at_barrier() {
  if (barriers_signalled_++ != barriers_awaited_)
    throw Trap("S10: the last barrier was not awaited");
  environment.group->arrive_at_barrier();
}

Thread::Status Thread::run(uint64_t instructions) {
  int32_t index = next_;
  try {
    Status status = Status::running;
    for (; instructions > 0 && status == Status::running; --instructions) {
      if (next_ >= std::ssize(kernel_.steps_))
        throw Trap("S2: the thread runs past its last instruction");
      index = next_++;
      active_lanes_.arrive_at(index);
      status = execute(kernel_.steps_[index]);
    }
    return status;
  } catch (const Trap& trap) {
    if (kernel_.steps_.empty()) throw;
    throw Trap(fmt::format("{}, at byte {} of the SIMD{} {} kernel: {}", trap.what(),
                           kernel_.listing_.offsets[index], kernel_.simd(),
                           gen::name_of(shader.state.stage),
                           to_string(kernel_.steps_[index].instruction, target.format)));
  }
}

// A lane's predicate is undefined if it would change with the value of an undefined flag bit.
LaneMasks Thread::lanes_of(const Step& step) const {
  const gen::Instruction& in = step.instruction;
  LaneMasks lanes{in.no_mask ? step.lanes
                             : active_lanes_.active() >> in.channel_offset & step.lanes};
  if (in.predicate == Predicate::none) return lanes;
  const Dword f0 = registers.dword(offset::flags), f1 = registers.dword(offset::flags + 4);
  const uint32_t holds = predicate_bits(in, {f0.value, f1.value});
  const uint32_t least = predicate_bits(in, {f0.value & ~f0.undefined, f1.value & ~f1.undefined});
  const uint32_t most = predicate_bits(in, {f0.value | f0.undefined, f1.value | f1.undefined});
  lanes.chosen = (in.invert_predicate ? ~holds : holds) >> flag_shift(in);
  lanes.uncertain = (least ^ most) >> flag_shift(in) & lanes.enabled;
  // Arithmetic under an undefined predicate leaves its destination undefined.
  const bool taints_result = options.trap_undefined && is_arithmetic(in.opcode);
  if (in.opcode != Opcode::sel)
    lanes.enabled &= lanes.chosen | (taints_result ? lanes.uncertain : 0);
  return lanes;
}

Thread::Status Thread::execute(const Step& step) {
  const gen::Instruction& in = step.instruction;
  const int32_t index = next_ - 1;
  if (step.problem) throw Trap(step.problem);
  if (++steps_ > options.step_limit)
    throw Trap(fmt::format("the thread has not ended after {} instructions", options.step_limit));
  const LaneMasks lanes = lanes_of(step);
  kernel_.executed_[index] |=
      active_lanes_.active() != 0 || (in.no_mask && !target.has(isa::Feature::fused_units));

  // When no lane is enabled, a masked instruction is skipped without waiting for its dependencies.
  if (in_flight && (in.no_mask || active_lanes_.active() != 0)) in_flight->await(in);

  if (is_arithmetic(in.opcode) || is_bare(in.opcode)) {
    if (step.reads_thread_state) {
      // ce0 ignores the dispatch mask, and is shifted by the reading instruction's channel offset.
      registers.set(offset::channel_enable,
                    (active_lanes_.active() | ~dispatched_) >> in.channel_offset);
      static std::atomic<uint64_t> clock;
      registers.write(offset::timestamp, std::array<uint64_t, 2>{++clock}.data(), 16);
    }
    if (lanes.enabled && in.opcode != Opcode::nop)
      step.has_indirect ? execute_indirect(step, lanes) : execute_direct(step, lanes);
  } else if (is_send(in.opcode)) {
    require_defined(lanes.uncertain & real_lanes(in), "the predicate of a message");
    if (lanes.enabled) send_message(*this, in, lanes.enabled);
  } else if (in.opcode == Opcode::wait && (lanes.enabled || in.predicate == Predicate::none)) {
    if (barriers_awaited_ == barriers_signalled_)
      throw Trap("S10: `wait` follows no barrier message");
    if (environment.group->barriers_passed() == barriers_awaited_) {
      --next_;
      return Status::waiting;
    }
    ++barriers_awaited_;
    if (environment.weak_memory) environment.weak_memory->pass_barrier();
  } else if (is_branch(in.opcode)) {
    require_defined(lanes.uncertain & real_lanes(in), "the condition of a branch");
    branch(in, lanes.enabled << in.channel_offset);
  }

  if (in_flight && runs_in_order(in.opcode)) in_flight->advance();
  if (traced_lane_) report_trace(step, index, lanes.enabled);
  if (!in.end_of_thread) return Status::running;
  if (active_lanes_.next_join() != ActiveLanes::never)
    throw Trap("S2: the thread ends while lanes wait");
  return Status::ended;
}

void Thread::execute_indirect(Step step, LaneMasks lanes) {
  resolve(step.dst, step, lanes.enabled);
  for (Access& source : step.sources) resolve(source, step, lanes.enabled);
  if (in_flight) in_flight->read_address();
  execute_direct(step, lanes);
}

void Thread::execute_direct(const Step& step, LaneMasks lanes) {
  if (in_flight) in_flight->start(step, lanes.enabled);
  execute_arithmetic(registers, step, lanes);
}

// Whether the fused partner thread needs code that this thread would skip. The partner is not
// simulated, so the answer is pseudo-random.
bool Thread::partner_stays() {
  return target.has(isa::Feature::fused_units) && partner_choices_() % 3 == 0;
}

void Thread::resolve(Access& access, const Step& step, uint32_t enabled) const {
  const gen::Operand& operand = access.operand;
  if (!operand.indirect) return;
  const isa::RegisterFile& file = target.registers;
  const bool per_row = operand.region.vertical == gen::Region::address_per_row;
  const unsigned size = size_of(operand.type);
  for (unsigned lane = 0; lane < step.instruction.exec_size; ++lane) {
    const unsigned word = operand.address_word() + (per_row ? lane / operand.region.width : 0);
    if (word >= 16) throw Trap("R15: the addresses pass a0.15");
    require_defined(load<uint16_t>(registers.undefined + offset::address + word * 2),
                    "R15: a lane of the address register, enabled or not,");
    const unsigned base = load<uint16_t>(registers.bytes + offset::address + word * 2);
    const unsigned at = base + operand.address_offset() + access.offsets[lane];
    access.offsets[lane] = 0;
    if (!(enabled >> lane & 1)) continue;
    if (file.byte_within(base) + file.byte_within(operand.address_offset()) >= file.bytes)
      throw Trap("R15: an indirect offset carries into the register number");
    if (at > file.total_bytes() - size || at % size != 0)
      throw Trap("R15: an indirect address is misaligned or beyond r127");
    access.offsets[lane] = at;
  }
}

void Thread::branch(const gen::Instruction& in, uint32_t taken) {
  if (in.opcode == Opcode::jmpi) {
    if (taken) jump(in.jip);
    return;
  }
  const uint32_t active = active_lanes_.active();
  if (active & ~(low_bits(in.exec_size) << in.channel_offset))
    throw Trap("F4: the branch is narrower than the thread");
  taken &= active;
  switch (in.opcode) {
    case Opcode::if_: active_lanes_.suspend(active & ~taken, in.jip); break;
    case Opcode::else_: active_lanes_.suspend(active, in.branch_control ? in.uip : in.jip); break;
    case Opcode::break_: active_lanes_.suspend(taken, in.uip + 1); break;
    case Opcode::cont:
    case Opcode::halt: active_lanes_.suspend(taken, in.uip); break;
    case Opcode::while_:
      active_lanes_.suspend(active & ~taken, next_);
      if (taken || partner_stays()) jump(in.jip);
      return;
    default: break;
  }
  // With a mask stack, an exit jumps only if no disabled lane waits before its target. Otherwise
  // the thread continues with no lane enabled.
  const bool runs_on = target.has(isa::Feature::mask_stack) && is_exit(in.opcode) &&
                       active_lanes_.next_join() < in.uip + (in.opcode == Opcode::break_);
  if (!active_lanes_.active() && active_lanes_.next_join() != next_ && !runs_on && !partner_stays())
    jump(in.jip);
  if (active_lanes_.next_join() < next_) throw Trap("F4: lanes are sent back to wait");
}

void Thread::jump(int32_t index) {
  if (index > active_lanes_.next_join()) throw Trap("F4: the jump passes lanes that are waiting");
  next_ = index;
}

}  // namespace genslc::sim

// The figures are typical of a cache hit on an idle machine. They serve to rank alternatives, and
// do not predict a frame time.
#include "isa/gen/timing.h"

#include <algorithm>
#include <array>

#include "isa/gen/footprint.h"
#include "isa/gen/messages.h"

namespace genslc::gen {
namespace {

constexpr unsigned cycles_per_pass = 2;  // One register through a unit that is four dwords wide.
constexpr unsigned alu_latency = 10;
constexpr unsigned math_latency = 18;
constexpr unsigned math_message_latency = 22;
constexpr unsigned branch_cycles = 8;
constexpr unsigned assumed_loop_trips = 10;
constexpr unsigned deepest_weighted_loop = 4;
constexpr unsigned threads_per_execution_unit = 7;

constexpr Timing make(Pipe pipe, unsigned issue, unsigned occupancy, unsigned latency) {
  return {pipe, static_cast<uint16_t>(issue), static_cast<uint16_t>(occupancy),
          static_cast<uint16_t>(latency)};
}

// The number of registers of the widest operand that go through the pipe.
unsigned passes(const isa::Target& target, const Instruction& in) {
  const unsigned size = std::max(size_of(in.dst.type), size_of(in.src[0].type));
  return target.registers.registers_for(in.exec_size * size);
}

Timing alu_timing(const isa::Target& target, const Instruction& in) {
  const bool wide_multiply = in.opcode == Opcode::mul && !is_float(in.src[1].type) &&
                             size_of(in.src[1].type) == 4 &&
                             target.has(isa::Feature::multiply_32x32);
  const bool half_rate = wide_multiply || in.opcode == Opcode::mach || in.opcode == Opcode::pln ||
                         in.opcode == Opcode::lrp || size_of(in.src[0].type) == 8;
  const unsigned issue =
      passes(target, in) * (target.has(isa::Feature::eight_wide_alu) ? 1 : cycles_per_pass);
  const unsigned busy = issue * (half_rate ? 2 : 1);
  return make(Pipe::alu, issue, busy, alu_latency + busy);
}

Timing math_timing(const isa::Target& target, const Instruction& in) {
  unsigned per_pass = 4;
  if (source_count(in.function) == 2) per_pass = is_integer_division(in.function) ? 28 : 8;
  const unsigned busy = passes(target, in) * per_pass;
  return make(Pipe::math, passes(target, in) * cycles_per_pass, busy, math_latency + busy);
}

// The shared math unit handles one lane at a time, and needs several rounds for the harder
// functions.
Timing math_message_timing(const Instruction& in) {
  constexpr uint8_t rounds[16] = {1, 1, 2, 4, 3, 2, 5, 5, 10, 1, 8, 4, 3, 4, 1, 1};
  const unsigned busy = rounds[in.message.descriptor & 15] * cycles_per_pass * in.exec_size;
  return make(Pipe::math, cycles_per_pass * in.message.length(), busy, math_message_latency + busy);
}

Timing send_timing(const Instruction& in) {
  const Message& message = in.message;
  if (message.unit == Unit::math) return math_message_timing(in);
  const unsigned traffic = cycles_per_pass * (message.length() + message.response_length());
  const auto to = [&](Pipe pipe, unsigned latency) {
    return make(pipe, cycles_per_pass, std::max(traffic, 4u), latency + traffic);
  };
  const bool is_shared = (message.descriptor & 0xFF) == shared_memory_surface;
  switch (message.unit) {
    case Unit::sampler: return to(Pipe::sampler, 200);
    case Unit::constant_cache:
    case Unit::sampler_cache: return to(Pipe::memory, 100);
    case Unit::data_cache:
    case Unit::data_cache1: return to(Pipe::memory, is_shared ? 50 : 150);
    case Unit::pixel_interpolator: return to(Pipe::memory, 50);
    case Unit::urb: return to(Pipe::output, 100);
    default:  // Older targets reach images and scratch space through the render cache.
      return message.unit == Unit::render_cache && message.response_length() > 0 &&
                     !in.end_of_thread
                 ? to(Pipe::memory, 150)
                 : to(Pipe::output, 30);
  }
}

// A thread issues in order, and stalls until its operands and its pipe are ready.
class Clock {
 public:
  explicit Clock(const isa::RegisterFile& file) : file_(file) {}

  // Returns the cycles that pass until the next instruction can issue.
  unsigned issue(const Instruction& in, const Timing& time) {
    unsigned& pipe_free = pipe_free_[static_cast<size_t>(time.pipe)];
    unsigned start = std::max(now_, pipe_free);
    for (unsigned i = 0, count = source_count(in); i < count; ++i)
      for (const unsigned ready : readiness(in.src[i], source_footprint(file_, in, i)))
        start = std::max(start, ready);
    if (in.predicate != Predicate::none) start = std::max(start, flags_[in.flag / 2]);
    if (in.opcode == Opcode::mac || in.opcode == Opcode::mach) start = std::max(start, other_);
    const std::span<unsigned> results = readiness(in.dst, destination_footprint(file_, in));
    for (const unsigned ready : results) start = std::max(start, ready);

    for (unsigned& ready : results) ready = start + time.latency;
    if (writes_flag(in)) flags_[in.flag / 2] = start + time.latency;
    pipe_free = start + time.occupancy;
    const unsigned before = now_;
    now_ = start + time.issue;
    return now_ - before;
  }

 private:
  std::span<unsigned> readiness(const Operand& operand, Footprint footprint) {
    if (operand.is_grf() && !operand.indirect) {
      if (footprint.end_register(file_) > file_.count) return {};
      return {&registers_[footprint.first_register(file_)], footprint.registers(file_)};
    }
    if (operand.is_mrf()) {
      if (footprint.end_register(file_) > message_registers_.size()) return {};
      return {&message_registers_[footprint.first_register(file_)], footprint.registers(file_)};
    }
    if (operand.is_immediate() || operand.is_null()) return {};
    return {operand.is(Arf::flag) ? &flags_[operand.arf_index() & 1] : &other_, 1};
  }

  const isa::RegisterFile file_;
  unsigned now_ = 0;
  std::array<unsigned, 5> pipe_free_ = {};
  std::array<unsigned, isa::RegisterFile::most_registers + 1> registers_ = {};
  std::array<unsigned, 25> message_registers_ = {};
  std::array<unsigned, 2> flags_ = {};
  unsigned other_ = 0;  // The accumulator and the address register.
};

[[gnu::noinline]] void count_send(const isa::Target& target, const Instruction& in,
                                  isa::Statistics& statistics) {
  switch (scratch_use(target, in)) {
    case ScratchUse::none: ++statistics.sends; break;
    case ScratchUse::spill: ++statistics.spills; break;
    case ScratchUse::fill: ++statistics.fills; break;
  }
}

// The first instruction of each loop, in descending order.
std::vector<int32_t> loop_starts(const Listing& listing) {
  std::vector<int32_t> starts;
  for (const Instruction& in : listing.instructions)
    if (in.opcode == Opcode::while_) starts.push_back(in.jip);
  std::ranges::sort(starts, std::greater());
  return starts;
}

unsigned weight_at(unsigned loop_depth) {
  unsigned weight = 1;
  for (unsigned i = 0; i < std::min(loop_depth, deepest_weighted_loop); ++i)
    weight *= assumed_loop_trips;
  return weight;
}

}  // namespace

Timing timing(const isa::Target& target, const Instruction& in) {
  if (is_send(in.opcode)) return send_timing(in);
  if (in.opcode == Opcode::math) return math_timing(target, in);
  if (is_branch(in.opcode)) return make(Pipe::alu, branch_cycles, cycles_per_pass, branch_cycles);
  if (in.opcode == Opcode::sync) return make(Pipe::alu, 1, 0, 1);
  return alu_timing(target, in);
}

[[gnu::flatten]] isa::Statistics estimate(const isa::Target& target, const Listing& listing) {
  isa::Statistics statistics;
  std::vector<int32_t> starts = loop_starts(listing);
  statistics.loops = starts.size();
  statistics.code_bytes = (listing.offsets.back() + 15) / 16 * 16;

  Clock clock(target.registers);
  std::array<unsigned, 5> busy = {};
  unsigned depth = 0, weight = 1;
  bool follows_pow = false;
  for (int32_t i = 0; const Instruction& in : listing.instructions) {
    // What follows the end is padding, which never runs.
    if (in.opcode == Opcode::nop && i > 0 && listing.instructions[i - 1].end_of_thread) break;
    for (; !starts.empty() && starts.back() <= i; starts.pop_back()) weight = weight_at(++depth);
    const Timing time = timing(target, in);
    statistics.cycles += weight * clock.issue(in, time);
    busy[static_cast<size_t>(time.pipe)] += weight * time.occupancy;
    const bool only_waits = in.opcode == Opcode::sync && in.awaited == SyncFunction::nop;
    statistics.sync_nops += only_waits;
    statistics.instructions +=
        !only_waits && !((follows_pow || in.compacted) && in.opcode == Opcode::nop);
    if (is_send(in.opcode)) count_send(target, in, statistics);
    if (in.opcode == Opcode::while_ && depth > 0) weight = weight_at(--depth);
    follows_pow = in.function == MathFunction::pow || in.function == MathFunction::fdiv;
    ++i;
  }
  statistics.busy = {busy[0], busy[1], busy[2], busy[3], busy[4]};
  return statistics;
}

bool leaves_units_idle(const isa::Statistics& statistics) {
  const auto& [alu, math, sampler, memory, output] = statistics.busy;
  return statistics.cycles >
         threads_per_execution_unit * std::max({alu, math, sampler, memory, output});
}

}  // namespace genslc::gen

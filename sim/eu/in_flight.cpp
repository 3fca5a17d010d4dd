#include "sim/eu/in_flight.h"

#include <algorithm>

#include "sim/trap.h"

namespace genslc::sim {
namespace {

using TokenUse = gen::Dependencies::TokenUse;

// The general registers and a0 that an instruction touches.
class Touched {
 public:
  explicit Touched(const isa::RegisterFile& file) : file_(file) {}

  void add(const Access& access, uint32_t lanes) {
    if (access.shape <= Access::Shape::immediate) return;
    for_each_bit(lanes, [&](unsigned lane) {
      const unsigned at = access.offsets[lane];
      if (at < offset::accumulator)
        add(at < offset::general_end ? file_.register_at(at) : file_.count);
    });
  }
  void add(const gen::Operand& first, unsigned count) {
    for (unsigned i = 0; i < count; ++i) add(first.reg(file_.bytes) + i);
  }
  std::span<const uint16_t> all() const { return {numbers_.data(), count_}; }

 private:
  void add(unsigned number) {
    if (count_ == 0 || numbers_[count_ - 1] != number) numbers_[count_++] = number;
  }

  const isa::RegisterFile& file_;
  std::array<uint16_t, 5 * max_lanes> numbers_;
  size_t count_ = 0;
};

}  // namespace

void InFlight::await(const gen::Instruction& in) {
  const auto [distance, token, use] = in.dependencies;
  if (distance != 0) awaited_ = std::max(awaited_, clock_ - distance);
  isa::TokenMask tokens = use != TokenUse::none ? 1U << token : 0;
  bool wholly = use != TokenUse::awaits_sources;
  if (in.awaited != gen::SyncFunction::nop) {
    tokens = in.src[0].is_immediate() ? in.src[0].value : ~isa::TokenMask{0};
    wholly = in.awaited == gen::SyncFunction::all_results;
  }
  if (tokens == 0) return;
  if (wholly) busy_tokens_ &= ~tokens;
  for (Use& reg : uses_) {
    reg.readers &= ~tokens;
    if (wholly) reg.writers &= ~tokens;
  }
}

void InFlight::start(const Step& step, uint32_t enabled) {
  Touched sources(target_.registers), results(target_.registers);
  for (unsigned i = 0; i < step.source_count; ++i) sources.add(step.sources[i], enabled);
  results.add(step.dst, enabled);
  touch(step.instruction, sources.all(), results.all());
}

void InFlight::start(const gen::Instruction& send, const gen::Message& message) {
  Touched sources(target_.registers), results(target_.registers);
  sources.add(send.src[0], message.first_length());
  sources.add(send.src[1], message.second_length);
  if (send.dst.is_grf()) results.add(send.dst, message.response_length());
  touch(send, sources.all(), results.all());
  busy_tokens_ |= 1U << send.dependencies.token;
}

bool InFlight::has_finished(uint64_t time) const {
  return time <= awaited_ || clock_ - time > target_.scoreboard.pipeline_depth;
}

void InFlight::require_written(const Use& use) const {
  if (!has_finished(use.written))
    throw Trap("D1: an earlier instruction is still writing a register");
  if (use.writers != 0) throw Trap("D2: a register is still awaiting its result");
}

void InFlight::require_free(const Use& use, const gen::Instruction& writer) const {
  if (is_out_of_order(writer.opcode) && !has_finished(std::max(use.read, use.written)))
    throw Trap("D1: an earlier instruction is still using the destination");
  if ((use.readers | use.writers) != 0)
    throw Trap("D2: a message or `math` is still using the destination");
}

void InFlight::touch(const gen::Instruction& in, std::span<const uint16_t> sources,
                     std::span<const uint16_t> results) {
  for (const unsigned reg : sources) require_written(uses_[reg]);
  for (const unsigned reg : results) require_free(uses_[reg], in);
  if (!is_out_of_order(in.opcode)) {
    for (const unsigned reg : sources) uses_[reg].read = clock_;
    for (const unsigned reg : results) uses_[reg].written = clock_;
  } else if (!in.end_of_thread) {
    if (in.dependencies.use != TokenUse::takes)
      throw Trap("D2: a message or `math` takes no token");
    for (const unsigned reg : sources) uses_[reg].readers |= 1U << in.dependencies.token;
    for (const unsigned reg : results) uses_[reg].writers |= 1U << in.dependencies.token;
  }
}

}  // namespace genslc::sim

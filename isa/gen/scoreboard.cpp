#include "isa/gen/scoreboard.h"

namespace genslc::gen {

Scoreboard::Slots Scoreboard::slots_of(Footprint footprint) const {
  const isa::RegisterFile& file = target_->registers;
  return {footprint.first_register(file), std::min(footprint.end_register(file), file.count)};
}

Scoreboard::Slots Scoreboard::source_slots(const Instruction& in, unsigned index) const {
  const Operand& src = in.src[index];
  if (src.indirect)
    return {assumption_ == Assume::worst_case ? 0 : address_slot(), address_slot() + 1};
  if (src.is(Arf::address)) return {address_slot(), address_slot() + 1};
  if (src.is(Arf::accumulator)) return {accumulator_slot(), accumulator_slot() + 1};
  if (!src.is_grf()) return {};
  return slots_of(source_footprint(target_->registers, in, index));
}

Scoreboard::Slots Scoreboard::destination_slots(const Instruction& in) const {
  if (in.dst.is(Arf::address)) return {address_slot(), address_slot() + 1};
  if (!in.dst.is_grf() || in.dst.indirect) return {};
  return slots_of(destination_footprint(target_->registers, in));
}

bool Scoreboard::is_running(int32_t issued) const {
  return issued > finished_ &&
         clock_ - issued <= static_cast<int>(target_->scoreboard.pipeline_depth);
}

Scoreboard::Waits Scoreboard::needed_by(const Instruction& in) const {
  Waits waits;
  int32_t latest = long_ago;
  const auto await_writes = [&](Slots range) {
    for (unsigned slot = range.first; slot < range.end; ++slot) {
      latest = std::max(latest, written_at_[slot]);
      waits.results |= writing_tokens_[slot];
    }
  };
  for (unsigned i = 0, count = source_count(in); i < count; ++i) await_writes(source_slots(in, i));
  const bool reads_descriptor = in.descriptor_in_register || in.extended_descriptor_in_register;
  if (in.dst.indirect || (reads_descriptor && assumption_ == Assume::worst_case))
    await_writes({address_slot(), address_slot() + 1});
  const Slots written = destination_slots(in);
  const bool may_overtake = is_out_of_order(in.opcode);
  for (unsigned slot = written.first; slot < written.end; ++slot) {
    if (may_overtake) latest = std::max(latest, read_at_[slot]);
    if (may_overtake || assumption_ == Assume::worst_case)
      latest = std::max(latest, written_at_[slot]);
    waits.results |= writing_tokens_[slot];
    waits.sources |= reading_tokens_[slot];
  }
  waits.sources &= ~waits.results;
  if (is_running(latest))
    waits.distance = std::min<unsigned>(clock_ - latest, target_->scoreboard.max_distance);
  return waits;
}

void Scoreboard::wait(Waits waits) {
  if (waits.distance != 0) finished_ = std::max<int32_t>(finished_, clock_ - waits.distance);
  const isa::TokenMask have_read = waits.results | waits.sources;
  if ((have_read & busy_) == 0) return;
  busy_ &= ~waits.results;
  for (unsigned slot = 0, end = slot_count(); slot < end; ++slot) {
    writing_tokens_[slot] &= ~waits.results;
    reading_tokens_[slot] &= ~have_read;
  }
}

void Scoreboard::issue(const Instruction& in) {
  const bool has_token = in.dependencies.use == Dependencies::TokenUse::takes;
  const isa::TokenMask token = has_token ? 1U << in.dependencies.token : 0;
  const auto mark = [&](Slots range, auto& times, auto& tokens) {
    for (unsigned slot = range.first; slot < range.end; ++slot) {
      if (!is_out_of_order(in.opcode)) times[slot] = clock_;
      tokens[slot] |= token;
    }
  };
  for (unsigned i = 0, count = source_count(in); i < count; ++i)
    mark(source_slots(in, i), read_at_, reading_tokens_);
  mark(destination_slots(in), written_at_, writing_tokens_);
  if (in.write_accumulator || in.dst.is(Arf::accumulator)) written_at_[accumulator_slot()] = clock_;
  busy_ |= token;

  const bool may_not_count = in.opcode == Opcode::halt || in.opcode == Opcode::nop;
  if (may_not_count ? assumption_ == Assume::best_case : runs_in_order(in.opcode)) ++clock_;
}

bool Scoreboard::merge(const Scoreboard& other) {
  bool is_news = false;
  const auto merge_times = [&](auto& own, const auto& others) {
    for (unsigned slot = 0, end = slot_count(); slot < end; ++slot) {
      const int32_t mine = is_running(own[slot]) ? own[slot] : long_ago;
      const int32_t theirs =
          other.is_running(others[slot]) ? others[slot] - other.clock_ + clock_ : long_ago;
      is_news |= theirs > mine;
      own[slot] = std::max(mine, theirs);
    }
  };
  const auto merge_tokens = [&](auto& own, const auto& others) {
    for (unsigned slot = 0, end = slot_count(); slot < end; ++slot) {
      is_news |= (others[slot] & ~own[slot]) != 0;
      own[slot] |= others[slot];
    }
  };
  merge_times(written_at_, other.written_at_);
  merge_times(read_at_, other.read_at_);
  merge_tokens(writing_tokens_, other.writing_tokens_);
  merge_tokens(reading_tokens_, other.reading_tokens_);
  finished_ = long_ago;
  busy_ |= other.busy_;
  return is_news;
}

Scoreboard::Waits waits_of(const Instruction& in) {
  using enum Dependencies::TokenUse;
  const auto [distance, token, use] = in.dependencies;
  Scoreboard::Waits waits{distance};
  if (use != none) (use == awaits_sources ? waits.sources : waits.results) = 1U << token;
  const isa::TokenMask named = in.src[0].is_immediate() ? in.src[0].value : ~isa::TokenMask{0};
  if (in.awaited == SyncFunction::all_sources) waits.sources |= named;
  if (in.awaited == SyncFunction::all_results) waits.results |= named;
  return waits;
}

}  // namespace genslc::gen

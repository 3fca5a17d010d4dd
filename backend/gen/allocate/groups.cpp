#include "backend/gen/allocate/groups.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace genslc::backend {
namespace {

constexpr uint32_t ungrouped = ~0U;
constexpr int widest_group = 20;
constexpr size_t most_members = 256;  // A new member is compared with all of them.

class Grouper {
 public:
  Grouper(Program& program, PerReg<LiveRange>& live_ranges, bool copies_payloads)
      : program_(program),
        live_ranges_(live_ranges),
        can_split_(program.has(isa::Feature::split_send)),
        copies_payloads_(copies_payloads),
        places_(program.regs.size()) {
    Group& payload = grouping_.groups.emplace_back();
    for (uint32_t index = 0; index < places_.size(); ++index) {
      const Reg reg{index};
      if (!program.regs[reg].is_fixed() || live_ranges[reg].is_empty()) continue;
      places_[reg] = {payload_group, program.regs[reg].fixed};
      payload.members.push_back({reg, program.regs[reg].fixed});
    }
  }

  Grouping run() {
    for (position_ = 0; position_ < program_.code.size(); ++position_) {
      Instr& instr = program_.code[position_];
      if (!instr.is_send()) continue;
      ends_thread_ = instr.hw.end_of_thread;
      const std::span<Reg> refs = program_.refs(instr);
      place_payload(instr, refs.subspan(instr.def_count, instr.payload_count()));
      place(refs.first(instr.def_count), true);
    }
    return std::move(grouping_);
  }

 private:
  // A place in a group.
  struct Place {
    uint32_t group = ungrouped;
    int offset = 0;
  };
  // Where a run of registers would begin, and how many of them would then have to be copied.
  struct Fit {
    Place start;
    unsigned copies;
  };

  int size_of(Reg reg) const { return static_cast<int>(program_.registers_in(reg)); }
  int size_of(std::span<const Reg> run) const {
    return static_cast<int>(program_.registers_in(run));
  }

  // A split send takes two runs of registers. This finds the cut that needs the fewest copies.
  size_t best_cut(const Instr& send, std::span<const Reg> payload) const {
    size_t cut = payload.size();
    // Two short runs are easier to assign than one long one, so the payload stays whole only if
    // some of it is in one group already.
    const uint32_t first_group = places_[payload.front()].group;
    const bool is_together =
        first_group != ungrouped &&
        std::ranges::count(payload, first_group, [&](Reg reg) { return places_[reg].group; }) > 1;
    unsigned fewest = is_together ? best_fit(payload).copies : ~0U;
    for (size_t at = std::max<size_t>(send.header_uses, 1); at < payload.size() && fewest != 0;
         ++at) {
      const unsigned copies =
          best_fit(payload.first(at)).copies + best_fit(payload.subspan(at)).copies;
      if (copies >= fewest) continue;
      fewest = copies;
      cut = at;
    }
    return cut;
  }

  void place_payload(Instr& send, std::span<Reg> payload) {
    for (size_t i = 1; i < payload.size(); ++i) {
      if (std::ranges::count(payload.first(i), payload[i]) != 0)
        payload[i] = copy_of(payload[i], false);
    }
    const size_t cut = can_split_ ? best_cut(send, payload) : payload.size();
    place(payload.first(cut), false);
    place(payload.subspan(cut), false);
    if (cut != payload.size()) send.split_after = cut;
  }

  bool needs_no_group(std::span<const Reg> run) const {
    return run.empty() || (run.size() == 1 && !ends_thread_);
  }

  bool can_join(Reg reg) const { return !copies_payloads_ && places_[reg].group == ungrouped; }

  bool is_free(Place where, int size, LiveRange range) const {
    if (where.group == ungrouped) return true;
    return std::ranges::none_of(grouping_.groups[where.group].members,
                                [&](const Group::Member& member) {
                                  return member.offset < where.offset + size &&
                                         where.offset < member.offset + size_of(member.reg) &&
                                         live_ranges_[member.reg].overlaps(range);
                                });
  }

  bool can_be_at(Reg reg, Place where) const {
    if (places_[reg].group != ungrouped)
      return places_[reg].group == where.group && places_[reg].offset == where.offset;
    return can_join(reg) && is_free(where, size_of(reg), live_ranges_[reg]);
  }

  // How many copies the run needs if it starts here. Nothing if there is no room even for a copy.
  std::optional<unsigned> copies_from(std::span<const Reg> run, Place where) const {
    if (where.group != ungrouped && grouping_.groups[where.group].members.size() > most_members)
      return std::nullopt;
    if (where.group == payload_group) {
      const int room = static_cast<int>(program_.file().first_for_end_of_thread());
      if (ends_thread_ || where.offset < 0 || where.offset + size_of(run) > room)
        return std::nullopt;
    } else if (where.group != ungrouped) {
      const Group& group = grouping_.groups[where.group];
      const int size = size_of(run);
      const int extent =
          std::max(group.high, where.offset + size) - std::min(group.low, where.offset);
      // The last sixteen registers must hold both runs of the final message.
      if (extent > (ends_thread_ ? std::max(size, 8) : widest_group) || group.ends_thread)
        return std::nullopt;
    }
    unsigned copies = 0;
    for (Reg reg : run) {
      if (!can_be_at(reg, where)) {
        if (!is_free(where, size_of(reg), {position_, position_})) return std::nullopt;
        ++copies;
      }
      where.offset += size_of(reg);
    }
    return copies;
  }

  // The best start for a run: in a new group, or in one that has some of its registers already.
  Fit best_fit(std::span<const Reg> run) const {
    if (needs_no_group(run)) return {{}, 0};
    Fit best{{}, *copies_from(run, {})};
    int offset = 0;
    for (size_t i = 0; i < run.size() && best.copies != 0; offset += size_of(run[i++])) {
      if (places_[run[i]].group == ungrouped) continue;
      const Place start{places_[run[i]].group, places_[run[i]].offset - offset};
      const std::optional<unsigned> copies = copies_from(run, start);
      if (copies && *copies < best.copies) best = {start, *copies};
    }
    return best;
  }

  void place(std::span<Reg> run, bool is_result) {
    if (needs_no_group(run)) return;
    Place where = best_fit(run).start;
    if (where.group == ungrouped) {
      where.group = grouping_.groups.size();
      grouping_.groups.emplace_back().members.reserve(run.size());
    }
    Group& group = grouping_.groups[where.group];
    group.ends_thread = ends_thread_;
    group.low = std::min(group.low, where.offset);
    for (Reg& reg : run) {
      if (!can_be_at(reg, where) && !is_own_copy(reg)) reg = copy_of(reg, is_result);
      if (places_[reg].group == ungrouped) group.members.push_back({reg, where.offset});
      places_[reg] = where;
      where.offset += size_of(reg);
    }
    group.high = std::max(group.high, where.offset);
  }

  bool is_own_copy(Reg reg) const { return to_index(reg) >= first_copy_; }

  Reg copy_of(Reg original, bool is_result) {
    const Reg copy = program_.add_block(size_of(original));
    live_ranges_.push_back({position_, position_});
    places_.push_back({});
    grouping_.copies.push_back(is_result ? PayloadCopy{position_, true, original, copy}
                                         : PayloadCopy{position_, false, copy, original});
    return copy;
  }

  Program& program_;
  PerReg<LiveRange>& live_ranges_;
  bool can_split_;
  bool copies_payloads_;
  PerReg<Place> places_;
  size_t first_copy_ = places_.size();
  Grouping grouping_;
  uint32_t position_ = 0;
  bool ends_thread_ = false;
};

}  // namespace

Grouping form_groups(Program& program, PerReg<LiveRange>& live_ranges, bool copies_payloads) {
  return Grouper(program, live_ranges, copies_payloads).run();
}

}  // namespace genslc::backend

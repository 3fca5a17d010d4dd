#include "backend/gen/allocate/groups.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace genslc::backend {
namespace {

constexpr uint32_t ungrouped = ~0U;
constexpr int widest_group = 20;
constexpr size_t most_members = 256;  // Each newcomer is compared with all of them.

class Grouper {
 public:
  Grouper(Program& program, PerReg<Interval>& lifetimes, const isa::Target& target, bool in_place)
      : program_(program),
        lifetimes_(lifetimes),
        can_split_(target.has(isa::Feature::split_send)),
        in_place_(in_place),
        seats_(program.regs.size()) {
    Group& payload = grouping_.groups.emplace_back();
    for (uint32_t index = 0; index < seats_.size(); ++index) {
      const Reg reg{index};
      if (!program.regs[reg].is_fixed() || lifetimes[reg].is_empty()) continue;
      seats_[reg] = {payload_group, program.regs[reg].fixed};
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
  struct Seat {
    uint32_t group = ungrouped;
    int offset = 0;
  };
  // Where a run of registers would begin, and how many of them would then have to be copied.
  struct Fit {
    Seat start;
    unsigned copies;
  };

  int size_of(Reg reg) const { return static_cast<int>(program_.regs[reg].registers()); }
  int size_of(std::span<const Reg> run) const {
    int size = 0;
    for (Reg reg : run) size += size_of(reg);
    return size;
  }

  // A split send takes two runs, and the cut goes wherever it saves the most copies.
  size_t best_cut(const Instr& send, std::span<const Reg> payload) const {
    size_t cut = payload.size();
    // Two short runs are easier to seat than a long one, unless it has begun to form already.
    const uint32_t first_group = seats_[payload.front()].group;
    const bool is_together =
        first_group != ungrouped &&
        std::ranges::count(payload, first_group, [&](Reg reg) { return seats_[reg].group; }) > 1;
    unsigned fewest = is_together ? best_fit(payload).copies : ~0U;
    for (size_t at = std::max<size_t>(send.leading_uses, 1); at < payload.size() && fewest != 0;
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
    send.leading_uses = cut;
    if (cut == payload.size()) return;
    send.hw.message = send.hw.message.split_after(size_of(payload.first(cut)));
    send.hw.opcode = split_form_of(send.hw.opcode);
  }

  bool needs_no_group(std::span<const Reg> run) const {
    return run.empty() || (run.size() == 1 && !ends_thread_);
  }

  bool is_free_to_join(Reg reg) const { return in_place_ && seats_[reg].group == ungrouped; }

  bool is_vacant(Seat seat, int size, Interval lifetime) const {
    if (seat.group == ungrouped) return true;
    return std::ranges::none_of(grouping_.groups[seat.group].members,
                                [&](const Group::Member& member) {
                                  return member.offset < seat.offset + size &&
                                         seat.offset < member.offset + size_of(member.reg) &&
                                         lifetimes_[member.reg].overlaps(lifetime);
                                });
  }

  bool can_sit(Reg reg, Seat seat) const {
    if (seats_[reg].group != ungrouped)
      return seats_[reg].group == seat.group && seats_[reg].offset == seat.offset;
    return is_free_to_join(reg) && is_vacant(seat, size_of(reg), lifetimes_[reg]);
  }

  // The copies that the run needs from this start; none if even a copy has no room.
  std::optional<unsigned> copies_from(std::span<const Reg> run, Seat seat) const {
    if (seat.group != ungrouped && grouping_.groups[seat.group].members.size() > most_members)
      return std::nullopt;
    if (seat.group == payload_group) {
      const int room = gen::first_end_of_thread_register;
      if (ends_thread_ || seat.offset < 0 || seat.offset + size_of(run) > room) return std::nullopt;
    } else if (seat.group != ungrouped) {
      const Group& group = grouping_.groups[seat.group];
      const int size = size_of(run);
      const int extent =
          std::max(group.high, seat.offset + size) - std::min(group.low, seat.offset);
      // The last sixteen registers must hold both runs of the final message.
      if (extent > (ends_thread_ ? std::max(size, 8) : widest_group) || group.ends_thread)
        return std::nullopt;
    }
    unsigned copies = 0;
    for (Reg reg : run) {
      if (!can_sit(reg, seat)) {
        if (!is_vacant(seat, size_of(reg), {position_, position_})) return std::nullopt;
        ++copies;
      }
      seat.offset += size_of(reg);
    }
    return copies;
  }

  // Either a new group, or one that some register of the run is in already.
  Fit best_fit(std::span<const Reg> run) const {
    if (needs_no_group(run)) return {{}, 0};
    Fit best{{}, *copies_from(run, {})};
    int offset = 0;
    for (size_t i = 0; i < run.size() && best.copies != 0; offset += size_of(run[i++])) {
      if (seats_[run[i]].group == ungrouped) continue;
      const Seat start{seats_[run[i]].group, seats_[run[i]].offset - offset};
      const std::optional<unsigned> copies = copies_from(run, start);
      if (copies && *copies < best.copies) best = {start, *copies};
    }
    return best;
  }

  void place(std::span<Reg> run, bool is_result) {
    if (needs_no_group(run)) return;
    Seat seat = best_fit(run).start;
    if (seat.group == ungrouped) {
      seat.group = grouping_.groups.size();
      grouping_.groups.emplace_back().members.reserve(run.size());
    }
    Group& group = grouping_.groups[seat.group];
    group.ends_thread = ends_thread_;
    group.low = std::min(group.low, seat.offset);
    for (Reg& reg : run) {
      if (!can_sit(reg, seat) && !is_own_copy(reg)) reg = copy_of(reg, is_result);
      if (seats_[reg].group == ungrouped) group.members.push_back({reg, seat.offset});
      seats_[reg] = seat;
      seat.offset += size_of(reg);
    }
    group.high = std::max(group.high, seat.offset);
  }

  bool is_own_copy(Reg reg) const { return to_index(reg) >= first_copy_; }

  Reg copy_of(Reg original, bool is_result) {
    const Reg copy =
        program_.add_reg({.bytes = static_cast<uint16_t>(size_of(original) * register_bytes)});
    lifetimes_.push_back({position_, position_});
    seats_.push_back({});
    grouping_.copies.push_back(is_result ? PayloadCopy{position_, true, original, copy}
                                         : PayloadCopy{position_, false, copy, original});
    return copy;
  }

  Program& program_;
  PerReg<Interval>& lifetimes_;
  bool can_split_;
  bool in_place_;
  PerReg<Seat> seats_;
  size_t first_copy_ = seats_.size();
  Grouping grouping_;
  uint32_t position_ = 0;
  bool ends_thread_ = false;
};

}  // namespace

Grouping form_groups(Program& program, PerReg<Interval>& lifetimes, const isa::Target& target,
                     bool in_place) {
  return Grouper(program, lifetimes, target, in_place).run();
}

}  // namespace genslc::backend

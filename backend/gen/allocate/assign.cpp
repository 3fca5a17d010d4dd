// Gives every live range its registers, without splitting any. The thread's payload and the send
// that ends the thread have fixed places, so they go first. The rest is tried in two orders.
//
// Round-robin, when there is room to spare: the groups go from the top of the register file down.
// Then single values go in the order that they start, each in the next free register, so that a
// register is not reused at once. A send may still be reading it.
//
// By priority, otherwise (Chow and Hennessy, 1990): whatever holds the most registers for the
// longest goes first, and short live ranges fill the gaps.

#include <algorithm>

#include "backend/gen/allocate/occupancy.h"
#include "backend/gen/allocate/passes.h"
#include "backend/gen/allocate/register_set.h"
#include "backend/gen/allocate/singles.h"

namespace genslc::backend {
namespace {

using Single = Singles::Single;

template <class Registers>
class Assigner {
 public:
  Assigner(Program& program, const PerReg<LiveRange>& live_ranges, const std::vector<Group>& groups,
           const Singles& singles)
      : program_(program),
        file_(program.file()),
        live_ranges_(live_ranges),
        payload_(groups[payload_group]),
        groups_(std::span(groups).subspan(payload_group + 1)),
        singles_(singles.to_assign),
        occupancy_(0),
        needs_even_pairs_(program.has(isa::Erratum::even_register_pairs) ||
                          program.has(isa::Erratum::even_plane_source)) {}

  // Where threads share one pool of registers, the fewer blocks each takes, the more can run.
  bool run(unsigned first_limit) {
    for (unsigned limit = first_limit; limit < file_.count; limit += file_.pool_block) {
      use_only(limit);
      if (assign_round_robin()) return true;
    }
    use_only(file_.count);
    return assign_round_robin() || assign_by_priority();
  }

 private:
  // On a target with message registers, a send's response must not go to r0.
  void use_only(unsigned registers) {
    const unsigned first = program_.has(isa::Feature::message_registers) ? 1 : 0;
    usable_ = Registers::run(first, registers - first);
  }

  bool assign_round_robin() {
    if (!assign_fixed()) return false;
    for (const Group& group : groups_) {
      if (!group.ends_thread && !assign(group)) return false;
    }
    unsigned cursor = 0;
    const auto next_free = [&](Registers starts) {
      const unsigned first = preferring(starts, Registers::from(cursor)).lowest();
      cursor = first + 1;
      return first;
    };
    return std::ranges::all_of(singles_,
                               [&](const Single& single) { return assign(single, next_free); });
  }

  bool assign_by_priority() {
    std::vector<std::pair<int64_t, uint32_t>> by_weight;  // Singles, and then groups, by number.
    for (const Single& single : singles_)
      by_weight.emplace_back(-weight(single.reg, single.range), by_weight.size());
    for (const Group& group : groups_) {
      int64_t total = 0;
      for (const Group::Member& member : group.members)
        total += weight(member.reg, live_ranges_[member.reg]);
      by_weight.emplace_back(-total, by_weight.size());
    }
    std::ranges::sort(by_weight);
    const auto lowest = [](Registers starts) { return starts.lowest(); };
    return assign_fixed() && std::ranges::all_of(by_weight, [&](const auto& item) {
             if (item.second < singles_.size()) return assign(singles_[item.second], lowest);
             const Group& group = groups_[item.second - singles_.size()];
             return group.ends_thread || assign(group);
           });
  }

  int64_t weight(Reg reg, LiveRange range) const {
    return int64_t{program_.registers_in(reg)} * (range.end - range.start + 1);
  }

  // Starts afresh, with only what has no choice of place.
  bool assign_fixed() {
    occupancy_ = Occupancy<Registers>(program_.code.size());
    for (const Group::Member& member : payload_.members)
      take(member.reg, live_ranges_[member.reg], member.offset);
    return std::ranges::all_of(
        groups_, [&](const Group& group) { return !group.ends_thread || assign(group); });
  }

  void take(Reg reg, LiveRange range, unsigned first) {
    program_.regs[reg].location = first * file_.bytes;
    occupancy_.take(range, Registers::run(first, program_.registers_in(reg)));
  }

  Registers possible_starts(Reg reg, LiveRange range) const {
    const Registers free = usable_ & ~occupancy_.during(range);
    const unsigned size = program_.registers_in(reg);
    Registers starts = free;
    for (unsigned i = 1; i < size; ++i) starts &= free >> i;
    return needs_even_pairs_ && size > 1 ? starts & Registers::even() : starts;
  }

  static Registers preferring(Registers starts, Registers preferred) {
    return (starts & preferred).is_empty() ? starts : starts & preferred;
  }

  // Pairs that start on even registers leave no useless gaps between them.
  bool assign(const Group& group) {
    Registers starts = Registers::from(group.ends_thread ? file_.first_for_end_of_thread() : 0);
    Registers aligned = Registers::from(0);
    for (const Group::Member& member : group.members) {
      const unsigned offset = member.offset - group.low;
      starts &= possible_starts(member.reg, live_ranges_[member.reg]) >> offset;
      if (program_.registers_in(member.reg) > 1) aligned = Registers::even() >> offset % 2;
    }
    if (starts.is_empty()) return false;
    const unsigned first = (group.ends_thread ? starts : preferring(starts, aligned)).highest();
    for (const Group::Member& member : group.members)
      take(member.reg, live_ranges_[member.reg], first + member.offset - group.low);
    return true;
  }

  bool assign(const Single& single, auto&& pick) {
    const Registers starts = possible_starts(single.reg, single.range);
    if (starts.is_empty()) return false;
    const bool is_wide = program_.registers_in(single.reg) > 1;
    take(single.reg, single.range, pick(is_wide ? preferring(starts, Registers::even()) : starts));
    return true;
  }

  Program& program_;
  const isa::RegisterFile& file_;
  const PerReg<LiveRange>& live_ranges_;
  const Group& payload_;
  std::span<const Group> groups_;
  std::span<const Single> singles_;
  Occupancy<Registers> occupancy_;
  bool needs_even_pairs_;
  Registers usable_;
};

unsigned first_limit(const Program& program, const PerReg<LiveRange>& live_ranges,
                     Scalars scalars) {
  const isa::RegisterFile& file = program.file();
  if (file.pool_block == 0) return file.count;
  const unsigned peak =
      std::ranges::max(pressure_profile(program, live_ranges, scalars)) / file.bytes;
  return (peak / file.pool_block + 1) * file.pool_block;
}

// One instruction moves at most two registers.
void insert_copies(Program& program, std::span<const PayloadCopy> copies) {
  const isa::RegisterFile& file = program.file();
  Insertions insertions;
  for (const PayloadCopy& copy : copies) {
    const RegInfo to = program.regs[copy.to];
    const unsigned size = program.registers_in(copy.to);
    for (unsigned first = 0; first < size; first += 2) {
      const unsigned lanes = file.narrowest_simd() * std::min(size - first, 2U);
      Instr move =
          beside(program.code[copy.position], to.masked ? masked(Opcode::mov, lanes, to.first_lane)
                                                        : unmasked(Opcode::mov, lanes));
      move.partial = first != 0;
      insertions.before(copy.position + (copy.is_after ? 1 : 0),
                        program.make_alu(move, whole(copy.to).plus_bytes(first * file.bytes),
                                         {whole(copy.from).plus_bytes(first * file.bytes)}));
    }
  }
  insertions.apply(program.code);
}

}  // namespace

bool assign_registers(Program& program, const Attempt& attempt) {
  using Small = RegisterSet<128>;
  using Large = RegisterSet<isa::RegisterFile::most_registers>;
  PerReg<LiveRange> live_ranges = find_live_ranges(program);
  const auto [groups, copies] = form_groups(program, live_ranges, attempt.copies_payloads);
  const Singles singles = find_singles(program, live_ranges, groups, attempt.scalars);
  const unsigned limit = first_limit(program, live_ranges, attempt.scalars);
  program.is_assigned = program.file().count <= 128
                            ? Assigner<Small>(program, live_ranges, groups, singles).run(limit)
                            : Assigner<Large>(program, live_ranges, groups, singles).run(limit);
  if (!program.is_assigned) return false;
  for (const auto& [reg, first, dword] : singles.packed)
    program.regs[reg].location = program.regs[first].location + 4 * dword;
  insert_copies(program, copies);
  return true;
}

}  // namespace genslc::backend

// The payload and the final message have their places first. For the rest there are two orders.
// With room to spare: groups from the top of the register file down, then single values in the
// order they begin, going round the registers. Otherwise: whatever holds most for longest first,
// each at the lowest place that fits, which leaves the short-lived to fill the gaps.

#include "backend/gen/allocate/assign.h"

#include <algorithm>

namespace genslc::backend {
namespace {

__extension__ using Registers = unsigned __int128;

constexpr unsigned register_block = 16;
constexpr Registers all_registers = ~Registers{0};
constexpr Registers even_registers = all_registers / 3;

Registers run_of(unsigned first, unsigned count) { return ((Registers{1} << count) - 1) << first; }

unsigned lowest(Registers set) {
  const auto low = static_cast<uint64_t>(set);
  return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<uint64_t>(set >> 64));
}

unsigned highest(Registers set) {
  const auto high = static_cast<uint64_t>(set >> 64);
  return high != 0 ? 127 - std::countl_zero(high)
                   : 63 - std::countl_zero(static_cast<uint64_t>(set));
}

// The registers taken at each position. Spans of positions are summed up, so that a long lifetime
// costs little more than a short one.
class Occupancy {
 public:
  explicit Occupancy(size_t positions) : at_(positions), spans_(positions / span + 1) {}

  Registers during(Interval lifetime) const {
    Registers taken = 0;
    for (uint32_t i = lifetime.start; i <= lifetime.end;) {
      const Span& around = spans_[i / span];
      const bool is_whole = covers_span(lifetime, i);
      taken |= is_whole ? around.somewhere : at_[i] | around.throughout;
      i += is_whole ? span : 1;
    }
    return taken;
  }

  void take(Interval lifetime, Registers registers) {
    for (uint32_t i = lifetime.start; i <= lifetime.end;) {
      Span& around = spans_[i / span];
      const bool is_whole = covers_span(lifetime, i);
      around.somewhere |= registers;
      (is_whole ? around.throughout : at_[i]) |= registers;
      i += is_whole ? span : 1;
    }
  }

 private:
  static constexpr uint32_t span = 16;
  struct Span {
    Registers somewhere = 0;
    Registers throughout = 0;
  };

  static bool covers_span(Interval lifetime, uint32_t from) {
    return from % span == 0 && from + span - 1 <= lifetime.end;
  }

  std::vector<Registers> at_;
  std::vector<Span> spans_;
};

// A single value, or up to eight scalars at a time that share a register.
struct Single {
  Interval lifetime;
  Reg reg;  // The first of them.
};

class Assigner {
 public:
  Assigner(const Program& program, const PerReg<Interval>& lifetimes,
           const std::vector<Group>& groups, Scalars scalars, const isa::Target& target)
      : program_(program),
        lifetimes_(lifetimes),
        payload_(groups[payload_group]),
        groups_(std::span(groups).subspan(payload_group + 1)),
        locations_(program.regs.size()),
        occupancy_(0),
        needs_even_pairs_(target.has(isa::Erratum::even_register_pairs) ||
                          target.has(isa::Erratum::even_plane_source)),
        avoids_first_(target.has(isa::Feature::message_registers)) {
    find_singles(scalars, target);
  }

  // A message's answer must not go to r0 where there are message registers.
  void use_only(unsigned registers) {
    usable_ = all_registers >> (gen::register_count - registers) & ~Registers{avoids_first_};
  }

  bool assign_roomily() {
    if (!assign_forced()) return false;
    for (const Group& group : groups_) {
      if (!group.ends_thread && !assign(group, highest)) return false;
    }
    // A register rests before its next use, as a message may still be reading it.
    unsigned cursor = 0;
    const auto next_round = [&](Registers starts) {
      const unsigned first = lowest(preferring(starts, all_registers << cursor));
      cursor = (first + 1) % gen::register_count;
      return first;
    };
    return std::ranges::all_of(singles_,
                               [&](const Single& single) { return assign(single, next_round); });
  }

  bool assign_tightly() {
    std::vector<std::pair<int64_t, uint32_t>> by_weight;
    for (const Single& single : singles_)
      by_weight.emplace_back(-weight(single.reg, single.lifetime), by_weight.size());
    for (const Group& group : groups_) {
      int64_t total = 0;
      for (const Group::Member& member : group.members)
        total += weight(member.reg, lifetimes_[member.reg]);
      by_weight.emplace_back(-total, by_weight.size());
    }
    std::ranges::sort(by_weight);
    return assign_forced() && std::ranges::all_of(by_weight, [&](const auto& entry) {
             if (entry.second < singles_.size()) return assign(singles_[entry.second], lowest);
             const Group& group = groups_[entry.second - singles_.size()];
             return group.ends_thread || assign(group, highest);
           });
  }

  PerReg<uint16_t> take_locations() {
    for (const Lodger& lodger : lodgers_)
      locations_[lodger.reg] = locations_[lodger.host] + 4 * lodger.dword;
    return std::move(locations_);
  }

 private:
  // A scalar in the register that another began.
  struct Lodger {
    Reg reg;
    Reg host;
    unsigned dword;
  };
  struct Shelf {
    size_t single;
    std::array<uint32_t, register_bytes / 4> free_from{};
  };

  void find_singles(Scalars scalars, const isa::Target& target) {
    PerReg<bool> is_grouped(program_.regs.size());
    for (const Group::Member& member : payload_.members) is_grouped[member.reg] = true;
    for (const Group& group : groups_) {
      for (const Group::Member& member : group.members) is_grouped[member.reg] = true;
    }
    std::vector<Single> all;
    all.reserve(locations_.size());
    for (uint32_t index = 0; index < locations_.size(); ++index) {
      const Reg reg{index};
      if (!is_grouped[reg] && !lifetimes_[reg].is_empty()) all.push_back({lifetimes_[reg], reg});
    }
    std::ranges::sort(all, {}, [](const Single& single) {
      return uint64_t{single.lifetime.start} << 32 | to_index(single.reg);
    });
    if (scalars == Scalars::apart) {
      singles_ = std::move(all);
      return;
    }
    const PerReg<uint8_t> alignments = scalar_alignments(target);
    std::vector<Shelf> shelves;
    for (const Single& single : all) {
      if (program_.regs[single.reg].is_scalar())
        shelve(single, std::max<unsigned>(alignments[single.reg], 1), shelves);
      else
        singles_.push_back(single);
    }
  }

  // In dwords; zero if any will do. The accumulator is used from its first channel.
  PerReg<uint8_t> scalar_alignments(const isa::Target& target) const {
    PerReg<uint8_t> alignments(program_.regs.size());
    const bool has_align1 = target.has(isa::Encoding::align1_three_source);
    for (const Instr& instr : program_.code) {
      const uint8_t needed = implies_accumulator(instr.hw)                    ? register_bytes / 4
                             : has_align1 && is_three_source(instr.hw.opcode) ? 2
                                                                              : 0;
      if (needed == 0) continue;
      for (Reg reg : program_.defs(instr)) alignments[reg] = std::max(alignments[reg], needed);
    }
    return alignments;
  }

  void shelve(const Single& scalar, unsigned alignment, std::vector<Shelf>& shelves) {
    const Interval lifetime = scalar.lifetime;
    std::erase_if(shelves, [&](const Shelf& shelf) {
      return singles_[shelf.single].lifetime.end < lifetime.start;
    });
    for (Shelf& shelf : shelves) {
      unsigned dword = 0;
      while (dword < shelf.free_from.size() && shelf.free_from[dword] > lifetime.start)
        dword += alignment;
      if (dword == shelf.free_from.size()) continue;
      shelf.free_from[dword] = lifetime.end + 1;
      Single& host = singles_[shelf.single];
      host.lifetime.end = std::max(host.lifetime.end, lifetime.end);
      lodgers_.push_back({scalar.reg, host.reg, dword});
      return;
    }
    shelves.push_back({singles_.size(), {lifetime.end + 1}});
    singles_.push_back(scalar);
  }

  int64_t weight(Reg reg, Interval lifetime) const {
    return int64_t{program_.regs[reg].registers()} * (lifetime.end - lifetime.start + 1);
  }

  bool assign_forced() {
    occupancy_ = Occupancy(program_.code.size());
    for (const Group::Member& member : payload_.members)
      seat(member.reg, lifetimes_[member.reg], member.offset);
    return std::ranges::all_of(
        groups_, [&](const Group& group) { return !group.ends_thread || assign(group, highest); });
  }

  void seat(Reg reg, Interval lifetime, unsigned first) {
    locations_[reg] = first * register_bytes;
    occupancy_.take(lifetime, run_of(first, program_.regs[reg].registers()));
  }

  Registers possible_starts(Reg reg, Interval lifetime) const {
    const Registers free = usable_ & ~occupancy_.during(lifetime);
    Registers starts = free;
    for (unsigned i = 1; i < program_.regs[reg].registers(); ++i) starts &= free >> i;
    return needs_even_pairs_ && program_.regs[reg].registers() > 1 ? starts & even_registers
                                                                   : starts;
  }

  static Registers preferring(Registers starts, Registers preferred) {
    return (starts & preferred) != 0 ? starts & preferred : starts;
  }

  // Pairs that start on even registers leave no useless gaps between them.
  bool assign(const Group& group, auto&& pick) {
    Registers starts =
        group.ends_thread ? all_registers << gen::first_end_of_thread_register : all_registers;
    Registers aligned = all_registers;
    for (const Group::Member& member : group.members) {
      const unsigned offset = member.offset - group.low;
      starts &= possible_starts(member.reg, lifetimes_[member.reg]) >> offset;
      if (program_.regs[member.reg].registers() > 1) aligned = even_registers >> offset % 2;
    }
    if (starts == 0) return false;
    const unsigned first = pick(group.ends_thread ? starts : preferring(starts, aligned));
    for (const Group::Member& member : group.members)
      seat(member.reg, lifetimes_[member.reg], first + member.offset - group.low);
    return true;
  }

  bool assign(const Single& single, auto&& pick) {
    const Registers starts = possible_starts(single.reg, single.lifetime);
    if (starts == 0) return false;
    seat(single.reg, single.lifetime,
         pick(program_.regs[single.reg].registers() > 1 ? preferring(starts, even_registers)
                                                        : starts));
    return true;
  }

  const Program& program_;
  const PerReg<Interval>& lifetimes_;
  const Group& payload_;
  std::span<const Group> groups_;
  PerReg<uint16_t> locations_;
  Occupancy occupancy_;
  bool needs_even_pairs_;
  bool avoids_first_;
  Registers usable_ = all_registers;
  std::vector<Single> singles_;
  std::vector<Lodger> lodgers_;
};

unsigned first_limit(const Program& program, const PerReg<Interval>& lifetimes, Scalars scalars,
                     const isa::Target& target) {
  if (!target.has(isa::Feature::setup_kernel)) return gen::register_count;
  const unsigned peak =
      std::ranges::max(pressure_profile(program, lifetimes, scalars)) / register_bytes;
  return (peak / register_block + 1) * register_block;
}

}  // namespace

std::optional<PerReg<uint16_t>> assign_registers(const Program& program,
                                                 const PerReg<Interval>& lifetimes,
                                                 const std::vector<Group>& groups, Scalars scalars,
                                                 const isa::Target& target) {
  Assigner assigner(program, lifetimes, groups, scalars, target);
  // Where threads share one pool of registers, the fewer blocks each takes, the more can run.
  for (unsigned limit = first_limit(program, lifetimes, scalars, target);
       limit < gen::register_count; limit += register_block) {
    assigner.use_only(limit);
    if (assigner.assign_roomily()) return assigner.take_locations();
  }
  assigner.use_only(gen::register_count);
  if (!assigner.assign_roomily() && !assigner.assign_tightly()) return std::nullopt;
  return assigner.take_locations();
}

}  // namespace genslc::backend

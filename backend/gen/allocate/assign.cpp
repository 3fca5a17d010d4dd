// The most constrained choose first: the payload, the final message, the other groups from the top
// of the register file down, and then single values from the bottom up, in the order they begin.

#include "backend/gen/allocate/assign.h"

#include <algorithm>

namespace genslc::backend {
namespace {

__extension__ using Registers = unsigned __int128;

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

class Assigner {
 public:
  Assigner(const Program& program, const PerReg<Interval>& lifetimes, Scalars scalars)
      : program_(program),
        lifetimes_(lifetimes),
        scalars_(scalars),
        occupancy_(program.code.size()),
        locations_(program.regs.size(), unassigned) {}

  std::optional<PerReg<uint16_t>> run(const std::vector<Group>& groups) {
    for (uint32_t index = 0; index < locations_.size(); ++index) {
      if (program_.regs[Reg{index}].is_fixed()) seat(Reg{index}, program_.regs[Reg{index}].fixed);
    }
    for (const bool is_final : {true, false}) {
      for (const Group& group : groups) {
        if (group.ends_thread == is_final && !assign(group)) return std::nullopt;
      }
    }
    for (const uint64_t entry : singles_by_start()) {
      const auto reg = static_cast<Reg>(entry);
      const bool is_packed = scalars_ == Scalars::packed && program_.regs[reg].is_scalar();
      if (!(is_packed ? assign_packed(reg) : assign(reg))) return std::nullopt;
    }
    return std::move(locations_);
  }

 private:
  static constexpr uint16_t unassigned = 0xFFFF;

  // A register that scalars share.
  struct Shelf {
    unsigned reg;
    uint32_t held_until;
    std::array<uint32_t, register_bytes / 4> free_from{};
  };

  std::vector<uint64_t> singles_by_start() const {
    std::vector<uint64_t> singles;
    singles.reserve(locations_.size());
    for (uint32_t index = 0; index < locations_.size(); ++index) {
      const Interval lifetime = lifetimes_[Reg{index}];
      if (locations_[Reg{index}] == unassigned && !lifetime.is_empty())
        singles.push_back(uint64_t{lifetime.start} << 32 | index);
    }
    std::ranges::sort(singles);
    return singles;
  }

  void seat(Reg reg, unsigned first) {
    locations_[reg] = first * register_bytes;
    occupancy_.take(lifetimes_[reg], run_of(first, program_.regs[reg].registers()));
  }

  Registers possible_starts(Reg reg) const {
    const Registers free = ~occupancy_.during(lifetimes_[reg]);
    Registers starts = free;
    for (unsigned i = 1; i < program_.regs[reg].registers(); ++i) starts &= free >> i;
    return starts;
  }

  // Pairs that start on even registers leave no useless gaps between them.
  static Registers preferring(Registers starts, Registers preferred) {
    return (starts & preferred) != 0 ? starts & preferred : starts;
  }

  bool assign(const Group& group) {
    Registers starts =
        group.ends_thread ? all_registers << gen::first_end_of_thread_register : all_registers;
    Registers aligned = all_registers;
    for (const Group::Member& member : group.members) {
      const unsigned offset = member.offset - group.low;
      starts &= possible_starts(member.reg) >> offset;
      if (program_.regs[member.reg].registers() > 1) aligned = even_registers >> offset % 2;
    }
    if (starts == 0) return false;
    const unsigned first = highest(group.ends_thread ? starts : preferring(starts, aligned));
    for (const Group::Member& member : group.members)
      seat(member.reg, first + member.offset - group.low);
    return true;
  }

  bool assign(Reg reg) {
    Registers starts = possible_starts(reg);
    if (starts == 0) return false;
    if (program_.regs[reg].registers() > 1) starts = preferring(starts, even_registers);
    // With room to spare, a register rests before its next use: a message may still be reading it.
    if (scalars_ == Scalars::apart) starts = preferring(starts, all_registers << cursor_);
    seat(reg, lowest(starts));
    cursor_ = (lowest(starts) + 1) % gen::register_count;
    return true;
  }

  bool assign_packed(Reg reg) {
    const Interval lifetime = lifetimes_[reg];
    std::erase_if(shelves_, [&](const Shelf& shelf) { return shelf.held_until < lifetime.start; });
    for (Shelf& shelf : shelves_) {
      if (put_on(shelf, reg)) return true;
    }
    if (!assign(reg)) return false;
    shelves_.push_back({locations_[reg] / register_bytes, lifetime.end, {lifetime.end + 1}});
    return true;
  }

  bool put_on(Shelf& shelf, Reg reg) {
    const Interval lifetime = lifetimes_[reg];
    const auto dword = std::ranges::find_if(shelf.free_from,
                                            [&](uint32_t from) { return from <= lifetime.start; });
    const Interval extension{shelf.held_until + 1, lifetime.end};
    if (dword == shelf.free_from.end() || (occupancy_.during(extension) >> shelf.reg & 1) != 0)
      return false;
    occupancy_.take(extension, run_of(shelf.reg, 1));
    shelf.held_until = std::max(shelf.held_until, lifetime.end);
    *dword = lifetime.end + 1;
    locations_[reg] = shelf.reg * register_bytes + 4 * (dword - shelf.free_from.begin());
    return true;
  }

  const Program& program_;
  const PerReg<Interval>& lifetimes_;
  Scalars scalars_;
  Occupancy occupancy_;
  PerReg<uint16_t> locations_;
  std::vector<Shelf> shelves_;
  unsigned cursor_ = 0;
};

}  // namespace

std::optional<PerReg<uint16_t>> assign_registers(const Program& program,
                                                 const PerReg<Interval>& lifetimes,
                                                 const std::vector<Group>& groups,
                                                 Scalars scalars) {
  return Assigner(program, lifetimes, scalars).run(groups);
}

}  // namespace genslc::backend

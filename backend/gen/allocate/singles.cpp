#include "backend/gen/allocate/singles.h"

#include <algorithm>

namespace genslc::backend {
namespace {

using Single = Singles::Single;

// Packs scalars into registers by first fit, in the order that they start.
class ScalarPacker {
 public:
  ScalarPacker(const Program& program, Singles& singles)
      : singles_(singles), dwords_(program.file().bytes / 4), alignments_(program.regs.size()) {
    // The accumulator is used from its first lane. An Align1 three-source result needs 8 bytes.
    const bool has_align1 = program.has(isa::Encoding::align1_three_source);
    for (const Instr& instr : program.code) {
      const uint8_t needed = implies_accumulator(instr.hw)                    ? dwords_
                             : has_align1 && is_three_source(instr.hw.opcode) ? 2
                                                                              : 0;
      if (needed == 0) continue;
      for (Reg reg : program.defs(instr)) alignments_[reg] = std::max(alignments_[reg], needed);
    }
  }

  void add(const Single& scalar) {
    const LiveRange range = scalar.range;
    const unsigned alignment = std::max<unsigned>(alignments_[scalar.reg], 1);
    std::erase_if(open_, [&](const SharedRegister& shared) {
      return singles_.to_assign[shared.single].range.end < range.start;
    });
    for (SharedRegister& shared : open_) {
      unsigned dword = 0;
      while (dword < dwords_ && shared.free_from[dword] > range.start) dword += alignment;
      if (dword == dwords_) continue;
      shared.free_from[dword] = range.end + 1;
      Single& first = singles_.to_assign[shared.single];
      first.range.end = std::max(first.range.end, range.end);
      singles_.packed.push_back({scalar.reg, first.reg, dword});
      return;
    }
    open_.push_back({singles_.to_assign.size(), {range.end + 1}});
    singles_.to_assign.push_back(scalar);
  }

 private:
  static constexpr unsigned most_dwords = 16;
  struct SharedRegister {
    size_t single;
    std::array<uint32_t, most_dwords> free_from{};  // A position for each dword.
  };

  Singles& singles_;
  unsigned dwords_;
  PerReg<uint8_t> alignments_;  // In dwords, or zero if any will do.
  std::vector<SharedRegister> open_;
};

}  // namespace

Singles find_singles(const Program& program, const PerReg<LiveRange>& live_ranges,
                     const std::vector<Group>& groups, Scalars scalars) {
  PerReg<bool> is_grouped(program.regs.size());
  for (const Group& group : groups) {
    for (const Group::Member& member : group.members) is_grouped[member.reg] = true;
  }
  std::vector<Single> all;
  all.reserve(program.regs.size());
  for (uint32_t index = 0; index < program.regs.size(); ++index) {
    const Reg reg{index};
    if (!is_grouped[reg] && !live_ranges[reg].is_empty()) all.push_back({live_ranges[reg], reg});
  }
  std::ranges::sort(all, {}, [](const Single& single) {
    return uint64_t{single.range.start} << 32 | to_index(single.reg);
  });
  if (scalars == Scalars::apart) return {std::move(all)};

  Singles singles;
  ScalarPacker packer(program, singles);
  for (const Single& single : all) {
    if (program.regs[single.reg].is_scalar())
      packer.add(single);
    else
      singles.to_assign.push_back(single);
  }
  return singles;
}

}  // namespace genslc::backend

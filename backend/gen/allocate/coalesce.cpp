// Two registers interfere if one is written while the other is live, unless it is by a copy of the
// other (Chaitin, 1982). Only registers that copies connect, a family, are ever compared.
//
// A masked register is live along the paths that one channel can take. Any other is also live along
// the thread's own path, which runs through both arms of a divergent `if` and past a `break`.

#include "backend/gen/allocate/coalesce.h"

#include <algorithm>
#include <numeric>

namespace genslc::backend {
namespace {

class Partition {
 public:
  explicit Partition(size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  uint32_t find(uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  void join(uint32_t kept, uint32_t joining) { parent_[find(joining)] = find(kept); }

 private:
  std::vector<uint32_t> parent_;
};

using Bits = std::vector<uint64_t>;

void include(Bits& set, const Bits& more) {
  for (size_t i = 0; i < set.size(); ++i) set[i] |= more[i];
}

class Coalescer {
 public:
  explicit Coalescer(Program& program)
      : program_(program), number_of_(program.regs.size(), unrelated) {}

  void run() {
    number_families();
    if (members_.empty()) return;
    while (sweep_backwards()) {
    }
    rename(join_copies());
  }

 private:
  static constexpr uint32_t unrelated = ~0U;

  struct Member {
    Reg reg;
    uint32_t family_begin = 0;
    uint32_t family_end = 0;
    std::vector<uint32_t> rivals;
  };

  // Families get consecutive numbers, so that each is a short run of a live set.
  void number_families() {
    Partition families(program_.regs.size());
    std::vector<std::pair<uint32_t, Reg>> related;
    for (const Instr& instr : program_.code) {
      if (instr.role != Role::merge_copy) continue;
      families.join(to_index(program_.defs(instr)[0]), to_index(program_.uses(instr)[0]));
      for (Reg reg : program_.refs(instr)) related.emplace_back(0, reg);
    }
    for (auto& [family, reg] : related) family = families.find(to_index(reg));
    std::ranges::sort(related);
    related.erase(std::unique(related.begin(), related.end()), related.end());

    unmasked_.resize(related.size() / 64 + 1);
    for (uint32_t begin = 0, end = 0; begin < related.size(); begin = end) {
      while (end < related.size() && related[end].first == related[begin].first) ++end;
      for (uint32_t i = begin; i < end; ++i) {
        number_of_[related[i].second] = i;
        members_.push_back({related[i].second, begin, end});
        if (!program_.regs[related[i].second].masked) unmasked_[i / 64] |= uint64_t{1} << i % 64;
      }
    }
  }

  struct OpenRegion {
    Bits after;
    Bits otherwise;  // Of an `if`: what its other arm needs. Of a loop: unused.
    size_t loop = 0;
    bool is_loop = false;
  };

  // Returns whether the start of some loop needs more than was known.
  bool sweep_backwards() {
    for (Member& member : members_) member.rivals.clear();
    live_.assign(unmasked_.size(), 0);
    std::vector<OpenRegion> open;
    size_t loops = 0;
    bool grew = false;
    for (size_t i = program_.code.size(); i-- > 0;) {
      const Instr& instr = program_.code[i];
      const bool always = instr.hw.predicate == gen::Predicate::none;
      if (instr.role == Role::loop_begin) {
        Bits& known = at_loop_begin_[open.back().loop];
        include(live_, known);
        grew |= live_ != known;
        known = live_;
        open.pop_back();
      } else if (instr.hw.opcode == Opcode::while_) {
        if (loops == at_loop_begin_.size()) at_loop_begin_.emplace_back(live_.size());
        open.push_back({live_, {}, loops, true});
        jump(at_loop_begin_[loops++], always, false);
      } else if (instr.hw.opcode == Opcode::break_) {
        jump(std::ranges::find(open.rbegin(), open.rend(), true, &OpenRegion::is_loop)->after,
             always, instr.divergent);
      } else if (instr.hw.opcode == Opcode::endif) {
        open.push_back({live_, live_});
      } else if (instr.hw.opcode == Opcode::else_) {
        open.back().otherwise = live_;
        jump(open.back().after, true, instr.divergent);
      } else if (instr.hw.opcode == Opcode::if_) {
        include(live_, open.back().otherwise);
        open.pop_back();
      } else {
        step_over(instr);
      }
    }
    return grew;
  }

  void jump(const Bits& at_target, bool always, bool thread_goes_on) {
    for (size_t i = 0; always && i < live_.size(); ++i)
      live_[i] &= thread_goes_on ? unmasked_[i] : 0;
    include(live_, at_target);
  }

  void step_over(const Instr& instr) {
    for (Reg def : program_.defs(instr)) {
      const uint32_t number = number_of_[def];
      if (number == unrelated) continue;
      if (instr.role != Role::define) meet_live_relatives(number, instr);
      set_live(number, instr.partial);
    }
    for (Reg use : program_.uses(instr)) {
      if (number_of_[use] != unrelated) set_live(number_of_[use], true);
    }
  }

  void meet_live_relatives(uint32_t number, const Instr& instr) {
    const uint32_t copied =
        instr.role == Role::merge_copy ? number_of_[program_.uses(instr)[0]] : unrelated;
    const auto meet = [&](uint32_t other) {
      if (other == number || other == copied || other < members_[number].family_begin ||
          other >= members_[number].family_end)
        return;
      members_[number].rivals.push_back(other);
      members_[other].rivals.push_back(number);
    };
    for (uint32_t word = members_[number].family_begin / 64;
         word <= members_[number].family_end / 64; ++word) {
      for (uint64_t bits = live_[word]; bits != 0; bits &= bits - 1)
        meet(word * 64 + std::countr_zero(bits));
    }
    // A message's results overlap neither its payload nor each other, nor a shuffle its source.
    if (!instr.is_send() && instr.role != Role::indirect_move) return;
    for (Reg reg : program_.refs(instr)) meet(number_of_[reg]);
  }

  void set_live(uint32_t number, bool is_live) {
    const uint64_t bit = uint64_t{1} << number % 64;
    live_[number / 64] = is_live ? live_[number / 64] | bit : live_[number / 64] & ~bit;
  }

  // Copies in deeper loops cost more, and so choose first.
  Partition join_copies() {
    std::vector<std::pair<int, const Instr*>> copies;
    int depth = 0;
    for (const Instr& instr : program_.code) {
      depth +=
          (instr.role == Role::loop_begin ? 1 : 0) - (instr.hw.opcode == Opcode::while_ ? 1 : 0);
      if (instr.role == Role::merge_copy) copies.emplace_back(-depth, &instr);
    }
    std::ranges::sort(copies);

    Partition webs(members_.size());
    for (const auto& [priority, copy] : copies) {
      uint32_t large = webs.find(number_of_[program_.defs(*copy)[0]]);
      uint32_t small = webs.find(number_of_[program_.uses(*copy)[0]]);
      if (members_[large].rivals.size() < members_[small].rivals.size()) std::swap(large, small);
      const std::vector<uint32_t>& rivals = members_[small].rivals;
      if (large == small ||
          std::ranges::any_of(rivals, [&](uint32_t rival) { return webs.find(rival) == large; }))
        continue;
      webs.join(large, small);
      members_[large].rivals.insert(members_[large].rivals.end(), rivals.begin(), rivals.end());
    }
    return webs;
  }

  void rename(Partition webs) {
    for (const Instr& instr : program_.code) {
      for (Reg& reg : program_.refs(instr)) {
        if (number_of_[reg] != unrelated) reg = members_[webs.find(number_of_[reg])].reg;
      }
    }
    std::erase_if(program_.code, [&](const Instr& instr) {
      return instr.role == Role::merge_copy && program_.defs(instr)[0] == program_.uses(instr)[0];
    });
  }

  Program& program_;
  PerReg<uint32_t> number_of_;
  std::vector<Member> members_;
  Bits unmasked_;
  Bits live_;
  std::vector<Bits> at_loop_begin_;
};

}  // namespace

void coalesce_merges(Program& program) {
  if (std::ranges::count(program.code, Role::merge_copy, &Instr::role) != 0)
    Coalescer(program).run();
}

}  // namespace genslc::backend

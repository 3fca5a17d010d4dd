// Two registers interfere if one is written while the other is live, unless it is by a copy of the
// other (Chaitin, 1982). Only registers that copies connect, a family, are ever compared.
//
// A masked register is live along the paths that one channel can take. Any other is also live along
// the thread's own path, which runs through both arms of a divergent `if` and past a `break`.

#include "backend/gen/allocate/coalesce.h"

#include <algorithm>
#include <ranges>

#include "backend/gen/allocate/shared_sets.h"

namespace genslc::backend {
namespace {

// A register that meets more at once keeps its copies. So many do not fit in the registers anyway,
// and to list who meets whom would take their number squared.
constexpr size_t most_live_relatives = gen::register_count;

class Partition {
 public:
  explicit Partition(size_t size) : parent_(size) {
    for (uint32_t i = 0; i < size; ++i) parent_[Reg{i}] = Reg{i};
  }

  Reg find(Reg member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  void join(Reg kept, Reg joining) { parent_[find(joining)] = find(kept); }

 private:
  PerReg<Reg> parent_;
};

// The registers that copies connect, numbered so that each family is a range.
struct Families {
  struct Member {
    uint32_t number = 0;
    uint32_t first = 0, last = 0;  // The numbers of its family, up to just before `last`.

    bool is_related() const { return last != 0; }
  };

  explicit Families(const Program& program) : members(program.regs.size()) {
    Partition partition(program.regs.size());
    PerReg<bool> is_related(program.regs.size());
    for (const Instr& instr : program.code) {
      if (instr.role != Role::merge_copy) continue;
      partition.join(program.defs(instr)[0], program.uses(instr)[0]);
      for (Reg reg : program.refs(instr)) is_related[reg] = true;
    }
    PerReg<uint32_t> sizes(program.regs.size());
    for (uint32_t i = 0; i < sizes.size(); ++i) {
      if (is_related[Reg{i}]) ++sizes[partition.find(Reg{i})];
    }
    for (uint32_t i = 0; i < sizes.size(); ++i) {
      if (!is_related[Reg{i}]) continue;
      const Reg root = partition.find(Reg{i});
      Member& family = members[root];
      if (!family.is_related()) {
        family.first = by_number.size();
        family.last = family.first + sizes[root];
        by_number.resize(family.last);
      }
      const uint32_t number = family.last - sizes[root]--;
      members[Reg{i}] = {number, family.first, family.last};
      by_number[number] = Reg{i};
    }
  }

  PerReg<Member> members;
  std::vector<Reg> by_number;
};

struct LiveSet {
  SharedSets::Set masked = SharedSets::Set::empty;
  SharedSets::Set others = SharedSets::Set::empty;

  bool operator==(const LiveSet&) const = default;
};

class Coalescer {
 public:
  explicit Coalescer(Program& program)
      : program_(program),
        families_(program),
        sets_(families_.by_number.size()),
        is_crowded_(program.regs.size()),
        rivals_(program.regs.size()) {}

  void run() {
    // The first sweep over a loop is never the last, so it need not say who meets.
    if (std::ranges::count(program_.code, Role::loop_begin, &Instr::role) != 0)
      sweep_backwards(false);
    while (sweep_backwards(true)) {
    }
    for (const auto& [a, b] : meetings_) {
      rivals_[a].push_back(b);
      rivals_[b].push_back(a);
    }
    rename(join_copies());
  }

 private:
  struct OpenRegion {
    LiveSet after;
    LiveSet otherwise;  // Of an `if`: what its other arm needs. Of a loop: unused.
    size_t loop = 0;
    bool is_loop = false;
  };

  // Returns whether the start of some loop needs more than was known.
  bool sweep_backwards(bool notes_meetings) {
    meetings_.clear();
    live_ = {};
    std::vector<OpenRegion> open;
    size_t loops = 0;
    bool grew = false;
    for (size_t i = program_.code.size(); i-- > 0;) {
      const Instr& instr = program_.code[i];
      const bool always = instr.hw.predicate == gen::Predicate::none;
      if (instr.ends_block()) sets_.freeze();
      if (instr.role == Role::loop_begin) {
        LiveSet& known = at_loop_begin_[open.back().loop];
        live_ = united(known, live_);
        grew |= live_ != known;
        known = live_;
        open.pop_back();
      } else if (instr.hw.opcode == Opcode::while_) {
        if (loops == at_loop_begin_.size()) at_loop_begin_.emplace_back();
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
        live_ = united(open.back().otherwise, live_);
        open.pop_back();
      } else {
        step_over(instr, notes_meetings);
      }
    }
    return grew;
  }

  LiveSet united(LiveSet set, LiveSet more) {
    return {sets_.unite(set.masked, more.masked), sets_.unite(set.others, more.others)};
  }

  void jump(LiveSet at_target, bool always, bool thread_goes_on) {
    if (always) live_ = {.others = thread_goes_on ? live_.others : SharedSets::Set::empty};
    live_ = united(at_target, live_);
  }

  void step_over(const Instr& instr, bool notes_meetings) {
    for (Reg def : program_.defs(instr)) {
      if (notes_meetings && families_.members[def].is_related() && instr.role != Role::define)
        meet_live_relatives(def, instr);
      set_live(def, instr.partial);
    }
    for (Reg use : program_.uses(instr)) set_live(use, true);
  }

  SharedSets::Set& live_like(Reg reg) {
    return program_.regs[reg].masked ? live_.masked : live_.others;
  }

  void meet_live_relatives(Reg def, const Instr& instr) {
    const Reg copied = instr.role == Role::merge_copy ? program_.uses(instr)[0] : Reg::none;
    const Families::Member family = families_.members[def];
    const auto meet = [&](Reg other) {
      if (other != def && other != copied && families_.members[other].last == family.last)
        meetings_.emplace_back(def, other);
    };
    const size_t known = meetings_.size();
    const auto is_among_few = [&](uint32_t number) {
      meet(families_.by_number[number]);
      return meetings_.size() - known <= most_live_relatives;
    };
    if (is_crowded_[def] ||
        !sets_.all_of(live_like(def), family.first, family.last, is_among_few)) {
      is_crowded_[def] = true;
      return meetings_.resize(known);
    }
    // A message's results overlap neither its payload nor each other, nor a shuffle its source.
    if (instr.is_send() || instr.role == Role::indirect_move)
      std::ranges::for_each(program_.refs(instr), meet);
  }

  void set_live(Reg reg, bool is_live) {
    const Families::Member& member = families_.members[reg];
    if (member.is_related()) sets_.assign(live_like(reg), member.number, is_live);
  }

  // Copies in deeper loops cost more, and so choose first.
  Partition join_copies() {
    std::vector<std::vector<const Instr*>> by_depth(1);
    size_t depth = 0;
    for (const Instr& instr : program_.code) {
      if (instr.role == Role::loop_begin && ++depth == by_depth.size()) by_depth.emplace_back();
      if (instr.hw.opcode == Opcode::while_) --depth;
      if (instr.role == Role::merge_copy) by_depth[depth].push_back(&instr);
    }
    std::ranges::reverse(by_depth);

    Partition webs(program_.regs.size());
    for (const Instr* copy : std::views::join(by_depth)) {
      Reg large = webs.find(program_.defs(*copy)[0]);
      Reg small = webs.find(program_.uses(*copy)[0]);
      if (rivals_[large].size() < rivals_[small].size()) std::swap(large, small);
      const std::vector<Reg>& rivals = rivals_[small];
      if (large == small || is_crowded_[large] || is_crowded_[small] ||
          std::ranges::any_of(rivals, [&](Reg rival) { return webs.find(rival) == large; }))
        continue;
      webs.join(large, small);
      rivals_[large].insert(rivals_[large].end(), rivals.begin(), rivals.end());
    }
    return webs;
  }

  void rename(Partition webs) {
    for (const Instr& instr : program_.code) {
      for (Reg& reg : program_.refs(instr)) reg = webs.find(reg);
    }
    std::erase_if(program_.code, [&](const Instr& instr) {
      return instr.role == Role::merge_copy && program_.defs(instr)[0] == program_.uses(instr)[0];
    });
  }

  Program& program_;
  Families families_;
  SharedSets sets_;
  std::vector<std::pair<Reg, Reg>> meetings_;
  PerReg<bool> is_crowded_;
  PerReg<std::vector<Reg>> rivals_;
  LiveSet live_;
  std::vector<LiveSet> at_loop_begin_;
};

}  // namespace

void coalesce_merges(Program& program) {
  if (std::ranges::count(program.code, Role::merge_copy, &Instr::role) != 0)
    Coalescer(program).run();
}

}  // namespace genslc::backend

// Copy coalescing (Chaitin, 1982). Two registers interfere if one is written while the other is
// live, unless that write is a copy of the other. Only registers that phi copies connect are ever
// compared. Such a connected set is called a family here.
//
// A masked register is live along the paths that one lane can take. Any other is also live along
// the thread's own path, which runs through both arms of a divergent `if` and past a `break`.

#include <algorithm>
#include <ranges>

#include "backend/gen/allocate/passes.h"
#include "backend/gen/allocate/shared_sets.h"

namespace genslc::backend {
namespace {

// Disjoint sets, with path halving.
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
      if (instr.role != Role::phi_copy) continue;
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
        keeps_copies_(program.regs.size()),
        neighbours_(program.regs.size()) {}

  void run() {
    // The first sweep over a loop is never the last, so it need not note any interference.
    if (std::ranges::count(program_.code, Role::loop_begin, &Instr::role) != 0)
      sweep_backwards(false);
    while (sweep_backwards(true)) {
    }
    for (const auto& [a, b] : interferences_) {
      neighbours_[a].push_back(b);
      neighbours_[b].push_back(a);
    }
    rename(join_copies());
  }

 private:
  struct OpenRegion {
    LiveSet after;
    LiveSet otherwise;  // What is live at the start of an `if`'s second arm.
    size_t loop = 0;
    bool is_loop = false;
  };

  // One round of liveness analysis. Returns whether more became live at the start of some loop.
  bool sweep_backwards(bool notes_interference) {
    interferences_.clear();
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
        step_over(instr, notes_interference);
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

  void step_over(const Instr& instr, bool notes_interference) {
    for (Reg def : program_.defs(instr)) {
      if (notes_interference && families_.members[def].is_related() && instr.role != Role::define)
        note_interference(def, instr);
      set_live(def, instr.partial);
    }
    for (Reg use : program_.uses(instr)) set_live(use, true);
  }

  SharedSets::Set& live_like(Reg reg) {
    return program_.regs[reg].masked ? live_.masked : live_.others;
  }

  void note_interference(Reg def, const Instr& instr) {
    const Reg copied = instr.role == Role::phi_copy ? program_.uses(instr)[0] : Reg::none;
    const Families::Member family = families_.members[def];
    const auto interfere = [&](Reg other) {
      if (other != def && other != copied && families_.members[other].last == family.last)
        interferences_.emplace_back(def, other);
    };
    // A register keeps its copies if more of its family are live than could ever fit. Listing all
    // their pairs would take quadratic time.
    const size_t known = interferences_.size();
    const auto is_within_limit = [&](uint32_t number) {
      interfere(families_.by_number[number]);
      return interferences_.size() - known <= program_.file().count;
    };
    if (keeps_copies_[def] ||
        !sets_.all_of(live_like(def), family.first, family.last, is_within_limit)) {
      keeps_copies_[def] = true;
      return interferences_.resize(known);
    }
    // A send's results must not overlap its payload or each other. Nor may the result of an
    // indirect move overlap its source.
    if (instr.is_send() || instr.role == Role::indirect_move)
      std::ranges::for_each(program_.refs(instr), interfere);
  }

  void set_live(Reg reg, bool is_live) {
    const Families::Member& member = families_.members[reg];
    if (member.is_related()) sets_.assign(live_like(reg), member.number, is_live);
  }

  // Copies in deeper loops cost more, so they are coalesced first.
  Partition join_copies() {
    std::vector<std::vector<const Instr*>> by_depth(1);
    size_t depth = 0;
    for (const Instr& instr : program_.code) {
      if (instr.role == Role::loop_begin && ++depth == by_depth.size()) by_depth.emplace_back();
      if (instr.hw.opcode == Opcode::while_) --depth;
      if (instr.role == Role::phi_copy) by_depth[depth].push_back(&instr);
    }
    std::ranges::reverse(by_depth);

    Partition webs(program_.regs.size());
    for (const Instr* copy : std::views::join(by_depth)) {
      Reg large = webs.find(program_.defs(*copy)[0]);
      Reg small = webs.find(program_.uses(*copy)[0]);
      if (neighbours_[large].size() < neighbours_[small].size()) std::swap(large, small);
      const std::vector<Reg>& neighbours = neighbours_[small];
      if (large == small || keeps_copies_[large] || keeps_copies_[small] ||
          std::ranges::any_of(neighbours,
                              [&](Reg neighbour) { return webs.find(neighbour) == large; }))
        continue;
      webs.join(large, small);
      neighbours_[large].insert(neighbours_[large].end(), neighbours.begin(), neighbours.end());
    }
    return webs;
  }

  void rename(Partition webs) {
    for (const Instr& instr : program_.code) {
      for (Reg& reg : program_.refs(instr)) reg = webs.find(reg);
    }
    std::erase_if(program_.code, [&](const Instr& instr) {
      return instr.role == Role::phi_copy && program_.defs(instr)[0] == program_.uses(instr)[0];
    });
  }

  Program& program_;
  Families families_;
  SharedSets sets_;
  std::vector<std::pair<Reg, Reg>> interferences_;
  PerReg<bool> keeps_copies_;
  PerReg<std::vector<Reg>> neighbours_;
  LiveSet live_;
  std::vector<LiveSet> at_loop_begin_;
};

}  // namespace

bool coalesce(Program& program, const Attempt&) {
  if (std::ranges::count(program.code, Role::phi_copy, &Instr::role) == 0) return false;
  Coalescer(program).run();
  return true;
}

}  // namespace genslc::backend

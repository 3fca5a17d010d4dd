// Two registers interfere if one is written while the other is live, unless it is by a copy of the
// other (Chaitin, 1982). Only registers that copies connect, a family, are ever compared.
//
// A masked register is live along the paths that one channel can take. Any other is also live along
// the thread's own path, which runs through both arms of a divergent `if` and past a `break`.

#include "backend/gen/allocate/coalesce.h"

#include <algorithm>

namespace genslc::backend {
namespace {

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

// In ascending order.
using LiveSet = std::vector<Reg>;

void include(LiveSet& set, const LiveSet& more) {
  LiveSet both;
  both.reserve(set.size() + more.size());
  std::ranges::set_union(set, more, std::back_inserter(both));
  set = std::move(both);
}

class Coalescer {
 public:
  explicit Coalescer(Program& program)
      : program_(program),
        families_(program.regs.size()),
        is_related_(program.regs.size()),
        rivals_(program.regs.size()) {
    for (const Instr& instr : program_.code) {
      if (instr.role != Role::merge_copy) continue;
      families_.join(program_.defs(instr)[0], program_.uses(instr)[0]);
      for (Reg reg : program_.refs(instr)) is_related_[reg] = true;
    }
  }

  void run() {
    while (sweep_backwards()) {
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
  bool sweep_backwards() {
    meetings_.clear();
    live_.clear();
    std::vector<OpenRegion> open;
    size_t loops = 0;
    bool grew = false;
    for (size_t i = program_.code.size(); i-- > 0;) {
      const Instr& instr = program_.code[i];
      const bool always = instr.hw.predicate == gen::Predicate::none;
      if (instr.role == Role::loop_begin) {
        LiveSet& known = at_loop_begin_[open.back().loop];
        include(live_, known);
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
        include(live_, open.back().otherwise);
        open.pop_back();
      } else {
        step_over(instr);
      }
    }
    return grew;
  }

  void jump(const LiveSet& at_target, bool always, bool thread_goes_on) {
    if (always)
      std::erase_if(live_, [&](Reg reg) { return !thread_goes_on || program_.regs[reg].masked; });
    include(live_, at_target);
  }

  void step_over(const Instr& instr) {
    for (Reg def : program_.defs(instr)) {
      if (is_related_[def] && instr.role != Role::define) meet_live_relatives(def, instr);
      set_live(def, instr.partial);
    }
    for (Reg use : program_.uses(instr)) set_live(use, true);
  }

  void meet_live_relatives(Reg def, const Instr& instr) {
    const Reg copied = instr.role == Role::merge_copy ? program_.uses(instr)[0] : Reg::none;
    const Reg family = families_.find(def);
    const auto meet = [&](Reg other) {
      if (other != def && other != copied && families_.find(other) == family)
        meetings_.emplace_back(def, other);
    };
    std::ranges::for_each(live_, meet);
    // A message's results overlap neither its payload nor each other, nor a shuffle its source.
    if (instr.is_send() || instr.role == Role::indirect_move)
      std::ranges::for_each(program_.refs(instr), meet);
  }

  void set_live(Reg reg, bool is_live) {
    if (!is_related_[reg]) return;
    const auto place = std::ranges::lower_bound(live_, reg);
    const bool was_live = place != live_.end() && *place == reg;
    if (is_live && !was_live) live_.insert(place, reg);
    if (!is_live && was_live) live_.erase(place);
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

    Partition webs(program_.regs.size());
    for (const auto& [priority, copy] : copies) {
      Reg large = webs.find(program_.defs(*copy)[0]);
      Reg small = webs.find(program_.uses(*copy)[0]);
      if (rivals_[large].size() < rivals_[small].size()) std::swap(large, small);
      const std::vector<Reg>& rivals = rivals_[small];
      if (large == small ||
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
  Partition families_;
  PerReg<bool> is_related_;
  std::vector<std::pair<Reg, Reg>> meetings_;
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

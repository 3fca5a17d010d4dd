// Instructions whose results share a register, or that are computed alike, try to become one. That
// asks their sources to share registers in turn. Where it fails they stay apart, each with its own
// write mask, so no move is ever added.

#include <algorithm>
#include <numeric>
#include <tuple>

#include "backend/gen/mir/architecture_use.h"
#include "backend/gen/vec4/packs.h"
#include "isa/gen/quarter_float.h"

namespace genslc::backend::vec4 {
namespace {

using enum Place::Kind;
using Form = Pack::Form;

constexpr size_t reach = 160;  // How far apart the lanes of an instruction may start.

bool have_same_operation(const gen::Instruction& a, const gen::Instruction& b) {
  const auto key = [](const gen::Instruction& in) {
    return std::tuple(in.opcode, in.function, in.condition, +in.saturate, in.predicate,
                      +in.invert_predicate, in.flag, in.dst.type);
  };
  return key(a) == key(b);
}

// The first of two sources that can change places.
std::optional<unsigned> commuting_sources(const gen::Instruction& in) {
  using enum Opcode;
  if (in.opcode == mad) return 1;
  const bool commutes = in.opcode == add || in.opcode == and_ || in.opcode == or_ ||
                        in.opcode == xor_ || (in.opcode == mul && is_float(in.dst.type)) ||
                        (in.opcode == sel && in.condition != gen::Condition::none);
  return commutes ? std::optional(0) : std::nullopt;
}

bool is_float_product(const gen::Instruction& in) {
  return (in.opcode == Opcode::mul || in.opcode == Opcode::mad) && in.dst.type == gen::Type::f &&
         in.predicate == gen::Predicate::none;
}

// What is read and written by the instructions that are being moved down.
class Moving {
 public:
  Moving(const Program& program, const Places& places)
      : program_(program), places_(places), marks_(program.regs.size()) {}

  void clear() {
    ++round_;
    architecture_ = {};
    memory_ = MemoryOrder::none;
  }

  void add(const Instr& instr) {
    for (Reg reg : program_.uses(instr)) marks_[reg].read = round_;
    for (Reg reg : program_.defs(instr)) {
      marks_[reg].written = round_;
      if (places_.home_of(reg) != Reg::none) marks_[places_.home_of(reg)].written = round_;
    }
    const ArchitectureUse use = architecture_use(instr, program_.file());
    architecture_.reads |= use.reads;
    architecture_.writes |= use.writes;
    memory_ = std::max(memory_, instr.order);
  }

  bool is_needed_by(const Instr& instr) const {
    const auto is_written = [&](Reg reg) {
      return reg != Reg::none && marks_[reg].written == round_;
    };
    for (Reg reg : program_.uses(instr)) {
      if (is_written(reg) || is_written(places_.origin_of(reg))) return true;
    }
    // The moves into a vector each have a component of their own.
    for (Reg reg : program_.defs(instr)) {
      if (!instr.hw.align16 && (is_written(reg) || marks_[reg].read == round_)) return true;
    }
    const ArchitectureUse use = architecture_use(instr, program_.file());
    return ((use.reads | use.writes) & architecture_.writes) != 0 ||
           (use.writes & architecture_.reads) != 0 ||
           (std::min(memory_, instr.order) != MemoryOrder::none &&
            std::max(memory_, instr.order) == MemoryOrder::writes);
  }

 private:
  struct Marks {
    uint32_t read = 0, written = 0;
  };

  const Program& program_;
  const Places& places_;
  PerReg<Marks> marks_;
  uint32_t round_ = 0;
  ArchitectureUse architecture_;
  MemoryOrder memory_ = MemoryOrder::none;
};

class Finder {
 public:
  Finder(const Program& program, Places& places, bool forms_dots)
      : code_(program.code),
        places_(places),
        forms_dots_(forms_dots),
        moving_(program, places),
        is_settled_(code_.size()) {
    packs_.order.resize(code_.size());
    std::iota(packs_.order.begin(), packs_.order.end(), 0);
    for (uint32_t i = 0; i < code_.size(); ++i) {
      const std::optional<Lane> lane = places.lane_of(i);
      packs_.all.push_back(lane ? Pack{Form::lanewise, {i}, {*lane}} : Pack{Form::unchanged, {i}});
    }
  }

  Packs run() {
    for (size_t end = code_.size(); end > 0;) {
      const uint32_t id = packs_.order[end - 1];
      if (is_settled_[id] || !is_single(id)) {
        --end;
        continue;
      }
      is_settled_[id] = true;
      here_ = end - 1;
      // A long dot product is better evidence of a vector than results that merely share a
      // register.
      if (!widen(true) && !form_dot(true, 2) && !form_dot(false, 3) && !widen(false))
        form_dot(false, 2);
    }
    return std::move(packs_);
  }

 private:
  Pack& current() { return packs_.all[packs_.order[here_]]; }
  const gen::Instruction& hw_of(const Lane& lane) const { return code_[lane.instr].hw; }

  bool is_single(uint32_t id) const {
    const Pack& pack = packs_.all[id];
    return pack.form == Form::lanewise && pack.lanes.size() == 1 && !writes_flag(code_[id].hw);
  }

  size_t earliest_position() const {
    size_t first = here_;
    while (first > 0 && here_ - first < reach && !code_[packs_.order[first - 1]].ends_block())
      --first;
    return first;
  }

  bool widen(bool strict) {
    const Lane leader = current().lanes[0];
    const size_t first = earliest_position();
    for (const bool wants_neighbours : {true, false}) {
      for (size_t at = here_; at-- > first && current().lanes.size() < 4;) {
        const uint32_t id = packs_.order[at];
        if (!is_single(id) || !have_same_operation(code_[id].hw, hw_of(leader))) continue;
        const Lane& lane = packs_.all[id].lanes[0];
        if (wants_neighbours ? places_.are_together(leader.dst, lane.dst)
                             : strict && places_.are_alike(leader.dst, lane.dst))
          add_lane(at, strict);
      }
    }
    return current().lanes.size() > 1;
  }

  void add_lane(size_t at, bool strict) {
    Pack& other = packs_.all[packs_.order[at]];
    Lane lane = other.lanes[0];
    const auto is_same_result = [&](const Lane& old) {
      return old.dst.reg == lane.dst.reg && old.dst.value == lane.dst.value;
    };
    const size_t before = places_.bundles.checkpoint();
    if (std::ranges::none_of(current().lanes, is_same_result) &&
        places_.join(current().lanes[0].dst, lane.dst, false) &&
        align(current().lanes, lane, commuting_sources(hw_of(lane)), 0, strict) && bring_down(at)) {
      current().lanes.push_back(lane);
      absorb(other);
    } else {
      places_.bundles.restore(before);
    }
  }

  void absorb(Pack& other) {
    current().instrs.push_back(other.instrs[0]);
    other = {Form::removed};
  }

  // Makes the lane's sources, from the `first`, agree with those of the others.
  bool align(const UpToFour<Lane>& others, Lane& lane, std::optional<unsigned> commuting,
             unsigned first, bool strict) {
    const bool is_product = is_float_product(hw_of(lane));
    for (unsigned attempt = 0; attempt < (commuting ? 2 : 1); ++attempt) {
      if (attempt == 1) std::swap(lane.sources[*commuting], lane.sources[*commuting + 1]);
      if (is_product) match_signs(others[0], lane, *commuting);
      const size_t before = places_.bundles.checkpoint();
      unsigned slot = first;
      while (slot < lane.sources.size() && agree(others, lane, slot, strict)) ++slot;
      if (slot == lane.sources.size()) return true;
      places_.bundles.restore(before);
    }
    return false;
  }

  static void match_signs(const Lane& model, Lane& lane, unsigned factor) {
    Place &a = lane.sources[factor], &b = lane.sources[factor + 1];
    if (a.negate == model.sources[factor].negate || a.is(immediate) || b.is(immediate)) return;
    a.negate = !a.negate;
    b.negate = !b.negate;
  }

  bool agree(const UpToFour<Lane>& others, const Lane& lane, unsigned slot, bool strict) {
    const Place &model = others[0].sources[slot], &own = lane.sources[slot];
    if (model.kind != own.kind || model.type != own.type || model.negate != own.negate ||
        model.absolute != own.absolute)
      return false;
    if (!own.is(immediate)) return places_.join(model, own, strict);
    const gen::Instruction& in = hw_of(lane);
    const bool may_vary = own.type == gen::Type::f ||
                          (in.opcode == Opcode::mov && own.type == in.dst.type && !in.saturate);
    return std::ranges::all_of(others, [&](const Lane& other) {
      const uint32_t bits = other.sources[slot].value;
      return bits == own.value ||
             (may_vary && gen::as_quarter_float(bits) && gen::as_quarter_float(own.value));
    });
  }

  // The products that the current instruction sums, last first, each with its factors as sources 1
  // and 2.
  UpToFour<Lane> terms_of_sum() {
    UpToFour<Lane> terms;
    const auto block =
        std::span(packs_.order).subspan(earliest_position(), here_ + 1 - earliest_position());
    for (std::optional<uint32_t> id = packs_.order[here_]; id && terms.size() < 4;) {
      const gen::Instruction& in = code_[*id].hw;
      if (!is_single(*id) || !is_float_product(in) || (in.saturate && !terms.empty()) ||
          std::ranges::count(block, *id) == 0)
        break;
      Lane term = packs_.all[*id].lanes[0];
      if (in.opcode == Opcode::mul) term.sources = {Place{}, term.sources[0], term.sources[1]};
      if (term.sources[2].is(immediate)) break;
      terms.push_back(term);
      id = places_.sole_producer(term.sources[0]);
    }
    return terms;
  }

  bool form_dot(bool strict, size_t fewest_terms) {
    if (!forms_dots_ || hw_of(current().lanes[0]).opcode != Opcode::mad) return false;
    const size_t before = places_.bundles.checkpoint();
    UpToFour<Lane> terms;
    for (Lane term : terms_of_sum()) {
      if (!terms.empty() && !align(terms, term, 1, 1, strict)) break;
      terms.push_back(term);
    }
    // An addend may take an instruction of its own.
    if (terms.size() < fewest_terms || (terms.size() == 2 && !terms[1].sources[0].is(none)) ||
        !can_bring_down(terms)) {
      places_.bundles.restore(before);
      return false;
    }
    for (size_t i = 1; i < terms.size(); ++i) absorb(packs_.all[terms[i].instr]);
    current().form = Form::dot;
    current().lanes = terms;
    current().addend = terms[terms.size() - 1].sources[0];
    return true;
  }

  // The partial sums have no other reader, so only a change to a factor can be in the way.
  bool can_bring_down(const UpToFour<Lane>& terms) {
    moving_.clear();
    for (size_t at = earliest_position(); at < here_; ++at) {
      const uint32_t id = packs_.order[at];
      if (std::ranges::count(terms, id, &Lane::instr) != 0)
        moving_.add(code_[id]);
      else if (is_needed_by(packs_.all[id]))
        return false;
    }
    return true;
  }

  bool is_needed_by(const Pack& pack) const {
    return std::ranges::any_of(pack.instrs,
                               [&](uint32_t i) { return moving_.is_needed_by(code_[i]); });
  }

  // Moves the instruction at `from` down to the current one. Anything between them that depends on
  // it goes after both.
  bool bring_down(size_t from) {
    std::vector<uint32_t>& order = packs_.order;
    moving_.clear();
    moving_.add(code_[order[from]]);
    std::vector<uint32_t> staying, following;
    for (size_t at = from + 1; at < here_; ++at) {
      const Pack& pack = packs_.all[order[at]];
      const bool follows = is_needed_by(pack);
      (follows ? following : staying).push_back(order[at]);
      for (size_t i = 0; follows && i < pack.instrs.size(); ++i) moving_.add(code_[pack.instrs[i]]);
    }
    if (is_needed_by(current())) return false;
    staying.push_back(order[here_]);
    std::ranges::copy(following, std::ranges::copy(staying, &order[from + 1]).out);
    here_ = from + staying.size();
    return true;
  }

  const std::vector<Instr>& code_;
  Places& places_;
  bool forms_dots_;
  Moving moving_;
  Packs packs_;
  std::vector<bool> is_settled_;
  size_t here_ = 0;  // In the order.
};

}  // namespace

Packs find_packs(const Program& program, Places& places, bool forms_dots) {
  return Finder(program, places, forms_dots).run();
}

}  // namespace genslc::backend::vec4

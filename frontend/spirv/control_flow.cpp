// The walk follows branches from a function's first block, and emits each run of blocks at one
// nesting depth as a sequence. A block that ends a construct which is being walked is called a
// boundary: it is a merge block, a continue target, a case or a loop's header. A branch to the
// boundary at which the current sequence stops just ends the sequence. A branch to any other
// boundary exits a region.

#include "frontend/spirv/control_flow.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/switch_cases.h"

namespace genslc::frontend {
namespace {

using ir::RegionId;

constexpr uint32_t no_slot = ~0U;
// A switch with more chains of cases than this becomes a binary search.
constexpr size_t most_chains_tested_in_turn = 15;

struct BlockState {
  bool is_boundary = false;
  bool reached = false;            // Whether a branch to it has been emitted.
  RegionId exit = RegionId::none;  // The region whose end leads to it.
  uint32_t phi_call = 0;           // The inlined call that `phi_slot` belongs to.
  uint32_t phi_slot = 0;
};

struct Call {
  uint32_t number = 0;
  const Type* result_type = nullptr;
  RegionId body = RegionId::none;  // None if the function returns only at its end.
  uint32_t result_slot = no_slot;
  Parts result;
};

struct Switch {
  Id header;
  Id merge;
  Value selector;
};

class Walker {
 public:
  explicit Walker(Context& context)
      : c_(context), b_(context.b), module_(context.module), states_(module_.block_count()) {}

  Parts inline_function(Id id, std::span<const Id> arguments) {
    const Function& function = module_.function(id);
    if (std::ranges::find(active_, id) != active_.end()) throw ir::Error::invalid("recursion");
    module_.require_supported_decorations(function.definition);
    bind_parameters(function, arguments);
    const Call caller =
        std::exchange(call_, {++call_count_, &c_.types[function.definition.type()]});
    active_.push_back(id);

    if (function.returns > 1 ||
        (function.returns == 1 && !runs_into_return(function.entry_block))) {
      call_.body = b_.begin_block();
    }
    sequence(function.entry_block, no_id);
    if (call_.body != RegionId::none) b_.end();

    active_.pop_back();
    const Call callee = std::exchange(call_, caller);
    if (callee.result_type->is(Type::Kind::nothing) || !b_.reachable()) return {};
    if (callee.result_slot != no_slot) return reload(*callee.result_type, callee.result_slot);
    return callee.result.empty() ? c_.values.filled(*callee.result_type, Op::undef) : callee.result;
  }

 private:
  BlockState& state(Id label) { return states_[module_.block_index(label)]; }

  void count_work(uint32_t instructions) {
    work_ += instructions;
    if (std::max(work_, b_.code().size()) > limits::inlined_instructions) {
      throw ir::Error::over_limit(
          fmt::format("the shader has over {} instructions once its calls are inlined",
                      limits::inlined_instructions));
    }
  }

  // The next functions look ahead, to avoid emitting a block region that nothing would exit early.

  // Returns the next block at the same nesting depth, or none. Of two successors, it prefers the
  // one that is not a boundary.
  Id successor(Id label, Id preferred) {
    count_work(1);
    const Block& block = module_.block(label);
    const Instruction branch = block.terminator;
    if (block.merge) return block.merge[1];
    if (branch.op() == SpvOpBranch) return branch[1];
    if (branch.op() != SpvOpBranchConditional) return no_id;
    if (!state(branch[2]).is_boundary) return branch[2];
    return !state(branch[3]).is_boundary || branch[3] == preferred ? branch[3] : branch[2];
  }

  // Returns the boundary that a sequence runs into, and whether it gets there by a plain branch.
  std::pair<Id, bool> sequence_end(Id label, Id preferred) {
    bool by_branch = true;
    while (label != no_id && !state(label).is_boundary) {
      by_branch = !module_.block(label).merge;
      label = successor(label, preferred);
    }
    return {label, by_branch};
  }

  bool runs_into_return(Id label) {
    for (Id next = label; next != no_id; next = successor(label, no_id)) label = next;
    const SpvOp op = module_.block(label).terminator.op();
    return op == SpvOpReturn || op == SpvOpReturnValue;
  }

  // Straight-line code.

  void bind_parameters(const Function& function, std::span<const Id> arguments) {
    Instruction inst = function.definition;
    for (Id argument : arguments) {
      do inst = inst.next();
      while (inst.op() == SpvOpLine || inst.op() == SpvOpNoLine);
      require(inst.op() == SpvOpFunctionParameter, "a call has too many arguments");
      module_.require_supported_decorations(inst);
      if (!c_.values.is_pointer(argument)) {
        c_.values.define_copy(inst.result(), argument);
        continue;
      }
      // A parameter's promises, such as Restrict, hold only inside its function, so they are
      // dropped when it is inlined. Qualifiers that restrict the compiler, such as Volatile, are
      // kept.
      Pointer pointer = c_.values.pointer(argument);
      if (pointer.space != Pointer::Space::local) {
        pointer.qualifiers |= module_.decorations(inst.result()).qualifiers &
                              (coherent_memory | volatile_memory | aliased_memory);
      }
      c_.values.define(inst.result(), pointer);
    }
  }

  Parts reload(const Type& type, uint32_t slot) {
    const std::span<Value> parts = c_.values.allocate(type);
    for (uint32_t i = 0; i < parts.size(); ++i) parts[i] = c_.locals.get(slot, i);
    return parts;
  }

  Parts parts_as(const Type& type, Id id) {
    const Parts parts = c_.values.parts(id);
    require(parts.size() == type.part_count, "a merged value has the wrong type");
    return parts;
  }

  void call(Instruction inst) {
    const ir::Location location = b_.location();
    const Parts result = inline_function(inst[3], inst.from(4));
    b_.set_location(location);
    if (!result.empty()) c_.values.define(inst.result(), c_.types[inst.type()], result);
  }

  void translate(Instruction inst) {
    const bool known = translate_access(c_, inst) || translate_arithmetic(c_, inst) ||
                       translate_composite(c_, inst) || translate_extended(c_, inst) ||
                       translate_texture(c_, inst) || translate_synchronisation(c_, inst) ||
                       translate_subgroup(c_, inst) || translate_constant(c_, inst) ||
                       translate_pointer(c_, inst) || translate_dot_product(c_, inst) ||
                       translate_integer_function(c_, inst);
    if (!known) refuse(inst.op());
  }

  // Translates everything but the terminator. It stops early after a call that never returns.
  void translate_block(Id label) {
    const Block& block = module_.block(label);
    uint32_t phi_slot = state(label).phi_slot;
    require(!block.has_phis || state(label).phi_call == call_.number, "a phi has no edge");
    for (Instruction inst = block.first; inst != block.terminator && b_.reachable();
         inst = inst.next()) {
      module_.require_supported_decorations(inst);
      switch (inst.op()) {
        case SpvOpLine: b_.set_location(module_.location(inst)); continue;
        case SpvOpNop:
        case SpvOpNoLine:
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge: continue;
        case SpvOpFunctionCall: call(inst); break;
        case SpvOpPhi: {
          const Type& type = c_.types[inst.type()];
          c_.values.define(inst.result(), type, reload(type, phi_slot));
          phi_slot += type.part_count;
          break;
        }
        default: translate(inst);
      }
      count_work(1);
    }
    count_work(1);
  }

  // Branches.

  // Phis become locals, which are stored on each incoming edge. The phis of one block get
  // consecutive locals.
  void store_phis(Id from, Id to) {
    const Block& block = module_.block(to);
    BlockState& target = state(to);
    const bool is_first_edge = std::exchange(target.phi_call, call_.number) != call_.number;
    std::vector<Value> incoming;
    for (Instruction inst = block.first; inst != block.terminator; inst = inst.next()) {
      if (inst.op() != SpvOpPhi) continue;
      unsigned word = 3;
      while (inst[word + 1] != from) word += 2;
      const Parts parts = parts_as(c_.types[inst.type()], inst[word]);
      incoming.insert(incoming.end(), parts.begin(), parts.end());
      count_work(word);
    }
    if (is_first_edge) target.phi_slot = c_.locals.create_slot(incoming);
    c_.locals.put(target.phi_slot, incoming);
  }

  Id take_edge(Id from, Id to) {
    if (module_.block(to).has_phis) store_phis(from, to);
    state(to).reached = true;
    return to;
  }

  // Emits blocks until control reaches `stop`, leaves a region or ends.
  void sequence(Id label, Id stop) {
    if (++depth_ > limits::nesting) {
      throw ir::Error::over_limit(
          fmt::format("control flow and calls nest more than {} deep", limits::nesting));
    }
    while (label != no_id && label != stop && b_.reachable()) {
      if (state(label).is_boundary) {
        require(state(label).exit != RegionId::none, "control flow is not structured");
        b_.exit(state(label).exit);
      } else {
        label = is_loop_header(label) ? loop(label) : block_and_branch(label, stop);
      }
    }
    --depth_;
  }

  bool is_loop_header(Id label) const {
    const Instruction merge = module_.block(label).merge;
    return merge && merge.op() == SpvOpLoopMerge;
  }

  // Translates a block and its terminator. Returns the next block of the sequence, or none.
  Id block_and_branch(Id label, Id stop) {
    translate_block(label);
    if (!b_.reachable()) return no_id;
    const Block& block = module_.block(label);
    const Instruction inst = block.terminator;
    const bool is_selection = block.merge && !is_loop_header(label);
    switch (inst.op()) {
      case SpvOpBranch: return take_edge(label, inst[1]);
      case SpvOpBranchConditional:
        return is_selection ? selection(label, block.merge[1]) : conditional_exit(label, stop);
      case SpvOpSwitch:
        require(is_selection, "a switch has no merge");
        return switch_construct(label, block.merge[1]);
      case SpvOpReturnValue: give_result(inst[1]); [[fallthrough]];
      case SpvOpReturn:
        if (call_.body != RegionId::none) b_.exit(call_.body);
        return no_id;
      case SpvOpKill:
      case SpvOpTerminateInvocation: terminate(); return no_id;
      default: return no_id;
    }
  }

  void give_result(Id id) {
    const Parts parts = parts_as(*call_.result_type, id);
    if (call_.body == RegionId::none) {
      call_.result = parts;
      return;
    }
    if (call_.result_slot == no_slot) call_.result_slot = c_.locals.create_slot(parts);
    c_.locals.put(call_.result_slot, parts);
  }

  // A terminated invocation may keep running as a helper invocation, so it must also leave any
  // loop. Otherwise a loop that only the termination ends would never end.
  void terminate() {
    b_.emit(Op::terminate, ir::Type::none, {b_.boolean(true)});
    if (outermost_loop_ != RegionId::none) b_.exit(outermost_loop_);
  }

  BlockState begin_boundary(Id label, RegionId exit = RegionId::none) {
    const BlockState outer = state(label);
    state(label).is_boundary = true;
    state(label).reached = false;
    state(label).exit = exit;
    return outer;
  }

  // Restores the block's state from before begin_boundary(). Returns the label if any branch
  // reached it, and otherwise none.
  Id end_boundary(Id label, const BlockState& outer) {
    BlockState& inner = state(label);
    const bool reached = std::exchange(inner.reached, inner.reached || outer.reached);
    inner.is_boundary = outer.is_boundary;
    inner.exit = outer.exit;
    return reached ? label : no_id;
  }

  Value condition_of(Instruction branch) {
    const Value condition = c_.values[branch[1]];
    require(b_.type_of(condition) == ir::Type::boolean, "a condition is not a boolean");
    return condition;
  }

  // Translates a conditional branch. Specialization constants often make the condition constant,
  // and then only one side is emitted.
  void two_way(Id from, Id stop) {
    const Instruction branch = module_.block(from).terminator;
    const ir::Inst condition = b_[condition_of(branch)];
    if (condition.is_constant()) {
      return sequence(take_edge(from, branch[condition.bits() != 0 ? 2 : 3]), stop);
    }
    b_.begin_if(condition);
    sequence(take_edge(from, branch[2]), stop);
    b_.begin_else();
    sequence(take_edge(from, branch[3]), stop);
    b_.end();
  }

  Id selection(Id header, Id merge) {
    const BlockState outer = begin_boundary(merge);
    two_way(header, merge);
    return end_boundary(merge, outer);
  }

  // Translates a conditional branch that has no selection merge: a loop's test, or a conditional
  // break or continue.
  Id conditional_exit(Id from, Id stop) {
    const Instruction branch = module_.block(from).terminator;
    const ir::Inst condition = b_[condition_of(branch)];
    if (condition.is_constant() || branch[2] == branch[3]) {
      return take_edge(from, branch[condition.is_bits(0) ? 3 : 2]);
    }
    const auto leaves = [&](Id to) { return to != stop && state(to).is_boundary; };
    if (!leaves(branch[2]) && !leaves(branch[3])) {
      two_way(from, stop);
      return no_id;
    }
    const bool leaves_if_true = leaves(branch[2]);
    b_.begin_if(condition);
    if (!leaves_if_true) b_.begin_else();
    sequence(take_edge(from, branch[leaves_if_true ? 2 : 3]), no_id);
    b_.end();
    return take_edge(from, branch[leaves_if_true ? 3 : 2]);
  }

  // Loops.

  Id loop(Id header) {
    const Instruction declaration = module_.block(header).merge;
    const Id merge = declaration[1];
    const Id latch = declaration[2];
    const RegionId region = b_.begin_loop();
    const RegionId outer_loop = outermost_loop_;
    if (outer_loop == RegionId::none) outermost_loop_ = region;
    c_.is_in_loop = true;
    const BlockState outer_merge = begin_boundary(merge, region);
    const BlockState outer_header = begin_boundary(header);

    if (latch == header) {
      sequence(block_and_branch(header, header), header);
    } else {
      sequence(loop_body(header, latch), header);
    }
    if (end_boundary(header, outer_header) != no_id) b_.repeat();
    b_.end();
    outermost_loop_ = outer_loop;
    c_.is_in_loop = outer_loop != RegionId::none;
    return end_boundary(merge, outer_merge);
  }

  // Returns the continue target if control reaches it, and otherwise none.
  Id loop_body(Id header, Id latch) {
    const BlockState outer = begin_boundary(latch);
    // The loop's test is emitted outside the block region for `continue`, so that leaving the loop
    // is a plain break.
    Id label = header;
    while (label != no_id && is_plain_test(label, header, latch)) {
      label = block_and_branch(label, latch);
    }
    const bool needs_block = label != no_id && b_.reachable() && continues_early(label, latch);
    if (needs_block) state(latch).exit = b_.begin_block();
    sequence(label == header ? block_and_branch(header, latch) : label, latch);
    if (needs_block) b_.end();
    return end_boundary(latch, outer);
  }

  // Whether the block neither continues the loop early nor contains a construct that could.
  bool is_plain_test(Id label, Id header, Id latch) {
    const Block& block = module_.block(label);
    const Instruction branch = block.terminator;
    if (label != header && (block.merge || state(label).is_boundary)) return false;
    if (branch.op() == SpvOpBranch) return branch[1] != header;
    if (branch.op() != SpvOpBranchConditional) return false;
    const auto stays = [&](Id to) { return !state(to).is_boundary; };
    const auto breaks = [&](Id to) { return to != latch && to != header && !stays(to); };
    return (stays(branch[2]) && breaks(branch[3])) || (breaks(branch[2]) && stays(branch[3]));
  }

  bool continues_early(Id label, Id latch) {
    const uint32_t edges = module_.block(latch).predecessors;
    return edges > 1 || (edges == 1 && sequence_end(label, latch) != std::pair(latch, true));
  }

  // Switches.

  Id switch_construct(Id header, Id merge) {
    const Instruction inst = module_.block(header).terminator;
    const Switch construct{header, merge, selector_of(inst)};
    count_work(inst.size() / 2);
    const BlockState outer = begin_boundary(merge);
    std::vector<Case> cases = cases_of(inst, b_.type_of(construct.selector));
    if (inst[2] == merge && !module_.block(merge).has_phis) {
      state(merge).reached = true;
      cases.pop_back();
    }
    const uint32_t plain_breaks = find_case_ends(cases, merge);
    const size_t case_count = cases.size();
    std::vector<Chain> chains = chains_of(std::move(cases));

    const bool searches =
        chains.size() > most_chains_tested_in_turn && !b_[construct.selector].is_constant();
    // A binary search can miss at many leaves, so the default is emitted once after the search, and
    // the other cases jump past it.
    const bool default_follows = searches && has_default(chains.back());
    const bool in_turn = default_follows || chains.size() != case_count;
    const bool needs_block =
        in_turn || module_.block(merge).predecessors != plain_breaks + direct_edges(header, merge);
    const auto emit = [&](std::span<const Chain> some) {
      in_turn ? chains_in_turn(construct, some) : exclusive_cases(construct, some);
    };

    if (!searches) make_tests_ahead(construct, chains);
    if (needs_block) state(merge).exit = b_.begin_block();
    if (searches) {
      const auto last = chains.end() - (default_follows ? 1 : 0);
      search_chains(b_, c_.locals, construct.selector, {chains.begin(), last}, emit);
      emit({last, chains.end()});
    } else {
      emit(chains);
    }
    if (needs_block) b_.end();
    return end_boundary(merge, outer);
  }

  // Emits the comparisons before the switch's regions, so that other switches on the same selector
  // can share them.
  void make_tests_ahead(const Switch& construct, std::span<const Chain> chains) {
    for (const Chain& chain : chains) {
      for (const Case& one : chain) matches(b_, construct.selector, {&one, 1});
    }
  }

  Value selector_of(Instruction inst) {
    const Value selector = c_.values[inst[1]];
    const ir::Type type = b_.type_of(selector);
    require(type.is_int() && type.is_scalar(), "a selector is not an integer");
    require((type.bits == 64) == (module_.case_words(inst) == 3), "a selector has the wrong size");
    return selector;
  }

  uint32_t direct_edges(Id header, Id target) const {
    const Instruction inst = module_.block(header).terminator;
    uint32_t count = 0;
    for (unsigned word = 2; word < inst.size(); word += module_.case_words(inst))
      count += inst[word] == target ? 1 : 0;
    return count;
  }

  // Records which cases fall through into others. Returns how many end in a plain branch to the
  // merge block.
  uint32_t find_case_ends(std::vector<Case>& cases, Id merge) {
    const auto owns_label = [&](const Case& one) { return !state(one.label).is_boundary; };
    std::vector<Case*> bodies;
    for (Case& one : cases) {
      if (owns_label(one)) bodies.push_back(&one);
    }
    for (const Case* body : bodies) state(body->label).is_boundary = true;
    uint32_t plain_breaks = 0;
    for (Case* body : bodies) {
      state(body->label).is_boundary = false;
      const auto [end, by_branch] = sequence_end(body->label, no_id);
      state(body->label).is_boundary = true;
      body->falls_into = end;
      plain_breaks += end == merge && by_branch ? 1 : 0;
    }
    for (const Case* body : bodies) state(body->label).is_boundary = false;
    for (Case* body : bodies) {
      if (body->falls_into != no_id && state(body->falls_into).is_boundary)
        body->falls_into = no_id;
    }
    return plain_breaks;
  }

  // Emits cases without fall-through as: if (a) {...} else if (b) {...} else {default}
  void exclusive_cases(const Switch& construct, std::span<const Chain> lone_cases) {
    unsigned open_ifs = 0;
    for (const Chain& chain : lone_cases) {
      const ir::Inst condition =
          b_[has_default(chain) ? b_.boolean(true) : matches(b_, construct.selector, chain)];
      if (condition.is_bits(0)) continue;
      if (!condition.is_constant()) {
        b_.begin_if(condition);
        ++open_ifs;
        ++depth_;
      }
      sequence(take_edge(construct.header, chain[0].label), construct.merge);
      if (condition.is_constant()) break;
      b_.begin_else();
    }
    depth_ -= open_ifs;
    for (; open_ifs != 0; --open_ifs) b_.end();
  }

  // Emits cases with fall-through as: if (a) {...} if (a || b) {...; break} if (c) {...; break}
  // Only a selector that matches no other chain reaches the default's chain.
  void chains_in_turn(const Switch& construct, std::span<const Chain> chains) {
    for (const Chain& chain : chains) {
      // Stores the phi values for the edge from the header first. Falling through into a case then
      // overwrites them.
      for (const Case& one : chain) {
        if (!state(one.label).is_boundary) take_edge(construct.header, one.label);
      }
      Value entered = Value::none;
      for (const Case& one : chain) {
        const Value own = one.is_default() ? b_.inot(matches(b_, construct.selector, chain))
                                           : matches(b_, construct.selector, {&one, 1});
        entered = entered == Value::none ? own : b_.ior(entered, own);
        b_.begin_if(entered);
        if (state(one.label).is_boundary) take_edge(construct.header, one.label);
        sequence(one.label, one.falls_into);
        if (one.falls_into == no_id) b_.exit(state(construct.merge).exit);
        b_.end();
      }
    }
  }

  Context& c_;
  ir::Builder& b_;
  const Module& module_;
  std::vector<BlockState> states_;
  std::vector<Id> active_;  // The functions being inlined.
  Call call_;
  uint32_t call_count_ = 0;
  RegionId outermost_loop_ = RegionId::none;
  uint32_t depth_ = 0;
  uint32_t work_ = 0;
};

}  // namespace

void translate_function(Context& context, Id function) {
  Walker(context).inline_function(function, {});
}

}  // namespace genslc::frontend

// The walk over the IR, and the selection of control flow. A `block` of the IR becomes a loop in
// which every path breaks.

#include "backend/gen/select/selection.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/select.h"
#include "backend/gen/select/vec4.h"
#include "backend/gen/support/requirements.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

// Below this much work, leaving early saves less than the two `halt`s cost.
constexpr unsigned work_worth_halting = 24;
// A mask stack holds 15 `if`s. Deeper ones are flattened, and those take one more for each loop.
constexpr unsigned deepest_plain_if = 12;

class Walker {
 public:
  explicit Walker(Selection& selection)
      : s_(selection),
        emit_(selection.emit),
        code_(selection.plan.shader.code),
        uses_(selection.plan.uses) {}

  void run() {
    begin_thread();
    s_.values.begin_arm();
    select_arm(Value{0}, code_.end_value());
    select_end(s_);
  }

 private:
  struct Move {
    Operand to;
    Operand from;  // Null for an undef.
  };
  using Moves = std::vector<Move>;

  void begin_thread() {
    for (unsigned lane = 0; s_.plan.tracks_live_pixels && lane < emit_.simd();
         lane += pixel_group) {
      emit_.unmasked(1, Opcode::not_, gen::flag(s_.flags.dead_pixels.word + lane / pixel_group),
                     pixel_mask(s_, lane));
    }
    if (s_.state.stage == gen::Stage::fragment) prepare_barycentrics(s_);
    if (s_.plan.shader.layout) mask_pushed_registers(s_);
    if (s_.state.compute.shared_bytes != 0 && s_.has(isa::Erratum::shared_memory_index)) {
      const gen::Operand index = gen::arf(gen::Arf::state, gen::Type::uw, 0, 4);
      const Operand given = s_.payload.header().as(gen::Type::uw).element(1);
      Instr& copy = emit_.unmasked(1, Opcode::mov, index, given).instrs()[0];
      copy.order = MemoryOrder::writes;
      copy.hw.switch_thread = true;
    }
    for (const Resource& resource : s_.plan.shader.interface.resources) {
      if (resource.kind == ResourceKind::scratch) prepare_scratch(s_, resource);
    }
  }

  void select_arm(Value first, Value end) {
    for (Value at = first; at < end; at = next(at)) {
      const Inst inst = code_[at];
      if (begins_region(inst)) at = code_[inst.region()].end;
      if (!inst.is_literal() && uses_.is_live(inst) && !s_.form_of(inst).on_demand) select(inst);
    }
  }

  void select_nested_arm(Value marker, Value end) {
    s_.values.begin_arm();
    select_arm(next(marker), end);
    s_.values.end_arm();
  }

  void select(Inst inst) {
    const Op op = inst.op();
    s_.program.location = inst.location();
    if (inst.has(componentwise)) return select_alu(s_, inst);
    if (s_.plan.is_vec4 && vec4::select(s_, inst)) return;
    if (reads_input(op)) return select_input(s_, inst);
    if (inst.has(urb_operation)) return select_urb_access(s_, inst);
    if (inst.has(names_memory)) return select_memory(s_, inst);
    if (is_texture(op)) return select_texture(s_, inst);
    if (is_subgroup(op)) return select_subgroup(s_, inst);
    if (inst.has(names_image)) return select_image(s_, inst);
    switch (op) {
      case Op::if_: return select_if(inst);
      case Op::loop:
      case Op::block: return select_loop(inst);
      case Op::exit: return select_exit(inst);
      case Op::extract: return select_extract(inst);

      case Op::load_system: return select_system_value(s_, inst);
      case Op::barrier:
      case Op::fence: return select_synchronisation(s_, inst);
      case Op::clock: return select_clock(s_, inst);
      case Op::load_target: return select_target_read(s_, inst);
      case Op::demote: return select_demote(inst);
      case Op::terminate: return select_terminate(inst);
      case Op::is_helper: return select_is_helper(inst);
      case Op::param:
      case Op::result:
      case Op::repeat:
      case Op::store_output: return;
      default:
        throw Error::internal(std::string(info(op).name) + " was not lowered", inst.location());
    }
  }

  void select_extract(Inst inst) {
    s_.values.set(inst, s_.values.read_component(inst.operand(0), inst.index()));
  }

  Emitted branch(Opcode opcode, RegionId region, Role role = Role::ordinary) {
    const Emitted emitted = emit_.marker(role, opcode, !s_.plan.divergence.is_uniform(region));
    s_.flags.forget();
    if (opcode == Opcode::if_ || role == Role::loop_begin) ++s_.depth;
    if (opcode == Opcode::endif || opcode == Opcode::while_) --s_.depth;
    return emitted;
  }

  void define_merges(Value marker) {
    for_each_merge(code_, marker, [&](Inst merge) {
      if (uses_.is_live(merge)) s_.values.define(merge);
    });
  }

  Move move_to(Inst merge, Inst value) {
    return {s_.values.read(merge, plain),
            value.is(Op::undef) ? Operand() : s_.values.read_any(value)};
  }

  Moves moves_of(Inst jump) {
    const Region& region = code_[jump.region()];
    Moves moves;
    for_each_merge(code_, jump.is(Op::exit) ? region.end : region.begin, [&](Inst merge) {
      if (uses_.is_live(merge)) moves.push_back(move_to(merge, jump.operand(merge.detail())));
    });
    return moves;
  }

  void emit_move(Move move) {
    if (move.from.is_null()) return emit_.define(move.to);
    const bool is_raw = !move.from.hw.has_modifier() && size_of(move.from.hw.type) == 4;
    const Emitted emitted = is_raw
                                ? emit_.mov(move.to.as(gen::Type::ud), move.from.as(gen::Type::ud))
                                : emit_.mov(move.to, move.from);
    if (!is_raw || move.from.reg == Reg::none || move.from.hw.byte_offset() != 0) return;
    const RegInfo& to = s_.program.regs[move.to.reg];
    const RegInfo& from = s_.program.regs[move.from.reg];
    if (to.bytes != from.bytes || to.masked != from.masked || from.is_fixed() ||
        move.to.is_scalar() != move.from.is_scalar())
      return;
    for (Instr& instr : emitted.instrs()) instr.role = Role::phi_copy;
  }

  void emit_moves(const Moves& moves) {
    for (const Move& move : moves) emit_move(move);
  }

  // The copies to a loop's params happen at once, and one param may be the source of another. So
  // such a source is first copied to a temporary. Coalescing removes that wherever the order
  // allows.
  void emit_repeat(Moves moves) {
    std::erase_if(moves, [](const Move& move) { return move.from == move.to; });
    const auto [first, last] = param_registers_.back();
    for (Move& move : moves) {
      if (move.from.reg < first || move.from.reg >= last || move.from.reg == move.to.reg) continue;
      const Operand aside =
          move.to.is_scalar() ? emit_.scalar(move.to.hw.type) : emit_.per_lane(move.to.hw.type);
      emit_move({aside, move.from});
      move.from = aside;
    }
    emit_moves(moves);
  }

  void select_exit(Inst exit) {
    emit_moves(moves_of(exit));
    if (code_[exit.region()].kind != Op::if_) branch(Opcode::break_, exit.region());
  }

  // The exit of an arm that has nothing else to do.
  std::optional<Inst> lone_exit(Value marker) const {
    for (Value at = next(marker);; at = next(at)) {
      const Inst inst = code_[at];
      if (inst.is(Op::exit)) return inst;
      if (!inst.is_literal() && uses_.is_live(inst) && !s_.form_of(inst).on_demand)
        return std::nullopt;
    }
  }

  // An `if` that only breaks, and the condition on which it does.
  struct Break {
    Inst exit;
    bool if_true;
  };
  std::optional<Break> as_break(Inst begin) const {
    const RegionId id = begin.region();
    if (code_[id].exit_count != 1 || has_live_result(id)) return std::nullopt;
    const std::optional<Inst> then_exit = lone_exit(begin);
    const std::optional<Inst> else_exit = lone_exit(code_[id].otherwise);
    if (!then_exit || !else_exit) return std::nullopt;
    return then_exit->region() == id ? Break{*else_exit, false} : Break{*then_exit, true};
  }

  bool has_live_result(RegionId id) const {
    bool any = false;
    for_each_merge(code_, code_[id].end, [&](Inst result) { any |= uses_.is_live(result); });
    return any;
  }

  void select_if(Inst begin) {
    const RegionId id = begin.region();
    if (const std::optional<Break> jump = as_break(begin)) {
      // Nothing reads a region's results until it ends, so the copies can also run in the lanes
      // that do not break.
      emit_moves(moves_of(jump->exit));
      const Flag flag = s_.flags.test(begin.operand(0), false);
      branch(Opcode::break_, jump->exit.region()).predicate(jump->if_true ? flag : !flag);
      return;
    }

    // If one arm only gives the results, its copies go before the `if`, which then needs no `else`.
    const Region& region = code_[id];
    define_merges(region.end);
    std::array<std::pair<Value, Value>, 2> arms = {
        {{region.begin, region.otherwise}, {region.otherwise, region.end}}};
    const auto only_gives_results = [&](Value marker) {
      const std::optional<Inst> exit = lone_exit(marker);
      return exit && exit->region() == id;
    };
    const bool swaps = !only_gives_results(region.otherwise) && only_gives_results(region.begin);
    if (swaps) std::swap(arms[0], arms[1]);
    const bool has_else = !only_gives_results(arms[1].first);
    if (!has_else) emit_moves(moves_of(*lone_exit(arms[1].first)));

    if (if_depth_ >= deepest_plain_if && s_.has(isa::Feature::mask_stack)) {
      return select_flat_if(begin.operand(0), swaps, std::span(arms).first(has_else ? 2 : 1));
    }
    const Flag flag = s_.flags.test(begin.operand(0), false);
    branch(Opcode::if_, id).predicate(swaps ? !flag : flag);
    ++if_depth_;
    select_nested_arm(arms[0].first, arms[0].second);
    if (has_else) {
      branch(Opcode::else_, id);
      select_nested_arm(arms[1].first, arms[1].second);
    }
    --if_depth_;
    branch(Opcode::endif, id);
  }

  void open_where(Operand truth) {
    const Flag flag = test_register(truth);
    emit_.marker(Role::ordinary, Opcode::if_, true).predicate(flag);
    s_.flags.forget();
  }

  void close() {
    emit_.marker(Role::ordinary, Opcode::endif, true);
    s_.flags.forget();
  }

  Flag test_register(Operand truth) {
    const Flag flag = s_.flags.take();
    emit_.alu(Opcode::cmp, Emitter::discard(gen::Type::d, false), truth, gen::imm_d(0))
        .condition(gen::Condition::ne, flag.word);
    s_.flags.release(flag);
    return flag;
  }

  // An `if` that takes no room on the mask stack: the arm around it is closed first, and opened
  // again afterwards. Each arm gets a boolean that is true in just its lanes.
  void select_flat_if(Inst condition, bool swaps, std::span<const std::pair<Value, Value>> arms) {
    const Operand outer = open_arm_;
    const Operand truth = s_.values.read(condition, plain);
    std::array<Operand, 2> lanes;
    if (!outer.is_null()) close();
    for (size_t i = 0; i < arms.size(); ++i) {
      lanes[i] = emit_.per_lane(gen::Type::d);
      emit_.alu(swaps == (i == 0) ? Opcode::not_ : Opcode::mov, lanes[i], truth);
      if (outer.is_null()) continue;
      const Operand own = std::exchange(lanes[i], emit_.per_lane(gen::Type::d));
      const Flag is_outer = test_register(outer);
      emit_.alu(Opcode::sel, lanes[i], own, gen::imm_d(0)).predicate(is_outer);
    }
    for (size_t i = 0; i < arms.size(); ++i) {
      open_where(open_arm_ = lanes[i]);
      select_nested_arm(arms[i].first, arms[i].second);
      close();
    }
    open_arm_ = outer;
    if (!outer.is_null()) open_where(outer);
  }

  void select_loop(Inst begin) {
    const RegionId id = begin.region();
    const Region& region = code_[id];
    define_merges(region.end);
    const auto first_param = Reg(s_.program.regs.size());
    define_merges(begin);
    param_registers_.emplace_back(first_param, Reg(s_.program.regs.size()));
    for_each_merge(code_, begin, [&](Inst param) {
      if (uses_.is_live(param)) emit_move(move_to(param, param.operand(0)));
    });

    const Operand outer_arm = std::exchange(open_arm_, {});
    branch(Opcode::nop, id, Role::loop_begin);
    s_.values.begin_arm();
    const std::optional<Inst> last_test = closing_test(region);
    select_arm(next(begin), last_test ? *last_test : region.end);
    if (last_test) {
      close_loop_with(*last_test, region);
    } else {
      if (region.repeat != Value::none) emit_repeat(moves_of(code_[region.repeat]));
      branch(Opcode::while_, id);
    }
    s_.values.end_arm();
    param_registers_.pop_back();
    open_arm_ = outer_arm;
  }

  // A result that gets the same value as a param is copied from that param, so that all three can
  // be one register.
  void close_loop_with(Inst test, const Region& loop) {
    const Break jump = *as_break(test);
    const Moves to_params = moves_of(code_[loop.repeat]);
    const auto key_of = [](const Move& move) {
      return std::tuple(move.from.reg, move.from.hw.byte_offset(), move.from.hw.value);
    };
    std::multimap<decltype(key_of({})), Move> by_source;
    for (const Move& move : to_params) by_source.emplace(key_of(move), move);
    Moves from_params;
    for (const Move& move : moves_of(jump.exit)) {
      const auto [first, last] = by_source.equal_range(key_of(move));
      const auto twin = std::find_if(first, last, [&](const auto& other) {
        return other.second.from == move.from && other.second.to.is_scalar() == move.to.is_scalar();
      });
      if (move.from.is_null() || twin == last)
        emit_move(move);
      else
        from_params.push_back({move.to, twin->second.to});
    }
    const Flag flag = s_.flags.test(test.operand(0), false);
    emit_repeat(to_params);
    emit_moves(from_params);
    branch(Opcode::while_, jump.exit.region()).predicate(jump.if_true ? !flag : flag);
  }

  // A break just before the repeat becomes the predicate of the `while`.
  std::optional<Inst> closing_test(const Region& loop) const {
    if (loop.repeat == Value::none) return std::nullopt;
    const Inst repeat = code_[loop.repeat];

    const Inst end = last_before(code_, repeat);
    if (!end.is(Op::end)) return std::nullopt;
    const Inst begin = code_[code_[end.region()].begin];
    if (!begin.is(Op::if_) || !uses_.is_live(begin) || !as_break(begin)) return std::nullopt;
    return begin;
  }

  void halt(Flag where, gen::Predicate how) {
    emit_.marker(Role::ordinary, Opcode::halt, true).predicate(where, how);
    s_.flags.forget();
    s_.has_halted = true;
  }

  // A quad can stop once all four of its pixels are dead.
  void select_demote(Inst inst) {
    s_.flags.kill_where(inst.operand(0));
    if (is_worth_halting(inst)) halt(s_.flags.dead_pixels, gen::Predicate::all4);
  }

  bool is_worth_halting(Value position) const {
    if (!param_registers_.empty()) return true;
    unsigned work = 0;
    for (Value at = next(position); at < code_.end_value() && work < work_worth_halting;
         at = next(at)) {
      const Inst inst = code_[at];
      if (inst.is(Op::demote) && uses_.region_of(inst) == RegionId::none)
        return false;  // That one will halt.
      if (inst.is(Op::loop) || (names_resource(inst.op()) && !inst.is(Op::load_constant)))
        return true;
      work += inst.has(componentwise) && uses_.is_live(inst) ? 1 : 0;
    }
    return work >= work_worth_halting;
  }

  void select_terminate(Inst inst) {
    s_.flags.kill_where(inst.operand(0));
    halt(s_.flags.test(inst.operand(0), false), gen::Predicate::normal);
  }

  void select_is_helper(Inst inst) {
    const Operand truth = s_.values.define(inst);
    emit_.mov(truth, gen::imm_d(0));
    emit_.mov(truth, gen::imm_d(-1)).predicate(s_.flags.dead_pixels).partial();
  }

  Selection& s_;
  Emitter& emit_;
  const Code& code_;
  const Uses& uses_;
  std::vector<std::pair<Reg, Reg>> param_registers_;  // The first and the end, for each open loop.
  unsigned if_depth_ = 0;
  Operand open_arm_;  // The boolean of the flat `if` that is open in the innermost loop.
};

void require_nesting_fits(const Program& program) {
  unsigned loops = 0, ifs = 0;
  for (const Instr& instr : program.code) {
    const Opcode opcode = instr.hw.opcode;
    loops += (instr.role == Role::loop_begin) - (opcode == Opcode::while_);
    ifs += (opcode == Opcode::if_) - (opcode == Opcode::endif);
    if (instr.is_control_flow()) require_stack_room(program.target(), loops, ifs, instr.location);
  }
}

}  // namespace

Selection::Selection(const StagePlan& stage_plan, unsigned simd)
    : plan(stage_plan),
      state(plan.state_for(simd)),
      program(target(), simd, plan.shader.code.size() * (simd == 32 ? 2 : 1) + 32),
      emit(program),
      payload(emit, gen::payload_layout(target(), state, simd), plan.inputs.indexed_push),
      values(*this),
      flags(*this) {
  program.thread_header = payload.header().reg;
  program.is_vec4 = plan.is_vec4;
  if (has(isa::Feature::rounding_control)) program.floats = plan.shader.interface.modes.floats;
  if (!has(isa::Feature::denormal_control)) program.floats.keeps_denormals = 0;
  program.has_exact_mad = plan.is_vec4 && contains(plan.shader.code, [](Inst inst) {
                            return inst.is(Op::ffma) && inst.exact();
                          });
}

Instr& Selection::send_once(const Send& send) {
  const bool may_be_idle = has(isa::Feature::fused_units) && (depth != 0 || has_halted);
  const bool needs_lane =
      may_be_idle && !(send.descriptor_offset.is_null() && is_harmless_when_idle(send.access));
  const Flag enabled = needs_lane ? flags.enabled_lanes() : Flag{};
  Instr& instr = emit.send(send);
  if (needs_lane) instr.hw = instr.hw.predicated(enabled.word, false, gen::any_of(emit.simd()));
  return instr;
}

Program select_instructions(const StagePlan& plan, unsigned simd) {
  Selection selection(plan, simd);
  Walker(selection).run();
  if (selection.has(isa::Feature::mask_stack)) require_nesting_fits(selection.program);
  return std::move(selection.program);
}

}  // namespace genslc::backend

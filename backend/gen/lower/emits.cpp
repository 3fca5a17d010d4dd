// The outputs of a geometry shader. The shader counts its vertices, and gathers their cut or stream
// bits, in local variables. Where the code has no branches, SSA construction turns both into
// constants.

#include <algorithm>

#include "backend/gen/lower/urb.h"
#include "passes/passes.h"

namespace genslc::backend {
namespace {

using namespace passes;

constexpr unsigned word_bits = 32;
constexpr unsigned most_write_dwords = 8;

// The end of the shader ends a strip too, so only a cut that a vertex may follow needs its bit.
uint32_t control_bits_of(const Shader& shader) {
  const bool has_strips = shader.interface.modes.primitive != Primitive::points;
  const Code& code = shader.code;
  const Uses uses(code);
  Value first_cut = Value::none;
  for (Inst inst : code) {
    if (!inst.is(Op::end_primitive) || !has_strips) continue;
    first_cut = std::min<Value>(first_cut, inst);
    for (RegionId id = uses.region_of(inst); id != RegionId::none; id = code[id].parent) {
      if (code[id].kind == Op::loop) first_cut = std::min(first_cut, code[id].begin);
    }
  }
  uint32_t bits = 0;
  for (Inst inst : code) {
    if (!inst.is(Op::emit_vertex)) continue;
    if (inst.index() != 0 && has_strips)
      throw Error::invalid("only points can go to several streams", inst.location());
    bits = std::max(bits, inst.index() != 0 ? 2U : inst.value() > first_cut ? 1U : 0U);
  }
  return bits;
}

class EmitLowerer final : public VertexRewriter {
 public:
  // The local holds the count, then the words of control data.
  EmitLowerer(const Shader& shader, const Context& context, const UrbLayout& layout)
      : VertexRewriter(shader, context, layout),
        state_(layout.geometry_state()),
        local_(shader.locals.size() - 1),
        words_(shader.locals.back().length - 1) {}

  Code lower() {
    for (unsigned i = 0; i <= words_; ++i) set(i, i32(0));
    copy_arm(Value{0});
    for (unsigned first = 0; first < words_; first += most_write_dwords) {
      std::vector<Value> words;
      for (unsigned i = first; i < std::min(first + most_write_dwords, words_); ++i)
        words.push_back(get(1 + i));
      write(state_.control_data_slot() + first / 4, i32(0), std::move(words));
    }
    // For a vec4 thread, the count is given as the offset of a write that has no data.
    if (layout_.is_vec4())
      write(0, get(0), {});
    else
      write(0, i32(0), {get(0)});
    return finish();
  }

 private:
  Value get(unsigned i) { return emit(Op::load_local, Type::i32, {i32(i)}, {local_}); }
  void set(unsigned i, Value value) {
    emit(Op::store_local, Type::none, {i32(i), value}, {local_});
  }

  Value visit(Inst inst) override {
    if (inst.is(Op::store_output)) {
      note_store(inst);
    } else if (inst.is(Op::emit_vertex)) {
      emit_vertex(inst.index());
    } else if (!inst.is(Op::end_primitive)) {
      return copy(inst);
    } else if (modes_.control_bits == 1) {
      set_bits(iadd(get(0), i32(-1)), 1);
    }
    return Value::none;
  }

  // Too many vertices must not overwrite another URB entry.
  void emit_vertex(uint32_t stream) {
    if (!reachable()) return;
    const Value count = get(0);
    begin_if(ult(count, i32(modes_.output_vertices)));
    write_vertex(state_.vertex_slot(0), imul(count, i32(int64_t{2} * state_.vertex_size)));
    if (stream != 0) set_bits(ishl(count, i32(1)), stream);
    set(0, iadd(count, i32(1)));
    end();
    std::ranges::fill(outputs_, Value::none);
  }

  // A cut before any vertex has position -1. In a lone word that marks the 32nd vertex, which could
  // only be the last.
  void set_bits(Value position, uint32_t bits) {
    const Value shifted = ishl(i32(bits), position);
    for (unsigned i = 0; i < words_; ++i) {
      const Value is_here = words_ == 1 ? boolean(true) : ieq(ushr(position, i32(5)), i32(i));
      const Value added = select(is_here, shifted, i32(0));
      set(1 + i, ior(get(1 + i), added));
    }
  }

  gen::GeometryState state_;
  uint32_t local_;
  unsigned words_;
};

// The launch state can hold a constant count, provided that another write can end the thread.
void drop_constant_count(Shader& shader, const Context& context, const UrbLayout& layout) {
  std::array<Value, 2> last_effects = {Value::none, Value::none};
  for (Inst inst : shader.code) {
    if (inst.has(has_effect)) last_effects = {last_effects[1], inst};
  }
  const auto is_write = [&](Value at) {
    return at != Value::none && shader.code[at].is(Op::write_entry);
  };
  if (!std::ranges::all_of(last_effects, is_write)) return;
  const Value count_write = last_effects[1];
  const Inst count = shader.code[count_write].operand(2);
  if (!count.is_constant()) return;

  const unsigned freed = layout.geometry_state().control_data_slot();
  shader.interface.modes.constant_vertex_count = static_cast<int32_t>(count.bits());
  rewrite(shader, context, no_rules, [&](Rewriter& b, Inst inst) {
    if (!inst.is(Op::write_entry)) return b.copy(inst);
    if (inst.value() == count_write) return Value::none;
    std::vector<Value> operands;
    for (Value operand : inst.operands()) operands.push_back(b.map(operand));
    return b.emit(Op::write_entry, Type::none, operands, {inst.index() - freed});
  });
}

}  // namespace

void lower_emits(Shader& shader, const Context& context, const UrbLayout& layout) {
  Modes& modes = shader.interface.modes;
  modes.control_bits = control_bits_of(shader);
  const uint32_t words = (modes.control_bits * modes.output_vertices + word_bits - 1) / word_bits;
  shader.locals.push_back({Type::i32, 1 + words});
  shader.code = EmitLowerer(shader, context, layout).lower();
  promote_locals(shader, context);
  if (!layout.is_vec4()) drop_constant_count(shader, context, layout);
}

}  // namespace genslc::backend

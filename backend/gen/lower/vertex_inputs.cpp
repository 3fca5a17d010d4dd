// The inputs that have an element for each vertex of a patch or primitive. A load is left as it is,
// to be pushed, if its vertex is a constant and its slot is within one chosen range. The others
// become URB reads of one slot each. A vec4 geometry thread has no URB handles, so all of its
// inputs are pushed.

#include <algorithm>
#include <utility>

#include "backend/gen/lower/passes.h"
#include "backend/gen/lower/urb.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

constexpr unsigned pair_dwords = 8;
constexpr unsigned highest_read_offset = 63;
constexpr unsigned most_pushed_patch_pairs = 32;
constexpr unsigned most_pushed_geometry_registers = 48;

unsigned pushable_pairs(const Modes& modes) {
  if (modes.stage == Stage::tess_evaluation) return most_pushed_patch_pairs;
  if (modes.stage == Stage::tess_control || modes.invocations > 1) return 0;
  return most_pushed_geometry_registers / (pair_dwords * modes.input_vertices);
}

class InputLowerer final : public Rewriter {
 public:
  InputLowerer(const Shader& shader, const Context& context, const UrbLayout& layout,
               unsigned most_vertices)
      : Rewriter(shader, context, early | lowering),
        modes_(shader.interface.modes),
        layout_(layout),
        last_vertex_(most_vertices - 1) {
    if (!layout.is_fixed()) choose_window();
  }

 private:
  std::optional<unsigned> constant_place(Inst load) const {
    const Inst vertex = load.operand(0);
    if (!vertex.is_literal() || vertex.bits() > last_vertex_) return std::nullopt;
    return layout_.of_input(load, vertex.bits());
  }

  void choose_window() {
    std::vector<unsigned> pairs;
    for (Inst inst : source_) {
      if (!inst.is(Op::load_vertex_input) || !uses().is_live(inst)) continue;
      const std::optional<unsigned> place = constant_place(inst);
      if (place) pairs.push_back(*place / pair_dwords);
    }
    std::ranges::sort(pairs);
    ptrdiff_t most = 0;
    for (auto first = pairs.begin(); first != pairs.end() && *first <= highest_read_offset;
         ++first) {
      const ptrdiff_t count =
          std::lower_bound(first, pairs.end(), *first + pushable_pairs(modes_)) - first;
      if (count > std::exchange(most, std::max(most, count))) first_pair_ = *first;
    }
  }

  bool is_pushed(unsigned pair) const { return pair - first_pair_ < pushable_pairs(modes_); }

  Value visit(Inst inst) override {
    if (!inst.is(Op::load_vertex_input)) return copy(inst);
    const std::optional<unsigned> first = layout_.of_input(inst, 0);
    if (!first) return constant(inst.type(), 0);
    if (layout_.is_vec4() && modes_.stage == Stage::geometry) {
      return choose(alu(Op::umin, {map(inst.operand(0)), i32(last_vertex_)}), [&](Value at) {
        return emit(Op::load_vertex_input, inst.type(), {at}, inst.immediates());
      });
    }
    const std::optional<unsigned> known = constant_place(inst);
    if (known && is_pushed(*known / pair_dwords)) return copy(inst);

    const Value vertex = alu(Op::umin, {map(inst.operand(0)), i32(last_vertex_)});
    const bool is_in_patch = modes_.stage == Stage::tess_evaluation;
    const Value handle =
        is_in_patch ? emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::patch_handle)})
                    : handle_of(vertex);
    const Value further = is_in_patch ? imul(vertex, i32(layout_.patch_vertex_slots())) : i32(0);
    const Value slot = emit(Op::read_entry, Type::i32.vector(4), {handle, further}, {*first / 4});
    return convert(Op::bitcast, inst.type(), extract(slot, *first % 4));
  }

  // A geometry primitive has too few vertices for indexing registers to pay.
  Value handle_of(Value vertex) {
    const auto own_handle = [&](Value at) { return emit(Op::own_input_handle, Type::i32, {at}); };
    if (modes_.stage == Stage::geometry && modes_.invocations == 1)
      return choose(vertex, own_handle);
    if (modes_.stage == Stage::tess_control && layout_.has_patch_per_lane())
      return own_handle(vertex);
    return emit(Op::input_handle, Type::i32, {vertex});
  }

  // `of_vertex` takes only a constant, so a variable vertex becomes a chain of selects.
  Value choose(Value vertex, auto&& of_vertex) {
    if ((*this)[vertex].is_literal()) return of_vertex(vertex);
    Value chosen = of_vertex(i32(0));
    for (unsigned i = 1; i <= last_vertex_; ++i) {
      const Value is_chosen = ieq(vertex, i32(i));
      chosen = select(is_chosen, of_vertex(i32(i)), chosen);
    }
    return chosen;
  }

  const Modes& modes_;
  const UrbLayout& layout_;
  unsigned last_vertex_;
  unsigned first_pair_ = 0;
};

// A vertex number that is out of range must still find a handle, and stay inside the URB entry.
unsigned most_input_vertices(const Modes& modes, const PipelineKey& key) {
  if (modes.stage == Stage::geometry) return modes.input_vertices;
  return modes.stage == Stage::tess_control ? key.most_patch_vertices() : gen::max_patch_vertices;
}

}  // namespace

bool lower_urb_access(Shader& shader, const Context& context, const isa::Target& target,
                      const PipelineKey& key, unsigned first_varying_slot) {
  const Stage stage = shader.stage();
  const UrbLayout layout(shader, target, first_varying_slot);
  if (!is_pre_rasterization(stage) || (stage == Stage::vertex && !layout.is_vec4())) return false;
  if (stage == Stage::tess_control) {
    if (shader.interface.modes.primitive == Primitive::unknown)
      place_levels_at_run_time(shader, context);
    lower_patch_outputs(shader, context, layout);
  } else if (stage == Stage::geometry) {
    const bool allocates = target.has(isa::Feature::geometry_allocates_vertices);
    (allocates ? lower_allocating_emits : lower_emits)(shader, context, layout);
  } else if (layout.is_vec4()) {
    lower_vertex_outputs(shader, context, layout);
  }
  if (stage != Stage::vertex)
    shader.code =
        InputLowerer(shader, context, layout, most_input_vertices(shader.interface.modes, key))
            .run();
  return true;
}

}  // namespace genslc::backend

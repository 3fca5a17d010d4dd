// The outputs of a tessellation control shader. Stores are held back until the next branch or
// barrier. Stores to one slot, or to two neighbouring slots, can then share a send, and a load of a
// held value needs no send.

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "backend/gen/lower/urb.h"
#include "ir/state_uniforms.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

// A shader that does not write both is not meant for quads, even if its domain is unknown.
bool has_both_inner_levels(const Interface& interface) {
  return std::ranges::any_of(interface.outputs, [](const Varying& output) {
    return output.builtin == Builtin::tess_level_inner && output.location == 1;
  });
}

bool may_have_equal_spacing(const Modes& modes) {
  return modes.spacing == Spacing::equal || modes.spacing == Spacing::unknown;
}

class PatchWriter final : public Rewriter {
 public:
  PatchWriter(Shader& shader, const Context& context, const UrbLayout& layout)
      : Rewriter(shader, context, early | lowering),
        interface_(shader.interface),
        layout_(layout),
        vertices_(shader.interface.modes.output_vertices),
        raises_levels_(layout.raises_inner_levels() && has_both_inner_levels(shader.interface) &&
                       (!layout.is_fixed() || may_have_equal_spacing(shader.interface.modes))) {
    for (unsigned slot = 0; slot < gen::patch_header::slots; ++slot) occupied_[slot] = 0xF;
    for (const Varying& output : shader.interface.outputs) {
      for (unsigned c = 0; c < output.type.rows; ++c) {
        if (const auto place = layout.in_patch(output, c, 0))
          occupied_[*place / 4] |= 1 << *place % 4;
      }
    }
  }

  // A thread has the same number of lanes whatever the size of the patch. Unused lanes duplicate
  // the last invocation, unless that would change a result. That costs less than a branch around
  // the shader.
  Code lower() {
    const bool has_spares = vertices_ % layout_.invocations_per_thread() != 0;
    const bool masks_spares =
        has_spares && contains(source_, [&](Inst inst) {
          return is_subgroup(inst.op()) || (writes_resource(inst.op()) &&
                                            shader_.resource(inst).kind != ResourceKind::scratch);
        });
    invocation_ = system_value(layout_.has_patch_per_lane() ? SystemValue::patch_thread
                                                            : SystemValue::invocation_id);
    if (masks_spares) {
      begin_if(ult(invocation_, i32(vertices_)));
    } else if (vertices_ == 1) {
      invocation_ = i32(0);
    } else if (has_spares) {
      invocation_ = alu(Op::umin, {invocation_, i32(vertices_ - 1)});
    }
    copy_arm(Value{0});
    flush();
    if (masks_spares) end();
    if (has_scattered_levels_ && reachable()) raise_levels_at_end();
    if (layout_.is_vec4() && reachable()) release_inputs();
    return finish();
  }

 private:
  Value system_value(SystemValue value) {
    return emit(Op::load_system, Type::i32, {}, {uint32_t(value)});
  }

  // The first thread releases the input vertices' URB entries, once the other threads have
  // finished.
  void release_inputs() {
    const unsigned per_thread = layout_.invocations_per_thread();
    const bool is_alone = vertices_ <= per_thread;
    if (!is_alone) {
      emit(Op::barrier, Type::none, {});
      begin_if(ult(invocation_, i32(per_thread)));
    }
    const unsigned inputs = shader_.interface.modes.input_vertices;
    if (inputs == 0) release_in_a_loop();
    for (unsigned first = 0; first < inputs; first += 2) {
      std::vector<Value> handles;
      for (unsigned vertex = first; vertex < std::min(first + 2, inputs); ++vertex)
        handles.push_back(emit(Op::input_handle, Type::i32, {i32(vertex)}));
      emit(Op::release_entries, Type::none, handles);
    }
    if (!is_alone) end();
  }

  // A patch has at least one vertex.
  void release_in_a_loop() {
    const Value count = load_patch_size(*this, interface_);
    const RegionId loop = begin_loop();
    const Value vertex = param(i32(0));
    emit(Op::release_entries, Type::none, {emit(Op::input_handle, Type::i32, {vertex})});
    const Value following = iadd(vertex, i32(1));
    begin_if(alu(Op::uge, {following, count}));
    exit(loop);
    end();
    repeat(std::array{following});
    end();
  }

  // `number` is the slot as it would be for vertex 0, or a slot of the patch itself.
  struct Slot {
    Value vertex;
    unsigned number;
    auto operator<=>(const Slot&) const = default;
  };
  struct Waiting {
    std::array<Value, 4> values = {Value::none, Value::none, Value::none, Value::none};
    unsigned mask = 0;
  };

  Slot outer_levels() { return {i32(0), gen::patch_header::slots - 1}; }
  Slot own_inner_levels() { return {i32(0), layout_.is_fixed() ? 0 : gen::patch_header::slots}; }
  unsigned own_inner_dword(unsigned level) const {
    return layout_.is_fixed() ? gen::patch_header::inner_dword(gen::Domain::quads, level) : level;
  }

  // Levels that are stored together can be raised at once.
  void raise_waiting_levels() {
    const auto mask_of = [&](Slot slot) {
      const auto found = waiting_.find(slot);
      return found == waiting_.end() ? 0 : found->second.mask;
    };
    const unsigned stored = mask_of(outer_levels()) | mask_of(own_inner_levels()) << 4;
    if (stored == 0b11'1111 && !layout_.is_fixed())
      give_inner_levels();
    else
      has_scattered_levels_ |= stored != 0;
  }

  // Any thread may have written any level. All of them then work out the same values.
  void raise_levels_at_end() {
    emit(Op::barrier, Type::none, {});
    give_inner_levels();
    flush();
  }

  // Rule W13. By the specification, an inner level of 1 counts as just over 1 if any other level is
  // above 1. The tessellator gets that wrong, so this raises the level for it. Equal spacing rounds
  // it up to 2.
  void give_inner_levels() {
    constexpr double just_over_one = 1 + 0x1p-16;  // In the tessellator's fixed point.
    const Spacing spacing = shader_.interface.modes.spacing;
    const auto level = [&](Slot slot, unsigned dword) {
      return convert(Op::bitcast, Type::f32, load(slot, dword));
    };
    std::array inner = {level(own_inner_levels(), own_inner_dword(0)),
                        level(own_inner_levels(), own_inner_dword(1))};
    if (may_have_equal_spacing(shader_.interface.modes)) {
      Value largest = fmax(inner[0], inner[1]);
      for (unsigned i = 0; i < 4; ++i) largest = fmax(largest, level(outer_levels(), i));
      const Value raised = f32(spacing == Spacing::equal ? 2 : just_over_one);
      const Value least = select(flt(f32(1), largest), raised, f32(1));
      for (Value& one : inner) one = fmax(one, least);
    }
    Waiting& header = waiting_[{i32(0), 0}] = {{i32(0), i32(0)}, 0xF};
    for (unsigned i = 0; i < 2; ++i)
      header.values[gen::patch_header::inner_dword(gen::Domain::quads, i)] = inner[i];
  }

  void before(Inst inst) override {
    if (inst.has(structural) || inst.is(Op::barrier) || orders_outputs(inst)) flush();
  }

  // The URB serves its messages in order, so the stores only have to be sent.
  static bool orders_outputs(Inst inst) {
    return inst.is(Op::fence) && (inst.index() & patch_memory) != 0;
  }

  Value visit(Inst inst) override {
    if (inst.is(Op::load_system) && inst.index() == uint32_t(SystemValue::invocation_id))
      return invocation_;
    if (orders_outputs(inst) && inst.index() == patch_memory) return Value::none;
    const bool is_store = inst.is(Op::store_patch_output);
    if (!is_store && !inst.is(Op::load_patch_output)) return copy(inst);
    const auto place = layout_.in_patch(shader_.interface.outputs[inst.index()], inst.detail(), 0);
    if (!place) return is_store ? Value::none : constant(inst.type(), 0);

    const Value vertex = map(inst.operand(0));
    const Slot slot{vertex == invocation_ ? vertex : alu(Op::umin, {vertex, i32(vertices_ - 1)}),
                    *place / 4};
    const unsigned dword = *place % 4;
    if (may_alias(slot, dword)) flush();
    if (!is_store) return convert(Op::bitcast, inst.type(), load(slot, dword));
    waiting_[slot].values[dword] = map(inst.operand(1));
    waiting_[slot].mask |= 1 << dword;
    return Value::none;
  }

  bool may_alias(Slot slot, unsigned dword) const {
    return std::ranges::any_of(waiting_, [&](const auto& entry) {
      const auto& [other, waiting] = entry;
      return other.number == slot.number && other.vertex != slot.vertex &&
             (waiting.mask >> dword & 1) != 0;
    });
  }

  std::vector<Value> address_of(Slot slot) {
    return {system_value(layout_.has_patch_per_lane() ? SystemValue::output_handle
                                                      : SystemValue::patch_handle),
            imul(slot.vertex, i32(layout_.patch_vertex_slots()))};
  }

  Value load(Slot slot, unsigned dword) {
    const auto stored = waiting_.find(slot);
    if (stored != waiting_.end() && stored->second.values[dword] != Value::none)
      return stored->second.values[dword];
    const auto [loaded, is_new] = loaded_.try_emplace(slot);
    if (is_new)
      loaded->second = emit(Op::reread_entry, Type::i32.vector(4), address_of(slot), {slot.number});
    return extract(loaded->second, dword);
  }

  bool is_whole(const std::pair<const Slot, Waiting>& entry) {
    return entry.second.mask == occupied_[entry.first.number];
  }

  void flush() {
    if (raises_levels_) raise_waiting_levels();
    for (auto entry = waiting_.begin(); entry != waiting_.end(); ++entry) {
      const Slot slot = entry->first;
      const uint32_t mask = is_whole(*entry) ? 0 : entry->second.mask;
      std::vector<Value> operands = address_of(slot);
      const auto append = [&](const Waiting& waiting, unsigned count) {
        for (Value value : std::span(waiting.values).first(count))
          operands.push_back(value != Value::none ? value : undef(Type::i32));
      };
      const auto next = std::next(entry);
      if (mask == 0 && !layout_.is_vec4() && next != waiting_.end() && is_whole(*next) &&
          next->first == Slot{slot.vertex, slot.number + 1})
        append(std::exchange(entry, next)->second, 4);
      append(entry->second, std::bit_width(entry->second.mask));
      emit(Op::write_entry, Type::none, operands, {slot.number, mask});
    }
    waiting_.clear();
    loaded_.clear();
  }

  Interface& interface_;
  const UrbLayout& layout_;
  unsigned vertices_;
  bool raises_levels_;
  Value invocation_ = Value::none;
  bool has_scattered_levels_ = false;
  std::map<unsigned, unsigned> occupied_;  // The dwords of each slot that hold something.
  std::map<Slot, Waiting> waiting_;
  std::map<Slot, Value> loaded_;
};

}  // namespace

void lower_patch_outputs(Shader& shader, const Context& context, const UrbLayout& layout) {
  shader.code = PatchWriter(shader, context, layout).lower();
}

}  // namespace genslc::backend

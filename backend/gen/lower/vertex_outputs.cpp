// Turns the stores to the outputs of a vertex into URB writes.

#include "backend/gen/lower/urb.h"

namespace genslc::backend {
namespace {

using namespace passes;
namespace vue = gen::vue;

class OutputLowerer final : public VertexRewriter {
 public:
  OutputLowerer(const Shader& shader, const Context& context, const UrbLayout& layout)
      : VertexRewriter(shader, context, layout) {}

  Code lower() {
    copy_arm(Value{0});
    if (!reachable()) return finish();
    if (layout_.target().has(isa::Feature::setup_kernel)) {
      divide_by_w();
      pack_header();
    }
    write_vertex(0, i32(0));
    return finish();
  }

 private:
  Value visit(Inst inst) override {
    if (!inst.is(Op::store_output)) return copy(inst);
    note_store(inst);
    return Value::none;
  }

  void divide_by_w() {
    const auto position =
        std::span(outputs_).subspan(size_t{4} * vue::position_slot_of(layout_.target()), 4);
    const auto ndc = std::span(outputs_).subspan(size_t{4} * vue::ndc_slot, 4);
    if (position[3] == Value::none) return;
    ndc[3] = alu(Op::frcp, {position[3]});
    for (unsigned i = 0; i < 3; ++i) {
      if (position[i] != Value::none) ndc[i] = fmul(position[i], ndc[3]);
    }
  }

  void pack_header() {
    constexpr double most_eighths = (1 << vue::packed_point_size_bits) - 1;
    Value& header = outputs_[vue::point_size_component];
    Value packed = i32(0);
    if (header != Value::none) {
      const Value eighths = alu(Op::fmin, {fmul(header, f32(8)), f32(most_eighths)});
      packed = ishl(convert(Op::f2u, Type::i32, eighths), i32(vue::packed_point_size_shift));
    }
    for (const Varying& output : shader_.interface.outputs) {
      if (output.builtin != Builtin::clip_distance) continue;
      const unsigned place = layout_.in_vertex(output, 0).value();
      if (outputs_[place] == Value::none) continue;
      const Value flag = i32(1 << (place - 4 * vue::clip_distance_slot_of(layout_.target())));
      packed = select(alu(Op::flt, {outputs_[place], f32(0)}), ior(packed, flag), packed);
    }
    header = packed;
  }
};

}  // namespace

VertexRewriter::VertexRewriter(const Shader& shader, const Context& context,
                               const UrbLayout& layout)
    : Rewriter(shader, context, early | lowering),
      modes_(shader.interface.modes),
      layout_(layout),
      outputs_(size_t{4} * layout.output_vertex_slots(), Value::none) {}

void VertexRewriter::note_store(Inst store) {
  const auto place = layout_.in_vertex(shader_.interface.outputs[store.index()], store.detail());
  if (place && !store.operand(0).is(Op::undef)) outputs_[*place] = map(store.operand(0));
}

std::vector<Value> VertexRewriter::dwords_of(DwordRun run) {
  std::vector<Value> dwords;
  for (size_t i = run.first; i < run.end; ++i)
    dwords.push_back(outputs_[i] != Value::none ? outputs_[i] : i < 4 ? i32(0) : undef(Type::i32));
  return dwords;
}

void VertexRewriter::write(unsigned slot, Value further, std::vector<Value> dwords) {
  const Value handle = emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::output_handle)});
  dwords.insert(dwords.begin(), {handle, further});
  emit(Op::write_entry, Type::none, dwords, {slot});
}

void VertexRewriter::write_vertex(unsigned slot, Value further) {
  for (const DwordRun run : layout_.vertex_writes(outputs_))
    write(slot + run.first / 4, further, dwords_of(run));
}

void lower_vertex_outputs(Shader& shader, const Context& context, const UrbLayout& layout) {
  shader.code = OutputLowerer(shader, context, layout).lower();
}

}  // namespace genslc::backend

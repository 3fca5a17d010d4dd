// The outputs of a geometry shader on a target where each vertex needs a URB entry of its own. The
// thread must say how many primitives it has before it gets the first URB entry, and must mark the
// last vertex of a strip as it writes it. So the vertices are kept in local arrays until the end of
// the shader. Where the code has no branches, later passes remove those arrays.

#include <algorithm>

#include "backend/gen/lower/urb.h"
#include "backend/gen/support/requirements.h"
#include "isa/gen/messages.h"
#include "passes/passes.h"

namespace genslc::backend {
namespace {

using namespace passes;
using Header = gen::BlockUrbMessage;

// The locals, counted from the first that this pass adds.
enum Store : uint8_t { counters, strip_flags, dwords };
// In `counters`.
enum Counter : uint8_t { vertices, strips, is_in_strip, counter_count };

std::vector<unsigned> written_places(const Shader& shader, const UrbLayout& layout) {
  std::vector<unsigned> places;
  for (Inst inst : shader.code) {
    if (!inst.is(Op::store_output) || inst.operand(0).is(Op::undef)) continue;
    const auto place = layout.in_vertex(shader.interface.outputs[inst.index()], inst.detail());
    if (place && std::ranges::count(places, *place) == 0) places.push_back(*place);
  }
  return places;
}

class EmitBuffer final : public VertexRewriter {
 public:
  EmitBuffer(const Shader& shader, const Context& context, const UrbLayout& layout,
             std::vector<unsigned> places)
      : VertexRewriter(shader, context, layout),
        places_(std::move(places)),
        first_local_(shader.locals.size() - places_.size() - dwords) {}

  Code lower() {
    for (Counter counter : {vertices, strips, is_in_strip}) set(counter, i32(0));
    copy_arm(Value{0});
    if (!reachable()) return finish();
    if (has_strips()) end_strip();
    write_vertices();
    return finish();
  }

 private:
  bool has_strips() const { return modes_.primitive != Primitive::points; }
  Value load(unsigned store, Value index) {
    return emit(Op::load_local, Type::i32, {index}, {first_local_ + store});
  }
  void store(unsigned store, Value index, Value value) {
    emit(Op::store_local, Type::none, {index, value}, {first_local_ + store});
  }
  Value get(Counter counter) { return load(counters, i32(counter)); }
  void set(Counter counter, Value value) { store(counters, i32(counter), value); }

  Value visit(Inst inst) override {
    if (inst.is(Op::store_output))
      note_store(inst);
    else if (inst.is(Op::emit_vertex))
      keep_vertex();
    else if (!inst.is(Op::end_primitive))
      return copy(inst);
    else if (has_strips())
      end_strip();
    return Value::none;
  }

  void keep_vertex() {
    if (!reachable()) return;
    const Value count = get(vertices);
    begin_if(ult(count, i32(modes_.output_vertices)));
    for (unsigned i = 0; i < places_.size(); ++i) {
      const Value value = outputs_[places_[i]];
      if (value != Value::none)
        store(dwords + i, count, convert(Op::bitcast, Type::i32, value));
      else if (places_[i] < 4)
        store(dwords + i, count, i32(0));
    }
    if (has_strips()) {
      const uint32_t kind = modes_.primitive == Primitive::lines ? Header::of_line_strips
                                                                 : Header::of_triangle_strips;
      store(strip_flags, count,
            select(ieq(get(is_in_strip), i32(0)), i32(kind | Header::starts_strip), i32(kind)));
      set(is_in_strip, i32(1));
    }
    set(vertices, iadd(count, i32(1)));
    end();
    std::ranges::fill(outputs_, Value::none);
  }

  void end_strip() {
    if (!reachable()) return;
    begin_if(ine(get(is_in_strip), i32(0)));
    const Value last = iadd(get(vertices), i32(-1));
    store(strip_flags, last, ior(load(strip_flags, last), i32(Header::ends_strip)));
    set(strips, iadd(get(strips), i32(1)));
    set(is_in_strip, i32(0));
    end();
  }

  void write_vertices() {
    const Value count = get(vertices);
    const Value first = emit(Op::first_entry, Type::i32, {has_strips() ? get(strips) : count});
    const RegionId loop = begin_loop();
    const Value index = param(i32(0));
    const Value handle = param(first);
    begin_if(alu(Op::uge, {index, count}));
    exit(loop, {&handle, 1});
    end();
    const Value next_handle = fill(handle, index);
    repeat(std::array{iadd(index, i32(1)), next_handle});
    emit(Op::fill_entry, Type::i32, {end()[0], i32(0)}, {0, 1});
  }

  Value fill(Value handle, Value index) {
    for (unsigned i = 0; i < places_.size(); ++i) outputs_[places_[i]] = load(dwords + i, index);
    const Value flags = has_strips()
                            ? load(strip_flags, index)
                            : i32(Header::of_points | Header::starts_strip | Header::ends_strip);
    const std::vector<DwordRun> runs = layout_.vertex_writes(outputs_);
    for (const DwordRun& run : runs) {
      std::vector<Value> operands = dwords_of(run);
      operands.insert(operands.begin(), {handle, flags});
      handle = emit(Op::fill_entry, Type::i32, operands,
                    {uint32_t(run.first / 4), &run == &runs.back()});
    }
    return handle;
  }

  std::vector<unsigned> places_;  // Each has a local, with an element for each vertex.
  uint32_t first_local_;
};

}  // namespace

void lower_allocating_emits(Shader& shader, const Context& context, const UrbLayout& layout) {
  const auto refuse = [&](std::string_view feature, Location location) {
    require(layout.target(), isa::Feature::tessellation_stages, feature, location);
  };
  if (shader.interface.modes.invocations > 1) refuse("several geometry invocations", {});
  for (Inst inst : shader.code) {
    if (inst.is(Op::emit_vertex) && inst.index() != 0) refuse("vertex streams", inst.location());
  }
  std::vector<unsigned> places = written_places(shader, layout);
  shader.locals.push_back({Type::i32, counter_count});
  shader.locals.insert(shader.locals.end(), 1 + places.size(),
                       {Type::i32, std::max(shader.interface.modes.output_vertices, 1U)});
  shader.code = EmitBuffer(shader, context, layout, std::move(places)).lower();
  promote_locals(shader, context);
  if (unroll_loops(shader, context)) promote_locals(shader, context);
  lower_locals(shader, context);
}

}  // namespace genslc::backend

// The tessellation levels lie in the patch header in an order that depends on the domain. A control
// stage that is compiled without knowing the domain reads it from a uniform. It is laid out for
// quads, and this pass moves the levels that the other domains want elsewhere: isolines have the
// first two outer levels the other way round, and triangles have their inner level where quads have
// the fourth outer one.

#include <algorithm>
#include <utility>

#include "backend/gen/lower/urb.h"
#include "ir/state_uniforms.h"

namespace genslc::backend {
namespace {

using namespace passes;

// The outer levels are 0 to 3, and the inner ones 4 and 5.
using Level = unsigned;
constexpr Level fourth_outer = 3, first_inner = 4, level_count = 6;

std::optional<Level> level_of(const Shader& shader, Inst inst) {
  if (!inst.is(Op::load_patch_output) && !inst.is(Op::store_patch_output)) return std::nullopt;
  const Varying& output = shader.interface.outputs[inst.index()];
  if (output.builtin != Builtin::tess_level_outer && output.builtin != Builtin::tess_level_inner)
    return std::nullopt;
  const Level level =
      output.location + (output.builtin == Builtin::tess_level_inner ? first_inner : 0);
  return level < level_count ? std::optional(level) : std::nullopt;
}

// Stores wait until the next branch or barrier. Two that share a dword then need only a select.
class LevelPlacer final : public Rewriter {
 public:
  LevelPlacer(Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering),
        interface_(shader.interface),
        has_fourth_outer_(
            contains(source_, [&](Inst inst) { return level_of(shader, inst) == fourth_outer; })) {
    waiting_.fill(Value::none);
  }

  Code place() {
    copy_arm(Value{0});
    flush();
    return finish();
  }

 private:
  void before(Inst inst) override {
    if (inst.has(structural) || inst.is(Op::barrier) || inst.is(Op::fence) ||
        (inst.is(Op::load_patch_output) && level_of(shader_, inst)))
      flush();
  }

  Value visit(Inst inst) override {
    const std::optional<Level> level = level_of(shader_, inst);
    if (!level) return copy(inst);
    if (inst.is(Op::store_patch_output)) return waiting_[*level] = map(inst.operand(1));
    if (*level > 1) return copy(inst);
    const Value other = emit(Op::load_patch_output, Type::f32, {i32(0)}, output_of(*level ^ 1));
    const Value own = copy(inst);
    return select(has_domain(Primitive::lines), other, own);
  }

  void flush() {
    std::array<Value, level_count> levels = waiting_;
    waiting_.fill(Value::none);
    share_dword(0, Primitive::lines, levels[1], levels[0]);
    share_dword(1, Primitive::lines, levels[0], levels[1]);
    if (has_fourth_outer_) {
      share_dword(fourth_outer, Primitive::triangles, levels[first_inner], levels[fourth_outer]);
    } else {
      store(fourth_outer, levels[first_inner]);
    }
    for (const Level level : {2U, first_inner, first_inner + 1}) store(level, levels[level]);
  }

  // The dword of `place` gets one value in that domain, and another elsewhere. Either may be none.
  void share_dword(Level place, Primitive domain, Value there, Value elsewhere) {
    if (there == Value::none && elsewhere == Value::none) return;
    const Value is_there = has_domain(domain);
    if (there != Value::none && elsewhere != Value::none)
      return store(place, select(is_there, there, elsewhere));
    begin_if(is_there);
    store(place, there);
    begin_else();
    store(place, elsewhere);
    end();
  }

  void store(Level level, Value value) {
    if (value != Value::none)
      emit(Op::store_patch_output, Type::none, {i32(0), value}, output_of(level));
  }

  Value has_domain(Primitive domain) {
    return ieq(load_state_integer(*this, interface_, patch_domain_uniform),
               i32(static_cast<int64_t>(domain)));
  }

  Immediates output_of(Level level) {
    const bool is_inner = level >= first_inner;
    const Builtin builtin = is_inner ? Builtin::tess_level_inner : Builtin::tess_level_outer;
    const auto location = static_cast<int32_t>(is_inner ? level - first_inner : level);
    std::vector<Varying>& outputs = interface_.outputs;
    auto found = std::ranges::find_if(outputs, [&](const Varying& output) {
      return output.builtin == builtin && output.location == location;
    });
    if (found == outputs.end())
      found = outputs.insert(found, {.builtin = builtin, .location = location, .per_patch = true});
    return {static_cast<uint32_t>(found - outputs.begin())};
  }

  Interface& interface_;
  bool has_fourth_outer_;
  std::array<Value, level_count> waiting_;
};

}  // namespace

void place_levels_at_run_time(Shader& shader, const Context& context) {
  shader.code = LevelPlacer(shader, context).place();
}

}  // namespace genslc::backend

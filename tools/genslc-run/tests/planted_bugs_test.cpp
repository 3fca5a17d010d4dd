// Mutation tests of `genslc-run --check`, which is useful only if it notices wrong code. Each test
// damages a correct object in one way, as a faulty compiler might, and expects the check to fail.

#include <gmock/gmock.h>

#include "ir/text.h"
#include "tools/genslc-run/check/check.h"

namespace genslc::tools {
namespace {

using backend::CompiledStage;
using gen::Instruction;
using gen::Opcode;

const driver::Input pipeline[] = {{{"a.vert", R"(#version 450
  layout(binding = 0) uniform U { mat4 transform; };
  layout(location = 0) in vec4 position;
  layout(location = 0) out vec4 smooth_part;
  layout(location = 1) flat out ivec2 flat_part;
  void main() {
    gl_Position = transform * position;
    smooth_part = position;
    flat_part = ivec2(gl_VertexIndex + 3, position.x > 0.5);
  })"}},
                                  {{"a.frag", R"(#version 450
  layout(binding = 1) uniform sampler2D image;
  layout(binding = 2) uniform V { vec4 gain; };
  layout(location = 0) in vec4 smooth_part;
  layout(location = 1) flat in ivec2 flat_part;
  layout(location = 0) out vec4 color;
  layout(location = 1) out int steps;
  void main() {
    color = texture(image, smooth_part.xy) * gain;
    color.x = clamp(color.x * 9.0 - smooth_part.z, 0.0, 1.0);
    int n = int(gl_FragCoord.x) + flat_part.y;
    for (steps = flat_part.x; n > 1; ++steps) n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
    steps = steps << (int(gl_FragCoord.y) & 7);
  })"}}};

class PlantedBug : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    driver::Diagnostics diagnostics;
    const auto modules = driver::to_spirv(pipeline, {}, diagnostics).value();
    source = driver::to_ir(modules, {}, diagnostics).value();
    correct = driver::to_object(source, {}, diagnostics).value();
  }

  CompiledStage& vertex() { return object_.stages[0]; }
  CompiledStage& fragment() { return object_.stages[1]; }
  Verdict verdict() const { return check_object(object_, source.shaders, {}); }
  void expect_caught() const { EXPECT_EQ(verdict().kind, Verdict::Kind::fail) << verdict().reason; }

  // Damages the last instruction that `is_victim` matches. Only the widest kernel is changed, so
  // every test also shows that the check runs each width.
  void plant(CompiledStage& stage, auto is_victim, auto damage) {
    std::vector<uint8_t>& code = stage.kernels.back().code;
    std::vector<Instruction> instructions = gen::decode(*object_.target, code).instructions;
    const auto victim = std::find_if(instructions.rbegin(), instructions.rend(), is_victim);
    ASSERT_NE(victim, instructions.rend());
    damage(*victim);
    code = gen::assemble(*object_.target, instructions);
    expect_caught();
  }

  static auto is(Opcode opcode) {
    return [opcode](const Instruction& in) { return in.opcode == opcode; };
  }
  static auto sends_to(gen::Unit unit) {
    return [unit](const Instruction& in) { return in.message.unit == unit; };
  }

  static inline driver::ImportedPipeline source;
  static inline driver::Object correct;
  driver::Object object_ = correct;
};

TEST_F(PlantedBug, NoneAtAllPasses) {
  const Verdict result = verdict();
  EXPECT_EQ(result.kind, Verdict::Kind::pass) << result.reason;
  EXPECT_EQ(result.executed, 1.0);
}

TEST_F(PlantedBug, SwappedOperands) {
  const auto shifts_by_register = [](const Instruction& in) {
    return in.opcode == Opcode::shl && in.src[1].is_grf();
  };
  plant(fragment(), shifts_by_register, [](Instruction& in) { std::swap(in.src[0], in.src[1]); });
}

TEST_F(PlantedBug, WrongJump) {
  plant(fragment(), is(Opcode::while_), [](Instruction& in) { in.jip += 1; });
}

TEST_F(PlantedBug, ClobberedRegister) {
  plant(vertex(), is(Opcode::mad),
        [](Instruction& in) { in.dst.offset += isa::default_target().registers.bytes; });
}

TEST_F(PlantedBug, WrongMessageLength) {
  plant(fragment(), sends_to(gen::Unit::sampler), [](Instruction& in) {
    in.message.descriptor -= 2 << 20;  // Shortens the response by two registers.
  });
}

TEST_F(PlantedBug, WrongComparison) {
  plant(vertex(), is(Opcode::cmp), [](Instruction& in) { in.condition = gen::Condition::ne; });
}

TEST_F(PlantedBug, LostSaturate) {
  plant(
      fragment(), [](const Instruction& in) { return in.saturate; },
      [](Instruction& in) { in.saturate = false; });
}

TEST_F(PlantedBug, StrayNegation) {
  plant(vertex(), is(Opcode::mad), [](Instruction& in) { in.src[1].negate ^= true; });
}

TEST_F(PlantedBug, InvertedPredicate) {
  plant(
      fragment(), [](const Instruction& in) { return in.predicate != gen::Predicate::none; },
      [](Instruction& in) { in.invert_predicate ^= true; });
}

TEST_F(PlantedBug, MissingInstruction) {
  plant(fragment(), is(Opcode::pln), [](Instruction& in) { in = {}; });
}

TEST_F(PlantedBug, FlatInputInterpolated) {
  fragment().state.fragment.flat_mask ^= ~0U;
  expect_caught();
}

TEST_F(PlantedBug, PushConstantsFromTheWrongOffset) {
  vertex().layout.push_ranges.at(0).offset += 32;
  expect_caught();
}

TEST_F(PlantedBug, PayloadThatDisagreesWithTheState) {
  fragment().state.fragment.uses_w ^= true;
  expect_caught();
}

// The shader also discards helper invocations, because it is unspecified whether they vote once
// their whole quad is dead.
TEST(PlantedInTheIr, TerminateAsDemote) {
  const driver::Input shader[] = {{{"a.frag", R"(#version 450
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(location = 0) out uvec4 color;
    void main() {
      if (gl_HelperInvocation || (int(gl_FragCoord.x) & 1) == 1) discard;
      color = subgroupBallot(true);
    })"}}};
  driver::Diagnostics diagnostics;
  const auto modules = driver::to_spirv(shader, {}, diagnostics).value();
  const driver::ImportedPipeline source = driver::to_ir(modules, {}, diagnostics).value();
  const auto verdict_with = [&](std::string_view operation) {
    driver::ImportedPipeline compiled = source;
    std::string text = ir::print(source.shaders[0]);
    compiled.shaders[0] = ir::parse(text.replace(text.find("terminate"), 9, operation));
    return check_object(driver::to_object(compiled, {}, diagnostics).value(), source.shaders, {});
  };
  EXPECT_EQ(verdict_with("terminate").kind, Verdict::Kind::pass);
  EXPECT_EQ(verdict_with("demote").kind, Verdict::Kind::fail);
}

}  // namespace
}  // namespace genslc::tools

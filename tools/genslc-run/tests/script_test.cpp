#include "tools/genslc-run/script/script.h"

#include <gmock/gmock.h>

#include "tools/genslc-run/check/check.h"

namespace genslc::tools {
namespace {

using Kind = Verdict::Kind;

Verdict run(const std::string& commands, const RunSettings& settings = {}) {
  return run_script({"a.shader_test",
                     "[require]\nSIZE 8 8\n[fragment shader]\n"
                     "uniform vec4 c; void main() { gl_FragColor = c; }\n[test]\n"
                     "uniform vec4 c 0 1 0 1\ndraw rect -1 -1 1 2\n" +
                         commands},
                    settings);
}

TEST(Script, AProbePassesOnlyIfEveryPixelMatches) {
  EXPECT_EQ(run("probe rect rgba (0, 0, 4, 8) (0, 1, 0, 1)").kind, Kind::pass);
  const Verdict verdict = run("probe all rgb 0 1 0");
  EXPECT_EQ(verdict.kind, Kind::fail);
  EXPECT_EQ(verdict.reason, "line 8: pixel (4, 0) is 0.000 0.000 0.000, not 0.000 1.000 0.000");
}

TEST(Script, AnUnknownCommandIsASkipAndABrokenOneAFailure) {
  EXPECT_EQ(run("polygon mode GL_FRONT GL_LINE").kind, Kind::skip);
  EXPECT_EQ(run("probe rgb 0 0 zero").kind, Kind::fail);
  EXPECT_EQ(run("link error").kind, Kind::fail);
}

TEST(Script, AQueryMustMatch) {
  EXPECT_EQ(run("verify program_query GL_ACTIVE_UNIFORM_BLOCKS 0").kind, Kind::pass);
  EXPECT_EQ(run("verify program_query GL_ACTIVE_UNIFORM_BLOCKS 1").kind, Kind::fail);
  EXPECT_EQ(run("uniform float 7 1").reason, "line 8: no uniform has the location 7");
}

TEST(Script, AnUndefinedColourFailsOnlyIfAColourIsProbed) {
  const std::string script =
      "[require]\nSIZE 8 8\n[fragment shader]\nvoid main() { vec4 c; gl_FragColor = c; }\n"
      "[test]\ndraw rect -1 -1 2 2\n";
  EXPECT_EQ(run_script({"a.shader_test", script}, {}).kind, Kind::pass);
  EXPECT_THAT(run_script({"a.shader_test", script + "probe rgb 0 0 0 0 0"}, {}).reason,
              testing::HasSubstr("is undefined"));
}

// The script's GLSL section would draw red, so passing shows that the SPIR-V section ran.
TEST(Script, RunsSpirvThatNamesNothing) {
  const Verdict verdict = run_script({"a.shader_test", R"([require]
SIZE 8 8
[vertex shader passthrough]
[fragment shader specializations]
float 3 0.5
[fragment shader spirv]
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginLowerLeft
OpDecorate %out Location 0
OpDecorate %loose Location 4
OpDecorate %blue SpecId 3
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 20
OpDecorate %block Binding 2
%void = OpTypeVoid
%Main = OpTypeFunction %void
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%zero = OpConstant %int 0
%one = OpConstant %int 1
%blue = OpSpecConstant %float 0
%Pair = OpTypeStruct %float %float
%Block = OpTypeStruct %float
%Out = OpTypePointer Output %vec4
%LoosePair = OpTypePointer UniformConstant %Pair
%LooseFloat = OpTypePointer UniformConstant %float
%UniformBlock = OpTypePointer Uniform %Block
%UniformFloat = OpTypePointer Uniform %float
%out = OpVariable %Out Output
%loose = OpVariable %LoosePair UniformConstant
%block = OpVariable %UniformBlock Uniform
%main = OpFunction %void None %Main
%entry = OpLabel
%second = OpAccessChain %LooseFloat %loose %one
%red = OpLoad %float %second
%member = OpAccessChain %UniformFloat %block %zero
%green = OpLoad %float %member
%color = OpCompositeConstruct %vec4 %red %green %blue %blue
OpStore %out %color
OpReturn
OpFunctionEnd
[fragment shader]
void main() { gl_FragColor = vec4(1, 0, 0, 1); }
[test]
uniform float 4 1.0
uniform float 5 0.25
block binding 2
block offset 20
uniform float any 0.75
verify program_query GL_ACTIVE_UNIFORMS 3
verify program_interface_query GL_UNIFORM_BLOCK any GL_BUFFER_DATA_SIZE 32
draw rect -1 -1 2 2
probe all rgb 0.25 0.75 0.5
)"},
                                     {});
  EXPECT_EQ(verdict.kind, Kind::pass) << verdict.reason;
}

TEST(Script, SamplesFromTheBaseLevel) {
  const Verdict verdict = run_script({"a.shader_test", R"([require]
SIZE 8 8
[fragment shader]
#version 430
uniform sampler2D s;
out vec4 color;
void main() { color = vec4(texelFetch(s, ivec2(0), 0).rgb, 0.25 * textureQueryLevels(s)); }
[test]
texture miptree 0
texparameter 2D base_level 1
texparameter 2D max_level 2
draw rect -1 -1 2 2
probe all rgba 0 1 0 0.5
)"},
                                     {});
  EXPECT_EQ(verdict.kind, Kind::pass) << verdict.reason;
}

TEST(Script, TracesOnePixel) {
  unsigned steps = 0;
  RunSettings settings;
  settings.simulator.trace = {.position = {1, 1},
                              .on_step = [&](const sim::TraceStep&) { ++steps; }};
  run("", settings);
  EXPECT_GT(steps, 0);
}

TEST(Check, AWrongLaneOfASubgroupIsCaught) {
  const auto imported = [](const std::string& lane) {
    const driver::Input shader{{"a.comp", R"(#version 450
      #extension GL_KHR_shader_subgroup_shuffle : require
      layout(local_size_x = 36) in;
      layout(binding = 0) buffer B { uint values[]; };
      void main() {
        values[gl_GlobalInvocationID.x] = subgroupShuffleXor(gl_LocalInvocationIndex, )" +
                                              lane + "); }"}};
    driver::Diagnostics diagnostics;
    return driver::to_ir(driver::to_spirv({&shader, 1}, {}, diagnostics).value(), {}, diagnostics)
        .value();
  };
  driver::Diagnostics diagnostics;
  const driver::Object object = driver::to_object(imported("1"), {}, diagnostics).value();
  EXPECT_EQ(check_object(object, imported("1").shaders, {}).kind, Kind::pass);
  EXPECT_EQ(check_object(object, imported("2").shaders, {}).kind, Kind::fail);
}

TEST(Check, AShaderThatGivesOnlyNanProvesNothing) {
  const Verdict verdict = check_file({"a.vert", R"(#version 450
    layout(location = 0) in vec4 p; void main() { gl_Position = sqrt(-1.0 - p * p); })"},
                                     {});
  EXPECT_EQ(verdict.kind, Kind::skip) << verdict.reason;
}

}  // namespace
}  // namespace genslc::tools

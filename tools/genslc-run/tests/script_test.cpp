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

TEST(Script, TracesOnePixel) {
  unsigned steps = 0;
  RunSettings settings;
  settings.simulator.trace = {.position = {1, 1},
                              .on_step = [&](const sim::TraceStep&) { ++steps; }};
  run("", settings);
  EXPECT_GT(steps, 0);
}

TEST(Check, AShaderThatGivesOnlyNanProvesNothing) {
  const Verdict verdict = check_file({"a.vert", R"(#version 450
    layout(location = 0) in vec4 p; void main() { gl_Position = sqrt(-1.0 - p * p); })"},
                                     {});
  EXPECT_EQ(verdict.kind, Kind::skip) << verdict.reason;
}

}  // namespace
}  // namespace genslc::tools

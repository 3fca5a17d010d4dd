#include <gmock/gmock.h>

#include "driver/assembly.h"
#include "driver/compiler.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;

struct Result {
  std::string text;  // The assembly, or the error.
  std::optional<i915::Usage> usage;
};

Result compile_for_i915(const std::string& source, std::vector<std::string> disabled = {}) {
  const Input inputs[] = {{{"a.frag", source}}};
  Options options;
  options.pipeline = {
      .target = isa::find_target("i915"), .disabled = std::move(disabled), .validate = true};
  Diagnostics diagnostics;
  const std::optional<Object> object = compile(inputs, options, diagnostics);
  if (!object) return {diagnostics.at(0).text()};
  const Object stored = read_object(write_object(*object));
  return {object_assembly(stored), stored.i915->usage};
}

// The body starts on line 4.
std::string shader(const std::string& body) {
  return "#version 120\nuniform sampler2D s; uniform vec4 j, k; uniform mat4 m; varying vec4 u, "
         "v;\n"
         "void main() {\n" +
         body + "\n}\n";
}

i915::Usage usage_of(const std::string& body) {
  return compile_for_i915(shader(body)).usage.value();
}

TEST(I915, PacksVectorsAndDotProducts) {
  EXPECT_EQ(usage_of("gl_FragColor = clamp(u.wzyx * -v + k, 0.0, 1.0);").alu, 1);
  EXPECT_EQ(usage_of("gl_FragColor = vec4(u.xy * v.xy, v.z, 1.0);").alu, 1);
  EXPECT_EQ(usage_of("gl_FragColor = vec4(dot(u.xy, v.xy) + k.x);").alu, 1);
  EXPECT_EQ(usage_of("gl_FragColor = vec4(normalize(u.xyz), 0.0);").alu, 3);
  EXPECT_EQ(usage_of("gl_FragColor = m * u;").alu, 4);
}

TEST(I915, LeavesWorkOnUniformsToTheCpu) {
  const std::string source = shader("gl_FragColor = u * sin(j) * (m * k);");
  EXPECT_EQ(compile_for_i915(source).usage->alu, 1);
  EXPECT_GT(compile_for_i915(source, {"hoist-uniforms"}).usage->alu, 10);
}

TEST(I915, PlacesVaryingsWhereTheSamplerWantsThem) {
  const Result result =
      compile_for_i915(shader("gl_FragColor = texture2D(s, u.wz) * texture2DProj(s, v.xyz);"));
  EXPECT_THAT(result.text, HasSubstr("// T0: u.w u.z"));
  EXPECT_THAT(result.text, HasSubstr("TEXLDP"));
  EXPECT_EQ(result.usage->alu, 1);
  EXPECT_EQ(result.usage->phases, 1);
}

TEST(I915, SamplesStraightIntoTheColor) {
  EXPECT_EQ(usage_of("gl_FragColor = texture2D(s, u.xy);").alu, 0);
  const std::string texel = "vec4 t = texture2D(s, u.xy);\n";
  EXPECT_EQ(usage_of(texel + "gl_FragColor = vec4(t.rgb, exp2(t.r));").alu, 1);
  EXPECT_EQ(usage_of(texel + "gl_FragColor = vec4(vec3(dot(t.rgb, k.rgb)), t.a);").alu, 1);
}

TEST(I915, SpreadsMoreSamplesThanTemporariesOverPhases) {
  const i915::Usage usage = usage_of(
      "vec4 sum = vec4(0); for (int i = 0; i < 24; ++i) sum += texture2D(s, u.xy + k.xy * "
      "float(i));"
      "gl_FragColor = sum;");
  EXPECT_EQ(usage.texture, 24);
  EXPECT_EQ(usage.phases, 3);
}

TEST(I915, ShowsWhichLimitIsPassed) {
  const std::string body =
      "vec4 c = u; for (int i = 0; i < 5; ++i) c = texture2D(s, c.xy); gl_FragColor = c;";
  EXPECT_THAT(compile_for_i915(shader(body)).text, HasSubstr("5/4 phases (over)"));
}

TEST(I915, NamesTheLineOfWhatItCannotDo) {
  EXPECT_THAT(compile_for_i915(shader("gl_FragColor = dFdx(u);")).text,
              HasSubstr("a.frag:4: error: not supported: derivatives on i915"));
  EXPECT_THAT(
      compile_for_i915(shader("vec4 c = u;\nwhile (c.x < k.x) c *= v;\ngl_FragColor = c;")).text,
      HasSubstr("a.frag:5: error: not supported: a loop"));
}

TEST(I915, AnAssemblyProgramFitsOnlyWithSetCompare) {
  std::string program = "!!ARBfp1.0\nTEMP r, is_negative;\nMOV r, fragment.texcoord[0];\n";
  for (int i = 0; i < 40; ++i)
    program += "SLT is_negative, r, 0;\nCMP r, -is_negative, r.yzwx, fragment.texcoord[1];\n";
  program += "MOV result.color, r;\nEND\n";
  EXPECT_EQ(compile_for_i915(program).usage.value().alu, 40);
  EXPECT_THAT(compile_for_i915(program, {"set-compare"}).text,
              HasSubstr("80/64 ALU instructions (over)"));
}

}  // namespace
}  // namespace genslc::driver

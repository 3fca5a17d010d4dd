#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "driver/compiler.h"

namespace genslc::driver {
namespace {

using frontend::Dialect;
using frontend::Linkage;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Messages = std::vector<std::string>;

struct Shader {
  std::string name, declarations, body;
};

class Link : public testing::Test {
 protected:
  // The declarations of a shader start on line 2. One with no body has no main().
  Messages link(const std::vector<Shader>& shaders) {
    std::vector<Input> inputs;
    for (const auto& [name, declarations, body] : shaders) {
      const std::string entry = body.empty() ? "" : "void main() { " + body + " }\n";
      inputs.push_back(
          {.source = {name, "#version " + version + "\n" + declarations + "\n" + entry},
           .linkage = linkage});
    }
    Diagnostics diagnostics;
    const bool has_linked = compile(inputs, options, diagnostics).has_value();
    EXPECT_EQ(has_linked, std::ranges::none_of(diagnostics, &Diagnostic::is_error));
    Messages messages;
    for (const Diagnostic& diagnostic : diagnostics) messages.push_back(diagnostic.text());
    return messages;
  }

  // A vertex shader that runs `write`, and a fragment shader whose colour is `read`.
  Messages pair(const std::string& outputs, const std::string& write, const std::string& inputs,
                const std::string& read) {
    const std::string output = version.ends_with("es") ? " out highp vec4 result;"
                                                       : " layout(location = 0) out vec4 result;";
    return link({{"a.vert", outputs, write + "; gl_Position = vec4(0.0);"},
                 {"b.frag", inputs + (is_old() ? "" : output),
                  (is_old() ? "gl_FragColor" : "result") + (" = vec4(" + read + ");")}});
  }
  Messages declare(const std::string& vertex, const std::string& fragment) {
    return pair(vertex, "", fragment, "1.0");
  }
  Messages objects(const std::string& first, const std::string& second) {
    return link({{"a.vert", first, "gl_Position = vec4(0.0);"}, {"b.vert", second, ""}});
  }

  bool is_old() const { return version < "300"; }

  std::string version = "430";
  Options options{.glsl = {.dialect = Dialect::opengl}};
  Linkage linkage = Linkage::neighbours;
};

auto error(const std::string& place, const std::string& words) {
  return ElementsAre(
      testing::AllOf(testing::StartsWith(place + ": error: cannot link: "), HasSubstr(words)));
}

auto warning(const std::string& place, const std::string& words) {
  return ElementsAre(testing::AllOf(testing::StartsWith(place + ": warning: "), HasSubstr(words)));
}

TEST_F(Link, NamesAMisspeltInputAndTheOutputThatWasMeant) {
  EXPECT_THAT(
      pair("out vec4 colour;", "colour = vec4(1)", "\nin vec4 color;", "color"),
      ElementsAre("b.frag:3: error: cannot link: 'color' is read, but the vertex shader has "
                  "no such output; it has 'colour', which nothing reads"));
}

TEST_F(Link, AnInputThatIsNeverReadNeedsNoOutput) {
  EXPECT_THAT(declare("", "in vec4 color; vec4 uncalled() { return color; }"), IsEmpty());
}

TEST_F(Link, NamesBothDeclarations) {
  EXPECT_THAT(
      declare("\n\nout vec4 v;", "in vec3 v;"),
      ElementsAre(
          "b.frag:2: error: cannot link: 'v' has type vec3 here, but type vec4 at a.vert:4"));
}

TEST_F(Link, FindsTheDeclarationThatThePreprocessorKeeps) {
  EXPECT_THAT(
      declare("out vec4 v;",
              "#if 0\nin vec4 v;\n#else\nfloat f(float v) { return v; }\nin vec2 v;\n#endif\n"),
      error("b.frag:6", "'v'"));
}

TEST_F(Link, FindsADeclarationInAnInclude) {
  const std::string folder = testing::TempDir();
  std::ofstream(folder + "link_test.h") << "// Inputs.\nin vec2 v;\n";
  options.glsl.include_directories = {folder};
  for (const char* number : {"150", "430"}) {
    version = number;
    EXPECT_THAT(declare("out vec4 v;", "#include <link_test.h>\n"),
                error(folder + "link_test.h:2", "'v'"));
    EXPECT_THAT(declare("out vec2 v, w;", "#include <link_test.h>\nin vec3 w;"),
                error("b.frag:3", "'w'"));
  }
  std::filesystem::remove(folder + "link_test.h");
}

TEST_F(Link, AnUnwrittenOutputIsAnErrorOnlyBeforeGlsl130) {
  version = "120";
  EXPECT_THAT(pair("varying vec4 v;", "", "varying vec4 v;", "v"),
              error("b.frag:2", "never writes it"));
  version = "130";
  EXPECT_THAT(pair("out vec4 v;", "", "in vec4 v;", "v"), warning("b.frag:3", "'v' is read"));
}

TEST_F(Link, LaterVersionsAskLessOfQualifiers) {
  struct Case {
    std::string qualifier, last_strict, first_lenient;
  };
  for (const auto& [qualifier, last_strict, first_lenient] :
       {Case{"invariant", "410", "420"}, {"sample", "420", "430"}, {"flat", "430", "440"}}) {
    version = last_strict;
    EXPECT_THAT(declare(qualifier + " out vec4 v;", "in vec4 v;"),
                error("b.frag:2", "'" + qualifier + "' at a.vert:2"));
    version = first_lenient;
    EXPECT_THAT(declare(qualifier + " out vec4 v;", "in vec4 v;"), IsEmpty());
  }
}

TEST_F(Link, ThePragmaMakesEveryOutputInvariant) {
  version = "120";
  EXPECT_THAT(
      declare("#pragma STDGL invariant(all)\nvarying float v;", "invariant varying float v;"),
      IsEmpty());
  EXPECT_THAT(declare("#if 0\n#pragma STDGL invariant(all)\n#endif\nvarying float v;",
                      "invariant varying float v;"),
              error("b.frag:2", "'invariant'"));
}

TEST_F(Link, LocationsMatchBeforeNames) {
  EXPECT_THAT(pair("layout(location = 1) out vec4 a;", "a = vec4(1)",
                   "layout(location = 1) in vec4 b;", "b"),
              IsEmpty());
  EXPECT_THAT(declare("layout(location = 1) out vec4 a;", "layout(location = 1) in vec2 b;"),
              error("b.frag:2", "'b' has type vec2 here, but 'a' has type vec4"));
  EXPECT_THAT(declare("layout(location = 1) out vec4 a;", "layout(location = 2) in vec4 a;"),
              error("b.frag:2", "'location = 2'"));
}

TEST_F(Link, BlocksMatchByTheirNamesAndMembers) {
  EXPECT_THAT(declare("out B { vec4 a; } x;", "in B { vec4 a; } y;"), IsEmpty());
  EXPECT_THAT(declare("out B { vec4 a; };", "in B {\nvec3 a; };"),
              error("b.frag:3", "'B.a' has type vec3"));
  EXPECT_THAT(declare("out B { vec4 a, b; };", "in B { vec4 b, a; };"),
              error("b.frag:2", "'b' as member 1"));
  EXPECT_THAT(declare("out B { vec4 a; } x[2];", "in B { vec4 a; } y;"),
              error("b.frag:2", "type B[2]"));
}

const std::string points = " layout(points) in; layout(points, max_vertices = 1) out;";

TEST_F(Link, AGeometryInputHasOneMoreDimension) {
  EXPECT_THAT(
      link({{"a.vert", "out float v[2];", ";"}, {"b.geom", "in float v[][2];" + points, ";"}}),
      IsEmpty());
  EXPECT_THAT(link({{"a.vert", "out float v[1];", ";"}, {"b.geom", "in float v[];" + points, ";"}}),
              error("b.geom:2", "type float for each vertex here, but type float[1]"));
}

TEST_F(Link, OnlyTheFirstStreamReachesTheFragmentShader) {
  EXPECT_THAT(link({{"a.geom", "layout(stream = 1) out vec4 v;" + points, "v = vec4(1);"},
                    {"b.frag", "in vec4 v; out vec4 c;", "c = v;"}}),
              error("b.frag:2", "'stream = 1'"));
}

TEST_F(Link, ColoursAreInterpolatedAlikeOnBothSides) {
  version = "130";
  const auto colors = [&](const std::string& output, const std::string& input) {
    return pair(output, "gl_FrontColor = vec4(1)", input, "gl_Color");
  };
  EXPECT_THAT(colors("flat out vec4 gl_FrontColor;", "flat in vec4 gl_Color;"), IsEmpty());
  EXPECT_THAT(colors("out vec4 gl_FrontColor;", ""), IsEmpty());
  EXPECT_THAT(colors("", "flat in vec4 gl_Color;"),
              error("b.frag:2", "'gl_FrontColor' has no interpolation"));
  EXPECT_THAT(colors("smooth out vec4 gl_FrontColor;", ""), error("b.frag:3", "'smooth'"));
}

TEST_F(Link, TheBuiltinBlockIsRedeclaredOnBothSidesOrNeither) {
  const Shader reader{"b.geom", points, "gl_Position = gl_in[0].gl_Position; EmitVertex();"};
  EXPECT_THAT(link({{"a.vert", "out gl_PerVertex { vec4 gl_Position; };", "gl_Position = vec4(0);"},
                    reader}),
              error("b.geom:3", "only gl_Position at a.vert:2"));
  const Shader writer{"a.vert", "", "gl_Position = vec4(0);"};
  EXPECT_THAT(link({writer, reader}), IsEmpty());
  linkage = Linkage::separable_program;
  EXPECT_THAT(
      link({writer, reader}),
      testing::Contains(HasSubstr(
          "a.vert:3: error: cannot link: a separable program must redeclare 'out gl_PerVertex'")));
  const auto after = [&](const std::string& head, const std::string& tail) {
    return link(
        {{"a.vert", head + " gl_PerVertex { vec4 gl_Position; };" + tail, writer.body}, reader});
  };
  const auto lacks_output = testing::Contains(testing::AllOf(
      testing::StartsWith("a.vert"), HasSubstr("must redeclare 'out gl_PerVertex'")));
  EXPECT_THAT(after("#define OUT out\nOUT", ""), testing::Not(lacks_output));
  EXPECT_THAT(after("#if 0\nout", "\n#endif"), lacks_output);
}

TEST_F(Link, UniformsAgreeEvenIfUnused) {
  EXPECT_THAT(declare("uniform int u;", "uniform uint u;"), error("b.frag:2", "type uint"));
  EXPECT_THAT(declare("uniform int u = 1;", "uniform int u = 2;"),
              error("b.frag:2", "initial value"));
  EXPECT_THAT(declare("uniform int u = 1;", "uniform int u;"), IsEmpty());
  EXPECT_THAT(declare("layout(binding = 1) uniform sampler2D t;", "uniform sampler2D t;"),
              IsEmpty());
  EXPECT_THAT(declare("layout(binding = 1) uniform sampler2D t;",
                      "layout(binding = 0) uniform sampler2D t;"),
              error("b.frag:2", "'binding = 0'"));
  EXPECT_THAT(declare("uniform U { layout(row_major) mat4 m; };", "uniform U { mat4 m; };"),
              error("b.frag:2", "'U.m'"));
  EXPECT_THAT(
      declare("layout(std140) buffer S { float f; };", "layout(std430) buffer S { float f; };"),
      error("b.frag:2", "'std430'"));
}

TEST_F(Link, UniformLocationsDoNotOverlap) {
  const std::string array = "layout(location = 2) uniform float a[3];";
  EXPECT_THAT(declare(array, "layout(location = 4) uniform float b;"),
              error("b.frag:2", "which 'a' at a.vert:2 takes"));
  EXPECT_THAT(declare(array, "layout(location = 5) uniform float b;" + array), IsEmpty());
}

TEST_F(Link, NamesTheVariableWhoseLocationIsTaken) {
  EXPECT_THAT(
      declare("layout(location = 0) out vec4 a[2];\nlayout(location = 1) out vec4 b[3];", ""),
      ElementsAre(
          testing::ContainsRegex("^a.vert:3: error: .*location 1, in the declaration of 'b'$")));
}

TEST_F(Link, Es100ComparesOnlyThePrecisionOfUsedUniforms) {
  const std::string high = "uniform highp float u;", medium = "uniform mediump float u;";
  version = "100";
  EXPECT_THAT(pair(high, "", medium, "u"), IsEmpty());
  EXPECT_THAT(pair(high, "gl_PointSize = u", medium, "u"), error("b.frag:2", "'mediump'"));
  version = "300 es";
  EXPECT_THAT(declare(high, medium), error("b.frag:2", "'mediump'"));
}

TEST_F(Link, OldVertexShadersWriteThePosition) {
  version = "130";
  EXPECT_THAT(link({{"a.vert", "", ";"}, {"b.frag", "", ";"}}), error("a.vert:3", "'gl_Position'"));
  EXPECT_THAT(link({{"a.vert", "", ";"}}), IsEmpty());
}

TEST_F(Link, OnlyAWholeProgramNeedsAVertexShaderOrAWorkgroupSize) {
  const std::vector<Shader> later_stages = {{"a.geom", points, ";"}, {"b.frag", "", ";"}};
  EXPECT_THAT(link(later_stages), IsEmpty());
  EXPECT_THAT(link({{"a.comp", "", ";"}}), IsEmpty());
  linkage = Linkage::program;
  EXPECT_THAT(link(later_stages), error("a.geom:3", "needs a vertex shader"));
  EXPECT_THAT(link({{"a.comp", "", ";"}}), error("a.comp:3", "'local_size_x'"));
}

TEST_F(Link, SeparateProgramsHaveNoLinkErrors) {
  linkage = Linkage::separate;
  EXPECT_THAT(declare("out vec4 v; uniform int u;", "in vec3 v; uniform float u;"), IsEmpty());
}

TEST_F(Link, TheObjectsOfAStageShareTheirGlobals) {
  EXPECT_THAT(objects("float g = 1.0;", "float g = 1.0;"), IsEmpty());
  EXPECT_THAT(objects("float g = 1.0;", "float g = 2.0;"),
              error("b.vert:2", "another at a.vert:2"));
  EXPECT_THAT(objects("uniform float u; float g = u;", "uniform float u; float g = u;"),
              error("b.vert:2", "must be constant"));
  EXPECT_THAT(objects("float g;", "uniform float g;"), error("b.vert:2", "'uniform' here"));
  EXPECT_THAT(objects("out float a[3];", "out float a[]; void f() { a[2] = 1.0; }"), IsEmpty());
  EXPECT_THAT(objects("out float a[3];", "out float a[]; void f() { a[3] = 1.0; }"),
              error("b.vert:2", "float[4] by its highest index"));
}

TEST_F(Link, TheObjectsOfAStageShareTheirLayouts) {
  EXPECT_THAT(link({{"a.geom", points, ";"}, {"b.geom", "layout(max_vertices = 2) out;", ""}}),
              error("b.geom:2", "'max_vertices = 2' contradicts 'max_vertices = 1' at a.geom:2"));
  EXPECT_THAT(link({{"a.geom", points, ";"}, {"b.geom", "in vec4 v[2];", ""}}),
              error("b.geom:2", "'v' has 2 vertices"));
  EXPECT_THAT(link({{"a.geom", "layout(points) in; layout(points) out;", ";"}}),
              error("a.geom:3", "max_vertices"));
  const Shader upper{"a.frag", "layout(origin_upper_left) in vec4 gl_FragCoord;", ";"};
  EXPECT_THAT(link({upper, {"b.frag", "void f() {}", ""}}), IsEmpty());
  EXPECT_THAT(link({upper, {"b.frag", "float f() { return gl_FragCoord.x; }", ""}}),
              error("b.frag:2", "must be redeclared"));
}

class VulkanLink : public Link {
 protected:
  VulkanLink() {
    version = "450";
    options.glsl.dialect = Dialect::vulkan;
  }

  Messages pass(const std::string& output, const std::string& input) {
    return pair("layout(location = 0) out " + output + " v;", "v = " + output + "(gl_VertexIndex)",
                "layout(location = 0) flat in " + input + " v;", "v.x");
  }
};

TEST_F(VulkanLink, WarnsOfAnInputThatNothingWrites) {
  EXPECT_THAT(pair("layout(location = 0) out vec4 v;", "v = vec4(1)",
                   "layout(location = 1) in vec4 v;", "v"),
              warning("b.frag:3", "'v' is read, but the stage before does not write it"));
}

TEST_F(VulkanLink, WarnsOnlyOfTheMembersThatAreRead) {
  const std::string output = "layout(location = 0) out B { vec4 a, b; };",
                    input = "layout(location = 0) in B { vec4 a, b; };";
  EXPECT_THAT(pair(output, "a = vec4(1)", input, "a"), IsEmpty());
  EXPECT_THAT(pair(output, "a = vec4(1)", input, "a + b"), warning("b.frag:3", "'B.b'"));
}

TEST_F(VulkanLink, ComparesTypes) {
  EXPECT_THAT(pass("vec3", "vec3"), IsEmpty());
  EXPECT_THAT(pass("vec3", "ivec3"), error("b.frag:3", "'v'"));
  EXPECT_THAT(pass("vec3", "vec4"), warning("b.frag:3", "'v'"));
  EXPECT_THAT(pass("uint", "int"), warning("b.frag:2", "'v' has type int here, but type uint"));
}

TEST_F(VulkanLink, AnOutputMayBeLongerFromVulkan13On) {
  EXPECT_THAT(pass("vec4", "vec2"), warning("b.frag:3", "maintenance4"));
  options.glsl.vulkan_minor_version = 3;
  EXPECT_THAT(pass("vec4", "vec2"), IsEmpty());
}

TEST_F(VulkanLink, ABindingHasOneKindOfDescriptor) {
  EXPECT_THAT(
      pair("layout(binding = 1) uniform U { float u; };", "gl_PointSize = u",
           "layout(binding = 1) uniform sampler2D t;", "texture(t, vec2(0))"),
      warning("b.frag:3",
              "'t' at set 0, binding 1 is a texture or sampler here, but a uniform buffer"));
}

}  // namespace
}  // namespace genslc::driver

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>
#include <spirv-tools/optimizer.hpp>

#include "frontend/glsl/compiler.h"
#include "frontend/spirv/binary.h"
#include "ir/interpreter.h"
#include "ir/validate.h"

namespace genslc::frontend {
namespace {

using ir::Stage;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::Field;
using testing::HasSubstr;

SpirvModule spirv_of(Stage stage, const std::string& text, const GlslOptions& options = {}) {
  Diagnostics diagnostics;
  auto module = compile_glsl(stage, {{{"test", text}}}, options, diagnostics);
  if (!module) throw std::runtime_error(diagnostics.front().text());
  return *module;
}

ir::Shader imported(const SpirvModule& module) {
  ir::Shader shader = import_spirv(module.words, module.import_options);
  ir::validate(shader);
  return shader;
}

ir::Shader imported(Stage stage, const std::string& text) {
  return imported(spirv_of(stage, text));
}

// Returns "line: message", or "accepted".
std::string refusal(Stage stage, const std::string& text) try {
  imported(stage, text);
  return "accepted";
} catch (const ImportError& error) {
  return fmt::format("{}: {}", unsigned{error.location().line}, error.what());
}

// A compute shader that stores f(0) to f(5).
SpirvModule tabulating(const std::string& definitions) {
  return spirv_of(Stage::compute,
                  "#version 450\nlayout(local_size_x = 6) in;\n"
                  "layout(binding = 0) buffer B { int results[]; };\n" +
                      definitions +
                      "\nvoid main() { int x = int(gl_LocalInvocationIndex); "
                      "results[x] = f(x); }");
}

struct Table : ir::Environment {
  std::array<int, 6> results{};

  uint64_t system_value(unsigned invocation, ir::SystemValue, unsigned) override {
    return invocation;
  }
  std::span<std::byte> buffer(uint32_t, uint32_t) override {
    return std::as_writable_bytes(std::span(results));
  }
};

std::array<int, 6> results_of(const SpirvModule& module) {
  Table table;
  ir::interpret(imported(module), table.results.size(), table);
  return table.results;
}

// spirv-opt turns variables into phis and into uses far from their definitions.
void expect_table(const std::string& definitions, std::array<int, 6> expected) {
  SpirvModule module = tabulating(definitions);
  EXPECT_THAT(results_of(module), ElementsAreArray(expected));
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
  optimizer.RegisterPerformancePasses();
  ASSERT_TRUE(optimizer.Run(module.words.data(), module.words.size(), &module.words));
  EXPECT_THAT(results_of(module), ElementsAreArray(expected)) << "after spirv-opt";
}

size_t count_of(const ir::Shader& shader, ir::Op op) {
  size_t count = 0;
  for (const ir::Inst inst : shader.code) count += inst.is(op) ? 1 : 0;
  return count;
}

TEST(Import, LoopsBreakContinueAndReturn) {
  expect_table(R"(int f(int x) {
    int sum = 0;
    for (int i = 0; ; ++i) {
      if (i == 1) continue;
      if (i > x) break;
      if (i == 5) return -1;
      sum += i;
    }
    do sum *= 2; while (sum != 0 && sum < 8);
    return sum;
  })",
               {0, 0, 8, 10, 18, -1});
}

TEST(Import, SwitchesFallThroughInSourceOrder) {
  expect_table(R"(int f(int x) {
    int r = 0;
    switch (x) {
      case 0: r += 1;
      default: r += 10;
      case 2: if (r == 11) break; r += 100; break;
      case 3: case 4: r = x; if (x == 4) return 7;
    }
    return r;
  })",
               {11, 110, 100, 3, 7, 110});
}

TEST(Import, ASwitchCanContinueItsLoop) {
  expect_table(R"(int f(int x) {
    int r = 0;
    for (int i = 0; i < x; ++i) {
      switch (i) { case 1: continue; case 2: r += 10; break; }
      r += 1;
    }
    return r;
  })",
               {0, 1, 1, 12, 13, 14});
}

// The pattern's {0} is the number of each copy.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

TEST(Import, ALargeSwitchIsASearch) {
  const ir::Shader shader =
      imported(tabulating("int f(int x) { switch (x) {" +
                          repeated(4096, "case {0}: x *= {0}; break;") + "} return x; }"));
  unsigned depth = 0, deepest = 0;
  for (const ir::Inst inst : shader.code) {
    if (inst.is(ir::Op::if_)) deepest = std::max(deepest, ++depth);
    if (inst.is(ir::Op::end)) --depth;
  }
  EXPECT_LE(deepest, 14U);
}

TEST(Import, ALargeSwitchCanFallThroughContinueAndReturn) {
  expect_table(R"(int f(int x) {
    int r = 0;
    for (int i = 0; i < 2; ++i) {
      switch (7 * x + i - 7) {
        case -7: r += 1;
        default: r += 10;
        case 99: r += 100; break;
        case 28: continue;
        case 29: return -r - 1;)" +
                   repeated(20, "case {0}: case 60 - {0}: r += {0}; break;") + R"(
      }
      r += 1000;
    }
    return r;
  })",
               {2221, 2001, 2015, 2029, 2220, -1});
}

TEST(Import, AnArgumentThatIsWrittenIsNoTable) {
  expect_table("const int table[12] = int[](" + repeated(11, "{0} * {0}, ") + R"(0);
    void bump(inout int t[12], int i) { t[i] += 1000; }
    int bumped(int t[12], int i) { bump(t, 2); return t[i]; }
    int look(int t[12], int i) { return t[i]; }
    int f(int x) {
      int own[12] = table;
      own[4] = -1;
      return bumped(table, x) + look(table, x) + look(own, x);
    })",
               {0, 3, 1012, 27, 31, 75});
}

TEST(Import, IndexesNestedAggregates) {
  expect_table(R"(
    struct S { int a[2]; mat2 m; };
    void bump(inout S s, int i) { s.a[i] += 5; s.m[i][1 - i] = 7.0; }
    int f(int x) {
      S list[3];
      for (int i = 0; i < 3; ++i) list[i] = S(int[](i, 10 * i), mat2(i));
      bump(list[x / 2], x & 1);
      S copy = list[x / 2];
      return copy.a[0] + copy.a[1] + 100 * int(copy.m[0].y);
    })",
               {705, 5, 716, 16, 727, 27});
}

TEST(Import, InvertsMatrices) {
  expect_table(R"(int f(int x) {
    mat4 m = mat4(2, 1, 0, x, 0, 1, 3, 0, 1, 0, 1, 2, 0, 5, 0, 1);
    mat4 one = m * inverse(m);
    return int(round(one[x & 3][x & 3] + 10.0 * one[1][2] + 100.0 * determinant(mat3(m))));
  })",
               {501, 501, 501, 501, 501, 501});
}

TEST(Import, ALargeConstantArrayBecomesATable) {
  const std::string source =
      "const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};\n"
      "int f(int x) { return primes[2 * x] + primes[x]; }";
  expect_table(source, {4, 8, 16, 24, 34, 44});
  EXPECT_THAT(imported(tabulating(source)).interface.resources,
              ElementsAre(testing::_, Field(&ir::Resource::size, 48)));
}

TEST(Import, AVariableIsATableOnlyIfEachStoreHasTheSameValue) {
  const auto source = [](const std::string& second) {
    return "const int rising[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, falling[] = {9, 8, 7, 6, 5, 4, 3, "
           "2, 1, 0};"
           "int f(int x) { int a[] = rising; if (x > 3) a = " +
           second + "; return a[x]; }";
  };
  expect_table(source("rising"), {0, 1, 2, 3, 4, 5});
  expect_table(source("falling"), {0, 1, 2, 3, 5, 4});
  EXPECT_EQ(count_of(imported(tabulating(source("rising"))), ir::Op::load_constant), 1);
}

TEST(Import, SpecializationConstantsFoldAndSizeArrays) {
  SpirvModule module = tabulating(
      "layout(constant_id = 3) const int n = 2;\n"
      "int f(int x) { int a[n * 2]; return x + a.length(); }");
  EXPECT_EQ(results_of(module)[1], 5);
  module.import_options.specializations = {{3, 10}};
  EXPECT_EQ(results_of(module)[1], 21);
}

TEST(Import, MakesBlocksOnlyForEarlyExits) {
  EXPECT_EQ(count_of(imported(tabulating(R"(int f(int x) {
    for (int i = 0; i < 3; ++i) if (x > 9) break; else x *= 2;
    switch (x) { case 0: x = 4; break; default: x = 2; break; }
    return x;
  })")),
                     ir::Op::block),
            0);
}

TEST(Import, LaysOutAndDescribesLooseUniforms) {
  const ir::Shader shader = imported(Stage::fragment, R"(#version 120
    struct Light { vec3 color; sampler2D shape; bool on; };
    uniform float unused, gain = 2.0;
    uniform Light lights[2];
    void main() {
      if (gain > 0.0 && lights[1].on) gl_FragColor = texture2D(lights[1].shape, vec2(0.0));
    })");
  const ir::Resource& uniforms = shader.interface.resources.at(0);
  std::vector<std::string> members;
  for (const ir::Member& m : uniforms.members) {
    members.push_back(fmt::format("{} at {} + {}n", m.name, m.offset, m.array_stride));
  }
  EXPECT_THAT(members, ElementsAre("gain at 0 + 0n", "lights[].color at 16 + 16n",
                                   "lights[].on at 28 + 16n"));
  EXPECT_EQ(uniforms.initial_data.at(0), std::bit_cast<uint32_t>(2.0F));
  EXPECT_EQ(shader.interface.resources.at(1).name, "lights[2].shape");
  EXPECT_EQ(shader.interface.resources.at(1).array_size, 2);
}

TEST(Import, DescribesEveryElementOfARuntimeArray) {
  const ir::Shader shader = imported(Stage::compute, R"(#version 450
    struct Pair { int both[2]; };
    layout(binding = 0) buffer B { Pair pairs[]; };
    void main() { pairs[5].both[1] = 0; })");
  const ir::Member& second = shader.interface.resources.at(0).members.at(1);
  EXPECT_EQ(second.name, "pairs[].both[1]");
  EXPECT_EQ(second.offset_of(5, 0), 44);
}

TEST(Import, KeepsOnlyTheOutputsThatAreWritten) {
  const ir::Shader shader = imported(Stage::vertex, R"(#version 150 compatibility
    out Block { vec2 parts[2]; } instance;
    void main() { gl_TexCoord[2] = gl_Vertex; instance.parts[1] = vec2(0.0); })");
  EXPECT_THAT(shader.interface.outputs, ElementsAre(Field(&ir::Varying::name, "gl_TexCoord[2]"),
                                                    Field(&ir::Varying::name, "Block.parts[1]")));
}

TEST(Import, NamesWhatItLacksAndWhere) {
  EXPECT_EQ(refusal(Stage::compute,
                    "#version 450\n#extension GL_EXT_shader_realtime_clock : require\n"
                    "void main() {\n  clockRealtime2x32EXT();\n}"),
            "4: not supported: a clock of the whole device, which no target has");
  EXPECT_EQ(refusal(Stage::fragment,
                    "#version 450\n#extension GL_AMD_shader_ballot : require\n"
                    "void main() {\n  maxInvocationsAMD(gl_FragCoord.x);\n}"),
            "4: not supported: this group operation (OpGroupFMax)");
}

TEST(Import, RefusesWhatIsTooLarge) {
  EXPECT_THAT(refusal(Stage::compute, "#version 450\nvoid main() { int a[2000000000]; a[1] = 0; }"),
              HasSubstr("more than 1048576 elements"));
  std::string doubling = "#version 450\nvoid f0() {}\n";
  for (int i = 1; i <= 40; ++i)
    doubling += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}\n", i, i - 1);
  EXPECT_THAT(refusal(Stage::compute, doubling + "void main() { f40(); }"),
              HasSubstr("once its calls are inlined"));
}

TEST(Import, ADamagedModuleIsAtWorstAnError) {
  const SpirvModule module = spirv_of(Stage::fragment, R"(#version 450
    layout(binding = 0) uniform U { mat3 m[2]; int n; };
    layout(binding = 1) uniform sampler2D t;
    layout(location = 0) in vec3 p[2];
    layout(location = 0) out vec4 c;
    vec3 f(int i) { switch (i) { case 0: return p[i]; case 1: i++; } return inverse(m[i]) * p[0]; }
    void main() {
      for (int i = 0; i < n && c.x < 1.0; ++i) c += textureProj(t, reflect(f(i), p[1].zyx));
    })");
  std::mt19937 random(1);
  unsigned refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<uint32_t> words = module.words;
    uint32_t& word = words[random() % words.size()];
    word = round % 2 == 0 ? random() % module.words[3] : word ^ 1U << random() % 20;
    try {
      import_spirv(words);
    } catch (const ImportError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

// A compute shader that reads element 1 of the second member of a buffer, and then runs `code`.
std::vector<uint32_t> reading_buffer(unsigned offset, unsigned stride, std::string_view code = "") {
  return assemble_spirv(fmt::format(R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpName %Data "Data"
    OpMemberDecorate %Data 0 Offset 0
    OpMemberDecorate %Data 1 Offset {}
    OpDecorate %Pair ArrayStride {}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %Pair = OpTypeArray %uint %two
    %Data = OpTypeStruct %uint %Pair
    %p_data = OpTypePointer StorageBuffer %Data
    %p_uint = OpTypePointer StorageBuffer %uint
    %data = OpVariable %p_data StorageBuffer
    %main = OpFunction %void None %fn
    %top = OpLabel
    %pointer = OpAccessChain %p_uint %data %one %one
    %word = OpLoad %uint %pointer
    {}
    OpReturn
    OpFunctionEnd)",
                                    offset, stride, code));
}

auto is_refused_with(const std::string& message) {
  return testing::ThrowsMessage<ImportError>(testing::StrEq(message));
}

TEST(Import, NamesAMisalignedOffsetOrStride) {
  import_spirv(reading_buffer(4, 12));
  EXPECT_THAT([] { import_spirv(reading_buffer(30, 4)); },
              is_refused_with("the offset 30 in 'Data' is not a multiple of 4"));
  EXPECT_THAT([] { import_spirv(reading_buffer(4, 6)); },
              is_refused_with("the array stride 6 in 'Data' is not a multiple of 4"));
}

TEST(Import, NamesAnExecutionScopeThatItCannotServe) {
  EXPECT_THAT(
      [] {
        import_spirv(reading_buffer(4, 4, "%r = OpGroupNonUniformBroadcastFirst %uint %two %word"));
      },
      is_refused_with("not supported: the SPIR-V scope Workgroup"));
  EXPECT_THAT([] { import_spirv(reading_buffer(4, 4, "OpControlBarrier %one %one %zero")); },
              is_refused_with("not supported: the SPIR-V scope Device"));
}

TEST(Import, ABarrierOfEarlyGlslangOrdersSharedMemory) {
  std::vector<uint32_t> words = reading_buffer(4, 4, "OpControlBarrier %one %one %zero");
  words[2] = 8 << 16 | 1;  // The generator, and its version.
  const ir::Shader shader = import_spirv(words);
  EXPECT_EQ(count_of(shader, ir::Op::fence), 1);
  EXPECT_EQ(count_of(shader, ir::Op::barrier), 1);
}

}  // namespace
}  // namespace genslc::frontend

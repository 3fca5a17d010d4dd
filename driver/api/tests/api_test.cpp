#include <genslc/genslc.h>
#include <gmock/gmock.h>
#include <pthread.h>

#include <bit>
#include <cstring>
#include <span>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Result = std::unique_ptr<genslc_result, decltype(&genslc_destroy_result)>;
using Compiler = std::unique_ptr<genslc_compiler, decltype(&genslc_destroy_compiler)>;

Compiler compiler_for(const char* device, std::vector<std::string>* log = nullptr) {
  genslc_compiler_info info{sizeof info, device, nullptr, log};
  if (log != nullptr) {
    info.log = [](void* lines, const genslc_message* m) {
      static_cast<std::vector<std::string>*>(lines)->push_back(std::to_string(m->line) + ": " +
                                                               m->text);
    };
  }
  genslc_compiler* compiler = nullptr;
  EXPECT_EQ(genslc_create_compiler(&info, &compiler), GENSLC_OK);
  return {compiler, genslc_destroy_compiler};
}

genslc_source source_of(genslc_stage_kind stage, const char* text) {
  return {sizeof(genslc_source), stage, "test", text, std::strlen(text)};
}

constexpr const char* textured = R"(#version 450
    layout(binding = 2) uniform sampler2D pictures[2];
    layout(binding = 5) uniform U { vec4 tint; };
    layout(constant_id = 7) const int which = 0;
    layout(location = 0) out vec4 color;
    void main() { color = tint * texture(pictures[which], gl_FragCoord.xy); })";

struct Api : testing::Test {
  genslc_status compile() {
    genslc_result* made = nullptr;
    const genslc_status status = genslc_compile(compiler.get(), &info, &made);
    result.reset(made);
    return status;
  }
  genslc_status compile(genslc_stage_kind stage, const char* text) {
    source = source_of(stage, text);
    return compile();
  }
  const genslc_stage& stage() const { return *genslc_get_stage(result.get(), 0); }

  genslc_cache_key key() const {
    genslc_cache_key found{};
    EXPECT_EQ(genslc_get_cache_key(compiler.get(), &info, &found), GENSLC_OK);
    return found;
  }

  static std::vector<uint8_t> bytes_from(auto write, const genslc_result* from) {
    size_t size = 0;
    EXPECT_EQ(write(from, nullptr, &size), GENSLC_OK);
    std::vector<uint8_t> bytes(size);
    EXPECT_EQ(write(from, bytes.data(), &size), GENSLC_OK);
    return bytes;
  }

  static genslc_status read_entry(const genslc_cache_key& wanted, std::span<const uint8_t> entry) {
    genslc_result* read = nullptr;
    const genslc_status status =
        genslc_read_cache_entry(&wanted, entry.data(), entry.size(), &read);
    genslc_destroy_result(read);
    return status;
  }

  std::vector<std::string> log;
  Compiler compiler = compiler_for("skl", &log);
  genslc_source source = source_of(GENSLC_FRAGMENT, textured);
  genslc_state_key state{sizeof state};
  genslc_pipeline_info info{sizeof info, &source, 1, &state};
  Result result{nullptr, genslc_destroy_result};
};

TEST_F(Api, TakesTheRulesOfEachVulkanVersion) {
  constexpr const char* votes = R"(#version 450
      #extension GL_KHR_shader_subgroup_vote : require
      layout(binding = 0) buffer B { bool b; };
      void main() { b = subgroupAny(b); })";
  const auto version = [](uint32_t minor) { return 1U << 22 | minor << 12; };
  info.vulkan_version = version(0);
  EXPECT_EQ(compile(GENSLC_COMPUTE, votes), GENSLC_INVALID_SHADER);
  const genslc_cache_key of_first = key();
  info.vulkan_version = version(4) + 309;
  EXPECT_EQ(compile(), GENSLC_OK);
  const genslc_cache_key of_last = key();
  EXPECT_NE(std::memcmp(&of_first, &of_last, sizeof of_last), 0);
  info.vulkan_version = version(5);
  EXPECT_EQ(compile(), GENSLC_INVALID_ARGUMENT);
}

TEST_F(Api, TellsItsFailuresApart) {
  EXPECT_EQ(compile(GENSLC_COMPUTE, "#version 450\nvoid main() { x = 1; }"), GENSLC_INVALID_SHADER);
  EXPECT_THAT(log.at(0), HasSubstr("2: 'x'"));
  EXPECT_EQ(genslc_get_message(result.get(), 0)->line, 2U);
  EXPECT_EQ(genslc_get_stage(result.get(), 0), nullptr);
  EXPECT_EQ(compile(GENSLC_VERTEX,
                    "#version 450\n#extension GL_EXT_shader_realtime_clock : require\n"
                    "void main() { gl_PointSize = clockRealtime2x32EXT().x; }"),
            GENSLC_UNSUPPORTED);
  EXPECT_EQ(compile(GENSLC_COMPUTE, "#version 450\nshared int a[99999]; void main() { a[1] = 1; }"),
            GENSLC_OVER_LIMIT);
  info.subgroup_size = 7;
  EXPECT_EQ(compile(), GENSLC_INVALID_ARGUMENT);

  const genslc_compiler_info unknown{sizeof unknown, "voodoo"};
  genslc_compiler* none = nullptr;
  EXPECT_EQ(genslc_create_compiler(&unknown, &none), GENSLC_UNSUPPORTED);
}

TEST_F(Api, OpensNoFile) {
  const std::string text =
      std::string("#version 450\n#include \"") + __FILE__ + "\"\nvoid main() {}";
  EXPECT_EQ(compile(GENSLC_COMPUTE, text.c_str()), GENSLC_INVALID_SHADER);
  EXPECT_THAT(log.at(0), HasSubstr("include"));
}

TEST_F(Api, TakesAShorterStructureButNoUnknownField) {
  info.flags = ~0U;
  info.size = offsetof(genslc_pipeline_info, flags);
  EXPECT_EQ(compile(), GENSLC_OK);

  struct {
    genslc_state_key known;
    uint64_t newer;
  } longer{{sizeof longer}, 0};
  info.key = &longer.known;
  EXPECT_EQ(compile(), GENSLC_OK);
  longer.newer = 1;
  EXPECT_EQ(compile(), GENSLC_INVALID_ARGUMENT);
}

TEST_F(Api, PutsDescriptorsWhereTheDriverSays) {
  const genslc_binding bindings[] = {{0, 2, 2, 6, 3}, {0, 5, 1, 2, -1}};
  const genslc_specialization second{7, 1};
  source.specializations = &second;
  source.specialization_count = 1;
  info.bindings = bindings;
  info.binding_count = 2;
  state.robust_buffer_access = true;
  ASSERT_EQ(compile(), GENSLC_OK);
  ASSERT_EQ(stage().surface_count, 8U);
  EXPECT_EQ(stage().surfaces[1].kind, GENSLC_UNUSED_SURFACE);
  EXPECT_STREQ(stage().resources[stage().surfaces[2].index].name, "U");
  EXPECT_EQ(stage().surfaces[7].element, 1U);
  EXPECT_EQ(stage().sampler_count, 5U);

  char text[4096];
  size_t size = sizeof text;
  ASSERT_EQ(genslc_write_assembly(result.get(), 0, 0, text, &size), GENSLC_OK);
  EXPECT_THAT(text, HasSubstr("407  // sampler"));  // Sampler 4, surface 7.
}

TEST_F(Api, FixesTheSubgroupSizeOnlyWhereItShows) {
  info.subgroup_size = 32;
  const std::string head =
      "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
      "layout(local_size_x = 64) in; layout(binding = 0) buffer B { uint n; };";
  ASSERT_EQ(compile(GENSLC_COMPUTE, (head + "void main() { n = gl_SubgroupSize; }").c_str()),
            GENSLC_OK);
  EXPECT_EQ(stage().kernels[0].simd, 32U);
  ASSERT_EQ(compile(GENSLC_COMPUTE, (head + "void main() { n = 1; }").c_str()), GENSLC_OK);
  EXPECT_EQ(stage().kernels[0].simd, 16U);
}

TEST_F(Api, RefusesASubgroupSizeThatAnEarlierStageLacks) {
  const genslc_source stages[] = {
      source_of(GENSLC_VERTEX,
                "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
                "void main() { gl_Position = vec4(gl_SubgroupSize); }"),
      source_of(GENSLC_FRAGMENT, textured)};
  info.sources = stages;
  info.source_count = 2;
  info.subgroup_size = 32;
  EXPECT_NE(compile(), GENSLC_OK);
  EXPECT_THAT(log, testing::Contains(HasSubstr("3: not supported: SIMD32")));
  info.subgroup_size = 8;
  ASSERT_EQ(compile(), GENSLC_OK);
  EXPECT_GT(genslc_get_stage(result.get(), 1)->kernel_count, 1U);
}

TEST_F(Api, ACacheEntryGivesTheSameObject) {
  ASSERT_EQ(compile(), GENSLC_OK);
  const std::vector<uint8_t> entry = bytes_from(genslc_write_cache_entry, result.get());
  const genslc_cache_key own = key();
  genslc_result* read = nullptr;
  ASSERT_EQ(genslc_read_cache_entry(&own, entry.data(), entry.size(), &read), GENSLC_OK);
  EXPECT_EQ(bytes_from(genslc_write_object, read), bytes_from(genslc_write_object, result.get()));
  genslc_destroy_result(read);
}

TEST_F(Api, EveryDamagedOrShortEntryIsAMiss) {
  ASSERT_EQ(compile(), GENSLC_OK);
  std::vector<uint8_t> entry = bytes_from(genslc_write_cache_entry, result.get());
  const genslc_cache_key own = key();
  for (size_t i = 0; i < entry.size(); ++i) {
    EXPECT_EQ(read_entry(own, std::span(entry).first(i)), GENSLC_CACHE_MISS);
    entry[i] ^= 1 << i % 8;
    EXPECT_EQ(read_entry(own, entry), GENSLC_CACHE_MISS);
    entry[i] ^= 1 << i % 8;
  }
  entry.push_back(0);
  EXPECT_EQ(read_entry(own, entry), GENSLC_CACHE_MISS);
}

TEST_F(Api, AnEntryForAnotherDeviceOrStateIsAMiss) {
  ASSERT_EQ(compile(), GENSLC_OK);
  const std::vector<uint8_t> entry = bytes_from(genslc_write_cache_entry, result.get());
  const std::span fields(reinterpret_cast<uint8_t*>(&state), offsetof(genslc_state_key, reserved));
  for (uint8_t& byte : fields.subspan(sizeof state.size)) {
    byte = &byte == &state.patch_domain ? GENSLC_QUADS : 1;
    EXPECT_EQ(read_entry(key(), entry), GENSLC_CACHE_MISS) << &byte - fields.data();
    byte = 0;
  }
  state.reserved[5] = 1;
  EXPECT_EQ(compile(), GENSLC_INVALID_ARGUMENT);
  state.reserved[5] = 0;
  source.name = "renamed";
  EXPECT_EQ(read_entry(key(), entry), GENSLC_OK);
  compiler = compiler_for("kbl");
  EXPECT_EQ(read_entry(key(), entry), GENSLC_CACHE_MISS);
}

TEST_F(Api, ATrimmedKeyGivesTheSameCode) {
  state = {sizeof state, 0, 2, 3, 4, GENSLC_QUADS, true, true, true, true, true, true, true, true};
  ASSERT_EQ(compile(), GENSLC_OK);
  const std::vector<uint8_t> before = bytes_from(genslc_write_object, result.get());
  ASSERT_EQ(genslc_trim_state_key(result.get(), &state), GENSLC_OK);
  EXPECT_FALSE(state.flat_shade || state.clip_planes != 0 || state.patch_vertices != 0);
  ASSERT_EQ(compile(), GENSLC_OK);
  EXPECT_EQ(bytes_from(genslc_write_object, result.get()), before);
}

TEST_F(Api, CompilesDeepNestingOnASmallStack) {
  std::string text = "#version 450\nlayout(binding = 0) buffer B { int n; }; void main() {";
  for (int i = 0; i < 300; ++i) text += "if (atomicAdd(n, 1) > 0) ";
  text += "n = 0; }";
  source = source_of(GENSLC_COMPUTE, text.c_str());
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 * 1024);
  pthread_t thread;
  const auto run = [](void* self) -> void* { return static_cast<Api*>(self)->compile(), nullptr; };
  ASSERT_EQ(pthread_create(&thread, &small, run, static_cast<Api*>(this)), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&small);
  EXPECT_NE(genslc_get_stage(result.get(), 0), nullptr);
}

TEST_F(Api, RunsTheCpuSideOfAnI915Pipeline) {
  compiler = compiler_for("i915");
  const genslc_source both[] = {
      source_of(GENSLC_VERTEX,
                "uniform float scale; varying float shade;"
                "void main() { gl_Position = gl_Vertex * scale; shade = gl_Vertex.y; }"),
      source_of(GENSLC_FRAGMENT,
                "!!ARBfp1.0\nMUL result.color, fragment.position, program.local[0];\nEND")};
  info.sources = both;
  info.source_count = 2;
  ASSERT_EQ(compile(), GENSLC_OK);
  const genslc_i915_program& program = *genslc_get_i915_program(result.get());
  EXPECT_STREQ(program.vertex->resources[0].members[0].name, "scale");

  static constexpr float uniforms[] = {2, 3, 4, 5};
  const genslc_i915_sources sources{
      sizeof sources, nullptr,
      [](void*, uint32_t, uint32_t, size_t* size) -> const void* {
        return *size = sizeof uniforms, uniforms;
      },
      [](void*, uint32_t, uint32_t vertex, uint32_t component) {
        return std::bit_cast<uint32_t>(static_cast<float>(vertex + component));
      }};
  std::vector<genslc_i915_vertex> vertices(100);
  ASSERT_EQ(genslc_shade_i915_vertices(result.get(), &sources, 100, vertices.data()), GENSLC_OK);
  EXPECT_THAT(vertices[99].position, ElementsAre(198, 200, 202, 204));
  std::vector<float> constants(4 * program.constant_count);
  ASSERT_EQ(genslc_evaluate_i915_constants(result.get(), &sources, constants.data()), GENSLC_OK);
  EXPECT_THAT(constants, testing::IsSupersetOf(uniforms));
}

}  // namespace

// Litmus tests of the memory model, on the simulator's weak memory. In message passing, a writer
// stores data and then sets a flag; a reader that sees the flag must see the data too.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "backend/gen/finish/passes.h"
#include "isa/gen/messages.h"
#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

using gen::Instruction;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint32_t groups = 4;
constexpr uint32_t pairs = 32 * groups;
constexpr unsigned seeds = 6;
constexpr uint64_t device_address = 0x7'0000'0000;

// How the data or the flag of pair `i` is reached in each kind of memory.
struct Storage {
  std::string_view name, semantics, place;

  bool is_image() const { return name == "image"; }
  bool is_shared() const { return name == "shared"; }
};
constexpr Storage in_buffer{"buffer", "gl_StorageSemanticsBuffer", "words[AT]"};
constexpr Storage in_shared{"shared", "gl_StorageSemanticsShared", "local_words[AT]"};
constexpr Storage in_image{"image", "gl_StorageSemanticsImage", "texels, int(AT)"};
constexpr Storage at_address{"address", "gl_StorageSemanticsBuffer", "Far(address).far[AT]"};

enum class Style : uint8_t {
  ordered_atomics,  // The Vulkan model's release store and acquire load.
  fences,           // Its relaxed atomics, between a release and an acquire barrier.
  coherent,         // GLSL's own model: plain coherent accesses and memoryBarrier().
};

struct Litmus {
  Storage data, flag;
  Style style;

  std::string name() const {
    return fmt::format("data in {}, flag in {}, style {}", data.name, flag.name, int(style));
  }

  std::string text() const {
    const bool is_vulkan = style != Style::coherent;
    const auto at = [](const Storage& storage, std::string_view index) {
      std::string text(storage.place);
      return text.replace(text.find("AT"), 2, index);
    };
    const auto store = [&](const Storage& storage, std::string_view index, std::string_view value) {
      return storage.is_image()
                 ? fmt::format("imageStore({}, uvec4({}));", at(storage, index), value)
                 : fmt::format("{} = {};", at(storage, index), value);
    };
    const auto load = [&](const Storage& storage, std::string_view index) {
      return storage.is_image() ? fmt::format("imageLoad({}).x", at(storage, index))
                                : at(storage, index);
    };
    const auto order = [&](std::string_view semantics) {
      return fmt::format("gl_ScopeDevice, {}, gl_Semantics{}", data.semantics, semantics);
    };
    const bool has_order = style == Style::ordered_atomics;
    constexpr std::string_view relaxed = "gl_ScopeDevice, 0, 0";
    const std::string_view prefix = flag.is_image() ? "imageAtomic" : "atomic";
    std::string release = fmt::format("{}Store({}, 1u, {});", prefix, at(flag, "flag"),
                                      has_order ? order("Release") : relaxed);
    std::string acquire = fmt::format("seen = {}Load({}, {});", prefix, at(flag, "flag"),
                                      has_order ? order("Acquire") : relaxed);
    if (style == Style::fences) {
      release = fmt::format("memoryBarrier({}); {}", order("Release"), release);
      acquire = fmt::format("{} memoryBarrier({});", acquire, order("Acquire"));
    } else if (style == Style::coherent) {
      release = "memoryBarrier(); " + store(flag, "flag", "1u");
      acquire = fmt::format("seen = {}; memoryBarrier();", load(flag, "flag"));
    }
    // The reader loads the data whether or not it saw the flag, so no branch orders the two.
    return fmt::format(R"(#version 450
      {}
      #extension GL_KHR_memory_scope_semantics : require
      {}
      layout(local_size_x = 64) in;
      layout(binding = 0) coherent buffer Words {{ uint words[]; }};
      layout(binding = 1, r32ui) coherent uniform uimageBuffer texels;
      layout(binding = 2) buffer Results {{ uint results[]; }};
      shared uint local_words[2 * {}];
      void main() {{
        uint self = gl_LocalInvocationIndex, group = gl_WorkGroupID.x;
        uvec2 address = uvec2(0, 7);
        bool writes = self < 32u;
        uint data = 2u * (32u * (writes ? group : group ^ {}u) + self % 32u), flag = data + 1u;
        local_words[2u * (32u * group + self % 32u) + self / 32u] = 0u;
        barrier();
        if (writes) {{
          {}
          {}
        }} else {{
          uint seen, value;
          do {{
            {}
            value = {};
          }} while (seen == 0u);
          results[data / 2u] = value;
        }}
      }})",
                       is_vulkan ? "#pragma use_vulkan_memory_model" : "",
                       data.name != "address" && flag.name != "address"
                           ? ""
                           : "#extension GL_EXT_buffer_reference : require\n"
                             "#extension GL_EXT_buffer_reference_uvec2 : require\n"
                             "layout(buffer_reference) coherent buffer Far { uint far[]; };",
                       pairs, data.is_shared() || flag.is_shared() ? 0 : 1,
                       store(data, "data", "42u"), release, acquire, load(data, "data"));
  }
};

// The number of readers that saw the flag but not the data.
size_t stale_reads(const driver::Object& object) {
  size_t count = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    std::vector<uint32_t> words(size_t{2} * pairs), texels = words, far = words, results(pairs);
    sim::Shader shader = load_stage(object, {{"0", buffer_of(words)},
                                             {"1", buffer_of(texels, sim::Format::r32_uint)},
                                             {"2", buffer_of(results)}});
    shader.memory_at = [&](uint64_t at) {
      return bytes_of(std::span(far)).subspan(at - device_address);
    };
    sim::dispatch(shader, {groups, 1, 1}, {.step_limit = 100'000, .weak_memory_seed = seed});
    count += pairs - std::ranges::count(results, 42);
  }
  return count;
}

driver::Object compile_litmus(const Litmus& litmus, std::string_view target) {
  return compile_stage("litmus.comp", litmus.text(), options_for(target));
}

// Replaces each instruction that `is_victim` picks by a `nop`. The scoreboard's waits are then
// worked out again, as they would be by a compiler that had left those out.
driver::Object without(driver::Object object, auto is_victim) {
  std::vector<uint8_t>& code = object.stages[0].kernels[0].code;
  std::vector<Instruction> instructions = gen::decode(*object.target, code).instructions;
  size_t dropped = 0;
  for (Instruction& in : instructions) {
    if (!is_victim(in, static_cast<size_t>(&in - instructions.data()), instructions)) continue;
    in = {};
    ++dropped;
  }
  if (object.target->has(isa::Feature::software_scoreboard)) {
    backend::Program program(*object.target, object.stages[0].kernels[0].simd);
    for (Instruction& in : std::exchange(instructions, {})) {
      in.dependencies = {};
      program.code.push_back({in});
    }
    backend::add_scoreboard_waits(program, {});
    for (const backend::Instr& instr : program.code) instructions.push_back(instr.hw);
  }
  EXPECT_NE(dropped, 0);
  code = gen::assemble(*object.target, instructions);
  return object;
}

bool is_fence(const isa::Target& target, const Instruction& in) {
  return is_send(in.opcode) &&
         std::holds_alternative<gen::MemoryFence>(gen::decode_message(target, in.message));
}

bool is_in_loop(size_t index, std::span<const Instruction> code) {
  return std::ranges::any_of(code.subspan(index), [&](const Instruction& in) {
    return in.opcode == gen::Opcode::while_ && static_cast<size_t>(in.jip) <= index;
  });
}

class MemoryModel : public testing::TestWithParam<std::string_view> {
 protected:
  // Runs one workgroup, with the same words at bindings 0 and 1.
  std::vector<uint32_t> run(const std::string& name, const std::string& text,
                            std::vector<uint32_t> words) const {
    const driver::Object object = compile_stage(name, text, options);
    sim::dispatch(load_stage(object, {{"0", buffer_of(words)}, {"1", buffer_of(words)}}), {1, 1, 1},
                  {.step_limit = 100'000, .weak_memory_seed = 1});
    return words;
  }

  unsigned sends_of(const std::string& body) const {
    return compile_stage("a.comp", "#version 450\n" + body, options_for(GetParam()))
        .stages[0]
        .kernels[0]
        .statistics.sends;
  }

  driver::Options options = options_for(GetParam());
};

TEST_P(MemoryModel, AMessageArrivesBeforeItsFlag) {
  std::vector<Storage> storages = {in_buffer, in_shared, in_image};
  if (isa::find_target(GetParam())->has(isa::Feature::global_memory))
    storages.push_back(at_address);
  for (const Storage& data : storages) {
    for (const Storage& flag : storages) {
      for (const Style style : {Style::ordered_atomics, Style::fences, Style::coherent}) {
        const Litmus litmus{data, flag, style};
        EXPECT_EQ(stale_reads(compile_litmus(litmus, GetParam())), 0) << litmus.name();
      }
    }
  }
}

TEST_P(MemoryModel, ALoopWaitsForAnotherThread) {
  for (const std::string_view declarations :
       {"layout(binding = 0) coherent buffer B { uint flag, data, result; };",
        "layout(binding = 0) volatile buffer B { uint flag, data, result; };",
        "layout(binding = 0) buffer B { coherent uint flag; coherent uint data; uint result; };",
        "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n"
        "layout(binding = 0) volatile buffer B { uint flag, data, result; };"}) {
    // The writer is the last thread to start, and takes its time.
    const std::string text = fmt::format(R"(#version 450
      {}
      layout(local_size_x = 64) in;
      void main() {{
        if (gl_LocalInvocationIndex == 63u) {{
          while (atomicAdd(data, 1u) < 41u) {{}}
          memoryBarrierBuffer();
          flag = 1u;
        }}
        if (gl_LocalInvocationIndex == 0u) {{
          if (flag == 0u) while (flag == 0u) {{}}
          memoryBarrierBuffer();
          result = data;
        }}
      }})",
                                         declarations);
    EXPECT_THAT(run("a.comp", text, {0, 0, 0}), ElementsAre(1, 42, 42)) << declarations;
  }
}

TEST_P(MemoryModel, ALoopWaitsOnSharedMemory) {
  EXPECT_THAT(run("a.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) coherent buffer B { uint data, result; };
    shared uint flag;
    void main() {
      flag = 0u;
      barrier();
      if (gl_LocalInvocationIndex == 63u) {
        while (atomicAdd(data, 1u) < 41u) {}
        memoryBarrier();
        flag = 1u;
      }
      if (gl_LocalInvocationIndex == 0u) {
        if (flag == 0u) while (flag == 0u) {}
        memoryBarrier();
        result = data;
      }
    })",
                  {0, 0}),
              ElementsAre(42, 42));
}

TEST_P(MemoryModel, InOpenGlABufferThatIsOnlyReadMayBeAViewOfOneThatIsWritten) {
  options.glsl.dialect = frontend::Dialect::opengl;
  const auto text = [](std::string_view qualifier) {
    return fmt::format(R"(#version 450
      layout(binding = 0) readonly {} buffer A {{ uint read; }};
      layout(binding = 1) buffer B {{ uint written, before, after; }};
      void main() {{
        uint first = read;
        written = first + 1u;
        after = read;
        before = first;
      }})",
                       qualifier);
  };
  EXPECT_THAT(run("a.comp", text(""), {7, 0, 0}), ElementsAre(8, 7, 8));
  EXPECT_THAT(run("a.comp", text("restrict"), {7, 0, 0}), ElementsAre(8, 7, 7));
}

TEST_P(MemoryModel, InVulkanItMayIfItIsAliased) {
  const auto text = [](std::string_view decorations) {
    return fmt::format(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %Block Block
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %read NonWritable
      OpDecorate %read Binding 0
      OpDecorate %written Binding 1
      {}
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %zero = OpConstant %uint 0
      %Block = OpTypeStruct %uint
      %p_block = OpTypePointer StorageBuffer %Block
      %p_uint = OpTypePointer StorageBuffer %uint
      %read = OpVariable %p_block StorageBuffer
      %written = OpVariable %p_block StorageBuffer
      %main = OpFunction %void None %fn
      %top = OpLabel
      %from = OpAccessChain %p_uint %read %zero
      %to = OpAccessChain %p_uint %written %zero
      %first = OpLoad %uint %from
      %twice = OpIAdd %uint %first %first
      OpStore %to %twice
      %second = OpLoad %uint %from
      %sum = OpIAdd %uint %first %second
      OpStore %to %sum
      OpReturn
      OpFunctionEnd)",
                       decorations);
  };
  EXPECT_THAT(run("a.spvasm", text("OpDecorate %read Aliased\nOpDecorate %written Aliased"), {7}),
              ElementsAre(21));
  EXPECT_THAT(run("a.spvasm", text(""), {7}), ElementsAre(14));
}

// The short is read with its padding, which nothing has written.
TEST_P(MemoryModel, AShortInASharedStructIsDefined) {
  EXPECT_THAT(run("a.comp", R"(#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer B { int16_t results[]; };
    struct S { int16_t a; int b; };
    shared S s[2];
    void main() {
      uint i = gl_LocalInvocationIndex;
      s[i].a = int16_t(i + 5u);
      barrier();
      results[i] = int16_t(20) - s[1u - i].a * int16_t(3) + int16_t(1);
    })",
                  {0}),
              ElementsAre(0x0006'0003));
}

TEST_P(MemoryModel, EachVolatileAccessHappens) {
  const auto text = [](std::string_view qualifier) {
    return fmt::format(R"(layout(binding = 0) {0} buffer B {{ uint a, b; uvec2 unused; }};
      layout(binding = 1, r32ui) {0} uniform uimage1D image;
      void main() {{ uvec2 x = unused; imageLoad(image, 0); b = a + a; b = 1u; }})",
                       qualifier);
  };
  const unsigned image_sends = 1;
  EXPECT_GE(sends_of(text("volatile")), 1 + 2 + 2 + image_sends + 1);
  EXPECT_LE(sends_of(text("")), 3);
}

TEST_P(MemoryModel, ADroppedFenceIsCaught) {
  for (const Storage& storage : {in_buffer, in_shared, in_image}) {
    const driver::Object correct =
        compile_litmus({storage, storage, Style::ordered_atomics}, GetParam());
    for (const bool drops_acquire : {false, true}) {
      const auto is_victim = [&](const Instruction& in, size_t index,
                                 std::span<const Instruction> code) {
        const auto is_if = [](const Instruction& other) {
          return other.opcode == gen::Opcode::if_;
        };
        return is_fence(*correct.target, in) && std::ranges::any_of(code.first(index), is_if) &&
               is_in_loop(index, code) == drops_acquire;
      };
      EXPECT_NE(stale_reads(without(correct, is_victim)), 0) << storage.name << drops_acquire;
    }
  }
}

TEST_P(MemoryModel, ADroppedReloadIsCaught) {
  const driver::Object correct = compile_stage("a.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) volatile buffer B { uint flag, count; };
    void main() {
      if (gl_LocalInvocationIndex == 63u) { while (atomicAdd(count, 1u) < 20u) {} flag = 1u; }
      if (gl_LocalInvocationIndex == 0u) while (flag == 0u) {}
    })",
                                               options_for(GetParam()));
  const auto run_weakly = [](const driver::Object& object) {
    std::vector<uint32_t> words(2);
    sim::dispatch(load_stage(object, {{"0", buffer_of(words)}}), {1, 1, 1},
                  {.step_limit = 100'000, .weak_memory_seed = 1});
  };
  run_weakly(correct);

  // The last loop now jumps back to just after its load.
  driver::Object damaged = correct;
  std::vector<uint8_t>& code = damaged.stages[0].kernels[0].code;
  std::vector<Instruction> instructions = gen::decode(*damaged.target, code).instructions;
  const auto jump = std::ranges::find(instructions.rbegin(), instructions.rend(),
                                      gen::Opcode::while_, &Instruction::opcode);
  const auto load = std::find_if(jump, instructions.rend(),
                                 [](const Instruction& in) { return is_send(in.opcode); });
  ASSERT_GT(instructions.rend() - load, jump->jip);
  jump->jip = static_cast<int32_t>(instructions.rend() - load);
  code = gen::assemble(*damaged.target, instructions);
  EXPECT_THAT([&] { run_weakly(damaged); },
              testing::ThrowsMessage<sim::Trap>(HasSubstr("has not ended")));
}

INSTANTIATE_TEST_SUITE_P(Targets, MemoryModel,
                         testing::Values("ivb", "hsw", "bdw", "skl", "icl", "tgl"));

// Shared memory and buffers are on different ports there, and so is each one's fence.
TEST(Acquire, OnTigerLakeWaitsForAFlagOnTheOtherPort) {
  const driver::Object correct = compile_litmus({in_buffer, in_shared, Style::fences}, "tgl");
  const auto waits_for_all = [](const Instruction& in, size_t, std::span<const Instruction>) {
    return in.awaited == gen::SyncFunction::all_results;
  };
  EXPECT_NE(stale_reads(without(correct, waits_for_all)), 0);
}

TEST(Acquire, OnIceLakeFencesTheFlagsPortToo) {
  const auto fences_in_loop = [](const Storage& flag) {
    const driver::Object object = compile_litmus({in_buffer, flag, Style::fences}, "icl");
    const std::vector<Instruction> code =
        gen::decode(*object.target, object.stages[0].kernels[0].code).instructions;
    return std::ranges::count_if(code, [&](const Instruction& in) {
      return is_fence(*object.target, in) && is_in_loop(&in - code.data(), code);
    });
  };
  EXPECT_EQ(fences_in_loop(in_buffer), 1);
  EXPECT_EQ(fences_in_loop(in_shared), 2);
}

TEST(DeviceMemory, AnIndexKeepsItsSignAndAllItsBits) {
  const driver::Object object = compile_stage("a.spvasm", R"(
    OpCapability Shader
    OpCapability Int64
    OpCapability PhysicalStorageBufferAddresses
    OpExtension "SPV_KHR_physical_storage_buffer"
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Words ArrayStride 4
    OpDecorate %Far Block
    OpMemberDecorate %Far 0 Offset 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %ulong = OpTypeInt 64 0
    %Words = OpTypeRuntimeArray %int
    %Far = OpTypeStruct %Words
    %p_far = OpTypePointer PhysicalStorageBuffer %Far
    %p_int = OpTypePointer PhysicalStorageBuffer %int
    %base = OpConstant %ulong 0x700000000
    %huge = OpConstant %ulong 0x100000001
    %zero = OpConstant %int 0
    %back = OpConstant %int -1
    %main = OpFunction %void None %fn
    %top = OpLabel
    %far = OpConvertUToPtr %p_far %base
    %before = OpAccessChain %p_int %far %zero %back
    %beyond = OpAccessChain %p_int %far %zero %huge
    OpStore %before %zero Aligned 4
    OpStore %beyond %zero Aligned 4
    OpReturn
    OpFunctionEnd)",
                                              options_for("skl"));
  std::map<uint64_t, std::array<uint8_t, 4>> touched;
  sim::Shader shader = load_stage(object, {});
  shader.memory_at = [&](uint64_t at) { return std::span(touched[at]); };
  sim::dispatch(shader, {1, 1, 1});
  EXPECT_THAT(touched, ElementsAre(testing::Key(device_address - 4),
                                   testing::Key(device_address + 0x400000004)));
}

TEST(DeviceMemory, AnAddressThatIsSaidToBeUnalignedMayBe) {
  const driver::Object object = compile_stage("a.comp", R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_buffer_reference_uvec2 : require
    layout(buffer_reference, buffer_reference_align = 1) buffer Far { uvec2 pair; double wide; };
    void main() {
      uvec2 address = uvec2(1, 7);
      Far far = Far(address);
      far.pair = far.pair.yx;
      far.wide = -far.wide;
    })",
                                              options_for("skl"));
  std::vector<uint8_t> bytes = {9, 1, 2, 3, 4, 5, 6, 7, 8, 1, 0, 0, 0, 0, 0, 0xF0, 0x3F, 9};
  sim::Shader shader = load_stage(object, {});
  shader.memory_at = [&](uint64_t at) { return std::span(bytes).subspan(at - device_address); };
  sim::dispatch(shader, {1, 1, 1});
  EXPECT_THAT(bytes, ElementsAre(9, 5, 6, 7, 8, 1, 2, 3, 4, 1, 0, 0, 0, 0, 0, 0xF0, 0xBF, 9));
}

}  // namespace
}  // namespace genslc::tools

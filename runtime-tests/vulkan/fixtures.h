// Tests that run shaders through the standard loader. GENSLC_TEST_DEVICE can name another driver,
// to confirm their expected values.

#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "frontend/glsl/compiler.h"
#include "frontend/spirv/binary.h"
#include "runtime-tests/vulkan/gpu.h"

#define NEEDS(condition) \
  if (!(condition)) GTEST_SKIP() << "The device lacks " #condition
#define NEEDS_EXTENSION(NAME) NEEDS(gpu.offers(VK_##NAME##_EXTENSION_NAME))

namespace genslc::client {

using ir::Stage;
using Words = std::vector<uint32_t>;

inline Words spirv_of(Stage stage, const std::string& text) {
  const frontend::Source source{"test", "#version 460\n" + text};
  frontend::Diagnostics diagnostics;
  const auto module =
      frontend::compile_glsl(stage, {&source, 1}, {.spirv_minor_version = 4}, diagnostics);
  if (!module) throw std::runtime_error(diagnostics.at(0).text());
  return module->words;
}

inline std::vector<uint8_t> bytes_of(const Words& words) {
  std::vector<uint8_t> bytes(words.size() * sizeof(uint32_t));
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

inline Words words_of(const Resource& resource) {
  Words words(resource.bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), resource.bytes.data(), resource.bytes.size());
  return words;
}

// first, first + step, and so on.
inline Words series(uint32_t count, uint32_t first, uint32_t step) {
  Words words(count);
  for (uint32_t i = 0; i < count; ++i) words[i] = first + i * step;
  return words;
}

struct VulkanTest : testing::Test {
  static std::string_view device_name() {
    const char* name = std::getenv("GENSLC_TEST_DEVICE");
    return name != nullptr ? name : "genslc simulator";
  }

  Gpu gpu{device_name()};
};

// Each shader changes the words of the buffer at binding 0.
struct ComputeTest : VulkanTest {
  void bind(uint32_t binding, Resource resource) {
    dispatch.resources[{0, binding}] = std::move(resource);
  }
  Words words_at(uint32_t binding) const { return words_of(dispatch.resources.at({0, binding})); }

  Words run_spirv(const Words& spirv, const Words& words) {
    dispatch.spirv = spirv;
    bind(0, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of(words)});
    gpu.run(dispatch);
    return words_at(0);
  }

  // The GLSL has `w` for the words, and `i` for the invocation's index.
  Words run(const std::string& glsl, const Words& words) {
    return run_spirv(spirv_of(Stage::compute,
                              "layout(binding = 0) buffer Words { uint w[]; };\n"
                              "#define i gl_LocalInvocationIndex\n" +
                                  glsl),
                     words);
  }

  // The parts of a module, in order. It already has the types %uint, %float and %bool, the
  // constants %0 to %3, the block %Words at %w, and %w0 to %w3, which point to its words.
  struct Assembly {
    std::string capabilities, variables, annotations, declarations, body;
  };

  Words run_assembly(const Assembly& parts, const Words& words) {
    const Words spirv = frontend::assemble_spirv("OpCapability Shader\n" + parts.capabilities + R"(
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %w )" + parts.variables +
                                                     R"(
      OpExecutionMode %main LocalSize 1 1 1 )" + parts.annotations +
                                                     R"(
      OpDecorate %array ArrayStride 4  OpDecorate %Words Block  OpMemberDecorate %Words 0 Offset 0
      OpDecorate %w DescriptorSet 0  OpDecorate %w Binding 0  OpDecorate %word ArrayStride 4
      %void = OpTypeVoid  %function = OpTypeFunction %void
      %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %bool = OpTypeBool
      %0 = OpConstant %uint 0  %1 = OpConstant %uint 1  %2 = OpConstant %uint 2  %3 = OpConstant %uint 3
      %array = OpTypeRuntimeArray %uint  %Words = OpTypeStruct %array
      %block = OpTypePointer StorageBuffer %Words  %word = OpTypePointer StorageBuffer %uint
      %w = OpVariable %block StorageBuffer )" + parts.declarations +
                                                     R"(
      %main = OpFunction %void None %function  %top = OpLabel
      %w0 = OpAccessChain %word %w %0 %0  %w1 = OpAccessChain %word %w %0 %1
      %w2 = OpAccessChain %word %w %0 %2  %w3 = OpAccessChain %word %w %0 %3 )" +
                                                     parts.body + " OpReturn OpFunctionEnd",
                                                 4);
    frontend::validate_spirv(spirv);
    return run_spirv(spirv, words);
  }

  Dispatch dispatch;
};

}  // namespace genslc::client

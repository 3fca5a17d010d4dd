// Variable pointers, wide and float atomics, blocks of shared memory, and kinds of images.

#include "runtime-tests/vulkan/fixtures.h"

namespace genslc::client {
namespace {

struct Memory : ComputeTest {
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics() const {
    return gpu.features<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
        TYPE(PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT));
  }
};

constexpr uint32_t bits(float number) { return std::bit_cast<uint32_t>(number); }

TEST_F(Memory, APointerChoosesItsBufferAtRunTime) {
  const Assembly shader{
      .capabilities = "OpCapability VariablePointers",
      .variables = "%other",
      .annotations = "OpDecorate %other DescriptorSet 0  OpDecorate %other Binding 1",
      .declarations = "%other = OpVariable %block StorageBuffer",
      .body = R"(%choice = OpLoad %uint %w0  %is_own = OpIEqual %bool %choice %0
          %other0 = OpAccessChain %word %other %0 %0  %chosen = OpSelect %word %is_own %w1 %other0
          %next = OpPtrAccessChain %word %chosen %1  %read = OpLoad %uint %next  OpStore %chosen %read
          %old = OpAtomicIAdd %uint %next %1 %0 %3  OpStore %w0 %old)"};
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of({50, 60})});
  EXPECT_EQ(run_assembly(shader, {0, 10, 20}), (Words{20, 20, 23}));
  EXPECT_EQ(run_assembly(shader, {1, 10, 20}), (Words{60, 10, 20}));
  EXPECT_EQ(words_at(1), (Words{60, 63}));
}

TEST_F(Memory, APointerWalksAlongABuffer) {
  EXPECT_EQ(run_assembly(
                {.capabilities = "OpCapability VariablePointers",
                 .body = R"(OpBranch %loop  %loop = OpLabel  %at = OpPhi %word %w1 %top %next %loop
                     %here = OpLoad %uint %at  %next = OpPtrAccessChain %word %at %1
                     %is_last = OpIEqual %bool %here %0
                     OpLoopMerge %end %loop None  OpBranchConditional %is_last %end %loop
                     %end = OpLabel  %length = OpPtrDiff %uint %at %w1  OpStore %w0 %length)"},
                {9, 5, 6, 7, 0, 8})[0],
            3U);
}

TEST_F(Memory, AVariableHoldsAPointerToSharedMemory) {
  const Assembly shader{
      .capabilities = "OpCapability VariablePointers",
      .variables = "%a %b %held",
      .declarations =
          R"(%shared = OpTypePointer Workgroup %uint  %private = OpTypePointer Private %shared
          %a = OpVariable %shared Workgroup  %b = OpVariable %shared Workgroup  %held = OpVariable %private Private)",
      .body =
          R"(OpStore %a %1  OpStore %b %2  %choice = OpLoad %uint %w0  %is_a = OpIEqual %bool %choice %0
          %chosen = OpSelect %shared %is_a %a %b  OpStore %held %chosen  %again = OpLoad %shared %held  OpStore %again %3
          %x = OpLoad %uint %a  OpStore %w0 %x  %y = OpLoad %uint %b  OpStore %w1 %y)"};
  EXPECT_EQ(run_assembly(shader, {0, 0}), (Words{3, 2}));
  EXPECT_EQ(run_assembly(shader, {1, 0}), (Words{1, 3}));
}

TEST_F(Memory, AtomicsCarryAcross64Bits) {
  NEEDS_EXTENSION(KHR_SHADER_ATOMIC_INT64);
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of({0, 0, 9, 0, 5, 6, 0, 0, 0, 0, 0, 0}), 2});
  EXPECT_EQ(run(R"(#extension GL_EXT_shader_atomic_int64 : require
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      layout(local_size_x = 20) in;
      layout(binding = 1) buffer B { uint64_t sum, most, swapped; } b[2];
      void main() {
        atomicAdd(b[0].sum, 0x180000001ul);
        atomicMax(b[w[2]].most, uint64_t(i) << 32);
        if (i == 19) {
          uvec2 old = unpackUint2x32(atomicCompSwap(b[0].swapped, 0x600000005ul, 0x800000007ul));
          w[0] = old.x; w[1] = old.y;
        }
      })",
                {0, 0, 1}),
            (Words{5, 6, 1}));
  EXPECT_EQ(words_at(1), (Words{20, 30, 9, 0, 7, 8, 0, 0, 0, 19, 0, 0}));
}

TEST_F(Memory, AtomicsFindTheLeastAndGreatestFloats) {
  NEEDS_EXTENSION(EXT_SHADER_ATOMIC_FLOAT_2);
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of({bits(-1), bits(-9)})});
  EXPECT_EQ(run(R"(#extension GL_EXT_shader_atomic_float2 : require
      layout(local_size_x = 12) in;
      layout(binding = 1) buffer B { float least, most; };
      shared float group_least;
      void main() {
        group_least = 0;
        barrier();
        float own = 2.5 - i;
        atomicMin(least, own); atomicMax(most, own - 4); atomicMin(group_least, own * 2);
        barrier();
        w[0] = floatBitsToUint(group_least);
      })",
                {0}),
            Words{bits(-17)});
  EXPECT_EQ(words_at(1), (Words{bits(-8.5), bits(-1.5)}));
}

TEST_F(Memory, AtomicsAddFloatsInBuffersSharedMemoryAndImages) {
  NEEDS(float_atomics().shaderImageFloat32AtomicAdd);
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of({bits(100)})});
  bind(2, {.type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
           .bytes = bytes_of({bits(-1)}),
           .format = VK_FORMAT_R32_SFLOAT});
  EXPECT_EQ(run(R"(#extension GL_EXT_shader_atomic_float : require
      layout(local_size_x = 40) in;
      layout(binding = 1) buffer B { float sum; };
      layout(binding = 2, r32f) coherent uniform image2D image;
      shared float group_sum;
      void main() {
        group_sum = 0;
        barrier();
        atomicAdd(sum, float(i)); atomicAdd(group_sum, 0.5); imageAtomicAdd(image, ivec2(0), 0.25);
        memoryBarrier(); barrier();
        w[0] = floatBitsToUint(group_sum);
        w[1] = floatBitsToUint(imageLoad(image, ivec2(0)).x);
      })",
                {0, 0}),
            (Words{bits(20), bits(9)}));
  EXPECT_EQ(words_at(1), Words{bits(880)});
}

TEST_F(Memory, BlocksOfSharedMemoryOverlap) {
  EXPECT_EQ(run(R"(#extension GL_EXT_shared_memory_block : require
      layout(local_size_x = 4) in;
      shared A { uint words[6]; };
      shared B { layout(offset = 8) uvec2 pairs[2]; };
      void main() { words[i + 2] = w[i]; barrier(); w[i] = pairs[1 - i / 2][i % 2]; })",
                {1, 2, 3, 4}),
            (Words{3, 4, 1, 2}));
}

TEST_F(Memory, AnImageIsReadWithoutAFormat) {
  bind(1, {.type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
           .bytes = bytes_of({0x00070005}),
           .format = VK_FORMAT_R16G16_UINT});
  EXPECT_EQ(run(R"(#extension GL_EXT_shader_image_load_formatted : require
      layout(binding = 1) uniform uimage2D image;
      void main() { uvec4 texel = imageLoad(image, ivec2(0)); w[0] = texel.x; w[1] = texel.y; w[2] = texel.w; })",
                {0, 0, 0}),
            (Words{5, 7, 1}));
}

TEST_F(Memory, EachSampleOfAnImageIsApart) {
  NEEDS(gpu.core_features.shaderStorageImageMultisample);
  bind(1, {.type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .side = 2, .samples = VK_SAMPLE_COUNT_4_BIT});
  EXPECT_EQ(run(R"(layout(local_size_x = 8) in;
      layout(binding = 1, r32ui) coherent uniform uimage2DMS image;
      void main() {
        imageStore(image, ivec2(i / 4, 1), int(i % 4), uvec4(w[i]));
        memoryBarrier(); barrier();
        w[i] = imageLoad(image, ivec2(1 - i / 4, 1), int(3 - i % 4)).x + 100 * imageSamples(image);
      })",
                series(8, 1, 1)),
            series(8, 408, -1));
}

}  // namespace
}  // namespace genslc::client

#include "driver/object.h"

#include <gmock/gmock.h>

#include "driver/compiler.h"

namespace genslc::driver {
namespace {

const Object& example() {
  static const Object object = [] {
    const Input inputs[] = {{{"a.frag", R"(#version 120
            uniform sampler2D image; uniform float gains[2] = float[](0.5, 2.0); varying vec2 uv;
            void main() { gl_FragColor = texture2D(image, uv) * gains[1]; })"}},
                            {{"a.vert", R"(#version 120
            varying vec2 uv; void main() { uv = gl_Normal.xy; gl_Position = ftransform(); })"}}};
    Diagnostics diagnostics;
    return compile(inputs, {}, diagnostics).value();
  }();
  return object;
}

TEST(Object, StagesAreInPipelineOrder) {
  ASSERT_EQ(example().stages.size(), 2);
  EXPECT_EQ(kernel_symbol(example().stages[0], example().stages[0].kernels[0]), "vert_simd8");
}

TEST(Object, ReadsBackWhatWasWritten) {
  const std::vector<uint8_t> file = write_object(example());
  const Object read = read_object(file);
  EXPECT_EQ(read.target, example().target);
  ASSERT_EQ(read.stages.size(), example().stages.size());
  for (size_t i = 0; i < read.stages.size(); ++i) {
    const backend::CompiledStage& original = example().stages[i];
    EXPECT_TRUE(read.stages[i].interface == original.interface);
    EXPECT_TRUE(read.stages[i].state == original.state);
    EXPECT_TRUE(read.stages[i].layout == original.layout);
    EXPECT_EQ(read.stages[i].kernels.back().code, original.kernels.back().code);
    EXPECT_EQ(read.stages[i].kernels.back().statistics.cycles,
              original.kernels.back().statistics.cycles);
  }
  EXPECT_EQ(write_object(read), file);
}

TEST(Object, EveryTruncationIsRefused) {
  const std::vector<uint8_t> file = write_object(example());
  for (size_t size = 0; size < file.size(); size += 7) {
    EXPECT_THROW(read_object(std::span(file).first(size)), ir::Error) << size;
  }
}

TEST(Object, AnotherVersionIsRefusedByNumber) {
  std::vector<uint8_t> file = write_object(example());
  constexpr uint8_t start_of_metadata[] = {object_version, 3, 's', 'k', 'l'};
  std::ranges::search(file, start_of_metadata).front() = 99;
  EXPECT_THAT([&] { read_object(file); },
              testing::ThrowsMessage<ir::Error>(testing::HasSubstr("its version is 99")));
}

}  // namespace
}  // namespace genslc::driver

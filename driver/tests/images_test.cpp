// Loads from an image whose format the shader does not give.

#include <gmock/gmock.h>

#include "driver/compiler.h"

namespace genslc::driver {
namespace {

std::string error_of(frontend::Dialect dialect) {
  const Input inputs[] = {{{"test.frag", R"(#version 450
      #extension GL_EXT_shader_image_load_formatted : require
      layout(binding = 0) readonly uniform image2D image;
      layout(location = 0) out vec4 color;
      void main() { color = imageLoad(image, ivec2(1)); })"}}};
  Options options;
  options.glsl.dialect = dialect;
  Diagnostics diagnostics;
  return compile(inputs, options, diagnostics) ? "" : diagnostics.at(0).text();
}

TEST(Images, WithNoFormatAreReadOnlyWhereADriverCanLimitTheFormats) {
  EXPECT_EQ(error_of(frontend::Dialect::vulkan), "");
  EXPECT_THAT(error_of(frontend::Dialect::opengl),
              testing::HasSubstr("test.frag:5: error: not supported: loading from an image"));
}

}  // namespace
}  // namespace genslc::driver

// A script's shaders, compiled again for each GL state that changes the code.

#pragma once

#include <list>

#include "driver/shader_test.h"
#include "tools/genslc-run/run.h"
#include "tools/genslc-run/script/uniform_locations.h"

namespace genslc::tools {

struct ProgramKey {
  bool compute = false;
  backend::PipelineKey pipeline{.clamp_color = true};
  uint8_t clip_planes = 0;
  bool fine_derivatives = false;
  frontend::DepthTextureMode depth_mode = frontend::DepthTextureMode::luminance;

  bool operator==(const ProgramKey&) const = default;
};

class Program {
 public:
  struct Variant {
    ProgramKey key;
    driver::Object object;
    std::vector<std::vector<std::shared_ptr<sim::Kernel>>> kernels;  // For each stage.
  };

  Program(const driver::ShaderTest& test, const driver::Options& options);

  // Throws a Verdict if the shaders do not compile.
  const Variant& variant(const ProgramKey& key);
  const isa::Target& target() const { return *options_.pipeline.target; }
  bool has_compute_shader() const { return !compute_.empty(); }
  // Returns the largest number of kernels in any stage that has been compiled so far.
  size_t width_count() const;
  // Covers the shaders that have been compiled so far.
  const UniformLocations& uniform_locations() const { return uniform_locations_; }

 private:
  driver::Object compile(std::span<const driver::Input> inputs, const ProgramKey& key);
  driver::Object compile_apart(ProgramKey key);

  bool is_separable_;
  std::vector<driver::Input> graphics_, compute_;
  driver::Options options_;
  std::list<Variant> variants_;
  UniformLocations uniform_locations_;
};

}  // namespace genslc::tools

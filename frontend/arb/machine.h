// Holds the registers of an assembly program as IR values, and builds the shader's interface as
// they are used. The programs have no branches, so a register is simply the last value written to
// it.

#pragma once

#include <map>

#include "frontend/arb/bindings.h"
#include "frontend/glsl/compiler.h"
#include "ir/builder.h"

namespace genslc::frontend::arb {

enum class Fog : uint8_t { none, linear, exp, exp2 };

struct TextureUnit {
  uint32_t number = 0;
  ir::Dimension dimension = ir::Dimension::d2;
  bool shadow = false;
};

// Values are vectors of four floats. Failures throw ir::Error at the builder's location.
class Machine {
 public:
  Machine(ir::Builder& builder, ir::Stage stage, DepthTextureMode depth_mode);

  // Binding an attribute counts as using it for the rule against aliased attributes.
  void bind_attribute(const ir::Varying& attribute);
  ir::Value load_attribute(const ir::Varying& attribute);

  ir::Value load_parameter(const Parameter& parameter);
  // Places the parameters consecutively among the uniforms, and returns the offset of the first.
  uint32_t place_array(std::span<const Parameter> parameters);
  // An index outside the array is clamped.
  ir::Value load_element(uint32_t array_offset, uint32_t size, ir::Value index);

  // `op` is tex, or tex_bias for a bias in w.
  ir::Value sample(ir::Op op, TextureUnit unit, ir::Value coordinate);

  ir::Value& result(const ir::Varying& result);
  void transform_position();
  void apply_fog(Fog fog);

  // Emits the stores of the results.
  ir::Interface finish();

 private:
  ir::Value load_uniform(ir::Value offset);
  uint32_t texture_resource(TextureUnit unit);
  ir::Value spread_comparison(ir::Value passed);
  ir::Value fog_factor(Fog fog);

  ir::Builder& b_;
  DepthTextureMode depth_mode_;
  ir::Interface interface_;
  std::optional<uint32_t> uniforms_;         // The index of the resource that holds the uniforms.
  std::map<std::string, uint32_t> offsets_;  // For the parameters that are read outside an array.
  std::map<std::string, ir::Value> results_;
};

}  // namespace genslc::frontend::arb

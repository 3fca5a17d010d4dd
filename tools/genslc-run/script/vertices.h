#pragma once

#include <map>

#include "driver/shader_test.h"
#include "sim/draw.h"

namespace genslc::tools {

// Stores vertex attributes by the name or the location of their input. An attribute with a single
// value has that value at every vertex.
class Attributes {
 public:
  Attributes();

  // Reads the [vertex data] section: a line of headings such as "name/float/3", then a line for
  // each vertex.
  void read_table(std::span<const driver::ShaderTest::Line> lines);
  void set(const std::string& name, std::span<const sim::Color> values);
  // Sets the four corners, in the order of a triangle strip.
  void set_rectangle(const std::string& name, sim::Color origin_and_size);

  bool has(const ir::Varying& input) const { return values_.contains(input.name); }
  sim::VertexElement element_for(const ir::Varying& input) const;
  // Returns zeros past the end of the table.
  sim::Texel value_for(const ir::Varying& input, size_t vertex) const;

 private:
  std::span<const sim::Texel> values_for(const ir::Varying& input) const;

  std::map<std::string, std::vector<sim::Texel>> values_;
};

}  // namespace genslc::tools

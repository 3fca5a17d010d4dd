// Stores a GL program's uniforms by name, and lays them out in the buffers that each stage needs.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/interface.h"

namespace genslc::tools {

// Returns the name as GL spells it, such as "lights[2].color" or "weights[3]".
std::string element_name(const ir::Member& member, uint32_t element);

class Uniforms {
 public:
  // Matrices are given column by column. An element of an array has its subscript in its name.
  void set(std::string name, ir::Type type, std::vector<uint64_t> components);
  void set_floats(std::string name, std::span<const float> components);
  // Resets the program's own uniforms to their initial values, and keeps those that hold GL's
  // state.
  void forget_own();
  // Selects the element of an array of blocks that later calls of set() write to.
  void select_block(uint32_t element) { selected_block_ = element; }

  std::vector<uint8_t> lay_out(const ir::Resource& block, uint32_t block_element) const;
  // Returns the texture or image unit of an opaque uniform, if one was set.
  std::optional<uint32_t> unit_of(const ir::Resource& resource, uint32_t element) const;

 private:
  struct Uniform {
    ir::Type type;
    std::vector<uint64_t> components;
  };

  using Values = std::map<std::string, Uniform>;

  static const Uniform* find(const Values& values, const std::string& name);

  Values values_;
  std::map<uint32_t, Values> block_values_;
  uint32_t selected_block_ = 0;
};

}  // namespace genslc::tools

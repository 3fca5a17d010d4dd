// A GL program's uniforms, held by name and laid out for whichever stage asks.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/interface.h"

namespace genslc::tools {

// As GL spells it: "lights[2].color", "weights[3]".
std::string element_name(const ir::Member& member, uint32_t element);

class Uniforms {
 public:
  // Column by column. An element of an array has its subscript in its name.
  void set(std::string name, ir::Type type, std::vector<uint64_t> components);
  void set_floats(std::string name, std::span<const float> components);
  // The program's own uniforms go back to their initial values. GL's state stays.
  void forget_own();
  // Picks the element of an array of blocks that is set from now on.
  void select_block(uint32_t element) { selected_block_ = element; }

  std::vector<uint8_t> lay_out(const ir::Resource& block, uint32_t block_element) const;
  // The texture or image unit of an opaque uniform, if one was set.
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

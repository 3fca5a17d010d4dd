// A GL program's uniforms, held by name and laid out for whichever stage asks.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/interface.h"

namespace genslc::tools {

class Uniforms {
 public:
  // Column by column. An element of an array has its subscript in its name.
  void set(std::string name, ir::Type type, std::vector<uint64_t> components);
  void set_floats(std::string name, std::span<const float> components);

  std::vector<uint8_t> lay_out(const ir::Resource& block) const;
  // The texture or image unit of an opaque uniform, if one was set.
  std::optional<uint32_t> unit_of(const ir::Resource& resource, uint32_t element) const;

 private:
  struct Uniform {
    ir::Type type;
    std::vector<uint64_t> components;
  };

  const Uniform* find(const std::string& name) const;

  std::map<std::string, Uniform> values_;
};

}  // namespace genslc::tools

// Assigns each uniform, buffer, image and shared variable a place in one of the shader's resources.

#pragma once

#include <map>

#include "frontend/spirv/memory.h"

namespace genslc::frontend {

class Resources {
 public:
  Resources(Memory& memory, std::vector<ir::Resource>& resources)
      : memory_(memory), resources_(resources) {}

  // A uniform, storage or push-constant block, or an array of them.
  Pointer add_block(const Type& type, SpvStorageClass storage, const Decorations& decorations);
  // Samplers and images, GL's loose uniforms, and its structs of both.
  Pointer add_uniform(const Type& type, const Decorations& decorations, Parts initial);
  Pointer add_atomic_counter(const Type& type, const Decorations& decorations);
  Pointer add_shared(const Type& type);
  Pointer add_table(const Type& type, Parts parts);

  Pointer at_address(const Type& type, Value address);

  // Loads a loose uniform that holds GL state, and adds the uniform on first use.
  Value load_state_uniform(std::string_view name, ir::Type type);

  void finish();

 private:
  uint32_t add(ir::Resource resource);
  uint32_t only(ir::ResourceKind kind, std::string_view name);
  Pointer append(uint32_t buffer, const Type& type, Packing packing);
  void add_opaque_fields(const Type& type, const std::string& name, uint64_t count,
                         const Decorations& decorations);

  Memory& memory_;
  std::vector<ir::Resource>& resources_;
  std::map<std::string, Pointer> state_uniforms_;
};

}  // namespace genslc::frontend

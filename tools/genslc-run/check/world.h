// The seeded random inputs of one trial: buffers, textures and attributes. A value depends only on
// the seed and on its name, so the reference and the machine can each generate their own copy.

#pragma once

#include <map>
#include <random>

#include "tools/genslc-run/launch.h"

namespace genslc::tools {

struct Trial {
  uint64_t seed;
  unsigned number;  // Picks the ranges that numbers are drawn from.
  bool has_mipmaps = true;
  bool has_addresses = false;  // If set, any 64-bit integer may be used as a device address.
  uint32_t patch_vertices = 0;
};

class Numbers {
 public:
  Numbers(Trial trial, std::string_view name);

  double real();
  // Returns a small number, which makes sense as a count or an index.
  uint64_t parameter(ir::Type type, ir::NumberKind kind);
  // Returns an element of bulk data, which in some trials can have any bits.
  uint64_t datum(ir::Type type, ir::NumberKind kind);

 private:
  uint64_t below(uint64_t limit) { return random_() % limit; }

  unsigned trial_;
  bool has_addresses_;
  std::minstd_rand random_;
  size_t integer_range_;
  uint64_t drawn_ = 0;
};

// One number in a buffer.
struct Scalar {
  size_t offset;
  ir::Type type;
};

class World {
 public:
  explicit World(Trial trial) : trial_(trial) {}

  Binding binding(ir::Stage stage, const ir::Resource& resource, uint32_t element);
  // All addresses wrap into one small block of memory.
  std::span<uint8_t> device_memory(uint64_t address);
  // Returns a vertex attribute, or a varying whose producing stage is not part of the check.
  uint64_t input(const ir::Varying& varying, unsigned vertex, unsigned component);

  // Returns a readable and unique name for one element of a resource.
  static std::string label(const ir::Resource& resource, uint32_t element);
  // Also names built-ins, which a module may leave unnamed.
  static std::string label(const ir::Varying& varying);
  static std::vector<Scalar> scalars_of(const ir::Resource& buffer);

 private:
  struct Storage {
    std::vector<uint8_t> bytes;
    std::optional<sim::Image> image;
    Binding binding;
  };

  void fill_buffer(Storage& storage, const ir::Resource& resource, const std::string& name) const;
  void fill_image(Storage& storage, const ir::Resource& resource, const std::string& name) const;

  Trial trial_;
  std::map<std::string, Storage> storage_;
  std::vector<uint8_t> device_memory_;
};

// Calls visit(position) for every texel of a level.
void for_each_texel(const sim::Surface& surface, int level, auto&& visit) {
  const sim::Extent extent = surface.extent_at(level);
  for (int z = 0; z < static_cast<int>(extent.depth); ++z) {
    for (int y = 0; y < static_cast<int>(extent.height); ++y) {
      for (int x = 0; x < static_cast<int>(extent.width); ++x)
        visit(sim::TexelPosition{x, y, z, level});
    }
  }
}

}  // namespace genslc::tools

#include "tools/genslc-run/check/world.h"

#include <fmt/core.h>

#include <cstring>

#include "ir/fields.h"
#include "ir/state_uniforms.h"

namespace genslc::tools {
namespace {

using ir::NumberKind;

constexpr size_t runtime_array_bytes = 16384;
constexpr size_t largest_buffer = size_t{1} << 22;

// Not a power of two, so that the upper half of an address matters.
constexpr size_t device_memory_bytes = 65520;
// Just below a 32-bit boundary, so that adding an offset carries into the upper half.
constexpr uint64_t first_address = 0x7F12'FFFF'FF80;

template <class T>
struct Range {
  T low, high;
};

constexpr Range<double> real_ranges[] = {{0.05, 1}, {-1, 1}, {0.2, 3}, {0, 0.4}, {-4, 4}};
constexpr Range<int> integer_ranges[] = {{1, 4}, {0, 1}, {0, 3},   {4, 16},
                                         {1, 1}, {0, 8}, {16, 64}, {512, 512}};

size_t buffer_size(const ir::Resource& buffer) {
  size_t size = buffer.size;
  for (const ir::Member& member : buffer.members) {
    if (member.array_size == 0) size = std::max(size, buffer.size + runtime_array_bytes);
  }
  return std::min(size, largest_buffer);
}

// Returns the value of a uniform that holds pipeline state. The domain is quads, which have every
// tessellation level, so that all levels can be compared.
std::optional<uint64_t> state_uniform(Trial trial, std::string_view name) {
  if (name == ir::patch_domain_uniform) return static_cast<uint64_t>(ir::Primitive::quads);
  if (name == ir::patch_size_uniform) return trial.patch_vertices;
  return std::nullopt;
}

// Calls visit(offset) for each scalar of the member that lies inside the buffer.
void for_each_scalar(const ir::Member& member, size_t size, auto&& visit) {
  const size_t count = member.array_size != 0 ? member.array_size : size;
  for (size_t element = 0; element < count; ++element) {
    for (unsigned component = 0; component < member.type.components(); ++component) {
      const size_t offset = member.offset_of(element, component);
      if (offset + member.type.element_bytes() > size) return;
      visit(offset);
    }
  }
}

sim::Format format_of(const ir::Resource& resource) {
  if (resource.format != ir::ImageFormat::unknown) return surface_format(resource.format);
  if (resource.texel_kind == NumberKind::floating) return sim::Format::rgba32_float;
  return resource.texel_kind == NumberKind::signed_int ? sim::Format::rgba32_sint
                                                       : sim::Format::rgba32_uint;
}

// The dimensions differ from each other, so that swapping two coordinates changes the result.
sim::Image image_for(const ir::Resource& resource) {
  using sim::SurfaceType;
  const sim::Format format = format_of(resource);
  const bool has_levels = resource.kind != ir::ResourceKind::image && !resource.multisampled &&
                          resource.dimension != ir::Dimension::rectangle;
  const unsigned levels = has_levels ? 4 : 1;
  const uint32_t layers = resource.arrayed ? 3 : 1;
  switch (resource.dimension) {
    case ir::Dimension::d1:
      return {SurfaceType::d1, format, {32, 1, layers}, levels, resource.arrayed};
    case ir::Dimension::d3: return {SurfaceType::d3, format, {16, 8, 8}, levels};
    case ir::Dimension::cube:
      return {SurfaceType::cube, format, {8, 8, 6 * layers}, levels, resource.arrayed};
    default: return {SurfaceType::d2, format, {32, 16, layers}, levels, resource.arrayed};
  }
}

// Linear filtering makes a sample a continuous function of its coordinates, so that a rounding
// error changes it only slightly.
sim::SamplerState sampler_for(const ir::Resource& resource, bool has_mipmaps) {
  sim::SamplerState sampler;
  if (resource.texel_kind == NumberKind::floating) {
    sampler.min_filter = sampler.mag_filter = sim::Filter::linear;
    if (has_mipmaps) sampler.mip_filter = sim::MipFilter::linear;
  }
  if (resource.dimension == ir::Dimension::rectangle) {
    sampler.normalized = false;
    sampler.wrap.fill(sim::Wrap::clamp);
  }
  return sampler;
}

}  // namespace

Numbers::Numbers(Trial trial, std::string_view name)
    : trial_(trial.number),
      has_addresses_(trial.has_addresses),
      random_(std::hash<std::string>()(fmt::format("{} {} {}", trial.seed, trial.number, name))) {
  // The first trials use one range each for all names. In later trials each name picks its own
  // range.
  const size_t ranges = std::size(integer_ranges);
  integer_range_ = trial_ < ranges ? trial_ : below(ranges - trial_ % 2);
}

double Numbers::real() {
  const auto [low, high] = real_ranges[trial_ % std::size(real_ranges)];
  return low + (high - low) * static_cast<double>(random_()) / std::minstd_rand::max();
}

uint64_t Numbers::parameter(ir::Type type, NumberKind kind) {
  if (type.is_float()) return ir::from_double(real(), type);
  if (kind == NumberKind::boolean) return below(2);
  if (has_addresses_ && type.bits == 64) return first_address + 16 * below(256);
  const auto [low, high] = integer_ranges[integer_range_];
  return low + below(high - low + 1);
}

uint64_t Numbers::datum(ir::Type type, NumberKind kind) {
  if (type.is_float() || kind == NumberKind::boolean || trial_ % 3 != 2 ||
      (has_addresses_ && type.bits == 64))
    return parameter(type, kind);
  // In half of the remaining trials the values are small and increasing, like offsets and bounding
  // boxes, and some are packed two to a word.
  const uint64_t floor = 2 * (drawn_++ % 32);
  uint64_t bits = 0;
  for (unsigned i = 0; i < type.bits; i += 16)
    bits = bits << 16 | (trial_ % 2 == 0 ? below(1 << 16) : floor + below(2));
  const bool is_plain = trial_ % 2 != 0 && below(2) == 0;
  return is_plain ? floor : bits & type.mask();
}

std::string World::label(const ir::Resource& resource, uint32_t element) {
  // A texture and its sampler may share a binding, and have no names.
  const bool needs_kind = resource.name.empty() && resource.kind == ir::ResourceKind::sampler;
  return fmt::format("{}[{}] (set {}, binding {})", needs_kind ? "sampler" : resource.name, element,
                     resource.set, resource.binding);
}

std::string World::label(const ir::Varying& varying) {
  if (varying.builtin == ir::Builtin::none || varying.name.starts_with("gl_")) return varying.name;
  return fmt::format("{} {}", ir::name_of(varying.builtin), std::max(varying.location, 0));
}

Binding World::binding(ir::Stage stage, const ir::Resource& resource, uint32_t element) {
  const std::string name = label(resource, element);
  // Each stage lays out its loose uniforms in its own way.
  const bool is_per_stage = resource.kind == ir::ResourceKind::push_constants;
  const auto [entry, is_new] =
      storage_.try_emplace(is_per_stage ? name + static_cast<char>('0' + uint8_t(stage)) : name);
  Storage& storage = entry->second;
  if (!is_new) return storage.binding;
  if (resource.is_memory()) {
    fill_buffer(storage, resource, name);
  } else {
    if (resource.kind != ir::ResourceKind::sampler) fill_image(storage, resource, name);
    storage.binding.sampler = sampler_for(resource, trial_.has_mipmaps);
  }
  return storage.binding;
}

void World::fill_buffer(Storage& storage, const ir::Resource& resource,
                        const std::string& name) const {
  storage.bytes.resize(buffer_size(resource));
  for (const ir::Member& member : resource.members) {
    const bool is_named = !member.name.empty() && !member.name.ends_with('.');
    Numbers numbers(trial_, name + (is_named ? member.name : std::to_string(member.offset)));
    const ir::Type type = member.type.scalar();
    const std::optional<uint64_t> state = state_uniform(trial_, member.name);
    const bool is_bulk =
        resource.kind == ir::ResourceKind::storage_buffer && member.array_stride != 0;
    for_each_scalar(member, storage.bytes.size(), [&](size_t offset) {
      const uint64_t bits =
          is_bulk ? numbers.datum(type, member.kind) : numbers.parameter(type, member.kind);
      std::memcpy(&storage.bytes[offset], state ? &*state : &bits, type.element_bytes());
    });
  }
  storage.binding.surface = sim::buffer_surface(storage.bytes);
}

void World::fill_image(Storage& storage, const ir::Resource& resource,
                       const std::string& name) const {
  sim::Surface& surface = storage.binding.surface;
  if (resource.dimension == ir::Dimension::buffer) {
    storage.bytes.resize(runtime_array_bytes);
    surface = sim::buffer_surface(storage.bytes, format_of(resource));
  } else {
    surface = storage.image.emplace(image_for(resource)).surface();
  }
  Numbers numbers(trial_, name);
  const ir::Type type = resource.texel_kind == NumberKind::floating ? ir::Type::f32 : ir::Type::i32;
  for (int level = 0; level < static_cast<int>(surface.levels); ++level) {
    for_each_texel(surface, level, [&](sim::TexelPosition position) {
      sim::Texel texel;
      for (uint32_t& channel : texel) channel = numbers.datum(type, resource.texel_kind);
      surface.store(position, texel);
    });
  }
}

std::span<uint8_t> World::device_memory(uint64_t address) {
  if (device_memory_.empty()) {
    // The type of this memory is unknown. It holds floats in some trials, and in the others
    // integers that can serve as addresses.
    Numbers numbers(trial_, "device memory");
    std::vector<uint32_t> words(device_memory_bytes / 4);
    for (uint32_t& word : words) {
      word = trial_.number % 2 == 0
                 ? numbers.parameter(ir::Type::f32, NumberKind::floating)
                 : 16 * numbers.parameter(ir::Type::i32, NumberKind::unsigned_int);
    }
    const std::span<uint8_t> bytes = bytes_of(std::span(words));
    device_memory_.assign(bytes.begin(), bytes.end());
  }
  return std::span(device_memory_).subspan(address % device_memory_bytes);
}

uint64_t World::input(const ir::Varying& varying, unsigned vertex, unsigned component) {
  using ir::Builtin;
  // The layer, the viewport and the primitive id are all 0.
  if (varying.builtin == Builtin::layer || varying.builtin == Builtin::viewport ||
      varying.builtin == Builtin::primitive_id)
    return 0;
  const bool is_wide = varying.declared_element.bits == 64;
  const unsigned half = is_wide ? component % 2 : 0;
  const std::string name =
      varying.location != ir::unassigned && varying.builtin == Builtin::none
          ? fmt::format("{} {} {}", varying.location, vertex, varying.component + component - half)
          : fmt::format("{} {} {}", label(varying), vertex, component - half);
  const ir::Type type = is_wide ? varying.declared_element : varying.type.scalar();
  return static_cast<uint32_t>(Numbers(trial_, name).parameter(type, NumberKind::signed_int) >>
                               32 * half);
}

std::vector<Scalar> World::scalars_of(const ir::Resource& buffer) {
  std::vector<Scalar> scalars;
  for (const ir::Member& member : buffer.members) {
    for_each_scalar(member, buffer_size(buffer),
                    [&](size_t offset) { scalars.push_back({offset, member.type.scalar()}); });
  }
  return scalars;
}

}  // namespace genslc::tools

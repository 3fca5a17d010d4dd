#include "tools/genslc-run/script/textures.h"

#include <algorithm>

namespace genslc::tools {
namespace {

using sim::Color;
using sim::Format;
using sim::SurfaceType;
using sim::TexelPosition;
using sim::Wrap;

constexpr uint32_t most_layers = 64;
constexpr uint32_t largest_side = 4096;
constexpr Color rgbw[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}};

void paint(const sim::Surface& surface, auto&& color_at) {
  for (TexelPosition at; at.level < static_cast<int>(surface.levels); ++at.level) {
    const sim::Extent extent = surface.extent_at(at.level);
    for (at.z = 0; at.z < static_cast<int>(extent.depth); ++at.z) {
      for (at.y = 0; at.y < static_cast<int>(extent.height); ++at.y) {
        for (at.x = 0; at.x < static_cast<int>(extent.width); ++at.x) {
          surface.store(at, sim::to_texel(color_at(at)));
        }
      }
    }
  }
}

void keep_levels(sim::Surface& surface, unsigned base, unsigned max) {
  base = std::min(base, surface.levels - 1);
  surface.extent = surface.extent_at(base);
  surface.levels = std::clamp(max, base, surface.levels - 1) - base + 1;
  std::shift_left(surface.level_origins.begin(), surface.level_origins.end(), base);
}

uint32_t read_side(Words& words) { return std::max(words.index(largest_side), 1U); }
sim::Extent read_extent(Words& words) { return {read_side(words), read_side(words)}; }

Wrap read_wrap(Words& words) {
  return words.choose<Wrap>({{"repeat", Wrap::repeat},
                             {"clamp", Wrap::half_border},
                             {"clamp_to_edge", Wrap::clamp},
                             {"clamp_to_border", Wrap::border}});
}

sim::Swizzle read_swizzle(Words& words) {
  using enum sim::Swizzle;
  return words.choose<sim::Swizzle>({{"red", red},
                                     {"green", green},
                                     {"blue", blue},
                                     {"alpha", alpha},
                                     {"zero", zero},
                                     {"one", one}});
}

sim::Compare read_comparison(Words& words) {
  using enum sim::Compare;
  return words.choose<sim::Compare>({{"never", never},
                                     {"less", less},
                                     {"equal", equal},
                                     {"lequal", less_equal},
                                     {"greater", greater},
                                     {"notequal", not_equal},
                                     {"gequal", greater_equal},
                                     {"always", always}});
}

// Parses "nearest", "linear_mipmap_nearest" and so on.
std::pair<sim::Filter, sim::MipFilter> read_filter(Words& words) {
  const std::string_view name = words.next();
  const sim::Filter filter =
      name.starts_with("linear") ? sim::Filter::linear : sim::Filter::nearest;
  if (name.ends_with("mipmap_linear")) return {filter, sim::MipFilter::linear};
  return {filter,
          name.ends_with("mipmap_nearest") ? sim::MipFilter::nearest : sim::MipFilter::none};
}

}  // namespace

Format read_format(Words& words) {
  if (words.peek().empty()) return Format::rgba8_unorm;
  return words.choose<Format>(
      {{"GL_RGBA", Format::rgba8_unorm},
       {"GL_RGBA8", Format::rgba8_unorm},
       {"GL_R11F_G11F_B10F", Format::rg11b10_float},
       {"GL_COMPRESSED_RGBA", Format::rgba8_unorm},  // GL may leave it uncompressed.
       {"GL_R32F", Format::r32_float},
       {"GL_R32I", Format::r32_sint},
       {"GL_R32UI", Format::r32_uint},
       {"GL_RGBA16F", Format::rgba16_float},
       {"GL_RGBA32F", Format::rgba32_float}});
}

void Textures::create(Words& words) {
  if (words.take("rgbw 3D")) return create_rgbw_volume(words);
  if (words.take("rgbw 1D")) return create_rgbw_row(words);
  if (words.take("rgbw 2DArray") || words.take("junk 2DArray")) return create_array(words);
  if (words.take("rgbw 1DArray")) words.unknown();
  if (words.take("rgbw")) return create_rgbw(words);
  if (words.take("checkerboard")) return create_tiles(words, true);
  if (words.take("quads")) return create_tiles(words, false);
  if (words.take("integer")) return create_integers(words);
  if (words.take("miptree")) return create_miptree(words);
  if (words.take("shadow1D")) return create_depth(words, SurfaceType::d1, Depth::plain);
  if (words.take("shadow2D")) return create_depth(words, SurfaceType::d2, Depth::plain);
  if (words.take("shadow1DArray")) return create_depth(words, SurfaceType::d1, Depth::array);
  if (words.take("shadow2DArray")) return create_depth(words, SurfaceType::d2, Depth::array);
  if (words.take("shadowRect")) return create_depth(words, SurfaceType::d2, Depth::rectangle);
  words.unknown();
}

Binding& Textures::add(uint32_t unit, sim::Image image) {
  active_unit_ = unit;
  level_ranges_.erase(unit);
  const sim::SamplerState sampler{.wrap = {Wrap::clamp, Wrap::clamp, Wrap::clamp}};
  return units_[unit] = {images_.emplace_back(std::move(image)).surface(), sampler};
}

void Textures::create_rgbw(Words& words) {
  const uint32_t unit = words.index(last_unit);
  const sim::Extent size = read_extent(words);
  const Binding& texture = add(unit, {SurfaceType::d2, read_format(words), size});
  paint(texture.surface, [&](TexelPosition at) {
    const bool is_right = at.x >= static_cast<int>(size.width / 2);
    const bool is_top = at.y >= static_cast<int>(size.height / 2);
    return rgbw[is_right + 2 * is_top];
  });
}

// The first channel of a texel is start + y * step + x.
void Textures::create_integers(Words& words) {
  const uint32_t unit = words.index(last_unit);
  const sim::Extent size = read_extent(words);
  const auto step = static_cast<int>(words.integer()), start = static_cast<int>(words.integer());
  paint(add(unit, {SurfaceType::d2, read_format(words), size}).surface, [&](TexelPosition at) {
    return std::bit_cast<Color>(std::array{start + at.y * step + at.x, 0, 0, 1});
  });
}

void Textures::create_rgbw_row(Words& words) {
  const Binding& texture =
      add(words.index(last_unit), {SurfaceType::d1, Format::rgba8_unorm, {std::size(rgbw)}});
  paint(texture.surface, [](TexelPosition at) { return rgbw[at.x]; });
}

void Textures::create_rgbw_volume(Words& words) {
  constexpr Color far[] = {{1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 0, 1}};
  const Binding& texture =
      add(words.index(last_unit), {SurfaceType::d3, Format::rgba8_unorm, {2, 2, 2}});
  paint(texture.surface,
        [&](TexelPosition at) { return (at.z == 0 ? rgbw : far)[at.x + 2 * at.y]; });
}

// Fills a texture with tiles of four colours, which repeat in both directions. A checkerboard has
// two colours, and its tiles are half the texture's size.
void Textures::create_tiles(Words& words, bool is_checkerboard) {
  const uint32_t unit = words.index(last_unit);
  if (words.integer() != 0) words.unknown();  // Only mipmap level 0 is supported.
  const sim::Extent size = read_extent(words);
  const sim::Extent tile =
      is_checkerboard ? sim::Extent{std::max(size.width / 2, 1U), std::max(size.height / 2, 1U)}
                      : read_extent(words);
  std::array<Color, 4> colors = {words.color(), words.color()};
  colors[2] = is_checkerboard ? colors[1] : words.color();
  colors[3] = is_checkerboard ? colors[0] : words.color();
  Binding& texture = add(unit, {SurfaceType::d2, Format::rgba8_unorm, size});
  texture.sampler.wrap = {Wrap::border, Wrap::border, Wrap::border};
  texture.sampler.border = sim::to_texel(rgbw[0]);
  paint(texture.surface, [&](TexelPosition at) {
    return colors[at.x / tile.width % 2 + at.y / tile.height % 2 * 2];
  });
}

void Textures::create_array(Words& words) {
  const uint32_t unit = words.index(last_unit);
  const sim::Extent size{read_side(words), read_side(words),
                         std::max(words.index(most_layers), 1U)};
  const Binding& texture = add(unit, {SurfaceType::d2, Format::rgba8_unorm, size, 1, true});
  paint(texture.surface, [](TexelPosition at) { return rgbw[at.z % std::size(rgbw)]; });
}

void Textures::create_miptree(Words& words) {
  Binding& texture =
      add(words.index(last_unit), {SurfaceType::d2, Format::rgba8_unorm, {8, 8}, std::size(rgbw)});
  texture.sampler.mip_filter = sim::MipFilter::nearest;
  paint(texture.surface, [](TexelPosition at) { return rgbw[at.level]; });
}

// Depth rises from 0 at the left to 1 at the right.
void Textures::create_depth(Words& words, SurfaceType type, Depth kind) {
  const uint32_t unit = words.index(last_unit);
  sim::Extent size = type == SurfaceType::d1 ? sim::Extent{read_side(words)} : read_extent(words);
  if (kind == Depth::array) size.depth = std::max(words.index(most_layers), 1U);
  Binding& texture = add(unit, {type, Format::r24_unorm_x8, size, 1, kind == Depth::array});
  texture.sampler.normalized = kind != Depth::rectangle;
  texture.sampler.compare = sim::Compare::greater;
  paint(texture.surface, [&](TexelPosition at) {
    return Color{static_cast<float>(at.x) / static_cast<float>(std::max(size.width - 1, 1U))};
  });
}

void Textures::set_parameter(Words& words) {
  words.next();  // Skips the target, because a unit holds only one texture here.
  if (!units_.contains(active_unit_)) words.invalid();
  sim::SamplerState& sampler = units_.at(active_unit_).sampler;
  if (words.take("compare_func")) {
    sampler.compare = read_comparison(words);
  } else if (words.take("depth_mode")) {
    set_depth_mode(words);
  } else if (words.take("min")) {
    std::tie(sampler.min_filter, sampler.mip_filter) = read_filter(words);
  } else if (words.take("mag")) {
    sampler.mag_filter = read_filter(words).first;
  } else if (words.take("swizzle")) {
    for (sim::Swizzle& source : units_.at(active_unit_).surface.swizzle)
      source = read_swizzle(words);
  } else if (words.take("swizzle_r")) {
    units_.at(active_unit_).surface.swizzle[0] = read_swizzle(words);
  } else if (words.take("base_level")) {
    level_ranges_[active_unit_].base = words.index(last_level);
  } else if (words.take("max_level")) {
    level_ranges_[active_unit_].max = words.index(last_level);
  } else if (words.take("lod_bias")) {
    sampler.lod_bias = words.single();
  } else if (words.take("border_color")) {
    sampler.border = sim::to_texel(words.color());
  } else {
    const auto axis = words.choose<size_t>({{"wrap_s", 0}, {"wrap_t", 1}, {"wrap_r", 2}});
    sampler.wrap[axis] = read_wrap(words);
  }
}

void Textures::set_depth_mode(Words& words) {
  using enum frontend::DepthTextureMode;
  depth_mode_ = words.choose<frontend::DepthTextureMode>(
      {{"luminance", luminance}, {"intensity", intensity}, {"alpha", alpha}, {"red", red}});
}

// Binds the texture of the unit with the same number, perhaps in another format of the same size.
void Textures::bind_image(Words& words) {
  const uint32_t unit = words.index(last_unit);
  Binding image = binding(unit);
  const Format format = read_format(words);
  if (image.surface.type == SurfaceType::null ||
      sim::info_of(format).bytes != sim::info_of(image.surface.format).bytes) {
    words.invalid();
  }
  image.surface.format = format;
  image_units_[unit] = image;
}

Binding Textures::binding(uint32_t unit) const {
  Binding bound = units_.contains(unit) ? units_.at(unit) : Binding{};
  if (level_ranges_.contains(unit))
    keep_levels(bound.surface, level_ranges_.at(unit).base, level_ranges_.at(unit).max);
  // The shader emulates GL_CLAMP on every target, so that the emulation is tested on all of them.
  const bool is_linear = bound.sampler.min_filter == sim::Filter::linear ||
                         bound.sampler.mag_filter == sim::Filter::linear;
  std::ranges::replace(bound.sampler.wrap, Wrap::half_border,
                       is_linear ? Wrap::border : Wrap::clamp);
  return bound;
}

passes::TextureState Textures::emulation(uint32_t unit, const isa::Target& target) const {
  using enum passes::Swizzle;
  constexpr passes::Swizzle by_code[] = {zero, one, identity, identity, red, green, blue, alpha};
  passes::TextureState state;
  if (!units_.contains(unit)) return state;
  const auto& [surface, sampler] = units_.at(unit);
  for (size_t axis = 0; axis < sampler.wrap.size(); ++axis)
    state.clamped_axes |= (sampler.wrap.at(axis) == Wrap::half_border ? 1 : 0) << axis;
  if (surface.swizzle == sim::Surface{}.swizzle || target.has(isa::Feature::texture_swizzle))
    return state;
  std::ranges::transform(surface.swizzle, state.swizzle.begin(),
                         [&](sim::Swizzle source) { return by_code[static_cast<size_t>(source)]; });
  return state;
}

Binding Textures::image_binding(uint32_t unit) const {
  return image_units_.contains(unit) ? image_units_.at(unit) : Binding{};
}

}  // namespace genslc::tools

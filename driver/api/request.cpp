#include "driver/api/request.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "backend/gen/support/requirements.h"
#include "driver/api/boundary.h"
#include "ir/fields.h"

namespace genslc::api {
namespace {

constexpr uint32_t known_flags = 2 * GENSLC_NO_SPILLS - 1;

class Hash {
 public:
  Hash() { XXH3_128bits_reset(&state_); }

  template <class... Plain>
    requires(std::has_unique_object_representations_v<Plain> && ...)
  void add(const Plain&... values) {
    (XXH3_128bits_update(&state_, &values, sizeof values), ...);
  }
  void add_text(std::string_view text) {
    add(text.size());
    XXH3_128bits_update(&state_, text.data(), text.size());
  }
  genslc_cache_key digest() const {
    return std::bit_cast<genslc_cache_key>(XXH3_128bits_digest(&state_));
  }

 private:
  XXH3_state_t state_;
};

// Vulkan packs a major version, a minor one and a patch number, which makes no difference here.
unsigned vulkan_minor_version(uint64_t version) {
  if (version == 0) return frontend::GlslOptions().vulkan_minor_version;
  const unsigned minor = version >> 12 & 0x3FF;
  require(version >> 22 == 1 && minor <= 4);
  return minor;
}

std::string_view text_of(const genslc_source& source) {
  return {static_cast<const char*>(source.data), source.data_size};
}

std::string name_of(const genslc_source& source) { return source.name ? source.name : "shader"; }

passes::EmulatedState emulated_state(const genslc_state_key& key,
                                     std::span<const genslc_texture_state> textures) {
  static_assert(GENSLC_PACKED_SINT == int(passes::AttributeFormat::sint) &&
                GENSLC_ALPHA_GREATER_OR_EQUAL == int(passes::AlphaTest::greater_or_equal));
  passes::EmulatedState state{.alpha_test = passes::AlphaTest{key.alpha_test},
                              .alpha_reference = key.alpha_reference};
  for (const genslc_texture_state& given : textures) {
    state.textures.push_back({given.name ? given.name : "", given.set, given.binding, given.element,
                              std::bit_cast<std::array<passes::Swizzle, 4>>(given.swizzle),
                              given.clamped_axes, given.gathers_green_as_blue});
  }
  for (uint8_t location = 0; const uint8_t format : key.attribute_formats) {
    if (format != GENSLC_NATIVE_FORMAT)
      state.attributes.push_back({location,
                                  static_cast<passes::AttributeFormat>(format & ~GENSLC_BGRA),
                                  (format & GENSLC_BGRA) != 0});
    ++location;
  }
  return state;
}

gen::DepthStencilUse depth_stencil_use(unsigned flags) {
  return {(flags & GENSLC_NO_DEPTH_TEST) == 0, (flags & GENSLC_NO_DEPTH_WRITE) == 0,
          (flags & GENSLC_STENCIL_TEST) != 0, (flags & GENSLC_STENCIL_WRITE) != 0};
}

std::nullopt_t fail(driver::Diagnostics& diagnostics, const std::string& file,
                    const ir::Error& error) {
  diagnostics.push_back(driver::Diagnostic::of(error, file));
  return std::nullopt;
}

}  // namespace

Request::Request(const genslc_compiler& compiler, const genslc_pipeline_info* info)
    : compiler_(compiler), info_(sized_copy(info)) {
  if (info_.key != nullptr) key_ = sized_copy(info_.key);
  key_.size = sizeof key_;
  vulkan_minor_version_ = vulkan_minor_version(info_.vulkan_version);
  const uint32_t simd = info_.subgroup_size;
  require((info_.flags & ~known_flags) == 0 &&
          (simd == 0 || simd == 8 || simd == 16 || simd == 32) &&
          key_.patch_domain <= GENSLC_QUADS && key_.patch_domain != GENSLC_POINTS);
  for (const genslc_binding& binding : list_of(info_.bindings, info_.binding_count))
    require(binding.first_surface < 256 && binding.first_sampler < 256);

  require(std::ranges::max(key_.reserved) == 0);
  require(key_.alpha_test <= GENSLC_ALPHA_GREATER_OR_EQUAL &&
          key_.depth_stencil < 2 * GENSLC_STENCIL_WRITE);
  for (const uint8_t format : key_.attribute_formats)
    require((format & ~GENSLC_BGRA) <= GENSLC_PACKED_SINT);
  for (const genslc_texture_state& texture : list_of(info_.textures, info_.texture_count))
    require(std::ranges::max(texture.swizzle) <= static_cast<uint8_t>(passes::Swizzle::alpha));

  const auto* next =
      reinterpret_cast<const std::byte*>(list_of(info_.sources, info_.source_count).data());
  for (size_t i = 0; i < info_.source_count; ++i, next += sources_.back().size) {
    const genslc_source source = sized_copy(reinterpret_cast<const genslc_source*>(next));
    require(std::bit_cast<uint32_t>(source.stage) <= GENSLC_COMPUTE && source.data != nullptr);
    list_of(source.specializations, source.specialization_count);
    sources_.push_back(source);
  }
}

genslc_cache_key Request::cache_key() const {
  Hash hash;
  hash.add_text(compiler_.build_id);
  hash.add_text(compiler_.name);
  hash.add(key_.view_mask, key_.color_targets, key_.clip_planes, key_.patch_vertices,
           key_.patch_domain, key_.has_geometry_stage, key_.flat_shade, key_.two_sided_color,
           key_.clamp_color, key_.sample_shading, key_.alpha_to_coverage, key_.robust_buffer_access,
           key_.fine_derivatives, key_.shading_rate, key_.base_workgroup);
  hash.add(std::bit_cast<uint32_t>(key_.alpha_reference), key_.alpha_test, key_.depth_stencil,
           key_.attribute_formats, info_.texture_count);
  for (const genslc_texture_state& texture : std::span(info_.textures, info_.texture_count)) {
    hash.add_text(texture.name ? texture.name : "");
    hash.add(texture.set, texture.binding, texture.element, texture.swizzle, texture.clamped_axes,
             texture.gathers_green_as_blue);
  }
  hash.add(vulkan_minor_version_, info_.flags, info_.subgroup_size, info_.max_push_registers,
           info_.binding_count);
  for (const genslc_binding& binding : std::span(info_.bindings, info_.binding_count))
    hash.add(binding);
  for (const genslc_source& source : sources_) {
    hash.add(source.stage, source.specialization_count);
    for (const auto [id, bits] : std::span(source.specializations, source.specialization_count))
      hash.add(id, bits);
    hash.add_text(source.entry_point ? source.entry_point : "");
    hash.add_text(text_of(source));
  }
  return hash.digest();
}

driver::Options Request::options() const {
  driver::Options options{
      .glsl = {.vulkan_minor_version = vulkan_minor_version_, .reads_files = false},
      .clip_planes = key_.clip_planes,
      .fine_derivatives = key_.fine_derivatives,
      .validate_spirv = (info_.flags & GENSLC_TRUST_SPIRV) == 0,
      .pipeline = {.target = compiler_.target,
                   .key = {.color_targets = key_.color_targets,
                           .flat_shade = key_.flat_shade,
                           .two_sided_color = key_.two_sided_color,
                           .clamp_color = key_.clamp_color,
                           .sample_shading = key_.sample_shading,
                           .alpha_to_coverage = key_.alpha_to_coverage,
                           .coarse_pixels = key_.shading_rate,
                           .base_workgroup = key_.base_workgroup,
                           .depth_stencil = depth_stencil_use(key_.depth_stencil),
                           .robust_buffer_access = key_.robust_buffer_access,
                           .view_mask = key_.view_mask,
                           .patch_vertices = key_.patch_vertices,
                           .patch_domain = ir::Primitive{key_.patch_domain},
                           .has_geometry_stage = key_.has_geometry_stage,
                           .push_register_limit = info_.max_push_registers},
                   .optimise = (info_.flags & GENSLC_NO_OPTIMISATION) == 0}};
  if ((info_.flags & GENSLC_OPENGL) != 0) options.glsl.dialect = frontend::Dialect::opengl;
  options.pipeline.key.emulated = emulated_state(key_, {info_.textures, info_.texture_count});
  driver::describe_target_to_glsl(options);
  for (const genslc_binding& given : std::span(info_.bindings, info_.binding_count)) {
    options.pipeline.key.bindings.push_back(
        {given.set, given.binding, given.count, given.first_surface, given.first_sampler});
  }
  return options;
}

std::optional<std::vector<driver::Module>> Request::to_spirv(
    const driver::Options& options, driver::Diagnostics& diagnostics) const {
  std::vector<driver::Module> modules;
  bool succeeded = true;
  for (uint32_t stage = 0; stage <= GENSLC_COMPUTE; ++stage) {
    driver::Options own = options;
    std::vector<driver::Input> inputs;
    for (const genslc_source& source : sources_) {
      if (source.stage != stage) continue;
      inputs.push_back(
          {{name_of(source), std::string(text_of(source))}, static_cast<ir::Stage>(stage), true});
      if (source.entry_point != nullptr) own.entry_point = source.entry_point;
      for (const auto [id, bits] : std::span(source.specializations, source.specialization_count))
        own.specializations.push_back({id, bits});
    }
    auto made = driver::to_spirv(inputs, own, diagnostics);
    succeeded &= made.has_value();
    if (!made) continue;
    for (driver::Module& module : *made) {
      module.spirv.import_options.specializations = own.specializations;
      modules.push_back(std::move(module));
    }
  }
  return succeeded ? std::optional(std::move(modules)) : std::nullopt;
}

std::optional<driver::Object> Request::compile(driver::Diagnostics& diagnostics) const {
  require(!sources_.empty());
  driver::Options settings = options();
  const auto modules = to_spirv(settings, diagnostics);
  auto pipeline = modules ? driver::to_ir(*modules, settings, diagnostics) : std::nullopt;
  if (!pipeline) return std::nullopt;
  for (const genslc_source& source : sources_) {
    const auto stage = static_cast<ir::Stage>(source.stage);
    if (std::ranges::count(pipeline->shaders, stage, &ir::Shader::stage) != 0) continue;
    return fail(
        diagnostics, name_of(source),
        ir::Error::invalid(fmt::format("the entry point is not a {} shader", ir::name_of(stage))));
  }
  // Earlier stages have subgroups of 8, and must refuse any other size.
  const auto asked =
      std::span(pipeline->shaders).last(info_.subgroup_size == 8 ? 1 : pipeline->shaders.size());
  if (std::ranges::any_of(asked, backend::sees_subgroups))
    settings.pipeline.simd = info_.subgroup_size;

  const std::vector<std::string> names = pipeline->names;
  std::optional<driver::Object> object =
      driver::to_object(std::move(*pipeline), settings, diagnostics);
  for (size_t i = 0; object && (info_.flags & GENSLC_NO_SPILLS) != 0 && i < object->stages.size();
       ++i) {
    if (object->stages[i].kernels[0].statistics.spills != 0)
      return fail(diagnostics, names[i], ir::Error::over_limit("the shader spills"));
  }
  return object;
}

}  // namespace genslc::api

// The shader cache functions of the C interface. A cache entry is a checksum of the remaining
// bytes, then the cache key, then the object file. The key includes the library's build id, so an
// entry that another build wrote, perhaps in another layout, is a miss.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "driver/api/boundary.h"
#include "driver/api/request.h"
#include "driver/api/result.h"

using namespace genslc;
using namespace genslc::api;

namespace {

struct EntryHeader {
  XXH128_hash_t checksum;
  genslc_cache_key key;
};

EntryHeader header_for(std::span<const uint8_t> entry, const genslc_cache_key& key) {
  const auto checked = entry.subspan(sizeof(XXH128_hash_t));
  return {XXH3_128bits(checked.data(), checked.size()), key};
}

void trim(genslc_state_key& key, std::span<const ir::Interface* const> stages) {
  using ir::Stage;
  const auto any = [&](auto&& holds) {
    return std::ranges::any_of(stages, [&](const ir::Interface* stage) { return holds(*stage); });
  };
  const auto has = [&](Stage wanted) {
    return any([&](const ir::Interface& stage) { return stage.modes.stage == wanted; });
  };
  const auto has_color = [](const std::vector<ir::Varying>& varyings) {
    return std::ranges::any_of(varyings, [](const ir::Varying& varying) {
      return varying.name.starts_with("gl_") && varying.name.ends_with("Color");
    });
  };
  const bool has_vertices = is_pre_rasterization(stages.front()->modes.stage);

  if (!has(Stage::fragment)) {
    key.color_targets = key.alpha_test = 0;
    key.sample_shading = key.alpha_to_coverage = key.shading_rate = false;
  }
  if (has_vertices || !has(Stage::fragment)) key.has_geometry_stage = false;
  if (!has_vertices) key.clip_planes = 0;
  if (key.alpha_test <= GENSLC_ALPHA_NEVER) key.alpha_reference = 0;
  if (!has(Stage::vertex)) std::ranges::fill(key.attribute_formats, 0);
  if (has(Stage::compute)) key.view_mask = 0;
  if (!has(Stage::compute)) key.base_workgroup = false;
  key.fine_derivatives &=
      any([](const ir::Interface& stage) { return stage.modes.has_derivatives(); });
  if (!has(Stage::tess_control) && !has(Stage::tess_evaluation))
    key.patch_vertices = key.patch_domain = 0;
  if (!any([&](const ir::Interface& stage) { return has_color(stage.inputs); }))
    key.flat_shade = key.two_sided_color = false;
  key.clamp_color &= any([&](const ir::Interface& stage) {
    return stage.modes.stage != Stage::fragment && has_color(stage.outputs);
  });
  key.robust_buffer_access &= any([](const ir::Interface& stage) {
    return std::ranges::count(stage.resources, ir::ResourceKind::uniform_buffer,
                              &ir::Resource::kind) != 0;
  });
}

}  // namespace

genslc_status genslc_get_cache_key(const genslc_compiler* compiler,
                                   const genslc_pipeline_info* info, genslc_cache_key* key) {
  return guarded([&] {
    require(compiler != nullptr && key != nullptr);
    *key = Request(*compiler, info).cache_key();
    return GENSLC_OK;
  });
}

genslc_status genslc_write_cache_entry(const genslc_result* result, void* buffer, size_t* size) {
  return guarded([&] {
    require(result != nullptr && result->object.has_value());
    std::vector<uint8_t> entry = driver::write_object(*result->object);
    entry.insert(entry.begin(), sizeof(EntryHeader), 0);
    std::ranges::copy(result->key.bytes, &entry[offsetof(EntryHeader, key)]);
    const EntryHeader header = header_for(entry, result->key);
    std::memcpy(entry.data(), &header, sizeof header);
    return write_out(std::as_bytes(std::span(entry)), buffer, size);
  });
}

genslc_status genslc_read_cache_entry(const genslc_cache_key* key, const void* entry, size_t size,
                                      genslc_result** result) {
  return guarded([&] {
    require(result != nullptr);
    *result = nullptr;
    require(key != nullptr);
    const std::span bytes = list_of(static_cast<const uint8_t*>(entry), size);
    if (size < sizeof(EntryHeader)) return GENSLC_CACHE_MISS;
    const EntryHeader expected = header_for(bytes, *key);
    if (std::memcmp(entry, &expected, sizeof expected) != 0) return GENSLC_CACHE_MISS;
    try {
      *result = new genslc_result(*key, driver::read_object(bytes.subspan(sizeof expected)));
    } catch (const ir::Error&) {
      return GENSLC_CACHE_MISS;
    }
    return GENSLC_OK;
  });
}

genslc_status genslc_trim_state_key(const genslc_result* result, genslc_state_key* key) {
  return guarded([&] {
    require(result != nullptr && result->object.has_value());
    genslc_state_key trimmed = sized_copy(key);
    std::vector<const ir::Interface*> stages;
    for (const backend::CompiledStage& stage : result->object->stages)
      stages.push_back(&stage.interface);
    if (const auto& program = result->object->i915) {
      if (program->vertex) stages.push_back(&program->vertex->interface);
      stages.push_back(&program->interface);
    }
    trim(trimmed, stages);
    if (std::ranges::none_of(result->object->stages, [](const backend::CompiledStage& stage) {
          return stage.setup.has_value();
        }))
      trimmed.depth_stencil = 0;
    std::memcpy(key, &trimmed, std::min(key->size, sizeof trimmed));
    return GENSLC_OK;
  });
}

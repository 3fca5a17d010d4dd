#include "frontend/glsl/extensions.h"

#include <algorithm>

namespace genslc::frontend {
namespace {

constexpr bool overloads = true;
constexpr std::string_view compatibility = "GL_ARB_compatibility";
constexpr std::string_view layered_vertices =
    "#extension GL_ARB_shader_viewport_layer_array : enable\n";

constexpr Extension for_es(std::string_view name) { return {.name = name, .is_for_es = true}; }

constexpr Extension extensions[] = {
    {"GL_AMD_conservative_depth", 420},
    {"GL_AMD_shader_stencil_export", 140, false,
     "#extension GL_ARB_shader_stencil_export : enable\n"
     "#define gl_FragStencilRefAMD gl_FragStencilRefARB\n"},
    {"GL_AMD_shader_trinary_minmax", 450},
    {"GL_AMD_vertex_shader_layer", 450, false, layered_vertices},
    {"GL_AMD_vertex_shader_viewport_index", 450, false, layered_vertices},
    {"GL_ARB_ES3_1_compatibility", 450, overloads},
    {"GL_ARB_arrays_of_arrays", 430},
    {compatibility},
    {"GL_ARB_compute_shader", 430},
    {"GL_ARB_conservative_depth", 420},
    {"GL_ARB_cull_distance", 450},
    {"GL_ARB_derivative_control", 450},
    {"GL_ARB_draw_buffers"},
    {"GL_ARB_enhanced_layouts", 440},
    {"GL_ARB_explicit_attrib_location", 330},
    {"GL_ARB_explicit_uniform_location", 430},
    {"GL_ARB_fragment_coord_conventions", 150},
    {"GL_ARB_fragment_layer_viewport", 430},
    {"GL_ARB_gpu_shader5", 400, overloads},
    {"GL_ARB_gpu_shader_fp64", 400},
    {"GL_ARB_gpu_shader_int64", 450, overloads},
    {"GL_ARB_sample_shading", 400},
    {"GL_ARB_separate_shader_objects", 410},
    {"GL_ARB_shader_atomic_counter_ops", 450},
    {"GL_ARB_shader_atomic_counters", 420},
    {"GL_ARB_shader_ballot", 450},
    {"GL_ARB_shader_bit_encoding", 330},
    {"GL_ARB_shader_draw_parameters", 450},
    {"GL_ARB_shader_group_vote", 450},
    {"GL_ARB_shader_image_load_store", 420},
    {"GL_ARB_shader_image_size", 430},
    {"GL_ARB_shader_precision"},
    {"GL_ARB_shader_stencil_export", 140},
    {"GL_ARB_shader_storage_buffer_object", 430},
    {"GL_ARB_shader_texture_image_samples", 450},
    {"GL_ARB_shader_viewport_layer_array", 450},
    {"GL_ARB_shading_language_420pack", 420},
    {"GL_ARB_shading_language_packing", 420},
    {"GL_ARB_tessellation_shader", 400},
    {"GL_ARB_texture_cube_map_array", 400},
    {"GL_ARB_texture_gather", 400},
    {"GL_ARB_texture_multisample", 150},
    {"GL_ARB_texture_query_levels", 430},
    {"GL_ARB_texture_query_lod", 400},
    {"GL_ARB_uniform_buffer_object", 140},
    {"GL_ARB_vertex_attrib_64bit", 410},
    {"GL_ARB_viewport_array", 410},
    {"GL_EXT_gpu_shader4", 430, overloads, "#extension GL_EXT_texture_array : enable\n"},
    {"GL_EXT_shader_integer_mix", 450, overloads},
    {"GL_EXT_texture_array", 130},
    {"GL_MESA_shader_integer_functions", 400, overloads},
    for_es("GL_EXT_draw_instanced"),
    for_es("GL_EXT_texture_norm16"),
    for_es("GL_NV_image_formats"),
};

}  // namespace

std::span<const Extension> added_extensions() { return extensions; }

void NewerVersion::add(const std::set<std::string>& requested, unsigned own_version) {
  for (const std::string& name : requested) {
    const auto* found = std::ranges::find(extensions, name, &Extension::name);
    if (found == std::end(extensions)) continue;
    if (found->core_version <= own_version && found->prelude.empty() && name != compatibility)
      continue;
    is_compatibility |= name == compatibility;
    number = std::max({number, found->core_version, own_version});
    adds_overloads |= found->adds_overloads;
    prelude += found->prelude;
  }
}

}  // namespace genslc::frontend

// Mesa's compiler for Broadwell and earlier, which iris, crocus and hasvk call.
//
// Of the keys' other fields, the driver has already applied robustness, swizzles, user clip planes
// and the clamp of point sizes. The rest matter only before Ivy Bridge.

#include "integrations/mesa/adapter/entry_points.h"
// Last, for its macros.
#include "compiler/elk/elk_nir.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
GENSLC_DECLARE_ORIGINALS(elk)

namespace genslc::mesa {
namespace {

static_assert(ELK_SOMETIMES == int(INTEL_SOMETIMES) && ELK_ALWAYS == int(INTEL_ALWAYS));

struct Elk {
  using Compiler = elk_compiler;
  using PreprocessOptions = elk_nir_compiler_opts;
  using Relocation = elk_shader_reloc;
  static constexpr auto dword_relocation = ELK_SHADER_RELOC_TYPE_U32;
  static constexpr auto preprocess = __real_elk_preprocess_nir;
  static constexpr auto link = __real_elk_nir_link_shaders;
  static constexpr auto lower_invocation_ids = __real_elk_nir_lower_cs_intrinsics;

  static bool is_vec4(const Compiler& compiler, gl_shader_stage stage) {
    return !compiler.scalar_stage[stage];
  }
  static bool has_constant_data(const Compiler& compiler) {
    return compiler.supports_shader_constants;
  }
  static bool raises_inner_levels(const elk_tcs_prog_key& key) { return key.quads_workaround; }

  static intel_vue_map vertex_map(const intel_device_info& chip, uint64_t slots, bool is_separate) {
    intel_vue_map map{};
    elk_compute_vue_map(&chip, &map, slots, is_separate, 1);
    return map;
  }
  static intel_vue_map patch_map(uint64_t vertex_slots, uint32_t patch_slots) {
    intel_vue_map map{};
    elk_compute_tess_vue_map(&map, vertex_slots, patch_slots);
    return map;
  }

  static void clamp_sines(const Compiler&, nir_shader& nir) {
    elk_nir_apply_trig_workarounds(&nir);
  }

  static void apply_key(const Compiler& compiler, const elk_base_prog_key& key, nir_shader& nir,
                        Contract& contract) {
    if (key.limit_trig_input_range) elk_nir_limit_trig_input_range_workaround(&nir);
    contract.gathers_green_as_blue = key.tex.gather_channel_quirk_mask;
    const auto [s, t, r] = key.tex.gl_clamp_mask;
    if (compiler.devinfo->ver >= 8 || (s | t | r) == 0) return;
    nir_lower_tex_options clamps{};
    std::tie(clamps.saturate_s, clamps.saturate_t, clamps.saturate_r) = std::tuple(s, t, r);
    nir_lower_tex(&nir, &clamps);
  }

  // Before Haswell, vertex fetch cannot convert some formats.
  static void apply_vertex_key(const elk_vs_prog_key& key, nir_shader& nir, Contract& contract) {
    contract.clamps_vertex_colors = key.clamp_vertex_color;
    if (std::ranges::count(key.gl_attrib_wa_flags, 0) == std::ssize(key.gl_attrib_wa_flags)) return;
    lower_varyings(nir, contract);
    nir_opt_constant_folding(&nir);
    nir_io_add_const_offset_to_base(&nir, nir_var_shader_in);
    elk_nir_apply_attribute_workarounds(&nir, key.gl_attrib_wa_flags);
  }

  static void apply_fragment_key(const elk_wm_prog_key& key, FragmentContract&) {
    if (key.emit_alpha_test) throw ir::Error::unsupported("an alpha test in the shader");
  }

  static void mask_by_alpha(nir_shader& nir, const elk_wm_prog_key& key,
                            const struct elk_wm_prog_data& data) {
    elk_nir_lower_fs_outputs(&nir);
    nir_opt_constant_folding(&nir);
    elk_nir_lower_alpha_to_coverage(&nir, &key, &data);
  }

  static void add_subgroup_id(elk_stage_prog_data& data) {
    *elk_stage_prog_data_add_params(&data, 1) = ELK_PARAM_BUILTIN_SUBGROUP_ID;
  }
};

}  // namespace

GENSLC_WRAP_COMPILER(elk, Elk)

}  // namespace genslc::mesa
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

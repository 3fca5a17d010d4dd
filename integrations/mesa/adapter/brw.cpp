// Mesa's compiler for Skylake and later, which iris and ANV call.
//
// Of the keys' other fields, `robust_flags` and `color_outputs_valid` are already applied by the
// driver, and the rest matter only to later chips.

#include "integrations/mesa/adapter/entry_points.h"
// Last, for its macros.
#include "compiler/brw_nir.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
GENSLC_DECLARE_ORIGINALS(brw)

namespace genslc::mesa {
namespace {

struct Brw {
  using Compiler = brw_compiler;
  using PreprocessOptions = brw_nir_compiler_opts;
  using Relocation = brw_shader_reloc;
  static constexpr auto dword_relocation = BRW_SHADER_RELOC_TYPE_U32;
  static constexpr auto preprocess = __real_brw_preprocess_nir;
  static constexpr auto link = __real_brw_nir_link_shaders;
  static constexpr auto lower_invocation_ids = __real_brw_nir_lower_cs_intrinsics;

  static bool is_vec4(const Compiler&, gl_shader_stage) { return false; }
  static bool has_constant_data(const Compiler&) { return true; }
  static bool raises_inner_levels(const brw_tcs_prog_key&) { return false; }

  static intel_vue_map vertex_map(const intel_device_info& chip, uint64_t slots, bool is_separate) {
    intel_vue_map map{};
    brw_compute_vue_map(&chip, &map, slots, is_separate, 1);
    return map;
  }
  static intel_vue_map patch_map(uint64_t vertex_slots, uint32_t patch_slots) {
    intel_vue_map map{};
    brw_compute_tess_vue_map(&map, vertex_slots, patch_slots);
    return map;
  }

  static void clamp_sines(const Compiler& compiler, nir_shader& nir) {
    if (compiler.devinfo->ver == 9 && compiler.devinfo->platform != INTEL_PLATFORM_KBL)
      brw_nir_apply_trig_workarounds(&nir);
  }

  static void apply_key(const Compiler& compiler, const brw_base_prog_key& key, nir_shader& nir,
                        Contract&) {
    if (compiler.extended_bindless_surface_offset || compiler.use_bindless_sampler_offset)
      throw ir::Error::unsupported("the extended form of bindless handles");
    if (key.limit_trig_input_range) brw_nir_limit_trig_input_range_workaround(&nir);
  }
  static void apply_vertex_key(const brw_vs_prog_key&, nir_shader&, Contract&) {}

  static void apply_fragment_key(const brw_wm_prog_key& key, FragmentContract& contract) {
    contract.may_be_coarse = key.coarse_pixel;
    if (key.mesh_input != INTEL_NEVER) throw ir::Error::unsupported("inputs from a mesh shader");
  }

  static void mask_by_alpha(nir_shader& nir, const brw_wm_prog_key& key,
                            const struct brw_wm_prog_data& data) {
    brw_nir_lower_fs_outputs(&nir);
    nir_opt_constant_folding(&nir);
    brw_nir_lower_alpha_to_coverage(&nir, &key, &data);
  }

  static void add_subgroup_id(brw_stage_prog_data& data) {
    *brw_stage_prog_data_add_params(&data, 1) = BRW_PARAM_BUILTIN_SUBGROUP_ID;
  }
};

}  // namespace

GENSLC_WRAP_COMPILER(brw, Brw)

}  // namespace genslc::mesa
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

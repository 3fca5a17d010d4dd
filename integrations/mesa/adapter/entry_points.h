// The functions that a driver calls in place of its compiler's. The linker sends a call of NAME to
// __wrap_NAME, and one of __real_NAME to Mesa's own.

#pragma once

#include "integrations/mesa/adapter/compile.h"
#include "integrations/mesa/adapter/stages/compute_stage.h"
#include "integrations/mesa/adapter/stages/fragment_stage.h"
#include "integrations/mesa/adapter/stages/vertex_stages.h"

namespace genslc::mesa {

// genslc's own ids are shorter code, but it has only the plain order of a fixed workgroup.
inline bool keeps_invocation_ids(const intel_device_info& chip, const nir_shader& nir) {
  return is_prepared_here(chip, nir) && !nir.info.workgroup_size_variable &&
         nir.info.derivative_group == DERIVATIVE_GROUP_NONE;
}

template <class Family>
void preprocess(const typename Family::Compiler& compiler, nir_shader& nir, const auto& options) {
  // Only Mesa's preprocessing can link in its library of doubles.
  const bool needs_library = options.softfp64 != nullptr && (nir.info.bit_sizes_float & 64) != 0;
  if (needs_library || !is_prepared_here(*compiler.devinfo, nir)) {
    const InsideMesa inside;
    return Family::preprocess(&compiler, &nir, &options);
  }
  // These two depend on what is no longer known if the shader later goes to Mesa.
  if (compiler.precise_trig) Family::clamp_sines(compiler, nir);
  if (intel_needs_workaround(compiler.devinfo, 1806565034) && !options.robust_image_access)
    intel_nir_clamp_image_1d_2d_array_sizes(&nir);
  prepare(nir, Family::has_constant_data(compiler));
}

template <class Family>
void link_stages(const typename Family::Compiler& compiler, nir_shader& producer,
                 nir_shader& consumer) {
  if (is_prepared_here(*compiler.devinfo, producer) &&
      is_prepared_here(*compiler.devinfo, consumer))
    return link(producer, consumer, !Family::is_vec4(compiler, producer.info.stage));
  const InsideMesa inside;
  Family::link(&compiler, &producer, &consumer);
}

}  // namespace genslc::mesa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define GENSLC_DECLARE_ORIGINALS(prefix)                                                \
  extern "C" {                                                                          \
  decltype(prefix##_preprocess_nir) __real_##prefix##_preprocess_nir;                   \
  decltype(prefix##_nir_link_shaders) __real_##prefix##_nir_link_shaders;               \
  decltype(prefix##_nir_lower_cs_intrinsics) __real_##prefix##_nir_lower_cs_intrinsics; \
  }

#define GENSLC_WRAP_STAGE(prefix, Family, suffix, Stage)                                           \
  decltype(prefix##_compile_##suffix) __real_##prefix##_compile_##suffix;                          \
  const unsigned* __wrap_##prefix##_compile_##suffix(const prefix##_compiler* compiler,            \
                                                     prefix##_compile_##suffix##_params* params) { \
    return compile<Family, Stage>(compiler, params, __real_##prefix##_compile_##suffix);           \
  }

#define GENSLC_WRAP_COMPILER(prefix, Family)                                                       \
  extern "C" {                                                                                     \
  GENSLC_WRAP_STAGE(prefix, Family, vs, VertexStage)                                               \
  GENSLC_WRAP_STAGE(prefix, Family, tcs, TessControlStage)                                         \
  GENSLC_WRAP_STAGE(prefix, Family, tes, TessEvaluationStage)                                      \
  GENSLC_WRAP_STAGE(prefix, Family, gs, GeometryStage)                                             \
  GENSLC_WRAP_STAGE(prefix, Family, fs, FragmentStage)                                             \
  GENSLC_WRAP_STAGE(prefix, Family, cs, ComputeStage)                                              \
  void __wrap_##prefix##_preprocess_nir(const prefix##_compiler* compiler, nir_shader* nir,        \
                                        const prefix##_nir_compiler_opts* options) {               \
    preprocess<Family>(*compiler, *nir, *options);                                                 \
  }                                                                                                \
  void __wrap_##prefix##_nir_link_shaders(const prefix##_compiler* compiler, nir_shader* producer, \
                                          nir_shader* consumer) {                                  \
    link_stages<Family>(*compiler, *producer, *consumer);                                          \
  }                                                                                                \
  bool __wrap_##prefix##_nir_lower_cs_intrinsics(nir_shader* nir, const intel_device_info* chip,   \
                                                 struct prefix##_cs_prog_data* data) {             \
    return !keeps_invocation_ids(*chip, *nir) && Family::lower_invocation_ids(nir, chip, data);    \
  }                                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

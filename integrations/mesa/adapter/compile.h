// One call of a driver to its compiler. genslc works on copies of the NIR and of the driver's
// structure, so after a refusal Mesa's compiler finds both as the driver left them.

#pragma once

#include <memory>

#include "integrations/mesa/adapter/record.h"
#include "integrations/mesa/adapter/settings.h"
#include "ir/text.h"
// Last, for their macros.
#include "integrations/mesa/adapter/prepare.h"
#include "integrations/mesa/adapter/stages/program.h"

namespace genslc::mesa {

using RallocContext = std::unique_ptr<void, decltype(&ralloc_free)>;

// The older drivers give no hash, and a shader with no GLSL or SPIR-V has none of its source.
inline uint32_t hash_of(const nir_shader& nir, uint32_t given) {
  if (given == 0) std::memcpy(&given, nir.info.source_blake3, sizeof given);
  return given == 0 && nir.info.name != nullptr ? _mesa_hash_string(nir.info.name) : given;
}

// For a shader that prepare() has had, and that now goes to Mesa's compiler.
template <class Family>
void preprocess_late(const typename Family::Compiler& given, auto& params) {
  typename Family::Compiler compiler = given;
  compiler.precise_trig = false;
  // The mode adds a load of the patch size, which only the driver can supply if the key lacks it.
  if constexpr (requires { params.key->input_vertices, compiler.use_tcs_multi_patch; })
    compiler.use_tcs_multi_patch &= params.key->input_vertices != 0;
  typename Family::PreprocessOptions options{};
  options.robust_image_access = true;
  Family::preprocess(&compiler, params.base.nir, &options);
  if constexpr (requires { params.prog_data->local_size; })
    Family::lower_invocation_ids(params.base.nir, compiler.devinfo, params.prog_data);
}

template <class Family, template <class> class StageOf, class Params>
class Compile {
 public:
  using Compiler = typename Family::Compiler;
  using MesaFunction = const unsigned*(const Compiler*, Params*);

  Compile(const Compiler& compiler, Params& params, MesaFunction* mesa_function)
      : compiler_(compiler),
        chip_(*compiler.devinfo),
        params_(params),
        mesa_function_(mesa_function),
        hash_(hash_of(*params.base.nir, params.base.source_hash)),
        record_(stage_of(*params.base.nir), hash_, params.base.nir->info.internal) {}

  const unsigned* run() noexcept {
    try {
      std::string refusal = early_refusal(chip_, *params_.base.nir);
      if (refusal.empty() && !Settings::get().takes_hash(hash_))
        refusal = "its hash is switched off";
      if (refusal.empty()) return with_genslc();
      record_.log_fallback(refusal);
    } catch (const std::exception& error) {
      record_.log_fallback(error.what());
    }
    return with_mesa(params_);
  }

 private:
  using Stage = StageOf<Family>;
  using Data = std::remove_pointer_t<decltype(Params::prog_data)>;

  static bool is_comparing() { return !Settings::get().compare_folder.empty(); }

  const unsigned* with_genslc() {
    const Library::Device& device = Library::get().device(chip_.pci_device_id);
    const RallocContext memory(ralloc_context(nullptr), ralloc_free);
    nir_shader& nir = *nir_shader_clone(memory.get(), params_.base.nir);
    const bool is_vec4 = Family::is_vec4(compiler_, nir.info.stage);
    Data data = *params_.prog_data;
    auto& common = common_part(data);

    Contract contract{.modes = {.stage = stage_of(nir)},
                      .layout = {.typed_uniform_buffers = compiler_.indirect_ubos_use_sampler},
                      .counts_level_of_null_surface = chip_.ver <= 9,
                      .table_entries = device.facts->max_surfaces,
                      .sampler_entries = chip_.verx10 >= 75 ? 128U : 16U};
    agree_on_push(common, is_vec4, contract);
    Family::apply_key(compiler_, params_.key->base, nir, contract);
    Stage::agree(compiler_, params_, data, nir, contract);
    lower_varyings(nir, contract);

    const Imported imported = import_nir(nir, contract);
    const std::string text = ir::print(imported.shader);
    record_.save_ir(device.facts->target, text);
    const Library::CompiledStage stage = Library::get().compile(device, stage_of(nir), text);
    if (is_comparing()) compare(*stage, device.facts->target);

    const Program program = build_program<Family>(params_.base, common, nir, *stage);
    common.stage = nir.info.stage;
    common.dispatch_grf_start_reg = stage->kernels[0].start_register;
    common.curb_read_length = stage->push_registers;
    common.total_scratch = stage->scratch_bytes;
    common.has_ubo_pull = imported.reads_unpushed_uniforms;
    Stage::fill(data, {nir, contract, imported, *stage, program, is_vec4});
    report_statistics(params_.base.stats, *stage, is_vec4);
    *params_.prog_data = data;
    record_.log_success();
    return program.code;
  }

  const unsigned* with_mesa(Params& params) const {
    if (is_prepared_here(chip_, *params.base.nir)) {
      const InsideMesa late(InsideMesa::When::after_driver_passes);
      hand_back(*params.base.nir);
      preprocess_late<Family>(compiler_, params);
    }
    const InsideMesa inside;
    const unsigned* code = mesa_function_(&compiler_, &params);
    if (code != nullptr && is_comparing()) save_mesa_kernels(*params.prog_data, code);
    return code;
  }

  void save_mesa_kernels(const Data& data, const unsigned* code) const {
    const Library::Device& device = Library::get().device(chip_.pci_device_id);
    if (device.compiler == nullptr) return;
    const auto& common = common_part(data);
    const std::span bytes(reinterpret_cast<const std::byte*>(code), common.const_data_size != 0
                                                                        ? common.const_data_offset
                                                                        : common.program_size);
    const std::vector<KernelPlace> places = Stage::kernels(data);
    for (size_t i = 0; i < places.size(); ++i) {
      const size_t end = i + 1 < places.size() ? places[i + 1].offset : bytes.size();
      record_.save_kernel(device.facts->target, "mesa", places[i].simd,
                          bytes.first(end).subspan(places[i].offset));
    }
  }

  // Mesa's compiler gets copies too, since it would change and grow what it is given.
  void compare(const genslc_stage& stage, std::string_view target) const {
    for (const genslc_kernel& kernel : std::span(stage.kernels, stage.kernel_count))
      record_.save_kernel(target, "genslc", kernel.simd,
                          {static_cast<const std::byte*>(kernel.code), kernel.code_size});
    const RallocContext memory(ralloc_context(nullptr), ralloc_free);
    Data data = *params_.prog_data;
    auto& common = common_part(data);
    common.param = rzalloc_array(memory.get(), uint32_t, common.nr_params);
    Params params = params_;
    params.prog_data = &data;
    params.base.mem_ctx = memory.get();
    params.base.nir = nir_shader_clone(memory.get(), params_.base.nir);
    params.base.stats = nullptr;
    with_mesa(params);
  }

  const Compiler& compiler_;
  const intel_device_info& chip_;
  Params& params_;
  MesaFunction* mesa_function_;
  uint32_t hash_;
  Record record_;
};

template <class Family, template <class> class StageOf, class Params>
const unsigned* compile(const typename Family::Compiler* compiler, Params* params,
                        const unsigned* mesa_function(const typename Family::Compiler*, Params*)) {
  return Compile<Family, StageOf, Params>(*compiler, *params, mesa_function).run();
}

}  // namespace genslc::mesa

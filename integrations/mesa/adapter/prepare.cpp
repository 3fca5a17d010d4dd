#include "integrations/mesa/adapter/prepare.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "integrations/mesa/adapter/settings.h"

namespace genslc::mesa {
namespace {

constexpr int first_generation = 7;
constexpr unsigned smallest_table = 32;  // In bytes.
// No loop that NIR unrolls reads all of a table as large as this.
constexpr unsigned large_table = 512;

thread_local std::optional<InsideMesa::When> inside_mesa;
std::atomic<bool> has_prepared = false;

bool has_our_stage(const nir_shader& nir) {
  return nir.info.stage <= MESA_SHADER_COMPUTE && Settings::get().takes(stage_of(nir));
}

// The driver must see which indices and offsets are constant, to choose what it binds and pushes.
void fold_constants(nir_shader& nir) {
  for (bool found_more = true; found_more;) {
    nir_lower_vars_to_ssa(&nir);
    nir_copy_prop(&nir);
    nir_opt_remove_phis(&nir);
    found_more = nir_opt_constant_folding(&nir);
    nir_opt_dce(&nir);
    found_more |= nir_opt_dead_cf(&nir);
  }
}

bool has_indexed_array(nir_loop& loop) {
  constexpr int modes = nir_var_mem_ubo | nir_var_mem_push_const | nir_var_function_temp;
  nir_foreach_block_in_cf_node(block, &loop.cf_node) {
    nir_foreach_instr(instr, block) {
      if (instr->type != nir_instr_type_deref) continue;
      const nir_deref_instr& deref = *nir_instr_as_deref(instr);
      if (deref.deref_type == nir_deref_type_array && (deref.modes & modes) != 0 &&
          !nir_src_is_const(deref.arr.index))
        return true;
    }
  }
  return false;
}

// NIR unrolls only the loops that may then index uniforms or a table of constants directly. The
// rest are left to genslc.
bool unroll_loops_over_arrays(nir_shader& nir) {
  bool has_candidate = false;
  nir_foreach_block(block, nir_shader_get_entrypoint(&nir)) {
    nir_loop* loop = nir_block_get_following_loop(block);
    if (loop != nullptr && has_indexed_array(*loop)) has_candidate = true;
  }
  if (!has_candidate) return false;
  nir_opt_loop(&nir);
  nir_copy_prop(&nir);
  nir_opt_dce(&nir);
  return nir_opt_loop_unroll(&nir);
}

// The Vulkan drivers set a view's layer at each vertex that is emitted with a counter. Nothing here
// reads the counters, so they are undefined.
void replace_emits(nir_shader& nir, nir_intrinsic_op from, nir_intrinsic_op to) {
  if (nir.info.stage != MESA_SHADER_GEOMETRY) return;
  nir_function_impl* body = nir_shader_get_entrypoint(&nir);
  nir_foreach_block(block, body) {
    nir_foreach_instr_safe(instr, block) {
      if (instr->type != nir_instr_type_intrinsic ||
          nir_instr_as_intrinsic(instr)->intrinsic != from)
        continue;
      nir_undef_instr* counter = nir_undef_instr_create(&nir, 1, 32);
      nir_intrinsic_instr* emit = nir_intrinsic_instr_create(&nir, to);
      std::fill_n(emit->src, nir_intrinsic_infos[to].num_srcs, nir_src_for_ssa(&counter->def));
      nir_intrinsic_copy_const_indices(emit, nir_instr_as_intrinsic(instr));
      nir_instr_insert_before(instr, &counter->instr);
      nir_instr_insert_before(instr, &emit->instr);
      nir_instr_remove(instr);
    }
  }
  nir_metadata_preserve(body, nir_metadata_control_flow);
}

}  // namespace

std::string early_refusal(const intel_device_info& chip, const nir_shader& nir) {
  const Settings& settings = Settings::get();
  if (!settings.fault.empty()) return settings.fault;
  if (nir.info.internal && !settings.takes_internal) return "it is one of Mesa's own";
  if (!has_our_stage(nir)) return "its stage is switched off";
  const Library::Device& device = Library::get().device(chip.pci_device_id);
  if (device.compiler == nullptr) return device.fault;
  if (chip.ver < first_generation)
    return fmt::format("not supported: {} inside Mesa", device.facts->target);
  return {};
}

bool is_prepared_here(const intel_device_info& chip, const nir_shader& nir) {
  return !nir.info.internal && early_refusal(chip, nir).empty();
}

void prepare(nir_shader& nir, bool has_constant_data) {
  has_prepared = true;
  replace_emits(nir, nir_intrinsic_emit_vertex, nir_intrinsic_emit_vertex_with_counter);
  nir_lower_global_vars_to_local(&nir);
  nir_split_var_copies(&nir);
  nir_split_struct_vars(&nir, nir_var_function_temp);
  nir_lower_var_copies(&nir);
  nir_lower_system_values(&nir);
  nir_lower_compute_system_values_options compute_options{};
  compute_options.has_base_workgroup_id = nir.info.stage == MESA_SHADER_COMPUTE;
  nir_lower_compute_system_values(&nir, &compute_options);
  const auto move_tables = [&](unsigned smallest) {
    nir_remove_dead_variables(&nir, nir_var_function_temp, nullptr);
    if (has_constant_data && nir_opt_large_constants(&nir, nullptr, smallest)) nir_opt_dce(&nir);
  };
  fold_constants(nir);
  // glslang copies a table at each use. Once a loop has repeated that copy, NIR sees no constant.
  move_tables(large_table);
  while (unroll_loops_over_arrays(nir)) fold_constants(nir);
  move_tables(smallest_table);
}

void hand_back(nir_shader& nir) {
  replace_emits(nir, nir_intrinsic_emit_vertex_with_counter, nir_intrinsic_emit_vertex);
  // Mesa's linking makes a vector of each array of tessellation levels, and its compiler needs
  // that.
  if (nir.info.stage != MESA_SHADER_TESS_CTRL) return;
  nir_lower_indirect_derefs(&nir, {}, UINT32_MAX);
  nir_vectorize_tess_levels(&nir);
}

// The driver gives slots to the varyings that are left, so the unused ones must go now.
void link(nir_shader& producer, nir_shader& consumer, bool splits_vectors) {
  const std::array both = {std::pair(&producer, nir_var_shader_out),
                           std::pair(&consumer, nir_var_shader_in)};
  nir_lower_io_arrays_to_elements(&producer, &consumer);
  for (const auto& [nir, mode] : both) {
    if (splits_vectors) nir_lower_io_to_scalar_early(nir, mode);
    nir_copy_prop(nir);
    nir_opt_dce(nir);
  }
  if (nir_link_opt_varyings(&producer, &consumer)) fold_constants(consumer);
  for (const auto& [nir, mode] : both) nir_remove_dead_variables(nir, mode, nullptr);
  if (!nir_remove_unused_varyings(&producer, &consumer)) return;
  for (const auto& [nir, mode] : both) {
    nir_lower_global_vars_to_local(nir);
    fold_constants(*nir);
    nir_remove_dead_variables(nir, nir_var_function_temp, nullptr);
  }
}

InsideMesa::InsideMesa(When when) : outer_(std::exchange(inside_mesa, when)) {}
InsideMesa::~InsideMesa() { inside_mesa = outer_; }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

decltype(nir_opt_large_constants) __real_nir_opt_large_constants;

// Once the driver's passes have run, nothing would give a new table its address.
bool __wrap_nir_opt_large_constants(nir_shader* nir, glsl_type_size_align_func size_align,
                                    unsigned threshold) {
  return inside_mesa != InsideMesa::When::after_driver_passes &&
         __real_nir_opt_large_constants(nir, size_align, threshold);
}

// Only the Vulkan drivers are linked with this one. OpenGL's linker depends on the pass.
[[gnu::weak]] decltype(nir_opt_algebraic) __real_nir_opt_algebraic;

bool __wrap_nir_opt_algebraic(nir_shader* nir) {
  const bool is_ours = !inside_mesa && has_prepared && !nir->info.internal && has_our_stage(*nir);
  return !is_ours && __real_nir_opt_algebraic(nir);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace genslc::mesa

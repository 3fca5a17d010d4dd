// The compute stage: see vertex_stages.h for `agree` and `fill`.
//
// The compiler appends the subgroup's number to the push constants. The driver gives each thread
// its own copy of the register that holds it.

#pragma once

#include "integrations/mesa/adapter/stages/program.h"

namespace genslc::mesa {

template <class Family>
struct ComputeStage {
  static void agree(const auto& compiler, const auto&, auto& data, nir_shader& nir,
                    Contract& contract) {
    std::ranges::copy(nir.info.workgroup_size, contract.modes.workgroup_size.begin());
    std::ranges::copy(nir.info.workgroup_size, data.local_size);
    contract.modes.has_quads = nir.info.derivative_group != DERIVATIVE_GROUP_NONE;
    // Mesa has already computed the ids from a uniform. The kernel must suit the largest workgroup.
    if (nir.info.workgroup_size_variable)
      contract.modes.workgroup_size = {
          std::min(1024U, 32 * compiler.devinfo->max_cs_workgroup_threads), 1, 1};
    contract.layout.subgroup_id_offset = 4 * contract.push.constant_dwords++;
    contract.layout.most_threads = compiler.devinfo->max_cs_workgroup_threads;
    if (nir.info.subgroup_size >= SUBGROUP_SIZE_REQUIRE_8)
      contract.layout.simd = nir.info.subgroup_size;

    constexpr unsigned register_dwords = register_bytes / 4;
    const bool has_shared_constants = compiler.devinfo->verx10 >= 75;
    const unsigned shared =
        has_shared_constants ? data.base.nr_params / register_dwords * register_dwords : 0;
    const auto describe = [](auto& block, unsigned dwords) {
      const unsigned registers = (dwords + register_dwords - 1) / register_dwords;
      block = {.dwords = dwords, .regs = registers, .size = registers * register_bytes};
    };
    describe(data.push.cross_thread, shared);
    describe(data.push.per_thread, contract.push.constant_dwords - shared);
  }

  static void fill(auto& data, const Outcome& outcome) {
    const genslc_kernel& kernel = outcome.stage.kernels[0];
    data.prog_mask = kernel.simd / 8;
    data.prog_spilled = kernel.statistics.spills != 0 ? data.prog_mask : 0;
    data.uses_barrier = outcome.stage.compute->uses_barrier;
    data.uses_num_work_groups |= outcome.imported.reads_workgroup_count;
    data.base.total_shared = outcome.nir.info.shared_size;
    Family::add_subgroup_id(data.base);
  }

  static std::vector<KernelPlace> kernels(const auto& data) {
    std::vector<KernelPlace> places;
    for (unsigned i = 0; i < std::size(data.prog_offset); ++i) {
      if ((data.prog_mask >> i & 1) != 0) places.push_back({8U << i, data.prog_offset[i]});
    }
    return places;
  }
};

}  // namespace genslc::mesa

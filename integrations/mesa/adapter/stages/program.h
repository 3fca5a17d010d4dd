// What all stages have in common: the push constants going in, and the code coming out. Mesa's two
// compilers, brw and elk, have structures that differ in type but hardly in their fields, so this
// folder is written once for both. `Family` has the functions that differ.

#pragma once

#include <genslc/genslc.h>

#include <cstring>
#include <span>

#include "integrations/mesa/adapter/import/import.h"

namespace genslc::mesa {

// The brw_stage_prog_data or elk_stage_prog_data at the start of a stage's own structure.
auto& common_part(auto& data) {
  if constexpr (requires { data.base; })
    return common_part(data.base);
  else
    return data;
}

inline bool reads(const nir_shader& nir, gl_system_value value) {
  return BITSET_TEST(nir.info.system_values_read, value);
}

// The driver's choice of ranges may be too large, and the compiler then shortens them.
void agree_on_push(auto& common, bool is_vec4, Contract& contract) {
  const unsigned most_registers = is_vec4 ? 32 : 64;
  PushContract& push = contract.push;
  push.constant_dwords = common.nr_params;
  unsigned registers = (4 * common.nr_params + register_bytes - 1) / register_bytes;
  for (size_t i = 0; auto& range : common.ubo_ranges) {
    range.length =
        std::min<unsigned>(range.length, most_registers - std::min(registers, most_registers));
    registers += range.length;
    push.ranges.at(i++) = {range.block, range.start, range.length};
  }
  push.masked_registers = common.zero_push_reg;
  if (common.zero_push_reg != 0) contract.layout.valid_mask_offset = 4 * common.push_reg_mask_param;
}

// The kernels and then the constant data, in one block of the driver's memory.
struct Program {
  const unsigned* code;
  std::array<uint32_t, 3> offsets;  // Of each kernel.
};

template <class Family>
Program build_program(auto& params, auto& common, const nir_shader& nir,
                      const genslc_stage& stage) {
  constexpr uint32_t alignment = 64;
  const std::span kernels(stage.kernels, stage.kernel_count);
  Program program{};
  uint32_t size = 0;
  for (size_t i = 0; const genslc_kernel& kernel : kernels) {
    program.offsets.at(i++) = size;
    size = align(size + kernel.code_size, alignment);
  }
  common.const_data_size = nir.constant_data_size;
  common.const_data_offset = nir.constant_data_size != 0 ? size : 0;
  common.program_size = size + align(nir.constant_data_size, 4);

  auto* bytes = static_cast<std::byte*>(rzalloc_size(params.mem_ctx, common.program_size));
  using Relocation = typename Family::Relocation;
  auto* relocations = ralloc_array(params.mem_ctx, Relocation, stage.relocation_count);
  if (bytes == nullptr || relocations == nullptr) throw std::bad_alloc();
  for (size_t i = 0; const genslc_kernel& kernel : kernels)
    std::memcpy(bytes + program.offsets.at(i++), kernel.code, kernel.code_size);
  if (nir.constant_data_size != 0)
    std::memcpy(bytes + size, nir.constant_data, nir.constant_data_size);
  program.code = reinterpret_cast<const unsigned*>(bytes);

  common.num_relocs = stage.relocation_count;
  common.relocs = stage.relocation_count != 0 ? relocations : nullptr;
  for (const genslc_relocation& given : std::span(stage.relocations, stage.relocation_count))
    *relocations++ = {given.id, Family::dword_relocation,
                      program.offsets.at(given.kernel) + given.offset};
  return program;
}

void report_statistics(auto* statistics, const genslc_stage& stage, bool is_vec4) {
  if (statistics == nullptr) return;
  for (const genslc_kernel& kernel : std::span(stage.kernels, stage.kernel_count)) {
    const genslc_statistics& counts = kernel.statistics;
    *statistics++ = {.dispatch_width = is_vec4 ? 0 : kernel.simd,
                     .max_polygons = stage.fragment != nullptr ? 1U : 0U,
                     .max_dispatch_width = is_vec4 ? 0 : stage.kernels[stage.kernel_count - 1].simd,
                     .instructions = counts.instructions,
                     .sends = counts.sends,
                     .loops = counts.loops,
                     .cycles = counts.cycles,
                     .spills = counts.spills,
                     .fills = counts.fills,
                     .max_live_registers = kernel.registers};
  }
}

// A kernel of a program, as its stage's structure describes it.
struct KernelPlace {
  unsigned simd, offset;
};

// What a stage's `fill` reads.
struct Outcome {
  const nir_shader& nir;
  const Contract& contract;
  const Imported& imported;
  const genslc_stage& stage;
  const Program& program;
  bool is_vec4;
};

}  // namespace genslc::mesa

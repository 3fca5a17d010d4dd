// The parts of Mesa that both of its Intel compilers share. Its macros are many, so this comes
// after the project's own headers.

#pragma once

#include "ir/shader.h"

// IWYU pragma: begin_exports
#include "compiler/intel_nir.h"
#include "compiler/intel_shader_enums.h"
#include "compiler/nir/nir.h"
#include "dev/intel_device_info.h"
// IWYU pragma: end_exports

namespace genslc::mesa {

// Both lists of stages begin alike, and Mesa's goes on with stages that genslc lacks.
static_assert(MESA_SHADER_VERTEX == int(ir::Stage::vertex) &&
              MESA_SHADER_GEOMETRY == int(ir::Stage::geometry) &&
              MESA_SHADER_COMPUTE == int(ir::Stage::compute));

inline ir::Stage stage_of(const nir_shader& nir) { return static_cast<ir::Stage>(nir.info.stage); }

// Calls `visit` with each intrinsic of the shader, in program order.
void for_each_intrinsic(const nir_shader& nir, auto&& visit) {
  nir_foreach_block(block, nir_shader_get_entrypoint(&nir)) {
    nir_foreach_instr(instr, block) {
      if (instr->type == nir_instr_type_intrinsic) visit(*nir_instr_as_intrinsic(instr));
    }
  }
}

}  // namespace genslc::mesa

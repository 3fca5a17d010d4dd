#pragma once

#include "integrations/mesa/adapter/contract.h"

namespace genslc::mesa {

struct Imported {
  ir::Shader shader;
  bool reads_unpushed_uniforms = false;
  bool reads_workgroup_count = false;
  bool has_second_color = false;
};

// Turns the variables of inputs and outputs into intrinsics whose base is the variable's location.
void lower_varyings(nir_shader& nir, const Contract& contract);

// Translates NIR that a driver has lowered, and lower_varyings() after it, to IR with a fixed
// layout. It changes the NIR, and throws an ir::Error that names anything that it cannot translate.
Imported import_nir(nir_shader& nir, const Contract& contract);

}  // namespace genslc::mesa

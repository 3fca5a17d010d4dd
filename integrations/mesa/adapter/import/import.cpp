// NIR's own passes first bring the shader down to the instructions that this folder translates.

#include "ir/coarse_pixels.h"

// Last, for its macros.
#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

constexpr auto varyings = static_cast<nir_variable_mode>(nir_var_shader_in | nir_var_shader_out);

int count_slots(const glsl_type* type, bool) {
  return static_cast<int>(glsl_count_attribute_slots(type, false));
}

void choose_interpolation(nir_variable& input, bool flat_shade) {
  const int location = input.data.location;
  const bool is_color = location == VARYING_SLOT_COL0 || location == VARYING_SLOT_COL1;
  const bool is_integer = glsl_type_is_integer(glsl_without_array(input.type));
  if (is_integer || (input.data.interpolation == INTERP_MODE_NONE && is_color && flat_shade))
    input.data.interpolation = INTERP_MODE_FLAT;
}

// Each instruction says for itself whether it must keep NaN, infinity and the sign of zero.
ir::FloatControls float_controls_of(const nir_shader& nir) {
  const unsigned mode = nir.info.float_controls_execution_mode;
  ir::FloatControls controls;
  for (const unsigned bits : {16, 32, 64}) {
    if (nir_is_denorm_preserve(mode, bits)) controls.keeps_denormals |= bits / 16;
    if (nir_is_denorm_flush_to_zero(mode, bits)) controls.flushes_denormals |= bits / 16;
    if (nir_is_rounding_mode_rtz(mode, bits)) controls.rounds_to_zero |= bits / 16;
  }
  return controls;
}

void lower_subgroups(nir_shader& nir) {
  nir_lower_subgroups_options options{};
  options.ballot_bit_size = ir::widest_subgroup;
  options.ballot_components = 1;
  options.lower_to_scalar = options.lower_vote_eq = options.lower_vote_bool_eq = true;
  options.lower_subgroup_masks = options.lower_relative_shuffle = options.lower_quad = true;
  options.lower_elect = options.lower_inverse_ballot = options.lower_rotate_to_shuffle = true;
  nir_lower_subgroups(&nir, &options);
}

}  // namespace

void lower_varyings(nir_shader& nir, const Contract& contract) {
  nir_foreach_variable_with_modes(variable, &nir, varyings) {
    variable->data.driver_location = variable->data.location;
    if (stage_of(nir) == ir::Stage::fragment && variable->data.mode == nir_var_shader_in)
      choose_interpolation(*variable, contract.fragment.flat_shade);
  }
  nir_lower_array_deref_of_vec(
      &nir, static_cast<nir_variable_mode>(varyings | nir_var_function_temp), nullptr,
      static_cast<nir_lower_array_deref_of_vec_options>(
          nir_lower_direct_array_deref_of_vec_load | nir_lower_indirect_array_deref_of_vec_load |
          nir_lower_direct_array_deref_of_vec_store | nir_lower_indirect_array_deref_of_vec_store));
  // With no mode, this leaves all arrays alone but those that have a float in each component.
  nir_lower_indirect_derefs(&nir, {}, UINT32_MAX);
  nir_lower_io(&nir, varyings, count_slots,
               static_cast<nir_lower_io_options>(nir_lower_io_lower_64bit_to_32 |
                                                 nir_lower_io_use_interpolated_input_intrinsics));
}

Imported import_nir(nir_shader& nir, const Contract& contract) {
  lower_subgroups(nir);
  // In the IR, a value is used outside its loop only as one of the loop's results.
  nir_convert_to_lcssa(&nir, false, false);

  Importer in(nir, contract);
  in.b.set_float_controls(in.interface().modes.floats = float_controls_of(nir));
  declare_push_constants(in);
  declare_varyings(in);
  import_body(in, nir_shader_get_entrypoint(&nir)->body);
  if (stage_of(nir) == ir::Stage::fragment)
    send_fragment_outputs(in);
  else if (stage_of(nir) != ir::Stage::geometry)
    send_outputs(in);
  in.result.shader.code = in.b.finish();
  in.interface().modes.coarse =
      contract.fragment.may_be_coarse && can_shade_coarsely(in.result.shader);
  if (in.interface().modes.coarse && contract.fragment.per_sample == INTEL_SOMETIMES)
    refuse("a shading rate that depends on the state of the draw");
  return std::move(in.result);
}

}  // namespace genslc::mesa

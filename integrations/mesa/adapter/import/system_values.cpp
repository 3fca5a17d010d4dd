// The values that the hardware or the driver supplies, other than those of pixels and subgroups.

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using ir::SystemValue;

// The driver has vertex fetch put these in elements after the attributes.
Value draw_value(Importer& in, int element, uint32_t component) {
  if (element < 0) refuse("a draw parameter that the shader does not declare");
  const ir::Varying input{.type = Type::i32, .location = element, .component = component};
  return in.b.emit(Op::load_input, Type::i32, {},
                   {Importer::declare(in.interface().inputs, input)});
}

Value patch_vertices(Importer& in) {
  if (in.contract.modes.input_vertices == 0) refuse("a patch size that the driver has not given");
  return in.b.i32(in.contract.modes.input_vertices);
}

}  // namespace

bool import_system_value(Importer& in, const Intrinsic& intrinsic) {
  const auto give = [&](Value value) {
    in.define(intrinsic.def, value);
    return true;
  };
  const auto load = [&](SystemValue value, Type type = Type::i32) {
    in.define_each(intrinsic.def, [&](unsigned i) { return in.system(value, type, i); });
    return intrinsic.def.bit_size == type.bits;
  };
  const int parameters = in.contract.parameters_element, draw_id = in.contract.draw_id_element;
  switch (intrinsic.intrinsic) {
    case nir_intrinsic_load_first_vertex: return give(draw_value(in, parameters, 0));
    case nir_intrinsic_load_base_instance: return give(draw_value(in, parameters, 1));
    case nir_intrinsic_load_vertex_id_zero_base: return give(draw_value(in, parameters, 2));
    case nir_intrinsic_load_instance_id: return give(draw_value(in, parameters, 3));
    case nir_intrinsic_load_draw_id: return give(draw_value(in, draw_id, 0));
    case nir_intrinsic_load_is_indexed_draw: return give(draw_value(in, draw_id, 1));
    case nir_intrinsic_load_patch_vertices_in: return give(patch_vertices(in));
    case nir_intrinsic_load_primitive_id: return load(SystemValue::primitive_id);
    case nir_intrinsic_load_invocation_id: return load(SystemValue::invocation_id);
    case nir_intrinsic_load_tess_coord: return load(SystemValue::tess_coord, Type::f32);
    case nir_intrinsic_load_front_face: return load(SystemValue::front_facing, Type::boolean);
    case nir_intrinsic_load_layer_id: return load(SystemValue::target_layer);
    case nir_intrinsic_load_workgroup_id: return load(SystemValue::workgroup_id);
    case nir_intrinsic_load_local_invocation_id: return load(SystemValue::local_invocation_id);
    case nir_intrinsic_load_local_invocation_index:
      return load(SystemValue::local_invocation_index);
    case nir_intrinsic_shader_clock: return give(in.b.emit(Op::clock, Type::i32.vector(2), {}));
    case nir_intrinsic_load_reloc_const_intel: {
      const Value value =
          in.system(SystemValue::relocated, Type::i32, nir_intrinsic_param_idx(&intrinsic));
      const int base = nir_intrinsic_base(&intrinsic);
      return give(base == 0 ? value : in.b.iadd(value, in.b.i32(base)));
    }
    default: return false;
  }
}

}  // namespace genslc::mesa

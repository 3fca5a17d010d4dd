// The variables that NIR could not turn into SSA values: arrays with a variable index.

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

// Counts vectors, and the columns of matrices.
uint32_t elements_in(const glsl_type* type) {
  if (glsl_type_is_vector_or_scalar(type)) return 1;
  return glsl_get_length(type) * elements_in(glsl_get_array_element(type));
}

struct Element {
  uint32_t local;
  Value index;
};

Element element_at(Importer& in, const nir_deref_instr& deref, Type type) {
  if (deref.deref_type == nir_deref_type_var) {
    const auto [known, is_new] = in.locals.try_emplace(deref.var);
    if (is_new) known->second = in.add_local(type, elements_in(deref.type));
    return {known->second, in.b.i32(0)};
  }
  if (deref.deref_type != nir_deref_type_array)
    refuse("a local structure, or a pointer to a local");
  Element element = element_at(in, *nir_deref_instr_parent(&deref), type);
  const Value index = in.b.convert(Op::i2i, Type::i32, in.integer(deref.arr.index));
  element.index = in.b.iadd(in.b.imul(index, in.b.i32(elements_in(deref.type))), element.index);
  return element;
}

}  // namespace

bool import_local_access(Importer& in, const Intrinsic& intrinsic) {
  const bool is_load = intrinsic.intrinsic == nir_intrinsic_load_deref;
  if (!is_load && intrinsic.intrinsic != nir_intrinsic_store_deref) return false;
  const nir_deref_instr* deref = nir_src_as_deref(intrinsic.src[0]);
  if (deref == nullptr || !nir_deref_mode_is(deref, nir_var_function_temp) ||
      intrinsic.num_components > ir::max_rows)
    return false;

  const Type scalar =
      type_for(nir_get_nir_type_for_glsl_type(deref->type), glsl_get_bit_size(deref->type));
  const Type type = scalar.vector(intrinsic.num_components);
  const auto [local, index] = element_at(in, *deref, type);
  const auto load = [&] { return in.b.emit(Op::load_local, type, {index}, {local}); };
  if (is_load) {
    in.define(intrinsic.def, load());
    return true;
  }
  const unsigned written = nir_intrinsic_write_mask(&intrinsic);
  Value stored = written == (1U << type.rows) - 1 ? in.b.undef(type) : load();
  for (unsigned i = 0; i < type.rows; ++i) {
    if ((written >> i & 1) != 0)
      stored = in.b.insert(stored, i, in.get(intrinsic.src[1], scalar, i));
  }
  in.b.emit(Op::store_local, Type::none, {index, stored}, {local});
  return true;
}

}  // namespace genslc::mesa

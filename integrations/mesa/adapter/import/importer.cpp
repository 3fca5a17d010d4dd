#include "integrations/mesa/adapter/import/importer.h"

#include <algorithm>

namespace genslc::mesa {
namespace {

template <class Declaration>
uint32_t find_or_add(std::vector<Declaration>& list, const Declaration& wanted) {
  const auto index = std::ranges::find(list, wanted) - list.begin();
  if (index == std::ssize(list)) list.push_back(wanted);
  return index;
}

}  // namespace

void refuse(std::string_view feature) { throw ir::Error::unsupported(std::string(feature)); }

Importer::Importer(nir_shader& source, const Contract& given) : nir(source), contract(given) {
  nir_function_impl* function = nir_shader_get_entrypoint(&nir);
  nir_index_ssa_defs(function);
  used_as_float_.resize(BITSET_WORDS(function->ssa_alloc));
  used_as_integer_.resize(used_as_float_.size());
  nir_gather_types(function, used_as_float_.data(), used_as_integer_.data());
  first_scalar_.resize(function->ssa_alloc);
  interface().modes = contract.modes;
  result.shader.layout = contract.layout;
}

Type Importer::natural_type(const nir_def& def) const {
  const bool is_float = BITSET_TEST(used_as_float_, def.index) &&
                        !BITSET_TEST(used_as_integer_, def.index) && def.bit_size >= 16;
  return type_for(is_float ? nir_type_float : nir_type_uint, def.bit_size);
}

Value Importer::get(const nir_def& def, unsigned component, Type type) {
  if (def.parent_instr->type == nir_instr_type_undef) return b.undef(type);
  if (def.parent_instr->type == nir_instr_type_load_const) {
    const nir_const_value bits = nir_instr_as_load_const(def.parent_instr)->value[component];
    return b.constant(type, nir_const_value_as_uint(bits, def.bit_size));
  }
  return cast(scalars_[first_scalar_[def.index] + component], type);
}

Value Importer::as_made(const nir_src& source, unsigned component) {
  const nir_def& def = *source.ssa;
  const bool is_literal = nir_src_is_const(source) || nir_src_is_undef(source);
  return is_literal ? get(def, component, natural_type(def))
                    : scalars_[first_scalar_[def.index] + component];
}

Value Importer::vector(const nir_src& source, Type element, unsigned count) {
  std::array<Value, ir::max_rows> scalars{};
  for (unsigned i = 0; i < count; ++i) scalars.at(i) = get(source, element, i);
  return b.vec(std::span(scalars).first(count));
}

void Importer::define(const nir_def& def, std::span<const Value> scalars) {
  first_scalar_[def.index] = scalars_.size();
  scalars_.insert(scalars_.end(), scalars.begin(), scalars.end());
}

void Importer::define(const nir_def& def, Value vector) {
  define_each(def, [&](unsigned i) { return b.extract(vector, i); });
}

Value Importer::cast(Value value, Type type) {
  if (b.type_of(value) == type) return value;
  if (b[value].is(Op::bitcast)) return cast(b[value].operand(0), type);
  return b.emit(Op::bitcast, type, {value});
}

uint32_t Importer::declare(const ir::Resource& resource) {
  return find_or_add(interface().resources, resource);
}

uint32_t Importer::declare(std::vector<ir::Varying>& varyings, const ir::Varying& varying) {
  return find_or_add(varyings, varying);
}

uint32_t Importer::add_local(Type type, uint32_t length) {
  result.shader.locals.push_back({type, length});
  return result.shader.locals.size() - 1;
}

}  // namespace genslc::mesa

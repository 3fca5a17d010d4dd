// The state of an import, and a function for each kind of instruction. The files of this folder
// share it. NIR's values have no type, so each is kept in the type that made it, and is cast where
// another is needed. Vectors are split into scalars.

#pragma once

#include <boost/container/static_vector.hpp>
#include <map>
#include <tuple>

#include "ir/builder.h"
// Last, for its macros.
#include "integrations/mesa/adapter/import/import.h"

namespace genslc::mesa {

using ir::Op;
using ir::Type;
using ir::Value;
using Intrinsic = nir_intrinsic_instr;
using Scalars = boost::container::static_vector<Value, NIR_MAX_VEC_COMPONENTS>;

[[noreturn]] void refuse(std::string_view feature);

// A value that leaves a loop passes through a phi, which hides where it came from.
inline nir_src origin_of(nir_src source) {
  if (source.ssa->parent_instr->type != nir_instr_type_phi) return source;
  nir_def* only = nullptr;
  nir_foreach_phi_src(way, nir_instr_as_phi(source.ssa->parent_instr)) {
    if (only != nullptr && only != way->src.ssa) return source;
    only = way->src.ssa;
  }
  return only != nullptr ? origin_of(nir_src_for_ssa(only)) : source;
}

constexpr Type integer_type(unsigned bits) {
  return bits == 1 ? Type::boolean : Type{ir::Base::integer, static_cast<uint8_t>(bits)};
}
inline Type type_for(nir_alu_type kind, unsigned bits) {
  const bool is_float = nir_alu_type_get_base_type(kind) == nir_type_float;
  return is_float ? integer_type(bits).as_float() : integer_type(bits);
}
// Null if something else defines the source, or it is another intrinsic.
inline const Intrinsic* intrinsic_at(const nir_src& source, nir_intrinsic_op op) {
  const Intrinsic* found = nir_src_as_intrinsic(origin_of(source));
  return found != nullptr && found->intrinsic == op ? found : nullptr;
}

class Importer {
 public:
  Importer(nir_shader& source, const Contract& given);

  // For a value that only moves, such as a load or a phi: a float if it is used only as one.
  Type natural_type(const nir_def& def) const;
  Value get(const nir_def& def, unsigned component, Type type);
  Value get(const nir_src& source, Type type, unsigned component = 0) {
    return get(*source.ssa, component, type);
  }
  Value integer(const nir_src& source, unsigned component = 0) {
    return get(source, integer_type(source.ssa->bit_size), component);
  }
  Value as_made(const nir_src& source, unsigned component);
  Value vector(const nir_src& source, Type element, unsigned count);
  void define(const nir_def& def, std::span<const Value> scalars);
  void define(const nir_def& def, Value vector);
  void define_each(const nir_def& def, auto&& component) {
    Scalars scalars;
    for (unsigned i = 0; i < def.num_components; ++i) scalars.push_back(component(i));
    define(def, std::span(scalars.data(), scalars.size()));
  }
  Value cast(Value value, Type type);
  Value system(ir::SystemValue value, Type type = Type::i32, unsigned component = 0) {
    return b.emit(Op::load_system, type, {}, {static_cast<uint32_t>(value), component});
  }

  // Each returns the index of an equal declaration, which it adds if there is none.
  uint32_t declare(const ir::Resource& resource);
  static uint32_t declare(std::vector<ir::Varying>& varyings, const ir::Varying& varying);
  uint32_t add_local(Type type, uint32_t length = 1);
  ir::Interface& interface() { return result.shader.interface; }

  nir_shader& nir;
  const Contract& contract;
  ir::Builder b;
  Imported result;

  std::map<const nir_variable*, uint32_t> locals;
  // By Mesa's location, blend index and component: the local that holds an output until it is sent.
  std::map<std::tuple<unsigned, unsigned, unsigned>, uint32_t> outputs;
  std::map<uint32_t, uint32_t> pushed_buffers;  // From a push range's block to its resource.
  uint32_t push_constants = 0;                  // Their resource.
  std::array<bool, 2> has_centroid = {};        // With perspective, and without.

 private:
  std::vector<BITSET_WORD> used_as_float_, used_as_integer_;
  std::vector<uint32_t> first_scalar_;  // By the index of a nir_def.
  std::vector<Value> scalars_;
};

void import_body(Importer& in, exec_list& body);
void import_alu(Importer& in, const nir_alu_instr& alu);
void import_texture(Importer& in, const nir_tex_instr& tex);

// Each of these returns whether the instruction was one of its kind.
bool import_matrix_product(Importer& in, const nir_alu_instr& alu);
bool import_packing(Importer& in, const nir_alu_instr& alu);
bool import_local_access(Importer& in, const Intrinsic& intrinsic);
bool import_memory_access(Importer& in, const Intrinsic& intrinsic);
bool import_image_access(Importer& in, const Intrinsic& intrinsic);
bool import_varying(Importer& in, const Intrinsic& intrinsic);
bool import_fragment_operation(Importer& in, const Intrinsic& intrinsic);
bool import_system_value(Importer& in, const Intrinsic& intrinsic);
bool import_subgroup_operation(Importer& in, const Intrinsic& intrinsic);

// A component of an operand, after its swizzle, in the type that the operation reads.
Value operand_of(Importer& in, const nir_alu_instr& alu, unsigned operand, unsigned component);

// A resource of the IR, and the element of it that an access uses.
struct Binding {
  uint32_t resource;
  Value element;
};
// For the table entry `first + index`. A constant index gets a resource of its own.
Binding bind_entry(Importer& in, ir::Resource resource, Value index, uint32_t first = 0);
Binding bind_handle(Importer& in, ir::Resource resource, Value handle);
void declare_push_constants(Importer& in);
Value load_push_constant(Importer& in, uint32_t offset);
// The operation and operands of any kind of atomic, whose data start at source `first`.
Value emit_atomic(Importer& in, const Intrinsic& intrinsic, Op op, Binding binding, Value address,
                  unsigned first);
uint32_t access_flags(const Intrinsic& intrinsic);

void declare_varyings(Importer& in);
// Stores the outputs that have been kept in locals.
void send_outputs(Importer& in);
void send_fragment_outputs(Importer& in);
void find_centroids(Importer& in);
// Framebuffer fetch.
void load_fragment_output(Importer& in, const Intrinsic& intrinsic);
Value fetch_from_target(Importer& in, Type type, uint32_t entry, Value sample);
// `input` has its type and place. The barycentric intrinsic is null for a flat input.
Value load_fragment_input(Importer& in, ir::Varying input, const Intrinsic* barycentric);

}  // namespace genslc::mesa

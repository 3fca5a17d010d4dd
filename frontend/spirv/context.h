#pragma once

#include <functional>

#include "frontend/spirv/import.h"
#include "frontend/spirv/resources.h"
#include "frontend/spirv/tables.h"

namespace genslc::frontend {

// The state of one attempt at an import, which the functions that translate instructions share.
// values.h says why there can be several attempts.
struct Context {
  Context(const Module& source, const ImportOptions& import_options, Escapes& escapes)
      : module(source),
        options(import_options),
        b(source.instruction_count()),
        types(source),
        locals(b, shader.locals),
        values(source.id_bound(), b, locals, escapes,
               [this](const Pointer& pointer) { return memory.pack(pointer); }),
        direct_varyings(b, shader.interface),
        memory(b, locals, direct_varyings, shader.interface.resources, escapes),
        resources(memory, shader.interface.resources),
        tables(source, b, values, resources) {}

  void define(Instruction inst, Value value) {
    values.define(inst.result(), types[inst.type()], value);
  }
  // Defines a result whose type is a struct of two numeric members.
  void define_pair(Instruction inst, Value first, Value second) {
    const Type& type = types[inst.type()];
    require(type.members.size() == 2 && type.part_count == 2, "a result is not a pair");
    const std::span<Value> parts = values.allocate(type);
    parts[0] = first;
    parts[1] = second;
    values.define(inst.result(), type, parts);
  }

  // Also accepts a value that is a variable pointer or a buffer device address.
  Pointer pointer(Id id) {
    if (values.is_pointer(id)) return values.pointer(id);
    const Type& type = values.type_of(id);
    if (type.is(Type::Kind::pointer) && type.is_value()) return memory.unpack(type, values[id]);
    const Id pointee = type.pointee;
    require(pointee != no_id, "an operand is not a pointer");
    return resources.at_address(types[pointee], values[id]);
  }

  // Built-in functions, comparisons and selections carry no NoContraction decoration. So if
  // anything in the shader is precise, they are all treated as precise.
  bool may_be_precise() const { return is_all_exact || options.has_precise || module.has_exact(); }

  const Module& module;
  const ImportOptions& options;
  ir::Shader shader;
  ir::Builder b;
  Types types;
  Locals locals;
  Values values;
  DirectVaryings direct_varyings;
  Memory memory;
  Resources resources;
  Tables tables;
  bool is_in_loop = false;
  // These are set by execution modes.
  bool rounds_halves_exactly = false;
  bool is_all_exact = false;
  bool captures_outputs = false;
  bool has_square_quads = false;
  std::function<void()> store_outputs;  // Is called for each vertex that a geometry shader emits.
};

// Each of these translates the instructions of one subject, and returns false for any other.
bool translate_access(Context& context, Instruction inst);
bool translate_arithmetic(Context& context, Instruction inst);
bool translate_dot_product(Context& context, Instruction inst);
bool translate_integer_function(Context& context, Instruction inst);
bool translate_pointer(Context& context, Instruction inst);
bool translate_composite(Context& context, Instruction inst);
bool translate_texture(Context& context, Instruction inst);
bool translate_synchronisation(Context& context, Instruction inst);
bool translate_subgroup(Context& context, Instruction inst);
bool translate_extended(Context& context, Instruction inst);
bool translate_constant(Context& context, Instruction inst);

// Takes the steps of an access chain.
void follow_indices(Context& context, Pointer& pointer, std::span<const Id> indices);
void clear_shared_memory(Context& context, uint32_t resource);
// A Function or Private variable.
void declare_private_variable(Context& context, Instruction inst);

}  // namespace genslc::frontend

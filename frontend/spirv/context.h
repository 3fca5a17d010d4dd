#pragma once

#include "frontend/spirv/import.h"
#include "frontend/spirv/resources.h"

namespace genslc::frontend {

// The state of one attempt at an import. The functions that translate instructions share it.
struct Context {
  Context(const Module& source, const ImportOptions& import_options, Escapes& escapes)
      : module(source),
        options(import_options),
        b(source.instruction_count()),
        types(source),
        locals(b, shader.locals),
        values(source.id_bound(), b, locals, escapes),
        memory(b, locals, shader.interface.resources),
        resources(memory, shader.interface.resources) {}

  void define(Instruction inst, Value value) {
    values.define(inst.result(), types[inst.type()], value);
  }
  // A result of a struct type with two numeric members.
  void define_pair(Instruction inst, Value first, Value second) {
    const Type& type = types[inst.type()];
    require(type.members.size() == 2 && type.part_count == 2, "a result is not a pair");
    const std::span<Value> parts = values.allocate(type);
    parts[0] = first;
    parts[1] = second;
    values.define(inst.result(), type, parts);
  }

  // Functions, comparisons and selections carry no mark, so where anything is precise they all are.
  bool may_be_precise() const { return options.has_precise || module.has_exact(); }

  const Module& module;
  const ImportOptions& options;
  ir::Shader shader;
  ir::Builder b;
  Types types;
  Locals locals;
  Values values;
  Memory memory;
  Resources resources;
};

// Each of these translates the instructions of one subject, and returns false for any other.
bool translate_access(Context& context, Instruction inst);
bool translate_arithmetic(Context& context, Instruction inst);
bool translate_composite(Context& context, Instruction inst);
bool translate_texture(Context& context, Instruction inst);
bool translate_synchronisation(Context& context, Instruction inst);
bool translate_subgroup(Context& context, Instruction inst);
bool translate_extended(Context& context, Instruction inst);
bool translate_constant(Context& context, Instruction inst);

// A Function or Private variable.
void declare_private_variable(Context& context, Instruction inst);

}  // namespace genslc::frontend

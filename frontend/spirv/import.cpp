#include "frontend/spirv/import.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/spirv/control_flow.h"
#include "frontend/spirv/entry_points.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/modes.h"
#include "frontend/spirv/varyings.h"

namespace genslc::frontend {
namespace {

// One attempt at importing an entry point.
class Importer {
 public:
  Importer(const Module& module, const ImportOptions& options, Escapes& escapes)
      : c_(module, options, escapes), entry_point_(module.entry_point()), escapes_(escapes) {}

  ir::Shader run() {
    c_.b.set_location(c_.module.function(entry_point_[2]).location);
    modes().stage = *stage_of_entry_point(entry_point_);
    declare_types_and_constants();

    Varyings varyings(c_, read_execution_modes(c_, entry_point_[2]), escapes_);
    c_.store_outputs = [&] { varyings.store_outputs(); };
    declare_variables(varyings);
    if (cleared_memory_) clear_shared_memory(c_, *cleared_memory_);
    translate_function(c_, entry_point_[2]);
    varyings.finish();
    for (ir::Varying& output : c_.shader.interface.outputs)
      output.invariant |= c_.options.is_all_invariant;
    // Capabilities are checked last, so that an instruction which needs an unsupported one is
    // reported first, with its line.
    c_.b.set_location(c_.module.function(entry_point_[2]).location);
    c_.module.require_supported_capabilities();

    c_.resources.finish();
    c_.shader.files = c_.module.files();
    c_.shader.code = c_.b.finish();
    c_.memory.find_constant_loads(c_.shader.code);
    return std::move(c_.shader);
  }

  ir::Location location() const { return c_.b.location(); }

 private:
  ir::Modes& modes() { return c_.shader.interface.modes; }

  void declare_types_and_constants() {
    // Variables that are initialised but unused are placed last, so that they take no room among
    // the pushed constants.
    std::vector<Instruction> only_initialised;
    for (const Instruction inst : c_.module.declarations()) {
      if (inst.op() == SpvOpVariable) {
        if (is_in_use(inst))
          (c_.module.use(inst.result()).used ? variables_ : only_initialised).push_back(inst);
        continue;
      }
      const uint64_t length = inst.op() == SpvOpTypeArray ? c_.values.constant(inst[3]) : 0;
      if (translate_constant(c_, inst)) {
        c_.module.require_supported_decorations(inst);
      } else if (!c_.types.declare(inst, length)) {
        refuse(inst.op());
      }
    }
    variables_.insert(variables_.end(), only_initialised.begin(), only_initialised.end());
  }

  bool is_in_use(Instruction variable) const {
    // Another stage may read what an initialiser gives an output or a uniform.
    const bool offers_value = variable.size() > 4 && variable[3] != SpvStorageClassPrivate;
    const bool is_bound = variable[3] == SpvStorageClassUniform ||
                          variable[3] == SpvStorageClassStorageBuffer ||
                          variable[3] == SpvStorageClassUniformConstant;
    if (is_bound && c_.options.keep_unused_resources) return true;
    if (!c_.module.use(variable.result()).used && !offers_value) return false;
    if (!is_varying(variable) || !c_.module.has_other_entry_points()) return true;
    const std::span<const Id> listed = entry_point_.from(3 + entry_point_.string(3).size() / 4 + 1);
    return std::ranges::find(listed, variable.result()) != listed.end();
  }

  static bool is_varying(Instruction variable) {
    return variable[3] == SpvStorageClassInput || variable[3] == SpvStorageClassOutput;
  }

  const Type& begin_variable(Instruction variable) {
    c_.b.set_location(c_.module.use(variable.result()).first_use);
    c_.module.require_supported_decorations(variable);
    const Type& pointer = c_.types[variable.type()];
    pointer.require_support();
    require(pointer.is(Type::Kind::pointer), "a variable is not a pointer");
    pointer.element->require_support();
    require(!pointer.element->is(Type::Kind::nothing), "a global variable holds no data");
    return *pointer.element;
  }

  void declare_variables(Varyings& varyings) {
    for (const Instruction variable : variables_) {
      if (!is_varying(variable)) continue;
      varyings.reserve(begin_variable(variable), static_cast<SpvStorageClass>(variable[3]),
                       c_.module.decorations(variable.result()));
    }
    for (const Instruction variable : variables_) {
      const Type& type = begin_variable(variable);
      if (variable[3] == SpvStorageClassPrivate) {
        declare_private_variable(c_, variable);
      } else {
        const Decorations decorations = c_.module.decorations(variable.result());
        Pointer pointer = place(variable, type, decorations, varyings);
        // OpenGL's variables may alias unless they say otherwise, and Vulkan's only if they say so.
        pointer.qualifiers |= decorations.qualifiers | (c_.options.opengl ? 0 : restricted_memory);
        c_.values.define(variable.result(), pointer);
      }
    }
  }

  Pointer place(Instruction variable, const Type& type, const Decorations& decorations,
                Varyings& varyings) {
    require(variable[3] <= SpvStorageClassMax, "no such storage class");
    const auto storage = static_cast<SpvStorageClass>(variable[3]);
    const Parts initial = variable.size() > 4 ? c_.values.parts(variable[4]) : Parts{};
    switch (storage) {
      case SpvStorageClassInput:
        return varyings.add_input(type, decorations, c_.module.use(variable.result()).interpolated);
      case SpvStorageClassOutput: {
        const Pointer pointer = varyings.add_output(type, decorations, location());
        if (!initial.empty()) c_.memory.store(pointer, initial);
        return pointer;
      }
      case SpvStorageClassUniformConstant:
        // OpenGL declares gl_SubGroupSizeARB as a uniform.
        if (decorations.builtin) return varyings.add_input(type, decorations, false);
        return c_.resources.add_uniform(type, decorations, initial);
      case SpvStorageClassUniform:
      case SpvStorageClassStorageBuffer:
      case SpvStorageClassPushConstant: return c_.resources.add_block(type, storage, decorations);
      case SpvStorageClassTileImageEXT:
        return {.type = &type,
                .space = Pointer::Space::target,
                .first_field = decorations.location.value_or(0)};
      case SpvStorageClassAtomicCounter: return c_.resources.add_atomic_counter(type, decorations);
      case SpvStorageClassWorkgroup: {
        const Pointer pointer = c_.resources.add_shared(type);
        if (!initial.empty()) cleared_memory_ = pointer.buffer;
        return pointer;
      }
      default: refuse(OperandKind::StorageClass, storage);
    }
  }

  Context c_;
  Instruction entry_point_;
  Escapes& escapes_;
  // The shared memory to clear, if any. A shared variable's initialiser can only be null.
  std::optional<uint32_t> cleared_memory_;
  std::vector<Instruction> variables_;
};

ir::Shader attempt(const Module& module, const ImportOptions& options, Escapes& escapes) {
  Importer importer(module, options, escapes);
  try {
    return importer.run();
  } catch (const ir::Error& error) {
    const ir::Location location = importer.location();
    throw ImportError({error.kind(), error.what(), location},
                      location.line != 0 ? module.files()[location.file] : "");
  }
}

}  // namespace

ir::Shader import_spirv(std::span<const uint32_t> words, const ImportOptions& options) try {
  const Module module(words, options.entry_point, options.stage);
  for (Escapes escapes;; escapes.found_more = false) {
    ir::Shader shader = attempt(module, options, escapes);
    if (!escapes.found_more) return shader;
  }
} catch (const ImportError&) {
  throw;
} catch (const ir::Error& error) {
  throw ImportError(error, "");
}

}  // namespace genslc::frontend

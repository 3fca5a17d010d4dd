// An index of a SPIR-V module, built in one pass. It holds the names and decorations of each id,
// the positions of blocks and functions, and how variables are used. It points into the module's
// words instead of copying them. Functions that only other entry points call are left out.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/spirv/instruction.h"
#include "ir/error.h"
#include "ir/interface.h"

namespace genslc::frontend {

// The properties that decorations and memory operands give to the memory behind a pointer.
enum Qualifier : uint8_t {
  non_writable_memory = 1,  // It is not written through this pointer.
  restricted_memory = 2,    // No other pointer reaches it.
  coherent_memory = 4,
  volatile_memory = 8,
  unaligned_memory = 16,
  aliased_memory = 32,  // Overrides `restricted_memory`.
};

// The name and decorations of an id or of a struct's member.
struct Decorations {
  std::string_view name;
  std::optional<SpvBuiltIn> builtin;
  std::optional<uint32_t> location, offset, spec_id, capture_buffer, capture_stride, stream;
  uint32_t component = 0, blend_index = 0, set = 0, binding = 0;
  uint32_t array_stride = 0, matrix_stride = 0;
  bool block = false, buffer_block = false, row_major = false;
  bool flat = false, noperspective = false, centroid = false, sample = false, invariant = false;
  bool per_patch = false;
  uint8_t qualifiers = 0;
  std::optional<SpvFPRoundingMode> rounding;
};

struct Block {
  Instruction first;  // The instruction after the label.
  Instruction merge;  // Null unless the block heads a selection or a loop.
  Instruction terminator;
  uint32_t predecessors = 0;  // Counts edges, so a switch may count several times.
  bool has_phis = false;
};

struct Function {
  Instruction definition;
  Id entry_block = no_id;
  uint32_t returns = 0;
  std::vector<Id> parameters;
  ir::Location location;
};

struct VariableUse {
  bool used = false;
  bool interpolated = false;  // Set if an interpolateAt function reads it.
  ir::Location first_use;
  uint32_t writes = 0;     // Also counts each call that may write it.
  Id whole_value = no_id;  // Set if every write stores this value to the whole variable.
};

// Whether FPFastMathMode flags allow all that the optimiser does to an inexact instruction.
bool allows_everything(uint32_t fast_math_flags);

class Module {
 public:
  // Throws as choose_entry_point() does.
  Module(std::span<const uint32_t> words, std::string_view entry_name,
         std::optional<ir::Stage> preferred_stage);

  uint32_t id_bound() const { return static_cast<uint32_t>(ids_.size()); }
  uint32_t instruction_count() const { return instruction_count_; }
  // Before version 3 of its generator, glslang wrote barrier() with no memory semantics, and at
  // first with the scope Device.
  bool has_early_barriers() const { return has_early_barriers_; }
  uint32_t type_count() const { return type_count_; }  // An upper bound.

  Instruction entry_point() const { return entry_point_; }
  bool has_other_entry_points() const { return entry_points_.size() > 1; }
  std::span<const Instruction> execution_modes() const { return execution_modes_; }
  // Types, constants and global variables, in order.
  std::span<const Instruction> declarations() const { return declarations_; }
  Id workgroup_size_constant() const { return workgroup_size_constant_; }
  const std::vector<std::string>& files() const { return files_; }

  Decorations decorations(Id id) const;
  std::vector<Decorations> member_decorations(Id structure, size_t count) const;
  bool is_constant(Id id) const { return info(id).role == Role::constant; }
  bool has_exact() const { return has_exact_; }
  bool is_exact(Id id) const { return info(id).exact; }
  // Describes an unsupported decoration of the id or of its members, or returns an empty string.
  // Such a decoration is an error only if the entry point uses the id.
  std::string_view refused_decoration(Id id) const;
  // Throws if the instruction's result has an unsupported decoration.
  void require_supported_decorations(Instruction inst) const {
    if (!refused_decorations_.empty() || has_rounding_modes_) [[unlikely]] {
      look_for_refused_decoration(inst);
    }
  }
  // Throws for a capability, an addressing model or a memory model that is not supported.
  void require_supported_capabilities() const;

  // Takes an OpLine, or an instruction for which is_debug_line() is true.
  ir::Location location(Instruction line) const;
  bool is_debug_line(Instruction extended) const;
  std::string_view instruction_set(Id id) const;
  // The words of a literal and a label in an OpSwitch.
  unsigned case_words(Instruction branch) const {
    return info(info(branch[1]).type).is_wide ? 3 : 2;
  }
  Id type_of_pointer(Id pointer) const { return info(pointer).type; }
  uint32_t block_index(Id label) const { return index_of(label, Role::block); }
  uint32_t block_count() const { return static_cast<uint32_t>(blocks_.size()); }
  const Block& block(Id label) const { return blocks_[block_index(label)]; }
  const Function& function(Id id) const { return functions_[index_of(id, Role::function)]; }
  const VariableUse& use(Id variable) const { return uses_[index_of(variable, Role::variable)]; }

  // Returns the instruction that lists more of a long constant's constituents, if there is one.
  Instruction continuation_of(Instruction inst) const {
    const Instruction next = inst.next();
    return next != end_ && next.op() == SpvOpConstantCompositeContinuedINTEL ? next : Instruction();
  }

 private:
  enum class Role : uint8_t {
    other,
    constant,
    block,
    function,
    variable,
    access,
    string,
    file,  // A string that names a source, or a DebugSource.
    instruction_set
  };

  struct IdInfo {
    // An index into the list for its role. An access chain has the index of its variable.
    uint32_t index = 0;
    uint32_t annotation = 0;  // The head of a linked list in annotations_, counted from 1.
    // Recorded only if the module has 64-bit integers, or pointers that are values.
    Id type = no_id;
    Role role = Role::other;
    bool exact = false;
    bool is_wide = false;  // It is a type of 64-bit integers.
  };
  struct Annotation {
    Instruction instruction;
    uint32_t earlier;
    std::optional<uint32_t> member;
  };

  const IdInfo& info(Id id) const {
    require(id < ids_.size(), "an id is out of bounds");
    return ids_[id];
  }
  IdInfo& edit(Id id) { return ids_[&info(id) - ids_.data()]; }
  uint32_t index_of(Id id, Role role) const {
    require(info(id).role == role, "an id is not what its use needs");
    return ids_[id].index;
  }
  void assign(Id id, Role role, size_t index);

  void look_for_refused_decoration(Instruction inst) const;

  bool is_debug_instruction(Instruction extended, uint32_t number, unsigned operands) const;
  std::optional<uint32_t> constant_value(Id id) const;
  void note_file(Id string);

  void index_global(Instruction inst);
  void index_annotation(Instruction inst, Id target, std::optional<uint32_t> member);
  void index_group(Instruction inst);
  void index_variable(Id id);
  void index_function_part(Instruction inst);
  void index_terminator(Instruction inst);
  void note_type(Instruction inst);
  void note_moved_pointers(Instruction inst);
  void index_accesses(Instruction inst);
  VariableUse* note_use(Id pointer);
  void note_write(Id pointer, Id value = no_id);
  void note_writes_of_calls();
  void count_predecessors();

  Instruction end_;
  std::vector<IdInfo> ids_;
  std::vector<Annotation> annotations_;
  std::vector<Instruction> entry_points_, execution_modes_, declarations_, instruction_sets_,
      strings_;
  std::map<Id, std::string> refused_decorations_;
  std::optional<uint32_t> refused_capability_;
  Instruction entry_point_, memory_model_;
  Id debug_set_ = no_id;
  std::vector<std::string> files_;
  std::vector<Block> blocks_;
  std::vector<Function> functions_;
  std::vector<VariableUse> uses_;
  std::vector<Instruction> calls_;
  std::vector<Id> branch_targets_;
  Id workgroup_size_constant_ = no_id;
  uint32_t instruction_count_ = 0;
  uint32_t type_count_ = 0;

  Instruction line_;
  bool in_function_ = false;
  bool in_block_ = false;
  bool has_early_barriers_ = false;
  bool has_exact_ = false;
  bool has_rounding_modes_ = false;
  bool records_types_ = false;
  bool has_variable_pointers_ = false;
};

}  // namespace genslc::frontend

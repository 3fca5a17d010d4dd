#include "frontend/spirv/module.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>

#include "frontend/spirv/entry_points.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/walk.h"

namespace genslc::frontend {
namespace {

constexpr size_t generator_word = 2;
constexpr size_t bound_word = 3;
constexpr uint32_t glslang_generator = 8 << 16;
constexpr uint32_t max_line = (1U << 22) - 1;
constexpr uint32_t max_files = 1U << 10;

// Returns the index of the word that holds the decoration's number. Its argument follows.
unsigned decoration_word(Instruction inst) {
  return inst.op() == SpvOpMemberDecorate || inst.op() == SpvOpMemberDecorateString ? 3 : 2;
}

void apply_decoration(Instruction inst, Decorations& to) {
  const unsigned word = decoration_word(inst);
  const auto argument = [&] { return inst[word + 1]; };
  switch (inst[word]) {
    case SpvDecorationBuiltIn:
      require(argument() <= SpvBuiltInMax, "no such built-in");
      to.builtin = static_cast<SpvBuiltIn>(argument());
      break;
    case SpvDecorationLocation: to.location = argument(); break;
    case SpvDecorationOffset: to.offset = argument(); break;
    case SpvDecorationXfbBuffer: to.capture_buffer = argument(); break;
    case SpvDecorationXfbStride: to.capture_stride = argument(); break;
    case SpvDecorationStream: to.stream = argument(); break;
    case SpvDecorationSpecId: to.spec_id = argument(); break;
    case SpvDecorationComponent: to.component = argument(); break;
    case SpvDecorationIndex: to.blend_index = argument(); break;
    case SpvDecorationDescriptorSet: to.set = argument(); break;
    case SpvDecorationBinding: to.binding = argument(); break;
    case SpvDecorationArrayStride: to.array_stride = argument(); break;
    case SpvDecorationMatrixStride: to.matrix_stride = argument(); break;
    case SpvDecorationBlock: to.block = true; break;
    case SpvDecorationBufferBlock: to.block = to.buffer_block = true; break;
    case SpvDecorationRowMajor: to.row_major = true; break;
    case SpvDecorationFlat: to.flat = true; break;
    case SpvDecorationNoPerspective: to.noperspective = true; break;
    case SpvDecorationCentroid: to.centroid = true; break;
    case SpvDecorationSample: to.sample = true; break;
    case SpvDecorationPatch: to.per_patch = true; break;
    case SpvDecorationInvariant: to.invariant = true; break;
    case SpvDecorationNonWritable: to.qualifiers |= non_writable_memory; break;
    case SpvDecorationRestrict: to.qualifiers |= restricted_memory; break;
    case SpvDecorationAliased: to.qualifiers |= aliased_memory; break;
    case SpvDecorationCoherent: to.qualifiers |= coherent_memory; break;
    case SpvDecorationVolatile: to.qualifiers |= coherent_memory | volatile_memory; break;
    case SpvDecorationFPRoundingMode:
      require(argument() <= SpvFPRoundingModeRTN, "no such rounding mode");
      to.rounding = static_cast<SpvFPRoundingMode>(argument());
      break;
    default: break;  // enumerants.cpp says why the others have no effect.
  }
}

}  // namespace

bool allows_everything(uint32_t fast_math_flags) {
  constexpr uint32_t all = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask |
                           SpvFPFastMathModeNSZMask | SpvFPFastMathModeAllowContractMask |
                           SpvFPFastMathModeAllowReassocMask;
  return (fast_math_flags & all) == all || (fast_math_flags & SpvFPFastMathModeFastMask) != 0;
}

Module::Module(std::span<const uint32_t> words, std::string_view entry_name,
               std::optional<ir::Stage> preferred_stage)
    : end_(words.data() + words.size()) {
  require(words.size() >= header_words && words[0] == SpvMagicNumber, "no header");
  if (words[bound_word] > limits::ids) throw ir::Error::over_limit("the module has too many ids");
  has_early_barriers_ = words[generator_word] - glslang_generator < 3;
  ids_.resize(words[bound_word]);
  annotations_.reserve(std::min<size_t>(ids_.size(), 256));
  declarations_.reserve(std::min<size_t>(ids_.size(), 256));

  std::set<Id> wanted_functions;  // Empty if all functions are wanted.
  const auto choose_entry = [&] {
    entry_point_ = choose_entry_point(entry_points_, entry_name, preferred_stage);
    if (has_other_entry_points()) wanted_functions = reachable_functions(words, entry_point_[2]);
  };
  bool skips_function = false;
  for (size_t position = header_words; position < words.size(); ++instruction_count_) {
    const Instruction inst(&words[position]);
    require(inst.size() != 0 && inst.size() <= words.size() - position, "a word count is wrong");
    position += inst.size();
    if (records_types_) note_type(inst);
    if (inst.op() == SpvOpFunction && !in_function_) {
      if (!entry_point_) choose_entry();
      skips_function = !wanted_functions.empty() && !wanted_functions.contains(inst.result());
    }
    if (skips_function) {
      skips_function = inst.op() != SpvOpFunctionEnd;
    } else if (inst.op() == SpvOpLine) {
      note_file(inst[1]);
      line_ = inst;
    } else if (in_function_) {
      index_function_part(inst);
    } else {
      index_global(inst);
    }
  }
  require(!in_function_, "a function has no end");
  note_writes_of_calls();
  if (!entry_point_) choose_entry();
  count_predecessors();
}

Decorations Module::decorations(Id id) const {
  Decorations found;
  for (uint32_t i = info(id).annotation; i != 0; i = annotations_[i - 1].earlier) {
    const Instruction inst = annotations_[i - 1].instruction;
    if (inst.op() == SpvOpName) found.name = inst.string(2);
    if (inst.op() == SpvOpDecorate && !annotations_[i - 1].member) apply_decoration(inst, found);
  }
  return found;
}

std::vector<Decorations> Module::member_decorations(Id structure, size_t count) const {
  std::vector<Decorations> members(count);
  for (uint32_t i = info(structure).annotation; i != 0; i = annotations_[i - 1].earlier) {
    const Instruction inst = annotations_[i - 1].instruction;
    const std::optional<uint32_t> member = annotations_[i - 1].member;
    if (!member) continue;
    require(*member < count, "no such member");
    if (inst.op() == SpvOpMemberName) {
      members[*member].name = inst.string(3);
    } else {
      apply_decoration(inst, members[*member]);
    }
  }
  return members;
}

std::string_view Module::refused_decoration(Id id) const {
  const auto found = refused_decorations_.find(id);
  return found != refused_decorations_.end() ? found->second : std::string_view();
}

void Module::look_for_refused_decoration(Instruction inst) const {
  const Id id = inst.defined_id();
  const std::string_view refused = refused_decoration(id);
  if (!refused.empty()) throw ir::Error::unsupported(std::string(refused));
  if (id != no_id && inst.op() != SpvOpFConvert && decorations(id).rounding)
    throw ir::Error::unsupported("FPRoundingMode on an instruction other than OpFConvert");
}

void Module::require_supported_capabilities() const {
  if (refused_capability_) refuse(OperandKind::Capability, *refused_capability_);
  require(static_cast<bool>(memory_model_), "the module has no memory model");
  const uint32_t addressing = memory_model_[1];
  if (addressing != SpvAddressingModelLogical &&
      addressing != SpvAddressingModelPhysicalStorageBuffer64)
    refuse(OperandKind::AddressingModel, addressing);
  const uint32_t model = memory_model_[2];
  if (model != SpvMemoryModelSimple && model != SpvMemoryModelGLSL450 &&
      model != SpvMemoryModelVulkan)
    refuse(OperandKind::MemoryModel, model);
}

ir::Location Module::location(Instruction line) const {
  if (!line) return {};
  const bool is_plain = line.op() == SpvOpLine;
  const uint32_t number = is_plain ? line[2] : constant_value(line[6]).value_or(0);
  const IdInfo& file = info(line[is_plain ? 1 : 5]);
  if (number > max_line || file.role != Role::file || file.index >= max_files) return {};
  return {number, file.index};
}

// Debug instructions are not validated, so one that is too short is ignored.
bool Module::is_debug_instruction(Instruction extended, uint32_t number, unsigned operands) const {
  return extended[3] == debug_set_ && extended[4] == number && extended.size() >= 5 + operands;
}

bool Module::is_debug_line(Instruction extended) const {
  return is_debug_instruction(extended, NonSemanticShaderDebugInfo100DebugLine, 2);
}

std::optional<uint32_t> Module::constant_value(Id id) const {
  if (!is_constant(id)) return std::nullopt;
  const Instruction constant = declarations_[info(id).index];
  return constant.op() == SpvOpConstant ? std::optional(constant[3]) : std::nullopt;
}

// Marks a string as a file name. Not every string is one: with debug information, most are the
// names of variables or the text of a source.
void Module::note_file(Id string) {
  IdInfo& entry = edit(string);
  if (entry.role != Role::string) return;
  files_.emplace_back(strings_[entry.index].string(2));
  entry.role = Role::file;
  entry.index = static_cast<uint32_t>(files_.size() - 1);
}

std::string_view Module::instruction_set(Id id) const {
  return instruction_sets_[index_of(id, Role::instruction_set)].string(2);
}

void Module::assign(Id id, Role role, size_t index) {
  IdInfo& entry = edit(id);
  require(id != no_id && entry.role == Role::other, "an id is defined twice");
  entry.role = role;
  entry.index = static_cast<uint32_t>(index);
}

void Module::index_global(Instruction inst) {
  switch (inst.op()) {
    case SpvOpName:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpDecorate: return index_annotation(inst, inst[1], std::nullopt);
    case SpvOpMemberName:
    case SpvOpMemberDecorateString:
    case SpvOpMemberDecorate: return index_annotation(inst, inst[1], inst[2]);
    case SpvOpCapability:
      if (!refused_capability_ && !is_accepted(OperandKind::Capability, inst[1]))
        refused_capability_ = inst[1];
      has_variable_pointers_ |= inst[1] == SpvCapabilityVariablePointers ||
                                inst[1] == SpvCapabilityVariablePointersStorageBuffer;
      records_types_ |= has_variable_pointers_ || inst[1] == SpvCapabilityInt64 ||
                        inst[1] == SpvCapabilityInt64Atomics ||
                        inst[1] == SpvCapabilityPhysicalStorageBufferAddresses;
      return;
    case SpvOpMemoryModel: memory_model_ = inst; return;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: return index_group(inst);
    case SpvOpEntryPoint: return entry_points_.push_back(inst);
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return execution_modes_.push_back(inst);
    case SpvOpString:
      assign(inst[1], Role::string, strings_.size());
      return strings_.push_back(inst);
    case SpvOpSource:
      if (inst.size() > 3) note_file(inst[3]);
      return;
    case SpvOpExtInst:  // Outside functions it can only be non-semantic.
    case SpvOpExtInstWithForwardRefsKHR:
      if (!is_debug_instruction(inst, NonSemanticShaderDebugInfo100DebugSource, 1)) return;
      note_file(inst[5]);
      if (info(inst[5]).role == Role::file) assign(inst.result(), Role::file, info(inst[5]).index);
      return;
    case SpvOpExtInstImport:
      // Later versions of the set only add to it.
      if (inst.string(2).starts_with("NonSemantic.Shader.DebugInfo.")) debug_set_ = inst[1];
      assign(inst[1], Role::instruction_set, instruction_sets_.size());
      return instruction_sets_.push_back(inst);
    case SpvOpFunction:
      assign(inst.result(), Role::function, functions_.size());
      in_function_ = true;
      return functions_.push_back({.definition = inst});
    case SpvOpVariable:
      index_variable(inst.result());
      if (has_variable_pointers_) note_moved_pointers(inst);
      return declarations_.push_back(inst);
    case SpvOpConstantCompositeContinuedINTEL:
    case SpvOpNop:
    case SpvOpNoLine:
    case SpvOpExtension:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpDecorationGroup: return;
    default:
      if (inst.op() >= SpvOpConstantTrue && inst.op() <= SpvOpSpecConstantOp) {
        assign(inst.result(), Role::constant, declarations_.size());
      } else {
        ++type_count_;
      }
      return declarations_.push_back(inst);
  }
}

void Module::index_group(Instruction inst) {
  const bool has_members = inst.op() == SpvOpGroupMemberDecorate;
  const uint32_t latest = info(inst[1]).annotation;
  for (unsigned word = 2; word < inst.size(); word += has_members ? 2 : 1) {
    for (uint32_t i = latest; i != 0; i = annotations_[i - 1].earlier) {
      if (annotations_.size() > limits::ids) throw ir::Error::over_limit("too many decorations");
      const Instruction decoration = annotations_[i - 1].instruction;
      if (decoration.op() == SpvOpName) continue;
      index_annotation(decoration, inst[word],
                       has_members ? std::optional(inst[word + 1]) : std::nullopt);
    }
  }
}

void Module::index_annotation(Instruction inst, Id id, std::optional<uint32_t> member) {
  IdInfo& target = edit(id);
  if (inst.op() != SpvOpName && inst.op() != SpvOpMemberName) {
    const uint32_t decoration = inst[decoration_word(inst)];
    if (decoration == SpvDecorationRelaxedPrecision) return;
    if (!is_accepted(OperandKind::Decoration, decoration) && !refused_decorations_.contains(id))
      refused_decorations_[id] = describe_enumerant(OperandKind::Decoration, decoration);
    // An exact result satisfies any set of fast-math flags.
    if (decoration == SpvDecorationNoContraction ||
        (decoration == SpvDecorationFPFastMathMode &&
         !allows_everything(inst[decoration_word(inst) + 1])))
      has_exact_ = target.exact = true;
    has_rounding_modes_ |= decoration == SpvDecorationFPRoundingMode;
    if (decoration == SpvDecorationBuiltIn && !member && inst[3] == SpvBuiltInWorkgroupSize)
      workgroup_size_constant_ = id;
  }
  annotations_.push_back({inst, target.annotation, member});
  target.annotation = static_cast<uint32_t>(annotations_.size());
}

void Module::index_variable(Id id) {
  assign(id, Role::variable, uses_.size());
  uses_.emplace_back();
}

void Module::index_function_part(Instruction inst) {
  Function& function = functions_.back();
  if (in_block_) {
    if (function.location.line == 0) function.location = location(line_);
    if (has_variable_pointers_) note_moved_pointers(inst);
    return index_accesses(inst);
  }
  switch (inst.op()) {
    case SpvOpLabel:
      assign(inst[1], Role::block, blocks_.size());
      blocks_.push_back({.first = inst.next()});
      if (function.entry_block == no_id) function.entry_block = inst[1];
      in_block_ = true;
      return;
    case SpvOpFunctionEnd: in_function_ = false; return;
    case SpvOpFunctionParameter:
      function.parameters.push_back(inst.result());
      return index_variable(inst.result());
    case SpvOpExtInst:
    case SpvOpNoLine: return;
    default: malformed("an instruction is outside any block");
  }
}

void Module::index_accesses(Instruction inst) {
  switch (inst.op()) {
    case SpvOpLoad:
    case SpvOpArrayLength:
    case SpvOpImageTexelPointer: note_use(inst[3]); return;
    case SpvOpStore: return note_write(inst[1], inst[2]);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
      if (note_use(inst[3])) assign(inst.result(), Role::access, info(inst[3]).index);
      return;
    case SpvOpVariable: return index_variable(inst.result());
    case SpvOpCopyMemory: note_use(inst[2]); return note_write(inst[1]);
    case SpvOpFunctionCall:
      for (Id argument : inst.from(4)) note_use(argument);
      return calls_.push_back(inst);
    case SpvOpExtInst:
      if (is_debug_line(inst)) line_ = inst;
      if (inst[3] == debug_set_) return;
      if (VariableUse* use = inst.size() > 5 ? note_use(inst[5]) : nullptr) {
        use->interpolated |=
            inst[4] >= GLSLstd450InterpolateAtCentroid && inst[4] <= GLSLstd450InterpolateAtOffset;
      }
      if (inst.size() > 6 && (inst[4] == GLSLstd450Modf || inst[4] == GLSLstd450Frexp)) {
        note_write(inst[6]);
      }
      return;
    case SpvOpAtomicStore: return note_write(inst[1]);
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT: return note_write(inst[3]);
    case SpvOpPhi: blocks_.back().has_phis = true; return;
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge: blocks_.back().merge = inst; return;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable: return index_terminator(inst);
    case SpvOpLabel:
    case SpvOpFunctionEnd: malformed("a block has no terminator");
    default:
      if (inst.op() >= SpvOpAtomicLoad && inst.op() <= SpvOpAtomicXor) note_write(inst[3]);
  }
}

void Module::index_terminator(Instruction inst) {
  blocks_.back().terminator = inst;
  in_block_ = false;
  if (inst.op() == SpvOpReturn || inst.op() == SpvOpReturnValue) ++functions_.back().returns;
  if (inst.op() == SpvOpBranch) branch_targets_.push_back(inst[1]);
  if (inst.op() == SpvOpBranchConditional) {
    branch_targets_.insert(branch_targets_.end(), {inst[2], inst[3]});
  }
  if (inst.op() == SpvOpSwitch) {
    for (unsigned word = 2; word < inst.size(); word += case_words(inst))
      branch_targets_.push_back(inst[word]);
  }
}

void Module::note_type(Instruction inst) {
  if (inst.size() < 3) return;
  if (inst.op() == SpvOpTypeInt)
    edit(inst[1]).is_wide = inst[2] == 64;
  else if (inst[2] != no_id && inst[2] != inst[1] && inst.defined_id() == inst[2])
    edit(inst[2]).type = inst[1];
}

// A variable whose pointer becomes a value is in use, wherever that value goes.
void Module::note_moved_pointers(Instruction inst) {
  std::span<const Id> operands;
  switch (inst.op()) {
    case SpvOpReturnValue: note_use(inst[1]); break;
    case SpvOpStore: note_use(inst[2]); break;
    case SpvOpVariable: operands = inst.from(4); break;
    case SpvOpCompositeInsert: note_use(inst[3]); break;
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpCompositeConstruct:
    case SpvOpPtrAccessChain:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff: operands = inst.from(3); break;
    default: break;
  }
  for (const Id operand : operands) note_use(operand);
}

VariableUse* Module::note_use(Id pointer) {
  const IdInfo& entry = info(pointer);
  if (entry.role != Role::variable && entry.role != Role::access) return nullptr;
  VariableUse& use = uses_[entry.index];
  if (!use.used) use.first_use = location(line_);
  use.used = true;
  return &use;
}

void Module::note_write(Id pointer, Id value) {
  if (VariableUse* use = note_use(pointer)) {
    const bool agrees = use->writes++ == 0 || use->whole_value == value;
    use->whole_value = agrees && info(pointer).role == Role::variable ? value : no_id;
  }
}

// A call writes an argument if the callee writes the parameter, perhaps through another call. A
// worklist propagates that from callees to callers.
void Module::note_writes_of_calls() {
  std::multimap<const VariableUse*, Id> arguments;  // The key is the parameter.
  for (const Instruction call : calls_) {
    if (info(call[3]).role != Role::function) continue;
    const std::vector<Id>& parameters = function(call[3]).parameters;
    for (unsigned i = 0; i < parameters.size() && 4 + i < call.size(); ++i)
      arguments.emplace(&use(parameters[i]), call[4 + i]);
  }
  std::vector<const VariableUse*> written;
  for (const VariableUse& variable : uses_) {
    if (variable.writes != 0) written.push_back(&variable);
  }
  while (!written.empty()) {
    const auto [first, last] = arguments.equal_range(written.back());
    written.pop_back();
    for (const auto& [parameter, argument] : std::ranges::subrange(first, last)) {
      note_write(argument);
      const VariableUse* variable = note_use(argument);
      if (variable != nullptr && variable->writes == 1) written.push_back(variable);
    }
  }
}

// A target that is not a block is refused when it is reached.
void Module::count_predecessors() {
  for (Id target : branch_targets_) {
    if (target < ids_.size() && ids_[target].role == Role::block) {
      ++blocks_[ids_[target].index].predecessors;
    }
  }
}

}  // namespace genslc::frontend

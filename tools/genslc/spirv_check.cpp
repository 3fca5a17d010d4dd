#include "tools/genslc/spirv_check.h"

#include <cstring>
#include <map>
#include <set>
#include <spirv-tools/libspirv.hpp>

#include "frontend/spirv/instruction.h"

namespace genslc::tools {
namespace {

using frontend::Id;
using frontend::Instruction;

// --target-spv may ask for a version that only a later Vulkan has.
spv_target_env environment_of(const driver::Module& module, const frontend::GlslOptions& options) {
  constexpr spv_target_env vulkans[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
                                        SPV_ENV_VULKAN_1_3, SPV_ENV_VULKAN_1_4};
  constexpr unsigned first_vulkan_with[] = {0, 1, 1, 1, 2, 2, 3};
  const unsigned version = module.spirv.words.size() > 1 ? module.spirv.words[1] >> 8 & 0xFF : 0;
  if (!module.is_from_source) return SPV_ENV_UNIVERSAL_1_6;
  if (!module.spirv.import_options.opengl)
    return vulkans[std::max(options.vulkan_minor_version, first_vulkan_with[version])];
  const bool is_for_driver = options.dialect == frontend::Dialect::opengl_spirv && version == 0;
  return is_for_driver ? SPV_ENV_OPENGL_4_5 : SPV_ENV_UNIVERSAL_1_6;
}

// Finds the source line of an instruction. An instruction outside functions takes the line of the
// first code that depends on it, or failing that the line of the first function.
class LineFinder {
 public:
  // The validator counts instructions from 1.
  explicit LineFinder(size_t number) : remaining_(number) {}

  void visit(const spv_parsed_instruction_t& parsed) {
    const Instruction inst(parsed.words);
    if (inst.op() == SpvOpString) files_[inst[1]] = inst.string(2);
    if (inst.op() == SpvOpLine) current_ = {inst[1], inst[2]};
    in_functions_ |= inst.op() == SpvOpFunction;
    if (in_functions_ && first_.number == 0) first_ = current_;
    const bool is_faulty = --remaining_ == 0;
    if (found_.number != 0 || (!is_faulty && !uses_suspect(parsed))) return;
    if (in_functions_) {
      found_ = current_;
    } else if (parsed.result_id != 0) {
      suspects_.insert(parsed.result_id);
    } else if (is_faulty && (inst.op() == SpvOpDecorate || inst.op() == SpvOpMemberDecorate)) {
      suspects_.insert(inst[1]);
    }
  }

  void place(driver::Diagnostic& diagnostic) {
    const Line line = found_.number != 0 ? found_ : first_;
    diagnostic.line = line.number;
    if (line.number != 0 && !files_[line.file].empty()) diagnostic.file = files_[line.file];
  }

 private:
  struct Line {
    Id file = 0;
    uint32_t number = 0;
  };

  bool uses_suspect(const spv_parsed_instruction_t& parsed) const {
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
      const bool is_id =
          operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID;
      if (is_id && suspects_.contains(parsed.words[operand.offset])) return true;
    }
    return false;
  }

  size_t remaining_;
  std::map<Id, std::string> files_;
  std::set<Id> suspects_;
  Line current_, first_, found_;
  bool in_functions_ = false;
};

}  // namespace

std::optional<driver::Diagnostic> find_spirv_fault(const driver::Module& module,
                                                   const frontend::GlslOptions& options) {
  spvtools::SpirvTools tools(environment_of(module, options));
  std::string fault;
  size_t instruction = 0;
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
        if (level > SPV_MSG_ERROR || !fault.empty()) return;
        fault.assign(text, std::strcspn(text, "\n"));
        instruction = at.index;
      });
  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(true);
  rules.SetWorkgroupScalarBlockLayout(true);
  rules.SetAllowOffsetTextureOperand(true);
  const std::vector<uint32_t>& words = module.spirv.words;
  if (tools.Validate(words.data(), words.size(), rules)) return std::nullopt;

  if (fault.find("ConstantCompositeContinuedINTEL") != std::string::npos)
    fault = "a constant array has over 65,532 elements; put them in a buffer";
  driver::Diagnostic error{.file = module.name, .message = std::string(invalid_output) + fault};
  LineFinder finder(instruction);
  tools.Parse(
      words, [](spv_endianness_t, const spv_parsed_header_t&) { return SPV_SUCCESS; },
      [&](const spv_parsed_instruction_t& parsed) { return finder.visit(parsed), SPV_SUCCESS; });
  finder.place(error);
  return error;
}

}  // namespace genslc::tools

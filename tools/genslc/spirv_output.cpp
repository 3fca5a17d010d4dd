#include "tools/genslc/spirv_output.h"

#include <spirv-tools/optimizer.hpp>

#include "tools/common/files.h"

namespace genslc::tools {
namespace {

spvtools::MessageConsumer keep_first_error(std::string& fault) {
  return [&fault](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (level <= SPV_MSG_ERROR && fault.empty()) fault = text;
  };
}

}  // namespace

void optimise_spirv(std::vector<uint32_t>& words, const CommandLine& line, bool keeps_names) {
  const OutputOptions& output = line.output;
  if (output.optimisation < Optimisation::speed) return;
  spvtools::Optimizer optimiser(SPV_ENV_UNIVERSAL_1_6);
  std::string fault;
  optimiser.SetMessageConsumer(keep_first_error(fault));
  if (!keeps_names) optimiser.RegisterPass(spvtools::CreateStripDebugInfoPass());
  if (output.optimisation == Optimisation::size) {
    optimiser.RegisterSizePasses();
  } else {
    optimiser.RegisterPerformancePasses();
  }
  spvtools::ValidatorOptions validator;
  validator.SetSkipBlockLayout(true);
  spvtools::OptimizerOptions options;
  options.set_validator_options(validator);
  options.set_preserve_bindings(line.options.keep_unused_resources);
  if (output.max_id_bound) options.set_max_id_bound(*output.max_id_bound);
  if (!optimiser.Run(words.data(), words.size(), &words, options))
    throw ToolError("cannot optimise the SPIR-V: " + fault.substr(0, fault.find('\n')));
}

std::string disassemble_spirv(const std::vector<uint32_t>& words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string fault, text;
  tools.SetMessageConsumer(keep_first_error(fault));
  if (!tools.Disassemble(
          words, &text,
          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
    throw ToolError("cannot disassemble the SPIR-V: " + fault);
  return text;
}

std::string spirv_tools_version() { return spvSoftwareVersionString(); }

}  // namespace genslc::tools

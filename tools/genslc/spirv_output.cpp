#include "tools/genslc/spirv_output.h"

#include <spirv-tools/optimizer.hpp>

#include "driver/spirv_limits.h"
#include "frontend/spirv/binary.h"
#include "tools/genslc/single_stage.h"
#include "tools/genslc/spirv_check.h"

namespace genslc::tools {
namespace {

using driver::Diagnostic;
using driver::Diagnostics;

spvtools::MessageConsumer keep_first_error(std::string& fault) {
  return [&fault](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (level <= SPV_MSG_ERROR && fault.empty()) fault = text;
  };
}

class Optimiser : public spvtools::Optimizer {
 public:
  explicit Optimiser(const CommandLine& line) : Optimizer(SPV_ENV_UNIVERSAL_1_6) {
    SetMessageConsumer(keep_first_error(fault_));
    spvtools::ValidatorOptions validator;
    validator.SetSkipBlockLayout(true);
    validator.SetBeforeHlslLegalization(true);
    options_.set_validator_options(validator);
    options_.set_preserve_bindings(line.options.keep_unused_resources);
    if (line.output.max_id_bound) options_.set_max_id_bound(*line.output.max_id_bound);
  }

  bool run(std::vector<uint32_t>& words) {
    return Run(words.data(), words.size(), &words, options_);
  }
  std::string fault() const { return fault_.substr(0, fault_.find('\n')); }

 private:
  spvtools::OptimizerOptions options_;
  std::string fault_;
};

std::optional<driver::Module> translate(std::span<const driver::Input> inputs,
                                        const driver::Options& options, Diagnostics& diagnostics) {
  auto modules = driver::to_spirv(inputs, options, diagnostics);
  if (!modules) return std::nullopt;
  driver::Module& module = only(*modules, "a SPIR-V output");
  if (module.assembly)
    throw ToolError("an ARB program or IR text has no SPIR-V; --emit=ir shows what it becomes");
  try {
    driver::check_block_sizes(module.spirv.words);
  } catch (const ir::Error& error) {
    diagnostics.push_back(Diagnostic::of(error, module.name));
    return std::nullopt;
  }
  return std::move(module);
}

bool is_quick_to_validate(const driver::Module& module, Diagnostics& diagnostics) try {
  driver::check_validation_cost(module.spirv.words);
  return true;
} catch (const ir::Error& error) {
  diagnostics.push_back({Diagnostic::Severity::warning, module.name, 0, error.what()});
  return false;
}

// Without -g a module has no line information, so the source is compiled again with it to find the
// error's line.
void report_fault(Diagnostic fault, const driver::Module& module,
                  std::span<const driver::Input> inputs, driver::Options options,
                  Diagnostics& diagnostics) {
  options.glsl.line_information = true;
  Diagnostics repeated;
  if (const auto with_lines = fault.line == 0 ? translate(inputs, options, repeated) : std::nullopt)
    fault = find_spirv_fault(*with_lines, options.glsl).value_or(fault);
  diagnostics.push_back(fault);
  if (!module.spirv.import_options.opengl ||
      options.glsl.dialect == frontend::Dialect::opengl_spirv)
    return;
  fault.severity = Diagnostic::Severity::note;
  fault.message = "SPIR-V lacks parts of old OpenGL; --no-validate writes the module as it is";
  diagnostics.push_back(std::move(fault));
}

}  // namespace

void default_text_version(std::span<const driver::Input> inputs, frontend::GlslOptions& options) {
  constexpr unsigned of_vulkan[] = {0, 3, 5, 6, 6};
  if (options.spirv_minor_version || inputs.size() != 1 || !driver::is_spirv(inputs[0])) return;
  try {
    if (!frontend::minor_version_in_header(inputs[0].source.text))
      options.spirv_minor_version = of_vulkan[options.vulkan_minor_version];
  } catch (const ir::Error&) {
    return;  // Compiling the input reports the error.
  }
}

std::optional<std::vector<uint32_t>> make_spirv(std::span<const driver::Input> inputs,
                                                driver::Options options, const CommandLine& line,
                                                Diagnostics& diagnostics) {
  options.glsl.line_information = options.glsl.embed_source = line.output.debug;
  options.stops_at_spirv = true;
  std::optional<driver::Module> module = translate(inputs, options, diagnostics);
  if (!module) return std::nullopt;
  const bool validates = options.validate_spirv && is_quick_to_validate(*module, diagnostics);
  if (const auto fault = validates ? find_spirv_fault(*module, options.glsl) : std::nullopt) {
    report_fault(*fault, *module, inputs, options, diagnostics);
    return std::nullopt;
  }
  if (line.output.optimisation < Optimisation::speed) return std::move(module->spirv.words);

  driver::Module optimised = *module;
  optimise_spirv(optimised.spirv.words, line, line.output.debug);
  const auto fault = validates && is_quick_to_validate(optimised, diagnostics)
                         ? find_spirv_fault(optimised, options.glsl)
                         : std::nullopt;
  if (!fault) return std::move(optimised.spirv.words);
  diagnostics.push_back({Diagnostic::Severity::warning, fault->file, fault->line,
                         "not optimised, because then " + fault->message});
  return std::move(module->spirv.words);
}

void legalise_spirv(std::vector<uint32_t>& words, const CommandLine& line) {
  Optimiser optimiser(line);
  optimiser.RegisterLegalizationPasses();
  if (!optimiser.run(words))
    throw ir::Error::invalid("cannot legalise the HLSL: " + optimiser.fault());
}

void optimise_spirv(std::vector<uint32_t>& words, const CommandLine& line, bool keeps_names) {
  if (line.output.optimisation < Optimisation::speed) return;
  Optimiser optimiser(line);
  if (!keeps_names) optimiser.RegisterPass(spvtools::CreateStripDebugInfoPass());
  if (line.output.optimisation == Optimisation::size) {
    optimiser.RegisterSizePasses();
  } else {
    optimiser.RegisterPerformancePasses();
  }
  if (!optimiser.run(words)) throw ToolError("cannot optimise the SPIR-V: " + optimiser.fault());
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

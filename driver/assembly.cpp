#include "driver/assembly.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "isa/gen/disassembler.h"
#include "isa/i915/disassembler.h"
#include "isa/i915/encoding.h"

namespace genslc::driver {
namespace {

std::string with_label_prefix(std::string_view text, std::string_view prefix) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_word = i == 0 || std::isspace(text[i - 1]);
    if (starts_word && text[i] == 'L' && i + 1 < text.size() && std::isdigit(text[i + 1])) {
      result += prefix;
    }
    result += text[i];
  }
  return result;
}

std::string describe(const i915::InputChannel& channel, const ir::Interface& interface) {
  using Kind = i915::InputChannel::Kind;
  const auto component = [](std::string_view name, size_t i) {
    return fmt::format("{}.{}", name, "xyzw"[i % 4]);
  };
  if (channel.kind == Kind::window_position) return component("gl_FragCoord", channel.index);
  if (channel.kind == Kind::point_coordinate) return component("gl_PointCoord", channel.index);
  if (channel.kind == Kind::facing) return "gl_FrontFacing";
  for (const ir::Varying& input : interface.inputs) {
    const auto* place = std::ranges::find(input.places, static_cast<int32_t>(channel.index));
    if (channel.kind == Kind::varying && place != input.places.end())
      return component(input.name, place - input.places.begin());
  }
  return "-";
}

std::string i915_assembly(const isa::Target& target,
                          const backend::i915::CompiledProgram& program) {
  std::string text = fmt::format("// {}: {}\n", target.description, to_string(program.usage));
  for (size_t number = 0; const i915::InputRegister& input : program.inputs) {
    text += fmt::format("// T{}:", number++);
    for (const i915::InputChannel& channel : input.channels)
      text += " " + describe(channel, program.interface);
    text += '\n';
  }
  for (size_t number = 0; const auto [index, element] : program.samplers) {
    const ir::Resource& resource = program.interface.resources.at(index);
    text += fmt::format("// S{}: {}{}\n", number++, resource.name,
                        resource.array_size > 1 ? fmt::format("[{}]", element) : "");
  }
  return text + i915::disassemble(i915::decode(program.packet));
}

std::string labelled(const isa::Target& target, std::string_view symbol,
                     const backend::Kernel& kernel) {
  return fmt::format("// {}: {}\n{}:\n{}", target.description, summary(kernel.statistics), symbol,
                     with_label_prefix(gen::disassemble(gen::decode(target, kernel.code)),
                                       std::string(symbol) + "_"));
}

}  // namespace

std::string kernel_assembly(const isa::Target& target, const backend::CompiledStage& stage,
                            const backend::Kernel& kernel) {
  return labelled(target, kernel_symbol(stage, kernel), kernel);
}

std::string object_assembly(const Object& object) {
  if (object.i915) return i915_assembly(*object.target, *object.i915);
  std::string text;
  for (const backend::CompiledStage& stage : object.stages) {
    for (const backend::Kernel& kernel : stage.kernels) {
      if (!text.empty()) text += '\n';
      text += kernel_assembly(*object.target, stage, kernel);
    }
    if (stage.setup) text += "\n" + labelled(*object.target, setup_symbol, stage.setup->kernel);
  }
  return text;
}

std::string summary(const isa::Statistics& s) {
  return fmt::format(
      "{} instructions{}, {} sends, {} loops, {} cycles, {}:{} spills:fills, {} bytes",
      s.instructions, s.sync_nops != 0 ? fmt::format(" and {} sync.nop", s.sync_nops) : "", s.sends,
      s.loops, s.cycles, s.spills, s.fills, s.code_bytes);
}

}  // namespace genslc::driver

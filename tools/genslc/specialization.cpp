#include "tools/genslc/specialization.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/files.h"
#include "tools/genslc/arguments.h"

namespace genslc::tools {
namespace {

using ir::SpecializationConstant;

bool names(const SpecializationValue& given, const SpecializationConstant& constant) {
  return given.constant == constant.name || parse_number<uint32_t>(given.constant) == constant.id;
}

std::string name_of(const SpecializationConstant& constant) {
  return constant.name.empty() ? std::to_string(constant.id) : constant.name;
}

// An integer may be written as signed or as unsigned, because the IR's integer types have no sign.
std::optional<uint64_t> bits_of(std::string_view text, ir::Type type) {
  if (type.is_float()) {
    const std::optional<double> number = parse_number<double>(text);
    return number ? std::optional(from_double(*number, type)) : std::nullopt;
  }
  if (type.is_bool() && (text == "true" || text == "false")) return text == "true";
  if (const auto negative = parse_number<int64_t>(text);
      negative.value_or(0) < 0 && type.is_int()) {
    const uint64_t bits = *negative & type.mask();
    return to_signed(bits, type) == *negative ? std::optional(bits) : std::nullopt;
  }
  const std::optional<uint64_t> bits = parse_unsigned(text);
  return bits <= type.mask() ? bits : std::nullopt;
}

std::string text_of(const SpecializationConstant& constant) {
  const auto& [id, name, type, bits] = constant;
  if (type.is_bool()) return bits != 0 ? "true" : "false";
  if (type.is_int()) return std::to_string(to_signed(bits, type));
  const double number = to_double(bits, type);
  return type == ir::Type::f64 ? fmt::format("{}", number) : fmt::format("{}", float(number));
}

}  // namespace

void specialize(driver::Module& module, std::span<const SpecializationValue> values,
                const driver::Options& options, std::set<size_t>& used) {
  if (values.empty()) return;
  driver::Diagnostics reported_later;
  driver::Module alone = module;
  alone.linkage = frontend::Linkage::separate;
  const auto with_defaults = driver::to_ir({&alone, 1}, options, reported_later);
  if (!with_defaults) return;
  for (const SpecializationConstant& constant : with_defaults->shaders[0].constants) {
    std::optional<uint64_t> bits;
    for (size_t i = 0; i < values.size(); ++i) {
      if (!names(values[i], constant)) continue;
      used.insert(i);
      bits = bits_of(values[i].value, constant.type);
      if (!bits)
        throw ToolError(
            fmt::format("invalid value '{}' for the constant {} of '{}', whose type is {}",
                        values[i].value, name_of(constant), module.name, to_string(constant.type)));
    }
    if (bits) module.spirv.import_options.specializations.push_back({constant.id, *bits});
  }
}

std::vector<report::Setting> constants_of(const ir::Shader& shader,
                                          std::span<const SpecializationValue> values) {
  std::vector<report::Setting> settings;
  std::vector<SpecializationConstant> constants = shader.constants;
  std::ranges::sort(constants, {}, [](const auto& one) { return std::tie(one.id, one.name); });
  std::set<uint32_t> given_ids;  // A workgroup size may share its id with a named constant.
  for (const SpecializationConstant& constant : constants) {
    for (const SpecializationValue& given : values) {
      if (names(given, constant)) given_ids.insert(constant.id);
    }
  }
  for (const SpecializationConstant& constant : constants)
    settings.push_back({name_of(constant), text_of(constant), !given_ids.contains(constant.id)});
  return settings;
}

}  // namespace genslc::tools

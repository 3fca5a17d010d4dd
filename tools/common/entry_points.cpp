#include "tools/common/entry_points.h"

#include <algorithm>
#include <set>

#include "frontend/spirv/entry_points.h"

namespace genslc::tools {
namespace {

using driver::Input;

// Returns no inputs if the module is broken. Compiling the module reports that error.
std::vector<Input> inputs_by_entry_point(const Input& module, const driver::Options& options) try {
  const std::vector<uint32_t> words = driver::words_of(module, options);
  std::vector<Input> inputs;
  for (const frontend::Instruction entry_point : frontend::entry_points_of(words)) {
    Input& input = inputs.emplace_back(module);
    input.entry_point = frontend::name_of_entry_point(entry_point);
    input.stage = frontend::stage_of_entry_point(entry_point);
  }
  return inputs;
} catch (const ir::Error&) {
  return {};
}

bool is_one_pipeline(std::span<const Input> inputs) {
  std::set<ir::Stage> stages;
  for (const Input& input : inputs) {
    if (!input.stage || input.stage == ir::Stage::compute || !stages.insert(*input.stage).second)
      return false;
  }
  return true;
}

std::vector<Input> split_lists(std::span<const Input> inputs) {
  std::vector<Input> all;
  for (const Input& input : inputs) {
    std::string_view names = input.entry_point;
    for (size_t comma; driver::is_spirv(input) && (comma = names.find(',')) != names.npos;) {
      all.emplace_back(input).entry_point = names.substr(0, comma);
      names.remove_prefix(comma + 1);
    }
    all.emplace_back(input).entry_point = names;
  }
  return all;
}

}  // namespace

std::vector<InputGroup> group_entry_points(std::span<const Input> inputs,
                                           const driver::Options& options, bool links) {
  const bool is_unchosen = inputs.size() == 1 && driver::is_spirv(inputs[0]) &&
                           inputs[0].entry_point.empty() && !inputs[0].stage;
  std::vector<Input> entry_points;
  if (is_unchosen) entry_points = inputs_by_entry_point(inputs[0], options);
  if (entry_points.size() < 2) return {{split_lists(inputs)}};
  if (links && is_one_pipeline(entry_points)) return {{std::move(entry_points)}};

  std::vector<InputGroup> groups;
  for (const Input& input : entry_points) {
    std::string label = input.entry_point;
    if (input.stage && std::ranges::count(entry_points, label, &Input::entry_point) > 1)
      label.append(".").append(driver::short_name(*input.stage));
    groups.push_back({{input}, std::move(label)});
  }
  return groups;
}

}  // namespace genslc::tools

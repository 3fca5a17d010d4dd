// Matches user-defined outputs with the inputs of the next stage.

#include <fmt/core.h>

#include "frontend/link/compare.h"
#include "frontend/link/stage_rules.h"
#include "ir/fields.h"

namespace genslc::frontend::link {
namespace {

const Declaration* find_output(const Unit& producer, auto&& matches) {
  const auto found = std::ranges::find_if(producer.declarations, [&](const Declaration& one) {
    return one.storage == Storage::output && !one.is_builtin() && matches(one);
  });
  return found != producer.declarations.end() ? &*found : nullptr;
}

const Declaration* output_at_location(const Unit& producer, const Declaration& input) {
  if (!input.location) return nullptr;
  return find_output(producer, [&](const Declaration& output) {
    return output.location == input.location && output.is_block == input.is_block &&
           output.qualifier(Kind::component) == input.qualifier(Kind::component) &&
           output.has(Kind::patch) == input.has(Kind::patch);
  });
}

// Also finds an output of the same name at another location, so that compare() reports the
// difference.
const Declaration* output_for(const Unit& producer, const Declaration& input) {
  if (const Declaration* located = output_at_location(producer, input)) return located;
  return find_output(producer, [&](const Declaration& output) {
    return output.name == input.name && output.is_block == input.is_block;
  });
}

bool is_located_block(const Declaration& one) {
  return one.is_block && (one.location || one.members.front().location);
}

// Later versions require fewer qualifiers to match.
Matching matching_for(const Unit& producer, const Unit& consumer) {
  const bool is_es = consumer.version.is_es();
  const unsigned version = std::max(producer.version.number, consumer.version.number);
  Matching matching{.required = {Kind::patch, Kind::component},
                    .optional = {Kind::location},
                    .sizes = Matching::Sizes::of_one_vertex};
  if (version < (is_es ? 310 : 440)) matching.required.push_back(Kind::interpolation);
  if (!is_es && version < 430) matching.required.push_back(Kind::sample);
  if (version < (is_es ? 300 : 420) && !producer.is_all_invariant)
    matching.required.push_back(Kind::invariant);
  return matching;
}

// Suggests an output that no input matches, which is likely to be the one that was meant.
std::string suggestion(const Unit& producer, const Unit& consumer, const Declaration& input) {
  const Declaration* spare = find_output(producer, [&](const Declaration& output) {
    return output.type == input.type && !consumer.find(Storage::input, output.name) &&
           !output.location && !input.location;
  });
  return spare != nullptr ? fmt::format("; it has '{}', which nothing reads", spare->name) : "";
}

void check_unmatched(const Unit& producer, const Unit& consumer, const Declaration& input,
                     Findings& findings) {
  // A block member with a location can match a member of any block, or a plain variable.
  const bool may_match_members =
      is_located_block(input) || (input.location && find_output(producer, is_located_block));
  if (!input.is_used || may_match_members) return;
  findings.error({consumer, input.name},
                 fmt::format("'{}' is read, but the {} shader has no such output{}", input.name,
                             ir::name_of(producer.stage), suggestion(producer, consumer, input)));
}

void check_read(const Unit& producer, const Declaration& output, const Unit& consumer,
                const Declaration& input, Findings& findings) {
  const NameInUnit here{consumer, input.name}, there{producer, output.name};
  if (output.has(Kind::stream)) {
    findings.error(
        here, fmt::format("'{}' is read, but has '{}' at {}; only stream 0 is drawn", input.name,
                          output.qualifier(Kind::stream), findings.place(there)));
  }
  // From GLSL 1.30 on, and in ES, reading an unwritten output is no error. The value is undefined.
  const Version version = producer.version;
  if (!output.is_used && !version.is_es() && version.number < 130) {
    findings.error(here, fmt::format("'{}' is read, but the {} shader never writes it", input.name,
                                     ir::name_of(producer.stage)));
  }
}

bool is_unsigned(const Declaration& one) { return one.type.starts_with('u'); }
bool is_signed(const Declaration& one) { return one.type.starts_with('i'); }

}  // namespace

void check_opengl_varyings(const Unit& producer, const Unit& consumer, Findings& findings) {
  const Matching matching = matching_for(producer, consumer);
  for (const Declaration& input : consumer.declarations) {
    if (input.storage != Storage::input || input.is_builtin()) continue;
    const Declaration* output = output_for(producer, input);
    if (output == nullptr) {
      check_unmatched(producer, consumer, input, findings);
    } else if (const std::optional<Difference> difference = compare(input, *output, matching)) {
      findings.error({consumer, input.name}, {producer, output->name}, *difference);
    } else if (input.is_used) {
      check_read(producer, *output, consumer, input, findings);
    }
  }
}

// Checks only signedness, which the IR's integer types lack. driver/interfaces.cpp checks the rest
// on the IR, where it also covers SPIR-V input.
void check_vulkan_varyings(const Unit& producer, const Unit& consumer, Findings& findings) {
  for (const Declaration& input : consumer.declarations) {
    if (input.storage != Storage::input || !input.is_used || !input.members.empty()) continue;
    const Declaration* output = output_at_location(producer, input);
    if (output == nullptr || !output->members.empty()) continue;
    if ((is_signed(input) && is_unsigned(*output)) || (is_unsigned(input) && is_signed(*output))) {
      findings.warning({consumer, input.name}, {producer, output->name},
                       {"type " + input.type, "type " + output->type});
    }
  }
}

}  // namespace genslc::frontend::link

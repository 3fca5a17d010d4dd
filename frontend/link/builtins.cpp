// The rules for built-in outputs and the built-in inputs that they feed.

#include <fmt/core.h>

#include "frontend/link/compare.h"
#include "frontend/link/stage_rules.h"

namespace genslc::frontend::link {
namespace {

std::string_view direction(Storage storage) { return storage == Storage::input ? "in" : "out"; }

// A colour with no qualifier follows glShadeModel, so `smooth` is not the same as nothing.
std::string interpolation_of(const Unit& unit, const Declaration& color) {
  if (color.has(Kind::interpolation))
    return fmt::format("'{}'", color.qualifier(Kind::interpolation));
  return unit.smooth_builtins.contains(color.name) ? "'smooth'" : "no interpolation qualifier";
}

void check_colors(const Unit& producer, const Unit& consumer, Findings& findings) {
  constexpr std::pair<std::string_view, std::string_view> feeds[] = {
      {"gl_FrontColor", "gl_Color"},
      {"gl_BackColor", "gl_Color"},
      {"gl_FrontSecondaryColor", "gl_SecondaryColor"},
      {"gl_BackSecondaryColor", "gl_SecondaryColor"}};
  if (std::max(producer.version.number, consumer.version.number) >= 440) return;
  for (const auto& [from, to] : feeds) {
    const Declaration* output = producer.find_used(Storage::output, from);
    const Declaration* input = consumer.find_used(Storage::input, to);
    if (output == nullptr || input == nullptr) continue;
    const Difference both{interpolation_of(consumer, *input), interpolation_of(producer, *output)};
    if (both.here != both.there) findings.error({consumer, to}, {producer, from}, both);
  }
}

// GLSL ES 1.00, section 4.6.4.
void check_invariance(const Unit& producer, const Unit& consumer, Findings& findings) {
  constexpr std::pair<std::string_view, std::string_view> feeds[] = {
      {"gl_Position", "gl_FragCoord"}, {"gl_PointSize", "gl_PointCoord"}};
  if (consumer.version.number != 100 || producer.is_all_invariant) return;
  for (const auto& [from, to] : feeds) {
    const Declaration* output = producer.find(Storage::output, from);
    const Declaration* input = consumer.find(Storage::input, to);
    if (input != nullptr && input->has(Kind::invariant) && output != nullptr &&
        !output->has(Kind::invariant))
      findings.error({consumer, to}, {producer, from}, {"'invariant'", "no 'invariant'"});
  }
}

void require_redeclaration(const Unit& unit, Storage storage, Findings& findings) {
  const Declaration* block = unit.find_used(storage, "gl_PerVertex");
  if (block == nullptr || unit.redeclared_per_vertex.contains(storage)) return;
  const std::string_view used = block->used_member();
  findings.error({unit, used},
                 fmt::format("a separable program must redeclare '{} gl_PerVertex' to use '{}'",
                             direction(storage), used));
}

}  // namespace

void check_builtin_varyings(const Unit& producer, const Unit& consumer, Findings& findings) {
  check_builtin_block(consumer, Storage::input, producer, Storage::output, findings);
  if (consumer.stage != ir::Stage::fragment) return;
  check_colors(producer, consumer, findings);
  check_invariance(producer, consumer, findings);
}

void check_separable_builtins(const Unit& producer, const Unit& consumer, Findings& findings) {
  if (consumer.version.is_es() || consumer.version.number < 150) return;
  require_redeclaration(producer, Storage::output, findings);
  require_redeclaration(consumer, Storage::input, findings);
}

}  // namespace genslc::frontend::link

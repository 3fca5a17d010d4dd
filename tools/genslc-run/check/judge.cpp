#include "tools/genslc-run/check/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace genslc::tools {
namespace {

using State = Cell::State;

// Unstable values get more reruns, because a clamp can hide an undefined value in all but a rare
// run.
constexpr unsigned usual_reruns = 64;
constexpr unsigned reruns_among_unstable_values = 1024;
constexpr double plain_units_in_last_place = 8;
constexpr double spread_factor = 4;
// A value is unstable if noise moves it by more than unstable_share * |value| + unstable_floor.
constexpr double unstable_share = 1.0 / 256;
constexpr double unstable_floor = 1.0 / 65536;

double real(const Cell& cell) { return ir::to_double(cell.bits, cell.type); }

double plain_tolerance(const Cell& cell) {
  const int mantissa_bits = cell.type.bits == 16 ? 10 : cell.type.bits == 32 ? 23 : 52;
  // Subnormals may be flushed to zero.
  const double smallest_normal = cell.type.bits == 16 ? 0x1p-14 : 0x1p-126;
  return std::ldexp(plain_units_in_last_place * std::abs(real(cell)), -mantissa_bits) +
         smallest_normal;
}

double distance(const Cell& a, const Cell& b) {
  if (a.state != b.state) return INFINITY;
  if (a.bits == b.bits) return 0;
  const double gap = a.type.is_float() ? std::abs(real(a) - real(b)) : INFINITY;
  return std::isnan(gap) ? INFINITY : gap;
}

std::string to_string(const Cell& cell) {
  if (cell.state != State::present) return cell.state == State::absent ? "absent" : "undefined";
  return cell.type.is_float() ? fmt::format("{:.9g}", real(cell)) : fmt::format("{:#x}", cell.bits);
}

}  // namespace

Judge::Judge(const Interpretation& reference, Outcome initial_memory, Rerun rerun)
    : rerun_(std::move(rerun)),
      is_indeterminate_(reference.has_race),
      use_undefined_(reference.use_undefined),
      footprint_(reference.footprint) {
  for (const auto& [label, cells] : reference.outcome) {
    const std::vector<Cell>& before = initial_memory[label];
    std::vector<Expectation>& expectations = expected_[label];
    for (size_t i = 0; i < cells.size(); ++i) {
      // Agreement on a default proves nothing. The defaults are that a pixel is not discarded, that
      // a vertex is not emitted, and that memory is unchanged.
      const bool is_untouched = label == survivors ? cells[i].bits != 0
                                : label == vertex_streams
                                    ? cells[i].bits == not_emitted
                                    : i < before.size() && before[i].bits == cells[i].bits;
      expectations.push_back({cells[i], is_untouched});
    }
  }
}

bool Judge::is_unstable(const Expectation& expected) {
  if (!expected.cell.type.is_float()) return expected.spread != 0;
  const double scale = expected.cell.type.bits == 16 ? 16 : 1;
  return expected.spread >
         scale * (unstable_share * std::abs(real(expected.cell)) + unstable_floor);
}

Judge::Finding Judge::compare(const Expectation& expected, const Cell& found) const {
  const Cell& cell = expected.cell;
  if (cell.state == State::absent || found.state == State::absent) return Finding::nothing;
  const double gap = distance(cell, found);
  if (gap == 0 && expected.is_untouched) return Finding::nothing;
  const bool is_float = cell.type.is_float();
  if (is_float && !std::isfinite(real(cell))) return Finding::unproven;
  if (gap <= (is_float ? plain_tolerance(cell) : 0)) return Finding::right;
  // The simulator cannot always tell that an undefined value makes no difference.
  if (is_unstable(expected) || (cell.depends_on_undefined && found.state == State::undefined))
    return Finding::unproven;
  return gap <= spread_factor * expected.spread ? Finding::right : Finding::wrong;
}

Judgement Judge::tally(const Outcome& machine) const {
  Judgement judgement;
  for (const auto& [label, cells] : machine) {
    // The reference skips a stage if the stage before emits nothing. Whether it emits anything is
    // compared separately.
    if (!expected_.contains(label)) continue;
    const std::vector<Expectation>& expectations = expected_.at(label);
    for (size_t i = 0; i < cells.size(); ++i) {
      const Finding finding = compare(expectations.at(i), cells[i]);
      judgement.right += finding == Finding::right ? 1 : 0;
      judgement.unproven += finding == Finding::unproven ? 1 : 0;
      if (finding != Finding::wrong) continue;
      judgement.wrong =
          fmt::format("value {} of {} is {}, not {} (noise moves it by {:.2g})", i, label,
                      to_string(cells[i]), to_string(expectations[i].cell), expectations[i].spread);
      return judgement;
    }
  }
  return judgement;
}

// Runs the reference with the next noise seed. Returns false if further runs cannot change the
// result.
bool Judge::add_noise() {
  if (is_indeterminate_ ||
      reruns_ >= (has_unstable_values_ ? reruns_among_unstable_values : usual_reruns))
    return false;
  const std::optional<Interpretation> noisy = rerun_(++reruns_);
  is_indeterminate_ =
      !noisy || noisy->footprint != footprint_ || noisy->outcome.size() != expected_.size();
  if (is_indeterminate_) return false;
  use_undefined_ |= noisy->use_undefined;
  for (auto& [label, expectations] : expected_) {
    const std::vector<Cell>& cells = noisy->outcome.at(label);
    for (size_t i = 0; i < cells.size(); ++i) {
      Expectation& expected = expectations[i];
      expected.spread = std::max(expected.spread, distance(expected.cell, cells[i]));
      expected.cell.depends_on_undefined |= cells[i].depends_on_undefined;
      has_unstable_values_ |= is_unstable(expected);
    }
  }
  return true;
}

Judgement Judge::judge(const Outcome& machine) {
  Judgement judgement = tally(machine);
  while (!judgement.wrong.empty() && add_noise()) judgement = tally(machine);
  if (is_indeterminate_ && !judgement.wrong.empty()) return {.unproven = judgement.right + 1};
  return judgement;
}

bool Judge::allows_anything() {
  while (add_noise()) {
  }
  return is_indeterminate_;
}

bool Judge::find_more_uses_of_undefined() {
  const StageSet known = use_undefined_;
  while (use_undefined_ == known && add_noise()) {
  }
  return use_undefined_ != known;
}

}  // namespace genslc::tools

// Decides whether the machine's outcome is one that the source allows.
//
// A value is right if it equals the reference's: an integer exactly, a float to within a few units
// in the last place. For any other, the reference runs again under noise, to learn how far that
// value can move. A float within a small multiple of that distance is right. A value that noise
// throws far, or an integer that it changes at all, proves nothing either way. The rest are wrong.

#pragma once

#include <functional>

#include "tools/genslc-run/check/reference.h"

namespace genslc::tools {

struct Judgement {
  size_t right = 0;  // Not counting memory that kept its first contents.
  size_t unproven = 0;
  std::string wrong;  // The first wrong value, or empty.
};

class Judge {
 public:
  // Gives the reference under each noise from 1 on.
  using Rerun = std::function<std::optional<Interpretation>(unsigned noise)>;

  Judge(const Interpretation& reference, Outcome initial_memory, Rerun rerun);

  uint64_t reference_work() const { return expected_.at(work_done)[0].cell.bits; }
  Judgement judge(const Outcome& machine);
  // The stages in which the source itself uses an undefined value, as far as is known.
  StageSet stages_using_undefined() const { return use_undefined_; }
  // Tries more noise, which may lead down other paths. False if no further stage is found.
  bool find_more_uses_of_undefined();
  // Whether these inputs make the shader's whole behaviour undefined, so that it may even hang.
  bool allows_anything();

 private:
  struct Expectation {
    Cell cell;
    bool is_untouched = false;
    double spread = 0;  // The furthest that noise has moved it.
  };
  enum class Finding : uint8_t { nothing, right, unproven, wrong };

  static bool is_unstable(const Expectation& expected);
  Finding compare(const Expectation& expected, const Cell& found) const;
  Judgement tally(const Outcome& machine) const;
  bool add_noise();

  std::map<std::string, std::vector<Expectation>> expected_;
  Rerun rerun_;
  unsigned reruns_ = 0;
  bool has_unstable_values_ = false;
  // The shader has a race, or noise changes where it writes: then any result is allowed.
  bool is_indeterminate_;
  StageSet use_undefined_;
  uint64_t footprint_;
};

}  // namespace genslc::tools

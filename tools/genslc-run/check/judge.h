// Decides whether the machine's results are ones that the source allows.
//
// A value is right if it equals the reference's: an integer exactly, and a float to within a few
// units in the last place. If a value differs, the reference is run again with noise (see noise.h)
// to measure how far that value can legitimately move. A float within a small multiple of that
// distance is right. A float that noise moves a long way, or an integer that it changes at all, is
// unstable and proves nothing. Any other value is wrong.

#pragma once

#include <functional>

#include "tools/genslc-run/check/reference.h"

namespace genslc::tools {

struct Judgement {
  size_t right = 0;  // Does not count memory that still has its initial contents.
  size_t unproven = 0;
  std::string wrong;  // Describes the first wrong value, or is empty.
};

class Judge {
 public:
  // Runs the reference with the given noise seed, which counts up from 1.
  using Rerun = std::function<std::optional<Interpretation>(unsigned noise)>;

  Judge(const Interpretation& reference, Outcome initial_memory, Rerun rerun);

  uint64_t reference_work() const { return expected_.at(work_done)[0].cell.bits; }
  Judgement judge(const Outcome& machine);
  // The stages in which the reference runs so far have found the source using an undefined value.
  StageSet stages_using_undefined() const { return use_undefined_; }
  // Runs the reference with more noise seeds, which may take other branches. Returns whether that
  // found another stage that uses an undefined value.
  bool find_more_uses_of_undefined();
  // Whether these inputs make the shader's behaviour undefined, so that any result is allowed, even
  // a hang.
  bool allows_anything();

 private:
  struct Expectation {
    Cell cell;
    bool is_untouched = false;
    double spread = 0;  // The furthest that noise has moved the value.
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
  // Set if the shader has a data race, or if noise changes where it writes. Any result is then
  // allowed.
  bool is_indeterminate_;
  StageSet use_undefined_;
  uint64_t footprint_;
};

}  // namespace genslc::tools

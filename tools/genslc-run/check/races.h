// Finds data races while the interpreter runs all invocations in lockstep. A shader with a race has
// no single right result, even if the race arises only because random indices collide.

#pragma once

#include <unordered_map>

#include "ir/interpreter.h"

namespace genslc::tools {

class RaceDetector {
 public:
  // `is_per_group` is set for shared memory, of which each workgroup has its own copy.
  void note(const ir::Access& access, unsigned workgroup, bool is_per_group);
  bool found_race() const { return found_race_; }

 private:
  // The invocations that have made one kind of access to a location since the last barrier that
  // could order those accesses.
  class Accessors {
   public:
    void add(const ir::Access& access, unsigned workgroup);
    bool is_concurrent_with(const ir::Access& access, unsigned workgroup) const;

   private:
    static constexpr unsigned nobody = ~0U, several = ~1U;

    unsigned workgroup_ = nobody;
    unsigned invocation_ = nobody;
    uint64_t barriers_ = 0;
  };
  struct History {
    Accessors reads, writes, atomics;
    Accessors changes;  // The writes that changed the value.
  };

  std::unordered_map<uint64_t, History> locations_;
  bool found_race_ = false;
};

}  // namespace genslc::tools

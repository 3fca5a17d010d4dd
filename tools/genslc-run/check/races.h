// Finds data races in a lockstep run. A shader that has one, perhaps only because seeded indices
// collide, has no single right result.

#pragma once

#include <unordered_map>

#include "ir/interpreter.h"

namespace genslc::tools {

class RaceDetector {
 public:
  // Shared memory is `is_per_group`: each workgroup has its own.
  void note(const ir::Access& access, unsigned workgroup, bool is_per_group);
  bool found_race() const { return found_race_; }

 private:
  // Who has touched a location in some way since the last barrier that could order it.
  class Touch {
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
    Touch reads, writes, atomics;
    Touch changes;  // The writes that changed the value.
  };

  std::unordered_map<uint64_t, History> locations_;
  bool found_race_ = false;
};

}  // namespace genslc::tools

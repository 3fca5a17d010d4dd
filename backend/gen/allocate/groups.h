// A message wants its payload, and gives its results, in neighbouring registers. Values are put
// next to each other in groups, so that they are computed in place; a copy repairs each miss.

#pragma once

#include "backend/gen/allocate/lifetimes.h"
#include "isa/target.h"

namespace genslc::backend {

struct Group {
  struct Member {
    Reg reg;
    int offset;  // In registers; only differences count.
  };

  std::vector<Member> members;
  int low = 0;
  int high = 0;  // One past the last register.
  bool ends_thread = false;
};

// Runs just before the send at `position`, or just after it for a result.
struct PayloadCopy {
  uint32_t position;
  bool is_after;
  Reg to;
  Reg from;
};

// The first group is the thread's payload, and its offsets are register numbers.
inline constexpr uint32_t payload_group = 0;

struct Grouping {
  std::vector<Group> groups;
  std::vector<PayloadCopy> copies;  // In program order.
};

// With `in_place` off every payload and result is a copy: the most moves, and the fewest
// constraints. Splits the sends, and adds the copies' registers to the program and to `lifetimes`.
Grouping form_groups(Program& program, PerReg<Interval>& lifetimes, const isa::Target& target,
                     bool in_place);

}  // namespace genslc::backend

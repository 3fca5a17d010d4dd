// A send needs its payload in consecutive registers, and gives its results in them. So the values
// of a payload are tied together in a group, at fixed distances from each other, and each is
// computed where the send needs it. A value that already has another place in a group is copied.

#pragma once

#include "backend/gen/mir/live_ranges.h"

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

// Splits the sends, and adds the registers of the copies to the program and to `live_ranges`. It
// does not add the copies to the code. See Attempt for `copies_payloads`.
Grouping form_groups(Program& program, PerReg<LiveRange>& live_ranges, bool copies_payloads);

}  // namespace genslc::backend

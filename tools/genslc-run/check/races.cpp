#include "tools/genslc-run/check/races.h"

namespace genslc::tools {

void RaceDetector::Accessors::add(const ir::Access& access, unsigned workgroup) {
  const bool is_first = workgroup_ == nobody || barriers_ != access.barriers;
  invocation_ = is_first || invocation_ == access.invocation ? access.invocation : several;
  workgroup_ = workgroup_ == nobody || workgroup_ == workgroup ? workgroup : several;
  barriers_ = access.barriers;
}

bool RaceDetector::Accessors::is_concurrent_with(const ir::Access& access,
                                                 unsigned workgroup) const {
  if (workgroup_ == nobody) return false;
  return workgroup_ != workgroup ||
         (barriers_ == access.barriers && invocation_ != access.invocation);
}

void RaceDetector::note(const ir::Access& access, unsigned workgroup, bool is_per_group) {
  if (found_race_) return;
  const uint64_t memory = access.inst.index() << 12 | (is_per_group ? workgroup : access.element);
  History& history = locations_[memory << 32 | access.offset];
  const auto races_with = [&](const Accessors& accessors) {
    return accessors.is_concurrent_with(access, workgroup);
  };
  if (access.inst.is(ir::Op::atomic)) {
    found_race_ = races_with(history.writes) || (access.changes && races_with(history.reads));
    history.atomics.add(access, workgroup);
  } else if (access.inst.is(ir::Op::store)) {
    found_race_ = races_with(history.atomics) ||
                  (access.changes && (races_with(history.reads) || races_with(history.writes)));
    history.writes.add(access, workgroup);
    if (access.changes) history.changes.add(access, workgroup);
  } else {
    found_race_ = races_with(history.changes) || races_with(history.atomics);
    history.reads.add(access, workgroup);
  }
}

}  // namespace genslc::tools

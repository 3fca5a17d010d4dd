// Ivy Bridge and Haswell have nearly all of Broadwell's state, but in other places and with 32-bit
// addresses. These functions translate it to Broadwell's form, so that one decoder serves all.
#pragma once

#include "sim/batch/context.h"

namespace genslc::sim::batch::older {

// Returns the Broadwell commands that have the same effect. Some of them amend commands that the
// context already holds.
std::vector<Words> restate_command(const Context& context, Command command, const Words& words);

inline constexpr unsigned surface_dwords = 8;
Words restate_surface(const Context& context, const Words& state);
Words restate_interface_descriptor(const Words& descriptor);
// Each render target's blend state has its own copy of the fields that Broadwell keeps once for
// all.
Words restate_blend(const Words& entry);
Words restate_common_blend(const Words& entry);

}  // namespace genslc::sim::batch::older

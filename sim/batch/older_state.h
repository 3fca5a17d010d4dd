// Ivy Bridge and Haswell have nearly all of Broadwell's state, in other places and with 32-bit
// addresses. These restate it, so that one decoder serves all.
#pragma once

#include "sim/batch/context.h"

namespace genslc::sim::batch::older {

// The commands that have the same effect. Some amend those that the context already has.
std::vector<Words> restate_command(const Context& context, Command command, const Words& words);

inline constexpr unsigned surface_dwords = 8;
Words restate_surface(const Context& context, const Words& state);
Words restate_interface_descriptor(const Words& descriptor);
// Each target's blend state has its own copy of what Broadwell keeps once for all.
Words restate_blend(const Words& entry);
Words restate_common_blend(const Words& entry);

}  // namespace genslc::sim::batch::older

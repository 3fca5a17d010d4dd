// Starts the user's program, so that its exit status and signals pass through.
#pragma once

#include <span>
#include <string>

namespace genslc::tools::mesa {

// If the program cannot be started, this prints why and exits with 126 or 127, as a shell does.
[[noreturn]] void become(std::span<const std::string> command);

// Runs the program as a child, passes signals on to it, and returns its status from waitpid.
int run_child(std::span<const std::string> command);

// Ends this process as the child ended: with the same exit status, or by the same signal.
[[noreturn]] void end_like_child(int status);

}  // namespace genslc::tools::mesa

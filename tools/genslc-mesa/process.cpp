#include "tools/genslc-mesa/process.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

namespace genslc::tools::mesa {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  return set;
}

int wait_and_forward(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received;
    if (sigwaitinfo(&signals, &received) < 0 || received.si_signo == SIGCHLD) continue;
    // The terminal sends a key's signal to both processes.
    const bool is_from_key = received.si_code == SI_KERNEL && received.si_signo != SIGHUP;
    if (!is_from_key) kill(child, received.si_signo);
  }
  return status;
}

}  // namespace

void become(std::span<const std::string> command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
  const int cause = errno;
  fmt::print(stderr, "genslc-mesa: error: cannot run '{}': {}\n", command[0], std::strerror(cause));
  _exit(cause == ENOENT ? 127 : 126);
}

int run_child(std::span<const std::string> command) {
  const sigset_t signals = set_of({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2});
  sigset_t original;
  sigprocmask(SIG_BLOCK, &signals, &original);
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the child's status is lost.
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // That signal cannot be passed on.
    sigprocmask(SIG_SETMASK, &original, nullptr);
    become(command);
  }
  const int status = wait_and_forward(child, signals);
  sigprocmask(SIG_SETMASK, &original, nullptr);
  return status;
}

void end_like_child(int status) {
  if (WIFEXITED(status)) std::exit(WEXITSTATUS(status));
  const int number = WTERMSIG(status);
  const rlimit no_core_dump = {0, 0};  // It would replace the child's.
  setrlimit(RLIMIT_CORE, &no_core_dump);
  std::signal(number, SIG_DFL);
  std::raise(number);
  std::exit(128 + number);
}

}  // namespace genslc::tools::mesa

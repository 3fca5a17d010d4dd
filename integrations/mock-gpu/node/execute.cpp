// Hands submissions to a simulated GPU, if there is one.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "integrations/mock-gpu/node/driver.h"

namespace mock {
namespace {

using Execute = decltype(&mock_gpu_run);

Execute load_gpu() {
  const char* path = std::getenv("GENSLC_MOCK_GPU");
  if (!path || !*path) return nullptr;
  void* library = dlopen(path, RTLD_NOW);
  void* symbol = library ? dlsym(library, "mock_gpu_run") : nullptr;
  if (!symbol) {
    std::fprintf(stderr, "i915 mock: %s\n", dlerror());
    _exit(1);
  }
  return reinterpret_cast<Execute>(symbol);
}

}  // namespace

int execute(const Submission& submission) {
  static const Execute gpu = load_gpu();
  return gpu ? gpu(&submission) : 0;
}

}  // namespace mock

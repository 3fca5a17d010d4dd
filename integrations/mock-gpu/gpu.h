// What a library named by GENSLC_MOCK_GPU exports in order to act as the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mock {

struct SubmittedBuffer {
  uint64_t address;  // On the GPU.
  uint64_t size;
  uint8_t* bytes;   // The driver's own memory: it sees what is written here.
  uint32_t tiling;  // As the driver told the kernel: 0 none, 1 X, 2 Y.
};

// A context may name one physical engine several times, and each of those has state of its own.
struct Engine {
  uint32_t context;
  uint32_t index;
  bool renders;  // Otherwise it copies, or decodes video.
};

struct Submission {
  const char* target;
  Engine engine;
  uint64_t batch_start;
  const SubmittedBuffer* buffers;
  size_t buffer_count;
};

// Runs one batch to its end. Returns zero, or an errno value that fails the submission.
extern "C" [[gnu::visibility("default")]] int mock_gpu_run(const Submission* submission);

}  // namespace mock

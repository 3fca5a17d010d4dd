// Saves submissions for replay. benchmarks/peer/README.md describes the format.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <span>
#include <string>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/target.h"

namespace mock {
namespace {

// An incomplete capture would mislead, so any failure ends the process.
void require(bool succeeded, const std::string& path) {
  if (succeeded) return;
  std::fprintf(stderr, "i915 mock: cannot write %s: %s\n", path.c_str(), std::strerror(errno));
  _exit(1);
}

// Takes the first free number, so several processes can share one capture folder.
std::string new_folder(const std::string& root) {
  static unsigned next = 0;
  require(mkdir(root.c_str(), 0777) == 0 || errno == EEXIST, root);
  for (;;) {
    char name[16];
    std::snprintf(name, sizeof name, "/%05u", next++);
    if (mkdir((root + name).c_str(), 0777) == 0) return root + name;
    require(errno == EEXIST, root + name);
  }
}

// Most pages of most buffers are zero; those become holes in the file.
void write_sparse(const std::string& path, const SubmittedBuffer& buffer) {
  constexpr ssize_t page_bytes = 4096;
  static constexpr uint8_t zeros[page_bytes] = {};
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  require(fd >= 0 && ftruncate(fd, buffer.size) == 0, path);
  for (uint64_t offset = 0; offset < buffer.size; offset += page_bytes)
    if (std::memcmp(buffer.bytes + offset, zeros, page_bytes) != 0)
      require(pwrite(fd, buffer.bytes + offset, page_bytes, offset) == page_bytes, path);
  close(fd);
}

}  // namespace

void capture(const Submission& submission) {
  const char* root = std::getenv("GENSLC_MOCK_CAPTURE");
  if (!root || !*root) return;
  const std::string folder = new_folder(root) + '/';
  FILE* index = std::fopen((folder + "index.txt").c_str(), "w");
  require(index, folder);
  std::fprintf(index, "target %s\ncontext %u\nengine %u\nbatch 0x%" PRIx64 "\n", submission.target,
               submission.engine.context, submission.engine.index, submission.batch_start);
  for (const SubmittedBuffer& buffer : std::span(submission.buffers, submission.buffer_count)) {
    char name[32];
    std::snprintf(name, sizeof name, "%012" PRIx64 ".bin", buffer.address);
    std::fprintf(index, "buffer 0x%" PRIx64 " 0x%" PRIx64 " %u %s\n", buffer.address, buffer.size,
                 buffer.tiling, name);
    write_sparse(folder + name, buffer);
  }
  require(std::fclose(index) == 0, folder);
}

}  // namespace mock

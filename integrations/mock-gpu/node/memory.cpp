#include "integrations/mock-gpu/node/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "integrations/mock-gpu/node/target.h"

namespace mock {
namespace {

constexpr uint64_t page_bytes = 4096;
constexpr uint64_t first_address = 1 << 20;

struct Memory {
  int fd = memfd_create("i915-mock", MFD_CLOEXEC);
  uint64_t file_size = page_bytes;
  uint32_t last_handle = 0;
  std::map<uint32_t, Buffer> buffers;
  std::map<uint64_t, uint64_t> placed;  // GPU address to size.
};

std::atomic<int> memory_fd{-1};

// Never destroyed: drivers still free buffers while the process exits.
Memory& memory() {
  static Memory& instance = *new Memory;
  return instance;
}

uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace

int open_node(bool close_on_exec) {
  memory_fd = memory().fd;
  return fcntl(memory_fd, close_on_exec ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

bool is_node(int fd) {
  struct stat ours, theirs;  // fstatat, as the mock replaces fstat.
  return memory_fd >= 0 && fstatat(memory_fd, "", &ours, AT_EMPTY_PATH) == 0 &&
         fstatat(fd, "", &theirs, AT_EMPTY_PATH) == 0 && ours.st_dev == theirs.st_dev &&
         ours.st_ino == theirs.st_ino;
}

uint32_t create_buffer(uint64_t size, void* user_memory) {
  Memory& all = memory();
  Buffer buffer{align_up(size, page_bytes), all.file_size};
  buffer.user_memory = user_memory != nullptr;
  void* bytes = user_memory;
  if (!bytes) {
    if (ftruncate(all.fd, all.file_size + buffer.size) != 0) return 0;
    bytes = mmap(nullptr, buffer.size, PROT_READ | PROT_WRITE, MAP_SHARED, all.fd, all.file_size);
    if (bytes == MAP_FAILED) return 0;
    all.file_size += buffer.size;
  }
  buffer.bytes = static_cast<uint8_t*>(bytes);
  all.buffers[++all.last_handle] = buffer;
  return all.last_handle;
}

void destroy_buffer(uint32_t handle) {
  const Buffer* buffer = find_buffer(handle);
  if (!buffer) return;
  if (!buffer->user_memory) {
    munmap(buffer->bytes, buffer->size);
    fallocate(memory().fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, buffer->file_offset,
              buffer->size);
  }
  memory().placed.erase(buffer->address);
  memory().buffers.erase(handle);
}

Buffer* find_buffer(uint32_t handle) {
  const auto found = memory().buffers.find(handle);
  return found == memory().buffers.end() ? nullptr : &found->second;
}

bool place(Buffer& buffer, uint64_t alignment) {
  if (buffer.address) return true;
  alignment = std::max(alignment, page_bytes);
  uint64_t address = align_up(first_address, alignment);
  for (const auto& [start, size] : memory().placed) {
    if (address + buffer.size <= start) break;
    address = std::max(address, align_up(start + size, alignment));
  }
  if (address + buffer.size > target().address_space()) return false;
  buffer.address = address;
  memory().placed[address] = buffer.size;
  return true;
}

}  // namespace mock

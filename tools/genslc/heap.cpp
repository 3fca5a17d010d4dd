#include "tools/genslc/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

#include "frontend/large_stack.h"

namespace genslc::tools {
namespace {

constexpr size_t huge_page_bytes = 2 << 20;
// An ordinary shader stays below this, and clearing huge pages would only slow its start.
constexpr size_t small_heap_bytes = 16 << 20;
constexpr size_t reserved_bytes = 256 << 20;

// A large shader otherwise spends a sixth of its time in page faults. The block is never touched
// here, and once it is freed, it is the part of the heap that malloc uses next.
void use_huge_pages_for_a_large_heap() {
  char* block = static_cast<char*>(std::aligned_alloc(huge_page_bytes, reserved_bytes));
  if (block == nullptr) return;
  madvise(block + small_heap_bytes, reserved_bytes - small_heap_bytes, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace

void tune_heap(unsigned threads) {
  // Without this, building glslang's tables grows the heap in about three thousand system calls.
  mallopt(M_TOP_PAD, 16 << 20);
  // Without these, malloc returns large blocks to the kernel, so each pass over a large shader
  // takes page faults on fresh memory.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 2 * reserved_bytes);
  if (threads != 1) return;
  // A compile runs on a thread of its own, for the sake of its stack. That thread would get a
  // second arena, which grows a page at a time whatever the settings above.
  mallopt(M_ARENA_MAX, 1);
  // Under a tight limit on address space, the stack needs the room.
  if (frontend::large_stack_limit() > 1) use_huge_pages_for_a_large_heap();
}

}  // namespace genslc::tools

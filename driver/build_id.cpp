#include "driver/build_id.h"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <span>

namespace genslc::driver {
namespace {

size_t aligned(size_t size, size_t alignment) { return (size + alignment - 1) & -alignment; }

int read_id(dl_phdr_info* object, size_t, void* id) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const auto holds_this_code = [&](const ElfW(Phdr) & segment) {
    const auto offset = reinterpret_cast<uintptr_t>(&read_id) - object->dlpi_addr - segment.p_vaddr;
    return segment.p_type == PT_LOAD && offset < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_this_code)) return 0;
  for (const ElfW(Phdr) & segment : segments) {
    const auto* notes = reinterpret_cast<const uint8_t*>(object->dlpi_addr + segment.p_vaddr);
    for (size_t at = 0; segment.p_type == PT_NOTE && at < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const size_t hash = aligned(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID)
        *static_cast<std::string*>(id) =
            fmt::format("{:02x}", fmt::join(std::span(notes + hash, note.n_descsz), ""));
      at = aligned(hash + note.n_descsz, segment.p_align);
    }
  }
  return 1;
}

}  // namespace

std::string build_id() {
  std::string id;
  dl_iterate_phdr(read_id, &id);
  return id;
}

}  // namespace genslc::driver

// Helpers that the functions of the C interface share: they check arguments, turn exceptions into
// statuses, and copy results to the caller's buffers.

#pragma once

#include <genslc/genslc.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <span>

#include "ir/error.h"

namespace genslc::api {

struct InvalidArgument {};

inline void require(bool holds) {
  if (!holds) throw InvalidArgument{};
}

constexpr genslc_status status_of(ir::Error::Kind kind) {
  constexpr genslc_status statuses[] = {GENSLC_INVALID_SHADER, GENSLC_UNSUPPORTED,
                                        GENSLC_OVER_LIMIT, GENSLC_INTERNAL_ERROR};
  return statuses[static_cast<size_t>(kind)];
}

// Sets the default floating-point environment for its lifetime. Constants are folded with the
// host's arithmetic, so the caller's rounding mode, flush-to-zero bits and traps must not apply.
// The destructor restores them, and the caller's exception flags too.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

// Runs `work`, which returns a status, and turns any exception into a status.
genslc_status guarded(auto&& work) noexcept try {
  const DefaultFloatEnvironment environment;
  return work();
} catch (const InvalidArgument&) {
  return GENSLC_INVALID_ARGUMENT;
} catch (const ir::Error& error) {
  return status_of(error.kind());
} catch (const std::bad_alloc&) {
  return GENSLC_OUT_OF_MEMORY;
} catch (...) {
  return GENSLC_INTERNAL_ERROR;
}

// Copies a structure that the caller may have compiled against an older or newer header. Fields
// that the caller's version lacks become zero. Fields that this library does not know must be zero.
template <class Structure>
Structure sized_copy(const Structure* given) {
  require(given != nullptr && given->size >= sizeof given->size);
  const std::span bytes(reinterpret_cast<const uint8_t*>(given), given->size);
  const size_t shared = std::min(bytes.size(), sizeof(Structure));
  require(std::ranges::all_of(bytes.subspan(shared), [](uint8_t byte) { return byte == 0; }));
  Structure copy{};
  std::memcpy(&copy, given, shared);
  return copy;
}

template <class Item>
std::span<const Item> list_of(const Item* items, size_t count) {
  require(items != nullptr || count == 0);
  return {items, count};
}

inline genslc_status write_out(std::span<const std::byte> bytes, void* buffer, size_t* size) {
  require(size != nullptr);
  const size_t room = *size;
  *size = bytes.size();
  require(buffer == nullptr || room >= bytes.size());
  if (buffer != nullptr) std::ranges::copy(bytes, static_cast<std::byte*>(buffer));
  return GENSLC_OK;
}

}  // namespace genslc::api

// Every driver keys its disk cache and its pipeline caches with the build id of its own file. The
// library is not part of that file, so its id and the switches are mixed in.

#include <array>
#include <cstdint>

#include "integrations/mesa/adapter/library.h"
#include "integrations/mesa/adapter/settings.h"
#include "util/mesa-sha1.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

const uint8_t* __real_build_id_data(const struct build_id_note* note);

const uint8_t* __wrap_build_id_data(const struct build_id_note* note) {
  using namespace genslc::mesa;
  static const auto mixed = [&] {
    std::array<uint8_t, SHA1_DIGEST_LENGTH> id{};
    const std::string text =
        std::string(reinterpret_cast<const char*>(__real_build_id_data(note)), id.size()) +
        Library::get().build_id() + Settings::get().cache_key;
    _mesa_sha1_compute(text.data(), text.size(), id.data());
    return id;
  }();
  return mixed.data();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

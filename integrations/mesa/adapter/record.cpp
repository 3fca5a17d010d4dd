#include "integrations/mesa/adapter/record.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "integrations/mesa/adapter/settings.h"
#include "ir/fields.h"

namespace genslc::mesa {
namespace {

// The bytes go out in one call, so that the lines of several threads and processes stay whole. The
// program runs on if they cannot be written.
void write_file(const std::string& path, const char* mode, std::span<const std::byte> bytes) {
  FILE* file = std::fopen(path.c_str(), mode);
  const bool is_written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file == nullptr || std::fclose(file) != 0 || !is_written)
    std::perror(("genslc: cannot write " + path).c_str());
}

unsigned next_variant(ir::Stage stage, uint32_t hash) {
  static std::mutex mutex;
  static auto& counts = *new std::map<std::pair<ir::Stage, uint32_t>, unsigned>;
  const std::lock_guard lock(mutex);
  return counts[{stage, hash}]++;
}

}  // namespace

Record::Record(ir::Stage stage, uint32_t hash, bool is_internal)
    : stage_(stage), hash_(hash), is_internal_(is_internal) {
  const Settings& settings = Settings::get();
  if (!settings.save_folder.empty() || !settings.compare_folder.empty())
    variant_ = next_variant(stage, hash);
}

void Record::log(std::string_view compiler, std::string_view reason) const {
  const std::string& path = Settings::get().log;
  if (path.empty()) return;
  std::string why(reason);
  std::ranges::replace_if(why, [](unsigned char c) { return c < ' '; }, ' ');
  const std::string line = fmt::format("{}\t{}\t{}\tshader {:08x}{}{}\n", compiler,
                                       is_internal_ ? "internal" : "application",
                                       ir::name_of(stage_), hash_, why.empty() ? "" : ": ", why);
  write_file(path, "ae", std::as_bytes(std::span(line)));
}

std::string Record::file_stem() const {
  return fmt::format("{:08x}-{}.{}", hash_, variant_, ir::name_of(stage_));
}

void Record::save_ir(std::string_view target, std::string_view text) const {
  const std::string& folder = Settings::get().save_folder;
  if (folder.empty()) return;
  const size_t second_line = text.find('\n') + 1;
  const std::string saved = fmt::format("{}# For --target={}\n{}", text.substr(0, second_line),
                                        target, text.substr(second_line));
  write_file(fmt::format("{}/{}.ir", folder, file_stem()), "we", std::as_bytes(std::span(saved)));
}

void Record::save_kernel(std::string_view target, std::string_view compiler, unsigned simd,
                         std::span<const std::byte> code) const {
  write_file(fmt::format("{}/{}.{}.{}.simd{}.bin", Settings::get().compare_folder, file_stem(),
                         target, compiler, simd),
             "we", code);
}

}  // namespace genslc::mesa

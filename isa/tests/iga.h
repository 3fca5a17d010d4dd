// Intel's assembler, as an independent source of machine code for tests.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/target.h"

namespace genslc::gen {

struct IgaOutput {
  std::vector<uint8_t> bytes;
  std::string warnings;
};

// A label may share a line with its instruction. Throws if iga64 is missing or refuses the text.
inline IgaOutput run_iga(std::string_view text, std::string_view options = "",
                         const isa::Target& target = isa::default_target()) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("genslc-iga-{}", getpid());
  const auto read = [&](const char* name) {
    std::ifstream file(folder / name, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  std::filesystem::create_directory(folder);
  std::string lines(text);
  for (size_t at; (at = lines.find(": ")) != std::string::npos;) lines[at + 1] = '\n';
  std::ofstream(folder / "in.asm") << lines << '\n';
  const std::string command =
      fmt::format("cd '{}' && iga64 -p={} -a -Wall {} in.asm -o out.bin 2>log", folder.string(),
                  target.iga_platform, options);
  const int status = std::system(command.c_str());
  const std::string bytes = read("out.bin"), log = read("log");
  std::filesystem::remove_all(folder);
  if (status != 0) throw std::runtime_error("iga64 failed: " + log);
  return {{bytes.begin(), bytes.end()}, log};
}

}  // namespace genslc::gen

#include "tools/genslc/embedding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "frontend/glsl/tokens.h"
#include "tools/common/files.h"

namespace genslc::tools {
namespace {

// Formats 32-bit words as glslc does. Every binary output is a whole number of words.
std::string words_of(std::string_view bytes) {
  std::string text;
  for (size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    text += fmt::format("{}{:#010x}", at == 0 ? "" : at % 16 == 0 ? ",\n" : ",", word);
  }
  return text;
}

std::string as_identifier(std::string name) {
  std::ranges::replace_if(name, std::not_fn(frontend::is_word_character), '_');
  return name.empty() || frontend::is_digit(name[0]) ? "shader_" + name : name;
}

std::string array_name(const OutputOptions& options, const std::string& path) {
  if (options.symbol.empty())
    return as_identifier(path == "-" ? "shader" : std::filesystem::path(path).stem());
  if (as_identifier(options.symbol) != options.symbol)
    throw ToolError(fmt::format("the symbol '{}' is not a C identifier", options.symbol));
  return options.symbol;
}

}  // namespace

std::string embed(std::string bytes, const OutputOptions& options, const std::string& path) {
  switch (options.embedding.value_or(Embedding::binary)) {
    case Embedding::binary: break;
    case Embedding::numbers: return words_of(bytes) + '\n';
    case Embedding::initialiser: return '{' + words_of(bytes) + "}\n";
    case Embedding::header:
      return fmt::format(
          "#pragma once\n\n#include <stdint.h>\n\nstatic const uint32_t {}[] = {{\n{}\n}};\n",
          array_name(options, path), words_of(bytes));
  }
  return bytes;
}

}  // namespace genslc::tools

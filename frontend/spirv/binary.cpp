#include "frontend/spirv/binary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/walk.h"
#include "ir/error.h"

namespace genslc::frontend {
namespace {

constexpr size_t version_word = 1;
constexpr uint32_t newest_source_language = SpvSourceLanguageZig;
constexpr std::string_view non_semantic_prefix = "NonSemantic.";

constexpr uint32_t version_number(unsigned minor) { return 1U << 16 | minor << 8; }

// Wraps SPIRV-Tools, and keeps the first line of its first error.
class Tools : public spvtools::SpirvTools {
 public:
  explicit Tools(unsigned minor_version) : SpirvTools(environments[minor_version]) {
    SetMessageConsumer(
        [this](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
          if (level > SPV_MSG_ERROR || !fault.empty()) return;
          fault.assign(text, std::strcspn(text, "\n"));
          position = at;
        });
  }

  ir::Error error(ir::Location location = {}) const {
    return ir::Error::invalid("invalid SPIR-V: " + fault, location);
  }

  std::string fault;
  spv_position_t position = {};

 private:
  static constexpr spv_target_env environments[newest_spirv_minor_version + 1] = {
      SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
      SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};
};

[[noreturn]] void refuse_version(unsigned major, unsigned minor) {
  throw ir::Error::unsupported(fmt::format("SPIR-V {}.{}", major, minor));
}

// The validator calls a version or capability that is newer than itself invalid. This reports those
// as unsupported instead.
void refuse_what_is_newer(std::span<const uint32_t> words) {
  if (words.size() < header_words) return;
  const uint32_t version = words[version_word];
  if (version > version_number(newest_spirv_minor_version) && version < 3U << 16)
    refuse_version(version >> 16, version >> 8 & 0xFF);
  std::optional<uint32_t> unknown;
  std::string extensions;
  for_each_instruction(words, [&](Instruction inst, size_t) {
    if (inst.size() < 2) return;
    if (inst.op() == SpvOpCapability && !unknown && !has_name(OperandKind::Capability, inst[1]))
      unknown = inst[1];
    if (inst.op() == SpvOpExtension)
      extensions +=
          fmt::format("{} {}", extensions.empty() ? "; the module uses" : ",", inst.string(1));
  });
  if (unknown)
    throw ir::Error::unsupported(describe_enumerant(OperandKind::Capability, *unknown) +
                                 extensions);
}

// Renames the non-semantic instruction sets. The validator checks only the ids of a set that it
// does not know by name, so it then ignores faults in debug information.
void disguise_non_semantic_sets(std::span<uint32_t> words) {
  for_each_instruction(words, [&](Instruction inst, size_t at) {
    if (inst.op() != SpvOpExtInstImport || inst.size() < 3) return;
    const std::string_view name = inst.string(2);
    if (name.starts_with(non_semantic_prefix) && name.size() > non_semantic_prefix.size())
      reinterpret_cast<char*>(&words[at + 2])[non_semantic_prefix.size()] = '_';
  });
}

}  // namespace

bool is_spirv(std::string_view bytes) {
  uint32_t first = 0;
  if (bytes.size() >= sizeof first) std::memcpy(&first, bytes.data(), sizeof first);
  return first == SpvMagicNumber || __builtin_bswap32(first) == SpvMagicNumber;
}

std::vector<uint32_t> spirv_words(std::string_view bytes) {
  if (bytes.size() % 4 != 0) throw ir::Error::invalid("invalid SPIR-V: it ends inside a word");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != SpvMagicNumber) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  for_each_instruction(words, [&](Instruction inst, size_t at) {
    if (inst.op() == SpvOpSource && inst.size() > 1 && inst[1] > newest_source_language)
      words[at + 1] = SpvSourceLanguageUnknown;
  });
  return words;
}

std::optional<unsigned> minor_version_in_header(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n", label = "Version: ";
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (!text.starts_with(';')) return std::nullopt;
    std::string_view comment = text.substr(0, text.find('\n'));
    text.remove_prefix(comment.size());
    comment.remove_prefix(std::min(comment.find_first_not_of("; \t"), comment.size()));
    if (!comment.starts_with(label)) continue;
    unsigned major = 0, minor = 0;
    if (std::sscanf(std::string(comment.substr(label.size())).c_str(), "%2u.%2u", &major, &minor) !=
        2)
      continue;
    if (major != 1 || minor > newest_spirv_minor_version) refuse_version(major, minor);
    return minor;
  }
}

std::vector<uint32_t> assemble_spirv(std::string_view text, unsigned minor_version) {
  constexpr std::string_view unknown_language = "Invalid source language '";
  constexpr int most_languages = 16;
  std::string repaired;
  for (int attempt = 0;; ++attempt) {
    Tools tools(minor_version);
    std::vector<uint32_t> words;
    if (tools.Assemble(text.data(), text.size(), &words)) return words;
    if (!tools.fault.starts_with(unknown_language) || attempt == most_languages)
      throw tools.error({static_cast<uint32_t>(tools.position.line + 1)});
    const size_t start = std::min(tools.position.index, text.size());
    const size_t end = std::min(text.find_first_of(" \t\r\n", start), text.size());
    repaired = fmt::format("{}Unknown{}", text.substr(0, start), text.substr(end));
    text = repaired;
  }
}

void validate_spirv(std::span<const uint32_t> words) {
  std::vector<uint32_t> copy(words.begin(), words.end());
  disguise_non_semantic_sets(copy);
  // Validate 1.4 as 1.5, which only adds to it. Slang uses the 1.5 capabilities for gl_Layer in 1.4
  // modules, and drivers accept that.
  if (copy.size() > version_word && copy[version_word] == version_number(4))
    copy[version_word] = version_number(5);
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  Tools tools(newest_spirv_minor_version);
  if (tools.Validate(copy.data(), copy.size(), options)) return;
  refuse_what_is_newer(words);
  throw tools.error();
}

}  // namespace genslc::frontend

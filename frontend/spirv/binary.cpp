#include "frontend/spirv/binary.h"

#include <spirv/unified1/spirv.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "ir/error.h"

namespace genslc::frontend {
namespace {

// SPIRV-Tools, keeping the first line of its first complaint.
class Tools : public spvtools::SpirvTools {
 public:
  explicit Tools(spv_target_env environment) : SpirvTools(environment) {
    SetMessageConsumer(
        [this](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
          if (level <= SPV_MSG_ERROR && fault_.empty())
            fault_.assign(text, std::strcspn(text, "\n"));
        });
  }

  void check(bool succeeded) const {
    if (!succeeded) throw ir::Error::invalid("invalid SPIR-V: " + fault_);
  }

 private:
  std::string fault_;
};

}  // namespace

bool is_spirv(std::string_view bytes) {
  return bytes.size() >= sizeof SpvMagicNumber &&
         std::memcmp(bytes.data(), &SpvMagicNumber, sizeof SpvMagicNumber) == 0;
}

std::vector<uint32_t> spirv_words(std::string_view bytes) {
  if (bytes.size() % 4 != 0) throw ir::Error::invalid("invalid SPIR-V: it ends inside a word");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<uint32_t> assemble_spirv(std::string_view text) {
  const Tools tools(SPV_ENV_UNIVERSAL_1_3);
  std::vector<uint32_t> words;
  tools.check(tools.Assemble(text.data(), text.size(), &words));
  return words;
}

void validate_spirv(std::span<const uint32_t> words) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  const Tools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.check(tools.Validate(words.data(), words.size(), options));
}

}  // namespace genslc::frontend

#define SPV_ENABLE_UTILITY_CODE  // For SpvHasResultAndType.
#include "frontend/spirv/instruction.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include "ir/error.h"

namespace genslc::frontend {
namespace {

struct Feature {
  std::string_view in_opcode_name;
  std::string_view name;
};

constexpr Feature features[] = {
    {"Group", "this group operation"},
    {"Sparse", "sparse textures"},
    {"Ray", "ray tracing"},
    {"Acceleration", "ray tracing"},
    {"Cooperative", "cooperative matrices"},
    {"Ptr", "variable pointers"},
    {"Interlock", "fragment shader interlock"},
    {"AtomicF", "floating-point atomics"},
};

}  // namespace

void malformed(std::string_view fault) {
  throw ir::Error::invalid(fmt::format("{}{}", malformed_prefix, fault));
}

std::string_view Instruction::string(unsigned word) const {
  const std::span<const uint32_t> rest = from(word);
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  const size_t end = bytes.find('\0');
  require(end != std::string_view::npos, "a string has no end");
  return bytes.substr(0, end);
}

Id Instruction::defined_id() const {
  bool has_result = false;
  bool has_type = false;
  SpvHasResultAndType(op(), &has_result, &has_type);
  return has_result ? (*this)[has_type ? 2 : 1] : no_id;
}

void refuse(SpvOp op) {
  const std::string_view name = spvOpcodeString(op);
  for (const Feature& feature : features) {
    if (name.find(feature.in_opcode_name) != std::string_view::npos) {
      throw ir::Error::unsupported(fmt::format("{} (Op{})", feature.name, name));
    }
  }
  throw ir::Error::unsupported(fmt::format("SPIR-V instruction {} (Op{})", unsigned{op}, name));
}

}  // namespace genslc::frontend

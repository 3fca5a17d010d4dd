#include "tools/genslc-run/script/queries.h"

#include <fmt/core.h>

#include "tools/genslc-run/run.h"
#include "tools/genslc-run/script/uniforms.h"

namespace genslc::tools {
namespace {

std::string gl_type_name(const ir::Member& member) {
  const ir::Type type = member.type;
  const bool is_wide = type.element_bytes() == 8;
  const char* const scalars[] = {is_wide ? "DOUBLE" : "FLOAT", is_wide ? "INT64" : "INT",
                                 is_wide ? "UNSIGNED_INT64" : "UNSIGNED_INT", "BOOL"};
  const std::string scalar = fmt::format("GL_{}", scalars[static_cast<size_t>(member.kind)]);
  if (type.columns == 1)
    return type.rows == 1 ? scalar : fmt::format("{}_VEC{}", scalar, type.rows);
  return type.rows == type.columns ? fmt::format("{}_MAT{}", scalar, type.rows)
                                   : fmt::format("{}_MAT{}x{}", scalar, type.columns, type.rows);
}

std::string property_of(Words& words, const ir::Member& member, uint32_t element) {
  if (words.take("GL_UNIFORM_TYPE")) return gl_type_name(member);
  // To GL, each element of an array of structs has members of its own.
  const bool is_array = member.array_stride != 0 && member.name.find("[]") == std::string::npos;
  const bool is_matrix = member.type.columns > 1;
  return std::to_string(
      words.choose<size_t>({{"GL_UNIFORM_SIZE", is_array ? member.array_size : 1},
                            {"GL_UNIFORM_OFFSET", member.offset_of(element, 0)},
                            {"GL_UNIFORM_ARRAY_STRIDE", is_array ? member.array_stride : 0},
                            {"GL_UNIFORM_MATRIX_STRIDE", is_matrix ? member.matrix_stride : 0},
                            {"GL_UNIFORM_IS_ROW_MAJOR", is_matrix && member.row_major}}));
}

}  // namespace

void expect_uniform_property(Words& words, const driver::Object& object) {
  const std::string_view wanted = words.next();
  for (const backend::CompiledStage& stage : object.stages) {
    for (const ir::Resource& block : stage.interface.resources) {
      for (const ir::Member& member : block.members) {
        for (uint32_t element = 0; element < member.array_size; ++element) {
          const std::string name = element_name(member, element);
          if (name != wanted && block.name + "." + name != wanted) continue;
          const std::string found = property_of(words, member, element);
          if (found == words.peek()) return;
          throw Verdict::fail(fmt::format("{} has {}, not {}", wanted, found, words.peek()));
        }
      }
    }
  }
  throw Verdict::fail(fmt::format("there is no uniform {}", wanted));
}

}  // namespace genslc::tools

#include "tools/genslc-run/script/queries.h"

#include <fmt/core.h>

#include <set>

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

// GL counts the members of each element of an array of structs as separate variables.
bool is_in_array_of_structs(const ir::Member& member) {
  return member.name.find("[]") != std::string::npos;
}

size_t variable_count(const ir::Resource& block) {
  size_t count = 0;
  for (const ir::Member& member : block.members)
    count += is_in_array_of_structs(member) ? std::max(member.array_size, 1U) : 1;
  return count;
}

// A runtime array counts as one element.
size_t data_size(const ir::Resource& block) {
  size_t size = 0;
  for (const ir::Member& member : block.members) {
    const size_t last =
        member.offset_of(std::max(member.array_size, 1U) - 1, member.type.components() - 1);
    size = std::max(size, last + member.type.element_bytes());
  }
  return (size + 15) & ~size_t{15};
}

// Returns the product of the lengths of the arrays around a sampler, except for the innermost.
// Those lengths are part of its name.
size_t outer_elements(const ir::Resource& resource) {
  size_t count = 1;
  const std::string& name = resource.name;
  for (size_t open = name.find('['); open != std::string::npos; open = name.find('[', open + 1))
    count *= std::stoul(name.substr(open + 1));
  return count;
}

size_t active_uniforms(const driver::Object& object) {
  std::map<std::string, size_t> counts;  // Stages may share a uniform.
  for (const backend::CompiledStage& stage : object.stages) {
    for (const ir::Resource& resource : stage.interface.resources) {
      const bool holds_counters = resource.kind == ir::ResourceKind::storage_buffer &&
                                  resource.set == frontend::atomic_counter_set;
      if (!resource.is_memory()) {
        counts[resource.name] = outer_elements(resource);
      } else if (resource.kind == ir::ResourceKind::uniform_buffer || holds_counters) {
        counts[fmt::format("{} {}", resource.set, resource.binding)] = variable_count(resource);
      } else if (resource.kind == ir::ResourceKind::push_constants) {
        for (const ir::Member& member : resource.members) {
          if (!member.name.starts_with("genslc_"))
            counts[member.name] = variable_count({.members = {member}});
        }
      }
    }
  }
  size_t total = 0;
  for (const auto& [name, count] : counts) total += count;
  return total;
}

size_t active_uniform_blocks(const driver::Object& object) {
  std::set<uint32_t> bindings;
  for (const backend::CompiledStage& stage : object.stages) {
    for (const ir::Resource& resource : stage.interface.resources) {
      for (uint32_t i = 0; i < resource.array_size; ++i) {
        if (resource.kind == ir::ResourceKind::uniform_buffer)
          bindings.insert(resource.binding + i);
      }
    }
  }
  return bindings.size();
}

// GL counts an array or a wide vector once, and the IR has a varying for each part of it.
size_t captured_variables(const driver::Object& object) {
  size_t count = 0;
  for (const backend::CompiledStage& stage : object.stages) {
    count += std::ranges::count_if(stage.interface.outputs, [](const ir::Varying& output) {
      const std::string& name = output.name;
      return output.capture_buffer != ir::unassigned && !name.ends_with(".zw") &&
             (!name.ends_with(']') || name.ends_with("[0]"));
    });
  }
  return count;
}

void expect_count(Words& words, size_t found) {
  if (const int64_t expected = words.integer(); static_cast<int64_t>(found) != expected)
    throw Verdict::fail(fmt::format("the answer is {}, not {}", found, expected));
}

std::string property_of(Words& words, const ir::Member& member, uint32_t element) {
  if (words.take("GL_UNIFORM_TYPE")) return gl_type_name(member);
  const bool is_array = member.array_stride != 0 && !is_in_array_of_structs(member);
  const bool is_matrix = member.type.columns > 1;
  return std::to_string(
      words.choose<size_t>({{"GL_UNIFORM_SIZE", is_array ? member.array_size : 1},
                            {"GL_UNIFORM_OFFSET", member.offset_of(element, 0)},
                            {"GL_UNIFORM_ARRAY_STRIDE", is_array ? member.array_stride : 0},
                            {"GL_UNIFORM_MATRIX_STRIDE", is_matrix ? member.matrix_stride : 0},
                            {"GL_UNIFORM_IS_ROW_MAJOR", is_matrix && member.row_major}}));
}

}  // namespace

void expect_primitive_count(Words& words, const sim::DrawStatistics& drawn) {
  expect_count(words, words.choose<size_t>(
                          {{"GL_PRIMITIVES_GENERATED", drawn.streamed[0]},
                           {"GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN", drawn.captured[0]}}));
}

void expect_program_property(Words& words, const driver::Object& object) {
  expect_count(words,
               words.choose<size_t>({{"GL_ACTIVE_UNIFORMS", active_uniforms(object)},
                                     {"GL_TRANSFORM_FEEDBACK_VARYINGS", captured_variables(object)},
                                     {"GL_ACTIVE_UNIFORM_BLOCKS", active_uniform_blocks(object)}}));
}

void expect_block_property(Words& words, const driver::Object& object, uint32_t binding) {
  const auto kind = words.choose<ir::ResourceKind>(
      {{"GL_UNIFORM_BLOCK", ir::ResourceKind::uniform_buffer},
       {"GL_SHADER_STORAGE_BLOCK", ir::ResourceKind::storage_buffer}});
  words.next();  // Skips the block's name.
  for (const backend::CompiledStage& stage : object.stages) {
    for (const ir::Resource& block : stage.interface.resources) {
      if (block.kind != kind || block.set != 0 || binding - block.binding >= block.array_size)
        continue;
      return expect_count(words,
                          words.choose<size_t>({{"GL_NUM_ACTIVE_VARIABLES", variable_count(block)},
                                                {"GL_BUFFER_DATA_SIZE", data_size(block)}}));
    }
  }
  throw Verdict::fail(fmt::format("there is no block at binding {}", binding));
}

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

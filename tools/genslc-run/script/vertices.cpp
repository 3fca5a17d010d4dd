#include "tools/genslc-run/script/vertices.h"

#include <algorithm>
#include <cstring>

#include "tools/genslc-run/script/words.h"

namespace genslc::tools {
namespace {

struct Column {
  std::string name;
  ir::Type type;
};

// Parses "name/type/count" or "name/type/glsl type", which "/column" may follow.
Column read_heading(Words& line) {
  std::string heading(line.next());
  std::ranges::replace(heading, '/', ' ');
  Words fields(heading);
  Column column{std::string(fields.next())};
  const bool is_small =
      fields.take("byte") || fields.take("ubyte") || fields.take("short") || fields.take("ushort");
  const ir::Type scalar = is_small ? ir::Type::i32 : parse_glsl_type(fields);
  const bool has_count = fields.peek().size() == 1;
  column.type =
      scalar.vector(has_count ? fields.index(ir::max_rows) : parse_glsl_type(fields).rows);
  if (!fields.peek().empty()) column.name.append("[").append(fields.next()).append("]");
  return column;
}

// The second texel is needed only for a vector of three or four 64-bit numbers.
std::array<sim::Texel, 2> read_value(Words& words, ir::Type type) {
  std::array<sim::Texel, 2> halves = {};
  const unsigned size = type.element_bytes();
  for (size_t i = 0; i < ir::max_rows; ++i) {
    const uint64_t one = type.is_float() ? ir::from_double(1, type.scalar()) : 1;
    const uint64_t bits = i < type.rows ? words.scalar(type.scalar()) : i == 3 ? one : 0;
    std::memcpy(reinterpret_cast<uint8_t*>(&halves) + i * size, &bits, size);
  }
  return halves;
}

}  // namespace

Attributes::Attributes() {
  set("gl_Color", {{{1, 1, 1, 1}}});
  set("gl_Normal", {{{0, 0, 1, 1}}});
}

void Attributes::read_table(std::span<const driver::ShaderTest::Line> lines) {
  if (lines.empty()) return;
  std::vector<Column> columns;
  for (Words headings(lines[0].text); !headings.peek().empty();) {
    columns.push_back(read_heading(headings));
  }
  std::map<std::string, std::vector<sim::Texel>> table;
  for (const driver::ShaderTest::Line& line : lines.subspan(1)) {
    Words words(line.text);
    for (const auto& [name, type] : columns) {
      const auto [low, high] = read_value(words, type);
      // An array's own name stands for its first element.
      for (const std::string& alias : {name, name + "[0]"}) {
        table[alias].push_back(low);
        table[alias + ".zw"].push_back(high);
      }
    }
  }
  table.merge(values_);
  values_ = std::move(table);
}

void Attributes::set(const std::string& name, std::span<const sim::Color> values) {
  std::vector<sim::Texel>& texels = values_[name] = {};
  for (const sim::Color& value : values) texels.push_back(sim::to_texel(value));
}

void Attributes::set_rectangle(const std::string& name, sim::Color origin_and_size) {
  const auto [x, y, width, height] = origin_and_size;
  const sim::Color corners[] = {
      {x, y, 0, 1}, {x + width, y, 0, 1}, {x, y + height, 0, 1}, {x + width, y + height, 0, 1}};
  set(name, corners);
}

std::span<const sim::Texel> Attributes::values_for(const ir::Varying& input) const {
  static const std::vector<sim::Texel> unset = {sim::to_texel({0, 0, 0, 1})};
  auto found = values_.find(input.name);
  if (found == values_.end())
    found = values_.find(std::to_string(input.location) + (input.component >= 4 ? ".zw" : ""));
  // Generic attribute 0 is the position.
  if (found == values_.end() && input.location == 0 && !input.name.starts_with("gl_")) {
    found = values_.find("gl_Vertex");
  }
  return found == values_.end() ? unset : found->second;
}

sim::Texel Attributes::value_for(const ir::Varying& input, size_t vertex) const {
  const std::span<const sim::Texel> values = values_for(input);
  return values.size() == 1 ? values[0] : vertex < values.size() ? values[vertex] : sim::Texel{};
}

sim::VertexElement Attributes::element_for(const ir::Varying& input) const {
  const std::span<const sim::Texel> values = values_for(input);
  return {.data = {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()},
          .stride = values.size() > 1 ? uint32_t{sizeof(sim::Texel)} : 0,
          .format = input.type.is_float() ? sim::Format::rgba32_float : sim::Format::rgba32_uint};
}

}  // namespace genslc::tools

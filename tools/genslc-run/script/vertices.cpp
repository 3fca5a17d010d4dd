#include "tools/genslc-run/script/vertices.h"

#include <algorithm>

#include "tools/genslc-run/script/words.h"

namespace genslc::tools {
namespace {

struct Column {
  std::string name;
  ir::Type type;
};

// "name/type/count", or "name/type/glsl type" and perhaps "/column".
Column read_heading(Words& line) {
  std::string heading(line.next());
  std::ranges::replace(heading, '/', ' ');
  Words fields(heading);
  Column column{std::string(fields.next())};
  const std::string_view stored = fields.next();
  if (stored != "float" && stored != "int" && stored != "uint") line.unknown();
  const ir::Type scalar = stored == "float" ? ir::Type::f32 : ir::Type::i32;
  const bool has_count = fields.peek().size() == 1;
  column.type =
      scalar.vector(has_count ? fields.index(ir::max_rows) : parse_glsl_type(fields).rows);
  if (!fields.peek().empty()) column.name.append("[").append(fields.next()).append("]");
  return column;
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
    values_.erase(columns.emplace_back(read_heading(headings)).name);
  }
  for (const driver::ShaderTest::Line& line : lines.subspan(1)) {
    Words words(line.text);
    for (const auto& [name, type] : columns) {
      sim::Texel value = type.is_float() ? sim::to_texel({0, 0, 0, 1}) : sim::Texel{0, 0, 0, 1};
      for (unsigned i = 0; i < type.rows; ++i) value[i] = words.scalar(type.scalar());
      values_[name].push_back(value);
    }
  }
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

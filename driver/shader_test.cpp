#include "driver/shader_test.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "frontend/glsl/text.h"

namespace genslc::driver {
namespace {

// The start of the section heading for each stage, in the order of ir::Stage.
constexpr std::string_view shader_headings[] = {"[vertex shader",
                                                "[tessellation control shader",
                                                "[tessellation evaluation shader",
                                                "[geometry shader",
                                                "[fragment shader",
                                                "[compute shader"};

constexpr std::string_view passthrough_shader = R"(
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
)";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Parses "float ID VALUE" or "uint ID VALUE".
frontend::Specialization read_specialization(const std::string& line) {
  char* rest = nullptr;
  const auto id =
      static_cast<uint32_t>(std::strtoul(&line[std::min(line.find(' '), line.size())], &rest, 0));
  return {id, line.starts_with("float") ? std::bit_cast<uint32_t>(std::strtof(rest, nullptr))
                                        : std::strtoul(rest, nullptr, 0)};
}

class Parser {
 public:
  explicit Parser(const std::string& name) : name_(name) {}

  ShaderTest parse(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(line.size() + 1);
      ++number_;
      // GLSL's attributes, such as [[unroll]], also start lines.
      if (line.starts_with('[') && !line.starts_with("[[")) {
        begin_section(trimmed(line));
      } else if (shader_) {
        add_shader_line(line);
      } else if (lines_) {
        add_line(trimmed(line.substr(0, line.find('#'))));
      }
    }
    prefer_spirv();
    for (Input& input : test_.shaders) input.linkage = linkage();
    return std::move(test_);
  }

 private:
  frontend::Linkage linkage() const {
    for (const ShaderTest::Line& line : test_.requirements) {
      if (line.text == "SSO ENABLED") return frontend::Linkage::separate;
      if (line.text == "SEPARABLE PROGRAM ENABLED") return frontend::Linkage::separable_program;
    }
    return frontend::Linkage::program;
  }

  // Drops the GLSL section of a stage that also has SPIR-V. That GLSL only documents the SPIR-V.
  void prefer_spirv() {
    std::set<ir::Stage> stages;
    for (Input& input : test_.shaders) {
      if (!input.is_spirv_assembly) continue;
      stages.insert(*input.stage);
      for (const ShaderTest::Line& line : specializations_[*input.stage])
        input.specializations.push_back(read_specialization(line.text));
    }
    std::erase_if(test_.shaders, [&](const Input& input) {
      return !input.is_spirv_assembly && stages.contains(*input.stage);
    });
  }

  void begin_section(std::string_view heading) {
    shader_ = nullptr;
    lines_ = nullptr;
    const auto* stage = std::ranges::find_if(
        shader_headings, [&](std::string_view known) { return heading.starts_with(known); });
    const std::string_view rest =
        stage != std::end(shader_headings) ? heading.substr(stage->size()) : "";
    const auto named = static_cast<ir::Stage>(stage - shader_headings);
    if (rest.starts_with(']') || rest == " spirv]") {
      test_.shaders.push_back(
          {.source = {name_}, .stage = named, .is_spirv_assembly = rest == " spirv]"});
      shader_ = &test_.shaders.back().source.text;
    } else if (rest == " specializations]") {
      lines_ = &specializations_[named];
    } else if (heading == "[vertex program]" || heading == "[fragment program]") {
      test_.shaders.push_back(
          {{name_}, heading == "[vertex program]" ? ir::Stage::vertex : ir::Stage::fragment});
      shader_ = &test_.shaders.back().source.text;
    } else if (heading == "[vertex shader passthrough]") {
      test_.shaders.push_back({{name_, std::string(passthrough_shader)}, ir::Stage::vertex});
    } else if (heading == "[require]") {
      lines_ = &test_.requirements;
    } else if (heading == "[vertex data]") {
      lines_ = &test_.vertex_data;
    } else if (heading == "[test]") {
      lines_ = &test_.commands;
    } else {
      test_.unknown_sections.push_back({number_, std::string(heading)});
    }
  }

  // Pads the shader so that it keeps the file's line numbers. ES needs its #version on the first
  // line, so the padding goes after that.
  void add_shader_line(std::string_view line) {
    if (shader_->empty() && trimmed(line).empty()) return;
    const size_t padding = shader_->empty() ? number_ - 1 : 0;
    const bool stays_first = line.find("#version") != std::string_view::npos;
    shader_->append(stays_first ? 0 : padding, '\n').append(line);
    shader_->append(stays_first ? padding + 1 : 1, '\n');
  }

  void add_line(std::string_view line) {
    if (line.empty()) return;
    const std::string& text = lines_->emplace_back(number_, std::string(line)).text;
    const size_t digit = text.find_first_of("0123456789");
    if (lines_ == &test_.requirements && text.starts_with("GLSL") && digit != std::string::npos &&
        text.find(">=") != std::string::npos) {
      test_.glsl_version = static_cast<unsigned>(std::lround(100 * std::atof(&text[digit])));
    }
  }

  const std::string& name_;
  ShaderTest test_;
  std::map<ir::Stage, std::vector<ShaderTest::Line>> specializations_;
  uint32_t number_ = 0;
  std::string* shader_ = nullptr;
  std::vector<ShaderTest::Line>* lines_ = nullptr;
};

}  // namespace

frontend::GlslOptions ShaderTest::glsl_options(frontend::GlslOptions base) const {
  if (base.dialect == frontend::Dialect::automatic) base.dialect = frontend::Dialect::opengl;
  base.default_version = glsl_version;
  return base;
}

ShaderTest parse_shader_test(const frontend::Source& file) {
  return Parser(file.name).parse(frontend::SourceText(file.text).text());
}

}  // namespace genslc::driver

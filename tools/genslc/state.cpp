#include "tools/genslc/state.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "tools/common/files.h"
#include "tools/genslc/arguments.h"
#include "tools/genslc/state_items.h"

namespace genslc::tools {
namespace {

// One item of --state, with functions that convert its field of the options to and from text.
struct Field {
  std::string_view name, meaning;
  std::string values;
  std::function<std::string()> text;
  std::function<bool(std::string_view)> set;  // Returns whether the text is valid.
};

template <class T>
Field count(std::string_view name, T& field, unsigned most, std::string_view meaning) {
  return {name, meaning, most == ~0U ? "N" : fmt::format("0..{}", most),
          [&field] { return std::to_string(field); },
          [&field, most](std::string_view given) {
            const std::optional<uint64_t> value = parse_unsigned(given);
            if (!value || *value > most) return false;
            field = static_cast<T>(*value);
            return true;
          }};
}

// `words` names the values from 0 up. An empty word marks a value that is not allowed.
Field choice(std::string_view name, auto& field, const std::vector<std::string_view>& words,
             std::string_view meaning) {
  std::vector<std::string_view> valid = words;
  std::erase(valid, "");
  return {name, meaning, fmt::format("{}", fmt::join(valid, "|")),
          [&field, words] { return std::string(words[static_cast<size_t>(field)]); },
          [&field, words](std::string_view given) { return parse_word(given, words, field); }};
}

// Each use of the option adds an item.
template <class Item>
Field list(std::string_view name, std::vector<Item>& items, std::string_view values,
           std::string_view meaning) {
  return {name, meaning, std::string(values),
          [&items] {
            std::string text;
            for (const Item& item : items) text += (text.empty() ? "" : " ") + text_of(item);
            return items.empty() ? "none" : text;
          },
          [&items](std::string_view given) {
            return given == "none" || parse_item(given, items.emplace_back());
          }};
}

Field fraction(std::string_view name, float& field, std::string_view meaning) {
  return {name, meaning, "0..1", [&field] { return fmt::format("{}", field); },
          [&field](std::string_view given) {
            const auto [end, error] = std::from_chars(given.begin(), given.end(), field);
            return error == std::errc() && end == given.end() && field >= 0 && field <= 1;
          }};
}

Field flag(std::string_view name, bool& field, std::string_view meaning) {
  return choice(name, field, {"no", "yes"}, meaning);
}

std::vector<Field> fields_of(driver::Options& options) {
  backend::PipelineKey& key = options.pipeline.key;
  return {
      count("color-targets", key.color_targets, 8, "Colour attachments; 0 is one for each output"),
      count("unsized-array-length", key.unsized_array_length, 4096,
            "Descriptors in an array that the shader leaves unsized; 0 is unknown"),
      flag("sample-shading", key.sample_shading, "The fragment shader runs for each sample"),
      flag("alpha-to-coverage", key.alpha_to_coverage, "The first colour's alpha limits coverage"),
      flag("shading-rate", key.coarse_pixels, "A draw may shade several pixels at once"),
      flag("base-workgroup", key.base_workgroup, "A dispatch may start at any workgroup"),
      count("push-register-limit", key.push_register_limit, 64,
            "Registers of pushed constants; 0 is the hardware's limit"),
      flag("robust-buffer-access", key.robust_buffer_access,
           "Every buffer access is bounds-checked"),
      count("view-mask", key.view_mask, ~0U, "The views of multiview, as bits"),
      count("patch-vertices", key.patch_vertices, 32, "In each patch; 0 leaves it to a uniform"),
      choice("patch-domain", key.patch_domain, {"unknown", "", "isolines", "triangles", "quads"},
             "For a control shader that is compiled alone; unknown leaves it to a uniform"),
      flag("geometry-stage", key.has_geometry_stage,
           "For a stage compiled alone: the pipeline has one"),
      flag("flat-shade", key.flat_shade, "OpenGL's glShadeModel(GL_FLAT)"),
      flag("two-sided-color", key.two_sided_color, "Back faces read gl_BackColor"),
      flag("clamp-color", key.clamp_color, "OpenGL's colour varyings are clamped"),
      flag("depth-test", key.depth_stencil.tests_depth, "These four matter only to g45 and ilk"),
      flag("depth-write", key.depth_stencil.writes_depth, "The depth buffer is written"),
      flag("stencil-test", key.depth_stencil.tests_stencil, "The stencil buffer is tested"),
      flag("stencil-write", key.depth_stencil.writes_stencil, "The stencil buffer is written"),
      count("clip-planes", options.clip_planes, 255, "A mask of OpenGL's user clip planes"),
      flag("fine-derivatives", options.fine_derivatives, "dFdx, dFdy and fwidth are fine"),
      choice("depth-texture-mode", options.glsl.depth_texture_mode,
             {"luminance", "intensity", "alpha", "red"}, "Where shadow2D puts its result"),
      list("texture", key.emulated.textures, "NAME:FIX...",
           "A swizzle such as bgr1, clamp-st, or gather-blue"),
      list("attribute", key.emulated.attributes, "LOCATION:FIX...",
           "fixed1..4, unorm, snorm, uscaled, sscaled, sint, bgra"),
      choice("alpha-test", key.emulated.alpha_test,
             {"always", "never", "less", "equal", "lequal", "greater", "notequal", "gequal"},
             "Done by the shader"),
      fraction("alpha-reference", key.emulated.alpha_reference, "For the alpha test"),
  };
}

}  // namespace

void set_state(std::string_view setting, driver::Options& options) {
  const size_t equals = setting.find('=');
  const std::string_view name = setting.substr(0, equals);
  const std::string_view text =
      equals == std::string_view::npos ? "yes" : setting.substr(equals + 1);
  std::vector<std::string_view> names;
  for (const Field& field : fields_of(options)) {
    names.push_back(field.name);
    if (field.name != name) continue;
    if (field.set(text)) return;
    throw ToolError(fmt::format("invalid value '{}' for {}; use {}", text, name, field.values));
  }
  throw ToolError(fmt::format("no state '{}'; there are {}", name, fmt::join(names, ", ")));
}

std::vector<report::Setting> state_of(const driver::Options& options) {
  driver::Options given = options, defaults;
  const std::vector<Field> default_fields = fields_of(defaults);
  std::vector<report::Setting> settings;
  for (const Field& field : fields_of(given)) {
    const bool is_default = field.text() == default_fields[settings.size()].text();
    settings.push_back({std::string(field.name), field.text(), is_default});
  }
  return settings;
}

std::vector<std::pair<std::string, std::string>> describe_state() {
  driver::Options defaults;
  std::vector<std::pair<std::string, std::string>> rows;
  for (const Field& field : fields_of(defaults)) {
    rows.emplace_back(fmt::format("{}={}", field.name, field.values),
                      fmt::format("{} [{}]", field.meaning, field.text()));
  }
  return rows;
}

}  // namespace genslc::tools

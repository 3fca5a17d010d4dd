#include "tools/genslc/state.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/common/files.h"
#include "tools/genslc/arguments.h"

namespace genslc::tools {
namespace {

// One field of the options, as a number.
struct Field {
  std::string_view name, meaning;
  std::vector<std::string_view> words;  // For its values from 0 up; empty for an invalid one.
  unsigned most = 0;
  std::function<unsigned()> get;
  std::function<void(unsigned)> set;

  std::string text() const {
    return words.empty() ? std::to_string(get()) : std::string(words[get()]);
  }
  std::string values() const {
    if (words.empty()) return most == ~0U ? "N" : fmt::format("0..{}", most);
    std::vector<std::string_view> valid = words;
    std::erase(valid, "");
    return fmt::format("{}", fmt::join(valid, "|"));
  }
  std::optional<uint64_t> parse(std::string_view given) const {
    const auto value =
        words.empty() ? parse_unsigned(given) : std::ranges::find(words, given) - words.begin();
    return !given.empty() && value <= most ? value : std::nullopt;
  }
};

template <class T>
Field count(std::string_view name, T& field, unsigned most, std::string_view meaning) {
  return {name,
          meaning,
          {},
          most,
          [&field] { return static_cast<unsigned>(field); },
          [&field](unsigned value) { field = static_cast<T>(value); }};
}

Field choice(std::string_view name, auto& field, std::vector<std::string_view> words,
             std::string_view meaning) {
  Field made = count(name, field, words.size() - 1, meaning);
  made.words = std::move(words);
  return made;
}

Field flag(std::string_view name, bool& field, std::string_view meaning) {
  return choice(name, field, {"no", "yes"}, meaning);
}

std::vector<Field> fields_of(driver::Options& options) {
  backend::PipelineKey& key = options.pipeline.key;
  return {
      count("color-targets", key.color_targets, 8, "Colour attachments; 0 is one for each output"),
      count("unsized-array-length", key.unsized_array_length, 4096,
            "Descriptors in an array that the shader leaves unsized"),
      flag("sample-shading", key.sample_shading, "The fragment shader runs for each sample"),
      flag("alpha-to-coverage", key.alpha_to_coverage, "The first colour's alpha limits coverage"),
      count("push-register-limit", key.push_register_limit, 64,
            "Registers of pushed constants; 0 is the hardware's limit"),
      flag("robust-buffer-access", key.robust_buffer_access,
           "Every buffer access is bounds-checked"),
      count("view-mask", key.view_mask, ~0U, "The views of multiview, as bits"),
      count("patch-vertices", key.patch_vertices, 32,
            "In each patch; 0 is three, or all that are named"),
      choice("patch-domain", key.patch_domain, {"unknown", "", "isolines", "triangles", "quads"},
             "For a control shader that is compiled alone"),
      flag("geometry-stage", key.has_geometry_stage,
           "For a stage compiled alone: the pipeline has one"),
      flag("flat-shade", key.flat_shade, "OpenGL's glShadeModel(GL_FLAT)"),
      flag("two-sided-color", key.two_sided_color, "Back faces read gl_BackColor"),
      flag("clamp-color", key.clamp_color, "OpenGL's colour varyings are clamped"),
      count("clip-planes", options.clip_planes, 255, "A mask of OpenGL's user clip planes"),
      flag("fine-derivatives", options.fine_derivatives, "dFdx, dFdy and fwidth are fine"),
      choice("depth-texture-mode", options.glsl.depth_texture_mode,
             {"luminance", "intensity", "alpha", "red"}, "Where shadow2D puts its result"),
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
    const std::optional<uint64_t> value = field.parse(text);
    if (!value)
      throw ToolError(fmt::format("invalid value '{}' for {}; use {}", text, name, field.values()));
    return field.set(*value);
  }
  throw ToolError(fmt::format("no state '{}'; there are {}", name, fmt::join(names, ", ")));
}

std::vector<report::Setting> state_of(const driver::Options& options) {
  driver::Options given = options, defaults;
  const std::vector<Field> default_fields = fields_of(defaults);
  std::vector<report::Setting> settings;
  for (const Field& field : fields_of(given)) {
    const bool is_default = field.get() == default_fields[settings.size()].get();
    settings.push_back({std::string(field.name), field.text(), is_default});
  }
  return settings;
}

std::vector<std::pair<std::string, std::string>> describe_state() {
  driver::Options defaults;
  std::vector<std::pair<std::string, std::string>> rows;
  for (const Field& field : fields_of(defaults)) {
    rows.emplace_back(fmt::format("{}={}", field.name, field.values()),
                      fmt::format("{} [{}]", field.meaning, field.text()));
  }
  return rows;
}

}  // namespace genslc::tools

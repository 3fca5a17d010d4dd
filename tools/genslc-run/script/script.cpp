#include "tools/genslc-run/script/script.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>

#include "tools/common/files.h"
#include "tools/genslc-run/script/drawing.h"

namespace genslc::tools {
namespace {

using Line = driver::ShaderTest::Line;

constexpr uint32_t largest_window = 4096;

// Returns the window size. Required versions, extensions and limits are assumed to be met, because
// the compiler reports whatever it lacks.
sim::Extent read_requirements(std::span<const Line> lines, uint32_t window) {
  sim::Extent size{window, window};
  for (const Line& line : lines) {
    Words words(line.text);
    if (words.take("SIZE")) size = {words.index(largest_window), words.index(largest_window)};
    if (size.width == 0 || size.height == 0) words.invalid();
    const bool wants_less = line.text.starts_with('!') || line.text.find(" <") != std::string::npos;
    if (wants_less) words.unknown();
  }
  return size;
}

bool is_es(const driver::ShaderTest& test) {
  return std::ranges::any_of(test.requirements,
                             [](const Line& line) { return Words(line.text).take("GLSL ES"); });
}

// Replaces each `calllist` with the commands of the display list.
std::vector<Line> expand_display_lists(std::span<const Line> commands) {
  std::vector<Line> expanded, list;
  bool records = false;
  bool executes = true;
  for (const Line& line : commands) {
    Words words(line.text);
    if (words.take("newlist")) {
      list.clear();
      records = true;
      executes = words.take("GL_COMPILE_AND_EXECUTE");
    } else if (words.take("endlist")) {
      records = false;
      executes = true;
    } else if (words.take("deletelist")) {
      list.clear();
    } else if (words.take("calllist")) {
      expanded.insert(expanded.end(), list.begin(), list.end());
    } else {
      if (records) list.push_back(line);
      if (executes) expanded.push_back(line);
    }
  }
  return expanded;
}

bool has_command(const driver::ShaderTest& test, std::string_view phrase) {
  return std::ranges::any_of(test.commands,
                             [&](const Line& line) { return Words(line.text).take(phrase); });
}

// Returns a mask of the colour channels that the script reads. A shader may leave the others
// undefined.
uint8_t observed_channels(const driver::ShaderTest& test, const RunSettings& settings) {
  const auto mentions = [&](std::string_view word) {
    return std::ranges::any_of(
        test.commands, [&](const Line& line) { return line.text.find(word) != std::string::npos; });
  };
  return mentions("rgba") ? 0xF : mentions("rgb") || !settings.image_path.empty() ? 0x7 : 0;
}

// An unknown section often belongs to an extension that the compiler lacks too. The compiler's
// error is then the more useful reason for the skip.
Verdict refusal_or_unknown_section(const driver::ShaderTest& test, driver::Options options) {
  options.glsl = test.glsl_options(options.glsl);
  driver::Diagnostics diagnostics;
  if (!driver::to_spirv(test.shaders, options, diagnostics)) {
    if (Verdict verdict = verdict_of(diagnostics); verdict.kind == Verdict::Kind::skip)
      return verdict;
  }
  Words(test.unknown_sections[0].text).unknown();
}

// A passing verdict includes the error's text, because a script cannot say which error it expects.
Verdict expect_link_error(const driver::ShaderTest& test, driver::Options options) {
  options.glsl = test.glsl_options(options.glsl);
  driver::Diagnostics diagnostics;
  if (driver::compile(test.shaders, options, diagnostics)) {
    return Verdict::fail("the program links, but must not");
  }
  const Verdict refusal = verdict_of(diagnostics);
  const bool is_internal = refusal.reason.find("internal compiler error") != std::string::npos;
  return refusal.kind == Verdict::Kind::skip || is_internal ? refusal
                                                            : Verdict{.reason = refusal.reason};
}

void save_image(const sim::Surface& surface, const std::string& path) {
  const auto [width, height, layers] = surface.extent;
  sim::Image copy(sim::SurfaceType::d2, sim::Format::rgba8_unorm, {width, height});
  for (int y = 0; y < static_cast<int>(height); ++y) {
    for (int x = 0; x < static_cast<int>(width); ++x) {
      sim::Color color = sim::to_color(surface.load({x, y}));
      color[3] = 1;  // Makes the image opaque, as a screen shows it.
      copy.surface().store({x, static_cast<int>(height) - 1 - y}, sim::to_texel(color));
    }
  }
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  std::string file(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = file.size();
  if (png_image_write_to_memory(&image, file.data(), &size, 0, copy.surface().memory.data(),
                                static_cast<int>(copy.surface().row_pitch), nullptr) == 0) {
    throw ToolError(fmt::format("cannot encode '{}': {}", path, image.message));
  }
  write_file(path, std::string_view(file).substr(0, size));
}

Verdict run_commands(std::span<const Line> commands, GlState& state, Renderer renderer) {
  for (const Line& line : commands) {
    try {
      Words words(line.text);
      if (!run_state_command(words, state) && !renderer.run(words) && !run_probe(words, state) &&
          !words.take("link success")) {
        words.unknown();
      }
    } catch (const Verdict& verdict) {
      return {verdict.kind, fmt::format("line {}: {}", line.number, verdict.reason)};
    } catch (const sim::Trap& trap) {
      return Verdict::fail(fmt::format("line {}: {}", line.number, trap.what()));
    }
  }
  return {};
}

}  // namespace

Verdict run_script(const frontend::Source& file, const RunSettings& settings) try {
  const driver::ShaderTest test = driver::parse_shader_test(file);
  if (!test.unknown_sections.empty()) return refusal_or_unknown_section(test, settings.compiler);
  const sim::Extent size = read_requirements(test.requirements, settings.window);
  if (test.shaders.empty()) return Verdict::skip("there is no shader");
  if (test.commands.empty()) return Verdict::skip("there are no commands; --check needs none");
  if (has_command(test, "link error")) return expect_link_error(test, settings.compiler);

  const std::vector<Line> commands = expand_display_lists(test.commands);
  InputFiles inputs;
  inputs.add(file.name);
  driver::Options options = settings.compiler;
  options.glsl.on_open = [&](const std::string& path) { inputs.add(path); };
  Program program(test, options);
  const Program::Variant& first = program.variant({.compute = program.has_compute_shader()});
  for (size_t width = 0; width < program.width_count(); ++width) {
    GlState state(size);
    state.written_channels = observed_channels(test, settings);
    state.uniform_locations = &program.uniform_locations();
    if (settings.image_path.empty() && !settings.simulator.trace.on_step) {
      state.probed_area = probed_area(commands, size);
    }
    // SPIR-V does not tell a missing binding from binding 0.
    state.has_binding_qualifiers = file.text.find("binding") != std::string::npos ||
                                   std::ranges::any_of(test.shaders, driver::is_spirv);
    state.program_point_size = is_es(test);
    state.attributes.read_table(test.vertex_data);
    Verdict verdict = run_commands(commands, state, {state, program, width, settings.simulator});
    if (!settings.image_path.empty()) {
      inputs.check_output(settings.image_path);
      save_image(state.framebuffers.read(), settings.image_path);
    }
    if (verdict.kind == Verdict::Kind::pass) continue;
    if (width != 0 && width < first.kernels.back().size()) {
      verdict.reason += fmt::format(" (SIMD{})", first.kernels.back()[width]->simd());
    }
    return verdict;
  }
  return {};
} catch (const Verdict& verdict) {
  return verdict;
}

}  // namespace genslc::tools

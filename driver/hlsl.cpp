#include "driver/hlsl.h"

#include <fmt/core.h>

#include "frontend/glsl/scanner.h"

namespace genslc::driver {
namespace {

constexpr int max_nesting = 4096;
constexpr frontend::Version version_in_glslang{500};

// glslang parses HLSL by recursion and has no depth limit, so deep nesting would overflow the
// stack.
std::optional<Diagnostic> find_deep_nesting(const frontend::Source& source,
                                            frontend::SourceStage stage,
                                            const frontend::GlslOptions& options) {
  Diagnostics reported_later;
  const std::string text =
      frontend::preprocess_glsl(source, options, reported_later, stage).value_or(source.text);
  frontend::Scanner scanner(text, source.name, version_in_glslang);
  while (!scanner.next().empty()) {
    if (scanner.depth() <= max_nesting) continue;
    const Diagnostic place = scanner.place();
    return Diagnostic::of(
        ir::Error::over_limit(fmt::format("brackets nest more than {} deep", max_nesting)),
        place.file, place.line);
  }
  return std::nullopt;
}

}  // namespace

frontend::GlslOptions source_options(const Input& input, const Options& options) {
  frontend::GlslOptions own = options.glsl;
  if (!is_hlsl(input)) return own;
  own.hlsl.is_source_language = true;
  own.hlsl.entry_point = input.entry_point;
  own.forced_version.reset();
  using enum frontend::Dialect;
  own.dialect = own.dialect >= opengl ? opengl_spirv : vulkan;
  return own;
}

std::optional<Module> read_hlsl(const Input& input, frontend::SourceStage stage,
                                const Options& options, Diagnostics& diagnostics) try {
  if (!options.legalise) throw ir::Error::unsupported("HLSL");
  const frontend::GlslOptions own = source_options(input, options);
  if (const std::optional<Diagnostic> fault = find_deep_nesting(input.source, stage, own)) {
    diagnostics.push_back(*fault);
    return std::nullopt;
  }
  auto spirv = frontend::compile_glsl(stage, {&input.source, 1}, own, diagnostics);
  if (!spirv) return std::nullopt;
  options.legalise(spirv->words);
  return Module{.name = input.source.name, .spirv = std::move(*spirv), .is_from_source = true};
} catch (const ir::Error& error) {
  diagnostics.push_back(Diagnostic::of(error, input.source.name));
  return std::nullopt;
}

}  // namespace genslc::driver

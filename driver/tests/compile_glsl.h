#pragma once

#include <regex>
#include <string>

#include "driver/assembly.h"
#include "driver/compiler.h"

namespace genslc::driver {

// Compiles one stage from `text`, with "#version 450" put in front. If that fails, throws the first
// diagnostic.
inline Object compile_glsl(const std::string& name, const std::string& text,
                           const PipelineOptions& pipeline = {}) {
  const Input inputs[] = {{{name, "#version 450\n" + text}}};
  Options options{.pipeline = pipeline};
  options.pipeline.validate = true;
  Diagnostics diagnostics;
  std::optional<Object> object = compile(inputs, options, diagnostics);
  if (!object) throw std::runtime_error(diagnostics.at(0).text());
  return std::move(*object);
}

// Counts the lines of assembly that match the pattern.
inline int count_lines(const Object& object, const std::string& pattern) {
  const std::string text = object_assembly(object);
  const std::regex expression("\n[^\n]*(" + pattern + ")");
  return static_cast<int>(
      std::distance(std::sregex_iterator(text.begin(), text.end(), expression), {}));
}

inline const isa::Statistics& cost_of(const Object& object) {
  return object.stages.at(0).kernels.at(0).statistics;
}

}  // namespace genslc::driver

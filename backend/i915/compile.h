#pragma once

#include <functional>
#include <string_view>

#include "backend/i915/program.h"
#include "ir/features.h"

namespace genslc::backend::i915 {

struct Options {
  bool hoists_uniforms = true;  // The CPU computes whatever depends only on uniforms.
  bool searches = true;         // Tries several packings and keeps the best.
  // If set, this is called with the text after each machine pass, for the program that is chosen.
  std::function<void(std::string_view pass, std::string_view text)> after_pass;
};

// The operations that the fragment stage supports.
ir::Features features();

// Takes flattened scalar code whose inputs have places. Throws ir::Error, with the table of usage
// if the shader does not fit.
CompiledProgram compile(const ir::Shader& fragment, const Options& options);

}  // namespace genslc::backend::i915

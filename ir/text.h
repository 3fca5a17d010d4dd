// The IR as text, which parses back. docs/ir.md gives the syntax.

#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"

namespace genslc::ir {

enum class TextStyle : uint8_t {
  complete,
  // The code alone, with each input named where it is used: for comparing in tests.
  brief,
};

std::string print(const Shader& shader, TextStyle style = TextStyle::complete);

// Throws an Error that names the line. The result is as written: neither simplified nor validated.
Shader parse(std::string_view text);

}  // namespace genslc::ir

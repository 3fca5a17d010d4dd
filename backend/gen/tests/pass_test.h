// Text in, text out, for one machine pass.

#pragma once

#include <gmock/gmock.h>

#include <regex>

#include "backend/gen/mir/pass.h"
#include "backend/gen/mir/text.h"
#include "backend/gen/mir/validate.h"

namespace genslc::backend {

inline Program parse_for(std::string_view target, std::string_view text) {
  return parse_program(*isa::find_target(target), text);
}

inline std::string without_comments(const std::string& text) {
  return std::regex_replace(text, std::regex(" //[^\n]*"), "");
}

// The expected text is parsed and printed again, so its spacing and comments do not matter.
inline void expect_text(const Program& program, std::string_view expected) {
  EXPECT_EQ(without_comments(print(program)), print(parse_program(program.target(), expected)));
}

// Both sides must be valid. So must the allocation, if the pass made one.
inline void expect_pass(MachinePass* pass, std::string_view target, const Attempt& attempt,
                        std::string_view before, std::string_view after) {
  Program program = parse_for(target, before);
  validate(program);
  const bool was_assigned = program.is_assigned;
  pass(program, attempt);
  validate(program);
  if (program.is_assigned && !was_assigned) check_allocation(program);
  expect_text(program, after);
}

inline void expect_pass(MachinePass* pass, std::string_view target, std::string_view before,
                        std::string_view after) {
  expect_pass(pass, target, {}, before, after);
}

inline void expect_unchanged(MachinePass* pass, std::string_view target, std::string_view text,
                             const Attempt& attempt = {}) {
  expect_pass(pass, target, attempt, text, text);
}

}  // namespace genslc::backend

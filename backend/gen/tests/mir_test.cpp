// The text of the machine IR, its validator and the check of register allocation.

#include "backend/gen/tests/pass_test.h"

namespace genslc::backend {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Text, PrintsWhatItParsed) {
  constexpr std::string_view text = R"(simd 16 {scratch=64}
%0 = block 1 payload r0
%1 = scalar
%3 = lanes 8 from 8
(W) and (1) %1<0>:ud %0.2<0>:ud 0xf000:ud
cmp (16) (lt)f0.1 null:f -(abs)%2:f 0.25:f
(~f0.1.any4) if (16) {divergent}
  math.rsq (8|M8) (sat) %3:f %2.8<4;4,0>:f
else (16)
  mad (8) %4:f.xz acc0:f.wzyx r[a0.1,-32]<0>:f m3.1:uw {partial Align16}
endif (16)
define [%5]
send (16) [%6,%7] [%2,%5] _ %1<0>:ud sampler{op=sample_l surface=3 sampler=1} {split=1}
release _ [%7]
send (8) _ [%0] memory{op=atomic space=shared atomic=umax} {order=writes EOT}
)";
  EXPECT_EQ(print(parse_for("skl", text)), text);
}

TEST(Text, NamesTheLineAndPlaceOfAFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"mov (8) %1:f %2", "an operand with a type at '%2'"},
      {"move (8) %1:f %2:f", "an opcode at 'move"},
      {"mov (8) %1:f %2:f {fast}", "an option at 'fast}'"},
      {"send (8) _ [%1] memory{space=disk}", "a value of 'space' at 'disk}'"},
      {"%1 = scalar masked", "the end of the line"}};
  for (const auto& [line, message] : cases) {
    try {
      parse_for("skl", "simd 8\n\n" + line);
      ADD_FAILURE() << line;
    } catch (const ir::Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(message));
      EXPECT_EQ(error.location().line, 3);
    }
  }
}

TEST(Validator, RefusesEachKindOfFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"mov (8) %2:f %3:f", "`mov (8) %2:f %3:f`: it reads a register that has not been written"},
      {"mov (16) %2:f 0:f", "writes past the end"},
      {"mov (8) %2:f %1.1:f", "reads past the end"},
      {"else (8)", "not in the first arm"},
      {"if (8)", "inside a branch"},
      {"break (8)", "not in a loop"},
      {"loop (8)\nif (8)\nwhile (8)\nendif (8)", "not at the end of a loop"},
      {"send (8) _ [%1]", "has an access"},
      {"%2 = scalar\nsend (8) [%2] [%1] memory", "not whole registers"},
      {"send (8) _ [%1] thread_end {EOT}", "follows the end"}};
  for (const auto& [fault, message] : cases) {
    const Program program = parse_for(
        "skl", "simd 8\nmov (8) %1:f 1:f\n" + fault + "\nsend (8) _ [%1] thread_end {EOT}");
    EXPECT_THAT([&] { validate(program); }, ThrowsMessage<ir::Error>(HasSubstr(message))) << fault;
  }
}

// %1 is needed on every trip, %2 only within one, and %3 after the loop.
Program loop_in(const std::string& first, const std::string& second, const std::string& third,
                const std::string& other, const std::string& last = "r127") {
  return parse_for("skl", "simd 8 {assigned}\n%1 = lanes 8 at " + first + "\n%2 = lanes 8 at " +
                              second + "\n%3 = lanes 8 at " + third + "\n%4 = lanes 8 at " + other +
                              "\n%5 = lanes 8 at " + last + R"(
    mov (8) %1:ud 1:ud
    loop (8)
      (W) mov (8) %4:ud 4:ud
      add (8) %2:ud %1:ud %4:ud
      mov (8) %3:ud %2:ud
      (f0.0) break (8)
    while (8)
    mov (8) %5:ud %3:ud
    send (8) _ [%5] thread_end {EOT})");
}

TEST(AllocationCheck, FollowsValuesRoundLoops) {
  const auto fails_with = [](const Program& program, const std::string& message) {
    EXPECT_THAT([&] { check_allocation(program); }, ThrowsMessage<ir::Error>(HasSubstr(message)));
  };
  EXPECT_NO_THROW(check_allocation(loop_in("r1", "r2", "r3", "r4")));
  fails_with(loop_in("r1", "r2", "r1", "r4"), "%1 has been overwritten by %3");
  // Lanes that have left the loop still hold their part of %3.
  fails_with(loop_in("r1", "r2", "r3", "r3"), "%3 has been overwritten by %4");
  fails_with(loop_in("r1", "r4", "r3", "r4"), "a result overlaps a source");
  fails_with(loop_in("r1", "r2", "r3", "r4", "r111"), "not in the last registers");
  fails_with(loop_in("r128", "r2", "r3", "r4"), "outside the file");
}

TEST(AllocationCheck, NeedsEachRunOfAPayloadToBeConsecutive) {
  const std::string start = R"(simd 8 {assigned}
    %1 = lanes 8 at r120
    %2 = lanes 8 at r122
    send (8) _ [%1,%2] memory{op=store} )";
  EXPECT_THROW(check_allocation(parse_for("skl", start + "{EOT}")), ir::Error);
  EXPECT_NO_THROW(check_allocation(parse_for("skl", start + "{split=1 EOT}")));
  EXPECT_THROW(check_allocation(parse_for("bdw", start + "{split=1 EOT}")), ir::Error);
}

}  // namespace
}  // namespace genslc::backend

#include <gmock/gmock.h>

#include <cstring>

#include "isa/i915/checker.h"
#include "isa/i915/disassembler.h"
#include "isa/i915/encoding.h"

namespace genslc::i915 {
namespace {

using enum Opcode;
using testing::Contains;
using testing::HasSubstr;

constexpr Register r0{File::temporary, 0}, r1{File::temporary, 1}, t0{File::input, 0};
constexpr Register c0{File::constant, 0}, c1{File::constant, 1}, u0{File::unpreserved, 0};
constexpr Register color{File::color};

Instruction op(Opcode opcode, Register destination, Register a, Register b = {}) {
  return {.opcode = opcode, .destination = destination, .sources = {{{a}, {b}}}};
}

Program declared(Program body) {
  body.insert(body.begin(), {{dcl, t0}, {dcl, {File::sampler, 0}}});
  return body;
}

void expect_fault(const Program& body, const char* fault) {
  EXPECT_THAT(check(declared(body), PhaseRule::confirmed), Contains(HasSubstr(fault)));
}

// intel_dump_decode gives the same text for these dwords.
TEST(I915Encoding, MatchesKnownWords) {
  const uint32_t dwords[] = {0x7d050008, 0x04000c80, 0x01004201, 0x00008988, 0x15004001,
                             0x00020000, 0x00000000, 0x0f404404, 0x00004333, 0x33000000};
  std::vector<uint8_t> packet(sizeof dwords);
  std::memcpy(packet.data(), dwords, sizeof dwords);
  EXPECT_EQ(disassemble(decode(packet)),
            "MAD R0.xy, T0.xyxx, C2.xyxx, R0.-x-y-x-x\n"
            "TEXLD R1, S1, R1\n"
            "MAX R1.x.sat, R1.xxxx, C3.wwww\n");
  EXPECT_EQ(encode(decode(packet)), packet);
  packet[7] = 0x1F;
  EXPECT_THROW(decode(packet), EncodingError);
}

TEST(I915Checker, AcceptsALegalProgram) {
  EXPECT_THAT(check(declared({op(texld, r0, t0), op(mul, color, r0, c0)}), PhaseRule::cautious),
              testing::IsEmpty());
}

TEST(I915Checker, FindsEachBrokenRule) {
  expect_fault({op(add, color, c0, c1)}, "two constant registers");
  expect_fault({op(mov, color, {File::input, 1})}, "undeclared");
  expect_fault({op(mov, color, r0)}, "unwritten");
  expect_fault({op(mov, c0, t0)}, "cannot be written");
  expect_fault({op(mov, {File::unpreserved, 3}, t0)}, "no such register");
  expect_fault({op(rcp, color, t0)}, "one channel");
  expect_fault({op(texld, r0, c0)}, "a coordinate must be in");
  expect_fault({op(mov, u0, t0), op(mov, r0, t0), op(texld, r1, r0), op(mov, color, u0)}, "lost");
  expect_fault(Program(65, op(mov, color, t0)), "65/64 ALU instructions (over)");
  expect_fault({op(texld, r0, t0), op(texld, r1, r0), op(texld, r0, r1), op(texld, r1, r0),
                op(texld, r0, r1)},
               "5/4 phases");
}

TEST(I915Checker, OnlyCautionCountsAnOverwriteAsAPhase) {
  const Program program = declared({op(mov, r0, t0), op(texld, r0, t0)});
  EXPECT_EQ(measure(program, PhaseRule::confirmed).phases, 1);
  EXPECT_EQ(measure(program, PhaseRule::cautious).phases, 2);
}

}  // namespace
}  // namespace genslc::i915

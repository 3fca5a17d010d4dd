// Each case breaks one check. The text is assembled by iga64, which lets most of them through.
#include "isa/gen/checker.h"

#include <gmock/gmock.h>

#include <functional>

#include "isa/tests/iga.h"
#include "isa/tests/registers.h"

namespace genslc::gen {
namespace {

constexpr const char* end_compute = "(W) send (8) null r127 0x27 0x02000010 {EOT}";
constexpr const char* end_compute_tgl =
    "(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT,@1}\nnop";
constexpr const char* end_vertex = "send (8) null r112 0x26 0x0A080017 {EOT}";
constexpr const char* end_fragment = "sendc (8) null r112 0x25 0x08031400 {EOT}";

struct Kernel {
  Listing listing;
  LaunchState state;
  isa::Target target = isa::default_target();
  unsigned simd = 8;

  Instruction& first() { return listing.instructions[0]; }
};
using Change = std::function<void(Kernel&)>;

// The last message in the text decides the stage. A text without a message is a compute kernel.
std::string violations_of(std::string text, const Change& change = {},
                          const isa::Target& target = isa::default_target()) {
  if (text.find("EOT") == std::string::npos)
    text = text + '\n' +
           (target.format == isa::InstructionFormat::gen12 ? end_compute_tgl : end_compute);
  Kernel kernel{decode(target, run_iga(text, "", target).bytes),
                {.binding_table_entries = 2,
                 .scratch_bytes = 1024,
                 .writes_memory = true,
                 .fragment = {.attribute_count = 1},
                 .compute = {.uses_barrier = true, .shared_bytes = 1024}},
                target};
  const Unit unit = kernel.listing.instructions.back().message.unit;
  kernel.state.stage = unit == Unit::urb            ? Stage::vertex
                       : unit == Unit::render_cache ? Stage::fragment
                                                    : Stage::compute;
  kernel.state.enable_width(isa::default_target(), 8);
  if (change) change(kernel);
  std::string report;
  for (const Violation& violation : check(kernel.target, kernel.listing, kernel.state, kernel.simd))
    report += describe(violation, kernel.listing) + '\n';
  return report;
}

struct Case {
  const char* rule;
  const char* words;  // Words that the text of the reported problem must contain.
  std::string text;
  Change change;
};

void expect_violations(std::initializer_list<Case> cases, std::string_view target = "skl") {
  for (const Case& c : cases) {
    EXPECT_THAT(violations_of(c.text, c.change, *isa::find_target(target)),
                testing::ContainsRegex(fmt::format("rule {}: [^\n]*{}", c.rule, c.words)))
        << c.text;
  }
}

Change region(Region loose) {
  return [=](Kernel& k) { k.first().src[0].region = loose; };
}

std::string then(std::string_view text, std::string_view end) {
  return fmt::format("{}\n{}", text, end);
}

TEST(Checker, AcceptsLegalKernels) {
  EXPECT_EQ(violations_of(end_vertex), "");
  EXPECT_EQ(violations_of(end_fragment), "");
  EXPECT_EQ(violations_of(R"(
      mul (8) acc0.0<1>:ud r3.0<8;8,1>:ud r4.0<16;8,2>:uw
      mach (8) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud {AccWrEn}
    Loop:
      cmp (8) (lt)f0.0 null<1>:f r3.0<8;8,1>:f 0.0:f
      (f0.0) if (8) Else Endif
      break (8) Join While
    Join:
      else.b (8) Nop Endif
    Else:
      mov (8) r2.0<2>:w r3.0<8;8,1>:f
    Nop:
      nop
    Endif:
      endif (8) While
    While:
      while (8) Loop
      (W) mov (1) n0.0<1>:ud 0:ud {Switch}
      (W) send (8) null r9 0x3 0x02000004
      (W) wait n0.0<0;1,0>:ud)"),
            "");
}

TEST(Checker, Regions) {
  const char* copy = "mov (8) r2.0<1>:f r4.0<8;8,1>:f";
  expect_violations({
      {"R1", "more than two registers", "mov (16) r2.0<1>:f r4.0<8;4,2>:f"},
      {"R1", "need more than two registers", "mov (32) null<1>:f r4.0<0;1,0>:f"},
      {"R1", "passes r127", "mov (16) r127.0<1>:f r4.0<8;8,1>:f"},
      {"R1", "aligned to its type", copy, [](Kernel& k) { k.first().dst.offset += 2; }},
      {"R1", "null register", copy, [](Kernel& k) { k.first().src[0] = null(Type::f); }},
      {"R1", "modifier", "pln (8) r2.0<1>:f r4.0<0;1,0>:f r6.0<8;8,1>:f",
       [](Kernel& k) { k.first().src[1].negate = true; }},
      {"R4", "strided", "(W) mov (1) r2.0<1>:w r4.0<0;1,0>:f"},
      {"R11", "destination's offset", "math.inv (4) r2.0<1>:f r4.4<4;4,1>:f"},
      {"R15", "condition", "mov (8) (eq)f0.0 r2.0<1>:ud r[a0.0]<1,0>:ud"},
      {"R1", "aligned plane", "pln (8) r2.0<1>:f r4.1<0;1,0>:f r6.0<8;8,1>:f"},
      {"R2", "wider than the instruction", "mov (4) r2.0<1>:f r4.0<8;8,1>:f"},
      {"R2", "single row", copy, region({4, 8, 1})},
      {"R2", "row of one element", copy, region({1, 1, 1})},
      {"R2", "scalar's width", copy, region({0, 8, 0})},
      {"R2", "single lane", "mov (1) r2.0<1>:f r4.0<0;1,0>:f", region({1, 1, 0})},
      {"R2", "stride is 0", copy, [](Kernel& k) { k.first().dst.region.horizontal = 0; }},
      {"R3", "crosses", "mov (16) r2.0<1>:f r4.0<16;16,1>:f"},
      {"R5", "first half", "add (16) r2.0<1>:f r4.0<8;8,1>:f r2.3<0;1,0>:f"},
      {"R15", "only src0", "add (8) r2.0<1>:f r4.0<8;8,1>:f r[a0.0,0]<1,0>:f"},
      {"R15", "SIMD32", "mov (32) r2.0<1>:w r[a0.0,0]<4,1>:w"},
      {"R15", "pass the end of a0", "mov (16) r2.0<1>:f r[a0.8,0]<1,0>:f"},
  });
}

TEST(Checker, TypesAndImmediates) {
  expect_violations({
      {"R4", "not strided", "mov (8) r2.0<1>:w r4.0<8;8,1>:f"},
      {"R4", "not strided", "add (8) r2.0<1>:ub r4.0<8;8,1>:ub r5.0<8;8,1>:ub"},
      {"R4", "not aligned", "mov (8) r2.1<2>:w r4.0<8;8,1>:f"},
      {"R4", "integer and HF", "mov (8) r2.0<1>:hf r4.0<8;8,1>:w"},
      {"R6", "are mixed", "add (8) r2.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:d"},
      {"R6", "64-bit", "mov (4) r2.0<4>:hf r4.0<4;4,1>:df"},
      {"R6", "wider than SIMD8", "add (16) r2.0<1>:f r4.0<8;8,1>:f r6.0<8;8,1>:hf"},
      {"R6", "indirect", "add (8) r2.0<1>:f r[a0.0,0]<8;8,1>:f r6.0<8;8,1>:hf"},
      {"R6", "integer source", "frc (8) r2.0<1>:f r4.0<8;8,1>:d"},
      {"R7", "16-byte aligned", "mov (4) r2.1<1>:f 0x30201000:vf"},
      {"R7", "stride", "mov (8) r2.0<1>:d 0x76543210:v"},
  });
}

TEST(Checker, Operations) {
  const char* mad = "mad (8) r2.0<1>:f r4.0<2;1>:f r6.0<2;1>:f r8.0<1>:f";
  const char* multiply_low = "mul (8) acc0.0<1>:d r4.0<8;8,1>:d r5.0<16;8,2>:uw";
  expect_violations({
      {"R8", "replicated", "mad (4) r2.0<1>:df r4.0<2;1>:df r6.0<2;1>:df r8.0<1>:df",
       region(scalar_region)},
      {"R8", "source is not 16-byte", mad, [](Kernel& k) { k.first().src[1].offset += 4; }},
      {"R8", "destination is not 16-byte", "mad (1) r2.1<1>:f r4.0<0;0>:f r6.0<0;0>:f r8.0<0>:f"},
      {"R8", "this type", "mad (8) r2.0<1>:d r4.0<2;1>:d r6.0<2;1>:d r8.0<1>:d"},
      {"R8", "F only", "lrp (8) r2.0<1>:hf r4.0<2;1>:hf r6.0<2;1>:hf r8.0<1>:hf"},
      {"R8", "csel", mad, [](Kernel& k) { k.first().opcode = Opcode::csel; }},
      {"R9", "abs", "and (8) r2.0<1>:d r4.0<8;8,1>:d 1:d",
       [](Kernel& k) { k.first().src[0].absolute = true; }},
      {"R9", "float operand", "and (8) r2.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f"},
      {"R10", "no condition", "cmp (8) r2.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f"},
      {"R10", "not both", "(f0.0) sel (8) (lt)f0.0 r2.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f"},

      {"R11", "stride 1", "math.inv (4) r2.0<2>:f r4.0<4;4,1>:f"},
      {"R11", "unevenly", "math.inv (8) r2.1<1>:f r4.0<8;8,1>:f"},
      {"R11", "indirect", "math.inv (8) r2.0<1>:f r4.0<8;8,1>:f",
       [](Kernel& k) { k.first().src[0].indirect = true; }},
      {"R11", "HF is wider", "math.inv (16) r2.0<1>:hf r4.0<8;8,1>:hf"},
      {"R11", "needs F or HF", "math.sin (8) r2.0<1>:d r4.0<8;8,1>:d"},
      {"R11", "division is wider", "math.iqot (16) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d"},
      {"R11", "modifier", "math.iqot (8) r2.0<1>:d -r4.0<8;8,1>:d r6.0<8;8,1>:d"},
      {"R11", "two D or two UD", "math.iqot (8) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:ud"},
      {"R11", "together", "math.idiv (8) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d"},
      {"R12", "64-bit", "mul (4) r2.0<1>:q r4.0<4;4,1>:q r6.0<4;4,1>:q"},
      {"R12", "first factor", "mul (8) r2.0<1>:d r4.0<8;8,1>:w r6.0<8;8,1>:d"},
      {"R12", "saturation", "mul (8) (sat)r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d"},
      {"R12", "two dwords", "mul (8) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d",
       [](Kernel& k) {
         k.target.features = k.target.features.without({isa::Feature::multiply_32x32});
       }},
      {"R13", "other than src0", "add (8) r2.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f",
       [](Kernel& k) { k.first().src[1] = accumulator(Type::f); }},
      {"R13", "only eight", "addc (16) r2.0<1>:ud r4.0<8;8,1>:ud r6.0<8;8,1>:ud {AccWrEn}"},
      {"R13", "follows no", "mach (8) r2.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d {AccWrEn}"},
      {"R13", "lacks AccWrEn",
       then(multiply_low, "mach (8) r2.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d")},
      {"R13", "modifier",
       then(multiply_low, "mach (8) r2.0<1>:d r4.0<8;8,1>:d -r5.0<8;8,1>:d {AccWrEn}")},
      {"R13", "implicit accumulator",
       then(multiply_low, "(W) mach (1) r2.1<1>:d r4.0<0;1,0>:d r5.0<0;1,0>:d {AccWrEn}")},
      {"R13", "implicit accumulator", "mac (4) r2.0<2>:f r4.0<4;4,1>:f r5.0<4;4,1>:f"},
      {"R13", "accumulator source", then(multiply_low, "(W) mov (1) r2.1<1>:d acc0.0<0;1,0>:d")},
      {"R13", "another type", then(multiply_low, "mov (8) r2.0<1>:f acc0.0<8;8,1>:f")},
  });
}

TEST(Checker, FlagsAndControlFlow) {
  const char* discard = "(f0.0) halt (8) A B\nA: halt (8) B B\nB:";
  expect_violations({
      {"F1", "multiple", "mov (16|M8) r2.0<1>:f r4.0<8;8,1>:f"},
      {"F1", "end of the flag", "(f0.1) mov (16|M16) r2.0<1>:f r4.0<8;8,1>:f"},
      {"F2", "second half", "(f0.0.any32h) mov (16|M16) r2.0<1>:f r4.0<8;8,1>:f"},
      {"F4", "no beginning", "endif (8) A\nA:"},
      {"F4", "no `endif`", "if (8) A A\nA:"},
      {"F4", "JIP of `if`", "if (8) B A\nA: endif (8) B\nB:"},
      {"F4", "UIP of `if`", "if (8) A B\nA: endif (8) B\nB:"},
      {"F4", "UIP of `else`", "if (8) N A\nelse.b (8) N B\nN: nop\nA: endif (8) B\nB:"},
      {"F4", "two `else`s",
       "if (8) E A\nelse.b (8) N A\nE: else.b (8) N A\nN: nop\nA: endif (8) B\nB:"},
      {"F4", "JIP of `else`",
       "if (8) A A\nelse (8) B A\nA: endif (8) B\nB:", [](Kernel& k) { k.target.errata = {}; }},
      {"F4", "JIP of `endif`", "L: if (8) A A\nA: endif (8) B\nwhile (8) L\nB:"},
      {"F4", "forwards", "while (8) A\nA:"},
      {"F4", "UIP of `break`", "L: break (8) W B\nW: while (8) L\nB:"},
      {"F4", "innermost", "L: if (8) A A\nbreak (8) W W\nA: endif (8) W\nW: while (8) L"},
      {"F4", "innermost", "if (8) E E\nhalt (8) B B\nE: endif (8) A\nA: halt (8) B B\nB:"},
      {"F4", "jmpi", "(W) jmpi A\nA:", [](Kernel& k) { k.first().no_mask = false; }},
      {"F5", "BranchCtrl", "if (8) A A\nelse (8) A A\nA: endif (8) B\nB:"},
      {"F6", "unconditional", "(f0.0) halt (8) A A\nnop\nA:"},
      {"F7", "no predicate or header", then(discard, end_fragment),
       [](Kernel& k) { k.state.fragment.kills_pixels = true; }},
      {"F7", "does not say so", std::string("(f1.0) ") + end_fragment},
      {"F9", "NoMask", "mov (1) a0.0<1>:ud r4.0<0;1,0>:ud\nsend (8) r2 r9 0x2 a0.0"},
      {"F10", "NoDDClr", "(f0.0) mov (8) r2.0<1>:f r4.0<8;8,1>:f {NoDDClr}"},
  });
}

TEST(Checker, Messages) {
  const auto descriptor = [](uint32_t bits) -> Change {
    return [=](Kernel& k) { k.first().message.descriptor = bits; };
  };
  const char* sample = "send (8) r2 r9 0x2 0x04420001";
  expect_violations({
      {"S1", "empty", sample, descriptor(0x00420001)},
      {"S1", "second payload", "sends (8) null r2 null 0x4C 0x02026E01"},
      {"S1", "goes nowhere", "send (8) null r9 0x2 0x04420001"},
      {"S1", "passes r127", "send (8) r126 r9 0x2 0x04420001"},
      {"S1", "not a known", "send (8) r2 r9 0x2 0x0442F001"},
      {"S1", "length or header", "send (8) r2 r9 0xC 0x04106E01"},
      {"S1", "what the unit returns", "send (8) r2 r9 0xC 0x02206E01"},
      {"S1", "one to four results", "send (8) r2 r9 0x2 0x04520001"},
      {"S1", "no component", "send (8) null r9 0xC 0x02006F01"},
      {"S1", "one to four coordinates", "send (8) r2 r9 0xC 0x0A415001"},
      {"S1", "has no response", "sendc (8) r2 r9 0x5 0x08131400"},
      {"S2", "does not end", end_compute, [](Kernel& k) { k.first().end_of_thread = false; }},
      {"S2", "lacks EOT", "send (8) null r9 0x7 0x02000010"},
      {"S2", "illegal", "illegal"},
      {"S2", "has a destination", "send (8) r2 r127 0x27 0x02000010 {EOT}"},
      {"S2", "r112-r127", "send (8) null r2 0x27 0x02000010 {EOT}"},
      {"S2", "r112-r127", "sends (8) null r112 r2 0x126 0x02080017 {EOT}"},
      {"S2", "wrong unit", end_compute, [](Kernel& k) { k.state.stage = Stage::vertex; }},
      {"S2", "ends on a read", "send (8) null r112 0x26 0x02180018 {EOT}"},
      {"S2", "last render target", "sendc (8) null r112 0x25 0x08030400 {EOT}"},
      {"S2", "inside control flow",
       fmt::format("if (8) A A\n{0}\nA: endif (8) B\nB: {0}", end_compute)},
      {"S3", "payloads overlap", "sends (16) null r2 r3 0x8C 0x04025E01"},
      {"S3", "reaches r127", "send (8) r124 r124 0x2 0x04420001"},
      {"S4", "11 registers", "send (16) r2 r20 0x2 0x18846001"},
      {"S4", "gradients", "send (16) r2 r20 0x2 0x0C844001"},
      {"S4", "number of parameters", "send (8) r2 r9 0x2 0x024A0001"},
      {"S4", "more lanes", "send (16) r2 r9 0x2 0x04420001"},
      {"S5", "needs a header", "send (8) r2 r9 0x2 0x04428001"},
      {"S6", "one register", "send (8) r2 r9 0x2 0x04120001"},
      {"S7", "header", "send (8) null r112 0x26 0x0A000017 {EOT}"},
      {"S7", "1 to 8", "send (8) null r112 0x26 0x14080017 {EOT}"},
      {"S8", "other lanes", "sendc (16) null r112 0x25 0x08031400 {EOT}"},
      {"S8", "disagrees", "sendc (8) null r112 0x25 0x0A031400 {EOT}"},
      {"S8", "stencil", "sendc (16) null r112 0x25 0x12031000 {EOT}",
       [](Kernel& k) { k.state.fragment.writes_stencil = true; }},
      {"S9", "more lanes", "send (16) r2 r9 0xC 0x04415001"},
      {"S9", "other lanes", "send (8|M8) r2 r9 0xC 0x04415001"},
      {"S9", "needs a surface", "send (8) r2 r9 0xC 0x044150FE"},
      {"S9", "consecutive", "send (8) null r9 0xC 0x04026D01"},
      {"S9", "no shared memory", "send (8) r2 r9 0xC 0x02106EFE",
       [](Kernel& k) { k.state.compute.shared_bytes = 0; }},
      {"S10", "lacks NoMask", "send (8) null r9 0x3 0x02000004"},
      {"S10", "not followed", "(W) send (8) null r9 0x3 0x02000004"},
      {"S10", "does not enable", then("(W) send (8) null r9 0x3 0x02000004", end_vertex)},
      {"S11", "commit", "(W) send (8) null r0 0xA 0x0209C000"},
      {"S12", "passes the end", "send (8) r2 r0 0xA 0x021D0020"},
  });
}

TEST(Checker, Errata) {
  expect_violations({
      {"W1", "not read",
       "cmp (8) (lt)f1.0 r2.0<1>:f r4.0<8;8,1>:f 0.0:f\n(f0.0) mov (8) r2.0<1>:f 0.0:f"},
      {"W2", "neither", end_fragment, [](Kernel& k) { k.state.fragment.attribute_count = 0; }},
      {"W3", "two registers",
       "math.pow (8) r2.0<1>:f r4.0<8;8,1>:f 2.0:f\nmov (16) r6.0<1>:f 0.0:f"},
      {"W4", "Switch", "(W) mov (1) cr0.0<1>:ud 0:ud",
       [](Kernel& k) { k.first().switch_thread = false; }},
      {"W14", "n0.0", "(W) send (8) null r9 0x3 0x02000004\n(W) wait n0.0<0;1,0>:ud"},
  });
}

// In each case some path skips the read of the flag. A read just before the end is on every path.
TEST(Checker, FollowsFlagsAlongEveryPath) {
  const char* write = "cmp (8) (lt)f1.0 r2.0<1>:f r4.0<8;8,1>:f 0.0:f";
  const char* read = "(f1.0) mov (8) r2.0<1>:f 0.0:f";
  for (const char* shape : {
           "{0}\n(f0.0) if (8) E E\n{1}\nE: endif (8) N\nN: nop",
           "(f0.0) if (8) O E\n{0}\nelse.b (8) J E\nO: {1}\nJ: nop\nE: endif (8) N\nN: nop",
           "L: {0}\n(f0.0) break (8) W W\n{1}\nW: while (8) L",
           "L: (f0.0) halt (8) W T\n{0}\nW: (f0.0) while (8) L\n{1}\nhalt (8) T T\nT: nop",
           "{0}\n(f1.1) mov (8) r2.0<1>:f 0.0:f",
       }) {
    const std::string text = fmt::format(fmt::runtime(shape), write, read);
    EXPECT_THAT(violations_of(text), testing::StartsWith("rule W1")) << text;
    EXPECT_EQ(violations_of(then(text, read)), "") << text;
  }
}

TEST(Checker, KeepsOverlappingMessagesFromTheLastRegisterOnlyWhereNeeded) {
  EXPECT_EQ(
      violations_of("send.smpl (8) r124 r124 null 0x0 0x04420001 {$1}\n(W) sync.nop null {$1.dst}",
                    {}, *isa::find_target("tgl")),
      "");
  EXPECT_EQ(
      violations_of("send (8) r124 r124 0x2 0x04420001 {NoPreempt}", {}, *isa::find_target("icl")),
      "");
}

// A change that also makes the kernel one of another stage.
Change as(Stage stage, const std::function<void(LaunchState&)>& change) {
  return [=](Kernel& k) {
    k.state.stage = stage;
    k.state.start_register = {};
    k.state.geometry.includes_vertex_handles = true;
    change(k.state);
    k.state.enable_width(isa::default_target(), 8);
  };
}

TEST(Checker, TessellationAndGeometryState) {
  using enum Stage;
  for (const Stage stage : {tess_control, tess_evaluation, geometry})
    EXPECT_EQ(violations_of(end_vertex, as(stage, [](auto&) {})), "");
  expect_violations({
      {"L1", "threads for a patch", end_vertex,
       as(tess_control, [](auto& s) { s.tess_control.instances = 5; })},
      {"L1", "number of input vertices", end_vertex,
       as(tess_control, [](auto& s) { s.tess_control.most_input_vertices = 33; })},
      {"L1", "no register of primitive ids", end_vertex,
       as(tess_control, [](auto& s) { s.tess_control.includes_primitive_id = true; })},
      {"L1", "size of the URB entry", end_vertex,
       as(tess_control, [](auto& s) { s.tess_control.entry_size = 513; })},
      {"L1", "read offset or length", end_vertex,
       as(tess_evaluation, [](auto& s) { s.tess_evaluation.read_length = 33; })},
      {"L1", "suit its domain", end_vertex,
       as(tess_evaluation, [](auto& s) { s.tess_evaluation.domain = Domain::isolines; })},
      {"L1", "third coordinate", end_vertex,
       as(tess_evaluation,
          [](auto& s) { s.tess_evaluation = {.domain = Domain::quads, .computes_w = true}; })},
      {"L1", "invocations", end_vertex, as(geometry, [](auto& s) { s.geometry.invocations = 33; })},
      {"L1", "vertex handles", end_vertex, as(geometry, [](auto& s) { s.geometry = {}; })},
      {"L1", "size of a vertex", end_vertex,
       as(geometry, [](auto& s) { s.geometry.vertex_size = 32; })},
      {"L1", "only points", end_vertex,
       as(geometry,
          [](auto& s) {
            s.geometry = {.control_data = ControlData::streams, .control_data_size = 1};
          })},
      {"L1", "smaller than the outputs", end_vertex,
       as(geometry, [](auto& s) { s.geometry = {.has_static_count = true, .static_count = 3}; })},
      {"S7", "no URB entry", "send (8) r2 r9 0x6 0x02180008"},
  });
}

TEST(Checker, LaunchState) {
  expect_violations({
      {"L1", "this width", end_compute, [](Kernel& k) { k.simd = 16; }},
      {"L1", "start register", end_vertex, [](Kernel& k) { k.state.start_register[0] = 1; }},
      {"L1", "passes r127", end_compute,
       [](Kernel& k) { k.state.compute.per_thread_registers = 128; }},
      {"L1", "push constants", end_compute, [](Kernel& k) { k.state.push_registers = 65; }},
      {"L1", "scratch size", end_compute, [](Kernel& k) { k.state.scratch_bytes = 3072; }},
      {"L1", "number of threads", end_compute,
       [](Kernel& k) { k.state.compute.threads_per_group = 64; }},
      {"L1", "shared memory size", end_compute,
       [](Kernel& k) { k.state.compute.shared_bytes = 512; }},
      {"L1", "are SIMD8", end_vertex,
       [](Kernel& k) { k.state.enable_width(isa::default_target(), k.simd = 16); }},
      {"L1", "vertex attributes", end_vertex, [](Kernel& k) { k.state.vertex.read_length = 16; }},
      {"L1", "smaller than the inputs", end_vertex,
       [](Kernel& k) { k.state.vertex.read_length = 3; }},
      {"L1", "end of the entry", "send (8) null r112 0x26 0x0A080047 {EOT}"},
      {"L1", "read length", end_fragment, [](Kernel& k) { k.state.fragment.read_length = 0; }},
      {"L1", "pixel interpolator", then("send (8) r2 r9 0xB 0x02202000", end_fragment)},
      {"L1", "binding table", "send (8) r2 r9 0x2 0x04420002"},
      {"L1", "writes memory", "send (8) null r9 0xC 0x04026E01",
       [](Kernel& k) { k.state.writes_memory = false; }},
  });
}

TEST(Checker, Broadwell) {
  const Change on_bdw = [](Kernel& k) { k.target = *isa::find_target("bdw"); };
  expect_violations({
      {"R8", "`csel` does not work",
       "csel (8) (lt)f0.0 r2.0<1>:f r3.0<2;1>:f r4.0<2;1>:f r5.0<1>:f", on_bdw},
      {"R17", "two registers", "mov (8) r2.1<1>:f r4.0<8;8,1>:f", on_bdw},
      {"R17", "its halves", "mov (4) r2.1<1>:f r4.0<4;1,0>:f", on_bdw},
      {"S3", "cannot split", "sends (8) r2 r10 r12 0x42 0x02420001", on_bdw},
      {"S4", "lacks the message", "send (8) r2 r10 0x2 0x04438001", on_bdw},
      {"S9", "needs a header", "send (8) r2 r10 0xC 0x04415001", on_bdw},
  });
}

// iga64 knows nothing older than Haswell, so the kernel changes its target afterwards.
Change moved_to(std::string_view target, const Change& change = {}) {
  return [=](Kernel& k) {
    k.target = *isa::find_target(target);
    if (change) change(k);
  };
}

TEST(Checker, HaswellAndIvyBridge) {
  const Change in_align16 = [](Kernel& k) { k.first().align16 = true; };
  expect_violations(
      {
          {"R11", "an immediate", "math.pow (8) r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f",
           [](Kernel& k) { k.first().src[1] = imm_f(2); }},
          {"R13", "no accumulator", "mach (8|M8) r2.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:d {AccWrEn}",
           moved_to("ivb")},
          {"R19", "wider than SIMD16", "mov (32) r2.0<1>:w r4.0<16;16,1>:w"},
          {"R19", "`bfi`", "bfi1 (16) r2.0<1>:ud r4.0<8;8,1>:ud r6.0<8;8,1>:ud"},
          {"R19", "three-source", "mad (16) r2.0<1>:f r4.0<2;1>:f r6.0<2;1>:f r8.0<1>:f",
           moved_to("ivb")},
          {"R19", "to a register", "cmp (16) (lt)f0.0 r2.0<1>:f r4.0<8;8,1>:f r6.0<8;8,1>:f",
           moved_to("ivb")},
          {"R19", "Align16", "mov (16) r2.0<1>:f r4.0<4;4,1>:f", moved_to("ivb", in_align16)},
          {"R20", "one register", "mov (16) r2.0<1>:d r4.0<16;16,1>:ub"},
          {"R22", "fewer than four", "mov (2) r2.0<1>:f r4.0<2;2,1>:f", in_align16},
          {"R22", "narrower than a dword", "mov (8) r2.0<1>:f r4.0<4;4,1>:w", in_align16},
          {"W9", "lacks Switch", "cmp (8) (lt)f0.0 null<1>:f r4.0<8;8,1>:f r6.0<8;8,1>:f",
           [](Kernel& k) { k.first().switch_thread = false; }},
      },
      "hsw");
}

TEST(Checker, SandyBridgeAndOlder) {
  const std::string copy = "mov (8) r2.0<1>:f r4.0<8;8,1>:f";
  expect_violations(
      {
          {"F1", "no f1", "mov (1) f1.0<1>:uw r2.0<0;1,0>:uw", moved_to("snb")},
          {"R11", "ignores modifiers", "math.inv (8) r2.0<1>:f r4.0<8;8,1>:f",
           moved_to("snb", [](Kernel& k) { k.first().src[0].negate = true; })},
          {"R12", "not the first factor", "mul (8) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:w",
           moved_to("snb")},
          {"R18", "`pln`", "pln (8) r2.0<1>:f r4.0<0;1,0>:f r7.0<8;8,1>:f", moved_to("snb")},
          {"R18", "odd one", "mov (16) r3.0<1>:f r6.0<8;8,1>:f", moved_to("ilk")},
          {"R19", "`math`", "math.inv (16) r2.0<1>:f r4.0<8;8,1>:f", moved_to("snb")},
          {"R21", "no condition", "sel (8) (lt)f0.0 r2.0<1>:f r4.0<8;8,1>:f r6.0<8;8,1>:f",
           moved_to("ilk")},
          {"R21", "increment", "rnde (8) r2.0<1>:f r4.0<8;8,1>:f", moved_to("g45")},
          {"S16", "is read", copy, moved_to("snb", [](Kernel& k) { k.first().src[0] = mrf(1); })},
          {"S16", "last message register", copy,
           moved_to("ilk", [](Kernel& k) { k.first().dst = mrf(16); })},
      },
      "hsw");
}

TEST(Checker, IceLake) {
  expect_violations(
      {
          {"R12", "two dwords", "mul (8) r2.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:d"},
          {"R12", "two dwords", "mad (8) r2.0<1>:d r3.0<8;1>:d r4.0<8;1>:d r5.0<1>:d"},
          {"R16", "byte", "add (8) r2.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:ub"},
          {"R8", "src2", "mad (4) r2.0<1>:f r3.0<4;1>:f r4.0<4;1>:f r5.4<1>:f"},
          {"W16", "overlaps", "send (8) r8 r9 0x2 0x04420001"},
          {"W16", "from r2", "send (8) r8 r2 0x2 0x04420001"},
          {"W6", "four registers", end_vertex,
           [](Kernel& k) { k.state.stage = Stage::tess_evaluation; }},
      },
      "icl");
}

// Each case is legal with its scoreboard wait, and breaks the rule without it.
TEST(Checker, FindsEachMissingDependency) {
  const char* write = "mov (8) r2.0<1>:f 1.0:f\n";
  const char* sample = "send.smpl (8) r2 r10 null 0x0 0x04420001 {$1}\n";
  const char* read = "mov (8) r20.0<1>:f r2.0<8;8,1>:f {}";
  const struct {
    const char *rule, *before, *instruction, *wait;
  } cases[] = {
      {"D1", write, read, "{@1}"},
      {"D1", write, "math.inv (8) r2.0<1>:f r9.0<8;8,1>:f {{{}$0}}", "@1,"},
      {"D1", "mov (8) r9.0<1>:f r2.0<8;8,1>:f\n", "math.inv (8) r2.0<1>:f r8.0<8;8,1>:f {{{}$0}}",
       "@1,"},
      {"D2", sample, read, "{$1.dst}"},
      {"D2", sample, "mov (8) r5.0<1>:f 0.0:f {}", "{$1.dst}"},
      {"D2", sample, "mov (8) r11.0<1>:f 0.0:f {}", "{$1.src}"},
      // The wait is skipped when its branch is.
      {"D2", sample,
       "(f0.0) if (8) E E\nmov (8) r9.0<1>:f r2.0<8;8,1>:f {{$1.dst}}\nE: endif (8) N\nN: mov (8) "
       "r20.0<1>:f r2.0<8;8,1>:f {}",
       "{$1.dst}"},
      // The hazard is carried by the loop's back edge.
      {"D1", "L: ",
       "mov (8) r9.0<1>:f r2.0<8;8,1>:f {}\nmov (8) r2.0<1>:f 1.0:f\n(f0.0) while (8) L", "{@2}"},
  };
  const isa::Target& tgl = *isa::find_target("tgl");
  for (const auto& [rule, before, instruction, wait] : cases) {
    const auto text = [&](const char* annotation) {
      return before + fmt::format(fmt::runtime(instruction), annotation);
    };
    EXPECT_EQ(violations_of(text(wait), {}, tgl), "");
    EXPECT_THAT(violations_of(text(""), {}, tgl), testing::StartsWith(fmt::format("rule {}", rule)))
        << text("");
  }
}

// Intel's own tools write no wait for a descriptor in a0.
TEST(Checker, NeedsNoWaitForADescriptor) {
  EXPECT_EQ(violations_of("(W) mov (1) a0.1<1>:ud 0x2:ud\n"
                          "send.smpl (8) r2 r10 null a0.1 0x04420001 {$1}",
                          {}, *isa::find_target("tgl")),
            "");
}

TEST(Checker, TigerLake) {
  expect_violations(
      {
          {"D1", "distance 1", "(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT}"},
          {"D2", "no token", "math.inv (8) r2.0<1>:f r3.0<8;8,1>:f"},
          {"F11", "NoMask",
           "(f0.0) if (8) E E\n(W) send.dc1 (1) r2 r4 null 0x0 0x02106E01 {$0}\nE: endif (8) N\nN: "
           "nop"},
          {"R12", "modifier", "mul (8) r2.0<1>:d -r3.0<8;8,1>:d r4.0<8;8,1>:w"},
          {"W7", "accumulator", "mul (8) acc0.0<1>:ud r3.0<8;8,1>:ud r4.0<16;8,2>:uw"},
          {"R15", "accumulator", "mov (8) acc0.0<1>:f r[a0.0]<8;8,1>:f"},
          {"W15", "`nop`", "(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT,@1}"},
          {"W8", "first instruction", "mov (4) r2.0<1>:f 0.0:f"},
      },
      "tgl");
}

}  // namespace
}  // namespace genslc::gen

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "isa/gen/assembler.h"
#include "isa/gen/disassembler.h"
#include "isa/gen/messages.h"
#include "isa/tests/iga.h"
#include "isa/tests/registers.h"

namespace genslc::gen {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const isa::Target& skl = isa::default_target();

// Every opcode and every way to write an operand, spelled as our disassembler spells them.
constexpr std::string_view sampler_of_everything = R"(
L0:
mov (8|M0) r2.0<1>:f r3.0<8;8,1>:f
mov (16|M16) (sat)r2.0<1>:f -(abs)r3.7<0;1,0>:f
mov (8|M0) r2.0<1>:f 1.5:f
mov (8|M0) r2.0<1>:f -0.0:f
mov (8|M0) r2.0<1>:f 1e-10:f
mov (8|M0) r2.0<1>:f 1e+20:f
mov (8|M0) r2.0<1>:f 0x7FC00001:f
mov (8|M0) r2.0<1>:f 0x1:f
mov (8|M0) r2.0<1>:w -2:w
mov (8|M0) r2.0<1>:hf 0x3C00:hf
mov (8|M0) r2.0<1>:df 0.1:df
mov (8|M0) r2.0<1>:q -5000000000:q
mov (4|M4) r2.4<1>:f 0x30201000:vf
mov (8|M0) r2.0<1>:uw 0x76543210:uv
mov (8|M8) r2.1<4>:ub r3.0<16;8,2>:uw
mov (8|M0) r2.0<1>:f r[a0.0,32]<1,0>:f
mov (8|M0) r[a0.2,-32]<1>:f r[a0.1,-4]<8;8,1>:f
(W) mov (1|M0) f1.1<1>:uw r1.14<0;1,0>:uw
(W&~f1.1.any16h) mov (1|M0) r2.0<1>:ud sr0.3<0;1,0>:ud
(W) fbl (1|M0) r2.0<1>:ud ce<0;1,0>:ud
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:ud {Switch}
(f0.1) sel (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud 0x7:ud
sel (8|M0) (ge)f0.0 r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f
not (8|M0) r2.0<1>:d r3.0<1;1,0>:d
and (8|M0) (ne)f1.0 null<1>:d ~r3.0<8;8,1>:d r4.0<8;8,1>:d
xor (8|M0) r2.0<1>:d r3.0<8;8,1>:d -1:d
shr (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud 0x1:ud
shl (8|M0) r2.0<1>:d r3.0<8;8,1>:d 1:d
asr (8|M0) r2.0<1>:d r3.0<8;8,1>:d 1:d
cmp (16|M0) (lt)f0.0 null<1>:f r3.0<8;8,1>:f 0.0:f
cmpn (8|M0) (ge)f0.0 r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f
csel (8|M0) (ne)f0.0 r2.0<1>:f r3.0<2;1>:f r4.0<2;1>:f r5.0<1>:f
bfrev (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud
bfe (8|M0) r2.0<1>:d r3.1<0;0>:d r4.0<2;1>:d r5.0<1>:d
bfi1 (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud
bfi2 (8|M0) r2.0<1>:ud r3.0<2;1>:ud r4.0<2;1>:ud r5.0<1>:ud
add (8|M0) r2.0<1>:d r3.0<8;8,1>:d -4096:d
avg (8|M0) r2.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:d
mul (8|M0) acc0.0<1>:ud r3.0<8;8,1>:ud r4.0<16;8,2>:uw
mach (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud {AccWrEn}
mac (8|M0) r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f
addc (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud {AccWrEn}
subb (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud {AccWrEn}
frc (8|M0) r2.0<1>:f r3.0<8;8,1>:f
rndu (8|M0) r2.0<1>:f r3.0<8;8,1>:f
rndd (8|M0) r2.0<1>:f r3.0<8;8,1>:f
rnde (8|M0) r2.0<1>:f r3.0<8;8,1>:f
rndz (8|M0) r2.0<1>:f r3.0<8;8,1>:f
lzd (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud
fbh (8|M0) r2.0<1>:ud r3.0<8;8,1>:d
cbit (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud
dp4 (8|M0) r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f
line (8|M0) r2.0<1>:f r3.0<0;1,0>:f r4.0<8;8,1>:f
pln (16|M0) r124.0<1>:f r4.4<0;1,0>:f r8.0<8;8,1>:f
mad (16|M0) (sat)r26.0<1>:f -r22.0<2;1>:f r2.4<0;0>:f (abs)r5.0<1>:f
(W) mad (1|M0) r26.5<1>:f r22.1<0;0>:f r2.4<0;0>:f r5.7<0>:f
mad (8|M0) r26.0<1>:hf r22.0<2;1>:hf r2.4<0;0>:hf r5.0<1>:hf
mad (8|M0) r26.0<1>:df r22.0<2;1>:df r2.0<2;1>:df r6.0<1>:df
lrp (8|M0) r2.0<1>:f r3.0<2;1>:f r4.0<2;1>:f r5.0<1>:f
math.rsqt (16|M0) r2.0<1>:f r4.0<8;8,1>:f
math.pow (8|M0) r2.0<1>:f r3.0<8;8,1>:f 2.5:f
math.irem (8|M0) r2.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:d
(f0.0) if (16|M0) L70 L70
else.b (16|M0) L70 L70
endif (32|M0) L70
(~f0.0) break (8|M0) L70 L70
cont (8|M0) L70 L70
(f0.0) while (8|M0) L0
(~f1.0.any4h) halt (16|M0) L70 L70
(W) jmpi L70
L70:
nop
(W) wait n0.0<0;1,0>:ud
send (16|M0) r2:f r20 0x2 0x08840001
send (8|M0) r2:uw r20 0x2 a0.0
sends (8|M0) null:ud r34 r36 0x10C 0x04035001
sendc (8|M0) null:ud r124 0x5 0x08031000
sendsc (16|M0) null:ud r112 r120 0x1A5 0x04031000 {EOT}
)";

constexpr std::string_view new_on_icl = R"(
mov (8|M0) r2.0<1>:f 1.5:f
mov (8|M0) r2.0<1>:f 0x30201000:vf
mov (8|M0) r2.0<1>:uw 0x76543210:v
mov (8|M0) r2.0<2>:hf r3.0<8;8,1>:f
mov (8|M0) r2.0<1>:ud r[a0.1,-4]<1,0>:ud
rol (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud 0x3:uw
ror (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud
mad (16|M16) (sat)r20.0<1>:f -r4.3<0;0>:f (abs)r2.0<8;1>:f r4.0<0>:f
mad (8|M0) r20.0<1>:d r4.0<8;1>:d r2.0<8;1>:d -3:w
mad (8|M0) r20.0<1>:ud 0x7:uw r2.0<8;1>:ud r3.1<2>:uw
(W) mad (1|M0) r20.2<1>:f r4.3<0;0>:f r2.0<0;0>:f r4.7<0>:f
csel (8|M0) (lt)f1.0 r20.0<1>:f r4.0<8;1>:f r2.0<8;1>:f -r5.0<1>:f
bfe (8|M0) r20.0<1>:d r4.0<8;1>:d r2.0<8;1>:d r5.0<1>:d
)";

constexpr std::string_view new_on_tgl = R"(
L0:
mov (8|M0) r[a0.1,6]<1>:ud 0x3:ud {@7}
add (16|M0) (ge)f1.1 r2.0<1>:f -r3.0<8;8,1>:f (abs)r4.1<0;1,0>:f {@1,$15.dst}
mach (8|M0) r2.0<1>:ud r3.0<8;8,1>:ud r4.0<8;8,1>:ud {AccWrEn,$2.src}
math.inv (16|M0) r22.0<1>:f r20.0<8;8,1>:f {@1,$3}
math.iqot (8|M0) r22.0<1>:d r20.0<8;8,1>:d r21.0<8;8,1>:d {$4}
(W) sync.nop null {$3.dst}
sync.allrd null
(W) sync.bar null
(f0.0) if (16|M0) L10 L10
(f0.1) break (16|M0) L10 L11
L10:
endif (16|M0) L11
L11:
while (16|M0) L0
(W) jmpi L13
L13:
nop
send.smpl (16|M0) r30 r2 r4 0x80 0x04820001 {$1}
send.dc1 (8|M0) null r2 null 0x0 a0.0 {@2,$0}
send.smpl (16|M0) r30 r2 r4 a0.2 0x04820001 {$1}
sendc.rc (16|M0) null r112 r116 0xFFFFF100 0x08031000 {EOT,@1}
)";

std::string text_of(const Listing& listing) {
  std::string text;
  for (const Instruction& in : listing.instructions) text += to_string(in, listing.encoding) + '\n';
  return text;
}

std::string without_labels(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::string result;
  for (std::string line; std::getline(lines, line);)
    if (!line.empty() && line.back() != ':') result += line + '\n';
  return result;
}

std::string round_trip(const Instruction& instruction) {
  return to_string(
      decode(skl, assemble(skl, {&instruction, 1}, Compaction::off)).instructions.at(0));
}

TEST(InstructionFormat, DecodesWhatIgaAssembles) {
  EXPECT_EQ(text_of(decode(skl, run_iga(sampler_of_everything).bytes)),
            without_labels(sampler_of_everything));
}

TEST(InstructionFormat, GivesTheSameBytesAsIga) {
  const std::vector<uint8_t> theirs = run_iga(sampler_of_everything).bytes;
  EXPECT_EQ(assemble(skl, decode(skl, theirs).instructions, Compaction::off), theirs);
}

TEST(InstructionFormat, CompactedTextAssemblesToTheSameBytesWithoutWarnings) {
  const std::vector<uint8_t> native = run_iga(sampler_of_everything).bytes;
  const std::vector<uint8_t> ours = assemble(skl, decode(skl, native).instructions);
  EXPECT_LT(ours.size(), native.size());
  const IgaOutput theirs = run_iga(disassemble(decode(skl, ours)));
  EXPECT_EQ(theirs.warnings, "");
  EXPECT_EQ(theirs.bytes, ours);
}

TEST(InstructionFormat, AgreesWithIgaOnLaterTargets) {
  for (const auto& [name, text] :
       {std::pair("icl", new_on_icl), {"tgl", new_on_icl}, {"tgl", new_on_tgl}}) {
    const isa::Target& target = *isa::find_target(name);
    const std::vector<uint8_t> theirs = run_iga(text, "", target).bytes;
    const Listing listing = decode(target, theirs);
    EXPECT_EQ(text_of(listing), without_labels(text));
    EXPECT_EQ(assemble(target, listing.instructions, Compaction::off), theirs) << text;
  }
}

std::vector<Instruction> random_arithmetic(unsigned count) {
  std::mt19937 random(1);
  const auto pick = [&]<class T>(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto source = [&](Type type) {
    const Operand whole = grf(random() % 126, type);
    return pick({whole, whole, whole, -whole, whole.element(random() % 8)});
  };
  std::vector<Instruction> instructions;
  while (instructions.size() < count) {
    const Opcode opcode = pick({Opcode::add, Opcode::mul, Opcode::mov, Opcode::mad});
    const Type type = opcode == Opcode::mad ? Type::f : pick({Type::f, Type::d, Type::ud});
    Instruction in = alu(opcode, pick({8, 16}), grf(random() % 126, type), source(type),
                         source(type), source(type));
    if (opcode == Opcode::add && type == Type::d) in.src[1] = imm_d(int(random() % 10000) - 5000);
    if (opcode == Opcode::mul && type == Type::f && random() % 2 == 0)
      in.src[1] = imm_f(static_cast<float>(random() % 40) / 4);
    in.no_mask = random() % 4 == 0;
    in.saturate = random() % 4 == 0;
    instructions.push_back(in);
  }
  return instructions;
}

TEST(Compaction, AgreesWithIgaAndChangesNoInstruction) {
  const std::vector<Instruction> instructions = random_arithmetic(2000);
  for (const char* name : {"skl", "icl", "tgl"}) {
    const isa::Target& target = *isa::find_target(name);
    const Listing native = decode(target, assemble(target, instructions, Compaction::off));
    const std::vector<uint8_t> compacted = assemble(target, instructions);
    EXPECT_TRUE(compacted == run_iga(disassemble(native), "-Xautocompact", target).bytes) << name;

    Listing expanded = decode(target, compacted);
    EXPECT_GT(
        std::ranges::count_if(expanded.instructions, [](const auto& in) { return in.compacted; }),
        400);
    for (Instruction& in : expanded.instructions) in.compacted = false;
    EXPECT_EQ(text_of(expanded), text_of(native));
  }
}

TEST(Compaction, RespellsConstantsThatThenFit) {
  const Instruction moves[] = {mov(8, grf(2), imm_f(0)), mov(8, grf(2, Type::d), imm_d(-3)),
                               mov(8, grf(2), imm_f(1))};
  EXPECT_EQ(text_of(decode(skl, assemble(skl, moves))),
            "mov (8|M0) r2.0<1>:ud 0x0:ud {Compacted}\n"
            "mov (8|M0) r2.0<1>:ud 0xFFFFFFFD:ud {Compacted}\n"
            "mov (8|M0) r2.0<1>:f 1.0:f\n");
}

TEST(InstructionFormat, FitsRegionsToTheInstruction) {
  EXPECT_EQ(round_trip(mov(4, grf(2), grf(3))), "mov (4|M0) r2.0<1>:f r3.0<4;4,1>:f");
  EXPECT_EQ(round_trip(mov(1, grf(2).element(3), grf(3))), "mov (1|M0) r2.3<1>:f r3.0<0;1,0>:f");
  EXPECT_EQ(round_trip(mov(8, grf(2, Type::w).strided(2), grf(3, Type::df))),
            "mov (8|M0) r2.0<2>:w r3.0<4;4,1>:df");
}

TEST(InstructionFormat, KeepsAlign16Swizzles) {
  Instruction derivative =
      alu(Opcode::add, 8, grf(2), -grf(3).with({4, 4, 1}), grf(3).with({4, 4, 1}));
  derivative.align16 = true;
  derivative.swizzle[0] = 0b01'00'01'00;
  derivative.swizzle[1] = 0b11'10'11'10;
  EXPECT_EQ(round_trip(derivative),
            "add (8|M0) r2.0<1>:f -r3.0<4>.xyxy:f r3.0<4>.zwzw:f {Align16}");
}

TEST(InstructionFormat, RefusesWhatHasNoEncoding) {
  const Instruction impossible[] = {
      alu(Opcode::add, 8, grf(2), imm_f(1), grf(3)),
      alu(Opcode::add, 8, grf(2, Type::q), grf(4, Type::q), immediate(Type::q, 1)),
      mov(8, grf(2, Type::b), immediate(Type::b, 1)),
      mov(3, grf(2), grf(3)),
      mov(8, grf(2), grf(3).with({3, 1, 0})),
      mov(8, grf(2), indirect(0, 512, Type::f, per_channel_region)),
      alu(Opcode::mad, 8, grf(2), grf(3), grf(4), imm_f(2)),
      alu(Opcode::mad, 8, null(Type::f), grf(3), grf(4), grf(5)),
      alu(Opcode::mad, 8, grf(2), grf(3), grf(4).strided(2), grf(6)),
      send(8, ThreadEnd{}.encode(isa::default_target()), null(), grf(127).plus_bytes(4)),
      branch(Opcode::endif, 8, 2),
  };
  for (const Instruction& in : impossible)
    EXPECT_THROW(assemble(skl, {&in, 1}), EncodingError) << to_string(in);
}

void expect_undecodable(const std::vector<uint8_t>& bytes, const char* problem) {
  EXPECT_THAT([&] { decode(skl, bytes); }, ThrowsMessage<EncodingError>(HasSubstr(problem)));
}

TEST(Decoding, NamesWhatIsWrongWithTheBytes) {
  const auto patched = [](std::string_view text, unsigned byte, uint8_t flip) {
    std::vector<uint8_t> bytes = run_iga(text).bytes;
    bytes.at(byte) ^= flip;
    return bytes;
  };
  expect_undecodable(std::vector<uint8_t>(12), "truncated");
  expect_undecodable(patched("nop", 0, 1), "unsupported opcode");
  expect_undecodable(patched("mov (8) r2.0<1>:w 5:w", 15, 1), "both halves (R7)");
  expect_undecodable(patched("add (8) r2.0<1>:d r3.0<8;8,1>:d 5:d", 5, 4),
                     "not the last source (R7)");
  expect_undecodable(patched("mad (8) r2.0<1>:f r3.0<2;1>:f r4.0<2;1>:f r5.0<1>:f", 1, 1),
                     "Align1 (R8)");
  expect_undecodable(patched("endif (8) L\nL: nop", 12, 8), "(F3)");
}

TEST(Decoding, AnyBytesDecodeOrThrow) {
  const std::vector<uint8_t> valid = run_iga(sampler_of_everything).bytes;
  std::mt19937 random(2);
  unsigned refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<uint8_t> bytes = valid;
    bytes[random() % bytes.size()] = random();
    try {
      EXPECT_NE(disassemble(decode(skl, bytes)), "");
    } catch (const EncodingError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 10u);
}

TEST(Decoding, FindsTheEndOfAKernelInMemory) {
  std::vector<uint8_t> memory = run_iga("nop\nsend (8) null r127 0x27 0x02000010 {EOT}").bytes;
  memory.resize(200, 0xFF);
  EXPECT_EQ(kernel_size(skl, memory), 32u);
}

TEST(Targets, AreFoundByName) {
  EXPECT_TRUE(isa::find_target("skl")->has(isa::Feature::split_send));
  EXPECT_FALSE(isa::find_target("bdw")->has(isa::Feature::split_send));
  EXPECT_EQ(isa::find_target("rdna"), nullptr);
}

}  // namespace
}  // namespace genslc::gen

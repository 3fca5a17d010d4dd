// Many SPIR-V instructions let an operand differ in size from the result. These tests generate a
// module for each combination, run it on the simulator, and compare the results with plain C++ that
// shares no code with the compiler.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

struct Scalar {
  char kind;  // 'i' is signed, 'u' unsigned and 'f' floating.
  unsigned bits;

  std::string id() const { return fmt::format("%{}{}", kind, bits); }
  uint64_t mask() const { return ~uint64_t{0} >> (64 - bits); }
  int fraction_bits() const { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }
  int bias() const { return bits == 16 ? 15 : bits == 32 ? 127 : 1023; }
};

constexpr Scalar integers[] = {{'i', 8}, {'i', 16}, {'i', 32}, {'i', 64},
                               {'u', 8}, {'u', 16}, {'u', 32}, {'u', 64}};
constexpr auto unsigneds = std::span(integers).last(4);
constexpr Scalar floats[] = {{'f', 16}, {'f', 32}, {'f', 64}};
constexpr Scalar u32{'u', 32};

struct Number {
  Scalar type;
  uint64_t u;

  int64_t s() const { return static_cast<int64_t>(u << (64 - type.bits)) >> (64 - type.bits); }
  // Returns the value as a float. It must be a normal number.
  long double f() const {
    const int fraction = type.fraction_bits();
    const auto exponent = static_cast<int>((u & type.mask() >> 1) >> fraction) - type.bias();
    const long double size =
        std::ldexp(1.0L + std::ldexp(0.0L + u % (uint64_t{1} << fraction), -fraction), exponent);
    return s() < 0 ? -size : size;
  }
};

enum class Rounding : uint8_t { RTE, RTZ, RTP, RTN };
constexpr std::string_view rounding_names[] = {"RTE", "RTZ", "RTP", "RTN"};

using Expected = std::optional<uint64_t>;  // Empty where SPIR-V leaves the result undefined.

// Rounds a value to a float type. A long double holds every 64-bit integer exactly. Subnormal
// results may be flushed, so they have no expected value.
Expected float_bits(long double value, Scalar type, Rounding mode = Rounding::RTE) {
  if (value == 0) return 0;
  const int exponent = std::ilogb(value);
  if (exponent < 1 - type.bias()) return std::nullopt;
  const bool shrinks = mode == Rounding::RTZ || mode == (value < 0 ? Rounding::RTP : Rounding::RTN);
  const long double steps = std::ldexp(std::abs(value), type.fraction_bits() - exponent);
  const long double whole = mode == Rounding::RTE ? std::nearbyint(steps)
                            : shrinks             ? std::floor(steps)
                                                  : std::ceil(steps);
  const uint64_t infinity = uint64_t(2 * type.bias() + 1) << type.fraction_bits();
  const UnsignedWide size = (UnsignedWide(exponent + type.bias() - 1) << type.fraction_bits()) +
                            static_cast<uint64_t>(whole);
  return static_cast<uint64_t>(std::min<UnsignedWide>(size, infinity - (shrinks ? 1 : 0))) |
         (value < 0 ? uint64_t{1} << (type.bits - 1) : 0);
}

// Draws a random operand. Integers are extreme values, small counts, values near a rounding tie of
// a conversion, or any bits. Floats are normal, and many lie near a rounding tie of a narrower
// type.
uint64_t sample(Scalar type, std::mt19937_64& random) {
  const auto near_tie = [&](unsigned bits) {
    const unsigned cut = bits - (random() % 2 == 0 ? 11 : 24) % bits - 1;
    return (random() >> cut | 1) << cut | random() % 2;
  };
  if (type.kind == 'f') {
    const int fraction = type.fraction_bits();
    const uint64_t exponent = type.bias() - 4 +
                              random() % (random() % 2 == 0 ? 10
                                          : type.bits == 16 ? 19
                                                            : 70);
    const uint64_t digits = random() % 2 == 0 ? random() : near_tie(fraction + 1);
    return (random() % 2) << (type.bits - 1) | exponent << fraction |
           digits % (uint64_t{1} << fraction);
  }
  switch (random() % 6) {
    case 0: return (uint64_t{1} << (type.bits - 1)) - random() % 2;
    case 1: return -(random() % 6) & type.mask();
    case 2: return (near_tie(type.bits - 1) | uint64_t{1} << (type.bits - 2)) & type.mask() >> 1;
    case 3: return random() & type.mask();
    default: return random() % (random() % 2 == 0 ? 5 : 65);
  }
}

struct Case {
  Scalar result;
  std::vector<Scalar> operands;
  std::string code;  // Defines %r, of the type %R, from %a, %b, %c and %d.
  std::function<Expected(const Number*)> expected;
  std::string decorations;
};

// Each invocation has a row of 8-byte cells: the result, and then the operands.
constexpr size_t rows = 64, cells = 5;

std::string module_of(const Case& one) {
  std::string members = one.result.id(), decorations, pointers, loads;
  for (size_t i = 0; i <= one.operands.size(); ++i) {
    const std::string type = (i == 0 ? one.result : one.operands[i - 1]).id();
    decorations += fmt::format("OpMemberDecorate %Row {} Offset {}\n", i, 8 * i);
    loads += fmt::format("%p{0} = OpAccessChain {1}_p %buffer %n0 %self %n{0}\n", i, type);
    if (i == 0) continue;
    members += " " + type;
    loads += fmt::format("%{} = OpLoad {} %p{}\n", char('a' + i - 1), type, i);
  }
  for (const auto& list : {std::span<const Scalar>(integers), std::span<const Scalar>(floats)}) {
    for (const Scalar type : list) {
      pointers += type.kind == 'f' ? fmt::format("{} = OpTypeFloat {}\n", type.id(), type.bits)
                                   : fmt::format("{} = OpTypeInt {} {:d}\n", type.id(), type.bits,
                                                 type.kind == 'i');
      pointers += fmt::format(
          "{0}_p = OpTypePointer StorageBuffer {0}\n{0}_pair = OpTypeStruct {0} {0}\n", type.id());
    }
  }
  std::string code = one.code;
  for (size_t at; (at = code.find("%R")) != std::string::npos;)
    code.replace(at, 2, one.result.id());
  return fmt::format(
      R"(
    OpCapability Shader
    OpCapability Int8
    OpCapability Int16
    OpCapability Int64
    OpCapability Float16
    OpCapability Float64
    OpCapability SampledBuffer
    OpCapability ImageQuery
    OpCapability StorageBuffer8BitAccess
    OpCapability StorageBuffer16BitAccess
    OpCapability GroupNonUniformBallot
    OpCapability GroupNonUniformShuffle
    OpExtension "SPV_KHR_8bit_storage"
    %std = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index
    OpExecutionMode %main LocalSize {rows} 1 1
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %Rows ArrayStride {stride}
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %squares DescriptorSet 0
    OpDecorate %squares Binding 1
    {decorations}{own_decorations}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %fn = OpTypeFunction %void
    {pointers}
    %n0 = OpConstant %u32 0
    %n1 = OpConstant %u32 1
    %n2 = OpConstant %u32 2
    %n3 = OpConstant %u32 3
    %n4 = OpConstant %u32 4
    %uvec4 = OpTypeVector %u32 4
    %countdown = OpConstantComposite %uvec4 %n3 %n2 %n1 %n0
    %mask = OpConstantComposite %uvec4 %n3 %n0 %n0 %n0
    %Array = OpTypeArray %u32 %n4
    %array = OpConstantComposite %Array %n3 %n2 %n1 %n0
    %Array_p = OpTypePointer Private %Array
    %element_p = OpTypePointer Private %u32
    %table = OpVariable %Array_p Private %array
    %Row = OpTypeStruct {members}
    %Rows = OpTypeRuntimeArray %Row
    %Block = OpTypeStruct %Rows
    %Block_p = OpTypePointer StorageBuffer %Block
    %buffer = OpVariable %Block_p StorageBuffer
    %Texels = OpTypeImage %u32 Buffer 0 0 0 1 Unknown
    %Texels_p = OpTypePointer UniformConstant %Texels
    %squares = OpVariable %Texels_p UniformConstant
    %index_p = OpTypePointer Input %u32
    %index = OpVariable %index_p Input
    %main = OpFunction %void None %fn
    %top = OpLabel
    %self = OpLoad %u32 %index
    {loads}
    {code}
    OpStore %p0 %r
    OpReturn
    OpFunctionEnd)",
      fmt::arg("rows", rows), fmt::arg("stride", 8 * cells), fmt::arg("decorations", decorations),
      fmt::arg("own_decorations", one.decorations), fmt::arg("pointers", pointers),
      fmt::arg("members", members), fmt::arg("loads", loads), fmt::arg("code", code));
}

class OperandSizes : public testing::TestWithParam<std::string_view> {
 protected:
  // Draws only operands for which the result is defined.
  void check(const Case& one, bool validates = true) {
    std::vector<uint64_t> memory(rows * cells), expected(rows);
    for (size_t row = 0; row < rows; ++row) {
      Expected result;
      while (!result) {
        std::array<Number, cells> operands{};
        for (size_t i = 0; i < one.operands.size(); ++i) {
          operands[i] = {one.operands[i], sample(one.operands[i], random_)};
          memory[row * cells + 1 + i] = operands[i].u;
        }
        result = one.expected(operands.data());
      }
      expected[row] = *result & one.result.mask();
    }

    std::string name = fmt::format("{} {}, where %R is {} and the operands are", one.code,
                                   one.decorations, one.result.id());
    for (const Scalar operand : one.operands) name += " " + operand.id();
    try {
      driver::Options options = options_for(GetParam());
      options.validate_spirv = validates;
      const driver::Object object = compile_stage("a.spvasm", module_of(one), options);
      std::vector<uint32_t> squares = {0, 1, 4, 9, 16};
      sim::dispatch(load_stage(object, {{"0", buffer_of(memory)},
                                        {"1", buffer_of(squares, sim::Format::r32_uint)}}),
                    {1, 1, 1});
    } catch (const std::exception& error) {
      FAIL() << name << ": " << error.what();
    }
    for (size_t row = 0; row < rows; ++row) {
      ASSERT_EQ(memory[row * cells], expected[row]) << fmt::format(
          "{} = {:#x}", name,
          fmt::join(std::span(memory).subspan(row * cells + 1, one.operands.size()), " "));
    }
  }

  static Expected only_if(bool is_defined, auto result) {
    return is_defined ? Expected(result()) : std::nullopt;
  }

 private:
  std::mt19937_64 random_{1};
};

using X = const Number*;

TEST_P(OperandSizes, Ldexp) {
  for (const Scalar real : floats) {
    for (const Scalar power : integers) {
      check({real, {real, power}, "%r = OpExtInst %R %std Ldexp %a %b", [=](X x) -> Expected {
               if (x[1].s() < -5000 && x[0].f() > 0) return 0;
               if (x[1].s() < -70 || x[1].s() > 70) return std::nullopt;
               const long double scaled = std::ldexp(x[0].f(), static_cast<int>(x[1].s()));
               return std::ilogb(scaled) <= real.bias() ? float_bits(scaled, real) : std::nullopt;
             }});
    }
  }
}

TEST_P(OperandSizes, Shifts) {
  for (const Scalar base : unsigneds) {
    for (const Scalar count : integers) {
      const auto shift = [&](std::string_view op, auto function) {
        check({base, {base, count}, fmt::format("%r = OpShift{} %R %a %b", op), [=](X x) {
                 return only_if(x[1].u < base.bits, [&] { return function(x[0], x[1].u); });
               }});
      };
      shift("LeftLogical", [](Number a, uint64_t n) { return a.u << n; });
      shift("RightLogical", [](Number a, uint64_t n) { return a.u >> n; });
      shift("RightArithmetic", [](Number a, uint64_t n) { return a.s() >> n; });
    }
  }
}

TEST_P(OperandSizes, BitFields) {
  for (const Scalar base : unsigneds) {
    for (size_t i = 0; i < std::size(integers); ++i) {
      const Scalar offset = integers[i], count = integers[(i + 3) % std::size(integers)];
      const auto field = [&](std::string code, auto function) {
        check({base, {base, offset, count, base}, std::move(code), [=](X x) {
                 return only_if(Wide{x[1].u} + x[2].u <= base.bits, [&] {
                   return uint64_t(function(x, (UnsignedWide{1} << x[2].u) - 1));
                 });
               }});
      };
      field("%r = OpBitFieldUExtract %R %a %b %c",
            [](X x, UnsignedWide ones) { return UnsignedWide{x[0].u} >> x[1].u & ones; });
      field("%r = OpBitFieldSExtract %R %a %b %c", [](X x, UnsignedWide ones) {
        const UnsignedWide bits = UnsignedWide{x[0].u} >> x[1].u & ones;
        return bits > ones / 2 ? bits | ~ones : bits;
      });
      field("%r = OpBitFieldInsert %R %a %d %b %c", [](X x, UnsignedWide ones) {
        return (x[0].u & ~(ones << x[1].u)) | (x[3].u & ones) << x[1].u;
      });
    }
  }
}

TEST_P(OperandSizes, IntegersOfOneSize) {
  for (const Scalar type : unsigneds) {
    const auto op = [&](std::string code, std::function<Expected(X)> function) {
      check({type, {type, type}, std::move(code), std::move(function)});
    };
    const auto second_of = [](std::string_view name) {
      return fmt::format("%pair = Op{} %R_pair %a %b\n%r = OpCompositeExtract %R %pair 1", name);
    };
    const auto divides = [](X x) { return x[1].s() != 0 && x[1].s() != -1; };
    op(second_of("IAddCarry"), [=](X x) { return Wide{x[0].u} + x[1].u > type.mask(); });
    op(second_of("ISubBorrow"), [](X x) { return x[0].u < x[1].u; });
    op(second_of("UMulExtended"), [=](X x) { return UnsignedWide{x[0].u} * x[1].u >> type.bits; });
    op(second_of("SMulExtended"), [=](X x) { return Wide{x[0].s()} * x[1].s() >> type.bits; });
    op("%r = OpSDiv %R %a %b",
       [=](X x) { return only_if(divides(x), [&] { return x[0].s() / x[1].s(); }); });
    op("%r = OpSRem %R %a %b",
       [=](X x) { return only_if(divides(x), [&] { return x[0].s() % x[1].s(); }); });
    op("%r = OpSMod %R %a %b", [=](X x) {
      return only_if(divides(x), [&] { return (Wide{x[0].s() % x[1].s()} + x[1].s()) % x[1].s(); });
    });
    op("%r = OpUDiv %R %a %b",
       [=](X x) { return only_if(divides(x), [&] { return x[0].u / x[1].u; }); });
    op("%r = OpExtInst %R %std SAbs %a", [](X x) { return x[0].s() < 0 ? -x[0].u : x[0].u; });
    op("%r = OpExtInst %R %std SSign %a", [](X x) { return std::clamp<int64_t>(x[0].s(), -1, 1); });
    op("%r = OpExtInst %R %std SMin %a %b", [](X x) { return std::min(x[0].s(), x[1].s()); });
    op("%r = OpExtInst %R %std UMax %a %b", [](X x) { return std::max(x[0].u, x[1].u); });
    op("%r = OpExtInst %R %std FindILsb %a",
       [](X x) { return x[0].u == 0 ? -1 : std::countr_zero(x[0].u); });
    op("%r = OpBitReverse %R %a", [=](X x) {
      uint64_t reversed = 0;
      for (unsigned i = 0; i < type.bits; ++i) reversed = reversed << 1 | (x[0].u >> i & 1);
      return reversed;
    });
  }
}

TEST_P(OperandSizes, Conversions) {
  for (const Scalar whole : unsigneds) {
    for (const Scalar other : unsigneds) {
      check({other, {whole}, "%r = OpBitCount %R %a", [](X x) { return std::popcount(x[0].u); }});
      if (other.bits == whole.bits) continue;
      check({other, {whole}, "%r = OpSConvert %R %a", [](X x) { return x[0].s(); }});
      check({other, {whole}, "%r = OpUConvert %R %a", [](X x) { return x[0].u; }});
    }
    const long double limit = std::ldexp(1.0L, static_cast<int>(whole.bits));
    for (const Scalar real : floats) {
      check({real, {whole}, "%r = OpConvertSToF %R %a", [=](X x) {
               return float_bits(x[0].s(), real);
             }});
      check({real, {whole}, "%r = OpConvertUToF %R %a", [=](X x) {
               return float_bits(x[0].u, real);
             }});
      check({whole, {real}, "%r = OpConvertFToS %R %a", [=](X x) {
               return only_if(std::abs(x[0].f()) < limit / 2, [&] { return int64_t(x[0].f()); });
             }});
      check({whole, {real}, "%r = OpConvertFToU %R %a", [=](X x) {
               return only_if(x[0].f() > 0 && x[0].f() < limit, [&] { return uint64_t(x[0].f()); });
             }});
    }
  }
}

// SPIR-V allows a rounding mode only on a conversion to a half, but genslc honours it on any
// conversion between floats.
TEST_P(OperandSizes, RoundingModes) {
  for (const Scalar from : floats) {
    for (const Scalar to : floats) {
      for (const Rounding mode : {Rounding::RTE, Rounding::RTZ, Rounding::RTP, Rounding::RTN}) {
        if (from.bits == to.bits) continue;
        check({to,
               {from},
               "%r = OpFConvert %R %a",
               [=](X x) { return float_bits(x[0].f(), to, mode); },
               fmt::format("OpDecorate %r FPRoundingMode {}",
                           rounding_names[static_cast<size_t>(mode)])},
              to.bits == 16);
      }
    }
  }
}

TEST_P(OperandSizes, Indices) {
  const auto counted_down = [](X x) { return only_if(x[0].u < 4, [&] { return 3 - x[0].u; }); };
  for (const Scalar index : integers) {
    check({u32, {index}, "%r = OpVectorExtractDynamic %R %countdown %a", counted_down});
    check(
        {u32, {index}, "%p = OpAccessChain %element_p %table %a\n%r = OpLoad %R %p", counted_down});
    check({u32,
           {index},
           "%v = OpVectorInsertDynamic %uvec4 %countdown %n4 %a\n%r = OpCompositeExtract %R %v 2",
           [](X x) { return only_if(x[0].u < 4, [&] { return x[0].u == 2 ? 4 : 1; }); }});
    check({u32,
           {index},
           "%image = OpLoad %Texels %squares\n%v = OpImageFetch %uvec4 %image %a\n%r = "
           "OpCompositeExtract %R %v 0",
           [](X x) { return only_if(x[0].u < 5, [&] { return x[0].u * x[0].u; }); }});
    check({index, {}, "%image = OpLoad %Texels %squares\n%r = OpImageQuerySize %R %image", [](X) {
             return 5;
           }});
    if (index.bits == 64) continue;  // A switch on 64 bits is not supported.
    check({u32,
           {index},
           fmt::format("OpSelectionMerge %merge None\nOpSwitch %a %merge {} %one\n%one = "
                       "OpLabel\nOpBranch %merge\n"
                       "%merge = OpLabel\n%r = OpPhi %R %n0 %top %n1 %one",
                       index.kind == 'i' ? "-1" : std::to_string(index.mask())),
           [](X x) { return x[0].s() == -1; }});
  }
}

// The scope 3 is Subgroup.
TEST_P(OperandSizes, Subgroups) {
  for (const Scalar type : unsigneds) {
    check({u32,
           {type},
           "%lane = OpBitwiseAnd %u32 %self %n3\n%r = OpGroupNonUniformShuffle %R %n3 %lane %a",
           [](X x) { return only_if(x[0].u < 8, [&] { return x[0].u % 4; }); }});
    check({u32,
           {type},
           "%bit = OpGroupNonUniformBallotBitExtract %bool %n3 %mask %a\n%r = OpSelect %R %bit %n1 "
           "%n0",
           [](X x) { return only_if(x[0].u < 8, [&] { return x[0].u < 2; }); }});
    check({type, {}, "%r = OpGroupNonUniformBallotBitCount %R %n3 Reduce %mask", [](X) {
             return 2;
           }});
    check({type, {}, "%r = OpGroupNonUniformBallotFindMSB %R %n3 %mask", [](X) { return 1; }});
  }
}

// Together, these targets cover halves and doubles both in hardware and in software.
INSTANTIATE_TEST_SUITE_P(Targets, OperandSizes, testing::Values("hsw", "skl", "tgl"));

}  // namespace
}  // namespace genslc::tools

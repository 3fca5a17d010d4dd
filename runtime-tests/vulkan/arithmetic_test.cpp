// Integer dot products, float controls, fused halves and 64-bit integers.

#include "runtime-tests/vulkan/fixtures.h"

namespace genslc::client {
namespace {

struct Arithmetic : ComputeTest {
  void SetUp() override { NEEDS_EXTENSION(KHR_SHADER_FLOAT_CONTROLS); }

  // The statements have `f(n)` for a word as a float, and `put(n, x)` to store one.
  Words run_floats(const std::string& modes, const std::string& statements, const Words& words) {
    return run(R"(#extension GL_EXT_spirv_intrinsics : require
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      #define f(n) uintBitsToFloat(w[n])
      #define h(n) unpackFloat2x16(w[n]).x
      void put(int n, float x) { w[n] = floatBitsToUint(x); }
      void put(int n, float16_t x) { w[n] = packFloat2x16(f16vec2(x, 0)); }
      )" + modes + " void main() {" +
                   statements + "}",
               words);
  }

  const std::string keeps_denormals = mode(4464, 32), flushes_denormals = mode(4465, 32),
                    keeps_specials = mode(4466, 32);
  static std::string nearest(int bits) { return mode(4467, bits); }
  static std::string towards_zero(int bits) { return mode(4468, bits); }

 private:
  // Each mode's number is five less than its capability's.
  static std::string mode(int capability, int bits) {
    return R"(spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [)" +
           std::to_string(capability) + "], " + std::to_string(capability - 5) + ", " +
           std::to_string(bits) + ");";
  }
};

TEST_F(Arithmetic, DotProductsOfBytesHonourSignsAndSaturate) {
  const auto dot = [&](const std::string& operation, const Words& operands) {
    const bool adds = operation.ends_with("Sat");
    return run_assembly(
        {.capabilities = R"(OpCapability DotProduct OpCapability DotProductInput4x8BitPacked
                    OpExtension "SPV_KHR_integer_dot_product")",
         .body = "%a = OpLoad %uint %w0  %b = OpLoad %uint %w1  %sum = OpLoad %uint %w2  %dot = " +
                 operation + " %uint %a %b " + (adds ? "%sum" : "") +
                 " PackedVectorFormat4x8Bit  OpStore %w0 %dot"},
        operands)[0];
  };
  // The bytes are 1, 2, 128 or -128, 255 or -1; and 3, 254 or -2, 5, 7.
  constexpr uint32_t a = 0xFF800201, b = 0x0705FE03;
  EXPECT_EQ(dot("OpUDot", {a, b, 0}), 3U + 508 + 640 + 1785);
  EXPECT_EQ(dot("OpSDot", {a, b, 0}), uint32_t(3 - 4 - 640 - 7));
  EXPECT_EQ(dot("OpSUDot", {a, b, 0}), uint32_t(3 + 508 - 640 - 7));
  EXPECT_EQ(dot("OpUDotAccSat", {a, b, 0x80000000}), 0x80000000 + 2936);
  EXPECT_EQ(dot("OpUDotAccSat", {a, b, 0xFFFFFF00}), 0xFFFFFFFF);
  EXPECT_EQ(dot("OpSDotAccSat", {a, b, 1000}), 352U);
  EXPECT_EQ(dot("OpSDotAccSat", {a, b, 0x80000100}), 0x80000000);
  EXPECT_EQ(dot("OpSDotAccSat", {a, a, 0x7FFFFF00}), 0x7FFFFFFFU);
  EXPECT_EQ(dot("OpSUDotAccSat", {a, b, 0x80000010}), 0x80000000);
}

TEST_F(Arithmetic, DotProductsOfWordsAreWidenedFirst) {
  EXPECT_EQ(
      run_floats(
          R"(spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6016, 6019], id = 4450)
                          int product(i16vec2 a, i16vec2 b);)",
          "w[0] = product(unpackInt2x16(int(w[0])), unpackInt2x16(int(w[1])));",
          {0x7000FFFE, 0x01000003})[0],
      0x700000U - 6);
}

TEST_F(Arithmetic, DenormalsAreKeptOrFlushed) {
  const std::string statements =
      R"(put(0, f(0) + f(1)); put(1, f(1) * 1.0 + 0.0); put(2, f(2) * 0.5);
                                    put(3, f(3) * -0.25);)";
  const Words given = {3, 1, 0x00800000, 0x00800000};
  EXPECT_EQ(run_floats(keeps_denormals, statements, given), (Words{4, 1, 0x00400000, 0x80200000}));
  EXPECT_EQ(run_floats(flushes_denormals, statements, given), (Words{0, 0, 0, 0x80000000}));
}

TEST_F(Arithmetic, EachSizeRoundsInItsOwnWay) {
  // Each exact result is three quarters or more of the way to the next number.
  const std::string statements =
      "put(0, f(0) + f(1)); put(1, float(w[2])); put(2, float16_t(f(3))); put(3, h(4) + h(5));";
  const Words given = {0x3F800000, 0x33C00000, 0xFFFFFFFF, 0x3F801800, 0x3C00, 0x1200};
  EXPECT_EQ(run_floats(nearest(32) + nearest(16), statements, given),
            (Words{0x3F800001, 0x4F800000, 0x3C01, 0x3C01, 0x3C00, 0x1200}));
  EXPECT_EQ(run_floats(towards_zero(32), statements, given)[0], 0x3F800000U);
  EXPECT_EQ(run_floats(towards_zero(32), statements, given)[1], 0x4F7FFFFFU);
  EXPECT_EQ(run_floats(towards_zero(16), statements, given)[2], 0x3C00U);
  EXPECT_EQ(run_floats(towards_zero(16), statements, given)[3], 0x3C00U);
}

TEST_F(Arithmetic, SpecialValuesSurviveAlgebra) {
  EXPECT_EQ(
      run_floats(
          keeps_specials,
          "w[2] = uint(isnan(f(0) * 0.0)); w[0] = uint(isnan(f(0) - f(0))); put(1, f(1) + 0.0);",
          {0x7F800000, 0x80000000, 0}),
      (Words{1, 0, 1}));
}

TEST_F(Arithmetic, OneInstructionKeepsTheSignOfZero) {
  NEEDS_EXTENSION(KHR_SHADER_FLOAT_CONTROLS_2);
  EXPECT_EQ(
      run_assembly(
          {.capabilities = R"(OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2")",
           .annotations = "OpDecorate %product FPFastMathMode NotNaN|NotInf",
           .declarations = "%zero = OpConstant %float 0",
           .body = R"(%bits = OpLoad %uint %w0  %x = OpBitcast %float %bits
                            %product = OpFMul %float %x %zero  %out = OpBitcast %uint %product  OpStore %w0 %out)"},
          {0xC0000000}),
      Words{0x80000000});
}

TEST_F(Arithmetic, FmaOfHalvesRoundsOnce) {
  const auto fma = [&](const Words& operands) {
    return run_assembly(
        {.capabilities = R"(OpCapability Float16  %glsl = OpExtInstImport "GLSL.std.450")",
         .annotations = "OpDecorate %sum NoContraction",
         .declarations = "%half = OpTypeFloat 16  %halves = OpTypeVector %half 2",
         .body = R"(%i = OpLoad %uint %w0  %j = OpLoad %uint %w1  %k = OpLoad %uint %w2
            %a = OpBitcast %halves %i  %b = OpBitcast %halves %j  %c = OpBitcast %halves %k
            %sum = OpExtInst %halves %glsl Fma %a %b %c  %out = OpBitcast %uint %sum  OpStore %w0 %out)"},
        operands)[0];
  };
  EXPECT_EQ(fma({0x5801, 0x3C01, 0xD802}), 0x0800U);  // Only the product's lowest bit is left.
  EXPECT_EQ(fma({0x6156, 0x4200, 0x0400}), 0x6801U);  // 683 * 3 is a tie, which 2^-14 breaks.
}

const std::string wide_types = "%ulong = OpTypeInt 64 0  %pair = OpTypeVector %uint 2 ";
const std::string load_wide = R"(%low = OpLoad %uint %w0  %high = OpLoad %uint %w1
    %both = OpCompositeConstruct %pair %low %high  %x = OpBitcast %ulong %both )";

TEST_F(Arithmetic, AnExtendedProductHas128Bits) {
  const auto upper_half_of_square = [&](const std::string& operation) {
    return run_assembly({.capabilities = "OpCapability Int64",
                         .declarations = wide_types + "%Halves = OpTypeStruct %ulong %ulong",
                         .body = load_wide + "%square = " + operation + R"( %Halves %x %x
                    %upper = OpCompositeExtract %ulong %square 1  %split = OpBitcast %pair %upper
                    %a = OpCompositeExtract %uint %split 0  OpStore %w0 %a
                    %b = OpCompositeExtract %uint %split 1  OpStore %w1 %b)"},
                        {0, 0xFFFFFFFD});
  };
  EXPECT_EQ(upper_half_of_square("OpUMulExtended"), (Words{9, 0xFFFFFFFA}));
  EXPECT_EQ(upper_half_of_square("OpSMulExtended"), (Words{9, 0}));
}

TEST_F(Arithmetic, ASwitchComparesAll64Bits) {
  const auto arm_for = [&](const Words& selector) {
    return run_assembly({.capabilities = "OpCapability Int64",
                         .declarations = wide_types,
                         .body = load_wide + R"(OpSelectionMerge %end None
                    OpSwitch %x %end 7 %narrow 0x100000007 %wide
                    %narrow = OpLabel OpBranch %end  %wide = OpLabel OpBranch %end
                    %end = OpLabel  %arm = OpPhi %uint %0 %top %1 %narrow %2 %wide  OpStore %w0 %arm)"},
                        selector)[0];
  };
  EXPECT_EQ((Words{arm_for({7, 0}), arm_for({7, 1}), arm_for({7, 2})}), (Words{1, 2, 0}));
}

}  // namespace
}  // namespace genslc::client

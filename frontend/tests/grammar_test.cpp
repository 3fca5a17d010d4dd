// Walks SPIR-V's grammar and puts each enumerant into small modules, which are not validated. One
// that is listed as honoured must change what is imported, one that is listed as having no effect
// must not, and any other must be refused by name.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <spirv/unified1/spirv.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "frontend/spirv/binary.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/import.h"
#include "ir/text.h"

namespace genslc::frontend {
namespace {

using Json = nlohmann::json;
using Support = Enumerant::Support;
using testing::HasSubstr;

// Each `;NAME` is a place where a test may add text.
constexpr std::string_view fragment = R"(
  OpCapability Shader
  ;capability
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main"
  ;mode
  OpName %Outputs "Outputs"
  OpDecorate %coord BuiltIn FragCoord
  OpDecorate %unwritten NonWritable
  OpDecorate %alone Restrict
  OpDecorate %constant NonWritable
  OpDecorate %constant Restrict
  ;decoration
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %ulong = OpTypeInt 64 0
  %half = OpTypeFloat 16
  %float = OpTypeFloat 32
  %double = OpTypeFloat 64
  %vec2 = OpTypeVector %float 2
  %vec4 = OpTypeVector %float 4
  %uvec2 = OpTypeVector %uint 2
  %mat2 = OpTypeMatrix %vec2 2
  %zero = OpConstant %uint 0
  %one = OpConstant %uint 1
  %two = OpConstant %uint 2
  %four = OpConstant %uint 4
  %far = OpConstant %ulong 256
  %special = OpSpecConstant %uint 5
  %origin = OpConstantNull %uvec2
  %Offsets = OpTypeArray %uvec2 %four
  %offsets = OpConstantNull %Offsets
  %Array = OpTypeArray %mat2 %two
  %Data = OpTypeStruct %Array %uint
  %Outputs = OpTypeStruct %vec4
  %Image = OpTypeImage %float 2D 0 0 0 2 Rgba8i
  %Unsigned = OpTypeImage %float 2D 0 0 0 2 Rgba8ui
  %Sampled = OpTypeSampledImage %Image
  %p_in = OpTypePointer Input %vec4
  %p_pair = OpTypePointer Input %vec2
  %p_out = OpTypePointer Output %Outputs
  %p_uniform = OpTypePointer Uniform %Data
  %p_data = OpTypePointer StorageBuffer %Data
  %p_uint = OpTypePointer StorageBuffer %uint
  %p_far = OpTypePointer PhysicalStorageBuffer %uint
  %p_image = OpTypePointer UniformConstant %Image
  %p_unsigned = OpTypePointer UniformConstant %Unsigned
  %p_sampled = OpTypePointer UniformConstant %Sampled
  %coord = OpVariable %p_in Input
  %input = OpVariable %p_pair Input
  %output = OpVariable %p_out Output
  %uniform = OpVariable %p_uniform Uniform
  %unwritten = OpVariable %p_data StorageBuffer
  %alone = OpVariable %p_data StorageBuffer
  %constant = OpVariable %p_data StorageBuffer
  %image = OpVariable %p_image UniformConstant
  %unsigned = OpVariable %p_unsigned UniformConstant
  %sampled = OpVariable %p_sampled UniformConstant
  %main = OpFunction %void None %fn
  %top = OpLabel
  %position = OpLoad %vec4 %coord
  %pair = OpLoad %vec2 %input
  %given = OpCompositeConstruct %vec4 %pair %pair
  %sum = OpFAdd %vec4 %position %given
  %x = OpCompositeExtract %float %sum 0
  %wide = OpFConvert %double %x
  %narrow = OpFConvert %half %wide
  %outputs = OpCompositeConstruct %Outputs %sum
  OpStore %output %outputs
  %from_uniform = OpLoad %Data %uniform
  %from_unwritten = OpLoad %Data %unwritten
  %from_alone = OpLoad %Data %alone
  %from_constant = OpLoad %Data %constant ;memory
  %address = OpConvertUToPtr %p_far %far
  OpStore %address %special ;memory
  %texture = OpLoad %Sampled %sampled
  %texel = OpImageSampleImplicitLod %vec4 %texture %sum ;sample
  %gathered = OpImageGather %vec4 %texture %sum %zero ;gather
  %storage = OpLoad %Image %image
  %read = OpImageRead %vec4 %storage %origin ;read
  %unsigned_storage = OpLoad %Unsigned %unsigned
  %unsigned_read = OpImageRead %vec4 %unsigned_storage %origin ;unsigned_read
  OpNop
  ;instruction
  OpReturn
  OpFunctionEnd)";

constexpr std::string_view control = R"(
  OpMemoryModel Logical GLSL450
  OpEntryPoint TessellationControl %main "main"
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  ;semantics
  %Data = OpTypeStruct %uint
  %p_data = OpTypePointer StorageBuffer %Data
  %p_uint = OpTypePointer StorageBuffer %uint
  %data = OpVariable %p_data StorageBuffer
  %zero = OpConstant %uint 0
  %main = OpFunction %void None %fn
  %top = OpLabel
  OpMemoryBarrier %one %semantics
  %word = OpAccessChain %p_uint %data %zero
  %old = OpAtomicIAdd %uint %word %one %semantics %one
  OpReturn
  OpFunctionEnd)";

constexpr std::string_view compute = R"(
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 2 2 1
  ;mode
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %main = OpFunction %void None %fn
  %top = OpLabel
  OpReturn
  OpFunctionEnd)";

// Its output is captured if `mode` asks for that.
std::string vertex(std::string_view mode) {
  return R"(OpMemoryModel Logical GLSL450
  OpEntryPoint Vertex %main "main" )" +
         std::string(mode) + R"(
  ;mode
  ;decoration
  OpDecorate %output Location 0
  OpDecorate %output XfbBuffer 0
  OpDecorate %output Offset 0
  ;decoration
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  %p_out = OpTypePointer Output %uint
  %output = OpVariable %p_out Output
  %main = OpFunction %void None %fn
  %top = OpLabel
  OpStore %output %one
  OpReturn
  OpFunctionEnd)";
}

// Adds text at a place in the module and imports it. Returns the IR and the number of
// specialization constants as text, or the error.
std::string outcome(std::string_view module, std::string_view place, const std::string& added) {
  std::string text(module);
  const std::string mark = fmt::format(";{}\n", place);
  for (size_t at; (at = text.find(mark)) != std::string::npos;)
    text.replace(at, mark.size(), added + "\n");
  const std::vector<uint32_t> words = assemble_spirv(text);
  try {
    const ir::Shader shader = import_spirv(words, {.opengl = true});
    return ir::print(shader) + std::to_string(shader.constants.size());
  } catch (const ir::Error& error) {
    return error.kind() == ir::Error::Kind::unsupported ? error.what() : "invalid";
  }
}

const std::string& plain() {
  static const std::string text = outcome(fragment, "mode", "");
  return text;
}

// Returns the outcome of each way in which the tests put an enumerant into a module.
std::vector<std::string> outcomes(OperandKind kind, uint32_t value) {
  std::vector<std::string> all;
  const auto add = [&](std::string_view place, std::string_view start, std::string_view arguments) {
    all.push_back(outcome(fragment, place, fmt::format("{} !{} {}", start, value, arguments)));
  };
  const auto add_to = [&](std::string_view module, std::string_view place, std::string_view start) {
    const std::string text = outcome(module, place, fmt::format("{} !{} !1", start, value));
    all.push_back(text == outcome(module, place, "") ? plain() : text);
  };
  switch (kind) {
    case OperandKind::Capability: add("capability", "OpCapability", ""); break;
    case OperandKind::Decoration:
      for (const std::string_view argument : {"!1", "!64"}) {
        for (const std::string_view target :
             {"input", "output", "unwritten", "alone", "constant", "Data", "Outputs", "Array",
              "special", "narrow", "sum", "main"})
          add("decoration", fmt::format("OpDecorate %{}", target), argument);
        add("decoration", "OpMemberDecorate %Data 0", argument);
      }
      add_to(vertex("OpExecutionMode %main Xfb"), "decoration", "OpDecorate %output");
      break;
    case OperandKind::ExecutionMode:
      add("mode", "OpExecutionMode %main", "!16 !1 !1");
      add("mode", "OpExecutionMode %main", "%two %two %two");
      add("mode", "OpExecutionMode %main", "%float %zero %zero");
      add_to(vertex(""), "mode", "OpExecutionMode %main");
      add_to(compute, "mode", "OpExecutionMode %main");
      break;
    case OperandKind::MemoryAccess: add("memory", "", "!1"); break;
    case OperandKind::ImageOperands:
      for (const std::string_view place : {"sample", "read", "unsigned_read"})
        add(place, "", "%origin %origin");
      add("gather", "", "%offsets");
      break;
    default: {
      const auto with = [](uint32_t bits) {
        return outcome(control, "semantics", fmt::format("%semantics = OpConstant %uint {}", bits));
      };
      all.push_back(with(value) == with(0) ? plain() : with(value));
    }
  }
  return all;
}

uint32_t value_of(const Json& enumerant) {
  const Json& value = enumerant["value"];
  return value.is_string() ? std::stoul(value.get<std::string>(), nullptr, 16)
                           : value.get<uint32_t>();
}

class Grammar : public testing::Test {
 protected:
  static const Json& grammar() {
    static const Json parsed =
        Json::parse(std::ifstream(GENSLC_SPIRV_FOLDER "/spirv.core.grammar.json"));
    return parsed;
  }

  static const Json& enumerants(std::string_view kind) {
    for (const Json& one : grammar()["operand_kinds"]) {
      if (one["kind"] == kind) return one["enumerants"];
    }
    throw std::out_of_range(std::string(kind));
  }

  static const Enumerant* listed(OperandKind kind, uint32_t value) {
    const std::span<const Enumerant> list = listed_enumerants(kind);
    const auto found = std::ranges::find(list, value, &Enumerant::value);
    return found == list.end() ? nullptr : &*found;
  }

  // Whether the text refuses the value under any of the names that the grammar has for it.
  static bool is_refusal_of(const std::string& text, std::string_view kind, uint32_t value) {
    return text.starts_with("not supported: ") &&
           std::ranges::any_of(enumerants(kind), [&](const Json& one) {
             return value_of(one) == value &&
                    text.find(" " + one["enumerant"].get<std::string>()) != std::string::npos;
           });
  }

  static void walk(OperandKind kind, std::string_view name) {
    std::set<uint32_t> values;
    for (const Json& one : enumerants(name)) {
      const uint32_t value = value_of(one);
      const bool is_empty_mask = one["value"].is_string() && value == 0;
      if (is_empty_mask || !values.insert(value).second) continue;
      SCOPED_TRACE(one["enumerant"].get<std::string>());
      const Enumerant* entry = listed(kind, value);
      const std::vector<std::string> all = outcomes(kind, value);
      const auto changes = [](const std::string& text) {
        return text != plain() && text != "invalid";
      };
      if (entry == nullptr || entry->support == Support::refused) {
        for (const std::string& text : all) EXPECT_TRUE(is_refusal_of(text, name, value)) << text;
      } else if (kind == OperandKind::Capability) {
        EXPECT_THAT(all, testing::Each(plain()));
      } else if (entry->support == Support::no_effect) {
        EXPECT_THAT(all, testing::Each(plain()));
        EXPECT_NE(entry->note, "");
      } else {
        EXPECT_TRUE(std::ranges::any_of(all, changes));
      }
    }
    for (const Enumerant& entry : listed_enumerants(kind))
      EXPECT_TRUE(values.contains(entry.value));
  }

  // Whether none of the capabilities that enable an item of the grammar is honoured.
  static bool needs_refused_capability(const Json& item) {
    const auto is_honoured = [](const Json& name) {
      const Json& all = enumerants("Capability");
      const auto found =
          std::ranges::find_if(all, [&](const Json& one) { return one["enumerant"] == name; });
      const Enumerant* entry =
          found == all.end() ? nullptr : listed(OperandKind::Capability, value_of(*found));
      return entry != nullptr && entry->support == Support::honoured;
    };
    return item.contains("capabilities") && std::ranges::none_of(item["capabilities"], is_honoured);
  }
};

TEST_F(Grammar, TheModuleWithNothingAddedImports) { EXPECT_THAT(plain(), HasSubstr("image_load")); }

TEST_F(Grammar, Capabilities) { walk(OperandKind::Capability, "Capability"); }
TEST_F(Grammar, Decorations) { walk(OperandKind::Decoration, "Decoration"); }
TEST_F(Grammar, ExecutionModes) { walk(OperandKind::ExecutionMode, "ExecutionMode"); }
TEST_F(Grammar, MemoryOperands) { walk(OperandKind::MemoryAccess, "MemoryAccess"); }
TEST_F(Grammar, ImageOperands) { walk(OperandKind::ImageOperands, "ImageOperands"); }
TEST_F(Grammar, MemorySemantics) { walk(OperandKind::MemorySemantics, "MemorySemantics"); }

TEST_F(Grammar, AnEnumerantThatIsNewerThanTheHeadersIsRefusedByNumber) {
  EXPECT_THAT(outcomes(OperandKind::Capability, 70000),
              testing::Each("not supported: the SPIR-V capability 70000"));
  EXPECT_THAT(outcomes(OperandKind::Decoration, 70000),
              testing::Each("not supported: the SPIR-V decoration 70000"));
}

// This is what lets a module declare a capability that is refused only where it is used.
TEST_F(Grammar, InstructionsAndBuiltInsOfCapabilitiesThatAreNotHonouredAreRefused) {
  for (const Json& instruction : grammar()["instructions"]) {
    const uint32_t opcode = instruction["opcode"];
    const bool is_on_addresses = opcode == SpvOpPtrAccessChain || opcode == SpvOpConvertPtrToU ||
                                 opcode == SpvOpConvertUToPtr;
    // Their residency code means nothing without OpImageSparseTexelsResident, which is refused.
    const std::string name = instruction["opname"];
    const bool is_sparse_lookup = name.starts_with("OpImageSparse") &&
                                  name.find("Proj") == name.npos &&
                                  opcode != SpvOpImageSparseTexelsResident;
    if (!needs_refused_capability(instruction) || is_on_addresses || is_sparse_lookup) continue;
    const std::string words =
        fmt::format("!{} %uint %result %one %one", 5 << SpvWordCountShift | opcode);
    EXPECT_THAT(outcome(fragment, "instruction", words),
                testing::ContainsRegex("^not supported: .*\\(Op"))
        << instruction["opname"];
  }
  for (const Json& builtin : enumerants("BuiltIn")) {
    if (!needs_refused_capability(builtin)) continue;
    const std::string text = outcome(
        fragment, "decoration", fmt::format("OpDecorate %input BuiltIn !{}", value_of(builtin)));
    EXPECT_TRUE(is_refusal_of(text, "BuiltIn", value_of(builtin))) << builtin["enumerant"] << text;
  }
}

}  // namespace
}  // namespace genslc::frontend

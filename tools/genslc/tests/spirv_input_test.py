"""Tests SPIR-V as other compilers write it: newer than our tools, stripped of names, or with several entry
points.
"""

import json
import struct
import unittest
from pathlib import Path

from tool_test import BIN, ToolTest

INPUTS = Path(__file__).parent / "inputs"
SLANG = (INPUTS / "slang-source.spvasm").read_text()
TWO_STAGES = (INPUTS / "two-stages.spvasm").read_text()
KERNELS = SLANG.replace("OpExecutionMode", 'OpEntryPoint GLCompute %other "other"\n'
                        "OpExecutionMode %other LocalSize 64 1 1\nOpExecutionMode") + (
    "%other = OpFunction %void None %fn\n%top = OpLabel\nOpReturn\nOpFunctionEnd\n")
OP_SOURCE, OP_CAPABILITY = 3 << 16 | 3, 2 << 16 | 17


class SpirvTest(ToolTest):
    def assemble(self, text: str, *options: str) -> list[int]:
        self.write("text.spvasm", text.encode())
        binary = self.genslc("text.spvasm", "--emit=spirv", "-o", "-", *options)
        return list(struct.unpack(f"<{len(binary) // 4}I", binary))

    def write_words(self, words: list[int], order: str = "<") -> None:
        self.write("m.spv", struct.pack(f"{order}{len(words)}I", *words))

    def pipelines(self, *arguments: str) -> list[dict]:
        return json.loads(self.genslc("--stats=json", *arguments))["pipelines"]

    def passes(self, *arguments: str | Path) -> None:
        self.assertIn(b"1 passed", self.run_tool(BIN / "genslc-run", *arguments)[0])


class NewerThanOurTools(SpirvTest):
    def test_any_source_language_compiles(self) -> None:
        self.genslc(INPUTS / "slang-source.spvasm")
        words = self.assemble(SLANG.replace("Slang", "Unheard_of"))
        words[words.index(OP_SOURCE) + 1] = 999
        self.write_words(words)
        self.genslc("m.spv")
        self.genslc("-O", "m.spv", "-o", "optimised.spv")

    def test_any_non_semantic_set_compiles(self) -> None:
        text = SLANG.replace("OpMemoryModel", 'OpExtension "SPV_KHR_non_semantic_info"\n'
                             '%set = OpExtInstImport "NonSemantic.Unheard.Of"\nOpMemoryModel')
        self.write_words(self.assemble(text.replace("OpReturn", "%note = OpExtInst %void %set 77 %main\nOpReturn")))
        self.genslc("m.spv")

    def test_a_newer_capability_or_version_is_not_called_invalid(self) -> None:
        words = self.assemble(SLANG)
        self.write_words(words[:5] + [OP_CAPABILITY, 60000] + words[5:])
        self.assertIn("not supported: the SPIR-V capability 60000", self.refusal("m.spv"))
        self.write_words([words[0], 0x10700] + words[2:])
        self.assertIn("not supported: SPIR-V 1.7", self.refusal("m.spv"))

    def test_either_byte_order_compiles(self) -> None:
        self.write_words(self.assemble(SLANG), ">")
        self.genslc("m.spv")

    def test_a_valid_module_is_not_called_malformed(self) -> None:
        self.write("m.spvasm", TWO_STAGES.replace("%position BuiltIn Position", "%position Location 2").replace(
            "%attribute Location 0", "%attribute BuiltIn VertexIndex").encode())
        self.assertIn("not supported: SPIR-V in which a built-in has the wrong type", self.refusal("m.spvasm"))


class Text(SpirvTest):
    def test_the_version_comes_from_the_option_or_the_header(self) -> None:
        text = (INPUTS / "spirv-1-4-text.spvasm").read_text()
        self.genslc(INPUTS / "spirv-1-4-text.spvasm")
        self.assertEqual(self.assemble(text)[1], 0x10400)
        self.assertEqual(self.assemble(text, "--target-spv=spv1.6")[1], 0x10600)
        self.assertEqual(self.assemble(text.replace("; Version", "; Edition"), "--target-env=vulkan1.2")[1], 0x10500)
        self.assertIn("invalid SPIR-V", self.refusal("text.spvasm", "--target-env=vulkan1.2"))

    def test_an_error_has_its_line(self) -> None:
        self.write("m.spvasm", SLANG.replace("OpSource", "OpSauce").encode())
        self.assertIn("m.spvasm:5: error: invalid SPIR-V", self.refusal("m.spvasm"))


class EntryPoints(SpirvTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("m.spvasm", TWO_STAGES.encode())
        self.write("kernels.spvasm", KERNELS.encode())

    def stages(self, *arguments: str) -> list[list[str]]:
        return [[stage["stage"] for stage in pipeline["stages"]] for pipeline in self.pipelines(*arguments)]

    def test_the_stages_of_a_module_are_linked(self) -> None:
        linked = self.genslc("m.spvasm", "-o", "-")
        self.assertEqual(self.genslc("m.spvasm", "-fentry-point=fs,vs", "-o", "-"), linked)
        self.assertEqual(self.genslc("-fentry-point=vs", "m.spvasm", "-fentry-point=fs", "m.spvasm", "-o", "-"), linked)
        self.assertEqual(self.stages("m.spvasm"), [["vert", "frag"]])
        self.assertIn(b"math.inv", self.genslc("-S", "-o", "-", "m.spvasm", "-fentry-point=vs"))
        self.assertNotIn(b"math.inv", self.genslc("-S", "-o", "-", "m.spvasm"))
        self.passes("--check", self.module_file(TWO_STAGES))

    def module_file(self, text: str) -> str:
        self.write_words(self.assemble(text))
        return "m.spv"

    def test_each_has_only_its_own_resources(self) -> None:
        bindings = [[one["binding"] for one in stage["resources"] if one["kind"] == "uniform_buffer"]
                    for stage in self.pipelines("m.spvasm")[0]["stages"]]
        self.assertEqual(bindings, [[1], [2]])

    def test_a_report_covers_each(self) -> None:
        self.assertEqual([one["entry_point"] for one in self.pipelines("kernels.spvasm")], ["main", "other"])
        self.assertRegex(self.genslc("--stats", "kernels.spvasm"), rb"(?s)kernels.spvasm:main: .*kernels.spvasm:other: ")
        self.genslc("--write-baseline=costs.json", "kernels.spvasm")
        self.assertIn(b"kernels.spvasm:other", self.read("costs.json"))
        self.assertEqual(len(self.pipelines("-fentry-point=other", "kernels.spvasm")), 1)

    def test_an_output_that_leaves_some_out_says_so(self) -> None:
        self.assertIn("only 'main' of the 2 entry points", self.run_tool(BIN / "genslc", "kernels.spvasm")[1])
        self.assertIn("only 'vs' of the 2 entry points", self.run_tool(BIN / "genslc", "-c", "m.spvasm")[1])
        self.assertEqual(self.run_tool(BIN / "genslc", "kernels.spvasm", "-fentry-point=main")[1], "")

    def test_the_stage_tells_namesakes_apart(self) -> None:
        self.write("m.spvasm", TWO_STAGES.replace('"vs"', '"main"').replace('"fs"', '"main"').encode())
        self.assertEqual(self.stages("m.spvasm"), [["vert", "frag"]])
        self.assertEqual(self.stages("-fshader-stage=frag", "m.spvasm"), [["frag"]])

    def test_a_wrong_name_gets_the_right_ones(self) -> None:
        self.assertIn("no entry point 'ps'; it has 'vs', 'fs'", self.refusal("-fentry-point=ps", "m.spvasm"))


class Code(SpirvTest):
    def test_lines_come_from_debug_information(self) -> None:
        listing = self.genslc("-S", "-g", "-o", "-", INPUTS / "debug-lines.spvasm")
        self.assertRegex(listing, rb"(?s)waves.slang:7.*math.sin.*waves.slang:9.*math.sqt")
        self.assertNotIn(b"no file", self.genslc("-g", "-o", "-", INPUTS / "debug-lines.spvasm"))

    def test_a_minimum_level_of_detail(self) -> None:
        for target in "ivb", "skl", "tgl":
            self.passes("--target", target, INPUTS / "least-level.shader_test")

    def test_the_check_needs_no_names(self) -> None:
        self.write("a.tesc", b"#version 450\nlayout(vertices = 3) out;\nvoid main() {\n"
                   b"gl_TessLevelOuter[0] = 1.0; gl_TessLevelInner[0] = 2.0;\n"
                   b"gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;\n"
                   b"gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize; }")
        self.write("b.frag", b"#version 450\nlayout(binding = 0) uniform texture2D t;\n"
                   b"layout(binding = 0) uniform sampler s;\nlayout(location = 0) out vec4 c;\n"
                   b"void main() { c = texture(sampler2D(t, s), gl_FragCoord.xy / 9.0); }")
        for source in "a.tesc", "b.frag":
            self.genslc("-O", source, "-o", "stripped.spv")
            self.passes("--check", "stripped.spv")

    def test_the_tessellation_coordinate_may_be_marked_patch(self) -> None:
        self.write("a.tese", b"#version 450\nlayout(quads) in;\nvoid main() { gl_Position = gl_TessCoord.xyzx; }")
        text = self.genslc("a.tese", "--emit=spvasm", "-o", "-")
        self.write("m.spvasm", text.replace(b"BuiltIn TessCoord", b"BuiltIn TessCoord\nOpDecorate %gl_TessCoord Patch"))
        self.assertEqual(self.genslc("m.spvasm", "--emit=raw", "-o", "-"), self.genslc("a.tese", "--emit=raw", "-o", "-"))

    def test_integer_dot_products(self) -> None:
        first, second = 0x80FF027F, 0xFE03817F
        for op, signs in {"SDot": "bb", "UDot": "BB", "SUDot": "bB"}.items():
            x, y = (struct.unpack(f"4{sign}", struct.pack("<I", word)) for sign, word in zip(signs, (first, second)))
            dot = sum(a * b for a, b in zip(x, y))
            low, high = (0, 2**32 - 1) if op == "UDot" else (-2**31, 2**31 - 1)
            cases = [(f"Op{op} %uint %x %y PackedVectorFormat4x8Bit", 0, dot),
                     (f"Op{op} %uint %xs %ys", 0, dot)]
            cases += [(f"Op{op}AccSat %uint %x %y %z PackedVectorFormat4x8Bit", start, min(max(start + dot, low), high))
                      for start in (low + 5, 5, high - 5)]
            for instruction, start, expected in cases:
                with self.subTest(instruction, start=start):
                    self.write("dot.shader_test", DOT_SCRIPT.format(
                        instruction, first, second, start % 2**32, expected % 2**32).encode())
                    self.passes("dot.shader_test")


DOT_SCRIPT = """[compute shader spirv]
; Version: 1.6
OpCapability Shader
OpCapability Int8
OpCapability DotProduct
OpCapability DotProductInput4x8Bit
OpCapability DotProductInput4x8BitPacked
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%byte = OpTypeInt 8 0
%bytes = OpTypeVector %byte 4
%uvec3 = OpTypeVector %uint 3
%zero = OpConstant %uint 0
%block = OpTypeStruct %uvec3
%to_block = OpTypePointer StorageBuffer %block
%to_uvec3 = OpTypePointer StorageBuffer %uvec3
%to_uint = OpTypePointer StorageBuffer %uint
%data = OpVariable %to_block StorageBuffer
%main = OpFunction %void None %fn
%top = OpLabel
%all = OpAccessChain %to_uvec3 %data %zero
%xyz = OpLoad %uvec3 %all
%x = OpCompositeExtract %uint %xyz 0
%y = OpCompositeExtract %uint %xyz 1
%z = OpCompositeExtract %uint %xyz 2
%xs = OpBitcast %bytes %x
%ys = OpBitcast %bytes %y
%result = {}
%first = OpAccessChain %to_uint %data %zero %zero
OpStore %first %result
OpReturn
OpFunctionEnd

[test]
ssbo 0 16
ssbo 0 subdata uint 0 {}
ssbo 0 subdata uint 4 {}
ssbo 0 subdata uint 8 {}
compute 1 1 1
probe ssbo uint 0 0 == {}
"""

if __name__ == "__main__":
    unittest.main()

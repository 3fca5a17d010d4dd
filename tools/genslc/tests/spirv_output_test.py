"""Tests that genslc either writes a valid SPIR-V module or reports an error with a source line."""

import unittest
from pathlib import Path

from tool_test import BIN, ToolTest

INPUTS = Path(__file__).parent / "inputs"
INTEGER_SUM_OF_FLOATS = b"""#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(id = 128) float integer_sum(float a, float b);
layout(binding = 0) buffer B { float x; };
void main() {
  x = 1.0;
  x = integer_sum(x, x);
}
"""
OLD_BLOCK = b"""#version 150 compatibility
uniform U { bool b; };
void main() {
  gl_FragColor = vec4(b);
}
"""


class SpirvOutput(ToolTest):
    def test_vulkan_1_4_gets_spirv_1_6(self) -> None:
        source = INPUTS / "for-vulkan-1-4.comp"
        self.assertEqual(self.genslc("--target-env=vulkan1.4", source, "--emit=spirv", "-o", "-")[4:8], b"\0\6\1\0")
        self.genslc("--target-env=vulkan1.4", source)

    def test_an_invalid_instruction_has_its_line(self) -> None:
        self.write("a.comp", INTEGER_SUM_OF_FLOATS)
        for options in [], ["-g"], ["-O"], ["-S"]:
            self.assertRegex(self.refusal("a.comp", "-o", "x.spv", *options),
                             "^a.comp:7: error: the SPIR-V would be invalid: .*IAdd")
        self.assertNotIn("x.spv", self.files())

    def test_an_invalid_declaration_has_the_line_of_its_first_use(self) -> None:
        self.write("old.frag", OLD_BLOCK)
        self.assertRegex(self.refusal("--emit=spirv", "old.frag"),
                         "old.frag:4: error: the SPIR-V would be invalid: .*\nold.frag:4: note: .*--no-validate")

    def test_old_glsl_is_written_if_it_is_valid_or_on_request(self) -> None:
        self.write("old.frag", OLD_BLOCK)
        self.genslc("--emit=spirv", "a.frag")
        self.genslc("--emit=spirv", "--no-validate", "old.frag")
        self.assertLessEqual({"a.frag.spv", "old.frag.spv"}, self.files())

    def test_the_optimiser_makes_no_constant_of_a_type_that_is_only_stored(self) -> None:
        self.write("bytes.comp", b"#version 450\n#extension GL_EXT_shader_8bit_storage : require\n"
                   b"layout(binding = 0) buffer B { uint8_t b[]; };\n"
                   b"void main() { uint zero = 0u; b[0] = uint8_t(zero); }\n")
        command = BIN / "genslc", "--target-env=vulkan1.2", "--emit=spirv", "bytes.comp", "-o", "-"
        module, said = self.run_tool(*command, "-O")
        self.assertEqual(said, "")
        self.assertLess(len(module), len(self.run_tool(*command)[0]))


if __name__ == "__main__":
    unittest.main()

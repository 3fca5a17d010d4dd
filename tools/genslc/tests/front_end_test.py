"""Regression tests for sources that glslang or SPIRV-Tools has got wrong. Each input says what is
expected.
"""

import unittest
from pathlib import Path

from tool_test import BIN, ToolTest

INPUTS = Path(__file__).parent / "inputs"


class FrontEnd(ToolTest):
    def run_kernel(self, section, code, before, after):
        """Runs one workgroup on a buffer that holds the words `before`, and expects the words `after`."""
        lines = ["[require]", "GLSL >= 4.50", f"[{section}]", code, "[test]", f"ssbo 0 {4 * len(after)}"]
        lines += [f"ssbo 0 subdata int {4 * i} {(word + 2**31) % 2**32 - 2**31}" for i, word in enumerate(before)]
        lines += ["compute 1 1 1", *(f"probe ssbo uint 0 {4 * i} == {word % 2**32}" for i, word in enumerate(after))]
        self.write("a.shader_test", "\n".join(lines).encode())
        self.assertIn(b"1 passed", self.run_tool(BIN / "genslc-run", "a.shader_test")[0])

    def test_valid_source_gives_valid_modules_and_code(self):
        for name in ("choice-inside-sampler-call.frag", "half-converted-to-half.comp", "header-included-twice.comp",
                     "shorts-narrowed-to-bytes.comp"):
            with self.subTest(name):
                for level in "-O0", "-O":
                    self.assertEqual(self.run_tool(BIN / "genslc", level, INPUTS / name, "-o", "x.spv")[1], "")
                    self.run_tool("spirv-val", "x.spv")
                self.genslc(INPUTS / name, "-o", "x.o")

    def test_pragma_once_knows_a_file_by_any_name(self):
        self.write("d/once.h", b"#pragma once\nconst float one = 1.0;\n")
        self.write("a.frag", b'#include "d/once.h"\n#include "d/../d/once.h"\n#include <once.h>\n'
                             b"void main() { gl_FragColor = vec4(one); }\n")
        self.genslc("-I", self.folder / "d", "a.frag")

    def test_a_reference_is_loaded_with_its_own_alignment(self):
        text = self.genslc("--target-env=vulkan1.2", "--emit=spvasm", "-o-",
                           INPUTS / "reference-loaded-through-reference.comp")
        self.assertRegex(text, rb"OpLoad %_ptr_PhysicalStorageBuffer_Counts %\w+ Aligned 8")

    def test_the_optimiser_leaves_a_negated_quotient_alone(self):
        text = self.genslc("--target-env=vulkan1.1", "-O", "--emit=spvasm", "-o-",
                           INPUTS / "negated-unsigned-quotient.comp")
        before = [0, 5, 16, 17, 100, 4096, 2**31, 2**32 - 1]
        self.run_kernel("compute shader spirv", text.decode(), before, [-(word // 16) for word in before])

    def test_the_top_bit_of_64(self):
        self.genslc("--target-env=vulkan1.1", INPUTS / "top-bit-of-64.comp", "-o", "x.spv")
        self.run_tool("spirv-val", "--target-env", "vulkan1.1", "x.spv")
        self.run_kernel("compute shader", (INPUTS / "top-bit-of-64.comp").read_text(), [1, 8], [1, 8, 35])

    def test_constants_of_sized_integers(self):
        self.run_kernel("compute shader", (INPUTS / "sized-integer-constants.comp").read_text(), [],
                        [1, 0, 100, 0, 100, -1, 6])

    def test_the_last_of_a_table_too_long_for_one_instruction(self):
        table = ",".join(str(i * 3) for i in range(70_000))
        self.run_kernel("compute shader", f"layout(local_size_x = 1) in; const int t[] = int[]({table});\n"
                        "layout(binding = 0) buffer B { int i, j; }; void main() { i = t[i]; j = t[j]; }",
                        [69_999, 65_532], [209_997, 196_596])

    def test_a_retry_keeps_the_version_macro(self):
        ir, warning = self.run_tool(BIN / "genslc", "--emit=ir", "-o-", INPUTS / "version-macro.frag")
        self.assertIn("compiled as GLSL 150", warning)
        self.assertIn(b"0.25", ir)

    def test_syntax_only_needs_no_main_and_writes_nothing(self):
        self.write("part.vert", b"float twice(float x) { return 2.0 * x; }\n")
        self.write("bad.vert", b"\nfloat twice() { return x; }\n")
        self.genslc("-fsyntax-only", "a.frag", "part.vert")
        self.assertIn("bad.vert:2: error", self.refusal("-fsyntax-only", "bad.vert", "part.vert"))
        self.assertEqual(self.files(), {"a.frag", "part.vert", "bad.vert"})


if __name__ == "__main__":
    unittest.main()

"""Inputs, outputs and failures of genslc and genslc-db."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import unittest
from pathlib import Path

from tool_test import BIN, EXAMPLES, SHADER, ToolTest

SPECIALIZED = b"""#version 450
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const int COUNT = 1;
layout(constant_id = 1) const float SCALE = 0.5;
layout(constant_id = 2) const bool NEGATE = false;
layout(binding = 0) buffer B { float v[]; };
void main() { for (int i = 0; i < COUNT; ++i) v[i] *= NEGATE ? -SCALE : SCALE; }
"""


class Outputs(ToolTest):
    def test_default_names(self) -> None:
        self.write("d/b.frag.glsl", SHADER)
        self.genslc("a.frag")
        self.genslc("-c", "a.frag", "d/b.frag.glsl")
        self.genslc("-S", "a.frag")
        self.genslc("--stats", "d/b.frag.glsl")
        self.assertEqual(self.files(), {"a.frag", "d", "a.o", "a.frag.o", "b.frag.o", "a.frag.s"})

    def test_readelf_finds_aligned_kernels_and_padding(self) -> None:
        self.genslc(EXAMPLES / "mesh.frag", EXAMPLES / "mesh.vert")
        listing, complaints = self.run_tool("readelf", "--all", "--wide", "a.o")
        self.assertEqual(complaints, "")
        symbols = re.findall(r"([0-9a-f]{16}) +(\d+) FUNC +GLOBAL.* (\w+)", listing.decode())
        self.assertEqual([name for _, _, name in symbols][:2], ["vert_simd8", "frag_simd8"])
        self.assertTrue(all(int(address, 16) % 64 == 0 for address, _, _ in symbols))
        text_size = re.findall(r"\.text +PROGBITS +\w+ \w+ (\w+)", listing.decode())[0]
        self.assertGreaterEqual(int(text_size, 16), int(symbols[-1][0], 16) + int(symbols[-1][1]) + 128)

    def test_raw_is_the_kernel_in_the_object(self) -> None:
        raw = self.genslc("--emit=raw", "--simd=16", "a.frag", "-o-")
        self.assertGreater(len(raw), 16)
        self.assertIn(raw, self.genslc("--simd=16", "a.frag", "-o", "-"))

    def test_assembly_of_several_kernels_assembles_as_one_file(self) -> None:
        self.genslc("-S", EXAMPLES / "mandelbrot.shader_test", "-o", "all.s")
        self.assertEqual(self.run_tool("iga64", "-p=9", "-a", "all.s", "-o", "all.bin"), (b"", ""))

    def test_spirv_compiles_to_the_same_code_as_its_source(self) -> None:
        self.genslc("--emit=spirv", EXAMPLES / "mesh.vert", "-o", "m.spv")
        self.assertEqual(self.genslc("m.spv", "-o-"), self.genslc(EXAMPLES / "mesh.vert", "-o-"))

    def test_only_an_explicit_emit_puts_machine_code_under_a_spirv_name(self) -> None:
        for name in "m.spv", "m.spv.bin":
            self.genslc(EXAMPLES / "mesh.vert", "-o", name, "--stats-file=m.json")
            self.run_tool("spirv-val", "--target-env", "vulkan1.0", name)
        self.assertEqual(json.loads(self.read("m.json"))["pipelines"][0]["kernels"][0]["stage"], "vert")
        self.genslc(EXAMPLES / "mesh.vert", "--emit=object", "-o", "m.spv")
        self.assertEqual(self.read("m.spv")[:4], b"\x7fELF")

    def test_spirv_is_written_when_the_target_cannot_run_it(self) -> None:
        said = self.run_tool(BIN / "genslc", EXAMPLES / "prefix_sum.comp", "--target=i915", "--stats", "-o", "a.spv")[1]
        self.assertIn("warning: no cost for i915: not supported: compute", said)
        self.run_tool("spirv-val", "a.spv")

    def test_a_header_compiles_and_holds_the_object(self) -> None:
        self.genslc("a.frag", "-mfmt=header", "-o", "1 *.h")
        self.write("use.c", b'#include "1 *.h"\n#include <stdio.h>\n'
                            b"int main(void) { return !fwrite(shader_1__, sizeof shader_1__, 1, stdout); }")
        self.run_tool("cc", "-Wall", "-Werror", "use.c")
        self.assertEqual(self.run_tool("./a.out")[0], self.genslc("a.frag", "-o-"))

    def test_an_object_reads_back(self) -> None:
        for options in [], ["-g"], ["--target=i915"]:
            self.genslc("-c", *options, "a.frag")
            self.genslc("-S", "a.frag.o")
            self.assertEqual(self.read("a.frag.s"), self.genslc("-S", *options, "a.frag", "-o-"))
        self.assertIn(b"ALU instructions", self.genslc("--stats", "a.frag.o"))
        self.write("cut.o", self.read("a.frag.o")[:-8])
        self.assertIn("not a valid genslc object", self.refusal("-S", "cut.o"))

    def test_a_link_keeps_pointing_at_the_new_output(self) -> None:
        self.write("d/real.o", b"old")
        (self.folder / "link.o").symlink_to("d/real.o")
        self.genslc("a.frag", "-o", "link.o")
        self.assertEqual(self.read("d/real.o"), self.genslc("a.frag", "-o-"))

    def test_the_manual_page_formats_and_has_every_option(self) -> None:
        self.write("genslc.1", self.genslc("--manual"))
        page, complaints = self.run_tool("groff", "-man", "-ww", "-Tascii", "-P-cbou", "genslc.1")
        self.assertEqual(complaints, "")
        options = re.findall(rb"^  (-[-\w]+)", self.genslc("--help"), re.MULTILINE)
        self.assertGreater(len(options), 40)
        for option in options:
            self.assertIn(option, page)

    def test_ir_is_printed_after_passes(self) -> None:
        self.assertIn(b"fmul.f32x4", self.genslc("--emit=ir", "a.frag", "-o-"))
        printed = self.run_tool(BIN / "genslc", "--print-ir", "a.frag")[1]
        self.assertGreater(printed.count("# frag after "), 2)

    def test_machine_ir_is_printed_after_passes(self) -> None:
        for target, last in (("tgl", "scoreboard"), ("snb", "physical-registers"), ("i915", "")):
            printed = self.run_tool(BIN / "genslc", f"--target={target}", "--print-mir", "a.frag")[1]
            self.assertGreater(printed.count("# frag after "), 2)
            self.assertIn(f"# frag after {last}", printed)

    def test_the_walkthrough_shows_what_genslc_prints(self) -> None:
        page = (EXAMPLES.parent / "docs/walkthrough.md").read_text()
        source, *listings = re.findall(r"^```\w*\n(.*?)^```", page, re.S | re.M)
        self.write("tint.frag", source.encode())
        printed = self.genslc("--emit=spirv", "-S", "tint.frag", "-o-").decode()
        printed += self.genslc("--simd=8", "-S", "tint.frag", "-o-").decode()
        printed += self.run_tool(BIN / "genslc", "--simd=8", "--print-ir", "--print-mir", "tint.frag")[1]
        for line in "".join(listings).splitlines():
            self.assertIn(line.removeprefix("..."), printed)
        self.assertIn(self.genslc("--simd=8", "--emit=raw", "tint.frag", "-o-")[:8].hex(" "), page)

    def test_optimising_shortens_code(self) -> None:
        def length(*options: str) -> int:
            report = json.loads(self.genslc("--stats=json", *options, EXAMPLES / "blur.frag"))
            return int(report["pipelines"][0]["kernels"][0]["cycles"])

        self.assertLess(length(), length("-O0"))


class Sources(ToolTest):
    def test_how_a_file_was_saved_does_not_matter(self) -> None:
        clean = self.genslc("a.frag", "-o-")
        for saved in (b"\xef\xbb\xbf" + SHADER, SHADER.replace(b"\n", b"\r\n"), SHADER.rstrip(),
                      SHADER.replace(b"A comment", b"Caf\xe9")):
            self.write("é d/b.frag", saved)
            self.assertEqual(self.genslc("é d/b.frag", "-o-"), clean)

    def test_stage_comes_from_the_flag_then_the_pragma(self) -> None:
        source = b"#version 120\n#pragma shader_stage(vertex)\nvoid main() {}\n"
        self.assertIn(b"vert SIMD8", self.genslc("--stats", "-", stdin=source))
        self.assertIn(b"frag SIMD8", self.genslc("--stats", "-fshader-stage=frag", "-", stdin=source))
        self.write("b.glsl", SHADER)
        self.assertIn("b.glsl: error: the stage is unknown", self.refusal("b.glsl"))

    def test_defines_and_includes(self) -> None:
        self.write("inc/far.h", b'#include "near.h"\n')
        self.write("inc/near.h", b"int found = VALUE EMPTY;\n")
        self.write("b.frag", b"#version 120\n#include <far.h>\nvoid main() {}\n")
        self.assertRegex(self.genslc("-E", "-I", "inc", "-DVALUE=7", "-D", "EMPTY", "b.frag"),
                         rb"found = 7 *;")
        self.assertRegex(self.refusal("-Iinc", "b.frag"), r"^inc/near.h:1: error: ")
        self.assertIn("b.frag:2: error: ", self.refusal("b.frag"))

    def test_endless_includes_are_refused(self) -> None:
        self.write("b.frag", b'#include "b.frag"\n')
        self.assertIn("includes nest too deeply", self.refusal("b.frag"))


class Settings(ToolTest):
    def test_specialization_gives_the_code_of_other_defaults(self) -> None:
        self.write("a.comp", SPECIALIZED)
        self.write("b.comp", SPECIALIZED.replace(b"= 1;\n", b"= 3;\n", 1).replace(b"0.5", b"-2.5")
                   .replace(b"false", b"true").replace(b"x_id = 7", b"x = 64"))
        given = self.genslc("a.comp", "--spec=COUNT=3,1=-2.5", "--spec", "NEGATE=true,7=0x40", "-o-")
        self.assertEqual(given, self.genslc("b.comp", "-o-"))
        self.assertNotEqual(given, self.genslc("a.comp", "-o-"))
        self.assertRegex(self.genslc("a.comp", "--stats", "--spec=0=2"), rb"comp assumes: SCALE=0.5, NEGATE=false, 7=1\n")
        for value in "1.5", "4294967296", "-2147483649", "":
            self.assertIn("whose type is i32", self.refusal("a.comp", f"--spec=COUNT={value}"))

    def test_each_state_changes_the_object(self) -> None:
        self.write("s.vert", b"void main() { gl_Position = gl_FrontColor = gl_Vertex; gl_BackColor = gl_Color; }")
        self.write("s.frag", b"uniform sampler2DShadow s;\n"
                             b"void main() { gl_FragColor = dFdy(gl_Color) + shadow2D(s, gl_Color.xyz); }")
        states = ["color-targets=0", "color-targets=2", "flat-shade", "two-sided-color=yes", "clamp-color",
                  "clip-planes=5", "fine-derivatives", "depth-texture-mode=red"]
        objects = {self.genslc("s.vert", "s.frag", f"--state={state}", "-o-") for state in states}
        self.assertEqual(len(objects), len(states))

    def test_each_vulkan_state_changes_its_stage(self) -> None:
        self.write("s.tesc", b"#version 450\nlayout(vertices = 3) out;\nvoid main() {\n"
                             b"gl_TessLevelOuter[0] = gl_TessLevelInner[0] = gl_PatchVerticesIn; }")
        self.write("p.frag", b"#version 450\nlayout(location = 0) out int c;\nvoid main() { c = gl_PrimitiveID; }")
        self.write("m.frag", b"#version 450\nlayout(location = 0) out vec4 c[2];\n"
                             b"void main() { c[0] = gl_FragCoord; c[1] = vec4(1.0); }")
        for shader, state in (("m.frag", "alpha-to-coverage"), (EXAMPLES / "mesh.vert", "push-register-limit=1"),
                              (EXAMPLES / "mesh.frag", "sample-shading"), (EXAMPLES / "mesh.vert", "robust-buffer-access"),
                              (EXAMPLES / "mesh.vert", "view-mask=0x3"), ("s.tesc", "patch-vertices=5"),
                              ("s.tesc", "patch-domain=isolines"), ("p.frag", "geometry-stage")):
            self.assertNotEqual(self.genslc(shader, f"--state={state}", "-o-"), self.genslc(shader, "-o-"), state)

    def test_a_target_is_named_in_any_way_and_has_a_macro(self) -> None:
        self.write("b.frag", b"#ifdef GENSLC_TARGET_KBL\n" + SHADER[13:] + b"#endif\n")
        objects = {self.genslc("b.frag", f"--target={name}", "-o-") for name in ("kbl", "coffeelake", "0x3E92")}
        self.assertEqual(len(objects), 1)
        self.refusal("b.frag", "--target=gen9")


class Failures(ToolTest):
    def test_a_terminal_gets_the_source_line_in_colour(self) -> None:
        self.write("bad.frag", SHADER.replace(b"c * c", b"missing"))
        for setting, is_coloured in ("", True), ("1", False):
            screen, terminal = pty.openpty()
            subprocess.run([BIN / "genslc", "bad.frag"], cwd=self.folder, stderr=terminal,
                           env=os.environ | {"TERM": "xterm", "NO_COLOR": setting})
            os.close(terminal)
            with open(screen, "rb", buffering=0) as shown:
                text = shown.read(4096)
            self.assertIn(b"    5 | gl_FragColor = missing;\r\n      |                ^~~~~~~", text)
            self.assertEqual(b"\x1b[31merror" in text, is_coloured)

    def test_opengl_source_under_vulkans_rules_gets_a_hint_that_works(self) -> None:
        self.write("b.frag", b"#version 330\nuniform vec4 c;\nout vec4 o;\nvoid main() { o = c; }")
        self.assertRegex(self.refusal("b.frag"), "b.frag:2: note: .*try --target-env=opengl")
        self.genslc("b.frag", "--target-env=opengl")

    def test_an_error_keeps_the_old_output_and_the_other_inputs_compile(self) -> None:
        self.write("bad.frag", SHADER.replace(b"c * c", b"d"))
        self.write("bad.frag.o", b"old")
        errors = self.refusal("-c", "bad.frag", "a.frag")
        self.assertRegex(errors, r"^bad.frag:5: error: 'd' : undeclared identifier\n(.*\n)*\d errors? generated")
        self.assertEqual((self.folder / "bad.frag.o").read_bytes(), b"old")
        self.assertEqual(self.files(), {"a.frag", "a.frag.o", "bad.frag", "bad.frag.o"})

    def test_stages_must_agree(self) -> None:
        self.write("b.vert", b"varying vec2 v;\nvoid main() { v = vec2(0.0); }")
        self.write("b.frag", b"varying vec4 v;\nvoid main() { gl_FragColor = v; }")
        self.assertIn("b.frag:1: error: cannot link: 'v' has type vec4 here, but type vec2 at b.vert:1",
                      self.refusal("b.vert", "b.frag"))

    def test_an_input_that_nothing_writes_fails_under_werror(self) -> None:
        self.write("b.vert", b"#version 450\nvoid main() { gl_Position = vec4(0.0); }")
        self.write("b.frag", b"#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 0) out vec4 c;\n"
                             b"void main() { c = v; }")
        self.genslc("b.vert", "b.frag")
        self.assertIn("b.frag:4: error: 'v' is read, but the stage before does not write it",
                      self.refusal("-Werror", "b.vert", "b.frag"))

    def test_mistakes_are_named(self) -> None:
        self.write("d/a.frag", SHADER)
        self.write("cut.spv", b"\x03\x02\x23\x07" + bytes(16))
        for arguments, words in {
            "": "no input files",
            "missing.frag": "cannot read 'missing.frag'",
            "a.frag -o /dev/full": "cannot write '/dev/full'",
            "a.frag -o no/a.o": "cannot write 'no/a.o'",
            "a.frag -o a.frag": "is also an input",
            "-c a.frag d/a.frag": "several outputs would be written to 'a.frag.o'",
            "a.frag -MD -MF a.frag": "is also an input",
            "a.frag --target=skl,kbl": "written for one target",
            "a.frag --target=0x1234": "no target '0x1234'",
            "a.frag --state=wireframe": "no state 'wireframe'",
            "a.frag --state=color-targets=9": "use 0..8",
            "a.frag --spec=3=1": "no shader has the specialization constant '3'",
            "a.frag -E --stats": "a report needs machine code",
            "a.frag -mfmt=header --symbol=a;b": "not a C identifier",
            "a.frag --budget=colour=1": "invalid budget",
            "a.frag --budget=cycles=+1": "needs --baseline",
            "a.frag --baseline=a.frag --emit=none": "is not a baseline",
            "@missing": "cannot read 'missing'",
            "a.frag --wrong": "unknown option '--wrong'",
            "a.frag --target=z80": "the targets are ",
            "a.frag --simd=4": "use one of 8, 16, 32",
            "a.frag -fno-such-pass": "such-pass",
            "a.frag -o": "'-o' needs a value",
            "cut.spv": "cut.spv: error: invalid SPIR-V",
        }.items():
            with self.subTest(arguments):
                self.assertIn(words, self.refusal(*arguments.split()))
        self.assertEqual(self.files(), {"a.frag", "d", "cut.spv"})


class Statistics(ToolTest):
    def rows(self, *arguments: str | Path) -> list[dict[str, str]]:
        table = self.run_tool(BIN / "genslc-db", "stats", "--repeat=1", *arguments)[0]
        return list(csv.DictReader(io.StringIO(table.decode())))

    def test_a_stage_has_its_time_on_its_first_row(self) -> None:
        first, second, *_ = self.rows("a.frag")
        self.assertEqual(",".join(first), "shader,stage,simd,status,instructions,sends,loops,cycles,"
                                          "spills,fills,code_bytes,compile_us")
        self.assertEqual(list(first.values())[:4], ["a.frag", "frag", "8", "ok"])
        self.assertGreater(int(first["compile_us"]), 0)
        self.assertEqual((second["simd"], second["compile_us"]), ("16", ""))

    def test_names_and_messages_stay_text(self) -> None:
        name = '=1,"2".frag'
        self.write(name, SHADER)
        self.write("bad.frag", b"void main() { f(1, 2); }")
        rows = self.rows(".")
        self.assertEqual(rows[0]["shader"], "./" + name)
        self.assertEqual((rows[-1]["status"][:6], rows[-1]["instructions"]), ("error:", ""))
        self.assertEqual(json.loads(self.genslc("--stats=json", name))["pipelines"][0]["inputs"], [name])

    def test_threads_do_not_change_the_bytes(self) -> None:
        def kernels(threads: str) -> dict[Path, bytes]:
            self.rows("-j", threads, "--dump", threads, EXAMPLES)
            root = self.folder / threads
            return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.bin")}

        alone = kernels("1")
        self.assertIn(Path("mesh.vert/vert.simd8.bin"), alone)
        self.assertEqual(alone, kernels("4"))


if __name__ == "__main__":
    unittest.main()

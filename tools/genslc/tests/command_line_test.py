"""Runs genslc and genslc-db as a user would. GENSLC_BIN is the folder that holds them."""

import csv
import io
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["GENSLC_BIN"])
EXAMPLES = Path(__file__).parents[3] / "examples"
SHADER = b"#version 120\n// A comment.\nuniform vec4 c;\nvoid main() {\n  gl_FragColor = c * c;\n}\n"


class ToolTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("a.frag", SHADER)

    def write(self, name: str, contents: bytes) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(contents)

    def files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()}

    def run_tool(self, *command: str | Path, status: int = 0, stdin: bytes = b"") -> tuple[bytes, str]:
        run = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, timeout=60)
        errors = run.stderr.decode(errors="replace")
        self.assertEqual(run.returncode, status, errors)
        return run.stdout, errors

    def genslc(self, *arguments: str | Path, stdin: bytes = b"") -> bytes:
        return self.run_tool(BIN / "genslc", *arguments, stdin=stdin)[0]

    def refusal(self, *arguments: str | Path) -> str:
        return self.run_tool(BIN / "genslc", *arguments, status=1)[1]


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

    def test_ir_is_printed_after_passes(self) -> None:
        self.assertIn(b"fmul.f32x4", self.genslc("--emit=ir", "a.frag", "-o-"))
        printed = self.run_tool(BIN / "genslc", "--print-ir", "a.frag")[1]
        self.assertGreater(printed.count("# frag after "), 2)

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


class Failures(ToolTest):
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
        self.assertIn("b.frag:2: error: 'v' is f32x4 here, but f32x2", self.refusal("b.vert", "b.frag"))

    def test_mistakes_are_named(self) -> None:
        self.write("d/a.frag", SHADER)
        self.write("cut.spv", b"\x03\x02\x23\x07" + bytes(16))
        for arguments, words in {
            "": "no input files",
            "missing.frag": "cannot read 'missing.frag'",
            "a.frag -o /dev/full": "cannot write '/dev/full'",
            "a.frag -o no/a.o": "cannot write 'no/a.o'",
            "a.frag -o a.frag": "is also an input",
            "a.frag -o a.spv": "would hold machine code",
            "-c a.frag d/a.frag": "several inputs would be written to 'a.frag.o'",
            "a.frag -MD": "not supported: the option '-MD'",
            "a.frag --wrong": "unknown option '--wrong'",
            "a.frag --target=z80": "the targets are skl",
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

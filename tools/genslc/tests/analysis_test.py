"""Tests genslc's cost reports, and the budgets that it enforces."""

import csv
import io
import json
import re
import unittest

from tool_test import BIN, EXAMPLES, SHADER, ToolTest


def crowded(count: int) -> bytes:
    """Returns a shader with high register pressure. Line 6 + i makes a vec4, and the last statement needs
    all of them at once.
    """
    values = "".join(f"  vec4 v{i} = texture(s, p + {i}.0);\n" for i in range(count))
    total, weighted = (" + ".join(term.format(i=i) for i in range(count)) for term in ("v{i}", "sin(v{i} * t)"))
    return ("#version 450\nlayout(binding = 0) uniform sampler2D s;\nlayout(location = 0) in vec2 p;\n"
            f"layout(location = 0) out vec4 c;\nvoid main() {{\n{values}  vec4 t = {total}; c = {weighted};\n}}\n").encode()


def instructions(assembly: bytes) -> list[bytes]:
    lines = (re.sub(rb"^/\*.*?\*/ ", b"", line) for line in assembly.splitlines())
    return [line for line in lines if line and not line.startswith(b"//")]


class Analysis(ToolTest):
    def report(self, *arguments: str) -> dict:
        return json.loads(self.genslc("--stats=json", *arguments))["pipelines"][0]

    def test_lines_do_not_change_the_code_and_still_assemble(self) -> None:
        self.write("spills.frag", crowded(40))
        for shader in "spills.frag", *EXAMPLES.glob("*.*"):
            annotated = self.genslc("-S", "-g", shader, "-o-")
            self.assertEqual(instructions(annotated), instructions(self.genslc("-S", shader, "-o-")))
            self.write("a.s", annotated)
            self.assertEqual(self.run_tool("iga64", "-p=9", "-a", "a.s", "-o", "a.bin"), (b"", ""))
        self.genslc("a.frag", "--stats=json", "-o", "with_report.o")
        self.assertEqual(self.read("with_report.o"), self.genslc("a.frag", "-o-"))

    def test_an_instruction_follows_its_line_also_from_an_include(self) -> None:
        self.write("fé.h", b"float f(float x) {\n  return sin(x);\n}\n")
        self.write("b.frag", b'#include "f\xc3\xa9.h"\nvarying float v;\nvoid main() {\n  gl_FragColor = vec4(exp2(f(v)));\n}')
        assembly = self.genslc("-S", "-g", "b.frag", "-o-")
        self.assertRegex(assembly, rb"// f\xc3\xa9.h:2: return sin\(x\);\n/\* *\d+\*/ +math.sin")
        self.assertRegex(assembly, rb"// b.frag:4: gl_FragColor.*\n/\* *\d+\*/ +math.exp")

    def test_the_bottleneck_is_the_busiest_unit(self) -> None:
        self.write("b.frag", b"varying vec4 v;\nvoid main() { gl_FragColor = exp2(log2(exp2(sin(sqrt(v))) + v)); }")
        kernel = self.report("b.frag")["kernels"][0]
        self.assertEqual(kernel["bottleneck"], "math")
        self.assertEqual(kernel["busy_cycles"]["math"], max(kernel["busy_cycles"].values()))

    def test_a_dropped_width_names_the_lines_that_hold_the_registers(self) -> None:
        self.write("b.frag", crowded(20))
        report = self.report("b.frag", "-g")
        (kernel,), (simd16, _) = report["kernels"], report["stages"][0]["dropped"]
        self.assertEqual(max(line.get("live", 0) for line in kernel["listing"]), kernel["registers"])
        self.assertEqual((simd16["simd"], simd16["reason"]), (16, "it would spill"))
        held = {holder.get("line"): holder["bytes"] for holder in simd16["peak"]["holders"]}
        self.assertEqual(min(held[line] for line in range(6, 26)), 4 * 4 * 16)
        self.assertEqual(-(-sum(held.values()) // 32), simd16["peak"]["registers"])
        self.assertRegex(self.genslc("--stats=full", "b.frag"),
                         rb"SIMD16: not built: it would spill\n +it needs 1\d\d live registers(.*\n)+ +8.0  b.frag:\d+: vec4 v")

    def test_named_warnings(self) -> None:
        self.write("b.frag", crowded(40))
        self.assertEqual(self.run_tool(BIN / "genslc", "b.frag")[1], "")
        self.assertRegex(self.refusal("b.frag", "-Wall", "-Werror"),
                         r"b.frag:\d+: error: skl frag SIMD8 spills.*\[-Wspills\]\n.*\[-Wlost-simd\]\n2 errors")
        self.genslc("a.frag", "-Wall", "-Werror")

    def test_targets_side_by_side(self) -> None:
        table = self.genslc("--stats", "--target=skl,i915", "a.frag").decode().splitlines()
        both = json.loads(self.genslc("--stats=json", "--target=skl,i915", "a.frag"))["pipelines"]
        self.assertEqual(table[1].split(), [one["target"] for one in both for _ in one["kernels"]])
        self.assertEqual(table[3].split()[1:], [str(k["instructions"]) for one in both for k in one["kernels"]])

    def test_the_shader_db_line(self) -> None:
        kernel = self.report("a.frag")["kernels"][0]
        self.assertEqual(self.genslc("--stats=shader-db", "a.frag").decode().splitlines()[0],
                         "a.frag - FS SIMD8 shader: {instructions} inst, 0 loops, {cycles} cycles, "
                         "0:0 spills:fills, 1 sends".format(**kernel))

    def test_paths_are_relative_to_the_root(self) -> None:
        self.assertEqual(self.report(str(self.folder / "a.frag"))["inputs"], ["a.frag"])
        self.assertEqual(self.report(str(EXAMPLES / "blur.frag"), f"--root={EXAMPLES}")["inputs"], ["blur.frag"])

    def test_names_and_comments_stay_text(self) -> None:
        name = 'd é/a,"b\'<i>.frag'
        self.write(name, SHADER.replace(b"A comment", b"</script><!--<script> Caf\xe9"))
        self.assertEqual(self.report(name)["inputs"], [name])
        table = self.run_tool(BIN / "genslc-db", "stats", "--repeat=1", ".")[0].decode()
        self.assertIn(name, [row["shader"] for row in csv.DictReader(io.StringIO(table))])
        page = self.genslc(name, "--html=-").decode()
        self.assertEqual((page.count("<script"), page.count("</script"), page.count("<i>")), (2, 2, 0))
        data = json.loads(re.findall(r'type="application/json">(.*?)</script>', page)[0])
        self.assertEqual(data["sources"][name][1], "// </script><!--<script> Café.")
        self.genslc(name, "--write-baseline=b.json")
        self.assertEqual(self.run_tool(BIN / "genslc", name, "--baseline=b.json")[1], "")


class Budgets(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("s/a.frag", crowded(10))
        self.write("s/gone.frag", SHADER)
        self.genslc("s", "--write-baseline=costs.json")

    def check(self, *options: str, status: int) -> str:
        return self.run_tool(BIN / "genslc", "s", "--baseline=costs.json", *options, status=status)[1]

    def test_growth_fails_unless_it_is_allowed(self) -> None:
        self.assertEqual(self.check(status=0), "")
        self.write("s/a.frag", crowded(11))
        self.assertIn("s/a.frag: error: skl frag SIMD8: sends 11 -> 12 (+9.1%), over the budget of +0\n", self.check(status=1))
        loose = "--budget=instructions=+50%", "--budget=cycles=+50%"
        self.assertIn("over the budget of +9%", self.check(*loose, "--budget=sends=+9%", status=1))
        self.assertIn("note: skl frag SIMD8: sends 11 -> 12", self.check(*loose, "--budget=sends=+1", status=0))
        self.check(*loose, "--budget=*/other.frag:sends=+1", status=1)

    def test_gains_and_new_or_removed_shaders_are_only_noted(self) -> None:
        self.write("s/a.frag", crowded(9))
        (self.folder / "s/gone.frag").rename(self.folder / "s/new.frag")
        said = self.check(status=0)
        for note in "sends 11 -> 10 (-9.1%)", "new.frag: note: not in the baseline", "gone.frag: note: only in the":
            self.assertIn(note, said)

    def test_losing_simd16_fails(self) -> None:
        self.write("s/a.frag", crowded(20))
        self.assertRegex(self.check(status=1), r"error: skl frag: the widest kernel is SIMD8 \(was SIMD")

    def test_a_broken_limit_writes_no_output_or_baseline(self) -> None:
        before = self.read("costs.json")
        said = self.refusal("-c", "s", "--budget=sends=100", "--budget=s/a.*:sends=10", "--write-baseline=costs.json")
        self.assertIn("s/a.frag: error: skl frag SIMD8: sends 11, over the budget of 10", said)
        self.assertEqual((self.files(), self.read("costs.json")), ({"a.frag", "s", "costs.json", "gone.frag.o"}, before))

    def test_a_baseline_of_another_version_is_refused(self) -> None:
        self.write("costs.json", self.read("costs.json").replace(b'"version": 1', b'"version": 2'))
        self.assertIn("not a baseline of version 1", self.check(status=1))


if __name__ == "__main__":
    unittest.main()

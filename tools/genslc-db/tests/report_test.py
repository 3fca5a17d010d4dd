"""Runs genslc-db's report and rules as a user would. GENSLC_BIN is the folder that holds it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = Path(os.environ["GENSLC_BIN"]) / "genslc-db"
HEADER = "shader,stage,simd,status,instructions,sends,loops,cycles,spills,fills,code_bytes,compile_us\n"


def row(name, instructions, stage="frag", simd=8, loops=0, cycles=100):
    return f"{name},{stage},{simd},ok,{instructions},1,{loops},{cycles},0,0,64,\n"


class ReportTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_tool(self, *arguments, status=0):
        run = subprocess.run([TOOL, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=60)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout + run.stderr

    def report(self, before, after, status=0):
        (self.folder / "before.csv").write_bytes(before.encode())
        (self.folder / "after.csv").write_bytes(after.encode())
        return self.run_tool("report", "before.csv", "after.csv", status=status)

    def test_figures(self):
        before = HEADER + row("a", 100) + row("b", 200) + row("c", 50, "vert") + row("d", 40) + row("e", 10)
        after = HEADER + row("a", 90) + row("b", 170) + row("c", 48, "vert") + row("d", 42) + row("e", 10)
        text = self.report(before, after)
        for line in ["total in 5 shared kernels: 400 -> 360 (-10.00%)",
                     "in 4 affected kernels: 390 -> 350 (-10.26%)",
                     "helped: 3", "absolute: min 2.00, max 30.00, mean 14.00, median 10.00",
                     "relative: min 4.00%, max 15.00%, mean 9.67%, median 10.00%", "HURT: 1",
                     # The mean is -10, the sample deviation 14.236, and t(0.975, 3) is 3.1824.
                     "interval of the mean change: -32.65 to +12.65", "Inconclusive",
                     "vert: 50 -> 48 (-4.00%), helped 1, HURT 0"]:
            self.assertIn(line, text)

    def test_verdicts(self):
        large = HEADER + "".join(row(f"s{i}", 100 + i) for i in range(9))
        small = HEADER + "".join(row(f"s{i}", 80 + 2 * i) for i in range(9))
        self.assertIn("The instructions are helped.", self.report(large, small))
        self.assertIn("The instructions are HURT.", self.report(small, large))

    def test_kernels_and_shaders_on_one_side(self):
        before = HEADER + row("a", 9) + row("a", 9, simd=16) + "b,frag,,error: no,,,,,,,,\n" + row("old", 5) + row("l", 9, loops=1)
        after = HEADER + row("a", 9) + row("b", 7) + row("new", 5) + row("newer", 5) + row("l", 99)
        text = self.report(before, after)
        for lines in ["LOST: 1\n  a frag SIMD16", "GAINED: 1\n  b frag SIMD8", "removed: 1", "added: 2",
                      "loops changed: 1\n  l frag SIMD8: 1 -> 0", "1 shared kernels: 9 -> 9"]:
            self.assertIn(lines, text)

    def test_a_file_that_a_spreadsheet_saved(self):
        clean = HEADER + row('"a,""b"""', 10, cycles="") + row("c", 20)
        saved = "\ufeff" + clean.replace("\n", "\r\n") + "\r\n"
        after = HEADER + row('"a,""b"""', 8) + row("c", 20)
        self.assertEqual(self.report(saved, after), self.report(clean.rstrip(), after))
        self.assertIn("30 -> 28", self.report(saved, after))

    def test_bad_files_are_named(self):
        self.assertIn("before.csv:2: '1.5' is not a count", self.report(HEADER + row("a", 1.5), HEADER, status=1))
        self.assertIn("after.csv", self.report(HEADER, "shader;stage\n", status=1))

    def test_rule_counts(self):
        (self.folder / "a.frag").write_text("#version 130\nin vec2 x; void main() { gl_FragColor.xy = pow(x, vec2(2)); }")
        self.assertRegex(self.run_tool("rules", "a.frag"), r"2 +1  float-algebra +fpow\(a, 2\) -> fmul\(a, a\)")


if __name__ == "__main__":
    unittest.main()

"""Tests run_piglit.py on a folder of a few scripts that stands in for piglit."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = "[fragment shader]\n{}\nvoid main() {{ gl_FragColor = vec4(1.0); }}\n[test]\ndraw rect -1 -1 2 2\n{}\n"
TESTS = {"right": SCRIPT.format("", "probe rgb 0 0 1 1 1"),
         "wrong": SCRIPT.format("", "probe rgb 0 0 0 1 1"),
         "odd-command": SCRIPT.format("", "dance"),
         "odd-extension": SCRIPT.format("#extension GL_XYZ_glow : require", ""),
         "draws-nothing": "[fragment shader]\n[test]\nclear\n",
         "links": "[fragment shader]\nvoid main() {}\n[test]\nlink success\n",
         "does-not-link": "[vertex shader]\nvoid main() {}\n[test]\nlink error\n",
         "does-not-parse": "[vertex shader]\nvoid main( {}\n[test]\nlink error\n"}
LIST = """failed: pixel (0, 0) is 1.000
  any/wrong
skipped: lacks 'dance'
  any/odd-command skl
refused: GL_XYZ_glow
  any/odd-*
failed: not an error of the linker
  any/does-not-parse
"""


class RunPiglit(unittest.TestCase):
    def run_with(self, listed, status):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "tests/spec/any").mkdir(parents=True)
        for name, text in TESTS.items():
            (folder / f"tests/spec/any/{name}.shader_test").write_text(text)
        (folder / "list").write_text(listed)
        run = subprocess.run([sys.executable, "-B", Path(__file__).parents[3] / "runtime-tests/run_piglit.py",
                              f"--genslc-run={os.environ['GENSLC_BIN']}/genslc-run", f"--piglit={folder}",
                              f"--failures={folder}/list"], stdout=subprocess.PIPE, text=True)
        self.assertEqual(run.returncode, status, run.stdout)
        return run.stdout

    def test_outcomes_are_counted_apart(self):
        self.assertEqual(self.run_with(LIST, 0),
                         "4 execution tests: 1 passed, 1 refused, 1 skipped, 1 failed\n"
                         "2 link-error tests: 1 passed, 0 refused, 0 skipped, 1 failed\n"
                         "1 link tests: 1 passed, 0 refused, 0 skipped, 0 failed\n0 unexpected\n")

    def test_an_error_from_the_parser_counts_if_it_is_listed(self):
        listed = LIST.replace("failed: not an error of the linker", "passed: syntax error")
        self.assertIn("2 link-error tests: 2 passed", self.run_with(listed, 0))

    def test_any_difference_from_the_list_fails(self):
        for listed, words in ((LIST.replace("pixel (0, 0)", "syntax error"), "wrong.shader_test: failed"),
                              (LIST.replace("failed:", "refused:", 1), "wrong.shader_test: failed"),
                              (LIST.replace(" skl", " tgl"), "odd-command.shader_test: skipped"),
                              (LIST + "  any/right\n", "right.shader_test: passed"),
                              (LIST + "  any/gone\n", "any/gone.shader_test is listed")):
            with self.subTest(listed):
                self.assertRegex(self.run_with(listed, 1), f"(?s){words}.*\n1 unexpected")


if __name__ == "__main__":
    unittest.main()

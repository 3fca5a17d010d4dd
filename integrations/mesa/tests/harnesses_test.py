"""The self-test and run_in_mesa.py pass a sound compiler, and catch a planted bug and a fallback."""

import subprocess
import unittest

from mesa_case import BIN, MULTIPLY, ROOT, MesaCase, fault
from piglit_programs import PIGLIT

SCRIPTS = {
    "multiply": MULTIPLY.read_text(),
    "subtract": MULTIPLY.read_text().replace("colour * light", "colour - vec4(0.25, 0.125, 0.0, 0.0) + light - light.xxxw"),
    "unsupported": MULTIPLY.read_text().replace("[require]", "[require]\nGL_XYZ_glow"),
    "wrong": MULTIPLY.read_text().replace("rgba 0.25", "rgba 0.75"),
}


class Harnesses(MesaCase):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "piglit/tests").mkdir(parents=True)
        (self.folder / "piglit/bin").symlink_to(PIGLIT / "bin")
        for name, text in SCRIPTS.items():
            (self.folder / f"piglit/tests/{name}.shader_test").write_text(text)

    def self_test(self, *options: str, **variables: str) -> tuple[int, str]:
        run = self.run_command(BIN / "genslc-mesa", "--simulate=skl", "--self-test", "--piglit=piglit", *options,
                               **variables)
        self.assertIn("genslc-self-test.txt to a bug report", run.stdout)
        return run.returncode, (self.folder / "genslc-self-test.txt").read_text()

    def harness(self, *options: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return self.run_command(ROOT / "runtime-tests/run_in_mesa.py", f"--genslc-mesa={BIN}/genslc-mesa",
                                "--piglit", self.folder / "piglit", "--sample=1", "-j1", *options, **variables)

    def test_the_self_test_passes(self) -> None:
        status, report = self.self_test()
        self.assertEqual(status, 0, report)
        for line in ("build id [0-9a-f]{40}", "Mesa: 25.0.7", "GPU: simulated skl", "GL_RENDERER = .*SKL", "Kernel: Linux",
                     "\nours\tpass\tpass\ttests/multiply", "\nskipped\tskip\tskip\ttests/unsupported",
                     "\nneither\tfail\tfail\ttests/wrong", "ours: 2 of 4"):
            self.assertRegex(report, line)
        self.assertNotIn("== Failure", report)

    def test_the_self_test_finds_a_planted_bug(self) -> None:
        status, report = self.self_test(**fault("wrong_code"))
        self.assertEqual(status, 1)
        self.assertIn("\nfailed\tfail\tpass\ttests/multiply", report)
        self.assertIn("\nours\tpass\tpass\ttests/subtract", report)
        self.assertEqual(report.count("== Failure"), 1)
        self.assertRegex(report, r"(?s)== Failure: tests/multiply.*Observed.*\.fragment\.ir\n.*fmul")

    def test_the_self_test_fails_if_everything_falls_back(self) -> None:
        status, report = self.self_test(**fault("internal_error"))
        self.assertEqual(status, 1)
        self.assertIn("\nmixed\tpass\tpass\ttests/multiply", report)
        self.assertIn("Too few tests are ours: 0", report)

    def test_the_floor(self) -> None:
        self.assertEqual(self.harness("--floor=2").returncode, 0)
        self.assertEqual(self.harness("--floor=3").returncode, 1)
        mixed = self.harness(GENSLC_MESA_STAGES="vertex")
        self.assertEqual(mixed.returncode, 1)
        self.assertIn("mixed: 2 of 4", mixed.stdout)
        self.assertIn(" fell back: fragment: ", mixed.stdout)

    def test_a_failure_can_be_run_again(self) -> None:
        first = self.harness(**fault("wrong_code"))
        self.assertEqual(first.returncode, 1)
        self.assertIn("failed: 1 of 4", first.stdout)
        (self.folder / "results").write_text(first.stdout)
        again = self.harness("--rerun=results", "--those=failed")
        self.assertEqual(again.returncode, 0)
        self.assertIn("ours\ttests/multiply.shader_test", again.stdout)
        self.assertIn("ours: 1 of 1", again.stdout)


if __name__ == "__main__":
    unittest.main()

"""Whatever is wrong with the library or the chip, Mesa compiles the shader and the log says why."""

import unittest

from mesa_case import MULTIPLY, PASS, MesaCase, Run, fault

SHADERS = ["examples/mesh.vert", "examples/prefix_sum.comp"]


class Fallbacks(MesaCase):
    def expect_fallback(self, run: Run, stages: set[str], reason: str) -> None:
        self.assertEqual((run.stages(ours=True), run.stages(ours=False)), (set(), stages))
        for one in run.compiles:
            self.assertRegex(one.shader, "^[0-9a-f]{8}$")
            self.assertRegex(one.why, reason)

    def check_all_drivers(self, reason: str, **variables: str) -> None:
        for target in "skl", "hsw":
            with self.subTest(target):
                self.expect_fallback(self.draw(target=target, **variables), {"vertex", "fragment"}, reason)
                run = self.create_pipelines(target, SHADERS[1:], "--no-cache", **variables)
                self.expect_fallback(run, {"compute"}, reason)

    def test_a_sound_library_does_not_fall_back(self) -> None:
        for variables in [{}, fault("none")]:
            run = self.draw(**variables)
            self.assertEqual((run.stages(ours=True), run.stages(ours=False)), ({"vertex", "fragment"}, set()))

    def test_missing_library(self) -> None:
        self.check_all_drivers("nowhere.so", GENSLC_MESA_LIBRARY=str(self.folder / "nowhere.so"))

    def test_another_library(self) -> None:
        self.check_all_drivers("genslc_|mismatch", GENSLC_MESA_LIBRARY="libm.so.6")

    def test_older_library(self) -> None:
        self.check_all_drivers("mismatch|version", **fault("older"))

    def test_newer_library(self) -> None:
        self.check_all_drivers("mismatch|version", **fault("newer"))

    def test_internal_error(self) -> None:
        self.check_all_drivers("internal compiler error", **fault("internal_error"))

    def test_unknown_chip(self) -> None:
        script = self.folder / "link.shader_test"
        script.write_text(MULTIPLY.read_text().partition("[test]")[0] + "[test]\nlink success\ndraw rect -1 -1 2 2\n")
        run = self.run_script("--mock=dg2", "--no-cache", script=script)
        self.assertIn(PASS, run.output)
        self.expect_fallback(run, {"vertex", "fragment"}, "0x56a0")
        self.expect_fallback(self.create_pipelines("dg2", SHADERS, "--no-cache"), {"vertex", "compute"}, "0x56a0")


if __name__ == "__main__":
    unittest.main()

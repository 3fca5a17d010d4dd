"""The switches choose genslc's shaders, and so can find the one that is miscompiled."""

import unittest

from mesa_case import PASS, ROOT, MesaCase, fault


class Switches(MesaCase):
    def ours(self, *options: str) -> set[str]:
        run = self.draw(*options)
        self.assertEqual(run.stages(ours=True) ^ run.stages(ours=False), {"vertex", "fragment"})
        return run.stages(ours=True)

    def test_stages(self) -> None:
        self.assertEqual(self.ours("--stages=none"), set())
        self.assertEqual(self.ours("--stages=fragment"), {"fragment"})
        self.assertEqual(self.ours("--stages=compute,vertex"), {"vertex"})

    def test_hashes(self) -> None:
        run = self.draw()
        vertex, fragment = run.hash_of("vertex"), run.hash_of("fragment")
        self.assertEqual(self.ours(f"--only={vertex}"), {"vertex"})
        self.assertEqual(self.ours(f"--only={vertex},{fragment}"), {"vertex", "fragment"})
        self.assertEqual(self.ours(f"--skip={vertex}"), {"fragment"})
        self.assertEqual(self.ours(f"--only={vertex},{fragment}", f"--skip={fragment}"), {"vertex"})

    def test_a_range_includes_its_ends(self) -> None:
        run = self.draw()
        (low, first), (high, second) = sorted((run.hash_of(stage), stage) for stage in ("vertex", "fragment"))
        self.assertEqual(self.ours(f"--only=00000000-{low}"), {first})
        self.assertEqual(self.ours(f"--only={high}-ffffffff"), {second})
        self.assertEqual(self.ours(f"--skip={low}-{high}"), set())

    def test_a_hash_does_not_depend_on_the_compiler(self) -> None:
        self.assertEqual(self.draw().hash_of("fragment"), self.draw("--stages=none").hash_of("fragment"))

    def test_internal_kernels_stay_with_mesa_unless_asked_for(self) -> None:
        for options, is_ours in [([], False), (["--internal"], True)]:
            self.draw(*options, script=ROOT / "runtime-tests/scripts/textures.shader_test")
            log = (self.folder / "log").read_text()
            self.assertIn("\tinternal\t", log)
            self.assertEqual("genslc\tinternal\t" in log, is_ours, log)

    def test_skipping_a_miscompiled_shader_repairs_the_picture(self) -> None:
        wrong = self.run_script("--simulate=skl", "--no-cache", **fault("wrong_code"))
        self.assertEqual(wrong.status, 1)
        self.assertNotIn(PASS, wrong.output)
        self.draw(f"--skip={wrong.hash_of('fragment')}", **fault("wrong_code"))


if __name__ == "__main__":
    unittest.main()

"""Mesa's disk caches never serve code from another compiler. A shader from a cache is not in the log."""

import unittest
from collections.abc import Callable

from mesa_case import PASS, MesaCase, Run, fault

Compiler = tuple[list[str], dict[str, str]]  # Options and variables.
MESA: Compiler = (["--stages=none"], {})
GENSLC: Compiler = ([], {})
OTHERS: list[Compiler] = [([], fault("other_build")), (["--skip=00000000"], {}), (["--only=00000001-ffffffff"], {})]


class Caches(MesaCase):
    def check(self, run: Callable[..., Run]) -> None:
        for number, order in enumerate([[MESA, GENSLC, *OTHERS], [GENSLC, MESA]]):
            self.cache = self.folder / f"cache {number}"
            for options, variables in order:
                with self.subTest(order=number, options=options, variables=variables):
                    compilers = {one.is_ours for one in run(*options, **variables).compiles}
                    self.assertEqual(compilers, {options != MESA[0]})
                    # Mesa writes its cache on a thread of low priority, and a program may exit before that has run.
                    self.assertTrue(any(not run(*options, **variables).compiles for _ in range(20)),
                                    "the cache is not in use")

    def check_opengl(self, target: str) -> None:
        def draw(*options: str, **variables: str) -> Run:
            run = self.run_script(f"--simulate={target}", *options, **variables)
            self.assertIn(PASS, run.output)
            return run
        self.check(draw)

    def check_vulkan(self, target: str) -> None:
        self.check(lambda *options, **variables:
                   self.create_pipelines(target, ["examples/prefix_sum.comp"], *options, **variables))

    def test_iris(self) -> None:
        self.check_opengl("skl")

    def test_crocus(self) -> None:
        self.check_opengl("hsw")

    def test_anv(self) -> None:
        self.check_vulkan("skl")

    def test_hasvk(self) -> None:
        self.check_vulkan("hsw")


if __name__ == "__main__":
    unittest.main()

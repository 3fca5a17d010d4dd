"""usage: library_test.py BUILD_FOLDER [SHADER...]

Checks that the library gives the same bytes as the command line, and builds the C example against an
installed copy.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(sys.argv[1]).resolve()
SHADERS = sys.argv[2:] or sorted(
    str(path) for folder in ("examples", "runtime-tests/checks") for path in (ROOT / folder).iterdir() if path.is_file())


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class LibraryTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_eight_threads_give_the_bytes_of_the_command_line(self):
        print(run(BUILD / "tests/stress", "8", str(3 * len(SHADERS)), self.folder, *SHADERS), end="")
        compared = 0
        for number, shader in enumerate(SHADERS):
            expected = (self.folder / f"{number}.o").read_bytes()
            if expected:
                run(BUILD / "bin/genslc", "-w", shader, "-o", self.folder / "own.o")
                self.assertEqual((self.folder / "own.o").read_bytes(), expected, shader)
                compared += 1
        self.assertGreater(compared, 0.9 * len(SHADERS))

    def test_exports_only_its_own_symbols(self):
        symbols = [line.split()[-1] for line in run("nm", "-D", "--defined-only", BUILD / "lib/libgenslc.so").splitlines()]
        self.assertIn("genslc_compile@@GENSLC_1", symbols)
        self.assertEqual([name for name in symbols if not name.lower().startswith("genslc_")], [])

    @unittest.skipIf("-fsanitize" in (BUILD / "CMakeCache.txt").read_text(), "the example is built without a sanitizer")
    def test_the_example_builds_as_c99_against_the_installed_package(self):
        prefix, example = self.folder / "prefix", ROOT / "examples/library"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        run("cmake", "-S", example, "-B", self.folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
        run("cmake", "--build", self.folder)

        search = os.environ | {"PKG_CONFIG_PATH": str(next(prefix.rglob("genslc.pc")).parent)}
        flags = run("pkg-config", "--cflags", "--libs", "genslc", env=search).split()
        libraries = run("pkg-config", "--variable=libdir", "genslc", env=search).strip()
        run("cc", "-std=c99", "-pedantic", "-Wall", "-Werror", example / "compile.c", *flags,
            f"-Wl,-rpath,{libraries}", "-o", self.folder / "compile_pkg_config")

        for program in ("compile", "compile_static", "compile_pkg_config"):
            output = run(self.folder / program)
            self.assertIn("push 64 bytes of Camera", output)
            self.assertIn("surface 1: picture", output)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

"""Builds the shaders of a small outside project, with each way of getting genslc.

It needs the packages that `tools/dev package` makes. FetchContent builds the checkout's HEAD.
"""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ROOT / "build/packages"
FIND = "find_package(genslc 0.1 REQUIRED)"
FETCH = f"""include(FetchContent)
FetchContent_Declare(genslc GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG %s)
FetchContent_MakeAvailable(genslc)"""
SHADER = "#version 450\n%s\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(%s); }\n"
PROJECT = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.25)
project(game C)
%s
genslc_add_shaders(native SOURCES shaders/lit.frag shaders/fog.frag shaders/plain.frag
  GPU kbl HEADER INCLUDE_DIRECTORIES "shared headers é" DEFINITIONS LEVEL=0.5)
genslc_add_shaders(vulkan SOURCES shaders/lit.frag EMIT spirv STATS
  INCLUDE_DIRECTORIES "shared headers é")
add_executable(game game.c)
target_link_libraries(game PRIVATE native)
""",
    "game.c": '#include "shaders/fog.frag.o.h"\nint main(void) { return fog_frag_o[0] != 0x464c457f; }\n',
    "shared headers é/light.h": "#define LIGHT 1.0\n",
    "shared headers é/fog.h": '#include "light.h"\n#define FOG (LIGHT / 2.0)\n',
    "shaders/lit.frag": SHADER % ("#include <light.h>", "LIGHT"),
    "shaders/fog.frag": SHADER % ("#include <fog.h>", "FOG"),
    "shaders/plain.frag": SHADER % ("", "LEVEL"),
}


class ConsumerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_command(self, *command: str | Path, **environment: str) -> str:
        run = subprocess.run(command, cwd=self.folder, env=os.environ | environment, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(run.returncode, 0, run.stdout)
        return run.stdout

    def compiled(self) -> list[str]:
        log = self.run_command("cmake", "--build", "build")
        return sorted(re.findall(r"Compiling shader shaders/(\w+)", log))

    def check_project(self, acquire: str, *options: str) -> None:
        for name, text in PROJECT.items():
            path = self.folder / "game" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text % acquire if name == "CMakeLists.txt" else text)
        self.run_command("cmake", "-S", "game", "-B", "build", "-G", "Ninja", *options)
        self.assertEqual(self.compiled(), ["fog", "lit", "lit", "plain"])
        self.run_command("build/game")
        self.run_command("spirv-val", "build/vulkan/shaders/lit.frag.spv")
        report = json.loads((self.folder / "build/vulkan/shaders/lit.frag.json").read_text())
        self.assertEqual(report["pipelines"][0]["inputs"], ["shaders/lit.frag"])
        for header, users in ("fog.h", ["fog"]), ("light.h", ["fog", "lit", "lit"]):
            self.assertIn("no work to do", self.run_command("cmake", "--build", "build"))
            time.sleep(0.05)  # So that the file gets a newer time stamp.
            (self.folder / "game/shared headers é" / header).touch()
            self.assertEqual(self.compiled(), users)
        self.assertIn("no work to do", self.run_command("cmake", "--build", "build"))

    def check_prefix(self, prefix: Path) -> None:
        self.check_project(FIND, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn(f"genslc_DIR:PATH={prefix}/", (self.folder / "build/CMakeCache.txt").read_text())
        stand_in = self.run_command("pkg-config", "--variable=glslc", "genslc",
                                    PKG_CONFIG_PATH=str(next(Path(prefix).rglob("genslc.pc")).parent)).strip()
        self.run_command(stand_in, "-c", "-DLEVEL=1", "game/shaders/plain.frag")
        self.run_command("spirv-val", "plain.frag.spv")
        self.assertIn(".TH GENSLC", (prefix / "share/man/man1/genslc.1").read_text())

    def test_deb(self) -> None:
        (package,) = PACKAGES.glob("genslc_*.deb")
        self.assertIn("libfmt", self.run_command("dpkg-deb", "--field", package, "Depends"))
        if prefix := os.environ.get("GENSLC_INSTALLED_PREFIX"):
            return self.check_prefix(Path(prefix))
        # A test must not change the system, so this package goes under a root of its own.
        self.run_command("dpkg-deb", "--extract", package, "root")
        self.check_prefix(self.folder / "root/usr")

    def test_mesa_deb(self) -> None:
        if not (ROOT / "build/lib/genslc-mesa").is_dir():
            self.skipTest("Mesa is not built")
        (package,) = PACKAGES.glob("genslc-mesa_*.deb")
        needs = self.run_command("dpkg-deb", "--field", package, "Depends")
        for library in "libdrm2", "libegl1", "libfmt", "libvulkan1":
            self.assertIn(library, needs)
        self.assertNotRegex(needs, "libllvm|mesa")
        self.run_command("dpkg-deb", "--extract", package, "my root")
        usr = self.folder / "my root/usr"
        self.assertEqual({path.name for path in usr.glob("*/*")}, {"genslc-mesa", "doc"})
        self.assertIn("Permission is hereby granted", (usr / "share/doc/genslc-mesa/copyright").read_text())
        self.assertIn("Intel Corporation", (usr / "share/doc/genslc-mesa/mesa-notices").read_text())
        report = self.run_command(usr / "bin/genslc-mesa", "--simulate=skl", "--self-test", "--scripts=3")
        self.assertIn(f"Library: {usr}/lib/genslc-mesa/", report)
        self.assertIn("The self-test passed.", (self.folder / "genslc-self-test.txt").read_text())

    def test_tarball(self) -> None:
        (package,) = PACKAGES.glob("*.tar.gz")
        self.run_command("tar", "xf", package)
        self.check_prefix(next(self.folder.glob("genslc-*")))

    def test_install(self) -> None:
        self.run_command("cmake", "--install", ROOT / "build", "--prefix", self.folder / "prefix")
        self.check_prefix(self.folder / "prefix")

    def test_fetch_content(self) -> None:
        self.check_project(FETCH % self.run_command("git", "-C", ROOT, "rev-parse", "HEAD").strip())


if __name__ == "__main__":
    unittest.main()

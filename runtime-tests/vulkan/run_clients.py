#!/usr/bin/env python3
"""Runs programs that others wrote on genslc's Vulkan driver, with Mesa's lavapipe as the reference.

Needs a build, and Debian's xvfb, vulkan-tools, glmark2-x11, glmark2-es2-x11, piglit and imagemagick.
OpenGL programs go through Mesa's Zink.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ctypes import CDLL, c_ulong, c_void_p
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")
WITH_MESA = [str(ROOT / "benchmarks/peer/with-mesa"), "cpu"]
MANIFEST = ROOT / "build/share/vulkan/icd.d/genslc_icd.json"
OURS = [*WITH_MESA, "env", "GALLIUM_DRIVER=zink", "MESA_LOADER_DRIVER_OVERRIDE=zink",
        f"VK_DRIVER_FILES={MANIFEST}", f"VK_ICD_FILENAMES={MANIFEST}"]  # fmt: skip

# Out of 255. The two drivers round texture coordinates and filter weights differently.
CUBE_TOLERANCE = 8
CUBE_SHARE = 0.999


def run(command: list[str], seconds: int) -> tuple[int, str]:
    done = subprocess.run(["timeout", str(seconds), *command], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")  # fmt: skip
    return done.returncode, done.stdout


@contextmanager
def display() -> Iterator[Path]:
    """Starts Xvfb, and yields the file that holds its screen."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-fbdir", folder,
                   "-noreset", "-nocursor", "-nolisten", "tcp"]  # fmt: skip
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            assert server.stdout
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            try:
                yield Path(folder) / "Xvfb_screen0"
            finally:
                server.terminate()


@contextmanager
def backdrop() -> Iterator[None]:
    """Opens a window with no background. The last frame of another window stays visible on it after that
    window has closed.
    """
    x11 = CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = c_void_p
    connection = c_void_p(x11.XOpenDisplay(os.environ["DISPLAY"].encode()))
    root = c_ulong(x11.XDefaultRootWindow(connection))
    window = x11.XCreateWindow(connection, root, 0, 0, 800, 600, 0, 0, 0, None, c_ulong(0), None)
    x11.XMapWindow(connection, c_ulong(window))
    x11.XSync(connection, 0)
    yield
    x11.XCloseDisplay(connection)


def cube_frame(driver: list[str], picture: Path) -> bytes:
    with display() as screen, backdrop():
        status, output = run([*driver, "vkcube", "--c", "1"], 120)
        if status != 0:
            raise RuntimeError(f"vkcube failed: {output}")
        subprocess.run(["convert", f"xwd:{screen}", "-crop", "500x500+100+100", "+repage", picture], check=True)
    return subprocess.run(["convert", picture, "-depth", "8", "rgb:-"], check=True, stdout=subprocess.PIPE).stdout


def check_cube(arguments: argparse.Namespace) -> bool:
    with display():
        status, output = run([*OURS, "vulkaninfo"], 60)
    print(f"vulkaninfo: exit {status}, {len(output.splitlines())} lines")
    ours = cube_frame(OURS, arguments.pictures / "vkcube-genslc.png")
    # lavapipe presents on another thread, so vkcube may exit before its last frame is shown.
    tries = (cube_frame(WITH_MESA, arguments.pictures / "vkcube-lavapipe.png") for _ in range(10))
    theirs = next(frame for frame in tries if len(set(frame)) > 100)
    gaps = [max(abs(a - b) for a, b in zip(ours[i : i + 3], theirs[i : i + 3])) for i in range(0, len(ours), 3)]
    share = sum(gap <= CUBE_TOLERANCE for gap in gaps) / len(gaps)
    print(f"vkcube: {share:.3%} of pixels within {CUBE_TOLERANCE} of lavapipe's, {gaps.count(0) / len(gaps):.1%} equal")
    return status == 0 and "genslc simulator" in output and share >= CUBE_SHARE


def check_piglit(arguments: argparse.Namespace) -> bool:
    """The sample is the execution tests whose names have the lowest hashes."""
    paths = (path for top in ("tests", "generated_tests") for folder in arguments.folders
             for path in (PIGLIT / top / "spec" / folder).rglob("*.shader_test"))  # fmt: skip
    names = sorted((str(path.relative_to(PIGLIT)) for path in paths if "probe" in path.read_text(errors="replace")),
                   key=lambda name: zlib.crc32(name.encode()))[: arguments.sample]  # fmt: skip

    def result_of(name: str) -> str:
        status, output = run([*OURS, str(PIGLIT / "bin/shader_runner"), str(PIGLIT / name), "-auto", "-fbo"], 120)
        found = re.search(r'"result": "(\w+)"', output)
        result = found[1] if found and "genslc: " not in output else f"error {status}"
        if result != "pass":
            print(result, name, flush=True)
        return result

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tally = Counter(pool.map(result_of, names))
    print(f"piglit: {tally['pass']} of {len(names)} pass; {dict(tally)}")
    return tally["pass"] >= 0.95 * len(names) > 0


def check_glmark2(_: argparse.Namespace) -> bool:
    is_good = True
    for program in ("glmark2", "glmark2-es2"):
        with display():
            status, output = run([*OURS, program, "--validate"], 1800)
        results = re.findall(r"^\[(.*?)\] (.*): Validation: (\w+)", output, re.MULTILINE)
        scenes = {scene for scene, _, result in results if result == "Success"}
        failures = [f"{scene} {options}" for scene, options, result in results if result == "Failure"]
        tally = Counter(result for _, _, result in results)
        print(f"{program}: exit {status}, {dict(tally)}, in {len(scenes)} scenes", *failures, sep="\n")
        is_good &= status == 0 and "genslc simulator" in output and len(scenes) >= 10 and not failures
    return is_good


def check_compute(arguments: argparse.Namespace) -> bool:
    both = f'export VK_DRIVER_FILES=$VK_DRIVER_FILES:{MANIFEST}; exec "$@"'
    command = [*WITH_MESA, "sh", "-c", both, "sh", str(ROOT / "build/tests/compare-compute"), "llvmpipe"]

    def result_of(shader: Path) -> str:
        last_line = (run([*command, str(shader)], 120)[1].splitlines() or [""])[-1]
        if last_line == "other driver":
            return "lavapipe crashes or hangs"
        if not last_line.startswith(("pass", "skip")):
            print("fail", shader, last_line, flush=True)
            return "fail"
        return "pass" if last_line.startswith("pass") else last_line

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tally = Counter(pool.map(result_of, sorted(arguments.corpus.rglob("*.comp"))))
    print("compute:", *(f"{count:4} {result}" for result, count in tally.most_common()), sep="\n")
    return tally["fail"] == 0 and tally["pass"] >= 30


def main() -> int:
    checks = {"cube": check_cube, "piglit": check_piglit, "glmark2": check_glmark2, "compute": check_compute}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clients", nargs="+", choices=checks)
    parser.add_argument("--pictures", type=Path, default=ROOT / "build", help="where vkcube's frames go")
    parser.add_argument("--sample", type=int, default=500, help="how many piglit tests")
    parser.add_argument("--folders", nargs="+", default=["glsl-1.10", "glsl-1.20"], help="of piglit")
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared/corpus/vulkan", help="compute shaders")
    arguments = parser.parse_args()
    return 0 if all([checks[name](arguments) for name in arguments.clients]) else 1


if __name__ == "__main__":
    sys.exit(main())

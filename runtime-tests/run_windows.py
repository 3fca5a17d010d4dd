#!/usr/bin/env python3
"""Runs vkcube and glmark2 in windows, and compares their pictures with those of Mesa's CPU drivers.

By default they run on Mesa's Intel drivers and the simulator. glmark2 draws the first frame of each scene,
both on the OpenGL driver and through Zink. Needs Debian's xvfb, vulkan-tools and glmark2-x11.
"""

import argparse
import ctypes
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import wrapper

WINDOW = 128
SIZE = WINDOW + 100  # Of the screen: vkcube does not put its window in the corner.
SCENES = (
    "build", "texture:texture-filter=nearest", "texture:texture-filter=mipmap", "shading:shading=gouraud",
    "shading:shading=phong", "shading:shading=cel", "bump:bump-render=normals", "bump:bump-render=height",
    "effect2d", "pulsar", "desktop:effect=blur", "desktop:effect=shadow", "buffer", "jellyfish",
    "terrain", "shadow", "refract", "conditionals", "function", "loop",
)  # fmt: skip
# Rasterisers and filters may differ slightly, above all along edges.
CHANNEL_TOLERANCE = 12
DIFFERING_SHARE = 0.03


Command = tuple[str, ...]


@dataclass(frozen=True)
class Case:
    name: str
    command: Command
    references: Sequence[Command]  # The picture must be that of one of these, on the CPU.
    variables: Mapping[str, str] = field(default_factory=dict)  # The reference runs without them.


def vkcube(frames: int) -> Command:
    return "vkcube", "--c", str(frames), "--width", str(WINDOW), "--height", str(WINDOW)


def all_cases() -> list[Case]:
    # The cube turns with each frame, and Mesa drops the frames that are still queued when a program ends.
    cases = [Case("vkcube", vkcube(6), [vkcube(frames) for frames in (6, 5, 4, 7, 3, 8, 2) * 3])]
    for scene in SCENES:
        # A later frame would depend on the clock. The scene is repeated because Zink may drop the last frames.
        command = ("glmark2", "--size", f"{WINDOW}x{WINDOW}", "--reuse-context",
                   *("--benchmark", f"{scene}:nframes=1") * 4)
        cases += [Case(f"glmark2/{scene}", command, [command]),
                  Case(f"zink/{scene}", command, [command], {"MESA_LOADER_DRIVER_OVERRIDE": "zink"})]
    return cases


@contextmanager
def backdrop(display: str) -> Iterator[None]:
    """Covers the screen with a window that has no background. Nothing repaints it, so the last picture
    of a program stays there after the program's own window has gone.
    """
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    if not connection:
        sys.exit(f"cannot connect to Xvfb on {display}")
    root, none = ctypes.c_ulong(x11.XDefaultRootWindow(connection)), ctypes.c_ulong(0)
    window = x11.XCreateWindow(connection, root, 0, 0, SIZE, SIZE, 0, 0, 0, None, none, None)
    x11.XMapWindow(connection, ctypes.c_ulong(window))
    x11.XSync(connection, 0)
    try:
        yield
    finally:
        x11.XCloseDisplay(connection)


@contextmanager
def x_server(folder: str) -> Iterator[str]:
    """Starts an X server that keeps its screen in a file in `folder`, and yields its display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{SIZE}x{SIZE}x24", "-fbdir", folder,
               "-nolisten", "tcp", "-nocursor"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def pixels_of(screen: Path) -> list[bytes]:
    """Returns the red, green and blue of each pixel of a file in xwd's format."""
    data = screen.read_bytes()
    header = struct.unpack_from(">20I", data)
    start, row_bytes = header[0] + header[19] * 12, header[12]
    offsets = (start + y * row_bytes + x * 4 for y in range(SIZE) for x in range(SIZE))
    return [data[offset:offset + 3][::-1] for offset in offsets]


def take_picture(command: Sequence[str], variables: Mapping[str, str],
                 timeout: int) -> tuple[wrapper.Run, list[bytes]]:
    with tempfile.TemporaryDirectory() as folder, x_server(folder) as display, backdrop(display):
        done = wrapper.run(command, timeout, {**variables, "DISPLAY": display, "vblank_mode": "0",
                                              "GENSLC_MOCK_GPU_REPORT": "1"})
        return done, pixels_of(Path(folder, "Xvfb_screen0"))


def failure_of(done: wrapper.Run) -> str | None:
    if done.trap or done.status == 0:
        return done.trap
    return "timed out" if done.status is None else f"exit status {done.status}: {done.output[-200:]!r}"


def compare(picture: list[bytes], reference: list[bytes]) -> tuple[bool, str]:
    # The screen and the window each have a background. Those do not count, or an empty picture could
    # pass for one of a small object.
    backgrounds = {(colour, colour) for colour, count in Counter(reference).items() if count > WINDOW**2 / 4}
    drawn = [pair for pair in zip(picture, reference) if pair not in backgrounds]
    if len(drawn) < WINDOW:
        return False, "the reference picture is empty"
    differing = sum(any(abs(a - b) > CHANNEL_TOLERANCE for a, b in zip(*pair)) for pair in drawn)
    return differing <= DIFFERING_SHARE * len(drawn), f"{differing} of {len(drawn)} drawn pixels differ"


def save(path: Path, picture: list[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"P6 {SIZE} {SIZE} 255\n".encode() + b"".join(picture))


def run_case(case: Case, options: argparse.Namespace) -> tuple[bool, str]:
    done, picture = take_picture([*wrapper.command_of(options), *case.command], case.variables,
                                 options.timeout)
    if failure := failure_of(done):
        return False, failure
    if "mock-gpu ran: fragment" not in done.output:
        return False, "the simulator ran no fragment shader"
    for command in case.references:
        done, reference = take_picture([str(wrapper.WITH_MESA), "cpu", *command], {}, options.timeout)
        if failure := failure_of(done):
            return False, f"on the CPU: {failure}"
        passes, reason = compare(picture, reference)
        if passes:
            break
    if options.pictures:
        save(options.pictures / f"{case.name}.ppm", picture)
        save(options.pictures / f"{case.name}.reference.ppm", reference)
    return passes, reason


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", metavar="NAME",
                        help="run only the cases that start so: vkcube, glmark2, zink/build, ...")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="keep both pictures of each case")
    wrapper.add_options(parser, timeout=300)
    options = parser.parse_intermixed_args()
    wrapper.limit_memory()
    cases = [case for case in all_cases() if case.name.startswith(tuple(options.prefixes or [""]))]
    passed = 0
    for case in cases:
        passes, reason = run_case(case, options)
        passed += passes
        print("pass" if passes else "fail", case.name, reason, flush=True)
    print(f"{passed} passed, {len(cases) - passed} failed")
    return 0 if cases and passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())

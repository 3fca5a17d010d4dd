"""The mesa-stats command: finds the shaders, measures each and prints the rows."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from .gl import GlCompiler
from .result import COLUMNS, STAGES, Settings
from .runner import PEER
from .vulkan import VulkanCompiler

TARGETS = "i915 g45 ilk snb ivb hsw bdw skl kbl icl tgl dg2".split()
SUFFIXES = {".shader_test", ".spv", *(f".{stage}" for stage in STAGES)}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Prints Mesa's shader statistics as CSV.")
    parser.add_argument("--target", required=True, choices=TARGETS)
    parser.add_argument("--dump", type=Path, metavar="DIR", help="save assembly and machine code")
    parser.add_argument("--repeat", type=positive, default=3, metavar="N",
                        help="report the fastest of N compiles (default 3)")
    parser.add_argument("--timeout", type=positive, default=60, metavar="SECONDS",
                        help="limit for one shader (default 60)")
    parser.add_argument("--glslc-option", action="append", default=[], metavar="OPTION",
                        help="for Vulkan GLSL, as in --glslc-option=-O")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a shader or a folder")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not (path.is_dir() or path.is_file() and path.suffix in SUFFIXES):
            parser.error(f"{path} is neither a folder nor a shader")
    return arguments


def find_shaders(root: Path) -> Iterator[tuple[Path, str]]:
    """Yields each shader with the name that the CSV gives it."""
    if root.is_file():
        yield root, root.name
    for path in sorted(root.rglob("*")):
        if path.suffix in SUFFIXES and path.is_file():
            yield path, str(path.relative_to(root))


def main() -> int:
    arguments = parse_arguments()
    if subprocess.run([PEER / "with-mesa", arguments.target, "true"]).returncode != 0:
        return 1  # The cache could not be set up.
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(COLUMNS)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mesa-stats-")))
        settings = Settings(arguments.target, arguments.repeat, arguments.timeout,
                            arguments.glslc_option, arguments.dump is not None, scratch)
        gl, vulkan = GlCompiler(settings, stack), VulkanCompiler(settings, stack)
        for root in arguments.paths:
            for path, name in find_shaders(root):
                result = gl.measure(path) if path.suffix == ".shader_test" else vulkan.measure(path)
                output.writerows(result.rows(name))
                sys.stdout.flush()
                if arguments.dump:
                    result.save(arguments.dump / name)
    return 0

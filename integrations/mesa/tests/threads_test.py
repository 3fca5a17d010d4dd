"""Eight threads create pipelines at once. In the mesa-threads preset, ThreadSanitizer watches them."""

import re
import unittest
from collections import Counter

from mesa_case import BIN, ROOT, MesaCase

SHADERS = [*(f"examples/{name}" for name in ("mesh.vert", "mesh.frag", "prefix_sum.comp")),
           *(f"runtime-tests/checks/{name}" for name in ("counting.tesc", "large_patch.tese", "strips.geom",
                                                        "sampling.frag"))]
STAGES = {"vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"}
COMPILER_FOLDERS = ("integrations/mesa/adapter", "driver", "frontend", "ir", "passes", "backend", "isa")


def is_in_our_code(report: str) -> bool:
    """Mesa is not instrumented and has locks of its own making, so its calls to the C library look like
    races. A report is ours if one of the two stacks that conflict goes through the adapter or the library
    before any frame of Mesa's.
    """
    for stack in report.split("\n\n")[:2]:
        for frame in re.findall(r"^ +#\d+ (.*)", stack, re.MULTILINE):
            if "(libgenslc.so" in frame or any(f"{ROOT / folder}/" in frame for folder in COMPILER_FOLDERS):
                return True
            if not re.search(r"\(libtsan|\(libstdc\+\+|\(libc\.so|/usr/include/", frame):
                break
    return False


class Threads(MesaCase):
    def check(self, target: str) -> None:
        run = self.create_pipelines(target, SHADERS, "--no-cache", "--save=saved", TSAN_OPTIONS="exitcode=0")
        reports = re.findall(r"^WARNING: ThreadSanitizer.*?^=======", run.output, re.MULTILINE | re.DOTALL)
        ours = [report for report in reports if is_in_our_code(report)]
        print(f"{target}: {len(reports)} reports from ThreadSanitizer, {len(ours)} of them in our code")
        self.assertFalse(ours, "\n".join(ours))

        self.assertEqual(run.stages(ours=True), STAGES)
        for one, count in Counter(run.compiles).items():
            self.assertEqual(count % 8, 0, f"the threads disagree on {one}, or a line of the log is lost")
        saved = len(list((self.folder / "saved").iterdir()))
        self.assertGreaterEqual(saved, sum(one.is_ours for one in run.compiles), "two threads took one name")

    def test_the_sanitizer_is_in_every_part_or_in_none(self) -> None:
        parts = ("tests/eight_threads", "lib/libgenslc.so.1", "lib/genslc-mesa/lib/libvulkan_intel.so")
        self.assertEqual(len({b"__tsan_func_entry" in (BIN.parent / part).read_bytes() for part in parts}), 1)

    def test_anv(self) -> None:
        self.check("skl")

    def test_hasvk(self) -> None:
        self.check("bdw")


if __name__ == "__main__":
    unittest.main()

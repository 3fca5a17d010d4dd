#!/usr/bin/env python3
"""Makes a copy of an installed Mesa whose drivers are linked with the adapter.

Mesa itself is built once, unchanged. Its last step for each driver is run again here, with the
adapter and with the linker's options that send the driver's calls to it.
"""

import argparse
import json
import shlex
import shutil
import subprocess
from pathlib import Path

COMPILER_FUNCTIONS = [
    f"{compiler}_{name}"
    for compiler in ("brw", "elk")
    for name in ("compile_vs", "compile_tcs", "compile_tes", "compile_gs", "compile_fs", "compile_cs",
                 "preprocess_nir", "nir_link_shaders", "nir_lower_cs_intrinsics")
]  # fmt: skip
WRAPPED = [*COMPILER_FUNCTIONS, "build_id_data", "nir_opt_large_constants"]
WRAPPED_FOR_VULKAN = [*WRAPPED, "nir_opt_algebraic"]
DRIVERS = {
    "src/gallium/targets/dri/libgallium-*.so": (WRAPPED, ["brw", "elk"]),
    "src/intel/vulkan/libvulkan_intel.so": (WRAPPED_FOR_VULKAN, ["brw"]),
    "src/intel/vulkan_hasvk/libvulkan_intel_hasvk.so": (WRAPPED_FOR_VULKAN, ["elk"]),
}


def start_link(build: Path, driver: Path, wrapped: list[str], inputs: list[str], folder: Path) -> subprocess.Popen[bytes]:
    target = str(driver.relative_to(build))
    words = shlex.split(subprocess.check_output(["ninja", "-t", "commands", "-s", target], cwd=build, text=True))
    words[words.index("-o") + 1] = str(folder / driver.name)
    end = words.index("-Wl,--end-group")
    words[end:end] = [*inputs, *(f"-Wl,--wrap={name}" for name in wrapped)]
    return subprocess.Popen(words, cwd=build)


def make_relocatable(manifest: Path) -> None:
    """A library's path may be relative to its manifest."""
    contents = json.loads(manifest.read_text())
    contents["ICD"]["library_path"] = "../../../lib/" + Path(contents["ICD"]["library_path"]).name
    manifest.write_text(json.dumps(contents, indent=2) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the folder that third_party/mesa/build prints")
    parser.add_argument("prefix", type=Path, help="where the copy goes")
    parser.add_argument("brw", help="the adapter's entry points for that compiler")
    parser.add_argument("elk", help="those for the older one")
    parser.add_argument("inputs", nargs=argparse.REMAINDER, help="the rest of the adapter, and what it links to")
    options = parser.parse_args()
    build, work = options.tree / "build", options.prefix.with_name(options.prefix.name + ".work")

    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(options.tree / "root", work, symlinks=True, ignore=shutil.ignore_patterns("include", "pkgconfig"))
    for manifest in work.glob("share/vulkan/icd.d/*.json"):
        make_relocatable(manifest)
    links = [start_link(build, next(build.glob(pattern)), wrapped,
                        [*(getattr(options, name) for name in compilers), *options.inputs], work / "lib")
             for pattern, (wrapped, compilers) in DRIVERS.items()]  # fmt: skip
    if any([link.wait() != 0 for link in links]):
        return 1
    shutil.rmtree(options.prefix, ignore_errors=True)
    work.rename(options.prefix)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())

#!/usr/bin/env python3
"""Runs Khronos's Amber scripts on a Vulkan driver: by default Mesa's, on the simulator.

Neither Amber nor its scripts are part of this project. A script is skipped if it needs something that
the driver or this build of Amber lacks. Prints a line for each script, then the counts. The run fails if
any script fails, or if none passes.
"""

import argparse
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import wrapper

# The conformance suite's scripts do not state their version of SPIR-V. Their topics imply it.
VERSIONS = {"spv1.4": ("spirv1p4", "explicit_layout"),
            "spv1.3": ("zero_initialize", "terminate_invocation", "shader_invocation")}
LACKING = re.compile("does not support|not supported(?! in a pipeline)|Missing |Unable to find Vulkan device"
                     "|feature not returned|Unknown Vulkan feature|Invalid shader format"
                     "|support is not enabled")


def run_script(options: argparse.Namespace, name: str) -> tuple[str, str]:
    """Returns pass, fail or skip, and the reason."""
    script = options.scripts / name
    version = next((version for version, topics in VERSIONS.items()
                    if any(topic in name for topic in topics)), "spv1.0")
    variables = {"GENSLC_MOCK_GPU_LENIENT": "1"} if options.lenient else {}
    if options.logs:
        log = options.logs.resolve() / f"{name}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.unlink(missing_ok=True)
        variables["GENSLC_MESA_LOG"] = str(log)
    done = wrapper.run([*wrapper.command_of(options), options.amber, "-d", "-q", "-t", version,
                        "-f", str(options.timeout * 1000), script], options.timeout, variables)
    lines = (line for line in done.output.splitlines() if "MESA-INTEL: warning" not in line)
    message = " ".join(" ".join(lines).replace(f"{script}: ", "").split())[:300]
    if done.trap:
        return "fail", done.trap
    if done.status is None:
        return "fail", "timed out"
    if done.status not in (0, 1):
        return "fail", f"exit status {done.status} {message}"
    if done.status == 1 and LACKING.search(message):
        return "skip", message
    if ".expect_fail." in name:
        return ("pass", "") if done.status == 1 else ("fail", "the script is meant to fail")
    return ("pass", "") if done.status == 0 else ("fail", message)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="scripts, relative to their folder (default: all)")
    parser.add_argument("--amber", type=Path, default=os.environ.get("AMBER"),
                        help="the program (default: $AMBER)")
    parser.add_argument("--scripts", type=Path, default=os.environ.get("AMBER_SCRIPTS"),
                        help="their folder (default: $AMBER_SCRIPTS)")
    parser.add_argument("--list", type=Path, metavar="FILE", help="more names, one a line")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth script")
    parser.add_argument("--lenient", action="store_true", help="do not trap on undefined values")
    parser.add_argument("--logs", type=Path, metavar="FOLDER",
                        help="set GENSLC_MESA_LOG to FOLDER/NAME.log for each script")
    wrapper.add_options(parser, timeout=60)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_intermixed_args()
    if not options.amber or not options.amber.is_file():
        parser.error("name the amber program with --amber or AMBER")
    if not options.scripts or not options.scripts.is_dir():
        parser.error("name the scripts' folder with --scripts or AMBER_SCRIPTS")
    options.amber = options.amber.resolve()
    return options


def script_names(options: argparse.Namespace) -> list[str]:
    if options.names or options.list:
        return [*options.names, *(options.list.read_text().split() if options.list else [])]
    return sorted(str(path.relative_to(options.scripts)) for path in options.scripts.rglob("*")
                  if path.suffix in (".amber", ".vkscript"))


def main() -> int:
    options = parse_options()
    wrapper.limit_memory()
    names = script_names(options)[:: options.every]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, (status, reason) in zip(names, pool.map(partial(run_script, options), names)):
            print(status, name, reason, flush=True)
            counts[status] += 1
    print(f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped")
    return 1 if counts["fail"] or not counts["pass"] else 0


if __name__ == "__main__":
    sys.exit(main())

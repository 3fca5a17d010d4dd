"""Tests genslc-mesa's messages, environment and processes. A copy of it runs in a prefix that has no drivers."""

import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ.get("GENSLC_BIN", Path(__file__).parents[3] / "build/bin")).resolve()
OWN_FAILURE = 125
HAS_INTEL_GPU = any(vendor.read_text().strip() == "0x8086"
                    for vendor in Path("/sys/class/drm").glob("renderD*/device/vendor"))


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.prefix = self.folder / "a prefix"
        self.mesa = self.prefix / "lib/genslc-mesa"
        self.program = self.prefix / "bin/genslc-mesa"
        self.program.parent.mkdir(parents=True)
        shutil.copy(BIN / "genslc-mesa", self.program)
        for name in ("lib/libvulkan_intel.so", "share/glvnd/egl_vendor.d/mesa.json", "share/vulkan/icd.d/anv.json",
                     "share/vulkan/icd.d/hasvk.json", "../libgenslc-mock-gpu.so"):
            (self.mesa / name).parent.mkdir(parents=True, exist_ok=True)
            (self.mesa / name).touch()
        # The node is preloaded, so it must be a real library. One that does nothing will do.
        subprocess.run(["cc", "-shared", "-x", "c", "/dev/null", "-o", self.prefix / "lib/libgenslc-mock-node.so"], check=True)
        (self.prefix / "share").symlink_to(BIN.parent / "share")
        (self.folder / "tmp").mkdir()
        self.environment = {"PATH": os.environ["PATH"], "TMPDIR": str(self.folder / "tmp")}

    def run_command(self, *words: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.program, *words], cwd=self.folder, env=self.environment | variables, text=True,
                              capture_output=True, timeout=60)

    def expect_error(self, message: str, *words: str, status: int = OWN_FAILURE) -> None:
        run = self.run_command(*words)
        self.assertEqual((run.returncode, run.stdout), (status, ""), words)
        self.assertRegex(run.stderr, f"^genslc-mesa: error: .*{message}.*\n$")

    def variables(self, *options: str, **given: str) -> dict[str, str]:
        return dict(line.split("=", 1) for line in self.run_command(*options, "env", **given).stdout.splitlines())

    def test_mesa_is_not_built(self) -> None:
        shutil.rmtree(self.mesa)
        self.expect_error("Mesa is not built.*run tools/dev mesa", "--simulate=skl", "true")
        self.assertIn("Mesa: Mesa is not built", self.run_command("--version").stdout)

    @unittest.skipIf(HAS_INTEL_GPU, "this machine has an Intel GPU")
    def test_no_gpu(self) -> None:
        self.expect_error("no Intel GPU.*--simulate", "echo", "ran")
        self.expect_error("no Intel GPU.*--simulate", "--self-test")

    def test_wrong_options(self) -> None:
        for message, *options in (("g45 not in {ivb,.*,tgl}", "--simulate=g45"),
                                  ("dg2 not in", "--simulate=dg2"),
                                  ("excludes", "--simulate=skl", "--mock=skl"),
                                  ("unknown option '--fast'", "--fast"),
                                  ("'frag' is not a stage.*fragment", "--stages=vertex,frag"),
                                  ("'none' is not a stage", "--stages=vertex,none"),
                                  ("'' is not a stage", "--stages=vertex,"),
                                  ("'1a2b3c4' is neither a hash", "--only=1a2b3c4"),
                                  ("'00000000-' is neither a hash", "--skip=1a2b3c4d,00000000-"),
                                  ("ends before it starts", "--skip=80000000-7fffffff"),
                                  ("--output requires", "--output=file"),
                                  ("requires --self-test", "--scripts=3"),
                                  ("take no program", "--self-test")):
            self.expect_error(message, *options, "echo", "ran")
        self.expect_error("no program", "--simulate=skl")

    def test_wrong_outputs_are_found_before_the_program_runs(self) -> None:
        (self.folder / "file").touch()
        for options in ["--log=no/log"], ["--save=file/shaders"], ["--report", "-o", "no/report"], ["--report", "-o", "."]:
            self.expect_error("cannot write", "--mock=skl", *options, "echo", "ran")

    def test_the_program_cannot_run(self) -> None:
        self.expect_error("cannot run 'no-such-program'", "--mock=skl", "no-such-program", status=127)
        self.expect_error("cannot run '/dev/null'", "--mock=skl", "/dev/null", status=126)

    def test_piglit_is_missing(self) -> None:
        (self.folder / "genslc-self-test.txt").write_text("earlier")
        self.expect_error("apt install piglit", "--simulate=skl", "--self-test", "--piglit=nowhere", status=1)
        self.assertEqual((self.folder / "genslc-self-test.txt").read_text(), "earlier")

    def test_arguments_pass_through(self) -> None:
        words = ["--help", "[a,b]", "", "--", "--log", "two words", "-o"]
        for options in [[], ["--"], ["--report"]]:
            run = self.run_command("--mock=skl", *options, "printf", r"%s\n", *words)
            self.assertEqual(run.stdout.splitlines(), words)

    def test_the_status_passes_through(self) -> None:
        for options in [[], ["--report"]]:
            self.assertEqual(self.run_command("--mock=skl", *options, "sh", "-c", "exit 7").returncode, 7)
            self.assertEqual(self.run_command("--mock=skl", *options, "sh", "-c", "kill -USR1 $$").returncode, -signal.SIGUSR1)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_signal_reaches_the_program_and_the_report_still_comes(self) -> None:
        script = "trap 'exit 9' TERM; echo ready; for i in $(seq 600); do sleep 0.1; done"
        with subprocess.Popen([self.program, "--mock=skl", "--report", "sh", "-c", script], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            assert process.stdout
            self.assertEqual(process.stdout.readline(), "ready\n")
            process.terminate()
            self.assertIn("compiled no shader", process.communicate()[0])
        self.assertEqual(process.returncode, 9)

    def test_the_environment(self) -> None:
        found = self.variables("--simulate=tgl", "--log=log", "--stages=vertex", "--skip=00000000-7fffffff",
                               LD_LIBRARY_PATH="/mine", INTEL_DEBUG="bat", GENSLC_MESA_ONLY="1a2b3c4d")
        self.assertTrue(found["LD_LIBRARY_PATH"].endswith(f"{self.mesa}/lib:/mine"))
        expected = {"VK_DRIVER_FILES": f"{self.mesa}/share/vulkan/icd.d/anv.json:{self.mesa}/share/vulkan/icd.d/hasvk.json",
                    "GENSLC_MESA_LIBRARY": f"{self.prefix}/lib/libgenslc.so.1", "GENSLC_MESA_LOG": f"{self.folder}/log",
                    "GENSLC_MESA_STAGES": "vertex", "GENSLC_MESA_SKIP": "00000000-7fffffff", "GENSLC_MESA_ONLY": "1a2b3c4d",
                    "GENSLC_MOCK_TARGET": "tgl", "INTEL_DEBUG": "noccs,nofc,nohiz,bat", "MESA_SHADER_CACHE_DISABLE": None}
        self.assertEqual({name: found.get(name) for name in expected}, expected)
        self.assertNotIn("GENSLC_MOCK_GPU", self.variables("--mock=dg2", GENSLC_MOCK_GPU="stale"))
        for option in "--no-cache", "--save=shaders", "--kernels=kernels", "--report":
            self.assertEqual(self.variables("--mock=skl", option)["MESA_SHADER_CACHE_DISABLE"], "true")

    def test_the_report_keeps_the_log_and_prints_only_text(self) -> None:
        lines = ("genslc\tapplication\tvertex\tshader 00000001\nmesa\tinternal\tvertex\tshader 00000002: internal\n"
                 + "mesa\tapplication\tfragment\tshader 00000003: no \x1b[2J {}\n" * 2)
        (self.folder / "log").write_text("earlier\n")
        script = 'printf %s "$0" >>"$GENSLC_MESA_LOG"; echo >"$GENSLC_MESA_COMPARE/0-0.vertex.skl.mesa.simd8.bin"'
        run = self.run_command("--mock=skl", "--report", "--log=log", "sh", "-c", script, lines)
        self.assertRegex(run.stderr, "^Left out 0-0.vertex")
        self.assertIn("genslc compiled 1 of the application's 3 stages, and Mesa 2.\n     2 fragment: no ?[2J {}\n", run.stderr)
        self.assertEqual((self.folder / "log").read_text(), "earlier\n" + lines)


if __name__ == "__main__":
    unittest.main()

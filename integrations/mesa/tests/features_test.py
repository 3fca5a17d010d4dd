"""genslc takes what Mesa's drivers take, and the simulator runs it with either compiler."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from mesa_case import BIN, PIGLIT, MesaCase

HERE = Path(__file__).resolve().parent
MESA = Path(os.environ["GENSLC_MESA_TREE"]) / "source"

REFUSED_CAPABILITIES = {
    "CooperativeMatrixKHR",
    "FragmentFullyCoveredEXT",  # Its extension is reported, with a property that rules it out.
}
# glslang cannot parse these. Inside Mesa, it is Mesa that parses.
UNPARSED_EXTENSIONS = {
    "GL_AMD_texture_texture4", "GL_ARB_ES3_2_compatibility", "GL_ARB_compute_variable_group_size",
    "GL_ARB_shader_subroutine", "GL_EXT_shader_framebuffer_fetch", "GL_EXT_shader_framebuffer_fetch_non_coherent",
    "GL_EXT_shader_samples_identical", "GL_INTEL_shader_atomic_float_minmax", "GL_NV_fragment_shader_interlock",
}


class Features(MesaCase):
    def compiles(self, target, *arguments):
        return self.run_command(BIN / "genslc", f"--target={target}", *arguments).returncode == 0

    def capabilities_of(self, probe):
        text = subprocess.check_output([BIN / "genslc", "--target-env=vulkan1.3", "--emit=spirv", "-S", probe, "-o", "-"], text=True)
        return {name.replace("QuadsNV", "QuadsKHR").replace("LinearNV", "LinearKHR") for name in re.findall(r"OpCapability (\w+)", text)}

    def test_a_shader_compiles_for_each_capability_that_vulkan_reports(self):
        probes = {probe: self.capabilities_of(probe) for probe in (HERE / "inputs/capabilities").iterdir()}
        for target in ("ivb", "hsw", "bdw", "skl", "icl", "tgl"):
            with self.subTest(target):
                listing = self.run_command(BIN / "genslc-mesa", f"--mock={target}", sys.executable,
                                           HERE / "reported_capabilities.py", MESA / "src/vulkan/registry/vk.xml")
                reported = {line for line in listing.stdout.splitlines() if line.isidentifier()}
                self.assertIn("Shader", reported, listing.stdout)
                taken = {name for probe, names in probes.items()
                         if self.compiles(target, "--target-env=vulkan1.3", "-c", "--emit=none", probe) for name in names}
                self.assertEqual(reported - taken - REFUSED_CAPABILITIES, set())

    def test_each_glsl_extension_that_opengl_reports_is_known(self):
        table = (MESA / "src/compiler/glsl/glsl_parser_extras.cpp").read_text()
        of_glsl = {f"GL_{name}" for name in re.findall(r"^ +EXT(?:_AEP)?\((\w+)", table, re.MULTILINE)}
        source = self.folder / "a.frag"
        for target in ("ivb", "bdw", "skl", "tgl"):
            with self.subTest(target):
                listing = self.run_command(BIN / "genslc-mesa", f"--mock={target}", PIGLIT / "bin/glinfo", "-auto", "-fbo",
                                           PIGLIT_PLATFORM="surfaceless_egl")
                reported = of_glsl & set(listing.stdout.split())
                self.assertIn("GL_ARB_gpu_shader5", reported, listing.stdout)
                source.write_text("#version 460 compatibility\n" + "".join(
                    f"#extension {name} : require\n" for name in reported - UNPARSED_EXTENSIONS) + "void main() {}")
                self.assertTrue(self.compiles(target, "--target-env=opengl", "-c", "--emit=none", source))

    def test_the_vulkan_tests_pass_on_anv_with_both_compilers(self):
        for target in ("skl", "tgl"):
            # Mesa's compiler adds half of a coarse pixel to its position twice.
            for stages, ours, left_out in (([], 6, ""), (["--stages=none"], 0, ":*AtTheCentreOfItsPixels")):
                with self.subTest(target=target, stages=stages):
                    run = self.run_logged(f"--simulate={target}", "--no-cache", *stages, BIN.parent / "tests/vulkan_driver_test",
                                          "--gtest_brief=1", f"--gtest_filter=-VulkanDriver.*{left_out}", GENSLC_TEST_DEVICE="Intel")
                    self.assertEqual(run.status, 0, run.output)
                    self.assertEqual(len(run.stages(ours=True)), ours)
                    self.assertEqual(len(run.stages(ours=False)), 6 - ours)

    def test_they_pass_when_every_shader_falls_back_after_the_drivers_passes(self):
        run = self.run_logged("--simulate=skl", "--no-cache", "--only=00000000", BIN.parent / "tests/vulkan_driver_test",
                              "--gtest_brief=1", "--gtest_filter=-VulkanDriver.*", GENSLC_TEST_DEVICE="Intel")
        self.assertEqual(run.status, 0, run.output)
        self.assertEqual(len(run.stages(ours=False)), 6)


if __name__ == "__main__":
    unittest.main()

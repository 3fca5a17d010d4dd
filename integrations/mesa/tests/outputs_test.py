"""Saved shaders compile offline to the code that the program got, and the report describes that code."""

import re
import unittest
from statistics import geometric_mean

from mesa_case import BIN, MesaCase


class Outputs(MesaCase):
    def test_a_saved_shader_replays_to_the_same_code(self) -> None:
        run = self.draw("--save=saved/shaders", "--kernels=kernels", target="tgl")
        for stage in "vertex", "fragment":
            name = f"{run.hash_of(stage)}-0.{stage}"
            saved = self.folder / f"saved/shaders/{name}.ir"
            self.assertIn("tgl", saved.read_text().splitlines()[1])
            replay = self.run_command(BIN / "genslc", "--target=tgl", "-S", "-o", "-", saved)
            self.assertEqual(replay.returncode, 0, replay.stdout)
            kernels = list(self.folder.glob(f"kernels/{name}.tgl.genslc.simd*.bin"))
            self.assertTrue(kernels)
            for kernel in kernels:
                code = self.run_command(BIN / "genslc-db", "disassemble", "--target=tgl", kernel)
                self.assertEqual(code.returncode, 0, code.stdout)
                self.assertIn(code.stdout, replay.stdout)

    def test_the_report_gives_the_costs_of_the_kernels(self) -> None:
        self.draw("--kernels=kernels")
        table = self.run_command(BIN / "genslc-db", "estimate", "--target=skl", "kernels").stdout
        counts = {(row[1], row[2]): row[4] for row in (line.split(",") for line in table.splitlines())}

        run = self.draw("--report", "--output=report")
        report = (self.folder / "report").read_text()
        rows = re.findall(r"^(\w{8}-\d+) +(\w+) +(\d+) +(\d+) / (\d+) ", report, re.MULTILINE)
        self.assertEqual({stage for _, stage, *_ in rows}, {"vertex", "fragment"})
        for shader, stage, simd, ours, mesa in rows:
            self.assertEqual(ours, counts[f"{shader}.{stage}.skl.genslc", simd])
            self.assertEqual(mesa, counts[f"{shader}.{stage}.skl.mesa", simd])
        mean = geometric_mean(int(ours) / int(mesa) for *_, ours, mesa in rows)
        self.assertRegex(report, rf"geometric +mean +{mean:.3f}x")
        self.assertIn(f"genslc compiled {len(run.compiles)} of the application's {len(run.compiles)} stages", report)

    def test_the_report_counts_fallbacks_and_ignores_the_cache(self) -> None:
        for _ in range(2):
            run = self.run_script("--simulate=skl", "--stages=vertex", "--report")
            fallbacks = [one for one in run.compiles if not one.is_ours]
            self.assertIn(f" {len(fallbacks)} fragment: {fallbacks[0].why}\n", run.output)


if __name__ == "__main__":
    unittest.main()

"""Runs the current genslc on the objects, baselines and statistics that each release wrote."""

import json
import shutil
import unittest
from pathlib import Path

from tool_test import BIN, ToolTest

RELEASES = sorted((Path(__file__).parents[3] / "driver/tests/released").iterdir())
NAMES_OF_A_KERNEL = {"shader", "target", "stage", "simd"}


def flattened(value, path=()):
    """Maps the path of every field to its value, and the path of every list to its length."""
    if isinstance(value, dict):
        return {key: leaf for name in value for key, leaf in flattened(value[name], (*path, name)).items()}
    if isinstance(value, list):
        return {path: len(value)} | flattened(dict(enumerate(value)), path)
    return {path: value}


def shape(report):
    """Returns the paths and types of the fields, without list indices."""
    return {(tuple(name for name in path if isinstance(name, str)), type(leaf))
            for path, leaf in flattened(report).items()}


class Released(ToolTest):
    def releases(self):
        """Yields the names of each release's objects, with its files in the current folder."""
        self.assertTrue(RELEASES)
        for release in RELEASES:
            shutil.rmtree(self.folder)
            shutil.copytree(release, self.folder)
            yield [pipeline["inputs"][0] for pipeline in json.loads(self.read("objects.json"))["pipelines"]]

    def test_an_object_gives_the_same_statistics(self):
        for objects in self.releases():
            self.assertEqual(set(objects), {name for name in self.files() if name.endswith(".o")})
            found = flattened(json.loads(self.genslc("-c", "--emit=none", "--stats=json", *objects)))
            for path, value in flattened(json.loads(self.read("objects.json"))).items():
                self.assertEqual(found.get(path), value, path)

    def test_an_object_disassembles_with_its_source_lines(self):
        for objects in self.releases():
            for name in objects:
                text = self.genslc("-S", name, "-o-").decode()
                self.assertRegex(text, r"\b(send|sends|sendc|TEXLD)\b")
                has_lines = name.endswith(".g.o") and "i915" not in name
                self.assertEqual(f"// {name.split('.')[0]}." in text, has_lines, name)

    def test_statistics_of_source_keep_their_fields_and_settings(self):
        for _ in self.releases():
            old = json.loads(self.read("sources.json"))
            inputs = [pipeline["inputs"][0] for pipeline in old["pipelines"]]
            new = json.loads(self.genslc("-c", "--emit=none", "--stats=json", *inputs))
            self.assertEqual(new["version"], old["version"])
            self.assertEqual(shape(old) - shape(new), set())
            old_state, new_state = ({one["name"] for one in report["pipelines"][0]["state"]} for report in (old, new))
            self.assertEqual(old_state - new_state, set())

    def test_every_number_of_a_baseline_is_read(self):
        for objects in self.releases():
            command = [BIN / "genslc", "-c", "--emit=none", *objects]
            self.assertEqual(self.run_tool(*command, "--baseline=baseline.json")[1], "")

            baseline = json.loads(self.read("baseline.json"))
            numbers = [(kernel, measure) for kernel in baseline["kernels"] for measure in kernel.keys() - NAMES_OF_A_KERNEL]
            for kernel, measure in numbers:
                kernel[measure] += 1
            self.write("raised.json", json.dumps(baseline).encode())
            budgets = {f"--budget={measure}=+0" for _, measure in numbers}
            notes = self.run_tool(*command, "--baseline=raised.json", *budgets)[1]
            self.assertEqual(len(notes.splitlines()), len(numbers))
            for kernel, measure in numbers:
                self.assertRegex(notes, rf"{kernel['shader']}: note: {kernel['target']} {kernel['stage']}.*: "
                                        rf"{measure} {kernel[measure]} -> {kernel[measure] - 1} ")


if __name__ == "__main__":
    unittest.main()

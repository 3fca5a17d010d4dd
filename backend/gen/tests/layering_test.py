"""Checks that the folders of the Gen back end include each other in one direction only."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each may include those before it. The files in the root come last.
ORDER = ["support", "layout", "lower", "plan", "mir", "messages", "select", "vec4", "schedule",
         "allocate", "finish", "setup", "."]


def sources():
    for path in sorted(ROOT.rglob("*")):
        folder = str(path.parent.relative_to(ROOT))
        if path.suffix in (".h", ".cpp") and folder != "tests":
            yield folder, path


class Layering(unittest.TestCase):
    def test_every_folder_has_its_place(self):
        self.assertEqual({folder for folder, _ in sources()}, set(ORDER))

    def test_a_folder_includes_only_earlier_ones(self):
        for folder, path in sources():
            for included in re.findall(r'#include "backend/gen/(.+)"', path.read_text()):
                with self.subTest(file=path.name, included=included):
                    self.assertLessEqual(ORDER.index(str(Path(included).parent)), ORDER.index(folder))

    def test_only_messages_and_the_setup_kernel_encode_descriptors(self):
        encoding = {folder for folder, path in sources() if re.search(r"\.encode\([^)]", path.read_text())}
        self.assertEqual(encoding, {"messages", "setup"})


if __name__ == "__main__":
    unittest.main()

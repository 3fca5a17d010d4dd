"""Runs the programs as a user would. GENSLC_BIN is the folder that holds them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["GENSLC_BIN"])
EXAMPLES = Path(__file__).parents[3] / "examples"
SHADER = b"#version 120\n// A comment.\nuniform vec4 c;\nvoid main() {\n  gl_FragColor = c * c;\n}\n"


class ToolTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("a.frag", SHADER)

    def write(self, name: str, contents: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(contents)

    def files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()}

    def run_tool(self, *command: str | Path, status: int = 0, stdin: bytes = b"") -> tuple[bytes, str]:
        run = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, timeout=120)
        errors = run.stderr.decode(errors="replace")
        self.assertEqual(run.returncode, status, errors)
        return run.stdout, errors

    def genslc(self, *arguments: str | Path, stdin: bytes = b"") -> bytes:
        return self.run_tool(BIN / "genslc", *arguments, stdin=stdin)[0]

    def refusal(self, *arguments: str | Path) -> str:
        return self.run_tool(BIN / "genslc", *arguments, status=1)[1]

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

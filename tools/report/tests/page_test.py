"""Opens the HTML report in headless Chromium and uses it. GENSLC_BIN holds the programs.

The checks run inside the page, from a script that is added to a copy of it. If GENSLC_SCREENSHOT
names a file, a picture of the report on the examples is saved there.
"""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GENSLC = Path(os.environ.get("GENSLC_BIN", ROOT / "build/bin")) / "genslc"
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((one) => one.textContent);
const withText = (selector, text) => all(selector).find((one) => one.textContent.includes(text));
const choose = (selector, value, event) => {
  Object.assign(all(selector)[0], {value}).dispatchEvent(new Event(event));
};
"""


class PageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "report.html"
        shutil.copytree(ROOT / "examples", self.folder / "examples")

    def make(self, *arguments: str, status: int = 0) -> None:
        run = subprocess.run([GENSLC, f"--html={self.page}", *arguments], cwd=self.folder, capture_output=True)
        self.assertEqual(run.returncode, status, run.stderr)

    def chromium(self, script: str, *options: str) -> str:
        copy = self.folder / "probed.html"
        copy.write_text(self.page.read_text().replace("</body>", f"<script>{HELPERS}{script}</script></body>"))
        command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                   "--disable-background-networking", "--disable-component-update", "--disable-sync",
                   f"--user-data-dir={self.folder / 'profile'}", "--window-size=1400,900",
                   *(["--no-sandbox"] if os.geteuid() == 0 else []), *options, copy.as_uri()]
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=300).stdout

    def probe(self, body: str):
        """Returns what the JavaScript function body returns."""
        dom = self.chromium(f"""let found;
            try {{ found = (() => {{ {body} }})(); }} catch (error) {{ found = error.stack; }}
            document.body.replaceChildren(Object.assign(document.createElement("output"),
                                                        {{textContent: JSON.stringify(found)}}));""", "--dump-dom")
        return json.loads(html.unescape(re.findall(r"<output>(.*)</output>", dom, re.DOTALL)[0]))

    def test_the_page_needs_no_other_file(self) -> None:
        self.make("examples")
        self.assertNotRegex(self.page.read_text(), r"https?:|\bsrc=|<link|@import|url\(")

    def test_the_table_sorts_and_filters(self) -> None:
        self.make("examples")
        first, falling, rising, filtered = self.probe("""
            const cycles = () => texts("tbody td:nth-child(8)").map(Number);
            const orders = [cycles()];
            for (const _ of [1, 2]) { withText("th button", "Cycles").click(); orders.push(cycles()); }
            choose("#filter", "BLUR", "input");
            return [...orders, texts("tbody td:first-child")];""")
        self.assertNotIn(first, (falling, rising))
        self.assertEqual((falling, rising), (sorted(first, reverse=True), sorted(first)))
        self.assertEqual(set(filtered), {"examples/blur.frag"})

    def test_source_assembly_and_plot_are_linked(self) -> None:
        self.make("examples")
        from_source, from_assembly, columns, from_plot = self.probe("""
            withText("tbody tr", "mesh.frag").click();
            withText("#source div", "texture(albedo_map").click();
            const fromSource = texts("#listing .marked");
            withText("#listing div", "math.pow").click();
            const found = [fromSource, texts("#source .marked"),
                           [all("#plot .marked")[0].getAttribute("d").split("M").length - 1, all("#listing .marked").length]];
            const plot = all("#plot")[0];
            plot.dispatchEvent(new MouseEvent("click", {clientX: plot.getBoundingClientRect().right - 1}));
            return [...found, texts("#listing .marked")];""")
        self.assertRegex("".join(from_source), "sampler")
        self.assertRegex("".join(from_assembly), r"pow\(")
        self.assertEqual(columns[0], columns[1])
        self.assertIn("EOT", from_plot[-1])

    def test_the_ir_of_each_pass_can_be_chosen(self) -> None:
        self.make("examples/mesh.vert", "examples/mesh.frag", "--target=skl,i915")
        names, imported, scalar, limits = self.probe("""
            const ir = (name) => { choose("#view", withText("#view option", name).value, "change");
                                   return texts("#listing")[0]; };
            const found = [texts("#view option"), ir("import"), ir("scalarise")];
            withText("tbody tr", "i915").click();
            return [...found, texts("#units")[0]];""")
        self.assertEqual(names[1], "IR after import")
        self.assertEqual(("f32x4x4" in imported, "stage=vertex" in scalar, imported == scalar), (True, True, False))
        self.assertRegex(limits, r"alu\d+/64")

    def test_what_users_wrote_stays_text(self) -> None:
        markup = "</script><img src=x onerror=\"document.title='run'\"><!--<script>"
        name = "odd/<img src=x>,\"é'.frag"
        (self.folder / "odd").mkdir()
        (self.folder / name).write_text(f"// {markup}\nvoid main() {{ gl_FragColor = gl_Color; }}\n")
        (self.folder / "odd/z.frag").write_text("#error <img>\n")
        self.make("odd", status=1)
        cell, line, failure, images = self.probe(
            'return [texts("td")[0], texts("#source div")[0], texts(".failed")[0], all("img").length];')
        self.assertEqual((cell, line, images), (name, f"1// {markup}", 0))
        self.assertRegex(failure, "< *img *>")

    def test_screenshot(self) -> None:
        self.make("examples")
        picture = Path(os.environ.get("GENSLC_SCREENSHOT", self.folder / "report.png")).resolve()
        self.chromium("""all("tbody tr").filter((row) => row.textContent.includes("mesh.frag"))[1].click();
                         withText("#source div", "halfway =").click();""", f"--screenshot={picture}")
        self.assertGreater(picture.stat().st_size, 50_000)  # A blank page is a tenth of that size.


if __name__ == "__main__":
    unittest.main()

"""Tests that a run overwrites no input, that Make and Ninja read its dependency files, and that it copes
with limits on memory.
"""

import os
import resource
import string
import subprocess
import unittest

from tool_test import BIN, SHADER, ToolTest

HEADER = b"const float gain = 2.0;\n"
SCRIPT = b"[fragment shader]\n%s\nvoid main() { gl_FragColor = vec4(1.0); }\n[test]\ndraw rect -1 -1 2 2\n"


def including(name):
    return SHADER.replace(b"// A comment.", b'#include "%s"' % name.encode())


class Streams(ToolTest):
    def shell(self, command):
        self.run_tool("bash", "-ec", f'PATH={BIN}:$PATH; {command}')

    def test_a_descriptor_is_added_to_under_any_name(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        for option in "-S -o ", "--stats-file=", "--html=", "--write-baseline=", "-M -MF ":
            self.shell(f"genslc a.frag {option}expected")
            expected = b"before\n" + self.read("expected") + b"after\n"
            for name, number in (("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3), ("/proc/self/fd/1", 1),
                                 ("link", 1)):
                with self.subTest(option + name):
                    run = f"genslc a.frag {option}{name}; echo after >&{number}"
                    self.shell(f"echo before >log; {{ {run}; }} {number}>>log")
                    self.assertEqual(self.read("log"), expected)
                    self.shell(f"{{ echo before >&{number}; {run}; }} {number}>log")
                    self.assertEqual(self.read("log"), expected)

    def test_another_process_keeps_its_log(self):
        self.shell("echo before >log; exec 3>>log; genslc a.frag --stats-file=/proc/$$/fd/3 3>&-; echo after >&3")
        self.assertEqual(self.read("log"), b"before\n" + self.genslc("a.frag", "--stats") + b"after\n")

    def test_two_streams_may_share_a_log(self):
        self.shell("genslc a.frag -S -o /dev/stdout --stats-file=/dev/stderr >log 2>&1")
        self.assertEqual(self.read("log"), self.genslc("a.frag", "-S", "-o-") + self.genslc("a.frag", "--stats"))

    def test_statistics_stay_out_of_the_code(self):
        self.assertEqual(self.genslc("a.frag", "--stats", "-o", "/dev/stdout"), self.genslc("a.frag", "-o-"))

    def test_an_image_is_added_to_a_log(self):
        self.write("a.shader_test", SCRIPT % b"")
        self.shell("echo before >log; genslc-run --image /dev/stdout a.shader_test >>log")
        self.assertRegex(self.read("log"), rb"(?s)^before\n\x89PNG.*1 passed")


class Inputs(ToolTest):
    def expect_kept(self, name, *command):
        before = self.read(name)
        output, errors = self.run_tool(*command, status=1)
        self.assertIn("is also an input", output.decode() + errors)
        self.assertEqual(self.read(name), before)

    def test_no_output_replaces_an_include(self):
        self.write("d/inner.h", HEADER)
        self.write("d/outer.h", b'#include "inner.h"\n')
        self.write("b.frag", including("d/outer.h"))
        (self.folder / "link.h").symlink_to("d/inner.h")
        for option in "-o", "-E -o", "-M -MF", "-MD -MF", "--stats-file=", "--html=", "--write-baseline=":
            for name in "d/inner.h", "./d/../d/inner.h", "link.h":
                with self.subTest(option + name):
                    self.expect_kept("d/inner.h", BIN / "genslc", "b.frag", *(option + name).split())

    def test_nor_one_that_a_later_shader_includes(self):
        self.write("a.frag.s", HEADER)
        self.write("b.frag", including("a.frag.s"))
        self.expect_kept("a.frag.s", BIN / "genslc", "-S", "-c", "-j2", "a.frag", "b.frag")

    def test_nor_one_that_a_failed_compile_did_not_reach(self):
        self.write("late.h", HEADER)
        self.write("b.frag", b'#version 120\nnonsense here;\n#include "late.h"\n')
        self.expect_kept("late.h", BIN / "genslc", "b.frag", "-MD", "-MF", "late.h")

    def test_an_output_that_only_the_host_language_includes_is_renewed(self):
        self.write("b.frag", SHADER + b'#ifdef __cplusplus\n#include "b.h"\n#endif\n')
        self.write("b.h", b"// Old.\n")
        self.genslc("b.frag", "-mfmt=header", "-o", "b.h")
        self.assertIn(b"uint32_t", self.read("b.h"))

    def test_standard_input_is_an_input(self):
        self.expect_kept("a.frag", "bash", "-c", f"{BIN}/genslc -fshader-stage=frag - -o a.frag <a.frag")

    def test_the_other_programs_keep_theirs(self):
        self.write("a.h", HEADER)
        self.write("a.shader_test", SCRIPT % b'#include "a.h"')
        for name in "a.h", "a.shader_test":
            self.expect_kept(name, BIN / "genslc-run", "a.shader_test", "--image", name)
        self.write("dump/b.frag/frag.simd8.asm", HEADER)
        self.write("b.frag", including("dump/b.frag/frag.simd8.asm"))
        self.expect_kept("dump/b.frag/frag.simd8.asm", BIN / "genslc-db", "stats", "--dump", "dump", "b.frag")
        self.genslc("a.frag", "--emit=raw", "-o", "a.bin")
        self.expect_kept("a.bin", BIN / "genslc-db", "disassemble", "--target=skl", "a.bin", "--expand", "a.bin")


class Depfiles(ToolTest):
    """Has Make and Ninja read rules whose names have each punctuation mark in each position."""

    MARKS = string.punctuation.replace("/", "") + " \té"
    NAMES = [*(form.format(mark) for mark in MARKS for form in ("{}n", "n{}n", "n{}", "n\\{}n")), "n(n)", "n[1]", "+=n"]
    SPLIT_BY_OLD_NINJA = "\"'&?"  # Ninja before 1.12 splits a name at these, and then rebuilds every time.
    ALWAYS_WRITTEN = {"n n", "n#n", "n$n", "n:n", "n(n", "n'n", "n&n", "n+n", "n@n", "n~n", "n[1]", "nén"}

    def is_stale(self, target):
        """Returns whether Make finds the target out of date, and whether Ninja does."""
        for_ninja = target.replace("$", "$$").replace(" ", "$ ").replace(":", "$:")
        self.write("build.ninja", f"rule r\n command = true\n depfile = rule.d\n generator = 1\n"
                                  f"build {for_ninja}: r\n".encode())
        self.write("Makefile", b"include rule.d\nMakefile rule.d: ;\n%:: ; false\n")
        make = subprocess.run(["make", "-qr", f"./{target}"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(make.stderr, "")
        return make.returncode != 0, b"no work to do" not in self.run_tool("ninja", "-n")[0]

    def expect_tracked(self, name, target, changed, *arguments):
        run = subprocess.run([BIN / "genslc", "-fshader-stage=frag", "-M", "-MF", "rule.d", f"-MQ{target}", *arguments],
                             cwd=self.folder, capture_output=True, text=True)
        if run.returncode != 0:
            self.assertIn("a dependency file cannot name", run.stderr)
            self.assertNotIn(name, self.ALWAYS_WRITTEN)
            return False
        self.write(target, b"")
        for path in self.folder.iterdir():
            os.utime(path, (1000, 2000 if path.name == target else 1000))
        by_make, by_ninja = self.is_stale(target)
        self.assertFalse(by_make)
        self.assertFalse(by_ninja and not set(name) & set(self.SPLIT_BY_OLD_NINJA))
        os.utime(self.folder / changed, (3000, 3000))
        self.assertEqual(self.is_stale(target), (True, True))
        return True

    def for_each_name(self, check):
        # A limits file is listed in a rule just as an include is, and its name can hold any mark. The SPIR-V
        # input is only a magic number, because -M does not parse it.
        self.write("a.spv", b"\x03\x02\x23\x07")
        for name in self.NAMES:
            with self.subTest(name):
                self.write(name, self.read("a.spv"))
                check(name)
            (self.folder / name).unlink()

    def test_as_the_target(self):
        self.for_each_name(lambda name: self.expect_tracked(name, name, "a.spv", "a.spv"))

    def test_as_the_input(self):
        self.for_each_name(lambda name: self.expect_tracked(name, "out", name, f"./{name}"))

    def test_as_a_later_prerequisite(self):
        def check(name):
            self.write(name, b"")
            limits = ["-flimit-file", f"./{name}" if name.startswith("@") else name]
            is_written = self.expect_tracked(name, "out", name, "a.spv", *limits)
            self.assertTrue(is_written or name not in ("n=n", "n%n"))
            self.expect_tracked(name, "out", name, "a.spv", *limits, "-MP")

        self.for_each_name(check)

    def test_a_name_that_matches_another_file_is_refused(self):
        self.write("n[1].frag", SHADER)
        self.write("n1.frag", SHADER)
        self.assertIn("matches other files", self.refusal("-M", "-MT", "out", "n[1].frag"))

    def test_a_refused_rule_leaves_no_output(self):
        self.write("a;b.h", HEADER)
        self.write("b.frag", including("a;b.h"))
        self.assertIn("cannot name 'a;b.h', because of the ';'", self.refusal("-c", "-MD", "b.frag"))
        self.assertEqual(self.files(), {"a.frag", "a;b.h", "b.frag"})


@unittest.skipIf(b"__asan_init" in (BIN / "genslc").read_bytes(), "shadow memory fits under no cap")
class Memory(ToolTest):
    def test_a_batch_goes_on_after_a_shader_exhausts_memory(self):
        self.write("huge.frag", SHADER.replace(b"gl_FragColor = c * c;", b"gl_FragColor = c * c;" * 100_000))
        for command, words in ("genslc -c", b"out of memory for 'huge.frag'"), ("genslc-db stats", b"a.frag,frag,8,ok"):
            run = subprocess.run(f"ulimit -d 380000; {BIN}/{command} huge.frag a.frag", shell=True, cwd=self.folder,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
            self.assertIn(b"out of memory", run.stdout)
            self.assertIn(words, run.stdout)
        self.assertEqual(self.read("a.frag.o"), self.genslc("a.frag", "-o-"))

    def test_64_threads_fit_in_4_gb(self):
        for number in range(80):
            self.write(f"d/{number}.shader_test", SCRIPT % b"")
        for limit in resource.RLIMIT_AS, resource.RLIMIT_DATA:
            for command, line in (("genslc --stats", b"frag SIMD8"), ("genslc-db stats", b",frag,8,ok"),
                                  ("genslc-db rules", None), ("genslc-run --window=4", b"pass d/")):
                program, *options = command.split()
                with self.subTest(command):
                    run = subprocess.run([BIN / program, *options, "-j64", "d"], cwd=self.folder, capture_output=True,
                                         preexec_fn=lambda: resource.setrlimit(limit, (4_000_000_000,) * 2))
                    self.assertEqual((run.returncode, run.stderr), (0, b""))
                    self.assertTrue(line is None or run.stdout.count(line) == 80, run.stdout)


if __name__ == "__main__":
    unittest.main()

"""Runs glslc and genslc with the same arguments, and compares what a build would see.

genslc runs twice. Under the name `glslc` it must give the same status, files, rules and messages. Under
its own name it must do the same, except that its files have the suffixes of machine code.
"""

import json
import re
import shutil
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path

from tool_test import BIN, ToolTest

OUT = "layout(location = 0) out vec4 c;\n"
FRAGMENT = f"#version 450\n{OUT}void main() {{ c = vec4(1.0); }}\n"
HLSL = """Texture2D t : register(t1);
SamplerState s : register(s2);
RWTexture2D<float> image : register(u3);
cbuffer Constants : register(b4, space1) { float least; };
struct Pair { Texture2D picture; SamplerState state; };
float4 look_up(Pair pair, float2 at) { return pair.picture.Sample(pair.state, at); }
float4 main(float2 at : TEXCOORD0) : SV_Target {
  Pair pair = {t, s};
  half scale = half(image[uint2(at)]);
  return max(look_up(pair, at), least) * (scale * scale);
}
float4 place(float4 position : POSITION, out float2 at : TEXCOORD0) : SV_Position {
  at = position.xy;
  return position;
}
"""
INPUTS = Path(__file__).parent / "inputs"
BINDINGS = r"(?:Binding|DescriptorSet) \d+"
FILES = {
    "h.hlsl": HLSL,
    "x.frag": FRAGMENT,
    "y.vert": "#version 450\nvoid main() { gl_Position = vec4(1.0); }\n",
    "d/z.frag": f'#version 450\n#include "near.h"\n{OUT}void main() {{ c = vec4(FAR); }}\n',
    "d/near.h": "#include <far.h>\n",
    "inc/far.h": "#define FAR 2.0\n",
    "plain.glsl": FRAGMENT,
    "x.frag.glsl": FRAGMENT,
    "pragma.vert": FRAGMENT.replace("\n", "\n#pragma shader_stage(fragment)\n", 1),
    "bad.frag": FRAGMENT.replace("1.0", "missing"),
    "warns.frag": FRAGMENT.replace("\n", "\n#extension GL_unheard_of : warn\n", 1),
    "macro.frag": FRAGMENT.replace("1.0", "1.0 N"),
    "versionless.frag": FRAGMENT.replace("#version 450", ""),
    "old.frag": "#version 120\nvoid main() { gl_FragColor = vec4(1.0); }\n",
    "loose.frag": "#version 450\nuniform U { vec4 u; };\nbuffer S { vec4 s; };\nuniform texture2D t;\n"
                  "uniform sampler p;\nlayout(rgba8) uniform image2D i;\nin vec2 v;\nout vec4 c;\n"
                  "void main() { c = u + s + texture(sampler2D(t, p), v) + imageLoad(i, ivec2(v)); }\n",
    "block.frag": f"#version 450\nlayout(binding = 3) uniform U {{ float a; vec3 b; }};\n"
                  f"layout(binding = 4) uniform Unused {{ float n; }};\n{OUT}"
                  "void main() { c = vec4(max(b, a), gl_MaxDrawBuffers); }\n",
    "limits.txt": "MaxDrawBuffers 5\n",
}


@dataclass
class Outcome:
    status: int
    printed: bytes
    said: str
    files: dict[str, bytes]

    def shape(self) -> list[str]:
        """Returns the place and severity of the first message about each line, and the words of the
        summary.
        """
        places = re.findall(r"^(?:genslc|glslc|(\S+?))(:\d+)?: (error|warning):", self.said, re.MULTILINE)
        summary = re.findall(r"^\d+ (.*) generated\.$", self.said, re.MULTILINE)
        return [*dict.fromkeys(places), *(re.sub(r"\d+ |s\b", "", line) for line in summary)]

    def rules(self) -> list[tuple[str, list[str]]]:
        texts = [self.printed, *(text for name, text in sorted(self.files.items()) if name.endswith(".d"))]
        found = re.findall(r"^([\w. -]+): ([\w./ ]+)$", b"".join(texts).decode(errors="replace"), re.MULTILINE)
        return [(target, sorted(rest.split())) for target, rest in found if not target.startswith(" ")]


def as_machine_code(name: str) -> str:
    return name.replace(".spvasm", ".s").replace(".spv", ".o")


class GlslcTest(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.stand_in = self.folder / "glslc"
        self.stand_in.symlink_to(BIN / "genslc")
        self.sources = dict(FILES)

    def outcome(self, program: str | Path, arguments: str, stdin: str = "") -> Outcome:
        work = self.folder / "work"
        shutil.rmtree(work, ignore_errors=True)
        for name, text in self.sources.items():
            self.write(f"work/{name}", text.encode())
        words = [word.replace("~", " ") for word in arguments.split()]
        run = subprocess.run([program, *words], cwd=work, input=stdin.encode(), capture_output=True, timeout=120)
        files = {str(path.relative_to(work)): path.read_bytes() for path in work.rglob("*") if path.is_file()}
        changed = {name: text for name, text in files.items()
                   if name not in self.sources or text != self.sources[name].encode()}
        return Outcome(run.returncode, run.stdout, run.stderr.decode(), changed)

    def same(self, arguments: str, status: int = 0, stdin: str = "") -> tuple[Outcome, Outcome, Outcome]:
        theirs, stand_in, ours = (self.outcome(program, arguments, stdin)
                                  for program in ("glslc", self.stand_in, BIN / "genslc"))
        self.assertEqual(theirs.status, status, f"{arguments}: {theirs.said}")
        for outcome, rename in (stand_in, str), (ours, as_machine_code):
            context = f"{arguments}: {outcome.said}"
            self.assertEqual(outcome.status, status, context)
            self.assertEqual(set(outcome.files), {rename(name) for name in theirs.files}, context)
            self.assertEqual(outcome.rules(), [(rename(name), rest) for name, rest in theirs.rules()], context)
            self.assertEqual(outcome.shape(), theirs.shape(), context)
            self.assertEqual(bool(outcome.printed), bool(theirs.printed), context)
        return theirs, stand_in, ours

    def same_spirv(self, arguments: str, pattern: str) -> list[str]:
        """Compares the parts of both modules that match the pattern, and returns them."""
        theirs, stand_in, _ = self.same(f"-S -o - {arguments}")
        parts = [sorted(re.findall(pattern, one.printed.decode())) for one in (theirs, stand_in)]
        self.assertEqual(parts[1], parts[0], arguments)
        return parts[0]

    def only_ours(self, arguments: str) -> Outcome:
        self.assertEqual(self.outcome("glslc", arguments).status, 1, arguments)
        ours = self.outcome(BIN / "genslc", arguments)
        self.assertEqual(ours.status, 0, ours.said)
        return ours

    def test_stage(self) -> None:
        model = r"OpEntryPoint (\w+)"
        self.assertEqual(self.same_spirv("pragma.vert", model), ["Fragment"])
        self.assertEqual(self.same_spirv("-fshader-stage=vert pragma.vert", model), ["Vertex"])
        for program in "glslc", BIN / "genslc":
            late = self.outcome(program, "-c plain.glsl -fshader-stage=frag")
            self.assertEqual((late.status, late.files, "-fshader-stage" in late.said), (1, {}, True))
        self.same("-c -fshader-stage=pixel x.frag", 1)
        self.assertEqual(set(self.only_ours("-c x.frag.glsl").files), {"x.frag.o"})

    def test_inputs(self) -> None:
        self.sources["m.spvasm"] = self.outcome("glslc", "-S x.frag -o -").printed.decode()
        self.same("-c m.spvasm")
        self.write("m.spv", self.outcome("glslc", "x.frag").files["a.spv"])
        self.only_ours("-c ../m.spv")

    def test_without_c(self) -> None:
        self.same("x.frag")
        self.assertEqual(set(self.only_ours("x.frag y.vert").files), {"a.o"})
        self.assertEqual(self.outcome(self.stand_in, "x.frag y.vert").status, 1)
        self.same("", 1)

    def test_c(self) -> None:
        self.same("-c -Iinc d/z.frag y.vert -fshader-stage=frag plain.glsl")
        self.sources["d/x.frag"] = FRAGMENT
        self.assertIn("several outputs", self.outcome(BIN / "genslc", "-c x.frag d/x.frag").said)

    def test_assembly(self) -> None:
        self.assertIn(b"frag_simd8:", self.same("-S x.frag")[2].files["x.frag.s"])
        self.assertGreater(len(self.same_spirv("x.frag", r"Op(?!SourceExt)\w+")), 15)

    def test_preprocessing(self) -> None:
        for outcome in self.same("-E -c -S x.frag y.vert"):
            self.assertRegex(outcome.printed, rb"(?s)c = vec4.*gl_Position")
        self.sources["flat.frag"] = self.same("-E -Iinc d/z.frag")[2].printed.decode().replace("2.0", "missing")
        self.assertRegex(self.same("flat.frag", 1)[0].said, "^d/z.frag:4: error")

    def test_output(self) -> None:
        for arguments in "x.frag -o out", "x.frag -oout", "x.frag -o -", "-E x.frag -o out":
            self.same(arguments)
        self.same("-c x.frag y.vert -o out", 1)
        self.same("x.frag -o no/out", 1)
        self.same("x.frag -o", 1)

    def test_standard_input(self) -> None:
        self.same("-fshader-stage=frag - -o out", stdin=FRAGMENT)
        self.same("- -o out", stdin=FILES["pragma.vert"])
        self.assertIn("<stdin>:3: error", self.same("-fshader-stage=frag -", 1, FILES["bad.frag"])[2].said)
        self.assertEqual(set(self.outcome(BIN / "genslc", "-c -", FILES["pragma.vert"]).files), {"a.o"})

    def test_embedding(self) -> None:
        self.same("-c -mfmt=bin x.frag")
        word = rb"0x[0-9a-f]{8}"
        numbers = rb"(%s,%s,%s,%s,\n)+(%s,)*%s" % ((word,) * 6)
        for form, pattern in ("c", rb"\{%s\}\n" % numbers), ("num", numbers + rb"\n"):
            for outcome in self.same(f"-c -mfmt={form} x.frag"):
                self.assertTrue(re.fullmatch(pattern, *outcome.files.values()))
        self.same("-S -mfmt=c x.frag", 1)
        self.same("-mfmt=pascal x.frag", 1)

    def test_macros(self) -> None:
        self.same("-DN macro.frag")
        self.assertEqual(self.same_spirv("macro.frag -DN=+2.0", r"OpConstant %float (.*)"), ["3"])
        self.same("-DGL_X x.frag", 1)
        self.only_ours("-D N macro.frag")
        self.assertEqual(self.only_ours("-E -DN=7 -UN macro.frag").printed.count(b"1.0 N"), 1)

    def test_predefined_macros(self) -> None:
        self.sources["p.frag"] = "#version 450\nVULKAN GL_SPIRV\n"
        for arguments, text in ("", b"100 GL_SPIRV"), ("--target-env=opengl", b"VULKAN 100"):
            for outcome in self.same(f"-E p.frag {arguments}"):
                self.assertIn(text, outcome.printed)

    def test_includes(self) -> None:
        self.same("-I inc d/z.frag")
        self.same("d/z.frag", 1)

    def test_only_dependencies(self) -> None:
        for arguments in "-M", "-MM", "-M -c", "-M x.frag", "-M -MT other", "-M -o out.d":
            self.assertTrue(self.same(f"{arguments} -Iinc d/z.frag")[0].rules())
        self.same("-M warns.frag")

    def test_dependencies_beside_the_output(self) -> None:
        for arguments in "-c", "-S", "-o out", "-c -MF deps.d", "-c -MT other", "-c x.frag":
            self.assertTrue(self.same(f"-MD {arguments} -Iinc d/z.frag")[0].rules())
        self.same("-MD -c bad.frag", 1)
        self.same("-MF deps.d x.frag", 1)
        self.same("-c -MD -MF deps.d x.frag y.vert", 1)
        self.assertEqual(self.only_ours("-MMD -MP -MQ $a -MF x.d -flimit-file limits.txt x.frag").files["x.d"],
                         b"$$a: x.frag limits.txt\nlimits.txt:\n")

    def test_dependencies_are_escaped(self) -> None:
        self.sources["a b#$/far.h"] = FILES["inc/far.h"]
        arguments = "-M -Ia~b#$ d/z.frag"
        self.assertIn(b" a b#$/far.h", self.outcome("glslc", arguments).printed)
        self.assertIn(b" a\\ b\\#$$/far.h", self.outcome(BIN / "genslc", arguments).printed)

    def test_optimisation(self) -> None:
        self.sources["o.frag"] = FRAGMENT.replace("c = vec4(1.0)", "vec4 t = vec4(1.0); c = t")
        counts = [len(self.same_spirv(f"o.frag {level}", "OpVariable|OpName")) for level in ("", "-O0", "-O", "-Os")]
        self.assertEqual(counts, [5, 5, 1, 1])
        self.only_ours("-O2 x.frag")

    def test_debug_information(self) -> None:
        self.assertIn("3", self.same_spirv("-g x.frag", r"OpLine \S+ (\d+)"))
        self.assertEqual(self.same_spirv("-g x.frag", "void main.*"), [FRAGMENT.splitlines()[-1]])
        self.assertEqual(self.same_spirv("x.frag", "OpLine"), [])

    def test_environment_and_spirv_version(self) -> None:
        for arguments, version in {"--target-env=vulkan": "1.0", "--target-env=vulkan1.2": "1.5",
                                   "--target-env=opengl": "1.0", "--target-spv=spv1.4": "1.4"}.items():
            self.assertEqual(self.same_spirv(f"{arguments} x.frag", r"Version: (.*)|Origin\w+")[-1], version)
        self.assertEqual(self.same_spirv("--target-env=opengl x.frag", r"Origin\w+"), ["OriginLowerLeft"])
        self.same("--target-env=opengl_compat x.frag", 1)
        self.same("--target-spv=spv2.0 x.frag", 1)

    def test_old_glsl(self) -> None:
        self.only_ours("--target-env=opengl old.frag")
        self.assertEqual(self.outcome(self.stand_in, "old.frag").status, 1)

    def test_standard(self) -> None:
        self.assertEqual(self.same_spirv("-std=450core versionless.frag", "OpSource (GLSL .*)"), ["GLSL 450"])
        self.assertIn("warning", self.same("-std=440 x.frag")[2].said)
        self.same("-std=451 x.frag", 1)

    def test_language_and_entry_point(self) -> None:
        self.sources["x.hlsl"] = FRAGMENT
        self.same("-fshader-stage=frag -x glsl x.hlsl")
        self.same("-fentry-point=other x.frag")
        self.same("-x c x.frag", 1)

    def test_automatic_bindings_and_locations(self) -> None:
        self.same("loose.frag", 1)
        automatic = "loose.frag -fauto-bind-uniforms -fauto-map-locations"
        bases = ("-fubo-binding-base 10 -fssbo-binding-base frag 20 -ftexture-binding-base 30 "
                 "-fsampler-binding-base 40 -fimage-binding-base 50 -fcbuffer-binding-base vert 60")
        self.assertEqual(len(self.same_spirv(automatic, r"OpDecorate .* (?:Binding|Location) \d+")), 7)
        self.assertEqual(self.same_spirv(f"{automatic} {bases}", r"Binding (\d+)"), ["10", "20", "30", "40", "50"])
        report = json.loads(self.outcome(BIN / "genslc", f"{automatic} {bases} --stats=json").printed)
        resources = report["pipelines"][0]["stages"][0]["resources"]
        self.assertEqual(sorted(one["binding"] for one in resources if one["kind"] != "constant_data"), [10, 20, 30, 40, 50])
        self.assertEqual(self.same_spirv(f"{automatic} -fauto-combined-image-sampler", "OpTypeSampler"), [])

    def test_options_for_hlsl(self) -> None:
        self.assertEqual(self.same_spirv("block.frag -fhlsl-offsets", r"%U 1 Offset (\d+)"), ["4"])
        for option in ("-fhlsl-iomap", "-fhlsl-16bit-types", "-fhlsl-functionality1", "-fuav-binding-base 1",
                       "-fresource-set-binding t0 0 0", "-x hlsl"):
            self.assertEqual(self.same_spirv(f"block.frag {option}", BINDINGS), ["Binding 3", "Binding 4", *["DescriptorSet 0"] * 2])

    def test_hlsl_is_known_by_its_suffix_or_an_option(self) -> None:
        self.sources |= {"h.frag": HLSL, "p.hlsl": "#pragma shader_stage(fragment)\n" + HLSL, "h.frag.hlsl": HLSL}
        for arguments in "-fshader-stage=frag h.hlsl", "-x hlsl h.frag", "p.hlsl", "-std=450 p.hlsl":
            self.assertEqual(self.same_spirv(arguments, r"OpSource \w+|OpEntryPoint \w+"),
                             ["OpEntryPoint Fragment", "OpSource HLSL"])
        self.same("-c -MD -x hlsl h.frag -x glsl x.frag -x hlsl p.hlsl")
        self.assertEqual(set(self.only_ours("-c h.frag.hlsl").files), {"h.frag.o"})
        self.assertEqual(self.outcome(self.stand_in, "h.hlsl").status, 1)

    def test_hlsl_is_legalised(self) -> None:
        for level in "", "-O", "-Os", "-g":
            self.assertEqual(self.same_spirv(f"-fshader-stage=frag h.hlsl {level}", r"OpFunctionCall|OpImageSample\w+"),
                             ["OpImageSampleImplicitLod"])

    def test_hlsl_preprocessing_and_errors(self) -> None:
        self.sources["i.hlsl"] = '#include <far.h>\nfloat4 main() : SV_Target { return FAR N; }\n'
        for outcome in self.same("-E -Iinc -DN=+3 -fshader-stage=frag i.hlsl"):
            self.assertRegex(outcome.printed, rb"return 2.0 ?\+ ?3")
        self.assertTrue(self.same("-M -Iinc -fshader-stage=frag i.hlsl")[0].rules())
        self.assertIn("i.hlsl:2: error: 'missing'", self.same("-Iinc -DN=+missing -fshader-stage=frag i.hlsl", 1)[1].said)

    def test_hlsl_that_nests_too_deeply_is_refused(self) -> None:
        self.write("deep.frag.hlsl", b"float4 main() : SV_Target {\nreturn " + b"(" * 150_000 + b"1" + b")" * 150_000 + b"; }")
        self.assertIn("deep.frag.hlsl:2: error: brackets nest more than", self.refusal("deep.frag.hlsl"))

    def test_hlsl_entry_points(self) -> None:
        pattern = r'OpEntryPoint (\w+) \S+ "(\w+)"'
        self.assertEqual(self.same_spirv("-fshader-stage=vert -fentry-point=place h.hlsl", pattern), [("Vertex", "place")])
        self.assertEqual(self.same_spirv("-fshader-stage=frag h.hlsl -fentry-point=place", pattern), [("Fragment", "main")])
        both = "-fshader-stage=vert -fentry-point=place h.hlsl -fshader-stage=frag -fentry-point=main h.hlsl"
        self.assertRegex(self.only_ours(f"--stats {both}").printed, rb"(?s)vert SIMD8.*frag SIMD8")

    def test_hlsl_bindings(self) -> None:
        bases = ("-ftexture-binding-base 10 -fsampler-binding-base frag 20 -fuav-binding-base 30 "
                 "-fcbuffer-binding-base 40 -fimage-binding-base vert 50")
        registers = "-fresource-set-binding frag t1 5 6 s2 7 8 -fresource-set-binding vert u3 9 9"
        found = [self.same_spirv(f"-fshader-stage=frag h.hlsl {options}", r"OpDecorate (\S+ (?:Binding|DescriptorSet) \d+)")
                 for options in ("", bases, f"-fhlsl-iomap {bases}", registers, "-fauto-bind-uniforms")]
        self.assertLessEqual({"%t Binding 11", "%s Binding 22", "%image Binding 33"}, set(found[2]))
        self.assertLessEqual({"%t DescriptorSet 5", "%s Binding 8", "%image Binding 3"}, set(found[3]))
        self.assertIn("needs a register", self.refusal("a.frag", "-fresource-set-binding", "t1", "5"))
        self.assertIn("invalid value 'five'", self.refusal("a.frag", "-fresource-set-binding", "t1", "five", "6"))

    def test_hlsl_switches(self) -> None:
        fragment, vertex = "-fshader-stage=frag h.hlsl", "-fshader-stage=vert -fentry-point=place h.hlsl"
        for source, option, pattern in ((fragment, "-fhlsl-16bit-types", "OpTypeFloat 16"),
                                        (fragment, "-fhlsl-functionality1", '"SV_TARGET"'),
                                        (fragment, "-fhlsl_functionality1", '"SV_TARGET"'),
                                        (fragment, "-fnan-clamp", "NMax"),
                                        (vertex, "-finvert-y", "OpFNegate")):
            self.assertEqual(self.same_spirv(source, pattern), [])
            self.assertEqual(len(self.same_spirv(f"{source} {option}", pattern)), 1, option)

    def test_stages_without_machine_code(self) -> None:
        def model(program: str | Path, arguments: str) -> list[bytes]:
            outcome = self.outcome(program, f"--target-env=vulkan1.2 -S -o - {arguments}")
            self.assertEqual((outcome.status, outcome.said), (0, ""), arguments)
            return re.findall(rb"OpEntryPoint (\w+?)(?:NV|KHR|EXT) ", outcome.printed)

        ray = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n"
        task = (INPUTS / "emit.task").read_text()
        mesh = task.replace("void", "layout(points, max_vertices = 1, max_primitives = 1) out;\nvoid").replace(
            "EmitMeshTasksEXT(1, ", "SetMeshOutputsEXT(")
        for suffix, pragma, text in (("rgen", "raygen", ray), ("rint", "intersect", ray), ("rahit", "anyhit", ray),
                                     ("rchit", "closest", ray), ("rmiss", "miss", ray), ("rcall", "callable", ray),
                                     ("task", "task", task), ("mesh", "mesh", mesh)):
            self.sources = {f"s.{suffix}": text, "s.glsl": text,
                            "p.glsl": text.replace("\n", f"\n#pragma shader_stage({pragma})\n", 1)}
            expected = model("glslc", f"s.{suffix}")
            self.assertEqual(len(expected), 1)
            for arguments in f"s.{suffix}", f"-O -fshader-stage={suffix} s.glsl", "p.glsl":
                self.assertEqual(model(self.stand_in, arguments), expected)
            self.write("m.spv", self.outcome(self.stand_in, f"--target-env=vulkan1.2 -c s.{suffix}").files[f"s.{suffix}.spv"])
            name = "ray tracing shaders" if text is ray else "task and mesh shaders"
            for source in f"s.{suffix}", "p.glsl", "../m.spv":
                self.assertIn(f"error: not supported: {name}", self.outcome(BIN / "genslc", source).said)

    def test_a_report_does_not_stop_the_spirv_of_such_a_stage(self) -> None:
        said = self.run_tool(BIN / "genslc", "--target-env=vulkan1.3", INPUTS / "emit.task", "-o", "t.spv", "--stats")[1]
        self.assertIn("warning: no cost for skl: not supported: task and mesh shaders", said)
        self.assertIn("t.spv", self.files())

    def test_inverting_y(self) -> None:
        for plain, inverted in zip(self.same("y.vert"), self.same("y.vert -finvert-y")):
            self.assertEqual(plain.files, inverted.files)

    def test_nan_clamp(self) -> None:
        self.assertEqual(self.same_spirv("block.frag -fnan-clamp", "[FN]Max"), ["NMax"])
        # A saturating move would give 0 for a NaN, where this must give 1.
        self.sources["n.frag"] = FRAGMENT.replace("1.0", "max(min(gl_FragCoord.z, 1.0), 0.0)")
        self.assertIn(b"(sat)", self.same("-S -o - n.frag")[2].printed)
        self.assertNotIn(b"(sat)", self.same("-S -o - n.frag -fnan-clamp")[2].printed)

    def test_limits(self) -> None:
        for option in "-flimit=MaxDrawBuffers~5", "-flimit-file limits.txt":
            self.assertIn("5", self.same_spirv(f"block.frag {option}", r"OpConstant %float (.*)"))
        self.same("x.frag -flimit=MaxColours~5", 1)
        self.same("x.frag -flimit=MaxLights", 1)
        theirs, _, ours = self.same("--show-limits")
        self.assertLessEqual(set(theirs.printed.split()[::2]), set(ours.printed.split()[::2]))
        self.assertIn(b"MaxDrawBuffers 1\n", self.genslc("--show-limits", "--target=i915"))

    def test_options_of_newer_releases(self) -> None:
        kept = self.outcome(BIN / "genslc", "block.frag -fpreserve-bindings -fmax-id-bound=5000000 --stats=json")
        self.assertIn(b'"Unused"', kept.printed)
        self.assertNotIn(b'"Unused"', self.outcome(BIN / "genslc", "block.frag --stats=json").printed)
        self.assertIn(b"Binding 4", self.outcome(self.stand_in, "block.frag -O -fpreserve-bindings -S -o -").printed)

    def test_warnings(self) -> None:
        self.assertIn("warns.frag:2: warning", self.same("warns.frag")[2].said)
        self.same("-Werror warns.frag", 1)
        for arguments in "-w", "-w -Werror":
            self.assertEqual(self.same(f"{arguments} warns.frag")[2].said, "")
        self.only_ours("-Wall x.frag")

    def test_diagnostics(self) -> None:
        self.assertRegex(self.same("bad.frag", 1)[2].said, "^bad.frag:3: error: 'missing' : undeclared identifier\n")
        self.sources["needs.frag"] = FILES["warns.frag"].replace("warn", "require")
        self.assertIn("extension not supported: GL_unheard_of", self.same("needs.frag", 1)[2].said)
        self.same("-c warns.frag bad.frag", 1)
        self.same("--wrong x.frag", 1)

    def test_exit_status(self) -> None:
        self.sources |= {"bad.frag.spv": "old", "bad.frag.o": "old"}
        self.assertEqual(set(self.same("-c bad.frag missing.frag x.frag", 1)[2].files), {"x.frag.o"})
        self.assertEqual(self.outcome(BIN / "genslc", "x.frag -o /dev/full").status, 1)

    def test_argument_files(self) -> None:
        self.sources |= {"all": "\ufeff-c\r\n@more 'macro.frag'", "more": '"-DN=+ 1.0" -o a\\ b', "loop": "@loop"}
        self.assertEqual(set(self.only_ours("@all").files), {"a b"})
        self.assertIn("too many nested", self.outcome(BIN / "genslc", "@loop").said)

    def test_version_and_help(self) -> None:
        programs = "glslc", BIN / "genslc"
        for option in "--version", "-h", "--help":
            for outcome in (self.outcome(program, option) for program in programs):
                self.assertEqual((outcome.status, outcome.said, bool(outcome.printed)), (0, "", True))
        self.assertRegex(self.genslc("--version"), rb"(?s)build [0-9a-f]{16,}.*glslang \d.*Targets: .*skl")

    def test_threads_change_nothing(self) -> None:
        batch = "-c -Iinc -MD x.frag bad.frag y.vert warns.frag d/z.frag block.frag"
        self.assertEqual(self.outcome(BIN / "genslc", f"{batch} -j4"), self.same(batch, 1)[2])


if __name__ == "__main__":
    unittest.main()

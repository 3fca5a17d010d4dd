#include <gmock/gmock.h>

#include <random>

#include "frontend/arb/program.h"
#include "ir/text.h"
#include "ir/validate.h"

namespace genslc::frontend {
namespace {

using testing::HasSubstr;

const std::string vertex_program = R"(!!ARBvp1.0
OPTION ARB_position_invariant;  # Comment.
ATTRIB normal = vertex.normal;
PARAM rows[] = { state.matrix.texture[1].invtrans.row[1..2], {1, -2.5e1, .5}, program.env[3..4] };
PARAM half = state.light[2].half;
ADDRESS a;
TEMP t, u;
ALIAS v = u;
OUTPUT back = result.color.back.secondary;
ARL a.x, vertex.attrib[6].y;
DP3 t.xz, normal, -rows[a.x - 1].wzyx;
SWZ v, half, -x, 0, 1, +w;
LIT back, t;
LOG result.texcoord[2], v.x;
XPD result.fogcoord.x, rows[2], state.lightprod[0].back.diffuse;
END
)";

const std::string fragment_program = R"(!!ARBfp1.0
OPTION ARB_fog_exp2;
OPTION ARB_fragment_program_shadow;
PARAM k = 0.25;
TEMP t;
TXP t.rgb, fragment.texcoord[1], texture[3], SHADOW2D;
TXB_SAT t.a, fragment.position, texture, CUBE;
KIL -t.abgr;
SCS t.xy, program.local[7].z;
LRP_SAT result.color, k, t, fragment.color.secondary;
POW result.depth.z, t.x, state.depth.range.y;
END
)";

ir::Shader import_text(const std::string& text) {
  ir::Shader shader = import_arb_program({"test", text});
  ir::validate(shader);
  return shader;
}

// Returns "line: message" for a fragment program with these statements.
std::string refusal_of(const std::string& statements) {
  try {
    import_text("!!ARBfp1.0\n" + statements);
  } catch (const ir::Error& error) {
    return std::to_string(error.location().line) + ": " + error.what();
  }
  return "accepted";
}

TEST(Arb, NamesParametersWithTheirDefaultsSpelledOut) {
  const std::string text = ir::print(import_text(vertex_program));
  for (const char* name :
       {"state.matrix.texture[1].invtrans.row[2]", "vertex_program.env[4]",
        "state.lightprod[0].back.diffuse", "state.matrix.mvp.row[3]", "gl_BackSecondaryColor"}) {
    EXPECT_THAT(text, HasSubstr(name));
  }
}

TEST(Arb, ReadsFilesAsEditorsSaveThem) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : fragment_program) saved += c == '\n' ? " # caf\xE9\r\n" : std::string(1, c);
  saved.resize(saved.rfind("END") + 3);
  EXPECT_TRUE(is_arb_program(saved));
  EXPECT_EQ(ir::print(import_text(saved)), ir::print(import_text(fragment_program)));
}

TEST(Arb, ErrorsNameTheFaultAndItsLine) {
  EXPECT_EQ(refusal_of("TEMP t;\nMOV t, u;\nEND"), "3: 'u' is not declared");
  EXPECT_EQ(refusal_of("TEMP t;\nMOV t.yx, t;\nEND"),
            "3: a write mask names each component once, in order");
  EXPECT_EQ(refusal_of("TEMP t;\nRCP t, t;\nEND"), "3: the operand must be one component");
  EXPECT_EQ(refusal_of("OPTION NV_fragment_program;\nEND"),
            "2: not supported: the option NV_fragment_program");
  EXPECT_EQ(refusal_of("TEMP t;\nTEX t, t, texture, 2D;\nTEX t, t, texture, 3D;\nEND"),
            "4: texture0 is used with two targets");
  EXPECT_THAT(refusal_of("TEMP t;\n"),
              HasSubstr("2: expected an instruction, a declaration or END"));
}

TEST(Arb, RefusesHugeArrays) {
  std::string ranges;
  for (int i = 0; i < 100; ++i) ranges += "program.env[0..4095], ";
  EXPECT_THAT(refusal_of("PARAM a[] = {" + ranges + "1};END"),
              HasSubstr("over 65536 array elements"));
}

// Replaces a random piece of the text with a piece of either program, or with a random byte.
void mutate(std::string& text, std::mt19937& random) {
  const std::string& donor = random() % 2 == 0 ? vertex_program : fragment_program;
  const size_t from = random() % donor.size();
  const std::string piece = random() % 4 == 0 ? std::string(1, static_cast<char>(random()))
                                              : donor.substr(from, random() % 12);
  const size_t at = random() % (text.size() + 1);
  text.replace(at, random() % 8, piece);
}

TEST(Arb, MutantsAreRefusedOrGiveValidCode) {
  std::mt19937 random(1);
  int accepted = 0;
  constexpr int mutants = 20'000;
  for (int i = 0; i < mutants; ++i) {
    std::string text = i % 2 == 0 ? vertex_program : fragment_program;
    for (int edits = i % 3; edits >= 0; --edits) mutate(text, random);
    try {
      import_text(text);
      ++accepted;
    } catch (const ir::Error& error) {
      ASSERT_NE(error.kind(), ir::Error::Kind::internal) << error.what() << '\n' << text;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, mutants / 2);
}

}  // namespace
}  // namespace genslc::frontend

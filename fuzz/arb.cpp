#include "frontend/arb/program.h"
#include "fuzz/target.h"
#include "ir/validate.h"

void genslc::fuzz::feed(Bytes bytes) {
  ir::Shader shader;
  try {
    shader = frontend::import_arb_program({"fuzzed", std::string(as_text(bytes))});
  } catch (const ir::Error&) {
    return;
  }
  ir::validate(shader);  // What the parser accepts must be valid.
}

#include "fuzz/target.h"
#include "ir/text.h"
#include "ir/validate.h"

void genslc::fuzz::feed(Bytes bytes) try {
  const ir::Shader shader = ir::parse(as_text(bytes));
  ir::validate(shader);
  ir::print(shader);
} catch (const ir::Error&) {
}

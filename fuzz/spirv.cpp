// Fuzzes the SPIR-V importer alone. In the compiler, the SPIR-V validator runs before it.

#include "frontend/spirv/binary.h"
#include "frontend/spirv/import.h"
#include "fuzz/target.h"

void genslc::fuzz::feed(Bytes bytes) try {
  if (frontend::is_spirv(as_text(bytes)))
    frontend::import_spirv(frontend::spirv_words(as_text(bytes)));
} catch (const ir::Error&) {
}

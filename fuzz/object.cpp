#include "driver/assembly.h"
#include "fuzz/target.h"
#include "ir/error.h"

void genslc::fuzz::feed(Bytes bytes) {
  driver::Object object;
  try {
    object = driver::read_object(bytes);
  } catch (const ir::Error&) {
    return;
  }
  // What the reader accepts must be safe to use.
  driver::object_assembly(object);
  driver::write_object(object);
}

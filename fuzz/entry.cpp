#include "fuzz/target.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  genslc::fuzz::feed({data, size});
  return 0;
}

#include "tools/common/kernel_files.h"

#include "isa/gen/timing.h"
#include "tools/common/files.h"

namespace genslc::tools {

isa::Statistics estimate_kernel_file(const isa::Target& target, const std::filesystem::path& path) {
  const std::string text = read_file(path).text;
  const std::span bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  return gen::estimate(target, gen::decode(target, bytes.first(gen::kernel_size(target, bytes))));
}

}  // namespace genslc::tools

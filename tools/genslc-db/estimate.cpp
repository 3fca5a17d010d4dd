#include "tools/genslc-db/estimate.h"

#include <fmt/core.h>

#include <set>

#include "isa/gen/timing.h"
#include "tools/common/files.h"
#include "tools/genslc-db/rows.h"

namespace genslc::tools {

void print_estimates(const isa::Target& target, const std::string& folder) {
  namespace fs = std::filesystem;
  if (target.family != isa::Family::gen)
    throw ToolError(fmt::format("{} has no cycle model", target.name));
  if (!fs::is_directory(folder)) throw ToolError(fmt::format("'{}' is not a folder", folder));
  std::set<fs::path> kernels;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".bin" &&
        entry.path().stem().extension().string().starts_with(".simd"))
      kernels.insert(entry.path());
  }

  std::string text(column_names);
  for (const fs::path& path : kernels) {
    const std::string shader = path.parent_path().lexically_relative(folder).string();
    const std::string stage = path.stem().stem().string();
    const std::string bytes = read_file(path).text;
    try {
      const gen::Listing listing =
          gen::decode(target, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
      text += kernel_row(shader, stage, path.stem().extension().string().substr(5),
                         gen::estimate(target, listing), "");
    } catch (const gen::EncodingError& error) {
      text += failure_row(shader, stage, error.what());
    }
  }
  write_file("-", text);
}

}  // namespace genslc::tools

#include "tools/genslc-db/table.h"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

#include "tools/common/files.h"

namespace genslc::tools {

Table read_table(const std::string& path) try {
  const std::string text = read_file(path).text;
  io::CSVReader<10, io::trim_chars<>, io::double_quote_escape<',', '"'>, io::throw_on_overflow,
                io::empty_line_comment>
      reader(path, text.data(), text.data() + text.size());
  reader.read_header(io::ignore_extra_column, "shader", "stage", "simd", "status", "loops",
                     "instructions", "cycles", "sends", "spills", "fills");
  const auto number = [&](const std::string& field) -> std::optional<int64_t> {
    if (field.empty()) return std::nullopt;
    int64_t value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error == std::errc{} && end == field.data() + field.size() && value >= 0) return value;
    throw ToolError(fmt::format("{}:{}: '{}' is not a count", path, reader.get_file_line(), field));
  };

  Table table;
  std::string shader, stage, simd, status, loops;
  std::array<std::string, measure_names.size()> fields;
  while (reader.read_row(shader, stage, simd, status, loops, fields[0], fields[1], fields[2],
                         fields[3], fields[4])) {
    table.shaders.insert(shader);
    if (status != "ok") continue;
    KernelRow row{number(loops)};
    for (size_t i = 0; i < fields.size(); ++i) row.measures[i] = number(fields[i]);
    if (!table.kernels
             .emplace(KernelKey{shader, stage, static_cast<unsigned>(number(simd).value_or(0))},
                      row)
             .second) {
      throw ToolError(fmt::format("{}:{}: a second row for this kernel of '{}'", path,
                                  reader.get_file_line(), shader));
    }
  }
  return table;
} catch (const io::error::base& error) {
  throw ToolError(error.what());
}

}  // namespace genslc::tools

#include "driver/metadata.h"

#include <fmt/core.h>

#include <limits>

#include "driver/object_fields.h"
#include "ir/error.h"
#include "ir/fields.h"
#include "ir/text.h"
#include "ir/validate.h"

namespace genslc::driver {
namespace {

constexpr uint32_t oldest_version = 3;

template <class T>
concept number = std::integral<T> || std::is_enum_v<T>;
template <class T>
concept list = requires(T items) { items.begin(); };
template <class T>
concept resizable = requires(T items) { items.resize(0); };
template <class T>
concept interface_record =
    record_of<T, ir::Varying> || record_of<T, ir::Member> || record_of<T, ir::Resource> ||
    record_of<T, ir::Modes> || record_of<T, ir::DriverValue> || record_of<T, ir::FloatControls>;

using driver::visit_fields;

void visit_fields(record_of<backend::RegisterPeak::Holder> auto& record, auto&& visit) {
  auto& [location, bytes] = record;
  visit(location, bytes);
}

void visit_fields(record_of<backend::RegisterPeak> auto& record, auto&& visit) {
  auto& [registers, location, holders] = record;
  visit(registers, location, holders);
}

void visit_fields(record_of<backend::KernelAnalysis::Note> auto& record, auto&& visit) {
  auto& [location, live_registers] = record;
  visit(location, live_registers);
}

void visit_fields(record_of<backend::KernelAnalysis> auto& record, auto&& visit) {
  auto& [notes, peak, before_spilling] = record;
  visit(notes, peak, before_spilling);
}

void visit_fields(record_of<backend::DroppedWidth> auto& record, auto&& visit) {
  auto& [simd, reason, peak] = record;
  visit(simd, reason, peak);
}

void visit_fields(record_of<backend::StageAnalysis> auto& record, auto&& visit) {
  auto& [files, kernels, dropped] = record;
  visit(files, kernels, dropped);
}

void visit_fields(record_of<ir::Location> auto& record, auto&& visit) {
  uint32_t file = record.file, line = record.line;
  visit(file, line);
  if constexpr (requires { record = {}; }) record = {line, file};
}

// Serialises or deserialises a value by walking its fields. The Writer or Reader sees only numbers
// and the lengths of lists.
template <class Stream, class T>
void transfer(Stream& stream, T& value) {
  if constexpr (number<T>) {
    stream.number(value);
  } else if constexpr (list<T>) {
    if constexpr (resizable<std::remove_const_t<T>>) stream.length(value);
    for (auto& item : value) transfer(stream, item);
  } else if constexpr (requires { value.has_value(); }) {
    bool is_present = value.has_value();
    stream.number(is_present);
    if constexpr (!std::is_const_v<T>) {
      if (is_present) value.emplace();
    }
    if (is_present) transfer(stream, *value);
  } else if constexpr (requires { value.fields; }) {
    if (stream.version >= 4)
      std::apply([&](auto&... fields) { (transfer(stream, fields), ...); }, value.fields);
  } else if constexpr (interface_record<T>) {
    ir::for_each_field(value, [&](std::string_view, auto field, auto... since_version_4) {
      if (sizeof...(since_version_4) == 0 || stream.version >= 4) transfer(stream, value.*field);
    });
  } else {
    visit_fields(value, [&](auto&... fields) { (transfer(stream, fields), ...); });
  }
}

template <class T>
using Bits = std::make_unsigned_t<std::conditional_t<std::same_as<T, bool>, uint8_t, T>>;

struct Writer {
  static constexpr uint64_t version = object_version;

  std::vector<uint8_t>& bytes;

  template <class T>
  void number(T value) {
    uint64_t bits = static_cast<Bits<T>>(value);
    for (; bits >= 0x80; bits >>= 7) bytes.push_back(bits | 0x80);
    bytes.push_back(bits);
  }
  void length(const auto& items) { number(items.size()); }
};

struct Reader {
  static constexpr size_t max_metadata_memory = size_t{256} << 20;

  std::span<const uint8_t> bytes;
  size_t allocated = 0;
  uint64_t version = 0;

  uint64_t next() {
    uint64_t bits = 0;
    for (unsigned shift = 0;; shift += 7) {
      require_intact(!bytes.empty() && shift < 64, "the metadata is cut short");
      const uint8_t byte = bytes.front();
      bytes = bytes.subspan(1);
      bits |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return bits;
    }
  }

  template <class T>
  void number(T& value) {
    const uint64_t bits = next();
    require_intact(bits <= std::numeric_limits<Bits<T>>::max(), "a number is too large");
    value = static_cast<T>(bits);
    if constexpr (requires { ir::names_of(value); }) {
      require_intact(bits < ir::names_of(value).size(), "an enumeration has no such value");
    }
  }
  void length(auto& items) {
    const uint64_t count = next();
    require_intact(count <= bytes.size(), "the metadata is cut short");
    // An item can take a thousand times more memory than its stored form, so limit the total.
    require_intact((allocated += count * sizeof items[0]) <= max_metadata_memory,
                   "the metadata is too large");
    items.resize(count);
  }
};

void write_i915(Writer& writer, const backend::i915::CompiledProgram& program) {
  const std::array<std::string, 2> texts = {ir::print(program.constants),
                                            program.vertex ? ir::print(*program.vertex) : ""};
  transfer(writer, program);
  transfer(writer, texts);
}

ir::Shader parse_stored(const std::string& text) try {
  ir::Shader shader = ir::parse(text);
  ir::validate(shader);
  return shader;
} catch (const ir::Error& error) {
  throw ir::Error::invalid(fmt::format("not a valid genslc object: {}", error.what()));
}

backend::i915::CompiledProgram read_i915(Reader& reader) {
  backend::i915::CompiledProgram program;
  std::array<std::string, 2> texts;
  transfer(reader, program);
  transfer(reader, texts);
  program.constants = parse_stored(texts[0]);
  if (!texts[1].empty()) program.vertex = parse_stored(texts[1]);
  return program;
}

}  // namespace

void require_intact(bool holds, std::string_view fault) {
  if (!holds) throw ir::Error::invalid(fmt::format("not a valid genslc object: {}", fault));
}

void append_metadata(const Object& object, std::vector<uint8_t>& bytes) {
  Writer writer{bytes};
  const std::string target(object.target->name);
  transfer(writer, object_version);
  transfer(writer, target);
  transfer(writer, object.stages);
  if (object.i915) write_i915(writer, *object.i915);
  transfer(writer, object.analyses);
}

Object read_metadata(std::span<const uint8_t> bytes) {
  Reader reader{bytes};
  const uint64_t version = reader.version = reader.next();
  require_intact(
      version >= oldest_version && version <= object_version,
      fmt::format("its version is {}, not {} to {}", version, oldest_version, object_version));
  std::string target;
  transfer(reader, target);
  Object object{isa::find_target(target)};
  require_intact(object.target != nullptr, "its target is unknown");
  transfer(reader, object.stages);
  if (object.target->family == isa::Family::i915) object.i915 = read_i915(reader);
  transfer(reader, object.analyses);
  require_intact(reader.bytes.empty(), "the metadata is too long");
  return object;
}

}  // namespace genslc::driver

#include <fmt/format.h>

#include <cmath>

#include "ir/fields.h"
#include "ir/text.h"

namespace genslc::ir {
namespace {

template <class Record>
std::string fields_text(const Record& record);

std::string value_text(const std::string& text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? ' ' : c;
  }
  return quoted + '"';
}

template <class T>
std::string value_text(const T& value) {
  if constexpr (std::is_same_v<T, Type>) {
    return to_string(value);
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::to_string(value);
  } else if constexpr (requires { value.begin(); }) {
    std::vector<std::string> items;
    for (const auto& item : value) items.push_back(value_text(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  } else {
    return fmt::format("{{{} }}", fields_text(value));
  }
}

// Prints only the fields that differ from their defaults.
template <class Record>
std::string fields_text(const Record& record) {
  const Record defaults;
  std::string text;
  for_each_field(record, [&](std::string_view name, auto field) {
    if (record.*field != defaults.*field)
      text += fmt::format(" {}={}", name, value_text(record.*field));
  });
  return text;
}

template <class Record>
std::string declarations(std::string_view keyword, const std::vector<Record>& records) {
  std::string text;
  for (size_t i = 0; i < records.size(); ++i) {
    text += fmt::format("{}{}  # {}\n", keyword, fields_text(records[i]), i);
  }
  return text;
}

std::string literal_text(Inst literal) {
  const Type type = literal.type();
  const std::string suffix = ":" + to_string(type);
  if (literal.is(Op::undef)) return type.is_none() ? "_" : "undef" + suffix;
  if (type.is_bool()) return literal.bits() != 0 ? "true" : "false";
  if (type.is_int()) return fmt::format("{}{}", literal.as_signed(), type.bits == 32 ? "" : suffix);
  if (!std::isfinite(literal.as_double())) return fmt::format("{:#x}{}", literal.bits(), suffix);
  if (type.bits == 32) return fmt::format("{:#}", static_cast<float>(literal.as_double()));
  return fmt::format("{:#}{}", literal.as_double(), suffix);
}

class Printer {
 public:
  Printer(const Shader& shader, TextStyle style)
      : shader_(shader),
        code_(shader.code),
        brief_(style == TextStyle::brief),
        numbers_(code_.size()) {}

  std::string run() {
    if (!brief_) {
      const Interface& interface = shader_.interface;
      text_ = fmt::format("shader{}\n", fields_text(interface.modes)) +
              declarations("input", interface.inputs) + declarations("output", interface.outputs) +
              declarations("resource", interface.resources) + declarations("local", shader_.locals);
    }
    for (Inst inst : code_) {
      if (inst.is_literal() || (brief_ && inst.is(Op::load_input))) continue;
      if (inst.is(Op::else_) || inst.is(Op::end)) --depth_;
      text_ += std::string(size_t{2} * depth_, ' ') + line(inst) + '\n';
      if (begins_arm(inst.op())) ++depth_;
    }
    return text_;
  }

 private:
  std::string line(Inst inst) {
    const std::string_view name = info(inst.op()).name;
    switch (inst.op()) {
      case Op::if_:
      case Op::loop:
      case Op::block: return fmt::format("r{}: {}{}", inst.index(), name, operands(inst));
      case Op::else_:
      case Op::end:
      case Op::repeat: return fmt::format("{}{}", name, operands(inst));
      case Op::exit: return fmt::format("exit r{}{}", inst.index(), operands(inst));
      default: break;
    }
    if (inst.type().is_none()) return fmt::format("{}{}{}", name, immediates(inst), operands(inst));
    numbers_[inst] = next_number_++;
    return fmt::format("%{} = {}{}.{}{}{}", numbers_[inst],
                       inst.exact() && inst.has(pure) ? "exact " : "", name, to_string(inst.type()),
                       immediates(inst), operands(inst));
  }

  static std::string immediates(Inst inst) {
    if (inst.is(Op::param) || inst.is(Op::result)) return fmt::format(" [{}]", inst.detail());
    if (inst.detail() != 0) return fmt::format(" [{}, {}]", inst.index(), inst.detail());
    return inst.has(has_index) || inst.index() != 0 ? fmt::format(" [{}]", inst.index()) : "";
  }

  std::string operands(Inst inst) const {
    std::vector<std::string> names;
    for (Value operand : inst.operands()) names.push_back(operand_text(code_[operand]));
    // Brief text does not show where inputs are loaded, so the order of commutative operands must
    // not reveal that either.
    if (brief_ && inst.has(commutative) && !inst.operand(1).is_literal() && names[1] < names[0]) {
      std::swap(names[0], names[1]);
    }
    return names.empty() ? "" : fmt::format(" {}", fmt::join(names, ", "));
  }

  std::string operand_text(Inst operand) const {
    if (operand.is_literal()) return literal_text(operand);
    if (!brief_ || !operand.is(Op::load_input)) return fmt::format("%{}", numbers_[operand]);
    const Varying& input = shader_.interface.inputs[operand.index()];
    return "$" + input.name +
           (input.type.is_scalar() ? "" : std::string{'.', "xyzw"[operand.detail()]});
  }

  const Shader& shader_;
  const Code& code_;
  bool brief_;
  PerValue<uint32_t> numbers_;
  uint32_t next_number_ = 0;
  unsigned depth_ = 0;
  std::string text_;
};

}  // namespace

std::string print(const Shader& shader, TextStyle style) { return Printer(shader, style).run(); }

}  // namespace genslc::ir

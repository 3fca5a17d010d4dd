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
  for_each_field(record, [&](std::string_view name, auto field, auto...) {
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
  const auto suffix = [&] { return ":" + to_string(type); };
  if (literal.is(Op::undef)) return type.is_none() ? "_" : "undef" + suffix();
  if (type.is_bool()) return literal.bits() != 0 ? "true" : "false";
  if (type.is_int()) return std::to_string(literal.as_signed()) + (type.bits == 32 ? "" : suffix());
  if (!std::isfinite(literal.as_double())) return fmt::format("{:#x}{}", literal.bits(), suffix());
  if (type.bits == 32) return fmt::format("{:#}", static_cast<float>(literal.as_double()));
  return fmt::format("{:#}{}", literal.as_double(), suffix());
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
              (shader_.layout ? fmt::format("layout{}\n", fields_text(*shader_.layout)) : "") +
              declarations("input", interface.inputs) + declarations("output", interface.outputs) +
              declarations("resource", interface.resources) + declarations("local", shader_.locals);
    }
    for (Inst inst : code_) {
      if (inst.is_literal() || (brief_ && inst.is(Op::load_input))) continue;
      if (inst.is(Op::else_) || inst.is(Op::end)) --depth_;
      text_.append(size_t{2} * depth_, ' ');
      write_operation(inst);
      write_operands(inst);
      text_ += '\n';
      if (begins_arm(inst.op())) ++depth_;
    }
    return std::move(text_);
  }

 private:
  void write(const auto&... pieces) { (text_ += ... += pieces); }

  void write_operation(Inst inst) {
    const std::string_view name = info(inst.op()).name;
    const auto region = [&] { return "r" + std::to_string(inst.index()); };
    switch (inst.op()) {
      case Op::if_:
      case Op::loop:
      case Op::block: return write(region(), ": ", name);
      case Op::else_:
      case Op::end:
      case Op::repeat: return write(name);
      case Op::exit: return write("exit ", region());
      default: break;
    }
    if (inst.type().is_none()) {
      write(name);
    } else {
      numbers_[inst] = next_number_++;
      write('%', std::to_string(numbers_[inst]),
            inst.exact() && inst.has(pure) ? " = exact " : " = ", name, '.',
            to_string(inst.type()));
    }
    write_immediates(inst);
  }

  void write_immediates(Inst inst) {
    const Op op = inst.op();
    if (op == Op::param || op == Op::result) return write(" [", std::to_string(inst.detail()), ']');
    if (!inst.has(has_index) && inst.bits() == 0) return;
    write(" [");
    if (op == Op::load_system)
      write(name_of(static_cast<SystemValue>(inst.index())));
    else if (is_scan(op))
      write(info(static_cast<Op>(inst.index())).name);
    else
      write(std::to_string(inst.index()));
    if (is_atomic(op))
      write(", ", name_of(static_cast<Atomic>(inst.detail())));
    else if (inst.detail() != 0)
      write(", ", std::to_string(inst.detail()));
    write(']');
  }

  void write_operands(Inst inst) {
    // Brief text does not show where inputs are loaded, so the order of commutative operands must
    // not reveal that either.
    const bool swaps = brief_ && inst.has(commutative) && !inst.operand(1).is_literal() &&
                       operand_text(inst.operand(1)) < operand_text(inst.operand(0));
    unsigned count = inst.operand_count();
    while (is_texture(inst.op()) && inst.operand(count - 1).is_absent()) --count;
    for (unsigned i = 0; i < count; ++i)
      write(i == 0 ? " " : ", ", operand_text(inst.operand(swaps && i < 2 ? 1 - i : i)));
  }

  std::string operand_text(Inst operand) const {
    if (operand.is_literal()) return literal_text(operand);
    if (!brief_ || !operand.is(Op::load_input)) return '%' + std::to_string(numbers_[operand]);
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

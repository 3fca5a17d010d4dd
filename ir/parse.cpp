#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <unordered_map>

#include "ir/fields.h"
#include "ir/text.h"

namespace genslc::ir {
namespace {

// The tokens of one line: punctuation, quoted strings, and words made of anything else.
class Line {
 public:
  Line(std::string_view text, uint32_t number) : rest_(text), location_{number} { advance(); }

  Location location() const { return location_; }
  bool at_end() const { return token_.empty(); }
  std::string_view peek() const { return token_; }
  bool is_followed_by(char c) const {
    const size_t at = rest_.find_first_not_of(' ');
    return at != std::string_view::npos && rest_[at] == c;
  }

  std::string_view take() {
    if (at_end()) fail("the line ends too soon");
    const std::string_view taken = token_;
    advance();
    return taken;
  }
  bool accept(std::string_view wanted) {
    if (token_ != wanted) return false;
    advance();
    return true;
  }
  void expect(std::string_view wanted) {
    if (!accept(wanted)) fail(fmt::format("expected '{}'", wanted));
  }

  template <class T, class... Radix>
  T number(std::string_view text, Radix... radix) const {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, radix...);
    if (error != std::errc{} || end != text.end()) fail(fmt::format("bad number '{}'", text));
    return value;
  }

  Type type(std::string_view text) const {
    if (const auto parsed = parse_type(text)) return *parsed;
    fail(fmt::format("unknown type '{}'", text));
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw Error::invalid(message, location_);
  }

 private:
  static constexpr auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  static constexpr auto ends_word = [](char c) {
    return is_space(c) || c == ',' || c == '=' || c == ':' || c == '#' || c == '[' || c == ']' ||
           c == '{' || c == '}';
  };

  void advance() {
    rest_.remove_prefix(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
    size_t length = std::max<size_t>(std::ranges::find_if(rest_, ends_word) - rest_.begin(), 1);
    if (rest_.starts_with('#')) rest_ = {};
    if (rest_.starts_with('"')) {
      for (length = 1; length < rest_.size() && rest_[length] != '"'; ++length) {
        if (rest_[length] == '\\') ++length;
      }
      if (length++ >= rest_.size()) fail("a string has no end");
    }
    token_ = rest_.substr(0, length);
    rest_.remove_prefix(token_.size());
  }

  std::string_view rest_;
  std::string_view token_;
  Location location_;
};

template <class Record>
Record read_fields(Line& line);

void read(Line& line, std::string& text) {
  const std::string_view quoted = line.take();
  if (!quoted.starts_with('"')) line.fail("expected a string");
  for (size_t i = 1; i + 1 < quoted.size(); ++i) text += quoted[quoted[i] == '\\' ? ++i : i];
}

template <class T>
void read(Line& line, T& value) {
  if constexpr (std::is_same_v<T, Type>) {
    value = line.type(line.take());
  } else if constexpr (std::is_same_v<T, bool>) {
    value = line.accept("true");
    if (!value) line.expect("false");
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = names_of(value);
    const std::string_view name = line.take();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) line.fail(fmt::format("unknown value '{}'", name));
    value = static_cast<T>(found - names.begin());
  } else if constexpr (std::is_integral_v<T>) {
    value = line.number<T>(line.take());
  } else if constexpr (requires { value.begin(); }) {
    line.expect("[");
    for (size_t i = 0; !line.accept("]"); ++i, line.accept(",")) {
      if constexpr (requires { value.emplace_back(); }) value.emplace_back();
      if (i >= value.size()) line.fail("the list is too long");
      read(line, value[i]);
    }
  } else {
    line.expect("{");
    value = read_fields<T>(line);
    line.expect("}");
  }
}

template <class Record>
Record read_fields(Line& line) {
  Record record;
  while (!line.at_end() && line.peek() != "}") {
    const std::string_view key = line.take();
    line.expect("=");
    bool known = false;
    for_each_field(record, [&](std::string_view name, auto field, auto...) {
      if (name != key) return;
      read(line, record.*field);
      known = true;
    });
    if (!known) line.fail(fmt::format("unknown field '{}'", key));
  }
  return record;
}

class Parser {
 public:
  Shader run(std::string_view text) {
    for (uint32_t number = 1; !text.empty(); ++number) {
      const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
      Line line(text.substr(0, text[length - 1] == '\n' ? length - 1 : length), number);
      text.remove_prefix(length);
      if (line.at_end()) continue;
      if (!declaration(line)) instruction(line);
      if (!line.at_end()) line.fail(fmt::format("unexpected '{}'", line.peek()));
    }
    return std::move(shader_);
  }

 private:
  bool declaration(Line& line) {
    Interface& interface = shader_.interface;
    const auto declares = [&]<class Record>(std::string_view keyword, std::vector<Record>& list) {
      if (!line.accept(keyword)) return false;
      list.push_back(read_fields<Record>(line));
      return true;
    };
    if (line.accept("shader")) {
      interface.modes = read_fields<Modes>(line);
      return true;
    }
    if (line.accept("layout")) {
      shader_.layout = read_fields<FixedLayout>(line);
      return true;
    }
    return declares("input", interface.inputs) || declares("output", interface.outputs) ||
           declares("resource", interface.resources) || declares("local", shader_.locals);
  }

  void instruction(Line& line) {
    std::string_view name;
    if (line.is_followed_by('=') || line.is_followed_by(':')) {
      name = line.take();
      line.take();
    }
    const Value value = operation(line);
    if (name.starts_with('$')) {
      const uint32_t output = varying(shader_.interface.outputs, name, code()[value].type());
      code().append(Op::store_output, Type::none, {&value, 1}, {output}, line.location());
    } else if (!name.empty()) {
      names_[name] = value;
    }
  }

  Value operation(Line& line) {
    const bool exact = line.accept("exact");
    const std::string_view mnemonic = line.peek();
    const size_t dot = mnemonic.find('.');
    const std::optional<Op> op = find_op(mnemonic.substr(0, dot));
    if (!op || is_literal(*op)) return operand(line, Type::f32);
    line.take();
    const Type type =
        dot == std::string_view::npos ? Type::none : line.type(mnemonic.substr(dot + 1));
    const Immediates immediates = read_immediates(line, *op);

    const std::string_view letters = info(*op).signature.substr(2);
    std::vector<Value>& operands = operands_;
    for (operands.clear(); !line.at_end(); line.accept(",")) {
      const char letter = operands.size() < letters.size() ? letters[operands.size()] : '?';
      operands.push_back(operand(line, implied_type(letter, type)));
    }
    while (is_texture(*op) && operands.size() < texture_operand_count)
      operands.push_back(code().append(Op::undef, Type::none, {}));
    return code().append(*op, type, operands, immediates, line.location(), exact);
  }

  static Type implied_type(char letter, Type result) {
    if (letter == 'b') return Type::boolean;
    if (letter == 'i') return Type::i32;
    return letter == 'f' || result.is_none() ? Type::f32 : result.scalar();
  }

  Immediates read_immediates(Line& line, Op op) {
    const bool needs_region =
        op == Op::else_ || op == Op::end || op == Op::repeat || op == Op::param;
    if (needs_region && code().open_region() == RegionId::none) line.fail("no region is open");
    if (op == Op::exit) {
      const Inst begin = code()[named(line, line.take())];
      if (!begins_arm(begin.op())) line.fail("expected a region");
      return {begin.index()};
    }
    std::array<uint32_t, 2> numbers{};
    if (line.accept("[")) {
      numbers[0] = read_index(line, op);
      if (line.accept(",")) numbers[1] = read_detail(line, op);
      line.expect("]");
    }
    if (op == Op::end) last_ended_ = code().open_region();
    if (op == Op::param) return {to_index(code().open_region()), numbers[0]};
    if (op == Op::result) return {to_index(last_ended_), numbers[0]};
    return {numbers[0], numbers[1]};
  }

  // An immediate that stands for an enumerator may be its name or its number.
  static bool is_name(const Line& line) { return !line.at_end() && line.peek()[0] >= 'a'; }

  template <class Enum>
  static uint32_t read_enumerator(Line& line) {
    Enum value{};
    read(line, value);
    return static_cast<uint32_t>(value);
  }

  static uint32_t read_index(Line& line, Op op) {
    if (is_name(line) && op == Op::load_system) return read_enumerator<SystemValue>(line);
    const std::string_view word = line.take();
    const std::optional<Op> combiner = is_scan(op) ? find_op(word) : std::nullopt;
    return combiner ? static_cast<uint32_t>(*combiner) : line.number<uint32_t>(word);
  }

  static uint32_t read_detail(Line& line, Op op) {
    return is_name(line) && is_atomic(op) ? read_enumerator<Atomic>(line)
                                          : line.number<uint32_t>(line.take());
  }

  Value operand(Line& line, Type implied) {
    const std::string_view word = line.take();
    if (word.starts_with('%')) return named(line, word);
    const bool is_typed = line.accept(":");
    const Type written = is_typed ? line.type(line.take()) : Type::none;
    if (word.starts_with('$')) return input(word, is_typed ? written : implied);
    if (word == "_" || word == "undef") return code().append(Op::undef, written, {});
    if (word == "true" || word == "false") return constant(Type::boolean, word == "true" ? 1 : 0);

    const bool is_hex = word.starts_with("0x");
    const bool is_real = !is_hex && word.find_first_of(".e") != std::string_view::npos;
    const Type type = is_typed ? written : is_real ? Type::f32 : Type::i32;
    if (!type.is_scalar() || type.is_none()) line.fail("a constant must be a scalar");
    if (is_hex) return constant(type, line.number<uint64_t>(word.substr(2), 16));
    if (type == Type::f32) return constant(type, from_double(line.number<float>(word), type));
    if (type.is_float()) return constant(type, from_double(line.number<double>(word), type));
    return constant(type, static_cast<uint64_t>(line.number<int64_t>(word)));
  }

  // Equal constants become one value, as they do in a Builder.
  Value constant(Type type, uint64_t bits) {
    const auto [entry, is_new] =
        constants_.try_emplace({std::bit_cast<uint32_t>(type), bits & type.mask()});
    if (is_new)
      entry->second =
          code().append(Op::constant, type, {}, Immediates::of_bits(bits & type.mask()));
    return entry->second;
  }

  Value input(std::string_view word, Type type) {
    const uint32_t index = varying(shader_.interface.inputs, word, type);
    return code().append(Op::load_input, shader_.interface.inputs[index].type, {}, {index});
  }

  // `$name` declares its varying on first use.
  static uint32_t varying(std::vector<Varying>& varyings, std::string_view word, Type type) {
    const std::string name(word.substr(1));
    const auto index = std::ranges::find(varyings, name, &Varying::name) - varyings.begin();
    if (index == std::ssize(varyings)) varyings.push_back({name, type});
    return index;
  }

  Value named(const Line& line, std::string_view name) const {
    const auto found = names_.find(name);
    if (found == names_.end()) line.fail(fmt::format("'{}' is not defined", name));
    return found->second;
  }

  Code& code() { return shader_.code; }

  Shader shader_;
  std::unordered_map<std::string_view, Value> names_;
  std::map<std::pair<uint32_t, uint64_t>, Value> constants_;
  std::vector<Value> operands_;
  RegionId last_ended_ = RegionId::none;
};

}  // namespace

Shader parse(std::string_view text) { return Parser().run(text); }

}  // namespace genslc::ir

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "backend/gen/mir/text.h"
#include "backend/gen/mir/text_fields.h"

namespace genslc::backend {
namespace {

using namespace text;

constexpr uint32_t most_virtual_registers = 1 << 24;

// Reads one line from left to right.
class Cursor {
 public:
  Cursor(std::string_view line, uint32_t number) : rest_(line), number_(number) {}

  [[noreturn]] void fail(std::string_view expected) const {
    throw ir::Error::invalid(fmt::format("expected {} at '{}'", expected, rest_), {number_});
  }

  // Skips blanks, and says whether anything follows them.
  bool has_more() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
    return !rest_.empty();
  }
  std::string_view rest() const { return rest_; }
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  bool accept_word(std::string_view text) { return has_more() && accept(text); }
  void expect(std::string_view text) {
    if (!accept_word(text)) fail(fmt::format("'{}'", text));
  }

  std::string_view peek_name(bool with_digits = true) const {
    const auto is_part = [&](unsigned char c) {
      return std::isalpha(c) != 0 || c == '_' || (with_digits && std::isdigit(c) != 0);
    };
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_part)};
  }
  std::optional<size_t> accept_name(Names names, bool with_digits = true) {
    const std::string_view name = peek_name(with_digits);
    const auto found = std::ranges::find(names, name);
    if (name.empty() || found == names.end()) return std::nullopt;
    accept(name);
    return found - names.begin();
  }
  template <class Enum>
  Enum name(Names names, std::string_view what) {
    const std::optional<size_t> index = accept_name(names);
    if (!index) fail(what);
    return static_cast<Enum>(*index);
  }

  template <class T = unsigned>
  T number() {
    has_more();
    T value{};
    std::from_chars_result end{};
    if constexpr (std::is_floating_point_v<T>) {
      end = std::from_chars(rest_.begin(), rest_.end(), value);
    } else {
      const int base = accept("0x") ? 16 : 10;
      end = std::from_chars(rest_.begin(), rest_.end(), value, base);
    }
    if (end.ec != std::errc()) fail("a number");
    rest_ = {end.ptr, rest_.end()};
    return value;
  }

 private:
  std::string_view rest_;
  uint32_t number_;
};

// Reads `{name name=value ...}` if it comes next.
void read_options(Cursor& in, auto& subject) {
  if (!in.accept("{")) return;
  while (!in.accept_word("}")) {
    const std::string_view given = in.peek_name();
    bool is_known = false;
    visit_options(subject, [&]<class T>(std::string_view name, T value, Names names = {}) -> T {
      if (name != given) return value;
      is_known = in.accept(name);
      if constexpr (std::is_same_v<T, bool>) {
        return true;
      } else {
        in.expect("=");
        if constexpr (std::is_enum_v<T>)
          return in.name<T>(names, fmt::format("a value of '{}'", name));
        else
          return in.number<T>();
      }
    });
    if (!is_known) in.fail("an option");
  }
}

template <size_t... index>
Access access_of_kind(size_t kind, std::index_sequence<index...>) {
  return std::array{Access(std::in_place_index<index>)...}[kind];
}

Opcode opcode_of(Role role) {
  if (role == Role::phi_copy || role == Role::indirect_move || role == Role::relocation)
    return Opcode::mov;
  return role == Role::halt_target ? Opcode::halt : Opcode::nop;
}

std::optional<Opcode> accept_opcode(Cursor& in) {
  for (const gen::OpcodeInfo& row : gen::opcodes::table) {
    if (in.peek_name() == row.name && in.accept(row.name)) return row.opcode;
  }
  return std::nullopt;
}

uint8_t read_flag(Cursor& in) {
  in.expect("f");
  const unsigned flag = in.number();
  in.expect(".");
  return 2 * flag + in.number();
}

// The letters after a full stop, as numbers from 0 to 3.
std::vector<unsigned> read_channels(Cursor& in) {
  std::vector<unsigned> channels;
  const std::string_view letters = in.peek_name();
  for (const char letter : letters) channels.push_back(std::string_view("xyzw").find(letter));
  if (channels.empty() || std::ranges::max(channels) > 3) in.fail("letters from 'xyzw'");
  in.accept(letters);
  return channels;
}

void read_operation(Cursor& in, Instr& instr) {
  gen::Instruction& hw = instr.hw;
  hw.no_mask = in.accept_word("(W)");
  if (in.accept_word("(")) {
    hw.invert_predicate = in.accept("~");
    hw.flag = read_flag(in);
    hw.predicate = in.accept(".") ? in.name<gen::Predicate>(predicate_names, "a predicate")
                                  : gen::Predicate::normal;
    in.expect(")");
    in.has_more();
  }
  if (const std::optional<Opcode> opcode = accept_opcode(in)) {
    hw.opcode = *opcode;
  } else {
    instr.role = in.name<Role>(role_names, "an opcode");
    hw.opcode = opcode_of(instr.role);
  }
  if (in.accept(".")) hw.function = in.name<gen::MathFunction>(function_names, "a function");
  if (!instr.has_code()) return;
  in.expect("(");
  hw.exec_size = in.number<uint8_t>();
  if (in.accept("|M")) hw.channel_offset = in.number<uint8_t>();
  in.expect(")");
  hw.saturate = in.accept_word("(sat)");
  if (in.has_more() && !in.rest().starts_with("(abs)") && in.accept("(")) {
    hw.condition = in.name<gen::Condition>(condition_names, "a condition");
    in.expect(")");
    hw.flag = read_flag(in);
  }
}

// The type comes last in an operand, but is needed to read what comes before it.
gen::Type peek_type(const Cursor& in) {
  Cursor ahead = in;
  if (!ahead.accept(in.rest().substr(0, in.rest().find(':'))) || !ahead.accept(":"))
    in.fail("an operand with a type");
  return ahead.name<gen::Type>(type_names, "a type");
}

gen::Operand read_immediate(Cursor& in, gen::Type type) {
  if (in.rest().starts_with("0x")) return gen::immediate(type, in.number<uint64_t>());
  if (type == gen::Type::f) return gen::imm_f(in.number<float>());
  return gen::immediate(type, static_cast<uint32_t>(in.number<int64_t>()));
}

gen::Region read_region(Cursor& in, gen::Type type) {
  if (in.accept("<0>")) return gen::scalar_region;
  if (!in.accept("<")) return gen::linear_region(type);
  gen::Region region;
  region.vertical = in.number<uint8_t>();
  in.expect(";");
  region.width = in.number<uint8_t>();
  in.expect(",");
  region.horizontal = in.number<uint8_t>();
  in.expect(">");
  return region;
}

class Parser {
 public:
  explicit Parser(const isa::Target& target) : program_(target, 0) {}

  Program run(std::string_view text) {
    for (uint32_t number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      Cursor in(line.substr(0, line.find("//")), number);
      if (!in.has_more()) continue;
      if (program_.simd == 0)
        read_heading(in);
      else if (in.rest().starts_with("%"))
        read_declaration(in);
      else
        read_instr(in);
      if (in.has_more()) in.fail("the end of the line");
    }
    return std::move(program_);
  }

 private:
  void read_heading(Cursor& in) {
    in.expect("simd");
    program_.simd = in.number();
    in.has_more();
    read_options(in, program_);
  }

  Reg read_reg(Cursor& in) {
    in.expect("%");
    const uint32_t index = in.number();
    if (index >= most_virtual_registers) in.fail("a smaller register number");
    if (index >= program_.regs.size()) program_.regs.resize(index + 1, undeclared_reg(program_));
    return Reg{index};
  }

  static unsigned read_element(Cursor& in, gen::Type type) {
    return in.accept(".") ? in.number() * size_of(type) : 0;
  }

  unsigned read_physical(Cursor& in, gen::Type type) const {
    const unsigned first = in.number() * program_.file().bytes;
    return first + read_element(in, type);
  }

  void read_declaration(Cursor& in) {
    const Reg reg = read_reg(in);
    RegInfo info;
    in.expect("=");
    if (in.accept_word("scalar")) {
      info.bytes = RegInfo::scalar_bytes;
    } else if (in.accept("block")) {
      info.bytes = in.number() * program_.file().bytes;
    } else {
      in.expect("lanes");
      info = {.bytes = uint16_t(4 * in.number()), .masked = true};
    }
    if (in.accept_word("from")) info.first_lane = in.number<uint8_t>();
    if (in.accept_word("payload r")) info.fixed = in.number<uint8_t>();
    if (in.accept_word("at r")) info.location = read_physical(in, gen::Type::ud);
    program_.regs[reg] = info;
    if (info.fixed == 0) program_.thread_header = reg;
  }

  Operand read_register(Cursor& in, gen::Type type) {
    if (in.rest().starts_with("%")) {
      const Reg reg = read_reg(in);
      return {gen::grf_at(read_element(in, type), type), reg};
    }
    if (in.accept("null")) return gen::null(type);
    if (in.accept("r[a0.")) {
      const unsigned word = in.number();
      in.expect(",");
      const int offset = in.number<int>();
      in.expect("]");
      return gen::indirect(word, offset, type, {});
    }
    if (const std::optional<size_t> kind = in.accept_name(arf_names, false)) {
      const unsigned index = in.number();
      return gen::arf(gen::Arf(*kind << 4), type, index, read_element(in, type));
    }
    if (in.accept("r")) return gen::grf_at(read_physical(in, type), type);
    if (!in.accept("m")) in.fail("a register");
    return gen::mrf_at(read_physical(in, type), type);
  }

  Operand read_operand(Cursor& in) {
    if (in.accept("_")) return {};
    const gen::Type type = peek_type(in);
    Operand operand;
    if (std::isdigit(static_cast<unsigned char>(in.rest()[in.rest().starts_with("-") ? 1 : 0]))) {
      operand = read_immediate(in, type);
    } else {
      const bool negate = in.accept("-"), absolute = in.accept("(abs)");
      operand = read_register(in, type);
      operand.hw.region = read_region(in, type);
      operand.hw.negate = negate;
      operand.hw.absolute = absolute;
    }
    in.expect(":");
    in.name<gen::Type>(type_names, "a type");
    return operand;
  }

  // Reads a list of registers or an operand, and adds its virtual registers to `regs`.
  Operand read_operand_or_list(Cursor& in, std::vector<Reg>& regs) {
    if (!in.accept("[")) {
      const Operand operand = read_operand(in);
      if (operand.reg != Reg::none) regs.push_back(operand.reg);
      return operand;
    }
    do regs.push_back(read_reg(in));
    while (in.accept(","));
    in.expect("]");
    return {};
  }

  static bool has_operand(Cursor& in) {
    return in.has_more() && !in.rest().starts_with("{") &&
           std::ranges::count(access_names, in.peek_name()) == 0;
  }

  void read_instr(Cursor& in) {
    Instr instr;
    read_operation(in, instr);
    std::vector<Reg> defs, uses;
    if (has_operand(in)) instr.hw.dst = read_operand_or_list(in, defs).hw;
    if (in.accept(".")) {
      instr.hw.write_mask = 0;
      for (const unsigned channel : read_channels(in)) instr.hw.write_mask |= 1 << channel;
    }
    for (unsigned i = 0; i < std::size(instr.hw.src) && has_operand(in); ++i) {
      const Operand source = read_operand_or_list(in, uses);
      instr.hw.src[i] = source.hw;
      if (source.reg != Reg::none) instr.virtual_sources |= 1 << i;
      if (!in.accept(".")) continue;
      const std::vector<unsigned> channels = read_channels(in);
      if (channels.size() != 4) in.fail("a swizzle of four letters before this");
      instr.hw.swizzle[i] = gen::swizzle_of(channels[0], channels[1], channels[2], channels[3]);
    }
    in.has_more();
    if (const std::optional<size_t> kind = in.accept_name(access_names)) {
      Access access =
          access_of_kind(*kind, std::make_index_sequence<std::variant_size_v<Access>>());
      std::visit([&](auto& fields) { read_options(in, fields); }, access);
      instr.access = program_.add_access(access);
    }
    in.has_more();
    read_options(in, instr);
    program_.code.push_back(program_.make(instr, defs, uses));
  }

  Program program_;
};

}  // namespace

Program parse_program(const isa::Target& target, std::string_view text) {
  return Parser(target).run(text);
}

}  // namespace genslc::backend

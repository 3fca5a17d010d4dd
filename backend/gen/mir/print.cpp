#include <fmt/format.h>

#include <cmath>

#include "backend/gen/mir/text.h"
#include "backend/gen/mir/text_fields.h"

namespace genslc::backend {
namespace {

using namespace text;
using Words = std::vector<std::string>;

std::string_view name_in(Names names, auto value) { return names[static_cast<size_t>(value)]; }

template <class T>
std::string option_text(std::string_view name, T value, Names names) {
  if constexpr (std::is_same_v<T, bool>)
    return std::string(name);
  else if constexpr (std::is_enum_v<T>)
    return fmt::format("{}={}", name, name_in(names, value));
  else
    return fmt::format(fmt::runtime(name == "descriptor" ? "{}={:#x}" : "{}={}"), name, +value);
}

// The options that differ from those of `plain`, in braces. Empty if there are none.
template <class Subject>
std::string options_of(Subject subject, Subject plain = {}) {
  std::vector<int64_t> defaults;
  visit_options(plain, [&](std::string_view, auto value, Names = {}) {
    defaults.push_back(static_cast<int64_t>(value));
    return value;
  });
  Words changed;
  size_t index = 0;
  visit_options(subject, [&](std::string_view name, auto value, Names names = {}) {
    if (static_cast<int64_t>(value) != defaults[index++])
      changed.push_back(option_text(name, value, names));
    return value;
  });
  return changed.empty() ? "" : fmt::format("{{{}}}", fmt::join(changed, " "));
}

std::string flag_name(unsigned word) { return fmt::format("f{}.{}", word / 2, word % 2); }

std::string immediate_text(const gen::Operand& operand) {
  const auto dword = static_cast<uint32_t>(operand.value);
  const auto real = std::bit_cast<float>(dword);
  if (operand.value != dword) return fmt::format("{:#x}", operand.value);
  if (operand.type == gen::Type::d) return fmt::to_string(static_cast<int32_t>(dword));
  if (operand.type == gen::Type::f && (real == 0 || std::isnormal(real)))
    return fmt::to_string(real);
  const bool is_small = dword < 256 && !is_float(operand.type) && !is_packed_vector(operand.type);
  return is_small ? fmt::to_string(dword) : fmt::format("{:#x}", dword);
}

std::string region_text(const gen::Operand& operand) {
  const gen::Region region = operand.region;
  if (region == gen::linear_region(operand.type)) return "";
  if (region == gen::scalar_region) return "<0>";
  return fmt::format("<{};{},{}>", region.vertical, region.width, region.horizontal);
}

std::string swizzle_text(uint8_t swizzle) {
  if (swizzle == gen::identity_swizzle) return "";
  std::string text = ".";
  for (unsigned channel = 0; channel < 4; ++channel)
    text += "xyzw"[gen::swizzled(swizzle, channel)];
  return text;
}

std::string write_mask_text(uint8_t mask) {
  if (mask == 0xF) return "";
  std::string text = ".";
  for (unsigned channel = 0; channel < 4; ++channel) {
    if ((mask >> channel & 1) != 0) text += "xyzw"[channel];
  }
  return text;
}

class Printer {
 public:
  explicit Printer(const Program& program) : program_(program) {}

  std::string run() {
    const Program plain(program_.target(), program_.simd);
    add_line({"simd", fmt::to_string(program_.simd), options_of(program_, plain)});
    declare_registers();
    for (const Instr& instr : program_.code) add_instr(instr);
    return std::move(text_);
  }

 private:
  void add_line(Words words, unsigned depth = 0) {
    std::erase(words, "");
    fmt::format_to(std::back_inserter(text_), "{:{}}{}\n", "", 2 * depth, fmt::join(words, " "));
  }

  void declare_registers() {
    PerReg<bool> is_mentioned(program_.regs.size());
    for (const Instr& instr : program_.code) {
      for (Reg reg : program_.refs(instr)) is_mentioned[reg] = true;
    }
    // Until registers are assigned, the spiller may still need r0.
    if (program_.thread_header != Reg::none && !program_.is_assigned)
      is_mentioned[program_.thread_header] = true;
    for (uint32_t index = 0; index < is_mentioned.size(); ++index) {
      if (is_mentioned[Reg{index}]) declare(Reg{index});
    }
  }

  void declare(Reg reg) {
    const RegInfo& info = program_.regs[reg];
    const RegInfo plain = undeclared_reg(program_);
    const bool has_location = info.location != RegInfo::anywhere;
    Words words = {fmt::format("%{}", to_index(reg)), "="};
    if (info.is_scalar() && !info.masked)
      words.emplace_back("scalar");
    else if (info.masked)
      words.push_back(fmt::format("lanes {}", info.bytes / 4));
    else
      words.push_back(fmt::format("block {}", program_.registers_in(reg)));
    if (info.first_lane != 0) words.push_back(fmt::format("from {}", info.first_lane));
    if (info.is_fixed()) words.push_back(fmt::format("payload r{}", info.fixed));
    if (has_location) words.push_back("at " + physical('r', info.location, gen::Type::ud));
    if (words.size() > 3 || info.bytes != plain.bytes || !info.masked) add_line(words);
  }

  static std::string element_text(unsigned bytes, gen::Type type) {
    return bytes == 0 ? "" : fmt::format(".{}", bytes / size_of(type));
  }

  std::string physical(char file, unsigned offset, gen::Type type) const {
    const unsigned bytes = program_.file().bytes;
    return fmt::format("{}{}{}", file, offset / bytes, element_text(offset % bytes, type));
  }

  std::string register_text(const Operand& operand) const {
    const gen::Operand& hw = operand.hw;
    if (operand.reg != Reg::none)
      return fmt::format("%{}{}", to_index(operand.reg), element_text(hw.byte_offset(), hw.type));
    if (hw.indirect) return fmt::format("r[a0.{},{}]", hw.address_word(), hw.address_offset());
    if (hw.is_grf() || hw.is_mrf())
      return physical(hw.is_grf() ? 'r' : 'm', hw.byte_offset(), hw.type);
    if (hw.is_null()) return "null";
    return fmt::format("{}{}{}", name_in(arf_names, static_cast<unsigned>(hw.arf_kind()) >> 4),
                       hw.arf_index(), element_text(hw.arf_byte(), hw.type));
  }

  std::string operand_text(const Operand& operand) const {
    const gen::Operand& hw = operand.hw;
    if (operand == Operand()) return "_";
    const std::string_view type = name_in(type_names, hw.type);
    if (hw.is_immediate()) return fmt::format("{}:{}", immediate_text(hw), type);
    return fmt::format("{}{}{}{}:{}", hw.negate ? "-" : "", hw.absolute ? "(abs)" : "",
                       register_text(operand), region_text(hw), type);
  }

  static std::string list_text(std::span<const Reg> regs) {
    Words words;
    for (Reg reg : regs) words.push_back(fmt::format("%{}", to_index(reg)));
    return fmt::format("[{}]", fmt::join(words, ","));
  }

  Words operands_of(const Instr& instr) const {
    const std::span<const Reg> defs = program_.defs(instr);
    Words words;
    if (!defs.empty() && !instr.hw.dst.is_grf())
      words.push_back(list_text(defs));
    else
      words.push_back(operand_text({instr.hw.dst, defs.empty() ? Reg::none : defs[0]}));
    words[0] += write_mask_text(instr.hw.write_mask);
    for (unsigned i = 0; i < std::size(instr.hw.src); ++i) {
      const bool is_payload = i == 0 && instr.payload_count() != 0;
      words.push_back(is_payload ? list_text(program_.payload(instr))
                                 : operand_text(program_.source(instr, i)) +
                                       swizzle_text(instr.hw.swizzle[i]));
    }
    while (!words.empty() && words.back() == "_") words.pop_back();
    return words;
  }

  static Words operation_of(const Instr& instr) {
    const gen::Instruction& hw = instr.hw;
    Words words = {hw.no_mask ? "(W)" : ""};
    if (hw.predicate != gen::Predicate::none) {
      const bool is_normal = hw.predicate == gen::Predicate::normal;
      words.push_back(fmt::format("({}{}{}{})", hw.invert_predicate ? "~" : "", flag_name(hw.flag),
                                  is_normal ? "" : ".",
                                  is_normal ? "" : name_in(predicate_names, hw.predicate)));
    }
    words.emplace_back(instr.role == Role::ordinary ? gen::name_of(hw.opcode)
                                                    : name_in(role_names, instr.role));
    if (hw.function != gen::MathFunction::none)
      words.back() += fmt::format(".{}", name_in(function_names, hw.function));
    if (hw.channel_offset != 0)
      words.push_back(fmt::format("({}|M{})", hw.exec_size, hw.channel_offset));
    else if (instr.has_code())
      words.push_back(fmt::format("({})", hw.exec_size));
    if (hw.saturate) words.emplace_back("(sat)");
    if (hw.condition != gen::Condition::none)
      words.push_back(
          fmt::format("({}){}", name_in(condition_names, hw.condition), flag_name(hw.flag)));
    return words;
  }

  void add_instr(const Instr& instr) {
    Words words = operation_of(instr);
    std::ranges::move(operands_of(instr), std::back_inserter(words));
    if (instr.access != Instr::no_access) {
      const Access& access = program_.accesses[instr.access];
      words.push_back(
          fmt::format("{}{}", access_names[access.index()],
                      std::visit([](const auto& kind) { return options_of(kind); }, access)));
    }
    words.push_back(options_of(instr));
    if (instr.location.line != 0) words.push_back(fmt::format("// line {}", +instr.location.line));

    const Opcode opcode = instr.hw.opcode;
    // A loop has no marker once its jumps have targets, so it is not indented then.
    const bool ends_loop = opcode == Opcode::while_ && open_loops_ != 0;
    if (opcode == Opcode::else_ || opcode == Opcode::endif || ends_loop) depth_ -= depth_ != 0;
    add_line(std::move(words), depth_);
    if (opcode == Opcode::if_ || opcode == Opcode::else_ || instr.role == Role::loop_begin)
      ++depth_;
    open_loops_ += (instr.role == Role::loop_begin ? 1 : 0) - (ends_loop ? 1 : 0);
  }

  const Program& program_;
  std::string text_;
  unsigned depth_ = 0;
  unsigned open_loops_ = 0;
};

}  // namespace

std::string print(const Program& program) { return Printer(program).run(); }

}  // namespace genslc::backend

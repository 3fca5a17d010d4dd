#include "isa/gen/disassembler.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace genslc::gen {
namespace {

// clang-format off
constexpr std::string_view condition_names[] = {
    "", "eq", "ne", "gt", "ge", "lt", "le", "r", "ov", "un"};
constexpr std::string_view predicate_suffixes[] = {
    "", "", ".anyv", ".allv", ".any2h", ".all2h", ".any4h", ".all4h", ".any8h", ".all8h",
    ".any16h", ".all16h", ".any32h", ".all32h", ".x", ".y", ".z", ".w"};
constexpr std::string_view function_names[] = {
    "", "inv", "log", "exp", "sqt", "rsqt", "sin", "cos", "", "fdiv", "pow",
    "idiv", "iqot", "irem"};
constexpr std::string_view arf_names[] = {
    "null", "a", "acc", "f", "ce", "msg", "sp", "sr", "cr", "n", "ip",
    "tdr", "tm", "fc", "?", "dbg"};
constexpr std::string_view unit_names[] = {
    "null", "math", "sampler", "gateway", "sampler cache", "render cache", "URB", "thread spawner",
    "?", "constant cache", "data cache", "pixel interpolator", "data cache 1", "?", "?", "?"};
constexpr std::string_view unit_suffixes[] = {
    "null", "?", "smpl", "gtwy", "dc2", "rc", "urb", "ts", "vme", "dcro", "dc0", "pixi", "dc1", "cre",
    "?", "?"};
constexpr std::string_view sync_suffixes[] = {"nop", "?", "allrd", "allwr"};
// clang-format on

std::string_view pick(std::span<const std::string_view> names, auto value) {
  return names[static_cast<size_t>(value)];
}

std::string flag_name(unsigned word) { return fmt::format("f{}.{}", word / 2, word % 2); }

// Prints a float in decimal if that reads back exactly, and otherwise as bits.
std::string float_text(auto value, uint64_t bits) {
  if (value != 0 && !std::isnormal(value)) return fmt::format("0x{:X}", bits);
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string immediate_text(const Operand& operand) {
  const uint64_t bits = operand.value;
  switch (operand.type) {
    case Type::w: return fmt::to_string(static_cast<int16_t>(bits));
    case Type::d: return fmt::to_string(static_cast<int32_t>(bits));
    case Type::q: return fmt::to_string(static_cast<int64_t>(bits));
    case Type::f: return float_text(std::bit_cast<float>(static_cast<uint32_t>(bits)), bits);
    case Type::df: return float_text(std::bit_cast<double>(bits), bits);
    default: return fmt::format("0x{:X}", bits);
  }
}

std::string register_name(const Operand& operand, isa::InstructionFormat syntax) {
  const unsigned number = operand.reg(register_bytes_of(syntax));
  if (operand.is_grf() || operand.is_mrf())
    return fmt::format("{}{}", operand.is_grf() ? "r" : "m", number);
  const std::string_view name = arf_names[number >> 4];
  const bool unique = operand.is_null() || operand.is(Arf::ip) || operand.is(Arf::channel_enable);
  return unique ? std::string(name) : fmt::format("{}{}", name, operand.arf_index());
}

std::string location(const Operand& operand, isa::InstructionFormat syntax) {
  if (operand.indirect)
    return fmt::format("r[a0.{},{}]", operand.address_word(), operand.address_offset());
  std::string name = register_name(operand, syntax);
  if (name.back() > '9') return name;
  // From Gen8 the state register's sub-registers are named in dwords, whatever the type.
  const unsigned unit =
      operand.is(Arf::state) && syntax >= isa::InstructionFormat::gen8 ? 4 : size_of(operand.type);
  return fmt::format("{}.{}", name, operand.subreg(register_bytes_of(syntax)) / unit);
}

std::string region_text(const Instruction& in, unsigned index, isa::InstructionFormat syntax) {
  const Region region = in.src[index].region;
  if (is_three_source(in.opcode) && !in.align16) {
    const unsigned stride = region.element_of(1);
    if (index == 2) return fmt::format("<{}>", stride);
    return fmt::format("<{};{}>",
                       stride == 0                              ? 0
                       : syntax < isa::InstructionFormat::gen11 ? 2
                                                                : 8,
                       stride);
  }
  if (in.align16) {
    if (region == scalar_region) return "<0>";
    const auto channel = [&](int i) { return "xyzw"[swizzled(in.swizzle[index], i)]; };
    return fmt::format("<{}>.{}{}{}{}", std::min<unsigned>(region.vertical, 4), channel(0),
                       channel(1), channel(2), channel(3));
  }
  if (region.vertical == Region::address_per_row)
    return fmt::format("<{},{}>", region.width, region.horizontal);
  return fmt::format("<{};{},{}>", region.vertical, region.width, region.horizontal);
}

std::string source_text(const Instruction& in, unsigned index, isa::InstructionFormat syntax) {
  const Operand& src = in.src[index];
  const std::string_view type = pick(type_names, src.type);
  const std::string_view sign = !src.negate ? ""
                                : is_logic(in.opcode) && syntax >= isa::InstructionFormat::gen8
                                    ? "~"
                                    : "-";
  if (src.is_immediate()) return fmt::format("{}{}:{}", sign, immediate_text(src), type);
  return fmt::format("{}{}{}{}:{}", sign, src.absolute ? "(abs)" : "", location(src, syntax),
                     region_text(in, index, syntax), type);
}

std::string write_mask_text(const Instruction& in) {
  if (!in.align16 || in.write_mask == 0xF) return "";
  std::string text = ".";
  for (unsigned i = 0; i < 4; ++i)
    if (in.write_mask >> i & 1) text += "xyzw"[i];
  return text;
}

std::string destination_text(const Instruction& in, isa::InstructionFormat syntax) {
  std::string text;
  if (in.condition != Condition::none)
    text = fmt::format("({}){} ", pick(condition_names, in.condition), flag_name(in.flag));
  return text + fmt::format("{}{}<{}>{}:{}", in.saturate ? "(sat)" : "", location(in.dst, syntax),
                            std::max<unsigned>(in.dst.region.horizontal, 1), write_mask_text(in),
                            pick(type_names, in.dst.type));
}

// In Gen12's syntax a send has no types, and its unit is part of the mnemonic.
std::vector<std::string> send_operands(const Instruction& in, isa::InstructionFormat syntax) {
  const Message& message = in.message;
  const bool is_plain = syntax == isa::InstructionFormat::gen12;
  std::vector<std::string> operands = {register_name(in.dst, syntax),
                                       register_name(in.src[0], syntax)};
  if (!is_plain)
    operands[0] += fmt::format("{}:{}", write_mask_text(in), pick(type_names, in.dst.type));
  if (in.src[0].is_mrf() && in.src[1].is_grf()) operands[1] += "=" + source_text(in, 1, syntax);
  if (is_plain || is_split_send(in.opcode)) operands.push_back(register_name(in.src[1], syntax));
  const uint32_t extended = is_plain ? message.extended_descriptor() & ~15u
                                     : message.extended_descriptor() | in.end_of_thread << 5;
  operands.push_back(in.extended_descriptor_in_register ? fmt::format("a0.{}", in.extended_address)
                                                        : fmt::format("0x{:X}", extended));
  operands.push_back(in.descriptor_in_register ? "a0.0"
                                               : fmt::format("0x{:08X}", message.descriptor));
  return operands;
}

std::vector<std::string> operands_of(const Instruction& in, isa::InstructionFormat syntax) {
  if (is_send(in.opcode)) return send_operands(in, syntax);
  if (in.opcode == Opcode::sync ||
      (in.opcode == Opcode::wait && syntax == isa::InstructionFormat::gen12))
    return {in.src[0].is_immediate() ? immediate_text(in.src[0]) : "null"};
  std::vector<std::string> operands;
  if (is_branch(in.opcode)) {
    operands.push_back(fmt::format("L{}", in.jip));
    if (has_uip(in.opcode) &&
        (in.opcode != Opcode::else_ || syntax >= isa::InstructionFormat::gen8))
      operands.push_back(fmt::format("L{}", in.uip));
  } else if (is_arithmetic(in.opcode)) {
    operands.push_back(destination_text(in, syntax));
  }
  for (unsigned i = 0; i < source_count(in); ++i) operands.push_back(source_text(in, i, syntax));
  return operands;
}

std::string execution_mask_text(const Instruction& in) {
  if (in.predicate == Predicate::none) return in.no_mask ? "(W)" : "";
  return fmt::format("({}{}{}{})", in.no_mask ? "W&" : "", in.invert_predicate ? "~" : "",
                     flag_name(in.flag), pick(predicate_suffixes, in.predicate));
}

std::string operation_text(const Instruction& in, isa::InstructionFormat syntax) {
  std::string text(name_of(in.opcode));
  if (in.opcode == Opcode::sync) return fmt::format("sync.{}", pick(sync_suffixes, in.awaited));
  if (syntax == isa::InstructionFormat::gen12 && in.opcode == Opcode::wait) return "sync.bar";
  if (syntax == isa::InstructionFormat::gen12 && is_send(in.opcode))
    text = fmt::format("{}.{}", is_ordered_send(in.opcode) ? "sendc" : "send",
                       pick(unit_suffixes, in.message.unit));
  if (in.opcode == Opcode::math) text += fmt::format(".{}", pick(function_names, in.function));
  if (in.branch_control) text += ".b";
  if (is_bare(in.opcode) || in.opcode == Opcode::wait || in.opcode == Opcode::jmpi) return text;
  return fmt::format("{} ({}|M{})", text, in.exec_size, in.channel_offset);
}

std::string options_text(const Instruction& in) {
  const std::pair<bool, std::string_view> options[] = {{in.write_accumulator, "AccWrEn"},
                                                       {in.align16, "Align16"},
                                                       {in.atomic, "Atomic"},
                                                       {in.compacted, "Compacted"},
                                                       {in.halves_four_apart, "Compr4"},
                                                       {in.end_of_thread, "EOT"},
                                                       {in.no_dependency_check, "NoDDChk"},
                                                       {in.no_dependency_clear, "NoDDClr"},
                                                       {in.no_preemption, "NoPreempt"},
                                                       {in.switch_thread, "Switch"}};
  std::vector<std::string> names;
  for (const auto& [present, name] : options)
    if (present) names.emplace_back(name);
  constexpr std::string_view uses[] = {"", "", ".src", ".dst"};
  const auto [distance, token, use] = in.dependencies;
  if (distance != 0) names.push_back(fmt::format("@{}", +distance));
  if (use != Dependencies::TokenUse::none)
    names.push_back(fmt::format("${}{}", +token, pick(uses, use)));
  return names.empty() ? "" : fmt::format("{{{}}}", fmt::join(names, ","));
}

std::string send_comment(const Instruction& in, isa::InstructionFormat syntax) {
  std::string_view unit = pick(unit_names, in.message.unit);
  if (syntax < isa::InstructionFormat::gen6 && in.message.unit == Unit::sampler_cache)
    unit = "read port";
  if (syntax < isa::InstructionFormat::gen6 && in.message.unit == Unit::render_cache)
    unit = "write port";
  if (in.descriptor_in_register) return fmt::format("  // {}", unit);
  return fmt::format("  // {}, {} out, {} back", unit, in.message.length(),
                     in.message.response_length());
}

// Formats an instruction either in columns or with single spaces.
std::string line_of(const Instruction& in, isa::InstructionFormat syntax, bool in_columns) {
  std::string line;
  const auto append = [&](const std::string& text, size_t column) {
    if (text.empty()) return;
    line.resize(std::max(line.size() + !line.empty(), in_columns ? column : 0), ' ');
    line += text;
  };
  append(execution_mask_text(in), 0);
  append(operation_text(in, syntax), 8);
  size_t column = 8;
  for (const std::string& operand : operands_of(in, syntax))
    append(operand, column += is_send(in.opcode) && column > 8 ? 10 : 20);
  append(options_text(in), 0);
  return line;
}

}  // namespace

std::string to_string(const Instruction& instruction, isa::InstructionFormat syntax) {
  return line_of(instruction, syntax, false);
}

std::string disassemble(const Listing& listing) {
  const std::vector<Instruction>& instructions = listing.instructions;
  std::vector<bool> is_target(instructions.size() + 1);
  for (const Instruction& in : instructions) {
    if (is_branch(in.opcode)) is_target[in.jip] = true;
    if (has_uip(in.opcode)) is_target[in.uip] = true;
  }
  std::string text;
  for (size_t i = 0; i < is_target.size(); ++i) {
    if (is_target[i]) text += fmt::format("L{}:\n", i);
    if (i == instructions.size()) break;
    text += line_of(instructions[i], listing.encoding, true);
    if (is_send(instructions[i].opcode)) text += send_comment(instructions[i], listing.encoding);
    text += '\n';
  }
  return text;
}

}  // namespace genslc::gen

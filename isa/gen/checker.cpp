#include "isa/gen/checker.h"

#include <fmt/core.h>

#include <optional>

#include "isa/gen/checks/context.h"
#include "isa/gen/disassembler.h"
#include "isa/gen/footprint.h"
#include "isa/gen/messages.h"

namespace genslc::gen {
namespace {

using isa::Encoding;
using isa::Erratum;
using isa::Feature;

void check_lanes(CheckContext& c, const Instruction& in) {
  const unsigned end = in.channel_offset + in.exec_size;
  c.require((in.channel_offset & (in.exec_size - 1)) == 0 && end <= 32, "F1",
            "the channel offset is not a multiple of the execution size");
  // On a target with one flag register, its second word serves the upper half of SIMD32.
  c.forbid(in.flag % 2 == 1 && end > 16 && c.target.registers.flag_words > 2, "F1",
           "the lanes pass the end of the flag register");
  c.forbid(in.predicate >= Predicate::any8 && !in.align16 && in.channel_offset >= 16, "F2",
           "an any or all predicate is evaluated in the second half of SIMD32");
  c.forbid((in.no_dependency_check || in.no_dependency_clear) &&
               ((!in.no_mask && in.exec_size < c.simd) || in.predicate != Predicate::none),
           "F10", "NoDDClr and NoDDChk can hang when no lane is enabled");
}

// Checks the rules that depend on earlier instructions, in program order.
class History {
 public:
  void check(CheckContext& c, const Instruction& in) {
    c.forbid(follows_pow_ && writes_two_registers(c.file, in) &&
                 c.target.has(Erratum::pow_before_wide_write),
             "W3", "an instruction straight after `pow` or `fdiv` writes two registers");
    follows_pow_ = in.function == MathFunction::pow || in.function == MathFunction::fdiv;

    note_source(c, in, in.src[0]);
    note_source(c, in, in.src[1]);
    c.forbid(in.descriptor_in_register && !descriptor_is_unmasked_, "F9",
             "the descriptor in a0.0 was not written with NoMask");
    c.forbid(in.opcode == Opcode::mach && !accumulator_type_, "R13", "`mach` follows no `mul`");

    c.forbid(in.end_of_thread && accumulator_is_dirty_ && c.target.has(Erratum::accumulator_at_end),
             "W7", "the accumulator is not cleared before the thread ends");
    c.forbid(c.index == 0 && !in.no_mask && in.exec_size < c.simd &&
                 c.target.has(Erratum::idle_first_instruction),
             "W8", "the first instruction may have no lane enabled");

    if (in.write_accumulator || in.dst.is(Arf::accumulator))
      accumulator_is_dirty_ =
          !(in.opcode == Opcode::mov && in.no_mask && in.exec_size == 16 && in.src[0] == imm_f(0));
    if (in.write_accumulator ||
        (accumulates(in.opcode) && !c.target.has(Encoding::accumulator_control)))
      accumulator_type_ = in.dst.type;
    c.forbid(is_send(in.opcode) && !has_shared_memory_index_ &&
                 c.target.has(Erratum::shared_memory_index) &&
                 (in.message.unit == Unit::data_cache || in.message.unit == Unit::data_cache1) &&
                 scratch_use(c.target, in) == ScratchUse::none &&
                 (in.message.descriptor & 0xFF) == shared_memory_surface,
             "W10", "shared memory is used before its index is copied to sr0.1");
    has_shared_memory_index_ |= in.dst.is(Arf::state);
    if (in.dst.file == File::arf && !in.dst.is_null()) note_destination(c, in);
  }

 private:
  static bool writes_two_registers(const isa::RegisterFile& file, const Instruction& in) {
    if (is_bare(in.opcode) || is_branch(in.opcode)) return false;
    if (is_send(in.opcode)) return in.message.response_length() > 1;
    return in.exec_size * in.dst.region.horizontal * size_of(in.dst.type) > file.bytes;
  }

  static void require_switch(CheckContext& c, const Instruction& in) {
    if (!c.target.has(isa::Feature::software_scoreboard))
      return c.require(in.switch_thread, "W4", "an instruction that names cr0 lacks Switch");
    const bool is_awaited = c.index + 1 < c.instructions.size() &&
                            c.instructions[c.index + 1].dependencies.distance == 1;
    c.require(in.dependencies.distance == 1 && is_awaited, "W4",
              "an instruction that names cr0, or the next, does not wait at distance 1");
  }

  void note_source(CheckContext& c, const Instruction& in, const Operand& src) {
    if (src.file != File::arf || src.is_null()) return;
    if (src.is(Arf::control)) require_switch(c, in);
    if (!src.is(Arf::accumulator)) return;
    c.require(accumulator_type_ && size_of(*accumulator_type_) == size_of(src.type) &&
                  is_float(*accumulator_type_) == is_float(src.type),
              "R13", "the accumulator is read with another type than it was written with");
  }

  void note_destination(CheckContext& c, const Instruction& in) {
    if (in.dst.is(Arf::control)) require_switch(c, in);
    if (in.dst.is(Arf::accumulator)) accumulator_type_ = in.dst.type;
    if (in.dst.is(Arf::address) && in.dst.arf_byte() == 0) descriptor_is_unmasked_ = in.no_mask;
  }

  bool follows_pow_ = false;
  bool has_shared_memory_index_ = false;
  bool descriptor_is_unmasked_ = false;
  bool accumulator_is_dirty_ = false;
  std::optional<Type> accumulator_type_;
};

void check_ending(CheckContext& c) {
  const std::vector<Instruction>& code = c.instructions;
  const bool is_padded = code.size() > 1 && code.back().opcode == Opcode::nop;
  c.index = code.empty() ? 0 : code.size() - (is_padded ? 2 : 1);
  c.require(!code.empty() && code[c.index].end_of_thread, "S2",
            "the kernel does not end with an EOT send");
  // A kernel without launch state was cut out of a memory dump, so what followed it is unknown.
  c.forbid(c.state && !is_padded && c.target.has(Erratum::fetch_past_end), "W15",
           "no `nop` follows the last message");
}

std::vector<Violation> run_checks(CheckContext c) {
  History history;
  bool has_branches = false;
  const bool is_restricted = has_older_restrictions(c.target);
  for (const Instruction& in : c.instructions) {
    c.forbid(in.opcode == Opcode::illegal, "S2", "the kernel holds an illegal instruction");
    check_lanes(c, in);
    history.check(c, in);
    if (is_send(in.opcode)) {
      check_send(c, in);
    } else if (is_branch(in.opcode) || in.opcode == Opcode::do_) {
      has_branches = true;
    } else if (is_arithmetic(in.opcode)) {
      check_operands(c, in);
      check_operation(c, in);
      if (is_restricted) check_older_target(c, in);
    }
    ++c.index;
  }
  if (has_branches) check_control_flow(c);
  if (c.target.has(Feature::software_scoreboard)) check_dependencies(c);
  if (c.target.has(Erratum::unread_flag)) check_unread_flags(c);
  check_ending(c);
  if (c.state) check_launch_state(c);
  return std::move(c.violations);
}

}  // namespace

void CheckContext::report(const char* rule, const char* problem) {
  violations.push_back({rule, problem, index});
}

std::vector<Violation> check(const isa::Target& target, const Listing& listing,
                             const LaunchState& state, unsigned simd) {
  return run_checks({target, listing.instructions, &state, simd});
}

std::vector<Violation> check(const isa::Target& target, const Listing& listing) {
  return run_checks({target, listing.instructions, nullptr, 0});
}

std::string describe(const Violation& violation, const Listing& listing) {
  std::string text = fmt::format("rule {}: {}", violation.rule, violation.problem);
  if (violation.instruction >= listing.instructions.size()) return text;
  return fmt::format("{}, at byte {}: {}", text, listing.offsets[violation.instruction],
                     to_string(listing.instructions[violation.instruction], listing.encoding));
}

}  // namespace genslc::gen

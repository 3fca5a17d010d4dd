// The Gen opcodes and their properties. The hardware's numbers for them are in encoding/.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace genslc::gen {

// clang-format off
enum class Opcode : uint8_t {
  illegal, nop,
  mov, sel, not_, and_, or_, xor_, shr, shl, asr, ror, rol, cmp, cmpn, csel, bfrev, bfe, bfi1, bfi2,
  f32to16, f16to32, dim,
  add, mul, avg, frc, rndu, rndd, rnde, rndz, mac, mach, lzd, fbh, fbl, cbit, addc, subb,
  dp4, dph, dp3, dp2, line, pln, mad, lrp, dp4a, math,
  jmpi, if_, else_, endif, while_, break_, cont, halt, do_, wait, sync,
  send, sendc, sends, sendsc,
};

// These are the hardware's numbers.
enum class MathFunction : uint8_t {
  none, inv, log, exp, sqrt, rsq, sin, cos,
  fdiv = 9, pow, quotient_and_remainder, quotient, remainder,
};
// clang-format on

struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  uint8_t sources;  // For `math`, `sync` and sends, see source_count() in instruction.h.
  uint16_t properties;
};

namespace opcodes {

// The functions that ask for these properties, below, say what each means.
enum Property : uint16_t {
  bare = 1 << 0,
  in_order = 1 << 1,
  arithmetic = 1 << 2,
  logic = 1 << 3,
  accumulating = 1 << 4,
  dot_product = 1 << 5,
  branching = 1 << 6,
  nesting = 1 << 7,
  exiting = 1 << 8,
  with_uip = 1 << 9,
  sending = 1 << 10,
  split = 1 << 11,
  ordered = 1 << 12,
  alu = arithmetic | in_order,
};

// clang-format off
inline constexpr OpcodeInfo table[] = {
    {Opcode::illegal, "illegal", 0, in_order | bare},
    {Opcode::nop,     "nop",     0, in_order | bare},
    {Opcode::mov,     "mov",     1, alu},
    {Opcode::sel,     "sel",     2, alu},
    {Opcode::not_,    "not",     1, alu | logic},
    {Opcode::and_,    "and",     2, alu | logic},
    {Opcode::or_,     "or",      2, alu | logic},
    {Opcode::xor_,    "xor",     2, alu | logic},
    {Opcode::shr,     "shr",     2, alu},
    {Opcode::shl,     "shl",     2, alu},
    {Opcode::asr,     "asr",     2, alu},
    {Opcode::ror,     "ror",     2, alu},
    {Opcode::rol,     "rol",     2, alu},
    {Opcode::cmp,     "cmp",     2, alu},
    {Opcode::cmpn,    "cmpn",    2, alu},
    {Opcode::csel,    "csel",    3, alu},
    {Opcode::bfrev,   "bfrev",   1, alu},
    {Opcode::bfe,     "bfe",     3, alu},
    {Opcode::bfi1,    "bfi1",    2, alu},
    {Opcode::bfi2,    "bfi2",    3, alu},
    {Opcode::f32to16, "f32to16", 1, alu},
    {Opcode::f16to32, "f16to32", 1, alu},
    {Opcode::dim,     "dim",     1, alu},
    {Opcode::add,     "add",     2, alu | accumulating},
    {Opcode::mul,     "mul",     2, alu | accumulating},
    {Opcode::avg,     "avg",     2, alu | accumulating},
    {Opcode::frc,     "frc",     1, alu | accumulating},
    {Opcode::rndu,    "rndu",    1, alu | accumulating},
    {Opcode::rndd,    "rndd",    1, alu | accumulating},
    {Opcode::rnde,    "rnde",    1, alu | accumulating},
    {Opcode::rndz,    "rndz",    1, alu | accumulating},
    {Opcode::mac,     "mac",     2, alu | accumulating},
    {Opcode::mach,    "mach",    2, alu | accumulating},
    {Opcode::lzd,     "lzd",     1, alu | accumulating},
    {Opcode::fbh,     "fbh",     1, alu | accumulating},
    {Opcode::fbl,     "fbl",     1, alu | accumulating},
    {Opcode::cbit,    "cbit",    1, alu | accumulating},
    {Opcode::addc,    "addc",    2, alu | accumulating},
    {Opcode::subb,    "subb",    2, alu | accumulating},
    {Opcode::dp4,     "dp4",     2, alu | accumulating | dot_product},
    {Opcode::dph,     "dph",     2, alu | accumulating | dot_product},
    {Opcode::dp3,     "dp3",     2, alu | accumulating | dot_product},
    {Opcode::dp2,     "dp2",     2, alu | accumulating | dot_product},
    {Opcode::line,    "line",    2, alu | accumulating},
    {Opcode::pln,     "pln",     2, alu | accumulating},
    {Opcode::mad,     "mad",     3, alu},
    {Opcode::lrp,     "lrp",     3, alu},
    {Opcode::dp4a,    "dp4a",    3, alu},
    {Opcode::math,    "math",    2, arithmetic},
    {Opcode::jmpi,    "jmpi",    0, in_order | branching},
    {Opcode::if_,     "if",      0, in_order | branching | nesting | with_uip},
    {Opcode::else_,   "else",    0, in_order | branching | nesting | with_uip},
    {Opcode::endif,   "endif",   0, in_order | branching | nesting},
    {Opcode::while_,  "while",   0, in_order | branching | nesting},
    {Opcode::break_,  "break",   0, in_order | branching | exiting | with_uip},
    {Opcode::cont,    "cont",    0, in_order | branching | exiting | with_uip},
    {Opcode::halt,    "halt",    0, in_order | branching | exiting | with_uip},
    {Opcode::do_,     "do",      0, in_order},
    {Opcode::wait,    "wait",    1, 0},
    {Opcode::sync,    "sync",    1, 0},
    {Opcode::send,    "send",    1, sending},
    {Opcode::sendc,   "sendc",   1, sending | ordered},
    {Opcode::sends,   "sends",   2, sending | split},
    {Opcode::sendsc,  "sendsc",  2, sending | split | ordered},
};
// clang-format on

static_assert(std::ranges::all_of(table, [](const OpcodeInfo& row) {
  return row.opcode == static_cast<Opcode>(&row - table);
}));

}  // namespace opcodes

constexpr const OpcodeInfo& info(Opcode opcode) {
  return opcodes::table[static_cast<unsigned>(opcode)];
}
constexpr bool has(Opcode opcode, opcodes::Property property) {
  return (info(opcode).properties & property) != 0;
}
constexpr std::string_view name_of(Opcode opcode) { return info(opcode).name; }

// Whether the instruction has no field other than its opcode.
constexpr bool is_bare(Opcode opcode) { return has(opcode, opcodes::bare); }
// Whether the distances of the software scoreboard count it.
constexpr bool runs_in_order(Opcode opcode) { return has(opcode, opcodes::in_order); }
// Whether it computes a destination from its sources, lane by lane.
constexpr bool is_arithmetic(Opcode opcode) { return has(opcode, opcodes::arithmetic); }
// On these, the negate modifier is a bitwise NOT.
constexpr bool is_logic(Opcode opcode) { return has(opcode, opcodes::logic); }
// These always write acc0, on a target without Feature::accumulator_control.
constexpr bool accumulates(Opcode opcode) { return has(opcode, opcodes::accumulating); }
constexpr bool is_dot_product(Opcode opcode) { return has(opcode, opcodes::dot_product); }
constexpr bool is_three_source(Opcode opcode) { return info(opcode).sources == 3; }

constexpr bool is_branch(Opcode opcode) { return has(opcode, opcodes::branching); }
// Whether it begins, divides or ends an `if`, or ends a loop.
constexpr bool is_nesting_branch(Opcode opcode) { return has(opcode, opcodes::nesting); }
// Whether it disables lanes until the end of an enclosing loop or of the shader.
constexpr bool is_exit(Opcode opcode) { return has(opcode, opcodes::exiting); }
constexpr bool has_uip(Opcode opcode) { return has(opcode, opcodes::with_uip); }

constexpr bool is_send(Opcode opcode) { return has(opcode, opcodes::sending); }
// A split send has its payload in two separate ranges of registers.
constexpr bool is_split_send(Opcode opcode) { return has(opcode, opcodes::split); }
// An ordered send waits for earlier threads that cover the same pixels.
constexpr bool is_ordered_send(Opcode opcode) { return has(opcode, opcodes::ordered); }
constexpr Opcode split_form_of(Opcode opcode) {
  return is_ordered_send(opcode) ? Opcode::sendsc : Opcode::sends;
}
// These take a token of the software scoreboard.
constexpr bool is_out_of_order(Opcode opcode) { return is_send(opcode) || opcode == Opcode::math; }

constexpr bool is_integer_division(MathFunction function) {
  return function == MathFunction::quotient_and_remainder || function == MathFunction::quotient ||
         function == MathFunction::remainder;
}
constexpr unsigned source_count(MathFunction function) {
  return function == MathFunction::fdiv || function == MathFunction::pow ||
                 is_integer_division(function)
             ? 2
             : 1;
}

}  // namespace genslc::gen

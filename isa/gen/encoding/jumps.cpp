#include "isa/gen/encoding/jumps.h"

#include <algorithm>

namespace genslc::gen {
namespace {

Jump without_mask_stack(Jumps style, const Instruction& in, int32_t here) {
  const bool is_bare =
      in.opcode == Opcode::else_ || (in.opcode == Opcode::if_ && style == Jumps::bare_if);
  if (is_bare || !has_uip(in.opcode)) return {in.jip, here};
  return {in.jip, in.uip + (in.opcode == Opcode::break_ && style == Jumps::bare_if)};
}

// `open_ifs` counts the ifs that are open within the innermost loop.
Jump with_mask_stack(std::span<const Instruction> code, int32_t here, unsigned open_ifs) {
  const Instruction& in = code[here];
  switch (in.opcode) {
    case Opcode::if_: {
      const bool has_else =
          in.jip > here && in.jip <= std::ssize(code) && code[in.jip - 1].opcode == Opcode::else_;
      return has_else ? Jump{in.jip - 1, here} : Jump{in.jip + 1, here, 0, true};
    }
    case Opcode::else_: return {in.jip + 1, here, 1};
    case Opcode::endif: return {here, here, 1};
    case Opcode::break_: return {in.uip + 1, here, open_ifs};
    case Opcode::cont: return {in.uip, here, open_ifs};
    case Opcode::halt: return {in.uip, here};
    default: return {in.jip, here};
  }
}

// Recovers the targets that the encoding omits. A backward walk meets the end of each block before
// its contents.
void take_targets_from_nesting(Jumps style, std::span<Instruction> code) {
  struct Block {
    int32_t end, last;  // The end of the current part, and the block's `endif` or `while`.
  };
  std::vector<Block> blocks;
  std::vector<int32_t> loops;
  for (int32_t here = std::ssize(code) - 1; here >= 0; --here) {
    Instruction& in = code[here];
    const bool is_nested = !blocks.empty();
    if (style != Jumps::mask_stack) {
      if (in.opcode == Opcode::endif) blocks.push_back({here, here});
      if (in.opcode != Opcode::if_ || !is_nested) continue;
      in.uip = blocks.back().last;
      blocks.pop_back();
      continue;
    }
    if (in.opcode == Opcode::halt) in.uip = in.jip;
    if (in.opcode == Opcode::endif) in.jip = is_nested ? blocks.back().end : here + 1;
    if (in.opcode == Opcode::while_) loops.push_back(here);
    if (in.opcode == Opcode::endif || in.opcode == Opcode::while_) blocks.push_back({here, here});
    if (!is_nested) continue;
    Block& block = blocks.back();
    switch (in.opcode) {
      case Opcode::else_:
        in.jip = in.uip = block.last;
        block.end = here;
        break;
      case Opcode::if_:
        in.jip = block.end == block.last ? block.last : block.end + 1;
        in.uip = block.last;
        blocks.pop_back();
        break;
      case Opcode::do_:
        blocks.pop_back();
        if (!loops.empty()) loops.pop_back();
        break;
      case Opcode::break_:
      case Opcode::cont: in.uip = loops.empty() ? here : loops.back(); [[fallthrough]];
      case Opcode::halt: in.jip = block.end; break;
      default: break;
    }
  }
}

}  // namespace

std::vector<Jump> jumps_of(Jumps style, std::span<const Instruction> instructions) {
  std::vector<Jump> jumps(instructions.size());
  std::vector<unsigned> open_ifs = {0};
  for (int32_t here = 0; here < std::ssize(instructions); ++here) {
    const Instruction& in = instructions[here];
    if (in.opcode == Opcode::do_) open_ifs.push_back(0);
    if (!is_branch(in.opcode)) continue;
    jumps[here] = style == Jumps::mask_stack ? with_mask_stack(instructions, here, open_ifs.back())
                                             : without_mask_stack(style, in, here);
    if (in.opcode == Opcode::if_) ++open_ifs.back();
    if (in.opcode == Opcode::endif) --open_ifs.back();
    if (in.opcode == Opcode::while_ && open_ifs.size() > 1) open_ifs.pop_back();
  }
  return jumps;
}

std::optional<size_t> take_jumps(Jumps style, std::span<const Jump> jumps,
                                 std::span<Instruction> instructions) {
  for (size_t i = 0; i < instructions.size(); ++i) {
    Instruction& in = instructions[i];
    if (!is_branch(in.opcode)) continue;
    in.jip = jumps[i].first;
    if (!has_uip(in.opcode)) continue;
    in.uip = in.opcode == Opcode::else_ ? in.jip : jumps[i].second;
    if (in.opcode == Opcode::break_ && style == Jumps::bare_if && in.uip > 0) --in.uip;
  }
  if (style != Jumps::bare_else) take_targets_from_nesting(style, instructions);
  const std::vector<Jump> expected = jumps_of(style, instructions);
  const auto difference = std::ranges::mismatch(jumps, expected).in1;
  if (difference == jumps.end()) return std::nullopt;
  return difference - jumps.begin();
}

}  // namespace genslc::gen

// Every sum or product overwrites the accumulator, so a `mul` and the `mac`s that follow it must be
// consecutive. The chain so far moves down to its next `mac`, which keeps its sources live until
// there.

#include <algorithm>
#include <utility>

#include "backend/gen/schedule/passes.h"

namespace genslc::backend {
namespace {

constexpr uint32_t longest_moved_chain = 4;

struct Source : Operand {
  uint8_t swizzle = gen::identity_swizzle;
};

class Expander {
 public:
  explicit Expander(Program& program)
      : program_(program), old_(std::exchange(program.code, {})), regs_(program.regs.size()) {
    program.code.reserve(2 * old_.size());
    for (const Instr& instr : old_) {
      for (Reg reg : program.refs(instr)) ++regs_[reg].mentions;
    }
  }

  void run() {
    for (const Instr& instr : old_) {
      if (instr.hw.opcode == Opcode::mad)
        expand(instr);
      else
        add(instr);
      if (instr.ends_block()) block_start_ = here();
    }
    std::erase_if(program_.code,
                  [](const Instr& instr) { return !instr.has_code() && instr.first_reg == moved; });
  }

 private:
  static constexpr uint32_t moved = ~0U;

  struct Usage {
    uint32_t mentions = 0;
    uint32_t written_before = 0;  // The position after its last write.
  };

  uint32_t here() const { return program_.code.size(); }

  void add(const Instr& instr) {
    program_.code.push_back(instr);
    for (Reg reg : program_.defs(instr)) regs_[reg].written_before = here();
  }

  Source source(const Instr& instr, unsigned index) const {
    return {program_.source(instr, index), instr.hw.swizzle[index]};
  }

  void add_binary(Instr like, Opcode opcode, Reg result, Source a, Source b) {
    if (a.is_immediate()) std::swap(a, b);
    like.hw.opcode = opcode;
    like.hw.swizzle[0] = a.swizzle;
    like.hw.swizzle[1] = b.swizzle;
    add(program_.make_alu(like, {like.hw.dst, result}, {a, b}));
  }

  void expand(const Instr& mad) {
    const Reg result = mad.def_count == 0 ? Reg::none : program_.defs(mad)[0];
    const Source addend = source(mad, 0), a = source(mad, 1), b = source(mad, 2);
    if (accumulate(addend, mad.hw)) return add_binary(mad, Opcode::mac, result, a, b);

    Instr multiply = mad;
    multiply.partial = multiply.hw.saturate = false;
    multiply.hw.condition = gen::Condition::none;
    multiply.hw.predicate = gen::Predicate::none;
    const bool is_scalar = mad.hw.exec_size == 1;
    multiply.hw.dst = from_start(gen::Type::f).strided(is_scalar ? 0 : 1);
    const Reg product = program_.add_reg({.bytes = uint16_t(4 * mad.hw.exec_size),
                                          .masked = !mad.hw.no_mask,
                                          .first_lane = mad.hw.channel_offset});
    regs_.push_back({});
    add_binary(multiply, Opcode::mul, product, a, b);
    add_binary(mad, Opcode::add, result, {{multiply.hw.dst, product}}, addend);
  }

  static bool can_feed(const gen::Instruction& in, const Source& addend,
                       const gen::Instruction& mad) {
    const bool is_sum = in.opcode == Opcode::add || in.opcode == Opcode::mac;
    const bool has_same_lanes = in.exec_size == mad.exec_size && in.exec_size > 1 &&
                                in.channel_offset == mad.channel_offset &&
                                in.no_mask == mad.no_mask && in.align16 == mad.align16 &&
                                in.write_mask == mad.write_mask;
    return (in.opcode == Opcode::mul || (is_sum && !addend.hw.negate)) && has_same_lanes &&
           in.dst == from_start(gen::Type::f) && (addend.hw == in.dst || -addend.hw == in.dst) &&
           addend.swizzle == gen::identity_swizzle && is_float(in.src[0].type) && !in.saturate &&
           in.condition == gen::Condition::none && in.predicate == gen::Predicate::none;
  }

  // Leaves the addend in the accumulator, if that takes no further instruction.
  bool accumulate(const Source& addend, const gen::Instruction& mad) {
    if (addend.reg == Reg::none) return false;
    const uint32_t end = regs_[addend.reg].written_before;
    if (regs_[addend.reg].mentions != 2 || end <= block_start_ ||
        !can_feed(program_.code[end - 1].hw, addend, mad))
      return false;
    uint32_t first = end - 1;
    while (program_.code[first].hw.opcode == Opcode::mac &&
           program_.code[first - 1].hw.dst.is(gen::Arf::accumulator))
      --first;
    if (end != here() && !move_down(first, end)) return false;

    Instr& last = program_.code.back();
    last.hw.dst = gen::accumulator(gen::Type::f);
    if (addend.hw.negate) last.hw.src[0] = -last.hw.src[0];
    ++last.first_reg;
    last.def_count = 0;
    return true;
  }

  bool move_down(uint32_t first, uint32_t end) {
    if (end - first >= longest_moved_chain) return false;
    for (uint32_t i = first; i < end; ++i) {
      for (Reg reg : program_.uses(program_.code[i])) {
        if (regs_[reg].written_before > i) return false;
      }
    }
    for (uint32_t i = first; i < end; ++i)
      add(std::exchange(program_.code[i], {.role = Role::define, .first_reg = moved}));
    return true;
  }

  Program& program_;
  const std::vector<Instr> old_;
  PerReg<Usage> regs_;
  uint32_t block_start_ = 0;
};

}  // namespace

bool expand_multiply_adds(Program& program, const Attempt&) {
  if (program.has(isa::Feature::mad_instruction)) return false;
  Expander(program).run();
  return true;
}

}  // namespace genslc::backend

// The joined move has NoMask. That is harmless outside all branches, where a disabled lane will
// never run again, and wherever both moves had NoMask already.

#include <algorithm>
#include <optional>

#include "backend/gen/finish/passes.h"
#include "backend/gen/finish/split_wide.h"
#include "backend/gen/mir/architecture_use.h"
#include "isa/gen/footprint.h"

namespace genslc::backend {
namespace {

using gen::Instruction;

// How far apart two moves may be, in instructions.
constexpr size_t reach = 32;

class MovePairer {
 public:
  explicit MovePairer(Program& program)
      : program_(program), file_(program.file()), lanes_(file_.narrowest_simd()) {}

  bool run() {
    std::vector<Instr>& code = program_.code;
    for (size_t i = 0; i < code.size(); ++i) {
      const Opcode opcode = code[i].hw.opcode;
      if (opcode == Opcode::if_ || code[i].role == Role::loop_begin) ++depth_;
      if (opcode == Opcode::endif || opcode == Opcode::while_) --depth_;
      if (can_be_paired(code[i])) pair_first(std::span(code).subspan(i));
    }
    return std::erase_if(code, [](const Instr& instr) { return !instr.has_code(); }) != 0;
  }

 private:
  unsigned register_of(const gen::Operand& operand) const {
    return operand.byte_offset() / file_.bytes;
  }
  bool is_whole_register(const gen::Operand& operand) const {
    const unsigned start = register_of(operand) * file_.bytes;
    return operand == (operand.is_mrf() ? gen::mrf_at : gen::grf_at)(start, gen::Type::ud);
  }

  bool is_plain_move(const Instruction& in) const {
    const gen::Operand& source = in.src[0];
    return in.opcode == Opcode::mov && in.exec_size == lanes_ && !in.align16 &&
           is_whole_register(in.dst) && in.predicate == gen::Predicate::none &&
           in.condition == gen::Condition::none && source.type == gen::Type::ud &&
           (source.is_immediate() || is_whole_register(source) ||
            (source.is_grf() && !source.indirect && source.region.is_scalar()));
  }

  // A partial move must keep what its disabled lanes held, such as the identity of a subgroup scan.
  bool can_be_paired(const Instr& instr) const {
    return is_plain_move(instr.hw) && (instr.hw.no_mask || (depth_ == 0 && !instr.partial));
  }

  // The source that gives `low` to the first half of the lanes and `high` to the second.
  std::optional<gen::Operand> joined_source(const gen::Operand& low,
                                            const gen::Operand& high) const {
    if (low.is_immediate() || high.is_immediate())
      return low == high ? std::optional(low) : std::nullopt;
    if (low.region != high.region) return std::nullopt;
    const unsigned step = (high.byte_offset() - low.byte_offset()) / 4;
    const auto rows = [&](uint8_t horizontal) {
      return low.with({static_cast<uint8_t>(step), static_cast<uint8_t>(lanes_), horizontal});
    };
    if (!low.region.is_scalar())
      return step == 0 || step == lanes_ ? std::optional(rows(1)) : std::nullopt;
    if (register_of(low) != register_of(high) || step > 4 || step == 3) return std::nullopt;
    return step == 0 ? low : rows(0);
  }

  // Whether the footprint of `operand` reaches into the register of `place`.
  bool touches(const gen::Operand& operand, gen::Footprint footprint,
               const gen::Operand& place) const {
    if (!operand.is_grf() || !place.is_grf()) return false;
    const unsigned start = register_of(place) * file_.bytes;
    return operand.indirect || footprint.overlaps({start, start + file_.bytes});
  }

  // Whether the two can change places.
  bool is_independent(const Instr& move, const Instr& instr) const {
    const ArchitectureUse mrfs = message_register_use(instr, file_);
    const bool is_two_messages = instr.mrf_moved == 2;
    if ((message_register_use(move, file_).writes & (mrfs.reads | mrfs.writes)) != 0 ||
        is_two_messages)
      return false;
    const Instruction& other = instr.hw;
    const gen::Footprint written = gen::destination_footprint(file_, other);
    if (touches(other.dst, written, move.hw.dst) || touches(other.dst, written, move.hw.src[0]))
      return false;
    for (unsigned i = 0; i < source_count(other); ++i) {
      if (touches(other.src[i], gen::source_footprint(file_, other, i), move.hw.dst)) return false;
    }
    return true;
  }

  std::optional<Instruction> joined(const Instr& a, const Instr& b) const {
    const auto [low, high] =
        std::minmax(a.hw, b.hw, [](const Instruction& x, const Instruction& y) {
          return x.dst.byte_offset() < y.dst.byte_offset();
        });
    if (high.dst != low.dst.plus_bytes(file_.bytes) || !is_independent(a, b)) return std::nullopt;
    const std::optional<gen::Operand> source = joined_source(low.src[0], high.src[0]);
    return source ? std::optional(gen::mov(2 * lanes_, low.dst, *source).unmasked()) : std::nullopt;
  }

  // The pair goes where the first move was if the second can come up that far. Otherwise the first
  // goes down.
  void pair_first(std::span<Instr> code) const {
    for (size_t i = 1; i < std::min(reach, code.size()); ++i) {
      // A send whose descriptor is in a register does not say what it reads.
      if (code[i].is_control_flow() || code[i].hw.descriptor_in_register) break;
      if (!can_be_paired(code[i])) continue;
      const std::optional<Instruction> pair = joined(code[0], code[i]);
      if (!pair || must_split(*pair, program_.target())) continue;
      const auto can_pass = [&](const Instr& move) {
        return std::ranges::all_of(code.subspan(1, i - 1),
                                   [&](const Instr& other) { return is_independent(move, other); });
      };
      const bool comes_up = can_pass(code[i]);
      if (!comes_up && !can_pass(code[0])) continue;
      code[comes_up ? 0 : i].hw = *pair;
      code[comes_up ? i : 0] = {.role = Role::release};
      return;
    }
  }

  Program& program_;
  const isa::RegisterFile& file_;
  unsigned lanes_;  // Of a move of one register.
  int depth_ = 0;
};

}  // namespace

bool pair_moves(Program& program, const Attempt&) { return MovePairer(program).run(); }

}  // namespace genslc::backend

// The joined move has NoMask. That is harmless outside all branches, where a disabled channel will
// never run again, and wherever both moves had NoMask already.

#include "backend/gen/pair_moves.h"

#include <algorithm>

#include "backend/gen/legalise.h"
#include "isa/gen/footprint.h"

namespace genslc::backend {
namespace {

using gen::Instruction;

constexpr size_t reach = 32;

bool is_plain_move(const Instruction& in) {
  const gen::Operand& source = in.src[0];
  const bool is_whole_register = source == gen::grf(source.reg, gen::Type::ud);
  gen::Operand whole = gen::grf(in.dst.reg, gen::Type::ud);
  if (in.dst.is_mrf()) whole.file = gen::File::mrf;
  return in.opcode == Opcode::mov && in.exec_size == 8 && !in.align16 && in.dst == whole &&
         in.predicate == gen::Predicate::none && in.condition == gen::Condition::none &&
         source.type == gen::Type::ud &&
         (source.is_immediate() || is_whole_register ||
          (source.is_grf() && !source.indirect && source.region.is_scalar()));
}

// A partial move keeps what its disabled channels held, as a subgroup scan keeps its identity.
bool can_be_paired(const Allocation::Step& step, bool is_outside_branches) {
  return is_plain_move(step.hw) && (step.hw.no_mask || (is_outside_branches && !step.partial));
}

// The source that gives `low` to the first eight channels and `high` to the rest.
std::optional<gen::Operand> joined_source(const gen::Operand& low, const gen::Operand& high) {
  if (low.is_immediate() || high.is_immediate())
    return low == high ? std::optional(low) : std::nullopt;
  if (low.region != high.region) return std::nullopt;
  const unsigned step = (high.byte_offset() - low.byte_offset()) / 4;
  if (!low.region.is_scalar()) {
    return step == 0 || step == 8 ? std::optional(low.with({static_cast<uint8_t>(step), 8, 1}))
                                  : std::nullopt;
  }
  if (low.reg != high.reg || step > 4 || step == 3) return std::nullopt;
  return step == 0 ? low : low.with({static_cast<uint8_t>(step), 8, 0});
}

bool covers(const gen::Operand& operand, gen::Footprint footprint, const gen::Operand& place) {
  if (!operand.is_grf() || !place.is_grf()) return false;
  return operand.indirect ||
         (footprint.first_register() <= place.reg && place.reg < footprint.end_register());
}

// Whether the two can change places.
bool is_independent(const Instruction& move, const Instruction& other) {
  const ArchitectureUse seats = message_register_use(other);
  if ((message_register_use(move).writes & (seats.reads | seats.writes)) != 0 ||
      is_wide_math(other))
    return false;
  const gen::Footprint written = gen::destination_footprint(other);
  if (covers(other.dst, written, move.dst) || covers(other.dst, written, move.src[0])) return false;
  for (unsigned i = 0; i < source_count(other); ++i) {
    if (covers(other.src[i], gen::source_footprint(other, i), move.dst)) return false;
  }
  return true;
}

std::optional<Instruction> joined(const Instruction& a, const Instruction& b) {
  const auto [low, high] = std::minmax(
      a, b, [](const Instruction& x, const Instruction& y) { return x.dst.reg < y.dst.reg; });
  if (high.dst.file != low.dst.file || high.dst.reg != low.dst.reg + 1 || !is_independent(a, b))
    return std::nullopt;
  const std::optional<gen::Operand> source = joined_source(low.src[0], high.src[0]);
  return source ? std::optional(gen::mov(16, low.dst, *source).unmasked()) : std::nullopt;
}

// The pair goes where the first move was if the second can come up that far, and otherwise down.
void pair_first(std::span<Allocation::Step> steps, bool is_outside_branches,
                const isa::Target& target) {
  const Instruction& first = steps[0].hw;
  for (size_t i = 1; i < std::min(reach, steps.size()); ++i) {
    const Instruction& second = steps[i].hw;
    // A message whose descriptor is in a register does not say what it reads.
    if (steps[i].role >= Role::loop_begin || is_branch(second.opcode) ||
        second.descriptor_in_register)
      break;
    if (!can_be_paired(steps[i], is_outside_branches)) continue;
    const std::optional<Instruction> pair = joined(first, second);
    if (!pair || must_split(*pair, target)) continue;
    const auto can_pass = [&](const Instruction& move) {
      return std::ranges::all_of(steps.subspan(1, i - 1), [&](const Allocation::Step& step) {
        return is_independent(move, step.hw);
      });
    };
    const bool comes_up = can_pass(second);
    if (!comes_up && !can_pass(first)) continue;
    steps[comes_up ? 0 : i].hw = *pair;
    steps[comes_up ? i : 0] = {{}, Role::release};
    return;
  }
}

}  // namespace

void pair_moves(Allocation& allocation, const isa::Target& target) {
  const std::span<Allocation::Step> steps = allocation.steps;
  int depth = 0;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Instruction& in = steps[i].hw;
    if (in.opcode == Opcode::if_ || steps[i].role == Role::loop_begin) ++depth;
    if (in.opcode == Opcode::endif || in.opcode == Opcode::while_) --depth;
    if (can_be_paired(steps[i], depth == 0)) pair_first(steps.subspan(i), depth == 0, target);
  }
  std::erase_if(allocation.steps,
                [](const Allocation::Step& step) { return step.role == Role::release; });
}

}  // namespace genslc::backend

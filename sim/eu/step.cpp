#include "sim/eu/step.h"

#include <optional>

#include "sim/eu/register_file.h"

namespace genslc::sim {
namespace {

using gen::Arf;
using gen::Opcode;
using gen::Operand;
using gen::Type;
using isa::Encoding;
using isa::Feature;

struct Range {
  unsigned begin, end;
};

// Returns where an operand's register starts, and where the storage for its file ends.
std::optional<Range> storage_of(const isa::Target& target, const Operand& operand) {
  const isa::RegisterFile& file = target.registers;
  const unsigned start = operand.reg(file.bytes) * file.bytes;
  if (operand.is_mrf())
    return Range{offset::message + start, offset::message + file.message_registers * file.bytes};
  if (operand.is_grf()) return Range{start, file.total_bytes()};
  const unsigned index = operand.arf_index();
  switch (operand.arf_kind()) {
    case Arf::address: return Range{offset::address, offset::accumulator};
    case Arf::accumulator:
      return Range{offset::accumulator + index * file.bytes, offset::accumulator + 2 * file.bytes};
    case Arf::flag: return Range{offset::flags + index * 4, offset::channel_enable};
    case Arf::channel_enable: return Range{offset::channel_enable, offset::channel_enable + 4};
    case Arf::state: return Range{offset::state, offset::control};
    case Arf::control: return Range{offset::control, offset::notification};
    case Arf::notification: return Range{offset::notification, offset::timestamp};
    case Arf::timestamp: return Range{offset::timestamp, offset::message};
    default: return std::nullopt;
  }
}

class Preparer {
 public:
  Preparer(const isa::Target& target, Step& step)
      : target_(target), step_(step), in_(step.instruction) {}

  void prepare_arithmetic() {
    if (!in_.dst.is_null()) {
      step_.dst = locate(in_.dst, [&](unsigned lane) {
        return lane * in_.dst.region.horizontal + (in_.halves_four_apart && lane >= 8 ? 24 : 0);
      });
    }
    step_.dst.operand = in_.dst;

    if (in_.opcode == Opcode::pln || in_.opcode == Opcode::line) {
      add_plane_sources();
    } else {
      for (unsigned i = 0; i < source_count(in_); ++i) add_source(i);
    }
    if (implies_accumulator(in_) && in_.dst.subreg(target_.registers.bytes) != 0)
      step_.problem = "R13: the destination does not line up with the implicit accumulator";
    if (target_.has(Encoding::accumulator_by_offset) && in_.channel_offset % 16 == 8 &&
        in_.dst.type == Type::f)
      step_.implicit_accumulator = target_.registers.bytes;
    if (in_.opcode == Opcode::mac || in_.opcode == Opcode::mach)
      add(gen::arf(Arf::accumulator, in_.dst.type, step_.implicit_accumulator != 0 ? 1 : 0),
          [](unsigned lane) { return lane; });
    step_.negate_inverts = is_logic(in_.opcode) && target_.has(Feature::logic_negate);
    adapt_to_target();
    classify();
  }

 private:
  static void narrow(Access& access, Type type) {
    access.operand.type = type;
    if (access.shape == Access::Shape::contiguous) access.shape = Access::Shape::scattered;
  }

  void adapt_to_target() {
    if (accumulates(in_.opcode) && !target_.has(Encoding::accumulator_control) &&
        !in_.dst.is(Arf::accumulator))
      step_.instruction.write_accumulator = true;
    step_.defines_one_bit = !target_.has(Feature::whole_compare_result);
    if (in_.src[0].is(Arf::channel_enable) && !target_.has(Feature::readable_channel_enable))
      step_.problem = "F9: this target's ce0 cannot be read";
    if (in_.opcode == Opcode::f16to32) narrow(step_.sources[0], Type::hf);
    if (in_.opcode == Opcode::f32to16) {
      step_.clears_upper_word = size_of(in_.dst.type) == 4 && !in_.dst.is_null();
      narrow(step_.dst, Type::hf);
    }
    if (in_.opcode != Opcode::mul && in_.opcode != Opcode::mach) return;
    if (is_float(in_.src[0].type) || is_float(in_.src[1].type)) return;
    if (target_.has(Encoding::multiply_high_by_word)) return;
    // From here on, the second source is the factor whose low word `mul` reads.
    if (!target_.has(Encoding::multiply_word_second)) std::swap(step_.sources[0], step_.sources[1]);
    if (in_.opcode == Opcode::mul && size_of(step_.sources[1].operand.type) == 4) {
      if (step_.sources[1].operand.has_modifier())
        step_.problem = "R12: a factor that is cut to 16 bits has a modifier";
      narrow(step_.sources[1], Type::uw);
    }
  }

  Access locate(const Operand& operand, auto element_of) {
    Access access{.operand = operand, .shape = Access::Shape::immediate};
    if (operand.is_immediate()) return access;
    const std::optional<Range> storage = storage_of(target_, operand);
    if (!storage) {
      step_.problem = "this architecture register is not supported";
      return {};
    }
    const unsigned size = size_of(operand.type);
    const unsigned start =
        operand.indirect ? 0 : storage->begin + operand.subreg(target_.registers.bytes);
    bool scalar = !operand.indirect, contiguous = !operand.indirect;
    for (unsigned lane = 0; lane < in_.exec_size; ++lane) {
      const unsigned at = access.offsets[lane] = start + element_of(lane) * size;
      if (at + size > storage->end)
        step_.problem = "R1: an operand passes the end of its registers";
      scalar &= at == access.offsets[0];
      contiguous &= at == access.offsets[0] + lane * size;
    }
    access.shape = contiguous ? Access::Shape::contiguous
                   : scalar   ? Access::Shape::scalar
                              : Access::Shape::scattered;
    step_.has_indirect |= operand.indirect;
    step_.reads_thread_state |= operand.is(Arf::channel_enable) || operand.is(Arf::timestamp);
    return access;
  }

  void add(const Operand& operand, auto element_of) {
    step_.sources[step_.source_count++] = locate(operand, element_of);
  }

  void add_source(unsigned index) {
    const gen::Region region = in_.src[index].region;
    add(in_.src[index], [&](unsigned lane) -> unsigned {
      if (in_.align16 && region != gen::scalar_region)
        return lane / 4 * std::min<unsigned>(region.vertical, 4) +
               gen::swizzled(in_.swizzle[index], lane);
      if (region.vertical == gen::Region::address_per_row)
        return lane % region.width * region.horizontal;
      return region.element_of(lane);
    });
  }

  // p * x + q * y + r, where p, q and r are elements 0, 1 and 3 of src0. `line` has no y.
  void add_plane_sources() {
    const auto add_coefficient = [&](unsigned element) {
      add(in_.src[0], [=](unsigned) { return element; });
    };
    add_coefficient(0);
    if (in_.opcode == Opcode::line) {
      add_source(1);
    } else {
      add(in_.src[1], [](unsigned lane) { return lane / 8 * 16 + lane % 8; });
      add_coefficient(1);
      add(in_.src[1], [](unsigned lane) { return lane / 8 * 16 + lane % 8 + 8; });
    }
    add_coefficient(3);
  }

  void classify() {
    bool unchanged = !in_.saturate;
    for (unsigned i = 0; i < source_count(in_); ++i) {
      const Type type = in_.opcode == Opcode::f16to32 ? Type::hf : in_.src[i].type;
      const Domain domain = type == Type::df   ? Domain::double_
                            : is_float(type)   ? Domain::single
                            : type == Type::uq ? Domain::unsigned_quadword
                                               : Domain::integer;
      step_.domain = std::max(step_.domain, domain);
      unchanged &= !in_.src[i].has_modifier() && type == in_.dst.type;
    }
    // The sum is rounded only once, to a half.
    if (in_.opcode == Opcode::mad && in_.dst.type == Type::hf) step_.domain = Domain::double_;
    step_.is_raw_copy = unchanged && in_.condition == gen::Condition::none &&
                        (in_.opcode == Opcode::mov || in_.opcode == Opcode::sel);
    if (step_.is_raw_copy && is_float(in_.dst.type) && !in_.write_accumulator) copy_as_integers();
  }

  void copy_as_integers() {
    const Type type = in_.dst.type == Type::f    ? Type::ud
                      : in_.dst.type == Type::hf ? Type::uw
                                                 : Type::q;
    step_.domain = Domain::integer;
    step_.dst.operand.type = type;
    for (Access& source : step_.sources) source.operand.type = type;
  }

  const isa::Target& target_;
  Step& step_;
  const gen::Instruction& in_;
};

}  // namespace

Step prepare(const isa::Target& target, const gen::Instruction& instruction) {
  Step step{.instruction = instruction, .lanes = low_bits(instruction.exec_size)};
  if (instruction.opcode == Opcode::illegal) step.problem = "the instruction is illegal";
  if (instruction.channel_offset + instruction.exec_size > max_lanes)
    step.problem = "F1: the instruction's lanes pass lane 31";
  if (instruction.align16) step.lanes &= instruction.write_mask * 0x11111111u;
  if (target.has(Feature::early_float64) && !is_send(instruction.opcode) &&
      (instruction.dst.type == Type::df || instruction.src[0].type == Type::df))
    step.problem = "doubles are not supported on this target";
  if (is_arithmetic(instruction.opcode)) Preparer(target, step).prepare_arithmetic();
  return step;
}

}  // namespace genslc::sim

// A message register cannot be read, so only a value that nothing but messages need can go without
// a copy. It is computed in its seat if no other message uses that in the meantime, and otherwise,
// if it takes one instruction, computed just before each of its messages instead.
//
// This runs ahead of the scheduler, which then treats the seats as it does the flags. Messages take
// the seats that have rested longest, so that they can overlap.

#include "backend/gen/allocate/message_registers.h"

#include <algorithm>
#include <utility>

#include "backend/gen/allocate/lifetimes.h"
#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using isa::Encoding;
using isa::Feature;

constexpr unsigned color_channels = 4;

// One register of a payload, or two.
struct Part {
  Reg reg;
  uint8_t offset;
  uint8_t registers;
  bool is_interleaved = false;  // Its second register is four on from its first.

  uint32_t seats(unsigned base) const {
    return (is_interleaved ? 0b10001U : (1U << registers) - 1) << (base + offset);
  }
};

class Seater {
 public:
  Seater(Program& program, const isa::Target& target)
      : program_(program),
        target_(target),
        lifetimes_(find_lifetimes(program)),
        old_(std::exchange(program.code, {})),
        regs_(program.regs.size()) {}

  void run() {
    survey();
    std::vector<uint8_t> bases(old_.size());
    for (const Part& part : parts_of(old_.back())) note_wish(part);
    for (uint32_t i = 0; i < old_.size(); ++i) {
      if (is_message(old_[i])) bases[i] = choose_seats(i);
    }
    program_.code.reserve(old_.size() + 16);
    for (uint32_t i = 0; i < old_.size(); ++i) {
      const Instr& instr = old_[i];
      program_.location = instr.location;
      if (instr.is_send())
        add_send(instr, bases[i]);
      else if (is_message(instr))
        add_math(instr, bases[i]);
      else
        add_other(instr);
    }
  }

 private:
  enum class Way : uint8_t { copied, seated, repeated };
  struct Usage {
    uint32_t writes = 0, last_write = 0;
    uint32_t sends = 0, last_send = 0;
    bool needs_grf = false;
    Way way = Way::copied;
    Part seat{};  // With its offset from m0.
  };
  struct Place {
    uint32_t block;
    bool is_in_loop;
  };

  bool is_message(const Instr& instr) const {
    return instr.is_send() ||
           (instr.hw.opcode == Opcode::math && !target_.has(Feature::math_instruction));
  }

  // The send itself copies the header to its seat.
  bool moves_header(const Instr& send) const {
    return target_.has(Encoding::implied_move) && send.leading_uses != 0 &&
           program_.regs[program_.uses(send)[0]].registers() == 1;
  }

  void survey() {
    uint32_t block = 0, loops = 0;
    places_.reserve(old_.size());
    for (uint32_t i = 0; i < old_.size(); ++i) {
      const Instr& instr = old_[i];
      places_.push_back({block, loops != 0});
      const bool can_write_seat = is_arithmetic(instr.hw.opcode) &&
                                  instr.hw.opcode != Opcode::math &&
                                  instr.role != Role::indirect_move;
      for (Reg reg : program_.defs(instr)) {
        ++regs_[reg].writes;
        regs_[reg].last_write = i;
        regs_[reg].needs_grf |= !can_write_seat && instr.role != Role::define;
      }
      for (unsigned k = 0; Reg reg : program_.uses(instr)) {
        const bool is_sent =
            instr.is_send() && k < instr.payload_count() && (k != 0 || !moves_header(instr));
        regs_[reg].needs_grf |= !is_sent || program_.regs[reg].is_fixed();
        regs_[reg].sends += is_sent ? 1 : 0;
        regs_[reg].last_send = i;
        ++k;
      }
      block += instr.ends_block() ? 1 : 0;
      loops +=
          (instr.role == Role::loop_begin ? 1 : 0) - (instr.hw.opcode == Opcode::while_ ? 1 : 0);
    }
  }

  // Those that the code must write.
  std::vector<Part> parts_of(const Instr& send) const {
    std::vector<Part> parts;
    if (!send.is_send()) return parts;
    const std::span<const Reg> payload = program_.uses(send).first(send.payload_count());
    for (unsigned k = 0, offset = 0; k < payload.size(); ++k) {
      const unsigned registers = program_.regs[payload[k]].registers();
      const unsigned channel = k - send.leading_uses;
      const bool is_interleaved = send.interleaves_colors && channel < color_channels;
      const Part part{payload[k], uint8_t(offset - (is_interleaved ? channel : 0)),
                      uint8_t(registers), is_interleaved};
      if (regs_[part.reg].writes != 0 || program_.regs[part.reg].is_fixed()) {
        if (k != 0 || !moves_header(send)) parts.push_back(part);
      }
      offset += registers;
    }
    return parts;
  }

  unsigned length_of(const Instr& message) const {
    if (message.is_send()) return message.hw.message.length();
    return source_count(message.hw) * std::max(message.hw.exec_size / 8, 1);
  }

  bool can_sit(Reg reg) const {
    const Usage& usage = regs_[reg];
    return !usage.needs_grf && usage.sends == 1 && lifetimes_[reg].end == usage.last_send;
  }

  bool can_repeat(Reg reg) const {
    const Usage& usage = regs_[reg];
    if (usage.needs_grf || usage.writes != 1) return false;
    const Instr& write = old_[usage.last_write];
    const ArchitectureUse architecture = architecture_use(write.hw);
    if (write.role != Role::ordinary || (architecture.reads | architecture.writes) != 0)
      return false;
    const bool is_near = places_[usage.last_write].block == places_[usage.last_send].block;
    if (places_[usage.last_write].is_in_loop && !is_near) return false;
    return std::ranges::all_of(program_.uses(write), [&](Reg source) {
      return regs_[source].writes == 0 || regs_[source].last_write < usage.last_write;
    });
  }

  bool is_vacant(uint32_t seats, uint32_t since) const {
    for (; seats != 0; seats &= seats - 1) {
      if (free_from_[std::countr_zero(seats)] > since) return false;
    }
    return true;
  }

  // The last message goes at the top, and earlier ones keep off what it would like to hold there.
  void note_wish(const Part& part) {
    if (!can_sit(part.reg)) return;
    wishes_.push_back(
        {part.reg, part.seats(target_.registers.message_registers - length_of(old_.back()))});
  }

  uint64_t cost_from(unsigned base, uint32_t position, std::span<const Part> parts) const {
    const auto cost_of_missing = [&](Reg reg) { return can_repeat(reg) ? 1 : 8; };
    const unsigned length = length_of(old_[position]);
    uint64_t cost = 0;
    for (const Part& part : parts) {
      if (can_sit(part.reg) && !is_vacant(part.seats(base), lifetimes_[part.reg].start))
        cost += cost_of_missing(part.reg);
    }
    for (const auto& [reg, seats] : wishes_) {
      const Interval lifetime = lifetimes_[reg];
      if ((seats >> base & ((1U << length) - 1)) != 0 && lifetime.start < position &&
          position < lifetime.end && is_vacant(seats, lifetime.start))
        cost += cost_of_missing(reg);
    }
    return cost << 32 | std::ranges::max(std::span(free_from_).subspan(base, length));
  }

  unsigned choose_seats(uint32_t position) {
    const std::vector<Part> parts = parts_of(old_[position]);
    const unsigned length = length_of(old_[position]);
    unsigned best = 0;
    uint64_t least = ~uint64_t{0};
    for (unsigned base = 0; base + length <= target_.registers.message_registers; ++base) {
      const uint64_t cost = cost_from(base, position, parts);
      if (cost < std::exchange(least, std::min(least, cost))) best = base;
    }
    for (const Part& part : parts) {
      Usage& usage = regs_[part.reg];
      if (can_sit(part.reg) && is_vacant(part.seats(best), lifetimes_[part.reg].start)) {
        usage.way = Way::seated;
        usage.seat = part;
        usage.seat.offset += best;
      } else if (can_repeat(part.reg)) {
        usage.way = Way::repeated;
      }
    }
    std::ranges::fill(std::span(free_from_).subspan(best, length), position + 1);
    return best;
  }

  void add_writing_seat(Instr instr, const Part& seat) {
    gen::Operand& dst = instr.hw.dst;
    const bool is_wide =
        instr.hw.exec_size * dst.region.horizontal * size_of(dst.type) > register_bytes;
    dst.file = gen::File::mrf;
    dst.reg = seat.offset + dst.reg * (seat.is_interleaved ? color_channels : 1);
    instr.hw.halves_four_apart = seat.is_interleaved && is_wide;
    instr.role = Role::ordinary;
    instr.first_reg += instr.def_count;
    instr.def_count = 0;
    program_.code.push_back(instr);
  }

  void add_other(const Instr& instr) {
    const Usage* usage = instr.def_count == 1 ? &regs_[program_.defs(instr)[0]] : nullptr;
    if (usage == nullptr || usage->way == Way::copied)
      program_.code.push_back(instr);
    else if (usage->way == Way::seated && instr.has_code())
      add_writing_seat(instr, usage->seat);
  }

  void add_copy(const Part& seat) {
    for (unsigned first = 0; first < seat.registers; first += 2) {
      const gen::Operand whole = gen::grf(first, gen::Type::ud);
      const Instr copy{
          .hw = gen::mov(8 * std::min(seat.registers - first, 2U), whole, whole).unmasked(),
          .virtual_sources = 1};
      add_writing_seat(program_.make(copy, {}, {&seat.reg, 1}), seat);
    }
  }

  void add_send(Instr send, unsigned base) {
    for (Part part : parts_of(send)) {
      part.offset += base;
      const Usage& usage = regs_[part.reg];
      if (usage.way == Way::copied) add_copy(part);
      if (usage.way == Way::repeated) add_writing_seat(old_[usage.last_write], part);
    }
    const std::vector<Reg> defs(program_.defs(send).begin(), program_.defs(send).end());
    std::vector<Reg> uses;
    const bool has_move = moves_header(send);
    if (has_move) uses.push_back(program_.uses(send).front());
    if (send.hw.descriptor_in_register) uses.push_back(program_.uses(send).back());
    if (!defs.empty()) send.hw.dst = gen::grf(0, gen::Type::ud);
    send.hw.src[0] = gen::mrf(base, gen::Type::ud);
    if (has_move) send.hw.src[1] = gen::grf(0, gen::Type::ud);
    send.virtual_sources = has_move ? 0b10 : 0;
    send.is_seated = true;
    program_.code.push_back(program_.make(send, defs, uses));
  }

  // The send moves the first operand, and a `mov` the second.
  void add_math(Instr math, unsigned base) {
    gen::Instruction& hw = math.hw;
    const std::vector<Reg> refs(program_.refs(math).begin(), program_.refs(math).end());
    const unsigned first = is_integer_division(hw.function) ? 1 : 0;
    const auto use_of = [&](unsigned index) {
      return std::span(refs).subspan(1 + (index & math.virtual_sources),
                                     math.virtual_sources >> index & 1);
    };
    if (source_count(hw) == 2) {
      const unsigned second = 1 - first;
      Instr move{
          .hw = gen::mov(hw.exec_size, gen::mrf(base + 1, hw.dst.type), hw.src[second]).unmasked(),
          .virtual_sources = uint8_t(use_of(second).size())};
      if (hw.align16) move.hw = move.hw.in_align16(hw.write_mask, hw.swizzle[second]);
      program_.code.push_back(program_.make(move, {}, use_of(second)));
    }
    hw.message =
        gen::MathMessage{hw.function, hw.dst.type == gen::Type::d, hw.saturate}.encode(target_);
    hw.opcode = Opcode::send;
    hw.function = gen::MathFunction::none;
    hw.saturate = false;
    hw.src[1] = hw.src[first];
    hw.swizzle[1] = hw.swizzle[first];
    hw.src[0] = gen::mrf(base, gen::Type::ud);
    hw.swizzle[0] = gen::identity_swizzle;
    const std::span<const Reg> moved = use_of(first);
    math.virtual_sources = 0b10;
    math.is_seated = true;
    program_.code.push_back(program_.make(math, std::span(refs).first(1), moved));
  }

  Program& program_;
  const isa::Target& target_;
  const PerReg<Interval> lifetimes_;
  const std::vector<Instr> old_;
  PerReg<Usage> regs_;
  std::vector<Place> places_;
  std::vector<std::pair<Reg, uint32_t>> wishes_;
  std::array<uint32_t, ArchitectureUse::message_registers> free_from_{};
};

}  // namespace

void seat_messages(Program& program, const isa::Target& target) { Seater(program, target).run(); }

}  // namespace genslc::backend

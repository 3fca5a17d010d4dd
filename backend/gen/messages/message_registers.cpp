// Up to Sandy Bridge a payload must be in message registers (MRFs), which only a send can read. So
// a value can do without a copy only if sends are its only readers. Such a value is computed
// directly in its MRF if no other send uses that MRF in the meantime. Failing that, if it takes one
// instruction, that instruction is repeated just before each of its sends.
//
// This runs before the scheduler, which then treats the MRFs as it does the flags. Among equally
// good choices a send takes the MRFs that were used longest ago, so that sends can overlap.

#include <algorithm>
#include <utility>

#include "backend/gen/messages/passes.h"
#include "backend/gen/messages/shapes.h"
#include "backend/gen/mir/architecture_use.h"

namespace genslc::backend {
namespace {

constexpr unsigned color_channels = 4;

// One virtual register of a payload.
struct Part {
  Reg reg;
  uint8_t offset;  // In registers.
  uint8_t registers;
  bool is_interleaved = false;  // Its second register is four after its first.

  // As bits, for a payload that starts at MRF `base`.
  uint32_t mrfs(unsigned base) const {
    return (is_interleaved ? 0b10001U : (1U << registers) - 1) << (base + offset);
  }
};

class MrfAssigner {
 public:
  explicit MrfAssigner(Program& program)
      : program_(program),
        file_(program.file()),
        live_ranges_(find_live_ranges(program)),
        old_(std::exchange(program.code, {})),
        regs_(program.regs.size()) {}

  void run() {
    count_mentions();
    std::vector<uint8_t> bases(old_.size());
    for (const Part& part : parts_of(old_.back())) note_final_part(part);
    for (uint32_t i = 0; i < old_.size(); ++i) {
      if (is_message(old_[i])) bases[i] = choose_base(i);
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
  // How a value gets into its MRF.
  enum class Way : uint8_t { copied, direct, repeated };
  struct Usage {
    uint32_t writes = 0, last_write = 0;
    uint32_t sends = 0, last_send = 0;
    bool needs_grf = false;
    Way way = Way::copied;
    Part place{};  // Of a direct value, with its offset from m0.
  };
  struct Position {
    uint32_t block;
    bool is_in_loop;
  };

  bool is_message(const Instr& instr) const {
    return instr.is_send() ||
           (instr.hw.opcode == Opcode::math && !program_.has(isa::Feature::math_instruction));
  }

  // Whether the send itself can copy its header to the first MRF.
  bool moves_header(const Instr& send) const {
    return program_.has(isa::Encoding::implied_move) && send.header_uses != 0 &&
           program_.registers_in(program_.uses(send)[0]) == 1;
  }

  void count_mentions() {
    uint32_t block = 0, loops = 0;
    positions_.reserve(old_.size());
    for (uint32_t i = 0; i < old_.size(); ++i) {
      const Instr& instr = old_[i];
      positions_.push_back({block, loops != 0});
      const bool can_write_mrf = is_arithmetic(instr.hw.opcode) &&
                                 instr.hw.opcode != Opcode::math &&
                                 instr.role != Role::indirect_move;
      for (Reg reg : program_.defs(instr)) {
        ++regs_[reg].writes;
        regs_[reg].last_write = i;
        regs_[reg].needs_grf |= !can_write_mrf && instr.role != Role::define;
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

  // The parts that the code must write: not padding, nor a header that the send moves.
  std::vector<Part> parts_of(const Instr& send) const {
    std::vector<Part> parts;
    if (!send.is_send()) return parts;
    const std::span<const Reg> payload = program_.payload(send);
    const bool interleaves = interleaves_colors(program_, send);
    for (unsigned k = 0, offset = 0; k < payload.size(); ++k) {
      const unsigned registers = program_.registers_in(payload[k]);
      const unsigned channel = k - send.header_uses;
      const bool is_interleaved = interleaves && channel < color_channels;
      const Part part{payload[k], uint8_t(offset - (is_interleaved ? channel : 0)),
                      uint8_t(registers), is_interleaved};
      if (regs_[part.reg].writes != 0 || program_.regs[part.reg].is_fixed()) {
        if (k != 0 || !moves_header(send)) parts.push_back(part);
      }
      offset += registers;
    }
    return parts;
  }

  unsigned registers_per_operand(const Instr& math) const {
    return file_.registers_for(4 * math.hw.exec_size);
  }
  unsigned length_of(const Instr& message) const {
    if (message.is_send()) return program_.registers_in(program_.payload(message));
    return source_count(message.hw) * registers_per_operand(message);
  }

  bool can_be_direct(Reg reg) const {
    const Usage& usage = regs_[reg];
    return !usage.needs_grf && usage.sends == 1 && live_ranges_[reg].end == usage.last_send;
  }

  bool can_repeat(Reg reg) const {
    const Usage& usage = regs_[reg];
    if (usage.needs_grf || usage.writes != 1) return false;
    const Instr& write = old_[usage.last_write];
    if (write.role != Role::ordinary || !architecture_use(write, file_).is_none()) return false;
    const bool is_near = positions_[usage.last_write].block == positions_[usage.last_send].block;
    if (positions_[usage.last_write].is_in_loop && !is_near) return false;
    return std::ranges::all_of(program_.uses(write), [&](Reg source) {
      return regs_[source].writes == 0 || regs_[source].last_write < usage.last_write;
    });
  }

  bool are_free(uint32_t mrfs, uint32_t since) const {
    for (; mrfs != 0; mrfs &= mrfs - 1) {
      if (free_from_[std::countr_zero(mrfs)] > since) return false;
    }
    return true;
  }

  // The final send is expected in the highest MRFs. Earlier sends avoid those while its values
  // could be waiting in them.
  void note_final_part(const Part& part) {
    if (can_be_direct(part.reg))
      final_parts_.emplace_back(part.reg,
                                part.mrfs(file_.message_registers - length_of(old_.back())));
  }

  // The upper half counts the values that could not be direct. The lower half breaks ties.
  uint64_t cost_of(unsigned base, uint32_t position, std::span<const Part> parts) const {
    const auto cost_if_not_direct = [&](Reg reg) { return can_repeat(reg) ? 1 : 8; };
    const unsigned length = length_of(old_[position]);
    uint64_t cost = 0;
    for (const Part& part : parts) {
      if (can_be_direct(part.reg) && !are_free(part.mrfs(base), live_ranges_[part.reg].start))
        cost += cost_if_not_direct(part.reg);
    }
    for (const auto& [reg, mrfs] : final_parts_) {
      const LiveRange range = live_ranges_[reg];
      if ((mrfs >> base & ((1U << length) - 1)) != 0 && range.start < position &&
          position < range.end && are_free(mrfs, range.start))
        cost += cost_if_not_direct(reg);
    }
    return cost << 32 | std::ranges::max(std::span(free_from_).subspan(base, length));
  }

  unsigned choose_base(uint32_t position) {
    const std::vector<Part> parts = parts_of(old_[position]);
    const unsigned length = length_of(old_[position]);
    unsigned best = 0;
    uint64_t least = ~uint64_t{0};
    for (unsigned base = 0; base + length <= file_.message_registers; ++base) {
      const uint64_t cost = cost_of(base, position, parts);
      if (cost < std::exchange(least, std::min(least, cost))) best = base;
    }
    for (const Part& part : parts) {
      Usage& usage = regs_[part.reg];
      if (can_be_direct(part.reg) && are_free(part.mrfs(best), live_ranges_[part.reg].start)) {
        usage.way = Way::direct;
        usage.place = part;
        usage.place.offset += best;
      } else if (can_repeat(part.reg)) {
        usage.way = Way::repeated;
      }
    }
    std::ranges::fill(std::span(free_from_).subspan(best, length), position + 1);
    return best;
  }

  gen::Operand mrf(unsigned number, gen::Type type = gen::Type::ud) const {
    return gen::mrf_at(number * file_.bytes, type);
  }

  // Adds the instruction with the part's MRFs in place of its virtual destination.
  void add_writing_mrf(Instr instr, const Part& place) {
    gen::Operand& dst = instr.hw.dst;
    const unsigned skipped = place.is_interleaved ? dst.byte_offset() / file_.bytes : 0;
    instr.hw.halves_four_apart = place.is_interleaved && writes_two_registers(instr.hw, file_);
    dst.file = gen::File::mrf;
    dst = dst.plus_bytes((place.offset + skipped * (color_channels - 1)) * file_.bytes);
    instr.role = Role::ordinary;
    instr.first_reg += instr.def_count;
    instr.def_count = 0;
    program_.code.push_back(instr);
  }

  void add_other(const Instr& instr) {
    const Usage* usage = instr.def_count == 1 ? &regs_[program_.defs(instr)[0]] : nullptr;
    if (usage == nullptr || usage->way == Way::copied)
      program_.code.push_back(instr);
    else if (usage->way == Way::direct && instr.has_code())
      add_writing_mrf(instr, usage->place);
  }

  void add_copy(const Part& part) {
    for (unsigned first = 0; first < part.registers; first += 2) {
      const Operand source = whole(part.reg).plus_bytes(first * file_.bytes);
      const unsigned lanes = file_.narrowest_simd() * std::min(part.registers - first, 2U);
      add_writing_mrf(program_.make_alu({unmasked(Opcode::mov, lanes)}, source.hw, {source}), part);
    }
  }

  void add_send(Instr send, unsigned base) {
    for (Part part : parts_of(send)) {
      part.offset += base;
      const Usage& usage = regs_[part.reg];
      if (usage.way == Way::copied) add_copy(part);
      if (usage.way == Way::repeated) add_writing_mrf(old_[usage.last_write], part);
    }
    const std::vector<Reg> defs(program_.defs(send).begin(), program_.defs(send).end());
    std::vector<Reg> uses;
    const Reg descriptor_offset = program_.source(send, 2).reg;
    send.mrf_length = length_of(send);
    send.hw.src[0] = mrf(base);
    if (moves_header(send)) {
      uses.push_back(program_.uses(send).front());
      send.hw.src[1] = from_start();
      send.virtual_sources |= 0b10;
      send.mrf_moved = 1;
    }
    if (descriptor_offset != Reg::none) uses.push_back(descriptor_offset);
    program_.code.push_back(program_.make(send, defs, uses));
  }

  // The send moves the message's first operand, and a `mov` the second.
  void add_math(Instr math, unsigned base) {
    gen::Instruction& hw = math.hw;
    const unsigned first = is_integer_division(hw.function) ? 1 : 0;
    if (source_count(hw) == 2) {
      const unsigned second = 1 - first;
      Instr move{unmasked(Opcode::mov, hw.exec_size)};
      if (hw.align16) move.hw = move.hw.in_align16(hw.write_mask, hw.swizzle[second]);
      program_.code.push_back(
          program_.make_alu(move, mrf(base + 1, hw.dst.type), {program_.source(math, second)}));
    }
    math.mrf_length = length_of(math);
    math.mrf_moved = registers_per_operand(math);
    math.access =
        program_.add_access(MathAccess{hw.function, hw.dst.type == gen::Type::d, hw.saturate});
    hw.opcode = Opcode::send;
    hw.function = gen::MathFunction::none;
    hw.saturate = false;
    hw.swizzle[1] = hw.swizzle[first];
    hw.swizzle[0] = gen::identity_swizzle;
    program_.code.push_back(program_.make_alu(math, {hw.dst, program_.defs(math)[0]},
                                              {mrf(base), program_.source(math, first)}));
  }

  Program& program_;
  const isa::RegisterFile& file_;
  const PerReg<LiveRange> live_ranges_;
  const std::vector<Instr> old_;
  PerReg<Usage> regs_;
  std::vector<Position> positions_;
  std::vector<std::pair<Reg, uint32_t>> final_parts_;  // Each with the MRFs that it hopes for.
  std::array<uint32_t, ArchitectureUse::message_registers> free_from_{};
};

}  // namespace

bool assign_message_registers(Program& program, const Attempt&) {
  if (!program.has(isa::Feature::message_registers)) return false;
  MrfAssigner(program).run();
  return true;
}

}  // namespace genslc::backend

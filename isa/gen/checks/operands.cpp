// Checks the regions, types and immediates of arithmetic instructions.
#include <ranges>

#include "isa/gen/checks/context.h"
#include "isa/gen/footprint.h"

namespace genslc::gen {
namespace {

constexpr unsigned bit(Type type) { return 1u << static_cast<unsigned>(type); }

constexpr unsigned floats = bit(Type::f) | bit(Type::df) | bit(Type::hf) | bit(Type::vf);
constexpr unsigned bytes = bit(Type::b) | bit(Type::ub);
constexpr unsigned quadwords = bit(Type::df) | bit(Type::q) | bit(Type::uq);

// A summary of an instruction's sources.
struct Sources {
  unsigned types = 0;           // A set of bit(type).
  unsigned execution_size = 2;  // The size of the execution type. Bytes execute as words.
  bool indirect = false;
};

bool rows_stay_in_registers(const isa::RegisterFile& file, const Instruction& in,
                            const Operand& src) {
  const Region region = src.region;
  const unsigned size = size_of(src.type);
  const unsigned row_bytes = ((region.width - 1) * region.horizontal + 1) * size;
  for (unsigned lane = 0, start = src.byte_offset(); lane < in.exec_size;
       lane += region.width, start += region.vertical * size)
    if (file.byte_within(start) + row_bytes > file.bytes) return false;
  return true;
}

// Nearly every source has one of these two forms, which are always legal.
bool is_plain_region(const Instruction& in, const Operand& src) {
  return src.region == scalar_region ||
         (src.region == Region{8, 8, 1} && src.byte_offset() % 32 == 0 && in.exec_size >= 8 &&
          size_of(src.type) <= 4);
}

void check_region(CheckContext& c, const Instruction& in, const Operand& src) {
  const auto [vertical, width, horizontal] = src.region;
  c.require(width <= in.exec_size, "R2", "a region is wider than the instruction");
  c.forbid(width == 1 && horizontal != 0, "R2", "a row of one element has a horizontal stride");
  if (vertical == Region::address_per_row) return;
  c.forbid(width == in.exec_size && horizontal != 0 && vertical != width * horizontal, "R2",
           "the vertical stride of a single row is not its width times its stride");
  c.forbid(vertical == 0 && horizontal == 0 && width != 1, "R2", "a scalar's width is not 1");
  c.forbid(in.exec_size == 1 && vertical != 0, "R2", "a single lane's region is not <0;1,0>");
  if (!src.indirect && width > 1)
    c.require(rows_stay_in_registers(c.file, in, src), "R3",
              "a row crosses into the next register");
}

void check_extent(CheckContext& c, const Operand& operand, Footprint footprint, unsigned limit) {
  c.require((c.subreg(operand) & (size_of(operand.type) - 1)) == 0, "R1",
            "an operand is not aligned to its type");
  c.require(footprint.registers(c.file) <= limit, "R1", "an operand spans more than two registers");
  c.forbid(operand.is_grf() && footprint.end_register(c.file) > c.file.count, "R1",
           "an operand passes r127");
}

void check_indirect_source(CheckContext& c, const Instruction& in, unsigned index) {
  const Operand& src = in.src[index];
  c.forbid((in.dst.is(Arf::accumulator) || in.write_accumulator) &&
               c.target.has(isa::Erratum::indirect_to_accumulator),
           "R15", "an instruction with an indirect source writes the accumulator");
  if (src.region.vertical != Region::address_per_row) return;
  c.require(index == 0, "R15", "only src0 may have an address for each lane");
  c.forbid(in.condition != Condition::none, "R15",
           "an instruction with an address for each lane has a condition");
  c.require(in.exec_size <= 16, "R15", "SIMD32 cannot have an address for each lane");
  c.require(
      src.address_word() + in.exec_size / src.region.width <= c.target.registers.address_words,
      "R15", "the addresses pass the end of a0");
}

void check_packed_immediate(CheckContext& c, const Instruction& in, Type type) {
  const unsigned stride = in.dst.region.horizontal * size_of(in.dst.type);
  c.require(c.subreg(in.dst) % 16 == 0, "R7",
            "a vector immediate needs a 16-byte aligned destination");
  c.require(stride == size_of(type), "R7",
            "the destination's stride does not match the vector immediate's elements");
}

// A two-register instruction runs as two halves. The second must not read what the first wrote.
void check_halves(CheckContext& c, const Instruction& in, unsigned index, Footprint written) {
  const unsigned half = in.exec_size / 2;
  written.end = written.begin + ((half - 1) * in.dst.region.horizontal + 1) * size_of(in.dst.type);
  c.forbid(written.overlaps(source_footprint(c.file, in, index, half)), "R5",
           "the first half overwrites a source of the second half");
}

Sources check_sources(CheckContext& c, const Instruction& in, Footprint written) {
  Sources sources;
  const bool has_regions = !in.align16 && !is_three_source(in.opcode);
  for (unsigned i = 0, count = source_count(in); i < count; ++i) {
    const Operand& src = in.src[i];
    sources.types |= bit(src.type);
    sources.execution_size = std::max(sources.execution_size, size_of(src.type));
    if (src.is_immediate()) {
      if (is_packed_vector(src.type)) check_packed_immediate(c, in, src.type);
      continue;
    }
    c.forbid(src.is_null(), "R1", "a source is the null register");
    c.forbid(i != 0 && size_of(src.type) == 1 && !c.target.has(isa::Feature::byte_second_source),
             "R16", "a source other than src0 is a byte");
    if (has_regions && !is_plain_region(in, src)) check_region(c, in, src);
    if (src.indirect) {
      sources.indirect = true;
      check_indirect_source(c, in, i);
      continue;
    }
    const Footprint read = source_footprint(c.file, in, i);
    check_extent(c, src, read, in.opcode == Opcode::pln ? 4 : 2);
    if (src.is_grf() && written.overlaps(read) && written.registers(c.file) > 1 && in.exec_size > 1)
      check_halves(c, in, i, written);
  }
  return sources;
}

void check_even_split(CheckContext& c, const Instruction& in, Footprint written) {
  const unsigned step = in.dst.region.horizontal * size_of(in.dst.type);
  const auto is_halved_at = [&](unsigned boundary) {
    return (boundary - c.subreg(in.dst) + step - 1) / step * 2 == in.exec_size;
  };
  if (step == 0 || written.registers(c.file) == 0) return;
  if (written.registers(c.file) == 2)
    return c.require(is_halved_at(c.file.bytes), "R17",
                     "the destination is split unevenly between two registers");
  const bool has_wide_source =
      std::ranges::any_of(std::views::iota(0u, source_count(in)), [&](unsigned i) {
        return in.src[i].is_grf() && !in.src[i].indirect &&
               source_footprint(c.file, in, i).registers(c.file) == 2;
      });
  const bool is_in_one_half = written.begin / 16 == (written.end - 1) / 16;
  c.require(!has_wide_source || is_in_one_half || is_halved_at(c.file.bytes / 2), "R17",
            "a source has two registers, and the destination is split unevenly between its halves");
}

bool is_raw_move(const Instruction& in) {
  return in.opcode == Opcode::mov && !in.saturate && !in.src[0].has_modifier() &&
         size_of(in.src[0].type) == size_of(in.dst.type) && !is_float(in.src[0].type) &&
         !is_float(in.dst.type);
}

void check_narrowing(CheckContext& c, const Instruction& in, const Sources& sources) {
  const unsigned size = size_of(in.dst.type);
  const unsigned stride = in.dst.region.horizontal * size;
  if (in.align16 || (size == 1 && is_raw_move(in))) return;
  c.require(stride == sources.execution_size, "R4",
            "a narrow destination is not strided to the execution type");
  c.require(c.subreg(in.dst) % sources.execution_size <= (size == 1 ? 1 : 0), "R4",
            "a narrow destination is not aligned to the execution type");
}

void check_half_floats(CheckContext& c, const Instruction& in, const Sources& sources) {
  const unsigned all = sources.types | bit(in.dst.type);
  const unsigned stride = in.dst.region.horizontal * size_of(in.dst.type);
  if (all & ~floats) {
    c.forbid(in.exec_size > 1 && (stride != 4 || c.subreg(in.dst) % 4 != 0), "R4",
             "a conversion between integer and HF needs a dword for each lane");
  } else if (all & bit(Type::f)) {
    const bool needs_simd8 = in.dst.type == Type::f || stride == 2;
    // An immediate is converted before the instruction runs.
    c.forbid(
        needs_simd8 && in.exec_size > 8 && in.opcode != Opcode::mov && !in.src[0].is_immediate(),
        "R6", "arithmetic that mixes F and HF is wider than SIMD8");
    c.forbid(sources.indirect, "R6", "an instruction that mixes F and HF has an indirect source");
  }
}

void check_types(CheckContext& c, const Instruction& in, const Sources& sources) {
  const unsigned all = sources.types | bit(in.dst.type);
  const unsigned size = size_of(in.dst.type);
  c.require(in.exec_size * std::max(size, sources.execution_size) <= 2 * c.file.bytes, "R1",
            "the lanes need more than two registers");
  c.forbid((sources.types & floats) && (sources.types & ~floats) &&
               !c.target.has(isa::Feature::mixed_sources),
           "R6", "float and integer sources are mixed");
  c.forbid((all & quadwords) && (all & (bytes | bit(Type::hf))), "R6",
           "a 64-bit type is converted directly to or from a byte or HF");
  if (all & bit(Type::hf)) check_half_floats(c, in, sources);
  const bool may_pack_halves = in.dst.type == Type::hf && (sources.types & bit(Type::f));
  if (size < sources.execution_size && !may_pack_halves) check_narrowing(c, in, sources);
}

}  // namespace

[[gnu::flatten]] void check_operands(CheckContext& c, const Instruction& in) {
  c.require(in.dst.region.horizontal != 0, "R2", "the destination's stride is 0");
  // Ivy Bridge counts such an instruction's execution size and regions in halves of a double.
  if (c.target.has(isa::Feature::early_float64) &&
      (in.dst.type == Type::df || in.src[0].type == Type::df))
    return;
  Footprint written;
  if (!in.dst.indirect && !in.dst.is_null()) {
    check_extent(c, in.dst, destination_footprint(c.file, in), 2);
    if (in.dst.is_grf()) written = destination_footprint(c.file, in);
  }
  if (!c.target.has(isa::Feature::uneven_destinations)) check_even_split(c, in, written);
  check_types(c, in, check_sources(c, in, written));
}

}  // namespace genslc::gen

// A subgroup is the lanes of one thread.

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Type;

// Disabled lanes keep their old flag bits, so the flag is cleared first.
void select_ballot(Selection& s, Inst inst) {
  const Operand truth = s.values.read(inst.operand(0), plain);
  const Flag flag = s.flags.take();
  const gen::Operand bits = gen::flag(flag.word, s.emit.simd() == 32 ? Type::ud : Type::uw);
  s.emit.unmasked(1, Opcode::mov, bits, gen::immediate(bits.type, 0));
  s.emit.alu(Opcode::cmp, Emitter::discard(Type::d, false), truth, gen::imm_d(0))
      .condition(gen::Condition::ne, flag.word);
  s.emit.mov(s.values.define(inst).as(Type::ud), bits);
  s.flags.release(flag);
}

// All the lanes' values in one run of registers.
void gather_lanes(Selection& s, Operand run, Operand value) {
  for (unsigned lane = 0; lane < s.emit.simd(); lane += s.emit.width()) {
    s.emit.alu_for({lane, s.emit.width()}, Opcode::mov, run.as(Type::ud), value.as(Type::ud))
        .partial();
  }
}

Operand run_of_lanes(Selection& s, Inst value) {
  const Operand own = s.values.read(value, plain).as(Type::ud);
  if (s.emit.simd() == s.emit.width()) return own;
  const Operand run = s.emit.block(s.emit.simd() / s.emit.narrowest());
  s.emit.define(run.element(0));
  gather_lanes(s, run, own);
  return run;
}

// Each half of SIMD32 would read an element in place from its own half, so there it is copied out.
Operand one_lane_of(Selection& s, Operand value, unsigned lane) {
  const Operand element = s.emit.from_lane(value, lane).element(0);
  if (s.emit.simd() == s.emit.width()) return element;
  const Operand copy = s.emit.scalar(value.hw.type);
  s.emit.mov(copy.as(Type::ud), element.as(Type::ud));
  return copy;
}

// Swapping neighbours is two moves of alternate lanes.
bool try_swap(Selection& s, Inst inst) {
  const Inst source = inst.operand(1);
  if (!source.is(Op::ixor) || !source.operand(1).is_bits(1)) return false;
  const Inst own = source.operand(0);
  if (!own.is(Op::load_system) ||
      own.index() != static_cast<uint32_t>(ir::SystemValue::subgroup_invocation))
    return false;
  const Operand x = s.values.read(inst.operand(0), plain).as(Type::ud);
  const Operand result = s.emit.block(s.emit.width() / s.emit.narrowest(), Type::ud, true);
  for (unsigned lane = 0; lane < s.emit.simd(); lane += s.emit.width()) {
    for (unsigned side = 0; side < 2; ++side) {
      const auto alternate = [&](Operand operand, unsigned first) {
        return s.emit.from_lane(operand, lane).plus_bytes(4 * first).strided(2);
      };
      s.emit.unmasked(s.emit.width() / 2, Opcode::mov, alternate(result, side),
                      alternate(x, 1 - side));
    }
  }
  s.values.set(inst, result.as(hardware_type(inst.type())));
  return true;
}

void select_shuffle(Selection& s, Inst inst) {
  const Inst source = inst.operand(1);
  const Operand own = s.values.read(inst.operand(0), plain);
  if (own.is_scalar()) return s.values.set(inst, own);
  if (source.is_literal())
    return s.values.set(inst, one_lane_of(s, own, source.bits() % s.emit.simd()));
  if (try_swap(s, inst)) return;

  const Operand run = run_of_lanes(s, inst.operand(0));
  const Operand lane = s.values.read(source, zero_extended);
  const Operand result = s.values.define(inst).as(Type::ud);
  const Operand within = result.is_scalar() ? s.emit.scalar(Type::d) : s.emit.per_lane(Type::d);
  s.emit.alu(Opcode::and_, within, lane, gen::imm_d(static_cast<int>(s.emit.simd() - 1)));
  gather_dwords(s, result, run, within);
}

// A parallel prefix (Sklansky, 1960). It works with NoMask in a run of registers, in which the
// disabled lanes hold the operation's identity.
class Scan {
 public:
  Scan(Selection& selection, Inst inst)
      : s_(selection),
        emit_(selection.emit),
        inst_(inst),
        combiner_(static_cast<Op>(inst.index())) {
    const bool is_unsigned = combiner_ == Op::umin || combiner_ == Op::umax;
    type_ = is_unsigned ? Type::ud : hardware_type(inst.type());
  }

  void run() {
    const unsigned simd = emit_.simd();
    const bool is_exclusive = inst_.is(Op::exclusive_scan);
    const Operand value = s_.values.read(inst_.operand(0), plain).as(type_);
    // An exclusive scan is read one lane early, and so has identities before it too.
    const Operand padded = emit_.block(simd / emit_.narrowest() * (is_exclusive ? 2 : 1), type_);
    run_ = padded.plus_bytes(is_exclusive ? 4 * simd : 0);
    const uint64_t identity = inst_.type().is_bool() ? -ir::identity_of(combiner_, inst_.type())
                                                     : ir::identity_of(combiner_, inst_.type());
    for (unsigned lane = 0; lane < simd * (is_exclusive ? 2 : 1); lane += emit_.width()) {
      emit_.unmasked(emit_.width(), Opcode::mov, padded.plus_bytes(4 * lane).as(Type::ud),
                     gen::imm_ud(identity));
    }
    gather_lanes(s_, run_, value);

    const unsigned cluster = std::min(inst_.detail(), simd);
    for (unsigned size = 1; size < cluster; size *= 2) merge_neighbours(size);
    if (inst_.is(Op::inclusive_scan)) return copy_out(0, emit_.width(), {8, 8, 1});
    if (is_exclusive) return copy_out(-1, emit_.narrowest(), {1, 1, 0});
    if (cluster == simd)
      return s_.values.set(inst_, at(simd - 1).element(0).as(hardware_type(inst_.type())));
    const auto row = static_cast<uint8_t>(cluster);
    copy_out(static_cast<int>(cluster) - 1, emit_.width(),
             cluster == 16 ? gen::scalar_region : gen::Region{row, row, 0});
  }

 private:
  Operand at(unsigned lane) const { return run_.plus_bytes(4 * lane); }

  void combine(unsigned count, Operand into, Operand from) {
    if (combiner_ == Op::imul && !s_.multiplies_dwords())
      return multiply_in_halves(count, into, from);
    const auto [opcode, condition] = instruction_for(combiner_);
    emit_.unmasked(count, opcode, into, into, from).condition(condition).partial();
  }

  void multiply_in_halves(unsigned count, Operand into, Operand from) {
    const auto word = [&](unsigned index) {
      return from.as(Type::uw).plus_bytes(2 * index).with(
          gen::strided_region(2 * from.hw.region.element_of(1)));
    };
    const Operand upper = emit_.block(s_.program.file().registers_for(4 * count), type_);
    emit_.unmasked(count, Opcode::mul, upper, into, word(1));
    emit_.unmasked(count, Opcode::shl, upper, upper, gen::imm_d(16));
    emit_.unmasked(count, Opcode::mul, into, into, word(0)).partial();
    emit_.unmasked(count, Opcode::add, into, into, upper).partial();
  }

  // Scans of `size` lanes become scans of twice that: the first's total goes into the second.
  void merge_neighbours(unsigned size) {
    const bool needs_only_total = inst_.is(Op::reduce);
    if (size <= 2) {
      for (unsigned first = 0; first < emit_.simd(); first += emit_.width()) {
        for (unsigned i = needs_only_total ? size - 1 : 0; i < size; ++i) {
          combine(emit_.width() / (2 * size), at(first + size + i).strided(2 * size),
                  at(first + size - 1).strided(2 * size));
        }
      }
      return;
    }
    for (unsigned first = 0; first < emit_.simd(); first += 2 * size)
      combine(size, at(first + size), at(first + size - 1).element(0));
  }

  void copy_out(int skipped, unsigned count, gen::Region region) {
    const Operand result = s_.values.define(inst_).as(Type::ud);
    for (unsigned lane = 0; lane < emit_.simd(); lane += count) {
      // The source is given as a scalar, so that alu_for() does not offset it by the first lane.
      const Operand first = run_.as(Type::ud).plus_bytes(4 * (lane + skipped)).element(0);
      emit_.alu_for({lane, count}, Opcode::mov, result, first).instrs()[0].hw.src[0].region =
          region;
    }
  }

  Selection& s_;
  Emitter& emit_;
  Inst inst_;
  Op combiner_;
  Type type_;
  Operand run_;
};

}  // namespace

void move_indirectly(Selection& s, Operand result, Operand run, Operand offset) {
  for (Instr& instr : s.emit
                          .alu_up_to(s.target().registers.address_words, Opcode::mov, result,
                                     run.element(0), offset.part(Type::uw, 0))
                          .instrs())
    instr.role = Role::indirect_move;
}

void gather_dwords(Selection& s, Operand result, Operand run, Operand number) {
  const Operand offset = result.is_scalar() ? s.emit.scalar(Type::d) : s.emit.per_lane(Type::d);
  s.emit.alu(Opcode::shl, offset, number, gen::imm_d(2));
  move_indirectly(s, result, run, offset);
}

void select_subgroup(Selection& s, Inst inst) {
  if (inst.is(Op::ballot)) return select_ballot(s, inst);
  if (inst.is(Op::shuffle)) return select_shuffle(s, inst);
  Scan(s, inst).run();
}

}  // namespace genslc::backend

#include <fmt/core.h>

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Condition;
using gen::MathFunction;
using gen::Type;

constexpr uint32_t float_sign = 0x80000000;
constexpr uint32_t float_one = 0x3F800000;

// The operations that are one instruction with its sources in the same order.
struct Direct {
  Op op;
  Opcode opcode;
  uint8_t accepts;
  bool is_unsigned = false;
  Condition condition = Condition::none;
  MathFunction function = MathFunction::none;
};

constexpr Direct math(Op op, MathFunction function) {
  return {op, Opcode::math, sign_modifiers, false, Condition::none, function};
}
constexpr Direct divide(Op op, MathFunction function, bool is_unsigned) {
  return {op, Opcode::math, plain, is_unsigned, Condition::none, function};
}

// clang-format off
constexpr Direct direct_forms[] = {
    {Op::fadd,        Opcode::add,   sign_modifiers},
    {Op::fmul,        Opcode::mul,   sign_modifiers},
    {Op::fmin,        Opcode::sel,   sign_modifiers, false, Condition::lt},
    {Op::fmax,        Opcode::sel,   sign_modifiers, false, Condition::ge},
    {Op::ffloor,      Opcode::rndd,  sign_modifiers},
    {Op::fceil,       Opcode::rndu,  sign_modifiers},
    {Op::ftrunc,      Opcode::rndz,  sign_modifiers},
    {Op::fround_even, Opcode::rnde,  sign_modifiers},
    {Op::ffract,      Opcode::frc,   sign_modifiers},
    math(Op::frcp,  MathFunction::inv),
    math(Op::frsq,  MathFunction::rsq),
    math(Op::fsqrt, MathFunction::sqrt),
    math(Op::fexp2, MathFunction::exp),
    math(Op::flog2, MathFunction::log),
    math(Op::fpow,  MathFunction::pow),
    math(Op::fsin,  MathFunction::sin),
    math(Op::fcos,  MathFunction::cos),
    {Op::iadd,        Opcode::add,   sign_modifiers | narrow},
    {Op::imul,        Opcode::mul,   sign_modifiers},
    {Op::imin,        Opcode::sel,   narrow,        false, Condition::lt},
    {Op::imax,        Opcode::sel,   narrow,        false, Condition::ge},
    {Op::umin,        Opcode::sel,   zero_extended, true,  Condition::lt},
    {Op::umax,        Opcode::sel,   zero_extended, true,  Condition::ge},
    divide(Op::idiv, MathFunction::quotient,  false),
    divide(Op::udiv, MathFunction::quotient,  true),
    divide(Op::irem, MathFunction::remainder, false),
    divide(Op::umod, MathFunction::remainder, true),
    {Op::iand,        Opcode::and_,  complement | zero_extended},
    {Op::ior,         Opcode::or_,   complement | zero_extended},
    {Op::ixor,        Opcode::xor_,  complement | zero_extended},
    {Op::inot,        Opcode::not_,  plain},
    {Op::ishl,        Opcode::shl,   narrow},
    {Op::ishr,        Opcode::asr,   sign_extended},
    {Op::ushr,        Opcode::shr,   zero_extended, true},
    {Op::bit_reverse, Opcode::bfrev, plain,         true},
    {Op::bit_count,   Opcode::cbit,  plain,         true},
    {Op::find_lsb,    Opcode::fbl,   plain,         true},
    {Op::f2i,         Opcode::mov,   sign_modifiers},
    {Op::f2u,         Opcode::mov,   sign_modifiers, true},
    {Op::i2f,         Opcode::mov,   narrow},
    {Op::u2f,         Opcode::mov,   zero_extended, true},
};
// clang-format on

constexpr auto direct_form_of = [] {
  std::array<const Direct*, ir::op_count> index{};
  for (const Direct& form : direct_forms) index[static_cast<size_t>(form.op)] = &form;
  return index;
}();

class AluSelector {
 public:
  AluSelector(Selection& selection, Inst inst)
      : s_(selection), emit_(selection.emit), inst_(inst) {}

  void run() {
    if (is_comparison(inst_.op())) return s_.flags.compare_into(inst_);
    if (inst_.is(Op::fsat) && s_.treatment(inst_.operand(0)).saturates)
      return s_.values.set(inst_, read(0, plain));
    const Direct* form = direct_form_of[static_cast<size_t>(inst_.op())];
    if (inst_.operand(0).type() == ir::Type::f64 && inst_.type().bits == 32) form = nullptr;
    if (inst_.is(Op::imul) && !s_.multiplies_dwords()) form = nullptr;
    const Emitted last = form != nullptr ? direct(*form) : composite();
    if (s_.treatment(inst_).saturates) last.saturate();
    s_.flags.note_definition(inst_, last);
  }

 private:
  Operand read(unsigned operand, unsigned accepts) {
    return s_.values.read(inst_.operand(operand), accepts);
  }
  Operand read_second(unsigned accepts) {
    const Operand operand = read(1, accepts);
    const bool is_refused =
        size_of(operand.hw.type) == 1 && !s_.has(isa::Capability::byte_second_source);
    return is_refused ? read(1, accepts & ~narrow) : operand;
  }
  Operand define() { return s_.values.define(inst_); }
  bool is_scalar() const { return s_.treatment(inst_).scalar; }
  Operand temporary(Type type) {
    return is_scalar() ? emit_.scalar(type) : emit_.per_channel(type);
  }

  Emitted direct(const Direct& form) {
    // There is no conversion from a byte to a double.
    Operand a = read(0, inst_.type().bits == 64 ? form.accepts & ~narrow : form.accepts);
    Operand b;
    if (inst_.operand_count() == 2) {
      // With one source a dword, the arithmetic is done in dwords.
      const bool may_be_narrow = size_of(a.hw.type) == 4 && inst_.has(ir::commutative);
      b = read_second((may_be_narrow ? form.accepts : form.accepts & ~narrow) | immediate);
    }
    Operand result = define();
    if (form.is_unsigned) {
      for (Operand* operand : {&a, &b, &result}) *operand = as_unsigned(*operand);
    }
    return emit_.alu_up_to(is_integer_division(form.function) ? 8 : 16, form.opcode, result, a, b)
        .condition(form.condition)
        .function(form.function);
  }

  Emitted composite() {
    switch (inst_.op()) {
      case Op::ffma: return three_source(Opcode::mad, {2, 0, 1}, sign_modifiers);
      case Op::flrp: return three_source(Opcode::lrp, {2, 1, 0}, sign_modifiers);
      case Op::ibitfield_extract:
      case Op::ubitfield_extract: return three_source(Opcode::bfe, {2, 1, 0}, plain);
      case Op::bitfield_insert: return insert_bits();
      case Op::select: return select();
      case Op::fsat: return unary(Opcode::mov, read(0, sign_modifiers)).saturate();
      case Op::fsign: return sign();
      case Op::b2f: return boolean_to_float();
      case Op::imul: return multiply_in_halves();
      case Op::imul_32x16:
      case Op::umul_32x16: return multiply_by_word();
      case Op::imul_high:
      case Op::umul_high: return multiply_high();
      case Op::ufind_msb: return highest_bit();
      case Op::pack_half: return pack_halves();
      case Op::make_double: return make_double();
      case Op::double_low: return half_of_double(read(0, plain), 0);
      case Op::double_high: return half_of_double(read(0, plain), 1);
      case Op::f2f:
      case Op::f2i:
      case Op::f2u: return change_size();
      case Op::unpack_half: {
        const Operand half = read(0, plain).part(Type::hf, 0);
        return emit_.alu_up_to(8, Opcode::mov, define(), half);
      }
      default:
        if (is_derivative(inst_.op())) return derivative();
        if (s_.treatment(inst_).on_demand) return unary(Opcode::mov, s_.values.read_any(inst_));
        throw ir::Error::unsupported(fmt::format("the operation {}", info(inst_.op()).name),
                                     inst_.location());
    }
  }

  Emitted unary(Opcode opcode, Operand source) { return emit_.alu(opcode, define(), source); }

  Emitted three_source(Opcode opcode, std::array<unsigned, 3> order, unsigned accepts) {
    std::array<Operand, 3> sources;
    for (size_t i = 0; i < sources.size(); ++i) sources[i] = read(order[i], accepts);
    const Type type = inst_.is(Op::ubitfield_extract) ? Type::ud : hardware_type(inst_.type());
    return emit_.alu(opcode, define().as(type), sources[0].as(type), sources[1].as(type),
                     sources[2].as(type));
  }

  Emitted insert_bits() {
    const Operand count = read(3, plain);
    const Operand offset = read(2, immediate);
    const Operand mask = temporary(Type::d);
    emit_.alu(Opcode::bfi1, mask, count, offset);
    const Operand base = read(0, plain);
    const Operand field = read(1, plain);
    return emit_.alu(Opcode::bfi2, define(), mask, field, base);
  }

  Emitted select() {
    auto [condition, if_true, if_false] = inst_.operands<3>();
    if (s_.treatment(condition).only_tested && s_.has(isa::Capability::csel_instruction))
      return compare_and_select();
    const bool swaps = if_true.is_literal() && !if_false.is_literal();
    const unsigned accepts = inst_.type().is_float() ? sign_modifiers : plain;
    const Operand a = read(swaps ? 2 : 1, accepts);
    const Operand b = read(swaps ? 1 : 2, accepts | immediate);
    const Flag flag = s_.flags.test(condition, is_scalar());
    // As integers the bits pass untouched, where float arithmetic would flush a denormal.
    const bool is_raw = !a.hw.has_modifier() && !b.hw.has_modifier() &&
                        !s_.treatment(inst_).saturates && size_of(a.hw.type) == 4;
    const Type type = is_raw ? Type::ud : a.hw.type;
    return emit_.alu(Opcode::sel, define().as(type), a.as(type), b.as(type))
        .predicate(swaps ? !flag : flag);
  }

  Emitted compare_and_select() {
    const Inst comparison = inst_.operand(0);
    const bool zero_is_first = comparison.operand(0).is_constant();
    const Operand tested =
        s_.values.read(comparison.operand(zero_is_first ? 1 : 0), sign_modifiers);
    const Operand a = read(1, sign_modifiers);
    const Operand b = read(2, sign_modifiers);
    const Condition condition = condition_of(comparison.op());
    return emit_.alu(Opcode::csel, define(), a, b, tested)
        .condition(zero_is_first ? mirrored(condition) : condition);
  }

  // The sign bit, and then the bits of 1.0 unless it is a zero.
  Emitted sign() {
    const Operand x = read(0, plain);
    const Flag nonzero = s_.flags.take();
    const Operand bits = define().as(Type::ud);
    emit_.alu(Opcode::cmp, Emitter::discard(Type::f, is_scalar()), x, gen::imm_f(0))
        .condition(Condition::ne, nonzero.word);
    emit_.alu(Opcode::and_, bits, x.as(Type::ud), gen::imm_ud(float_sign));
    emit_.alu(Opcode::or_, bits, bits, gen::imm_ud(float_one)).predicate(nonzero).partial();
    s_.flags.release(nonzero);
    return {};
  }

  Emitted boolean_to_float() {
    const Operand truth = read(0, complement);
    const ir::Type type = inst_.type();
    const uint64_t one = ir::from_double(1, type);
    Operand bits = define().as(Type::d);
    if (type == ir::Type::f64) {
      emit_.mov(bits.strided(2), gen::imm_d(0));
      bits = bits.plus_bytes(4);
    }
    emit_.alu(Opcode::and_,
              bits.strided(is_scalar()       ? 0
                           : type.bits == 64 ? 2
                                             : 1),
              truth, gen::imm_d(static_cast<int>(type.bits == 64 ? one >> 32 : one)));
    return {};
  }

  Operand word_factor(Type type) {
    const Operand factor = read_second(immediate | (type == Type::w ? narrow : zero_extended));
    if (size_of(factor.hw.type) == 2) return factor.as(type);
    return size_of(factor.hw.type) == 1 ? factor : word_of(factor, 0, type);
  }

  static Operand word_of(Operand dword, unsigned index, Type type = Type::uw) {
    return dword.is_immediate() ? gen::immediate(type, dword.hw.value >> 16 * index & 0xFFFF)
                                : dword.part(type, index);
  }

  Operand dword_factor() {
    return read(0, s_.has(isa::Capability::multiply_modifiers) ? sign_modifiers : plain);
  }

  Emitted multiply_by_word() {
    const Operand a = dword_factor();
    const Operand b = word_factor(inst_.is(Op::imul_32x16) ? Type::w : Type::uw);
    return emit_.alu(Opcode::mul, define(), a, b);
  }

  // The product with the high word matters only to the high word of the result.
  Emitted multiply_in_halves() {
    const Operand a = dword_factor();
    const Operand b = read(1, immediate);
    const Operand upper = temporary(Type::d);
    emit_.alu(Opcode::mul, upper, a, word_of(b, 1));
    const Operand result = define();
    emit_.alu(Opcode::mul, result, a, word_of(b, 0));
    emit_.alu(Opcode::add, word_of(result, 1), word_of(result, 1), word_of(upper, 0)).partial();
    return {};
  }

  // `mul` leaves the product with the low word in the accumulator, eight channels at a time, and
  // `mach` adds the rest.
  Emitted multiply_high() {
    const Type type = inst_.is(Op::imul_high) ? Type::d : Type::ud;
    const Operand a = read(0, plain).as(type);
    const Operand b = read(1, immediate).as(type);
    const Operand low = word_of(b, 0);
    const Operand result = define().as(type);
    const Operand accumulator = gen::accumulator(type);
    for (unsigned channel = 0; channel < (is_scalar() ? 1 : emit_.simd()); channel += 8) {
      const auto step = [&](Opcode opcode, Operand dst, Operand factor) {
        return is_scalar() ? emit_.unmasked(1, opcode, dst, a, factor)
                           : emit_.alu_for({channel, 8}, opcode, dst, a, factor);
      };
      step(Opcode::mul, accumulator, low);
      step(Opcode::mach, result, b).instrs()[0].hw.write_accumulator = true;
    }
    return {};
  }

  Emitted highest_bit() {
    const Operand leading_zeros = temporary(Type::ud);
    emit_.alu(Opcode::lzd, leading_zeros, as_unsigned(read(0, plain)));
    return emit_.alu(Opcode::add, define(), -leading_zeros.as(Type::d), gen::imm_d(31));
  }

  Emitted make_double() {
    const std::array halves = {read(0, immediate), read(1, immediate)};
    const Operand result = define().as(Type::d);
    for (unsigned i = 0; i < 2; ++i) emit_.mov(result.plus_bytes(4 * i).strided(2), halves[i]);
    return {};
  }

  Emitted half_of_double(Operand x, unsigned which) {
    emit_.mov(define().as(Type::ud), x.as(Type::ud).plus_bytes(4 * which).strided(2));
    return {};
  }

  // A narrowed double is written as far apart as its source, and then closed up.
  Emitted change_size() {
    const Operand x = read(0, sign_modifiers);
    if (x.hw.type != Type::df)
      return emit_.alu_up_to(x.hw.type == Type::hf ? 8 : 16, Opcode::mov, define(), x);
    const Operand spaced = emit_.per_channel_double();
    emit_.mov(spaced.as(inst_.is(Op::f2u) ? Type::ud : hardware_type(inst_.type())).strided(2), x);
    return half_of_double(spaced, 0);
  }

  // A conversion can write only the low word of a dword.
  Emitted pack_halves() {
    const Operand low = read(0, sign_modifiers);
    const Operand high = read(1, sign_modifiers);
    const Operand converted = temporary(Type::ud);
    emit_.mov(converted.part(Type::hf, 0), high);
    const Operand result = define().as(Type::ud);
    emit_.alu(Opcode::shl, result, converted.part(Type::uw, 0), gen::imm_ud(16));
    emit_.mov(result.part(Type::hf, 0), low).partial();
    return {};
  }

  // A quad's channels are its top left, top right, bottom left and bottom right pixels.
  Emitted derivative() {
    const Operand x = read(0, sign_modifiers);
    if (x.is_scalar()) return unary(Opcode::mov, gen::imm_f(0));
    const auto pixels = [&](unsigned first, gen::Region region) {
      return x.plus_bytes(4 * first).with(region);
    };
    if (!inst_.is(Op::ddy_fine)) {
      const gen::Region region =
          inst_.is(Op::ddx_fine) ? gen::Region{2, 2, 0} : gen::Region{4, 4, 0};
      return emit_.alu(Opcode::add, define(), pixels(inst_.is(Op::ddy_coarse) ? 2 : 1, region),
                       -pixels(0, region));
    }
    // No one region repeats a pair within each four, so the left and right columns go apart.
    const Operand result = emit_.block(emit_.width() / 8, Type::f, true);
    s_.values.set(inst_, result);
    for (unsigned channel = 0; channel < emit_.simd(); channel += emit_.width()) {
      for (unsigned column = 0; column < 2; ++column) {
        const Operand out = emit_.from_channel(result, channel).plus_bytes(4 * column);
        emit_.unmasked(emit_.width() / 2, Opcode::add, out.strided(2),
                       emit_.from_channel(pixels(column + 2, {4, 2, 0}), channel),
                       -emit_.from_channel(pixels(column, {4, 2, 0}), channel));
      }
    }
    return {};
  }

  Selection& s_;
  Emitter& emit_;
  Inst inst_;
};

}  // namespace

std::pair<Opcode, Condition> instruction_for(Op op) {
  const Direct& form = *direct_form_of[static_cast<size_t>(op)];
  return {form.opcode, form.condition};
}

void select_alu(Selection& s, Inst inst) { AluSelector(s, inst).run(); }

}  // namespace genslc::backend

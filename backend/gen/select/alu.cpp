#include <fmt/core.h>

#include <cmath>

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Condition;
using gen::MathFunction;
using gen::Type;
using isa::Feature;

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
    if (inst_.is(Op::fsat) && s_.form_of(inst_.operand(0)).saturates)
      return s_.values.set(inst_, read(0, plain));
    const Direct* form = direct_form_of[static_cast<size_t>(inst_.op())];
    if (inst_.operand(0).type() == ir::Type::f64 && inst_.type().bits == 32) form = nullptr;
    if (inst_.is(Op::imul) && !s_.multiplies_dwords()) form = nullptr;
    const Emitted last = form != nullptr ? direct(*form) : composite();
    if (s_.form_of(inst_).saturates) last.saturate();
    s_.flags.note_definition(inst_, last);
  }

 private:
  Operand read(unsigned operand, unsigned accepts) {
    return s_.values.read(inst_.operand(operand), accepts);
  }
  Operand read_second(unsigned accepts) {
    const Operand operand = read(1, accepts);
    const bool is_refused =
        size_of(operand.hw.type) == 1 && !s_.has(isa::Feature::byte_second_source);
    return is_refused ? read(1, accepts & ~narrow) : operand;
  }
  Operand define() { return s_.values.define(inst_); }
  bool is_scalar() const { return s_.form_of(inst_).scalar; }
  Operand temporary(Type type) { return is_scalar() ? emit_.scalar(type) : emit_.per_lane(type); }

  Emitted direct(const Direct& form) {
    if (form.opcode == Opcode::math) return select_math(s_, inst_, form.function, form.is_unsigned);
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
    if (form.opcode == Opcode::sel && !s_.has(Feature::select_with_condition))
      return compare_then_select(form.condition, result, a, b);
    const bool rounds =
        form.opcode == Opcode::rndu || form.opcode == Opcode::rndz || form.opcode == Opcode::rnde;
    if (rounds && !s_.has(Feature::one_step_rounding))
      return round_in_two_steps(form.opcode, result, a);
    return emit_.alu(form.opcode, result, a, b).condition(form.condition);
  }

  // `cmpn` is true if its second source is a NaN.
  Emitted compare_then_select(Condition condition, Operand result, Operand a, Operand b) {
    const bool may_be_nan =
        b.hw.type == Type::f &&
        (!b.is_immediate() || std::isnan(std::bit_cast<float>(uint32_t(b.hw.value))));
    const Flag flag = s_.flags.take();
    emit_
        .alu(may_be_nan ? Opcode::cmpn : Opcode::cmp, Emitter::discard(result.hw.type, is_scalar()),
             a, b)
        .condition(condition, flag.word);
    s_.flags.release(flag);
    return emit_.alu(Opcode::sel, result, a, b).predicate(flag);
  }

  // The instruction rounds down, and flags the lanes that need one more.
  Emitted round_in_two_steps(Opcode opcode, Operand result, Operand x) {
    const Flag flag = s_.flags.take();
    emit_.alu(opcode, result, x).condition(Condition::increment, flag.word);
    s_.flags.release(flag);
    emit_.alu(Opcode::add, result, result, gen::imm_f(1)).predicate(flag).partial();
    return s_.form_of(inst_).saturates ? emit_.mov(result, result) : Emitted();
  }

  Emitted composite() {
    switch (inst_.op()) {
      case Op::ffma:
        return s_.has(Feature::mad_instruction)
                   ? three_source(Opcode::mad, {2, 0, 1}, sign_modifiers)
                   : multiply_then_add();
      case Op::flrp: return three_source(Opcode::lrp, {2, 1, 0}, sign_modifiers);
      case Op::ibitfield_extract:
      case Op::ubitfield_extract: return three_source(Opcode::bfe, {2, 1, 0}, plain);
      case Op::bitfield_insert: return insert_bits();
      case Op::select: return select();
      case Op::fsat: return unary(Opcode::mov, read(0, sign_modifiers)).saturate();
      case Op::fsign: return sign();
      case Op::b2f: return boolean_to_float();
      case Op::imul:
      case Op::imul_32x16:
      case Op::umul_32x16:
      case Op::imul_high:
      case Op::umul_high: return select_multiply(s_, inst_);
      case Op::ufind_msb: return highest_bit();
      case Op::pack_half: return pack_halves();
      case Op::make_double: return make_double();
      case Op::double_low: return half_of_double(read(0, plain), 0);
      case Op::double_high: return half_of_double(read(0, plain), 1);
      case Op::f2f:
      case Op::f2i:
      case Op::f2u: return change_size();
      case Op::unpack_half: {
        if (!s_.has(Feature::float16))
          return unary(Opcode::f16to32, read(0, plain).part(Type::w, 0));
        const Operand half = read(0, plain).part(Type::hf, 0);
        return emit_.alu_up_to(emit_.narrowest(), Opcode::mov, define(), half);
      }
      default:
        if (is_derivative(inst_.op())) return derivative();
        if (is_dot4(inst_.op())) return dot_of_bytes();
        if (s_.form_of(inst_).on_demand) return unary(Opcode::mov, s_.values.read_any(inst_));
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

  Emitted dot_of_bytes() {
    const auto type_of = [&](unsigned factor) {
      return has_signed_bytes(inst_.op(), factor) ? Type::d : Type::ud;
    };
    const std::array sources = {read(2, plain).as(type_of(0)), read(0, plain).as(type_of(0)),
                                read(1, plain).as(type_of(1))};
    emit_.alu(Opcode::dp4a, define().as(type_of(0)), sources[0], sources[1], sources[2])
        .saturate(is_saturating_dot4(inst_.op()));
    return {};
  }

  // expand_multiply_adds() makes two-source instructions of it, so it can hold two immediates.
  Emitted multiply_then_add() {
    const unsigned last = inst_.operand(0).is_literal() ? 0 : 1;
    const Operand addend = read(2, sign_modifiers | immediate);
    const Operand a = read(1 - last, sign_modifiers);
    const Operand b = read(last, sign_modifiers | immediate);
    return emit_.alu(Opcode::mad, define(), addend, a, b);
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
    if (s_.form_of(condition).only_tested && s_.has(isa::Feature::csel_instruction))
      return compare_and_select();
    const bool swaps = if_true.is_literal() && !if_false.is_literal();
    const unsigned accepts = inst_.type().is_float() ? sign_modifiers : plain;
    const Operand a = read(swaps ? 2 : 1, accepts);
    const Operand b = read(swaps ? 1 : 2, accepts | immediate);
    const Flag flag = s_.flags.test(condition, is_scalar());
    // Selecting as integers keeps the bits. A float `sel` would flush a denormal.
    const bool is_raw = !a.hw.has_modifier() && !b.hw.has_modifier() &&
                        !s_.form_of(inst_).saturates && size_of(a.hw.type) == 4;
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

  // Takes the sign bit, and adds the bits of 1.0 unless the operand is zero.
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
    // These conditions are cheaper in a flag than in a register.
    const Inst condition = inst_.operand(0);
    if (s_.form_of(condition).on_demand && !s_.values.is_in_register(condition) &&
        !s_.has(Feature::whole_compare_result)) {
      s_.flags.choose_into(inst_, condition, float_one);
      return {};
    }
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

  // A conversion from a double must write with the stride of its source, so a second move packs the
  // result.
  Emitted change_size() {
    const Operand x = read(0, sign_modifiers);
    if (x.hw.type != Type::df)
      return emit_.alu_up_to(x.hw.type == Type::hf ? emit_.narrowest() : emit_.width(), Opcode::mov,
                             define(), x);
    const Operand spaced = emit_.per_lane_double();
    emit_.mov(spaced.as(inst_.is(Op::f2u) ? Type::ud : hardware_type(inst_.type())).strided(2), x);
    return half_of_double(spaced, 0);
  }

  // A conversion can write only the low word of a dword.
  Emitted pack_halves() {
    const Operand low = read(0, sign_modifiers);
    const Operand high = read(1, sign_modifiers);
    const Operand converted = temporary(Type::ud);
    const auto convert = [&](Operand to, Operand from) {
      return s_.has(Feature::float16) ? emit_.mov(to.part(Type::hf, 0), from)
                                      : emit_.alu(Opcode::f32to16, to.part(Type::w, 0), from);
    };
    convert(converted, high);
    const Operand result = define().as(Type::ud);
    emit_.alu(Opcode::shl, result, converted.part(Type::uw, 0), gen::imm_ud(16));
    convert(result, low).partial();
    return {};
  }

  // A quad's lanes are its top left, top right, bottom left and bottom right pixels.
  Emitted derivative() {
    const Operand x = read(0, sign_modifiers);
    if (x.is_scalar()) return unary(Opcode::mov, gen::imm_f(0));
    if (!s_.has(Feature::narrow_sources)) return derivative_by_swizzles(x);
    const auto pixels = [&](unsigned first, gen::Region region) {
      return x.plus_bytes(4 * first).with(region);
    };
    if (!inst_.is(Op::ddy_fine)) {
      const gen::Region region =
          inst_.is(Op::ddx_fine) ? gen::Region{2, 2, 0} : gen::Region{4, 4, 0};
      return emit_.alu(Opcode::add, define(), pixels(inst_.is(Op::ddy_coarse) ? 2 : 1, region),
                       -pixels(0, region));
    }
    // No region repeats a pair within each four lanes, so each column of pixels takes an
    // instruction.
    const Operand result = emit_.block(emit_.width() / emit_.narrowest(), Type::f, true);
    s_.values.set(inst_, result);
    for (unsigned lane = 0; lane < emit_.simd(); lane += emit_.width()) {
      for (unsigned column = 0; column < 2; ++column) {
        const Operand out = emit_.from_lane(result, lane).plus_bytes(4 * column);
        emit_.unmasked(emit_.width() / 2, Opcode::add, out.strided(2),
                       emit_.from_lane(pixels(column + 2, {4, 2, 0}), lane),
                       -emit_.from_lane(pixels(column, {4, 2, 0}), lane));
      }
    }
    return {};
  }

  Emitted derivative_by_swizzles(Operand x) {
    // For each pixel of a quad: the pixel to start from, and the one to subtract.
    const auto [to, from] = inst_.is(Op::ddx_coarse)   ? std::pair(0b01'01'01'01, 0)
                            : inst_.is(Op::ddy_coarse) ? std::pair(0b10'10'10'10, 0)
                            : inst_.is(Op::ddx_fine)   ? std::pair(0b11'11'01'01, 0b10'10'00'00)
                                                       : std::pair(0b11'10'11'10, 0b01'00'01'00);
    const Operand quads = x.with({4, 4, 1});
    const Emitted emitted = emit_.alu(Opcode::add, define(), quads, -quads);
    for (Instr& instr : emitted.instrs()) {
      instr.hw.align16 = true;
      instr.hw.swizzle[0] = to;
      instr.hw.swizzle[1] = from;
    }
    return emitted;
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

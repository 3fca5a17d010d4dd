// Arithmetic, logic and conversions.

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "ir/expansions.h"

// Last, for its macros.
#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

// clang-format off
std::optional<Op> same_operation(nir_op op) {
  switch (op) {
    case nir_op_fadd:        return Op::fadd;
    case nir_op_fmul:        return Op::fmul;
    case nir_op_fdiv:        return Op::fdiv;
    case nir_op_flrp:        return Op::flrp;
    case nir_op_fneg:        return Op::fneg;
    case nir_op_fabs:        return Op::fabs;
    case nir_op_fsat:        return Op::fsat;
    case nir_op_fsign:       return Op::fsign;
    case nir_op_fmin:        return Op::fmin;
    case nir_op_fmax:        return Op::fmax;
    case nir_op_ffloor:      return Op::ffloor;
    case nir_op_fceil:       return Op::fceil;
    case nir_op_ftrunc:      return Op::ftrunc;
    case nir_op_fround_even: return Op::fround_even;
    case nir_op_ffract:      return Op::ffract;
    case nir_op_fmod:        return Op::fmod;
    case nir_op_frem:        return Op::frem;
    case nir_op_frcp:        return Op::frcp;
    case nir_op_frsq:        return Op::frsq;
    case nir_op_fsqrt:       return Op::fsqrt;
    case nir_op_fexp2:       return Op::fexp2;
    case nir_op_flog2:       return Op::flog2;
    case nir_op_fpow:        return Op::fpow;
    case nir_op_fsin:        return Op::fsin;
    case nir_op_fcos:        return Op::fcos;
    case nir_op_ldexp:       return Op::ldexp;
    case nir_op_frexp_sig:   return Op::frexp_significand;
    case nir_op_frexp_exp:   return Op::frexp_exponent;
    case nir_op_flt:         return Op::flt;
    case nir_op_fge:         return Op::fge;
    case nir_op_feq:         return Op::feq;
    case nir_op_fneu:        return Op::fne;
    case nir_op_ilt:         return Op::ilt;
    case nir_op_ige:         return Op::ige;
    case nir_op_ult:         return Op::ult;
    case nir_op_uge:         return Op::uge;
    case nir_op_iadd:        return Op::iadd;
    case nir_op_amul:
    case nir_op_imul:        return Op::imul;
    case nir_op_ineg:        return Op::ineg;
    case nir_op_iabs:        return Op::iabs;
    case nir_op_isign:       return Op::isign;
    case nir_op_imin:        return Op::imin;
    case nir_op_imax:        return Op::imax;
    case nir_op_umin:        return Op::umin;
    case nir_op_umax:        return Op::umax;
    case nir_op_idiv:        return Op::idiv;
    case nir_op_udiv:        return Op::udiv;
    case nir_op_umod:        return Op::umod;
    case nir_op_imod:        return Op::imod;
    case nir_op_irem:        return Op::irem;
    case nir_op_imul_high:   return Op::imul_high;
    case nir_op_umul_high:   return Op::umul_high;
    case nir_op_imul_32x16:  return Op::imul_32x16;
    case nir_op_umul_32x16:  return Op::umul_32x16;
    case nir_op_sdot_4x8_iadd:      return Op::sdot4;
    case nir_op_udot_4x8_uadd:      return Op::udot4;
    case nir_op_sudot_4x8_iadd:     return Op::sudot4;
    case nir_op_sdot_4x8_iadd_sat:  return Op::sdot4_sat;
    case nir_op_udot_4x8_uadd_sat:  return Op::udot4_sat;
    case nir_op_sudot_4x8_iadd_sat: return Op::sudot4_sat;
    case nir_op_iand:        return Op::iand;
    case nir_op_ior:         return Op::ior;
    case nir_op_ixor:        return Op::ixor;
    case nir_op_inot:        return Op::inot;
    case nir_op_ishl:        return Op::ishl;
    case nir_op_ishr:        return Op::ishr;
    case nir_op_ushr:        return Op::ushr;
    case nir_op_bit_count:   return Op::bit_count;
    case nir_op_find_lsb:    return Op::find_lsb;
    case nir_op_ifind_msb:   return Op::ifind_msb;
    case nir_op_ufind_msb:   return Op::ufind_msb;
    case nir_op_bitfield_reverse:  return Op::bit_reverse;
    case nir_op_bitfield_insert:   return Op::bitfield_insert;
    case nir_op_ibitfield_extract: return Op::ibitfield_extract;
    case nir_op_ubitfield_extract: return Op::ubitfield_extract;
    case nir_op_f2f16: case nir_op_f2f32: case nir_op_f2f64:                         return Op::f2f;
    case nir_op_f2i8:  case nir_op_f2i16: case nir_op_f2i32: case nir_op_f2i64:      return Op::f2i;
    case nir_op_f2u8:  case nir_op_f2u16: case nir_op_f2u32: case nir_op_f2u64:      return Op::f2u;
    case nir_op_i2i8:  case nir_op_i2i16: case nir_op_i2i32: case nir_op_i2i64:      return Op::i2i;
    case nir_op_u2u8:  case nir_op_u2u16: case nir_op_u2u32: case nir_op_u2u64:      return Op::u2u;
    case nir_op_b2i8:  case nir_op_b2i16: case nir_op_b2i32: case nir_op_b2i64:      return Op::b2i;
    case nir_op_i2f16: case nir_op_i2f32: case nir_op_i2f64:                         return Op::i2f;
    case nir_op_u2f16: case nir_op_u2f32: case nir_op_u2f64:                         return Op::u2f;
    case nir_op_b2f16: case nir_op_b2f32: case nir_op_b2f64:                         return Op::b2f;
    default: return std::nullopt;
  }
}
// clang-format on

Value differs(ir::Builder& b, Value x, Value y) {
  const Type type = b.type_of(x);
  return b.alu(type.is_bool() ? Op::ixor : type.is_float() ? Op::fne : Op::ine, {x, y});
}

Value equals(ir::Builder& b, Value x, Value y) {
  const Type type = b.type_of(x);
  return type.is_bool() ? b.inot(differs(b, x, y))
                        : b.alu(type.is_float() ? Op::feq : Op::ieq, {x, y});
}

// One component of an operation that works on each separately.
class Component {
 public:
  Component(Importer& importer, const nir_alu_instr& alu, unsigned index)
      : in_(importer),
        b_(importer.b),
        alu_(alu),
        index_(index),
        type_(type_for(nir_op_infos[alu.op].output_type, alu.def.bit_size)) {}

  Value import() {
    if (alu_.op == nir_op_mov) return in_.as_made(alu_.src[0].src, alu_.src[0].swizzle[index_]);
    if (alu_.op == nir_op_bcsel) {
      const std::array operands = {operand_of(in_, alu_, 0, index_), moved(1), moved(2)};
      return b_.alu(Op::select, operands);
    }
    const unsigned count = nir_op_infos[alu_.op].num_inputs;
    for (unsigned i = 0; i < count; ++i) operands_.at(i) = operand_of(in_, alu_, i, index_);
    if (const std::optional<Op> op = same_operation(alu_.op))
      return b_.emit(*op, type_, std::span(operands_).first(count));
    for (const auto expand : {&Component::expand_float, &Component::expand_comparison,
                              &Component::expand_integer, &Component::expand_bits}) {
      if (const Value value = (this->*expand)(); value != Value::none) return value;
    }
    refuse(fmt::format("NIR's operation {}", nir_op_infos[alu_.op].name));
  }

 private:
  Value moved(unsigned operand) {
    const nir_alu_src& source = alu_.src[operand];
    return in_.get(source.src, in_.natural_type(alu_.def), source.swizzle[index_]);
  }
  Value number(int64_t value) { return b_.constant(type_, static_cast<uint64_t>(value)); }

  Value expand_float() {
    const auto [x, y, z, w] = operands_;
    switch (alu_.op) {
      case nir_op_fsub: return b_.fsub(x, y);
      // The optimiser decides which products to fuse.
      case nir_op_ffma: return b_.exact() ? b_.alu(Op::ffma, {x, y, z}) : b_.fadd(b_.fmul(x, y), z);
      case nir_op_f2f16_rtne: return convert_rounding(b_, x, type_, ir::Rounding::nearest_even);
      case nir_op_f2f16_rtz: return convert_rounding(b_, x, type_, ir::Rounding::towards_zero);
      case nir_op_fquantize2f16: {
        b_.set_exact(true);
        const Value half = b_.emit(Op::pack_half, Type::i32, {x, b_.f32(0)});
        const Value sign = b_.iand(half, b_.i32(0x8000));
        const Value is_denormal = b_.flt(b_.fabs(x), b_.f32(0x1p-14));
        return b_.convert(Op::unpack_half, Type::f32, b_.select(is_denormal, sign, half));
      }
      case nir_op_slt: return b_.convert(Op::b2f, type_, b_.flt(x, y));
      case nir_op_sge: return b_.convert(Op::b2f, type_, b_.fge(x, y));
      case nir_op_seq: return b_.convert(Op::b2f, type_, equals(b_, x, y));
      case nir_op_sne: return b_.convert(Op::b2f, type_, differs(b_, x, y));
      default: return Value::none;
    }
  }

  Value expand_comparison() {
    const auto [x, y, z, w] = operands_;
    const auto ordered_and_unequal = [&] {
      const Value is_less = b_.flt(x, y);
      return b_.ior(is_less, b_.flt(y, x));
    };
    const auto ordered = [&] {
      const Value is_number = equals(b_, x, x);
      return b_.iand(is_number, equals(b_, y, y));
    };
    switch (alu_.op) {
      case nir_op_ieq: return equals(b_, x, y);
      case nir_op_ine: return differs(b_, x, y);
      case nir_op_b2b1: return b_.type_of(x).is_bool() ? x : b_.ine(x, b_.i32(0));
      case nir_op_b2b32: return b_.type_of(x).is_bool() ? b_.select(x, number(-1), number(0)) : x;
      default: break;
    }
    // The rest are about NaN.
    const bool was_exact = b_.exact();
    b_.set_exact(true);
    switch (alu_.op) {
      case nir_op_fltu: return b_.inot(b_.fge(x, y));
      case nir_op_fgeu: return b_.inot(b_.flt(x, y));
      case nir_op_fneo: return ordered_and_unequal();
      case nir_op_fequ: return b_.inot(ordered_and_unequal());
      case nir_op_ford: return ordered();
      case nir_op_funord: return b_.inot(ordered());
      case nir_op_fisfinite: return b_.flt(b_.fabs(x), b_.real(b_.type_of(x), HUGE_VAL));
      default: b_.set_exact(was_exact); return Value::none;
    }
  }

  // (a, b, sum), where a and b are pairs of words.
  Value dot_of_words(bool is_signed, bool saturates) {
    const auto product = [&](unsigned index) {
      const Op extract = is_signed ? Op::extract_i16 : Op::extract_u16;
      const Value first = b_.alu(extract, {operands_[0], b_.i32(index)});
      return b_.imul(first, b_.alu(extract, {operands_[1], b_.i32(index)}));
    };
    const Value low = product(0);
    const Value sum = b_.iadd(low, product(1));
    return saturates ? add_saturating(b_, sum, operands_[2], is_signed)
                     : b_.iadd(sum, operands_[2]);
  }

  Value wide_product(Op widen) {
    const Value wide = b_.convert(widen, type_, operands_[0]);
    return b_.imul(wide, b_.convert(widen, type_, operands_[1]));
  }

  Value expand_integer() {
    const auto [x, y, z, w] = operands_;
    switch (alu_.op) {
      case nir_op_isub: return b_.isub(x, y);
      case nir_op_uadd_carry: return b_.convert(Op::b2i, type_, b_.ult(b_.iadd(x, y), x));
      case nir_op_usub_borrow: return b_.convert(Op::b2i, type_, b_.ult(x, y));
      case nir_op_uadd_sat: return add_saturating(b_, x, y, false);
      case nir_op_iadd_sat: return add_saturating(b_, x, y, true);
      case nir_op_usub_sat: return subtract_saturating(b_, x, y, false);
      case nir_op_isub_sat: return subtract_saturating(b_, x, y, true);
      case nir_op_ihadd: return average(b_, x, y, true, false);
      case nir_op_uhadd: return average(b_, x, y, false, false);
      case nir_op_irhadd: return average(b_, x, y, true, true);
      case nir_op_urhadd: return average(b_, x, y, false, true);
      case nir_op_uabs_isub: return distance(b_, x, y, true);
      case nir_op_uabs_usub: return distance(b_, x, y, false);
      case nir_op_sdot_2x16_iadd: return dot_of_words(true, false);
      case nir_op_udot_2x16_uadd: return dot_of_words(false, false);
      case nir_op_sdot_2x16_iadd_sat: return dot_of_words(true, true);
      case nir_op_udot_2x16_uadd_sat: return dot_of_words(false, true);
      case nir_op_imul_2x32_64: return wide_product(Op::i2i);
      case nir_op_umul_2x32_64: return wide_product(Op::u2u);
      default: return Value::none;
    }
  }

  Value rotate(Op first, Op second) {
    const Value kept = b_.alu(first, {operands_[0], operands_[1]});
    return b_.ior(kept, b_.alu(second, {operands_[0], b_.alu(Op::ineg, {operands_[1]})}));
  }

  Value extract(Op op, unsigned bits, Op widen) {
    const Value index = b_.convert(Op::u2u, Type::i32, operands_[1]);
    if (type_ == Type::i32) return b_.emit(op, type_, {operands_[0], index});
    const Value shifted = b_.ushr(operands_[0], b_.imul(index, b_.i32(bits)));
    return b_.convert(widen, type_, b_.convert(Op::u2u, integer_type(bits), shifted));
  }

  // NIR splits bitfieldInsert into making a mask and inserting under it.
  Value insert_under_mask() {
    const auto [mask, inserted, base, unused] = operands_;
    const nir_alu_instr* maker = nir_src_as_alu_instr(alu_.src[0].src);
    if (maker != nullptr && maker->op == nir_op_bfm && !b_[mask].is_constant()) {
      const unsigned component = alu_.src[0].swizzle[index_];
      const Value count = b_.iand(operand_of(in_, *maker, 0, component), b_.i32(31));
      return b_.alu(Op::bitfield_insert,
                    {base, inserted, operand_of(in_, *maker, 1, component), count});
    }
    const Value field = b_.iand(b_.ishl(inserted, b_.alu(Op::find_lsb, {mask})), mask);
    return b_.ior(b_.iand(base, b_.inot(mask)), field);
  }

  Value expand_bits() {
    const auto [x, y, z, w] = operands_;
    switch (alu_.op) {
      case nir_op_uclz: return b_.isub(b_.i32(31), b_.alu(Op::ufind_msb, {x}));
      case nir_op_urol: return rotate(Op::ishl, Op::ushr);
      case nir_op_uror: return rotate(Op::ushr, Op::ishl);
      case nir_op_ubfe: return b_.alu(Op::ubitfield_extract, {x, y, b_.iand(z, b_.i32(31))});
      case nir_op_ibfe: return b_.alu(Op::ibitfield_extract, {x, y, b_.iand(z, b_.i32(31))});
      case nir_op_bfm: return b_.ishl(b_.iadd(b_.ishl(b_.i32(1), x), b_.i32(-1)), y);
      case nir_op_bfi: return insert_under_mask();
      case nir_op_extract_u8: return extract(Op::extract_u8, 8, Op::u2u);
      case nir_op_extract_i8: return extract(Op::extract_i8, 8, Op::i2i);
      case nir_op_extract_u16: return extract(Op::extract_u16, 16, Op::u2u);
      case nir_op_extract_i16: return extract(Op::extract_i16, 16, Op::i2i);
      default: return Value::none;
    }
  }

  Importer& in_;
  ir::Builder& b_;
  const nir_alu_instr& alu_;
  unsigned index_;
  Type type_;
  std::array<Value, 4> operands_ = {};
};

// Combines each pair of components of the two operands, and joins the results.
Value reduce_pairs(Importer& in, const nir_alu_instr& alu, auto&& combine, Op join) {
  Value total = Value::none;
  for (unsigned i = 0; i < nir_op_infos[alu.op].input_sizes[0]; ++i) {
    const Value first = operand_of(in, alu, 0, i);
    const Value term = combine(in.b, first, operand_of(in, alu, 1, i));
    total = i == 0 ? term : in.b.alu(join, {total, term});
  }
  return total;
}

Value dot(Importer& in, const nir_alu_instr& alu) {
  return reduce_pairs(in, alu, std::mem_fn(&ir::Builder::fmul), Op::fadd);
}

Value reduction(Importer& in, const nir_alu_instr& alu) {
  switch (alu.op) {
    case nir_op_fdot2:
    case nir_op_fdot3:
    case nir_op_fdot4: return dot(in, alu);
    case nir_op_fdph: {
      const Value sum = dot(in, alu);
      return in.b.fadd(sum, operand_of(in, alu, 1, 3));
    }
    case nir_op_ball_fequal2:
    case nir_op_ball_fequal3:
    case nir_op_ball_fequal4:
    case nir_op_ball_iequal2:
    case nir_op_ball_iequal3:
    case nir_op_ball_iequal4: return reduce_pairs(in, alu, equals, Op::iand);
    case nir_op_bany_fnequal2:
    case nir_op_bany_fnequal3:
    case nir_op_bany_fnequal4:
    case nir_op_bany_inequal2:
    case nir_op_bany_inequal3:
    case nir_op_bany_inequal4: return reduce_pairs(in, alu, differs, Op::ior);
    default: refuse(fmt::format("NIR's operation {}", nir_op_infos[alu.op].name));
  }
}

}  // namespace

Value operand_of(Importer& in, const nir_alu_instr& alu, unsigned operand, unsigned component) {
  const nir_alu_src& source = alu.src[operand];
  return in.get(source.src,
                type_for(nir_op_infos[alu.op].input_types[operand], source.src.ssa->bit_size),
                source.swizzle[component]);
}

void import_alu(Importer& in, const nir_alu_instr& alu) {
  // An exact instruction also keeps NaN, infinity and the sign of zero.
  in.b.set_exact(alu.exact || alu.fp_fast_math != 0);
  if (nir_op_is_vec(alu.op)) {
    in.define_each(alu.def,
                   [&](unsigned i) { return in.as_made(alu.src[i].src, alu.src[i].swizzle[0]); });
  } else if (!import_packing(in, alu) && !import_matrix_product(in, alu)) {
    if (nir_op_infos[alu.op].output_size != 0)
      in.define(alu.def, reduction(in, alu));
    else
      in.define_each(alu.def, [&](unsigned i) { return Component(in, alu, i).import(); });
  }
  in.b.set_exact(false);
}

}  // namespace genslc::mesa

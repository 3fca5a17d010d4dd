// Claims as Z3 queries. Integers are bit vectors; floats are IEEE floats, or reals for a rule that
// holds only over those.

#include <fmt/core.h>
#include <z3++.h>

#include <cmath>

#include "passes/analysis/uses.h"
#include "passes/tests/claim.h"

namespace genslc::passes {
namespace {

// Z3's own measure of work, so that the verdicts do not depend on the machine.
constexpr unsigned effort_limit = 1'500'000;

struct Untranslatable {};

class Translator {
 public:
  Translator(z3::context& z, const Claim& claim)
      : z_(z), claim_(claim), is_real_(claim.exactness == over_reals), solver_(z) {}

  Verdict run() {
    const Code& code = claim_.shader.code;
    const Uses uses(code);
    std::vector<z3::expr> outputs;
    for (Inst inst : code) {
      const bool has_value = uses.is_live(inst) && !inst.is(Op::store_output);
      values_.push_back(has_value ? translate(inst) : z_.bool_val(true));
      if (inst.is(Op::store_output)) outputs.push_back(of(inst, 0));
      if (claim_.exactness == if_finite && values_.back().is_fpa())
        solver_.add(!values_.back().mk_is_nan() && !values_.back().mk_is_inf());
    }
    z3::expr same = z_.bool_val(true);
    for (size_t i = 1; i < outputs.size(); i += 2) {
      const bool ignores_sign = claim_.exactness == if_finite && outputs[i].is_fpa();
      same = same && (ignores_sign ? z3::fp_eq(outputs[i], outputs[i + 1])
                                   : wrap(Z3_mk_eq(z_, outputs[i], outputs[i + 1])));
    }
    solver_.add(outputs[0] && !same);
    solver_.set("rlimit", effort_limit);
    const z3::check_result result = solver_.check();
    return result == z3::unsat ? Verdict::holds
           : result == z3::sat ? Verdict::fails
                               : Verdict::unknown;
  }

 private:
  z3::expr wrap(Z3_ast ast) {
    z_.check_error();
    return {z_, ast};
  }
  z3::expr of(Inst inst, unsigned operand) const {
    return values_[to_index(inst.operand(std::min(operand, inst.operand_count() - 1)))];
  }
  z3::expr nearest() { return wrap(Z3_mk_fpa_rne(z_)); }

  z3::sort sort_of(Type type) {
    if (type.is_bool()) return z_.bool_sort();
    if (type.is_int()) return z_.bv_sort(type.bits);
    if (is_real_) return z_.real_sort();
    return type.bits == 16   ? z_.fpa_sort(5, 11)
           : type.bits == 32 ? z_.fpa_sort(8, 24)
                             : z_.fpa_sort(11, 53);
  }

  z3::expr number(double value, Type type) {
    if (is_real_) return z_.real_val(fmt::format("{:.60f}", value).c_str());
    return wrap(Z3_mk_fpa_to_fp_bv(z_, z_.bv_val(from_double(value, type), type.bits),
                                   sort_of(type)))
        .simplify();
  }

  z3::expr translate(Inst inst) {
    const Type type = inst.type();
    if (inst.is(Op::load_input))
      return z_.constant(fmt::format("x{}", inst.index()).c_str(), sort_of(type));
    if (inst.is_constant()) {
      if (type.is_float()) return number(inst.as_double(), type);
      return type.is_bool() ? z_.bool_val(inst.bits() != 0) : z_.bv_val(inst.bits(), type.bits);
    }
    if (inst.is(Op::select)) return z3::ite(of(inst, 0), of(inst, 1), of(inst, 2));
    if (inst.has(converts_number)) return conversion(inst);
    if (inst.operand(0).type().is_float()) return floating(inst);
    return type.is_bool() ? boolean(inst) : integer(inst);
  }

  z3::expr is_nan(const z3::expr& x) { return is_real_ ? z_.bool_val(false) : x.mk_is_nan(); }
  z3::expr equal(const z3::expr& x, const z3::expr& y) {
    return is_real_ ? x == y : z3::fp_eq(x, y);
  }

  z3::expr divide(const z3::expr& x, const z3::expr& y) {
    if (is_real_) solver_.add(y != 0);
    return x / y;
  }

  z3::expr square_root(const z3::expr& x) {
    if (!is_real_) return wrap(Z3_mk_fpa_sqrt(z_, nearest(), x));
    z3::expr root = z_.real_const(fmt::format("root{}", values_.size()).c_str());
    solver_.add(root >= 0 && root * root == x);
    return root;
  }

  z3::expr to_integral(const z3::expr& x, Op op) {
    if (!is_real_) {
      const auto mode = op == Op::ffloor   ? Z3_mk_fpa_rtn
                        : op == Op::fceil  ? Z3_mk_fpa_rtp
                        : op == Op::ftrunc ? Z3_mk_fpa_rtz
                                           : Z3_mk_fpa_rne;
      return wrap(Z3_mk_fpa_round_to_integral(z_, wrap(mode(z_)), x));
    }
    if (op == Op::ffloor) return z3::to_real(wrap(Z3_mk_real2int(z_, x)));
    if (op == Op::ftrunc)
      return z3::ite(x < 0, -to_integral(-x, Op::ffloor), to_integral(x, Op::ffloor));
    throw Untranslatable();
  }

  z3::expr floating(Inst inst) {
    const Type type = inst.operand(0).type();
    const z3::expr x = of(inst, 0);
    const z3::expr y = of(inst, 1);
    const z3::expr zero = number(0, type);
    const z3::expr one = number(1, type);
    switch (inst.op()) {
      case Op::fadd: return x + y;
      case Op::fmul: return x * y;
      case Op::fdiv: return divide(x, y);
      case Op::ffma: return is_real_ ? x * y + of(inst, 2) : z3::fma(x, y, of(inst, 2), nearest());
      case Op::flrp: return x * (one - of(inst, 2)) + y * of(inst, 2);
      case Op::fneg: return -x;
      case Op::fabs: return is_real_ ? z3::ite(x < 0, -x, x) : wrap(Z3_mk_fpa_abs(z_, x));
      case Op::fsat: return z3::ite(x > zero, z3::ite(x < one, x, one), zero);
      case Op::fsign: return z3::ite(equal(x, zero), x, z3::ite(x < zero, -one, one));
      case Op::fmin: return z3::ite(x < y || is_nan(y), x, y);
      case Op::fmax: return z3::ite(x >= y || is_nan(y), x, y);
      case Op::ffloor:
      case Op::fceil:
      case Op::ftrunc:
      case Op::fround_even: return to_integral(x, inst.op());
      case Op::ffract: {
        const z3::expr rest = x - to_integral(x, Op::ffloor);
        return is_real_ ? rest
                        : z3::ite(equal(rest, one),
                                  number(to_double(from_double(1, type) - 1, type), type), rest);
      }
      case Op::fmod: return x - y * to_integral(divide(x, y), Op::ffloor);
      case Op::frem: return x - y * to_integral(divide(x, y), Op::ftrunc);
      case Op::frcp: return divide(one, x);
      case Op::frsq: return divide(one, square_root(x));
      case Op::fsqrt: return square_root(x);
      case Op::flt: return x < y;
      case Op::fge: return x >= y;
      case Op::feq: return equal(x, y);
      case Op::fne: return !equal(x, y);
      default: throw Untranslatable();
    }
  }

  z3::expr conversion(Inst inst) {
    const Type type = inst.type();
    const z3::expr x = of(inst, 0);
    if (inst.is(Op::b2f)) return z3::ite(x, number(1, type), number(0, type));
    if (inst.is(Op::b2i)) return z3::ite(x, z_.bv_val(1, type.bits), z_.bv_val(0, type.bits));
    if (is_real_) throw Untranslatable();
    if (inst.is(Op::i2f)) return wrap(Z3_mk_fpa_to_fp_signed(z_, nearest(), x, sort_of(type)));
    if (inst.is(Op::u2f)) return wrap(Z3_mk_fpa_to_fp_unsigned(z_, nearest(), x, sort_of(type)));
    if (!inst.is(Op::f2i) && !inst.is(Op::f2u)) throw Untranslatable();

    // A value that is out of range is clamped, and a NaN gives zero.
    const bool is_signed = inst.is(Op::f2i);
    const Type source = inst.operand(0).type();
    const double limit = std::ldexp(1.0, type.bits - (is_signed ? 1 : 0));
    const z3::expr most = z_.bv_val(is_signed ? type.mask() >> 1 : type.mask(), type.bits);
    const z3::expr within = wrap((is_signed ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(
        z_, wrap(Z3_mk_fpa_rtz(z_)), x, type.bits));
    return z3::ite(is_nan(x), z_.bv_val(0, type.bits),
                   z3::ite(x >= number(limit, source), most,
                           z3::ite(x <= number(is_signed ? -limit : 0, source), ~most, within)));
  }

  z3::expr boolean(Inst inst) {
    const z3::expr x = of(inst, 0);
    const z3::expr y = of(inst, 1);
    switch (inst.op()) {
      case Op::iand: return x && y;
      case Op::ior: return x || y;
      case Op::inot: return !x;
      case Op::ilt: return x < y;
      case Op::ige: return x >= y;
      case Op::ult: return z3::ult(x, y);
      case Op::uge: return z3::uge(x, y);
      case Op::ieq: return x == y;
      case Op::ixor:
      case Op::ine: return x != y;
      default: throw Untranslatable();
    }
  }

  static z3::expr resized(const z3::expr& x, unsigned bits) {
    const unsigned own = x.get_sort().bv_size();
    return own >= bits ? x.extract(bits - 1, 0) : z3::zext(x, bits - own);
  }

  z3::expr field(const z3::expr& shifted, const z3::expr& count, bool is_signed) {
    const unsigned bits = shifted.get_sort().bv_size();
    const z3::expr spare = resized(z3::ite(z3::uge(count, static_cast<int>(bits)), z_.bv_val(0, 32),
                                           static_cast<int>(bits) - count),
                                   bits);
    const z3::expr raised = z3::shl(shifted, spare);
    return is_signed ? z3::ashr(raised, spare) : z3::lshr(raised, spare);
  }

  z3::expr bit_scan(const z3::expr& x, bool from_top) {
    const unsigned bits = x.get_sort().bv_size();
    z3::expr position = z_.bv_val(-1, bits);
    for (unsigned k = 0; k < bits; ++k) {
      const unsigned i = from_top ? k : bits - 1 - k;
      position = z3::ite(x.extract(i, i) == 1, z_.bv_val(i, bits), position);
    }
    return position;
  }

  z3::expr integer(Inst inst) {
    const unsigned bits = inst.type().bits;
    const z3::expr x = of(inst, 0);
    const z3::expr y = of(inst, 1);
    const z3::expr shift = resized(y, bits) & static_cast<int>(bits - 1);
    const z3::expr most = z_.bv_val(inst.type().mask() >> 1, bits);
    switch (inst.op()) {
      case Op::iadd: return x + y;
      case Op::imul: return x * y;
      case Op::ineg: return -x;
      case Op::iabs: return z3::ite(x < 0, -x, x);
      case Op::isign: return z3::ite(x == 0, x, z3::ashr(x, static_cast<int>(bits - 1)) | 1);
      case Op::imin: return z3::ite(x < y, x, y);
      case Op::imax: return z3::ite(x < y, y, x);
      case Op::umin: return z3::ite(z3::ult(x, y), x, y);
      case Op::umax: return z3::ite(z3::ult(x, y), y, x);
      case Op::idiv: return z3::ite(y == 0, z3::ite(x < 0, ~most, most), x / y);
      case Op::udiv: return z3::udiv(x, y);
      case Op::umod: return z3::urem(x, y);
      case Op::imod: return z3::smod(x, y);
      case Op::irem: return z3::srem(x, y);
      case Op::iand: return x & y;
      case Op::ior: return x | y;
      case Op::ixor: return x ^ y;
      case Op::inot: return ~x;
      case Op::ishl: return z3::shl(x, shift);
      case Op::ishr: return z3::ashr(x, shift);
      case Op::ushr: return z3::lshr(x, shift);
      case Op::ibitfield_extract: return field(z3::ashr(x, shift), of(inst, 2), true);
      case Op::ubitfield_extract: return field(z3::lshr(x, shift), of(inst, 2), false);
      case Op::find_lsb: return bit_scan(x, false);
      case Op::ufind_msb: return bit_scan(x, true);
      case Op::ifind_msb: return bit_scan(z3::ite(x < 0, ~x, x), true);
      case Op::bit_count: {
        z3::expr count = z_.bv_val(0, 8);
        for (unsigned i = 0; i < bits; ++i) count = count + z3::zext(x.extract(i, i), 7);
        return resized(count, bits);
      }
      case Op::extract_i8:
      case Op::extract_u8:
      case Op::extract_i16:
      case Op::extract_u16: {
        const int size = is_one_of(inst.op(), Op::extract_i8, Op::extract_u8) ? 8 : 16;
        const bool is_signed = inst.is(Op::extract_i8) || inst.is(Op::extract_i16);
        return field(z3::lshr(x, resized(y * size & 63, bits)), z_.bv_val(size, 32), is_signed);
      }
      default: throw Untranslatable();
    }
  }

  z3::context& z_;
  const Claim& claim_;
  bool is_real_;
  z3::solver solver_;
  std::vector<z3::expr> values_;
};

}  // namespace

Verdict prove(const Claim& claim) {
  z3::context z;
  try {
    return Translator(z, claim).run();
  } catch (const Untranslatable&) {
    return Verdict::unknown;
  }
}

}  // namespace genslc::passes

// Builds the subgroup operations from the IR's ballot, shuffle and scans. A subgroup has at most 32
// invocations.

#include <algorithm>
#include <bit>

#include "frontend/spirv/context.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/vectors.h"
#include "ir/expansions.h"

namespace genslc::frontend {
namespace {

class Subgroup {
 public:
  Subgroup(Context& context, Instruction inst) : c_(context), b_(context.b), inst_(inst) {}

  Value translate() {
    switch (inst_.op()) {
      case SpvOpGroupNonUniformElect: return b_.ieq(first_active(), invocation());
      case SpvOpGroupNonUniformAny: return b_.ine(ballot(argument(4)), zero());
      case SpvOpGroupNonUniformAll: return all(argument(4));
      case SpvOpGroupNonUniformAllEqual: return all_equal(argument(4));
      case SpvOpSubgroupAnyKHR: return b_.ine(ballot(argument(3)), zero());
      case SpvOpSubgroupAllKHR: return all(argument(3));
      case SpvOpSubgroupAllEqualKHR: return all_equal(argument(3));

      case SpvOpGroupNonUniformBallot: return as_mask(ballot(argument(4)));
      case SpvOpSubgroupBallotKHR: return as_mask(ballot(argument(3)));
      case SpvOpGroupNonUniformInverseBallot: return bit_of(mask(4), invocation());
      case SpvOpGroupNonUniformBallotBitExtract: return bit_of(mask(4), index(5));
      case SpvOpGroupNonUniformBallotBitCount: return as_result(count_bits());
      case SpvOpGroupNonUniformBallotFindLSB: return as_result(b_.alu(Op::find_lsb, {mask(4)}));
      case SpvOpGroupNonUniformBallotFindMSB: return as_result(b_.alu(Op::ufind_msb, {mask(4)}));

      case SpvOpGroupNonUniformBroadcast:
      case SpvOpGroupNonUniformShuffle: return shuffle(argument(4), index(5));
      case SpvOpSubgroupReadInvocationKHR: return shuffle(argument(3), index(4));
      case SpvOpGroupNonUniformBroadcastFirst: return shuffle(argument(4), first_active());
      case SpvOpSubgroupFirstInvocationKHR: return shuffle(argument(3), first_active());
      case SpvOpGroupNonUniformShuffleXor: return shuffle_by(Op::ixor, index(5));
      case SpvOpGroupNonUniformShuffleUp: return shuffle_by(Op::iadd, b_.alu(Op::ineg, {index(5)}));
      case SpvOpGroupNonUniformShuffleDown: return shuffle_by(Op::iadd, index(5));
      case SpvOpGroupNonUniformQuadSwap: return shuffle_by(Op::ixor, b_.iadd(index(5), b_.i32(1)));
      case SpvOpGroupNonUniformQuadBroadcast: {
        const Value corner = b_.iand(invocation(), b_.i32(~3));
        return shuffle(argument(4), b_.ior(corner, index(5)));
      }
      case SpvOpGroupNonUniformRotateKHR: return rotate();
      case SpvOpGroupNonUniformQuadAnyKHR: return any_in_quad(b_, argument(3));
      case SpvOpGroupNonUniformQuadAllKHR: return b_.inot(any_in_quad(b_, b_.inot(argument(3))));
      default: return scan();
    }
  }

 private:
  Value argument(unsigned word) { return c_.values[inst_[word]]; }
  Value index(unsigned word) { return b_.convert(Op::u2u, ir::Type::i32, argument(word)); }
  Value as_result(Value n) { return b_.convert(Op::i2i, c_.types.numeric(inst_.type()), n); }
  Value zero() { return b_.i32(0); }
  Value system_value(ir::SystemValue which) {
    return b_.emit(Op::load_system, ir::Type::i32, {}, {static_cast<uint32_t>(which)});
  }
  Value invocation() { return system_value(ir::SystemValue::subgroup_invocation); }

  Value ballot(Value truth) { return b_.emit(Op::ballot, ir::Type::i32, {truth}); }
  Value first_active() { return b_.alu(Op::find_lsb, {ballot(b_.boolean(true))}); }
  Value all(Value truth) { return b_.ieq(ballot(b_.inot(truth)), zero()); }
  Value as_mask(Value bits) { return b_.vec({bits, zero(), zero(), zero()}); }
  Value bit_of(Value bits, Value which) {
    return b_.ine(b_.iand(b_.ushr(bits, which), b_.i32(1)), zero());
  }

  // Returns a ballot operand without the bits beyond the subgroup's size.
  Value mask(unsigned word) {
    const Value missing = b_.isub(b_.i32(32), system_value(ir::SystemValue::subgroup_size));
    const Value existing = b_.ushr(b_.i32(-1), missing);
    return b_.iand(b_.extract(argument(word), 0), existing);
  }

  Value count_bits() {
    Value bits = mask(5);
    if (inst_[4] != SpvGroupOperationReduce) {
      const Value above =
          b_.ishl(b_.i32(inst_[4] == SpvGroupOperationInclusiveScan ? -2 : -1), invocation());
      bits = b_.iand(bits, b_.inot(above));
    }
    return b_.alu(Op::bit_count, {bits});
  }

  Value each(Value vector, auto&& function) {
    require(!b_.type_of(vector).is_matrix(), "a subgroup operation on a matrix");
    return make_vector(b_, b_.type_of(vector).rows,
                       [&](unsigned i) { return function(b_.extract(vector, i)); });
  }

  Value shuffle(Value vector, Value source) {
    return each(vector, [&](Value scalar) { return b_.alu(Op::shuffle, {scalar, source}); });
  }
  Value shuffle_by(Op op, Value step) {
    return shuffle(argument(4), b_.alu(op, {invocation(), step}));
  }

  Value rotate() {
    const Value cluster =
        inst_.size() > 6 ? index(6) : system_value(ir::SystemValue::subgroup_size);
    const Value within = b_.iadd(cluster, b_.i32(-1));
    const Value turned = b_.iand(b_.iadd(invocation(), index(5)), within);
    return shuffle(argument(4), b_.ior(turned, b_.iand(invocation(), b_.inot(within))));
  }

  Value all_equal(Value vector) {
    const ir::Type type = b_.type_of(vector);
    const Value first = shuffle(vector, first_active());
    const Value differs = b_.alu(type.is_bool()    ? Op::ixor
                                 : type.is_float() ? Op::fne
                                                   : Op::ine,
                                 {vector, first});
    Value any = b_.boolean(false);
    for (unsigned i = 0; i < type.rows; ++i) any = b_.ior(any, b_.extract(differs, i));
    return b_.ieq(ballot(any), zero());
  }

  Value scan() {
    // In SPIR-V's order, from IAdd.
    constexpr Op combiners[] = {Op::iadd, Op::fadd, Op::imul, Op::fmul, Op::imin, Op::umin,
                                Op::fmin, Op::imax, Op::umax, Op::fmax, Op::iand, Op::ior,
                                Op::ixor, Op::iand, Op::ior,  Op::ixor};
    const Op combiner = combiners[inst_.op() - SpvOpGroupNonUniformIAdd];
    const uint32_t kind = inst_[4];
    if (kind > SpvGroupOperationClusteredReduce)
      throw ir::Error::unsupported("partitioned subgroup operations");
    const Op op = kind == SpvGroupOperationInclusiveScan   ? Op::inclusive_scan
                  : kind == SpvGroupOperationExclusiveScan ? Op::exclusive_scan
                                                           : Op::reduce;
    const uint64_t cluster = kind == SpvGroupOperationClusteredReduce ? c_.values.constant(inst_[6])
                                                                      : ir::widest_subgroup;
    require(std::has_single_bit(cluster), "a cluster's size is not a power of two");
    const ir::Immediates how{
        static_cast<uint32_t>(combiner),
        static_cast<uint32_t>(std::min<uint64_t>(cluster, ir::widest_subgroup))};
    return each(argument(5),
                [&](Value scalar) { return b_.emit(op, b_.type_of(scalar), {scalar}, how); });
  }

  Context& c_;
  ir::Builder& b_;
  Instruction inst_;
};

}  // namespace

bool translate_subgroup(Context& c, Instruction inst) {
  const SpvOp op = inst.op();
  const bool is_core = (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
                       op == SpvOpGroupNonUniformRotateKHR;
  const bool is_extension = op == SpvOpSubgroupBallotKHR || op == SpvOpSubgroupFirstInvocationKHR ||
                            op == SpvOpSubgroupReadInvocationKHR ||
                            op == SpvOpGroupNonUniformQuadAllKHR ||
                            op == SpvOpGroupNonUniformQuadAnyKHR ||
                            (op >= SpvOpSubgroupAllKHR && op <= SpvOpSubgroupAllEqualKHR);
  if (is_core && c.values.constant(inst[3]) != SpvScopeSubgroup)
    refuse(OperandKind::Scope, c.values.constant(inst[3]));
  if (is_core || is_extension) c.define(inst, Subgroup(c, inst).translate());
  return is_core || is_extension;
}

}  // namespace genslc::frontend

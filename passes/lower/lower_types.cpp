// Stores every value in 32-bit "carriers", so that branches, loops and memory accesses need to
// handle no other size. A small integer is the low bits of an i32, whose upper bits may hold
// anything. A half is its bit pattern, stored in the same way. A 64-bit value is an i32x2. Halves
// and doubles are converted back to their own type only for arithmetic, and stay in that type from
// one such operation to the next.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "passes/lower/wide_numbers.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

bool is_odd_sized(Type type) { return (type.is_int() || type.is_float()) && type.bits != 32; }

enum class Extension : uint8_t { none, zero, sign };

// How an operation needs an 8-bit or 16-bit operand to be extended to 32 bits.
Extension extension_for(Op op) {
  switch (op) {
    case Op::iadd:
    case Op::imul:
    case Op::ineg:
    case Op::iand:
    case Op::ior:
    case Op::ixor:
    case Op::inot:
    case Op::ishl:
    case Op::select:
    case Op::bitfield_insert: return Extension::none;
    case Op::ilt:
    case Op::ige:
    case Op::iabs:
    case Op::imin:
    case Op::imax:
    case Op::idiv:
    case Op::imod:
    case Op::irem:
    case Op::imul_high:
    case Op::ishr:
    case Op::ibitfield_extract:
    case Op::ifind_msb:
    case Op::i2f:
    case Op::i2i: return Extension::sign;
    default: return Extension::zero;
  }
}

class TypeLowerer final : public Rewriter {
 public:
  TypeLowerer(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering) {}

 private:
  Type new_type(Type old) const override {
    return is_odd_sized(old) ? Type::i32.vector(old.bits == 64 ? 2 : 1) : old;
  }

  Value new_literal(Inst old) override {
    if (old.is(Op::undef) || !is_odd_sized(old.type())) return Rewriter::new_literal(old);
    const Value low = i32(static_cast<int64_t>(old.bits()));
    return old.type().bits == 64 ? vec({low, i32(static_cast<int64_t>(old.bits() >> 32))}) : low;
  }

  Value carrier_of(Value number) {
    const Type type = type_of(number);
    if (type == Type::f16)
      return convert(Op::u2u, Type::i32, convert(Op::bitcast, Type::i16, number));
    if (type != Type::f64) return number;
    const Value low = emit(Op::double_low, Type::i32, {number});
    return vec({low, emit(Op::double_high, Type::i32, {number})});
  }

  bool has_halves() const { return context().features.has(Op::f2f, Type::f16); }

  // A target without halves computes in single precision, and rounds each result to a half.
  Value to_half(Value single) {
    return has_halves() ? convert(Op::f2f, Type::f16, single)
                        : emit(Op::pack_half, Type::i32, {single, f32(0)});
  }

  // Returns the operand in the form that `op` computes with.
  Value operand_for(Op op, Inst old) {
    const Type type = old.type();
    const Value carrier = map(old);
    if (type == Type::f16 && !has_halves()) return convert(Op::unpack_half, Type::f32, carrier);
    if (type == Type::f16) return convert(Op::bitcast, type, convert(Op::u2u, Type::i16, carrier));
    if (type == Type::f64)
      return emit(Op::make_double, type, {extract(carrier, 0), extract(carrier, 1)});
    if (!type.is_int() || type.bits >= 32 || extension_for(op) == Extension::none) return carrier;
    if (extension_for(op) == Extension::zero)
      return iand(carrier, i32(static_cast<int64_t>(type.mask())));
    return alu(Op::ibitfield_extract, {carrier, i32(0), i32(type.bits)});
  }

  Value visit(Inst inst) override {
    const auto has_odd_size = [&](Value value) { return is_odd_sized(source_[value].type()); };
    if (!has_odd_size(inst) && std::ranges::none_of(inst.operands(), has_odd_size))
      return copy(inst);
    switch (inst.op()) {
      case Op::vec: return Value::none;  // The store that uses it reads the components.
      case Op::extract: return loaded_[inst.operand(0)][inst.index()];
      case Op::load_constant:
      case Op::load: return visit_load(inst);
      case Op::store: return visit_store(inst);
      case Op::shuffle:
        return each_dword(map(inst.operand(0)), [&](Value dword) {
          return alu(Op::shuffle, {dword, map(inst.operand(1))});
        });
      case Op::bitcast: return map(inst.operand(0));

      case Op::atomic:
      case Op::image_atomic: return visit_atomic(inst);
      default:

        if (inst.has(componentwise) || is_scan(inst.op())) return carrier_of(compute(inst));
        throw Error::unsupported("texture and image operations on types that are not 32-bit",
                                 location());
    }
  }

  // One by address keeps its 64 bits, as two dwords.
  Value visit_atomic(Inst atomic) {
    const Type type = atomic.type();
    if (type.bits != 64 || shader_.resource(atomic).kind != ResourceKind::device_memory) {
      throw Error::unsupported(fmt::format("atomics of {} bits{}, which no target has", type.bits,
                                           type.bits == 64 ? " outside buffers" : ""),
                               location());
    }
    const auto [address, offset, value, comparator] = atomic.operands<4>();
    return emit(Op::atomic, new_type(type),
                {map(address), map(offset), map(value), map(comparator)}, atomic.immediates());
  }

  Value each_dword(Value carrier, auto&& function) {
    const Value low = function(extract(carrier, 0));
    return type_of(carrier).rows == 1 ? low : vec({low, function(extract(carrier, 1))});
  }

  Value compute(Inst inst) {
    const Op op = inst.op();
    const Type result = inst.type();
    const Type first = inst.operand(0).type();
    const bool narrows = (op == Op::i2i || op == Op::u2u) && result.bits < first.bits;
    std::vector<Value> operands;
    for (Value operand : inst.operands()) {
      operands.push_back(operand_for(narrows       ? Op::iadd
                                     : is_scan(op) ? Op(inst.index())
                                                   : op,
                                     source_[operand]));
    }
    if (first == Type::f16 && result == Type::i64) {
      operands[0] = convert(Op::f2f, Type::f32, operands[0]);
      return lower_int64(*this, op, result, Type::f32, operands);
    }
    if (first == Type::i64 && result == Type::f16)
      return to_half(lower_int64(*this, op, Type::f32, first, operands));
    if (result == Type::i64 || first == Type::i64)
      return lower_int64(*this, op, result, first, operands);
    if (has(op, converts_number)) return compute_conversion(op, result, operands[0]);
    if (result.is_float() || first.is_float()) return compute_float(inst, operands);
    return compute_small_integer(inst, operands);
  }

  // The hardware converts halves only to and from floats.
  Value compute_conversion(Op op, Type result, Value x) {
    if (op == Op::i2i || op == Op::u2u) return x;
    if (op == Op::b2f && (result != Type::f16 || has_halves()))
      return select(x, real(result, 1), real(result, 0));
    if (type_of(x) == Type::f16) x = convert(Op::f2f, Type::f32, x);
    if (result == Type::f16) return to_half(convert(op, Type::f32, x));
    if (result.is_float()) return convert(op, result, x);
    const Value whole = convert(op, Type::i32, x);
    if (result.bits == 32 || op == Op::b2i) return whole;
    const auto most = static_cast<int64_t>(result.mask());
    if (op == Op::f2u) return alu(Op::umin, {whole, i32(most)});
    const Value not_too_low = alu(Op::imax, {whole, i32(~(most / 2))});
    return alu(Op::imin, {not_too_low, i32(most / 2)});
  }

  Value compute_float(Inst inst, std::vector<Value>& operands) {
    const Op op = inst.op();
    const Type type = inst.type().is_float() ? inst.type() : inst.operand(0).type();
    const Type result = inst.type().is_int() ? Type::i32 : inst.type();
    if (context().features.has(op, type)) return emit(op, result, operands, inst.immediates());
    if (type == Type::f64) {
      const Value value = lower_float64(*this, op, operands);
      if (value == Value::none)
        throw Error::unsupported(fmt::format("{} of doubles", info(op).name), inst.location());
      return value;
    }
    for (Value& operand : operands) {
      if (type_of(operand) == Type::f16) operand = convert(Op::f2f, Type::f32, operand);
    }
    if (op == Op::ffma && exact()) return to_half(multiply_add_to_odd(operands));
    const Value value =
        emit(op, result.is_float() ? Type::f32 : result, operands, inst.immediates());
    return result == Type::f16 ? to_half(value) : value;
  }

  // The product of two halves is exact as a single. If the sum is not, it is rounded to odd, so
  // that the rounding to a half is the only one that shows. `error` is from Knuth's TwoSum.
  Value multiply_add_to_odd(std::span<const Value> singles) {
    const Value product = fmul(singles[0], singles[1]), addend = singles[2];
    const Value sum = fadd(product, addend);
    const Value added = fsub(sum, product);
    const Value of_product = fsub(product, fsub(sum, added));
    const Value error = fadd(of_product, fsub(addend, added));
    const Value bits = convert(Op::bitcast, Type::i32, sum);
    const Value signs = alu(Op::ixor, {bits, convert(Op::bitcast, Type::i32, error)});
    const Value odd = ior(iadd(bits, ishr(signs, i32(31))), i32(1));
    return convert(Op::bitcast, Type::f32, select(flt(f32(0), fabs(error)), odd, bits));
  }

  Value compute_small_integer(Inst inst, std::vector<Value>& operands) {
    const Op op = inst.op();
    const unsigned bits = inst.type().bits;
    if (is_shift(op)) operands[1] = iand(operands[1], i32(bits - 1));
    if (op == Op::imul_high || op == Op::umul_high) {
      const Value product = imul(operands[0], operands[1]);
      return ushr(product, i32(bits));
    }
    const Value value = emit(op, new_type(inst.type()), operands, inst.immediates());
    // The first invocation gets the 32-bit identity, whose low bits are right except for imin and
    // imax.
    const auto combiner = static_cast<Op>(inst.index());
    if (op == Op::exclusive_scan && (combiner == Op::imin || combiner == Op::imax))
      return alu(combiner,
                 {value, i32(to_signed(identity_of(combiner, inst.type()), inst.type()))});
    return op == Op::bit_reverse ? ushr(value, i32(32 - bits)) : value;
  }

  // The offset modulo four, if that is known.
  std::optional<unsigned> misalignment(Inst access, Value offset) {
    if (shader_.resource(access).kind == ResourceKind::device_memory) return std::nullopt;
    const IntegerRange range = integer_range(offset);
    return ((range.zeros | range.ones) & 3) == 3 ? std::optional<unsigned>(range.ones & 3)
                                                 : std::nullopt;
  }

  // The largest access that can move some of the `left` remaining bytes, with its immediates.
  struct Chunk {
    Type type;
    Immediates immediates;
  };
  Chunk chunk_of(Inst access, Value offset, unsigned left) {
    const Type type = left >= 4 ? Type::i32 : left >= 2 ? Type::i16 : Type::i8;
    const bool is_unaligned = left >= 4 && misalignment(access, offset) != 0;
    return {type, {access.index(), access.detail() | (is_unaligned ? unaligned_access : 0)}};
  }

  Value visit_load(Inst load) {
    const unsigned size = load.type().element_bytes();
    const Value element = map(load.operand(0));
    const Value offset = map(load.operand(1));
    const std::optional<unsigned> skew = misalignment(load, offset);
    const auto dword_at = [&](int64_t distance) {
      return emit(load.op(), Type::i32, {element, iadd(offset, i32(distance))}, load.immediates());
    };
    std::array<Value, max_rows>& components = loaded_[load];
    Value bytes = Value::none;
    for (unsigned i = 0, first = 0, end = 0; i < load.type().rows; ++i) {
      const unsigned at = i * size + skew.value_or(0);
      if (size == 8) {
        const Value low = dword_at(int64_t{i} * size);
        components[i] = vec({low, dword_at(int64_t{i} * size + 4)});
        continue;
      }
      // Loads of whole dwords can become push constants, and can be shared and merged. So whole
      // dwords are read whenever the alignment is known.
      if (at >= end && skew) {
        first = at & ~3U;
        end = first + 4;
        bytes = dword_at(int64_t{first} - *skew);
      } else if (at >= end) {
        const Chunk chunk = chunk_of(load, offset, load.type().rows * size - at);
        first = at;
        end = first + chunk.type.element_bytes();
        bytes = convert(
            Op::u2u, Type::i32,
            emit(load.op(), chunk.type, {element, iadd(offset, i32(at))}, chunk.immediates));
      }
      components[i] = ushr(bytes, i32(int64_t{at - first} * 8));
    }
    return load.type().is_scalar() ? components[0] : Value::none;
  }

  Value visit_store(Inst store) {
    const Inst stored = store.operand(2);
    const Type type = stored.type();
    const unsigned size = type.element_bytes();
    const auto carrier = [&](unsigned i) {
      return stored.is(Op::vec) ? map(stored.operand(i))
             : type.is_scalar() ? map(stored)
                                : loaded_[stored][i];
    };
    for (unsigned i = 0; i < type.rows;) {
      const Value offset = iadd(map(store.operand(1)), i32(int64_t{i} * size));
      const Chunk chunk = chunk_of(store, offset, (type.rows - i) * size);
      Value bytes = carrier(i++);
      for (unsigned shift = type.bits; shift < chunk.type.bits; shift += type.bits) {
        const Value below = iand(bytes, i32((int64_t{1} << shift) - 1));
        bytes = ior(below, ishl(carrier(i++), i32(shift)));
      }
      emit(Op::store, Type::none,
           {map(store.operand(0)), offset, size == 8 ? bytes : convert(Op::u2u, chunk.type, bytes)},
           size == 8 ? store.immediates() : chunk.immediates);
    }
    return Value::none;
  }

  std::map<Value, std::array<Value, max_rows>> loaded_;
};

}  // namespace

bool lower_types(Shader& shader, const Context& context) {
  if (!contains(shader.code, [](Inst inst) { return is_odd_sized(inst.type()); })) return false;
  lower_wide_scans(shader, context);
  shader.code = TypeLowerer(shader, context).run();
  return true;
}

}  // namespace genslc::passes

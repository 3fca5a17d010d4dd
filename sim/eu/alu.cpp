// Executes an arithmetic instruction. It reads every source, computes, and only then writes.
//
// Undefined bits propagate with the data. They propagate exactly through copies, logic and shifts,
// and to all higher bits through integer sums and products. For any other operation, one undefined
// input bit makes the whole result undefined.
#include "sim/eu/alu.h"

#include <cfenv>
#include <span>

#include "sim/eu/conversions.h"
#include "sim/eu/operations.h"

namespace genslc::sim {
namespace {

using gen::Opcode;
using Shape = Access::Shape;

constexpr uint64_t all_bits = ~uint64_t{0};

// Sets the host's rounding mode to the thread's, for the lifetime of this object.
class RoundingMode {
 public:
  explicit RoundingMode(uint32_t control) : mode_(control >> cr0::rounding_shift & 3) {
    constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (mode_) std::fesetround(modes[mode_]);
  }
  ~RoundingMode() {
    if (mode_) std::fesetround(FE_TONEAREST);
  }

 private:
  unsigned mode_;
};

// The bitwise OR of `size` bytes.
uint64_t merged(const uint8_t* bytes, unsigned size) {
  uint64_t sum = 0;
  for (; size >= 8; size -= 8, bytes += 8) sum |= load<uint64_t>(bytes);
  for (; size >= 4; size -= 4, bytes += 4) sum |= load<uint32_t>(bytes);
  for (; size > 0; --size, ++bytes) sum |= *bytes;
  return sum;
}

// Returns the lowest set bit together with all the bits above it.
constexpr uint64_t with_carries(uint64_t bits) { return bits | -bits; }

template <class T>
class Execution {
 public:
  Execution(RegisterFile& registers, const Step& step, LaneMasks lanes)
      : registers_(registers),
        step_(step),
        in_(step.instruction),
        lanes_(lanes),
        count_(in_.exec_size) {}

  void run() {
    tainted_ = lanes_.uncertain != 0;
    for (unsigned i = 0; i < step_.source_count; ++i) {
      read(step_.sources[i], sources_[i]);
      tainted_ = tainted_ || may_be_undefined(step_.sources[i]);
    }
    if (tainted_) trace_undefined();
    if (in_.opcode == Opcode::cmp || in_.opcode == Opcode::cmpn) return compare();

    compute();
    if (in_.condition == gen::Condition::increment) round_down_and_flag();
    if (in_.write_accumulator || in_.dst.is(gen::Arf::accumulator)) update_accumulator();
    with_stored_type(step_.dst.operand.type, [&](auto stored) { finish<decltype(stored)>(); });
  }

 private:
  void compute() {
    Operations<T> operations(in_, sources_, lanes_.chosen, result_);
    if constexpr (std::same_as<T, float>) {
      const bool alternate = registers_.dword(offset::control).value & cr0::alternate_floats;
      alternate ? operations.run_in_alternate_mode() : operations.run();
    } else {
      operations.run();
    }
    flush_denormals(result_);
  }

  void round_down_and_flag() {
    write_flag(lanes_where([&](unsigned i) { return result_[i] > sources_[0][i]; }), all_bits);
    for (unsigned i = 0; i < count_; ++i)
      if (result_[i] > sources_[0][i]) result_[i] = std::floor(sources_[0][i]);
  }

  void read(const Access& source, Lanes<T>& values) {
    const gen::Operand& operand = source.operand;
    if (is_packed_vector(operand.type)) {
      for (unsigned i = 0; i < count_; ++i) values[i] = packed_element<T>(operand, i);
    } else if (std::integral<T> && operand.is(gen::Arf::accumulator) && is_accumulating()) {
      std::copy_n(registers_.wide_accumulator, count_, values.begin());
    } else {
      with_stored_type(operand.type,
                       [&](auto stored) { read_as<decltype(stored)>(source, values); });
    }
    if (operand.has_modifier()) apply_modifiers(operand, values);
    flush_denormals(values);
  }

  bool is_accumulating() const { return in_.opcode == Opcode::mach || in_.opcode == Opcode::mac; }

  template <class Stored>
  void read_as(const Access& source, Lanes<T>& values) const {
    const auto value_at = [](const uint8_t* at) { return convert<T>(as_number(load<Stored>(at))); };
    const uint8_t* first = registers_.bytes + source.offsets[0];
    const unsigned count = count_;
    switch (source.shape) {
      case Shape::immediate:
        first = reinterpret_cast<const uint8_t*>(&source.operand.value);
        [[fallthrough]];
      case Shape::scalar: std::fill_n(values.begin(), count, value_at(first)); break;
      case Shape::contiguous:
        for (unsigned i = 0; i < count; ++i) values[i] = value_at(first + i * sizeof(Stored));
        break;
      default:
        for (unsigned i = 0; i < count; ++i)
          values[i] = value_at(registers_.bytes + source.offsets[i]);
    }
  }

  void apply_modifiers(const gen::Operand& operand, Lanes<T>& values) const {
    for (T& value : std::span(values.data(), count_)) {
      if constexpr (std::floating_point<T>) {
        if (operand.absolute) value = std::abs(value);
        if (operand.negate) value = -value;
      } else {
        if (operand.absolute && std::cmp_less(value, 0)) value = -static_cast<uint64_t>(value);
        if (operand.negate) value = step_.negate_inverts ? ~value : -static_cast<uint64_t>(value);
      }
    }
  }

  void flush_denormals(Lanes<T>& values) const {
    if constexpr (std::floating_point<T>) {
      const uint32_t keep =
          sizeof(T) == 4 ? cr0::keep_single_denormals : cr0::keep_double_denormals;
      if (registers_.dword(offset::control).value & keep) return;
      for (T& value : std::span(values.data(), count_))
        value =
            std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
    }
  }

  bool may_be_undefined(const Access& source) const {
    const unsigned size = size_of(source.operand.type);
    const uint8_t* shadow = registers_.undefined;
    switch (source.shape) {
      case Shape::scalar: return merged(shadow + source.offsets[0], size);
      case Shape::contiguous: return merged(shadow + source.offsets[0], size * count_);
      case Shape::scattered:
        return std::any_of(&source.offsets[0], &source.offsets[0] + count_,
                           [&](unsigned at) { return merged(shadow + at, size) != 0; });
      default: return false;
    }
  }

  // The undefined bits of a source, extended to 64 bits in the same way as its value.
  uint64_t undefined_bits(unsigned index, unsigned lane) const {
    const Access& source = step_.sources[index];
    if (source.shape <= Shape::immediate) return 0;
    const unsigned size = size_of(source.operand.type);
    uint64_t bits = 0;
    std::memcpy(&bits, registers_.undefined + source.offsets[lane], size);
    if (bits && source.operand.has_modifier() && !step_.negate_inverts)
      return std::integral<T> && !source.operand.absolute ? with_carries(bits) : all_bits;
    if (size < 8 && is_signed_integer(source.operand.type) && bits >> (size * 8 - 1))
      bits |= all_bits << size * 8;
    return bits;
  }

  uint64_t undefined_integer_result(unsigned lane, uint64_t any) const {
    const uint64_t a = sources_[0][lane], undefined_a = undefined_bits(0, lane);
    if (in_.opcode == Opcode::mov || in_.opcode == Opcode::not_) return undefined_a;
    if (in_.opcode == Opcode::add || in_.opcode == Opcode::mul || in_.opcode == Opcode::mad)
      return with_carries(any);
    if (step_.source_count != 2) return all_bits;
    const uint64_t b = sources_[1][lane], undefined_b = undefined_bits(1, lane);
    const unsigned shift = b & (size_of(in_.src[0].type) == 8 ? 63 : 31);
    switch (in_.opcode) {
      case Opcode::and_: return any & (a | undefined_a) & (b | undefined_b);
      case Opcode::or_: return any & (~a | undefined_a) & (~b | undefined_b);
      case Opcode::xor_: return any;
      case Opcode::shl:
        return undefined_b || size_of(in_.dst.type) == 8 ? all_bits : undefined_a << shift;
      case Opcode::shr:
      case Opcode::asr: return undefined_b ? all_bits : static_cast<int64_t>(undefined_a) >> shift;
      default: return all_bits;
    }
  }

  uint64_t undefined_result(unsigned lane) const {
    if (lanes_.uncertain >> lane & 1) return all_bits;
    const bool keeps_bits = std::integral<T> && !is_float(step_.dst.operand.type) && !in_.saturate;
    const auto copied = [&](unsigned index) {
      const uint64_t bits = undefined_bits(index, lane);
      return bits && !keeps_bits ? all_bits : bits;
    };
    if (in_.opcode == Opcode::sel && in_.condition == gen::Condition::none)
      return copied(!(lanes_.chosen >> lane & 1));
    if (in_.opcode == Opcode::csel && !undefined_bits(2, lane))
      return copied(!holds(in_.condition, sources_[2][lane], T{0}));

    uint64_t any = 0;
    if (is_dot_product(in_.opcode)) {
      for (unsigned i = 0; i < 2; ++i)
        for (unsigned term = 0; term < dot_product_terms(in_.opcode, i); ++term)
          any |= undefined_bits(i, lane / 4 * 4 + term);
      return any ? all_bits : 0;
    }
    for (unsigned i = 0; i < step_.source_count; ++i) any |= undefined_bits(i, lane);
    if constexpr (std::integral<T>) {
      if (any && keeps_bits) return undefined_integer_result(lane, any);
    }
    return any ? all_bits : 0;
  }

  void trace_undefined() {
    for (unsigned i = 0; i < count_; ++i)
      undefined_[i] = lanes_.enabled >> i & 1 ? undefined_result(i) : 0;
  }

  uint32_t lanes_where(auto test) const {
    uint32_t mask = 0;
    for (unsigned i = 0; i < count_; ++i) mask |= uint32_t{test(i)} << i;
    return mask;
  }

  void compare() {
    const uint32_t outcome = lanes_where([&](unsigned i) {
      const T a = sources_[0][i], b = sources_[1][i];
      if (in_.opcode == Opcode::cmpn && std::isnan(b)) return in_.condition != gen::Condition::ne;
      return holds(in_.condition, a, b);
    });
    write_flag(outcome, all_bits);
    if (step_.dst.shape == Shape::none) return;
    if (step_.defines_one_bit) {
      for (unsigned i = 0; i < count_; ++i)
        undefined_[i] = tainted_ && undefined_[i] ? all_bits : all_bits << 1;
      tainted_ = true;
    }
    with_stored_type(in_.dst.type, [&]<class Stored>(Stored) {
      Lanes<Stored> masks;
      for (unsigned i = 0; i < count_; ++i)
        std::memset(&masks[i], outcome >> i & 1 ? 0xFF : 0, sizeof(Stored));
      write(masks);
    });
  }

  void write_flag(uint32_t outcome, uint64_t relevant_bits) {
    const uint32_t undefined =
        tainted_ ? lanes_where([&](unsigned i) { return (undefined_[i] & relevant_bits) != 0; })
                 : 0;
    const unsigned shift = flag_shift(in_);
    const uint32_t written = lanes_.enabled << shift;
    const Dword old = registers_.dword(flag_offset(in_));
    registers_.set(flag_offset(in_), {(old.value & ~written) | (outcome << shift & written),
                                      (old.undefined & ~written) | (undefined << shift & written)});
  }

  // Afterwards `result_` holds what the destination gets. For some opcodes that is the other half
  // of the result from what the accumulator gets.
  void update_accumulator() {
    const unsigned size = size_of(in_.dst.type);
    const unsigned first = offset::accumulator + step_.implicit_accumulator;
    for_each_bit(lanes_.enabled &
                     low_bits((offset::accumulator + 2 * registers_.shape.bytes - first) / size),
                 [&](unsigned i) {
                   T kept = result_[i];
                   if constexpr (std::integral<T>) {
                     if (in_.opcode == Opcode::addc || in_.opcode == Opcode::subb)
                       kept = kept >> 32 & 1;
                     if (in_.opcode == Opcode::mach) result_[i] = multiply_high(kept);
                     registers_.wide_accumulator[i] = kept;
                   }
                   if (!in_.write_accumulator) return;
                   with_stored_type(in_.dst.type, [&]<class Stored>(Stored) {
                     store(registers_.bytes + first + i * size, convert<Stored>(kept));
                   });
                   std::memset(registers_.undefined + first + i * size,
                               tainted_ && undefined_[i] ? 0xFF : 0, size);
                 });
  }

  T multiply_high(uint64_t product) const {
    return is_signed_integer(in_.dst.type) ? static_cast<int64_t>(product) >> 32 : product >> 32;
  }

  // A condition tests the value that is written, after conversion and saturation.
  template <class Stored>
  void finish() {
    Lanes<Stored> values;
    const unsigned count = count_;
    if (in_.saturate) {
      for (unsigned i = 0; i < count; ++i) values[i] = convert_saturating<Stored>(result_[i]);
    } else {
      for (unsigned i = 0; i < count; ++i) values[i] = convert<Stored>(result_[i]);
    }
    if (step_.dst.shape != Shape::none) write(values);
    if (!writes_flag(in_) || in_.condition == gen::Condition::increment) return;
    const uint32_t outcome = lanes_where([&](unsigned i) {
      const auto number = as_number(values[i]);
      return holds(in_.condition, number, decltype(number){0});
    });
    write_flag(outcome, all_bits >> (64 - 8 * sizeof(Stored)));
  }

  template <class Stored>
  void write(const Lanes<Stored>& values) {
    const Access& dst = step_.dst;
    if (dst.shape == Shape::contiguous && lanes_.enabled == low_bits(count_) && !tainted_)
      return registers_.write(dst.offsets[0], values.data(), count_ * sizeof(Stored));
    for_each_bit(lanes_.enabled, [&](unsigned i) {
      if (step_.clears_upper_word) registers_.set(dst.offsets[i], 0);
      const uint64_t undefined = tainted_ ? undefined_[i] : 0;
      store(registers_.bytes + dst.offsets[i], values[i]);
      std::memcpy(registers_.undefined + dst.offsets[i], &undefined, sizeof(Stored));
    });
  }

  RegisterFile& registers_;
  const Step& step_;
  const gen::Instruction& in_;
  const LaneMasks lanes_;
  const unsigned count_;
  bool tainted_;  // Whether `undefined_` has been computed; if not, every result is defined.
  Lanes<T> sources_[5];
  Lanes<T> result_;
  Lanes<uint64_t> undefined_;
};

}  // namespace

void execute_arithmetic(RegisterFile& registers, const Step& step, LaneMasks lanes) {
  const bool obeys_rounding = step.instruction.opcode != Opcode::math;
  const RoundingMode rounding(obeys_rounding ? registers.dword(offset::control).value : 0);
  switch (step.domain) {
    case Domain::integer: return Execution<int64_t>(registers, step, lanes).run();
    case Domain::unsigned_quadword: return Execution<uint64_t>(registers, step, lanes).run();
    case Domain::single: return Execution<float>(registers, step, lanes).run();
    case Domain::double_: return Execution<double>(registers, step, lanes).run();
  }
}

}  // namespace genslc::sim

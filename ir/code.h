// A shader's instructions: one flat array in SSA form, with control flow as nested regions.
//
//   r0: loop                        A region is an `if`, a `loop` or a `block`. An `if` has two
//     %i = param.i32 0              arms, the others one. Control leaves an arm only by `exit`,
//     r1: if %done                  which names the region it leaves and gives that region's
//       exit r0 %i                  results, or by the `repeat` that ends a loop's body.
//     else
//       exit r1                     An exit may leave several regions at once, but one that names
//     end                           an `if` stands directly in an arm of that `if`.
//     repeat r0 %next
//   end                             A value is visible from its definition to the end of its arm.
//   %count = result.i32 r0          Constants and undefs are visible everywhere.

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/error.h"
#include "ir/op.h"

namespace genslc::ir {

// An instruction's position in the array, which also names its result.
enum class Value : uint32_t { none = ~0U };
enum class RegionId : uint32_t { none = ~0U };

constexpr uint32_t to_index(Value value) { return static_cast<uint32_t>(value); }
constexpr uint32_t to_index(RegionId region) { return static_cast<uint32_t>(region); }
constexpr Value next(Value value) { return Value{to_index(value) + 1}; }
constexpr Value previous(Value value) { return Value{to_index(value) - 1}; }

// The two immediates of an instruction; op.h says what each operation keeps in them.
struct Immediates {
  uint32_t index = 0;
  uint32_t detail = 0;

  static constexpr Immediates of_bits(uint64_t bits) {
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  }
  constexpr uint64_t bits() const { return index | uint64_t{detail} << 32; }
};

struct Instruction {
  Op op;
  bool exact;  // From `precise`, `invariant` or NoContraction: no rewrite may change the value.
  uint16_t operand_count;
  Type type;
  uint32_t first_operand;
  Location location;
  Immediates immediates;
};

struct Region {
  Op kind;
  RegionId parent;
  Value begin;
  Value otherwise = Value::none;  // The `else` of an `if`.
  Value end = Value::none;
  Value repeat = Value::none;  // None if the loop cannot reach the end of its body.
  uint32_t exit_count = 0;

  bool contains(Value value) const { return begin < value && value < end; }
};

class Inst;

class Code {
 public:
  // Appends exactly the instruction that it is given. Use a Builder to simplify it first.
  Value append(Op op, Type type, std::span<const Value> operands, Immediates immediates = {},
               Location location = {}, bool exact = false);
  void reserve(uint32_t instruction_count);
  void make_exact(Value value) { instructions_[to_index(value)].exact = true; }
  void make_constant(Value load) { instructions_[to_index(load)].op = Op::load_constant; }

  uint32_t size() const { return static_cast<uint32_t>(instructions_.size()); }
  Value end_value() const { return Value{size()}; }
  Inst operator[](Value value) const;
  const Region& operator[](RegionId region) const { return regions_[to_index(region)]; }
  uint32_t region_count() const { return static_cast<uint32_t>(regions_.size()); }
  // The innermost region that has begun and not ended.
  RegionId open_region() const { return open_region_; }

  class Iterator;
  Iterator begin() const;
  Iterator end() const;

 private:
  friend class Inst;
  void track_region(Op op, Value position, Immediates& immediates);

  std::vector<Instruction> instructions_;
  std::vector<Value> operands_;
  std::vector<Region> regions_;
  RegionId open_region_ = RegionId::none;
};

// A view of one instruction. It stays valid as the code grows; its operands() span does not.
class Inst {
 public:
  Inst(const Code& code, Value value) : code_(&code), value_(value) {}

  operator Value() const { return value_; }
  Value value() const { return value_; }
  const Code& code() const { return *code_; }

  Op op() const { return data().op; }
  Type type() const { return data().type; }
  bool is(Op wanted) const { return op() == wanted; }
  bool is(Op wanted, Type wanted_type) const { return is(wanted) && type() == wanted_type; }
  bool has(uint32_t properties) const { return ir::has(op(), properties); }
  bool exact() const { return data().exact; }
  bool is_marked(AccessFlag flag) const {
    return (is(Op::load) || is(Op::store) || is(Op::load_constant) || is(Op::image_load)) &&
           (detail() & flag) != 0;
  }
  Location location() const { return data().location; }

  Immediates immediates() const { return data().immediates; }
  uint32_t index() const { return data().immediates.index; }
  uint32_t detail() const { return data().immediates.detail; }
  RegionId region() const { return RegionId{index()}; }

  unsigned operand_count() const { return data().operand_count; }
  Inst operand(unsigned i) const { return {*code_, code_->operands_[data().first_operand + i]}; }
  std::span<const Value> operands() const {
    return {code_->operands_.data() + data().first_operand, data().operand_count};
  }
  template <size_t Count>
  std::array<Inst, Count> operands() const {
    return [this]<size_t... I>(std::index_sequence<I...>) {
      return std::array{operand(I)...};
    }(std::make_index_sequence<Count>());
  }

  bool is_constant() const { return is(Op::constant); }
  // Constants and undefs are visible everywhere, and cost no instruction.
  bool is_literal() const { return ir::is_literal(op()); }
  bool is_absent() const { return is(Op::undef, Type::none); }
  uint64_t bits() const { return data().immediates.bits(); }
  int64_t as_signed() const { return to_signed(bits(), type()); }
  double as_double() const { return to_double(bits(), type()); }
  bool is_bits(uint64_t wanted) const { return is_constant() && bits() == wanted; }

 private:
  const Instruction& data() const { return code_->instructions_[to_index(value_)]; }

  const Code* code_;
  Value value_;
};

class Code::Iterator {
 public:
  Iterator(const Code& code, Value position) : code_(&code), position_(position) {}
  Inst operator*() const { return {*code_, position_}; }
  Iterator& operator++() { return position_ = next(position_), *this; }
  bool operator==(const Iterator&) const = default;

 private:
  const Code* code_;
  Value position_;
};

inline Inst Code::operator[](Value value) const { return {*this, value}; }
inline Code::Iterator Code::begin() const { return {*this, Value{0}}; }
inline Code::Iterator Code::end() const { return {*this, end_value()}; }

// A side table, indexed by value or by region.
template <class Key, class T>
class Table {
 public:
  Table() = default;
  explicit Table(size_t size) : entries_(size) {}
  Table(size_t size, const T& initial) : entries_(size, Entry{initial}) {}

  T& operator[](Key key) { return entries_[to_index(key)].value; }
  const T& operator[](Key key) const { return entries_[to_index(key)].value; }
  size_t size() const { return entries_.size(); }
  void push_back(const T& entry) { entries_.push_back({entry}); }
  void reserve(size_t size) { entries_.reserve(size); }
  void resize(size_t size, const T& initial = {}) { entries_.resize(size, Entry{initial}); }

 private:
  struct Entry {  // Keeps a table of bool out of std::vector<bool>.
    T value = {};
  };
  std::vector<Entry> entries_;
};

template <class T>
using PerValue = Table<Value, T>;
template <class T>
using PerRegion = Table<RegionId, T>;

}  // namespace genslc::ir

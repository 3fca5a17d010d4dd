#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "ir/code.h"
#include "ir/value_numbers.h"

namespace genslc::ir {

// Appends instructions to a Code. It folds constants and reuses equal values (scoped value
// numbering) as it goes, and nothing it does changes a result. In unreachable code it emits nothing
// and returns undefs.
class Builder {
 public:
  explicit Builder(uint32_t expected_size = 64);
  virtual ~Builder() = default;

  const Code& code() const { return code_; }
  Inst operator[](Value value) const { return code_[value]; }
  Type type_of(Value value) const { return code_[value].type(); }
  Code finish() { return std::move(code_); }

  // The location and the exact flag apply to everything that is emitted from now on.
  void set_location(Location location) { location_ = location; }
  void set_exact(bool exact) { exact_ = exact; }
  void set_float_controls(FloatControls controls) { float_controls_ = controls; }
  FloatControls float_controls() const { return float_controls_; }
  Location location() const { return location_; }
  bool exact() const { return exact_; }

  // `operands` must not point into this builder's own code, which may be reallocated.
  Value emit(Op op, Type type, std::span<const Value> operands, Immediates immediates = {});
  Value emit(Op op, Type type, std::initializer_list<Value> operands, Immediates immediates = {}) {
    return emit(op, type, std::span(operands.begin(), operands.size()), immediates);
  }
  // Emits an operation whose result type follows from the types of its operands.
  Value alu(Op op, std::span<const Value> operands);
  Value alu(Op op, std::initializer_list<Value> operands) {
    return alu(op, std::span(operands.begin(), operands.size()));
  }
  // The result has the shape of `a` and the element type `element`.
  Value convert(Op op, Type element, Value a) { return emit(op, type_of(a).of(element), {a}); }

  // Literals. A literal of a vector or matrix type has the same scalar in every component.
  Value constant(Type type, uint64_t bits);
  Value real(Type type, double number) { return constant(type, from_double(number, type)); }
  Value f32(double number) { return real(Type::f32, number); }
  Value i32(int64_t number) { return constant(Type::i32, static_cast<uint64_t>(number)); }
  Value boolean(bool truth) { return constant(Type::boolean, truth ? 1 : 0); }
  Value undef(Type type);
  Value absent() { return undef(Type::none); }

  // A scalar counts as a vector of one, and a vector as a matrix of one column.
  Value vec(std::span<const Value> scalars);
  Value vec(std::initializer_list<Value> scalars) { return vec({scalars.begin(), scalars.size()}); }
  Value splat(Value scalar, unsigned rows);
  Value extract(Value vector, unsigned component);
  Value insert(Value vector, unsigned component, Value scalar);
  Value matrix(std::span<const Value> columns);
  Value column(Value matrix, unsigned index);

  Value fadd(Value a, Value b) { return alu(Op::fadd, {a, b}); }
  Value fsub(Value a, Value b) { return fadd(a, fneg(b)); }
  Value fmul(Value a, Value b) { return alu(Op::fmul, {a, b}); }
  Value fdiv(Value a, Value b) { return alu(Op::fdiv, {a, b}); }
  Value fneg(Value a) { return alu(Op::fneg, {a}); }
  Value fabs(Value a) { return alu(Op::fabs, {a}); }
  Value fmin(Value a, Value b) { return alu(Op::fmin, {a, b}); }
  Value fmax(Value a, Value b) { return alu(Op::fmax, {a, b}); }
  Value flt(Value a, Value b) { return alu(Op::flt, {a, b}); }
  Value fge(Value a, Value b) { return alu(Op::fge, {a, b}); }
  Value iadd(Value a, Value b) { return alu(Op::iadd, {a, b}); }
  Value isub(Value a, Value b) { return iadd(a, alu(Op::ineg, {b})); }
  Value imul(Value a, Value b) { return alu(Op::imul, {a, b}); }
  Value iand(Value a, Value b) { return alu(Op::iand, {a, b}); }
  Value ior(Value a, Value b) { return alu(Op::ior, {a, b}); }
  Value inot(Value a) { return alu(Op::inot, {a}); }
  Value ishl(Value a, Value b) { return alu(Op::ishl, {a, b}); }
  Value ishr(Value a, Value b) { return alu(Op::ishr, {a, b}); }
  Value ushr(Value a, Value b) { return alu(Op::ushr, {a, b}); }
  Value ieq(Value a, Value b) { return alu(Op::ieq, {a, b}); }
  Value ine(Value a, Value b) { return alu(Op::ine, {a, b}); }
  Value ilt(Value a, Value b) { return alu(Op::ilt, {a, b}); }
  Value ult(Value a, Value b) { return alu(Op::ult, {a, b}); }
  Value select(Value c, Value a, Value b) { return alu(Op::select, {c, a, b}); }

  // A region may begin only in reachable code. If the current arm has no exit yet when `begin_else`
  // or `end` closes it, the builder adds an exit from its own region, with no values. An `if` needs
  // no `begin_else`.
  RegionId begin_if(Value condition);
  void begin_else();
  RegionId begin_block();
  RegionId begin_loop();
  Value param(Value first);
  void exit(RegionId region, std::span<const Value> values = {});
  void repeat(std::span<const Value> values = {});
  // Closes the innermost region and returns its results. There are none if nothing exits it.
  std::vector<Value> end();

  bool reachable() const { return reachable_; }
  bool is_visible(Value value) const { return arm_is_open_[arm_of_[value]] != 0; }

 protected:
  // A subclass may return a simpler value for a pure instruction that is about to be emitted.
  virtual Value simplify(Op, Type, std::span<const Value>, Immediates) { return Value::none; }

 private:
  struct OpenRegion {
    uint32_t outer_arm;
    uint32_t param_count = 0;
    std::vector<Value> exits;
  };

  Value fold(Op op, Type type, std::span<const Value> operands, Immediates immediates);
  Value fold_constants(Op op, Type type, std::span<const Value> operands);
  Value fold_halves(Op op, std::span<const Value> operands) const;
  Value fold_truth_value(Type type, std::span<const Value> operands);
  Value fold_reassembly(Op part, Type type, std::span<const Value> operands) const;
  Value repeated(Type type, Value scalar);
  Value literal(Op op, Type type, uint64_t bits);
  Value append(Op op, Type type, std::span<const Value> operands = {}, Immediates immediates = {});

  RegionId begin_region(Op kind, std::span<const Value> operands);
  void open_arm();
  void close_arm();
  Value merge_column(RegionId region, std::span<const Value> exits, unsigned column);

  Code code_;
  Location location_;
  bool exact_ = false;
  FloatControls float_controls_;
  bool reachable_ = true;

  ValueNumbers numbers_;  // A value found here is reused only while its arm is open.
  PerValue<uint32_t> arm_of_;
  std::vector<uint8_t> arm_is_open_ = {1};
  uint32_t arm_ = 0;

  std::vector<OpenRegion> open_regions_;
  PerRegion<uint32_t> depth_of_;
};

// The type of `a * b` for a matmul.
Type product_type(Type a, Type b);

}  // namespace genslc::ir

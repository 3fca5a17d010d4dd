#pragma once

#include "backend/gen/plan/stage_plan.h"
#include "backend/gen/select/emitter.h"

namespace genslc::backend {

struct Selection;

// What a source may be besides a plain register, as bits.
enum Accepts : uint8_t {
  plain = 0,
  immediate = 1 << 0,
  sign_modifiers = 1 << 1,  // Negate and abs.
  complement = 1 << 2,      // The negate of a logic instruction.
  zero_extended = 1 << 3,   // An unsigned byte or word.
  sign_extended = 1 << 4,
  narrow = zero_extended | sign_extended,
};

// Names something other than an IR value that later instructions can share, such as a header.
struct MemoKey {
  enum class Kind : uint8_t {
    literal,
    double_literal,
    constant_block,
    dual_block,
    sampler_header,
    barrier_id,
    typed_header,
    address,
    urb_header,
    pixel_coordinate,
    zero_header,
    barycentrics
  };

  Kind kind;
  uint32_t first = 0;
  uint32_t second = 0;
  Value base = Value::none;

  bool operator==(const MemoKey&) const = default;
};

// The operand that holds each IR value. Negations, absolute values, complements and extracts become
// source modifiers or regions where the user accepts that. Otherwise they are emitted on demand, as
// comparisons are.
class Values {
 public:
  explicit Values(Selection& selection);

  // Floats have type f; integers and booleans, which are 0 or all ones, have type d.
  Operand read(Inst value, unsigned accepts);
  // Anything that `mov` takes.
  Operand read_any(Inst value) { return read(value, immediate | sign_modifiers | narrow); }
  Operand read_component(Inst vector, unsigned component);
  // A register that holds these bits.
  Operand literal(uint32_t bits);
  bool is_in_register(Value value) const { return !operands_[value].is_null(); }

  // A new register for the value.
  Operand define(Inst value);
  void set(Value value, Operand operand) { operands_[value] = operand; }
  // The used components of a vector; the others are null.
  OperandList define_components(Inst vector);
  void set_components(Inst vector, const OperandList& components);

  // What was emitted on demand in an arm does not dominate the code after it, and so is forgotten.
  void begin_arm() { arm_starts_.push_back({on_demand_.size(), memos_.size()}); }
  void end_arm();
  std::optional<Operand> recall(MemoKey key) const;
  Operand memo(MemoKey key, auto&& make) {
    if (const std::optional<Operand> known = recall(key)) return *known;
    const Operand operand = make();
    return memos_.emplace_back(key, operand).second;
  }

 private:
  // A move that loads literals, and may take more.
  struct LiteralVector {
    uint32_t position = 0;
    Reg reg = Reg::none;
    uint32_t first_bits = 0, quarters = 0, count = 0;
  };

  Operand read_constant(Inst constant, unsigned accepts);
  std::optional<Operand> join_last_literals(uint32_t bits);
  std::optional<Operand> fold(Inst value, unsigned accepts);
  Operand widen(Value value);

  Selection& s_;
  ir::PerValue<Operand> operands_;
  ir::PerValue<uint32_t> first_component_;
  std::vector<Operand> components_;
  std::vector<std::pair<Value, Operand>> on_demand_;  // Each with the operand that it replaced.
  std::vector<std::pair<MemoKey, Operand>> memos_;
  std::vector<std::pair<size_t, size_t>> arm_starts_;
  LiteralVector last_literals_;
};

inline gen::Type hardware_type(ir::Type type) {
  if (type.is_float())
    return type.bits == 32 ? gen::Type::f : type.bits == 16 ? gen::Type::hf : gen::Type::df;
  return type.bits == 16 ? gen::Type::uw : type.bits == 8 ? gen::Type::ub : gen::Type::d;
}

// The same integer for an instruction that must not see a sign.
inline Operand as_unsigned(Operand operand) {
  return operand.hw.type == gen::Type::d ? operand.as(gen::Type::ud) : operand;
}

}  // namespace genslc::backend

// Instruction compaction. An instruction fits in 8 bytes if each group of its bits appears in the
// layout's table for that group.
#pragma once

#include <optional>

#include "isa/gen/encoding/layout.h"

namespace genslc::gen {

template <const Layout& layout>
class Compactor {
 public:
  static std::optional<uint64_t> compact(const Bits& native, bool three_source) {
    Compactor compactor(native);
    if (!(three_source ? compactor.shrink_three_source() : compactor.shrink())) return std::nullopt;
    compactor.to_.add(layout.control.compacted, 1);
    return compactor.to_.words[0];
  }

  static Bits expand(uint64_t compacted, bool three_source) {
    Compactor compactor(Bits{{compacted, 0}});
    three_source ? compactor.grow_three_source() : compactor.grow();
    return compactor.to_;
  }

 private:
  static constexpr const Layout::Compact& basic = layout.compact;
  static constexpr const Layout::CompactThreeSource& ternary = layout.compact_three_source;
  static constexpr unsigned immediate_bits =
      basic.immediate[0].width() + basic.immediate[1].width();

  explicit Compactor(const Bits& from) : from_(from) {}

  static std::optional<Type> immediate_type(const Bits& native) {
    for (const Layout::OperandFields& src : layout.src) {
      if (holds_immediate(native, layout, src))
        return layout.immediate_types.value_of(native.get(src.type));
    }
    return std::nullopt;
  }

  // A compacted float keeps its highest bits, and any other immediate keeps its lowest.
  static unsigned immediate_shift(Type type) {
    if (!basic.immediate_follows_type) return 0;
    return (type == Type::f ? 32 : type == Type::hf ? 16 : immediate_bits) - immediate_bits;
  }

  static uint32_t whole_immediate(uint32_t kept, Type type) {
    const uint32_t extended =
        static_cast<int32_t>(kept << (32 - immediate_bits)) >> (32 - immediate_bits);
    if (!basic.immediate_follows_type) return extended;
    const uint32_t value =
        type == Type::d || type == Type::w ? extended : kept << immediate_shift(type);
    const bool is_word = type == Type::w || type == Type::uw || type == Type::hf;
    return is_word ? (value & 0xFFFF) * 0x10001 : value;
  }

  [[gnu::always_inline]] bool look_up(const CompactionTable& table) {
    const uint8_t index = table.find(from_.get(table.native));
    to_.add(table.index, index);
    return index != no_code;
  }

  [[gnu::always_inline]] void restore(const CompactionTable& table) {
    to_.add(table.native, table[from_.get(table.index)]);
  }

  [[gnu::always_inline]] void move_in(const auto& fields) {
#pragma GCC unroll 12
    for (const Moved& moved : fields) to_.add(moved.compact, from_.get(moved.native));
  }

  [[gnu::always_inline]] void move_out(const auto& fields) {
#pragma GCC unroll 12
    for (const Moved& moved : fields) to_.add(moved.native, from_.get(moved.compact));
  }

  bool shrink() {
    if (from_.get(basic.unrepresented) || !look_up(basic.control)) return false;
    if (const std::optional<Type> type = immediate_type(from_)) {
      if (basic.refuses_immediates) return false;
      const uint32_t value = from_.get(layout.immediate32);
      to_.add(basic.immediate, value >> immediate_shift(*type));
      if (value != whole_immediate(to_.get(basic.immediate), *type)) return false;
      clear_immediate(from_);
    } else {
      if (!look_up(basic.src1)) return false;
      to_.add(basic.src1_reg.compact, from_.get(basic.src1_reg.native));
    }
    move_in(basic.moved);
    return look_up(basic.types) && look_up(basic.subregs) && look_up(basic.src0);
  }

  void grow() {
    move_out(basic.moved);
    restore(basic.control);
    restore(basic.types);
    restore(basic.subregs);
    restore(basic.src0);
    if (const std::optional<Type> type = immediate_type(to_)) {
      clear_immediate(to_);
      to_.add(layout.immediate32, whole_immediate(from_.get(basic.immediate), *type));
    } else {
      restore(basic.src1);
      to_.add(basic.src1_reg.native, from_.get(basic.src1_reg.compact));
    }
  }

  // The sub-register table covers some of the bits that hold an immediate.
  static void clear_immediate(Bits& native) { native.clear(layout.immediate32); }

  bool shrink_three_source() {
    move_in(ternary.moved);
    return !from_.get(ternary.unrepresented) && look_up(ternary.control) &&
           look_up(ternary.sources) && look_up(ternary.subregs);
  }

  void grow_three_source() {
    move_out(ternary.moved);
    restore(ternary.control);
    restore(ternary.sources);
    restore(ternary.subregs);
  }

  Bits from_, to_;
};

}  // namespace genslc::gen

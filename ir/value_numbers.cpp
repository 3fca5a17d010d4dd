#include "ir/value_numbers.h"

#include <algorithm>
#include <bit>

namespace genslc::ir {
namespace {

constexpr std::array no_users = {Value::none, Value::none};

uint32_t hash_of(Op op, Type type, std::span<const Value> operands, Immediates immediates) {
  constexpr uint64_t multiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = (uint64_t{std::bit_cast<uint32_t>(type)} << 8 | uint8_t(op)) * multiplier;
  hash = (hash ^ immediates.bits()) * multiplier;
  for (Value operand : operands) hash = (std::rotl(hash, 23) ^ to_index(operand)) * multiplier;
  return hash >> 32;
}

}  // namespace

ValueNumbers::ValueNumbers(uint32_t expected_size)
    : first_users_(expected_size, no_users),
      slots_(std::bit_ceil(std::clamp(expected_size / 2, 64U, 4096U))) {}

Value& ValueNumbers::entry(const Code& code, Op op, Type type, std::span<const Value> operands,
                           Immediates immediates) {
  const auto is_equal = [&](Value value) {
    const Inst other = code[value];
    return other.is(op, type) && other.bits() == immediates.bits() &&
           std::ranges::equal(other.operands(), operands);
  };
  if (!operands.empty()) {
    if (first_users_.size() < code.size()) first_users_.resize(size_t{2} * code.size(), no_users);
    for (Value& user : first_users_[std::ranges::max(operands)]) {
      if (user == Value::none || is_equal(user)) return user;
    }
  }

  if (size_t{2} * taken_ >= slots_.size()) grow();
  const uint32_t hash = hash_of(op, type, operands, immediates);
  for (size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.value == Value::none) {
      ++taken_;
      slot.hash = hash;
      return slot.value;
    }
    if (slot.hash == hash && is_equal(slot.value)) return slot.value;
  }
}

void ValueNumbers::grow() {
  std::vector<Slot> old(2 * slots_.size());
  old.swap(slots_);
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.value == Value::none) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].value != Value::none) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace genslc::ir

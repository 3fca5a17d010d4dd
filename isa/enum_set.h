#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

namespace genslc::isa {

// A set of the enumerators before count_of(Enum). Unlike C++20's std::bitset, it is constexpr.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet(std::initializer_list<Enum> members = {}) {
    for (const Enum member : members) words_[word(member)] |= bit(member);
  }

  constexpr bool contains(Enum member) const { return (words_[word(member)] & bit(member)) != 0; }
  constexpr bool includes(const EnumSet& other) const { return with(other) == *this; }
  constexpr bool intersects(const EnumSet& other) const { return without(other) != *this; }
  constexpr EnumSet with(EnumSet more) const {
    for (size_t i = 0; i < words_.size(); ++i) more.words_[i] |= words_[i];
    return more;
  }
  constexpr EnumSet without(EnumSet lost) const {
    for (size_t i = 0; i < words_.size(); ++i) lost.words_[i] = words_[i] & ~lost.words_[i];
    return lost;
  }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  static constexpr size_t word(Enum member) { return static_cast<size_t>(member) / 64; }
  static constexpr uint64_t bit(Enum member) {
    return uint64_t{1} << static_cast<size_t>(member) % 64;
  }

  std::array<uint64_t, word(count_of(Enum{})) + 1> words_ = {};
};

}  // namespace genslc::isa

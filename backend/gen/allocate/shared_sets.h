#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace genslc::backend {

// Persistent sets of numbers, which cost nothing to copy. Each is a binary tree with 64 bits in a
// leaf. A new set shares the subtrees of the one that it is made from, and a union skips what both
// sides share, so its cost follows their difference rather than their size.
class SharedSets {
 public:
  enum class Set : uint32_t { empty };

  explicit SharedSets(uint32_t bound) : height_(std::bit_width(bound / leaf_bits)) {}

  // Only a set that has been frozen may be copied. Until then it is changed in place.
  void freeze() { frozen_ = nodes_.size(); }
  void assign(Set& set, uint32_t number, bool is_member) {
    set = assign(set, height_, number, is_member);
  }
  // Returns `set` itself if `more` adds nothing. The result is frozen.
  Set unite(Set set, Set more) {
    const Set both = unite(set, more, height_);
    freeze();
    return both;
  }

  // Whether test(number) holds for all the members from `first` to just before `last`.
  bool all_of(Set set, uint32_t first, uint32_t last, auto&& test) const {
    return all_of(set, height_, 0, first, last, test);
  }

 private:
  static constexpr uint32_t leaf_bits = 64;

  // A leaf's bits, or two subtrees.
  uint64_t node(Set set) const { return nodes_[static_cast<uint32_t>(set)]; }
  Set half(Set set, bool upper) const { return Set(node(set) >> (upper ? 32 : 0)); }
  static uint64_t pair(Set lower, Set upper) {
    return uint64_t{static_cast<uint32_t>(upper)} << 32 | static_cast<uint32_t>(lower);
  }

  Set make(uint64_t contents, Set preferred, Set otherwise = Set::empty) {
    if (contents == node(preferred)) return preferred;
    if (contents == node(otherwise)) return otherwise;
    nodes_.push_back(contents);
    return Set(nodes_.size() - 1);
  }

  Set change(Set set, uint64_t contents) {
    if (contents == 0 || static_cast<uint32_t>(set) < frozen_) return make(contents, set);
    nodes_[static_cast<uint32_t>(set)] = contents;
    return set;
  }

  Set assign(Set set, unsigned height, uint32_t number, bool is_member) {
    if (height == 0) {
      const uint64_t bit = uint64_t{1} << number % leaf_bits;
      return change(set, is_member ? node(set) | bit : node(set) & ~bit);
    }
    const bool upper = (number / leaf_bits >> (height - 1) & 1) != 0;
    const Set changed = assign(half(set, upper), height - 1, number, is_member);
    return change(set, upper ? pair(half(set, false), changed) : pair(changed, half(set, true)));
  }

  Set unite(Set set, Set more, unsigned height) {
    if (set == more || more == Set::empty) return set;
    if (set == Set::empty) return more;
    if (height == 0) return make(node(set) | node(more), set, more);
    const Set lower = unite(half(set, false), half(more, false), height - 1);
    const Set upper = unite(half(set, true), half(more, true), height - 1);
    return make(pair(lower, upper), set, more);
  }

  bool all_of(Set set, unsigned height, uint32_t base, uint32_t first, uint32_t last,
              auto&& test) const {
    if (set == Set::empty || base >= last || base + (leaf_bits << height) <= first) return true;
    if (height != 0) {
      const uint32_t middle = base + (leaf_bits << (height - 1));
      return all_of(half(set, false), height - 1, base, first, last, test) &&
             all_of(half(set, true), height - 1, middle, first, last, test);
    }
    const uint64_t from_first = first > base ? ~uint64_t{0} << (first - base) : ~uint64_t{0};
    for (uint64_t bits = node(set) & from_first; bits != 0; bits &= bits - 1) {
      const uint32_t number = base + std::countr_zero(bits);
      if (number >= last) break;
      if (!test(number)) return false;
    }
    return true;
  }

  unsigned height_;
  std::vector<uint64_t> nodes_ = {0};
  size_t frozen_ = 1;  // The nodes before this one may be shared.
};

}  // namespace genslc::backend

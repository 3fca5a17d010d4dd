#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace genslc::backend {

// A set of register numbers below `capacity`. Unlike std::bitset, it can find its lowest and
// highest members.
template <unsigned capacity>
class RegisterSet {
 public:
  static RegisterSet run(unsigned first, unsigned count) {
    return below(first + count) & ~below(first);
  }
  static RegisterSet from(unsigned first) { return ~below(first); }
  static RegisterSet even() {
    return each_word([](unsigned) { return ~uint64_t{0} / 3; });
  }

  bool is_empty() const { return words_ == Words{}; }
  // These two need a set that is not empty.
  unsigned lowest() const {
    unsigned i = 0;
    while (i + 1 < word_count && words_[i] == 0) ++i;
    return 64 * i + std::countr_zero(words_[i]);
  }
  unsigned highest() const {
    unsigned i = word_count - 1;
    while (i > 0 && words_[i] == 0) --i;
    return 64 * i + 63 - std::countl_zero(words_[i]);
  }

  RegisterSet operator~() const {
    return each_word([&](unsigned i) { return ~words_[i]; });
  }
  RegisterSet operator&(RegisterSet other) const {
    return each_word([&](unsigned i) { return words_[i] & other.words_[i]; });
  }
  RegisterSet operator|(RegisterSet other) const {
    return each_word([&](unsigned i) { return words_[i] | other.words_[i]; });
  }
  // Each member less `distance`, which must be below 64.
  RegisterSet operator>>(unsigned distance) const {
    return each_word([&](unsigned i) {
      const uint64_t carried = i + 1 < word_count ? words_[i + 1] << 1 << (63 - distance) : 0;
      return words_[i] >> distance | carried;
    });
  }
  RegisterSet& operator&=(RegisterSet other) { return *this = *this & other; }
  RegisterSet& operator|=(RegisterSet other) { return *this = *this | other; }

 private:
  static constexpr unsigned word_count = capacity / 64;
  using Words = std::array<uint64_t, word_count>;

  static RegisterSet each_word(auto&& word) {
    RegisterSet set;
#pragma GCC unroll 4
    for (unsigned i = 0; i < word_count; ++i) set.words_[i] = word(i);
    return set;
  }
  static RegisterSet below(unsigned end) {
    return each_word([&](unsigned i) {
      const unsigned bits = std::clamp(end, 64 * i, 64 * i + 64) - 64 * i;
      return bits == 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
    });
  }

  Words words_{};
};

}  // namespace genslc::backend

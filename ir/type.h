#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace genslc::ir {

// Integer types have no signedness. Each operation says how it reads them.
enum class Base : uint8_t { none, boolean, integer, floating };

// A scalar, a vector of up to four rows, or a matrix of up to four such columns.
struct Type {
  Base base = Base::none;
  uint8_t bits = 0;
  uint8_t rows = 1;
  uint8_t columns = 1;

  static const Type none, boolean, i8, i16, i32, i64, f16, f32, f64;

  constexpr bool is_none() const { return base == Base::none; }
  constexpr bool is_bool() const { return base == Base::boolean; }
  constexpr bool is_int() const { return base == Base::integer; }
  constexpr bool is_float() const { return base == Base::floating; }
  constexpr bool is_scalar() const { return rows == 1 && columns == 1; }
  constexpr bool is_matrix() const { return columns > 1; }

  constexpr Type scalar() const { return {base, bits}; }
  constexpr Type column() const { return {base, bits, rows}; }
  constexpr Type vector(unsigned count) const { return {base, bits, uint8_t(count)}; }
  constexpr Type matrix(unsigned count) const { return {base, bits, rows, uint8_t(count)}; }
  // This shape, with the elements of another type.
  constexpr Type of(Type element) const { return {element.base, element.bits, rows, columns}; }
  constexpr Type as_int() const { return {Base::integer, bits, rows, columns}; }
  constexpr Type as_float() const { return {Base::floating, bits, rows, columns}; }

  constexpr unsigned components() const { return unsigned{rows} * columns; }
  constexpr unsigned element_bytes() const { return bits / 8U; }
  constexpr uint64_t mask() const { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

  friend constexpr bool operator==(Type, Type) = default;
};

inline constexpr Type Type::none{};
inline constexpr Type Type::boolean{Base::boolean, 1};
inline constexpr Type Type::i8{Base::integer, 8};
inline constexpr Type Type::i16{Base::integer, 16};
inline constexpr Type Type::i32{Base::integer, 32};
inline constexpr Type Type::i64{Base::integer, 64};
inline constexpr Type Type::f16{Base::floating, 16};
inline constexpr Type Type::f32{Base::floating, 32};
inline constexpr Type Type::f64{Base::floating, 64};

inline constexpr unsigned max_rows = 4;

// "f32", "i16x4", or "f32x3x4" for four columns of three rows.
std::string to_string(Type type);
std::optional<Type> parse_type(std::string_view text);

// A scalar is held as its bits, zero-extended.
double to_double(uint64_t bits, Type type);
uint64_t from_double(double number, Type type);
constexpr int64_t to_signed(uint64_t bits, Type type) {
  return static_cast<int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
}

}  // namespace genslc::ir

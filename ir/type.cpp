#include "ir/type.h"

#include <fmt/core.h>

#include <bit>

namespace genslc::ir {

std::string to_string(Type type) {
  if (type.is_none()) return "none";
  std::string text =
      type.is_bool() ? "bool" : fmt::format("{}{}", type.is_float() ? 'f' : 'i', type.bits);
  if (!type.is_scalar()) text += fmt::format("x{}", type.rows);
  if (type.is_matrix()) text += fmt::format("x{}", type.columns);
  return text;
}

std::optional<Type> parse_type(std::string_view text) {
  if (text == "none") return Type::none;
  for (Type type : {Type::f32, Type::i32, Type::boolean, Type::i8, Type::i16, Type::i64, Type::f16,
                    Type::f64}) {
    const std::string scalar = to_string(type);
    if (!text.starts_with(scalar)) continue;
    text.remove_prefix(scalar.size());
    for (uint8_t* extent : {&type.rows, &type.columns}) {
      if (text.size() < 2 || text[0] != 'x' || text[1] < '2' || text[1] > '4') break;
      *extent = text[1] - '0';
      text.remove_prefix(2);
    }
    return text.empty() ? std::optional(type) : std::nullopt;
  }
  return std::nullopt;
}

double to_double(uint64_t bits, Type type) {
  switch (type.bits) {
    case 16: return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
    case 32: return std::bit_cast<float>(static_cast<uint32_t>(bits));
    default: return std::bit_cast<double>(bits);
  }
}

uint64_t from_double(double number, Type type) {
  switch (type.bits) {
    case 16: return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
    case 32: return std::bit_cast<uint32_t>(static_cast<float>(number));
    default: return std::bit_cast<uint64_t>(number);
  }
}

}  // namespace genslc::ir

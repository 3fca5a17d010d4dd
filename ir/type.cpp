#include "ir/type.h"

#include <fmt/core.h>

#include <bit>

namespace genslc::ir {

namespace {

constexpr std::pair<Type, std::string_view> scalar_names[] = {
    {Type::f32, "f32"}, {Type::i32, "i32"}, {Type::boolean, "bool"}, {Type::i8, "i8"},
    {Type::i16, "i16"}, {Type::i64, "i64"}, {Type::f16, "f16"},      {Type::f64, "f64"}};

}  // namespace

std::string to_string(Type type) {
  std::string text = "none";
  for (const auto& [scalar, name] : scalar_names) {
    if (scalar == type.scalar()) text = name;
  }
  if (!type.is_scalar()) text += fmt::format("x{}", type.rows);
  if (type.is_matrix()) text += fmt::format("x{}", type.columns);
  return text;
}

std::optional<Type> parse_type(std::string_view text) {
  if (text == "none") return Type::none;
  for (auto [type, scalar] : scalar_names) {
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

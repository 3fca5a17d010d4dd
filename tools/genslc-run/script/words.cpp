#include "tools/genslc-run/script/words.h"

#include <fmt/core.h>

#include <cstdlib>

#include "tools/genslc-run/run.h"

namespace genslc::tools {

std::string_view Words::next() {
  constexpr std::string_view blanks = " \t(),;";
  rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
  const std::string_view word = rest_.substr(0, rest_.find_first_of(blanks));
  rest_.remove_prefix(word.size());
  return word;
}

bool Words::take(std::string_view phrase) {
  Words ahead = *this;
  for (Words wanted(phrase); !wanted.peek().empty();) {
    if (ahead.next() != wanted.next()) return false;
  }
  *this = ahead;
  return true;
}

// Like piglit, these two ignore a suffix such as `u` or `f`.
double Words::real() {
  const std::string word(next());
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  if (end == word.c_str()) invalid();
  return number;
}

int64_t Words::integer() {
  const std::string word(next());
  char* end = nullptr;
  const uint64_t number = std::strtoull(word.c_str(), &end, 0);
  if (end == word.c_str()) invalid();
  return static_cast<int64_t>(number);
}

uint32_t Words::index(uint32_t largest) {
  const int64_t number = integer();
  if (number < 0 || number > largest) invalid();
  return static_cast<uint32_t>(number);
}

sim::Color Words::color(unsigned channels) {
  sim::Color color = {1, 1, 1, 1};
  for (unsigned i = 0; i < channels; ++i) color[i] = single();
  return color;
}

uint64_t Words::scalar(ir::Type type) {
  if (type.is_float() && !peek().starts_with("0x")) return ir::from_double(real(), type);
  return static_cast<uint64_t>(integer()) & type.mask();
}

void Words::unknown() const { throw Verdict::skip(fmt::format("the runner lacks '{}'", line_)); }
void Words::invalid() const {
  throw Verdict::fail(fmt::format("cannot make sense of '{}'", line_));
}

ir::Type parse_glsl_type(Words& words) {
  using ir::Type;
  constexpr std::pair<std::string_view, Type> stems[] = {
      {"float", Type::f32}, {"vec", Type::f32},    {"mat", Type::f32},     {"double", Type::f64},
      {"dvec", Type::f64},  {"dmat", Type::f64},   {"int64_t", Type::i64}, {"uint64_t", Type::i64},
      {"int64", Type::i64}, {"uint64", Type::i64}, {"i64vec", Type::i64},  {"u64vec", Type::i64},
      {"int", Type::i32},   {"uint", Type::i32},   {"ivec", Type::i32},    {"uvec", Type::i32}};
  const std::string_view name = words.next();
  for (const auto& [stem, scalar] : stems) {
    if (!name.starts_with(stem)) continue;
    const std::string_view shape = name.substr(stem.size());
    if (shape.empty()) return scalar;
    const unsigned columns = shape.front() - '0';
    const unsigned rows = shape.back() - '0';
    if (std::min(rows, columns) < 2 || std::max(rows, columns) > ir::max_rows) break;
    return scalar.vector(rows).matrix(stem.ends_with("mat") ? columns : 1);
  }
  words.unknown();
}

}  // namespace genslc::tools

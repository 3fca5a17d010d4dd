#include "frontend/glsl/tokens.h"

namespace genslc::frontend {

bool Tokens::skip_comment_or_continuation() {
  const char* start = at_;
  if (rest().starts_with("//")) {
    skip(rest().find('\n'));
  } else if (rest().starts_with("/*")) {
    skip(rest().find("*/", 2));
    skip(2);
  } else if (rest().starts_with("\\\n")) {
    skip(2);
  }
  return at_ != start;
}

void Tokens::skip_number() {
  const bool is_hex = rest().starts_with("0x") || rest().starts_with("0X");
  const auto is_exponent_sign = [&] {
    return (*at_ == '+' || *at_ == '-') && !is_hex && (at_[-1] == 'e' || at_[-1] == 'E');
  };
  while (++at_ != end_ && (is_word_character(*at_) || *at_ == '.' || is_exponent_sign())) {
  }
}

void Tokens::skip_string() {
  const size_t close = rest().find_first_of("\"\n");
  if (close != std::string_view::npos && at_[close] == '"') at_ += close + 1;
}

}  // namespace genslc::frontend

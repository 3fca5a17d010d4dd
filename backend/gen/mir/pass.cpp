#include "backend/gen/mir/pass.h"

#include <algorithm>
#include <ranges>

namespace genslc::backend {

bool Insertions::apply(std::vector<Instr>& code) {
  if (pending_.empty()) return false;
  size_t unmoved = code.size();
  const size_t size = code.size() + pending_.size();
  // Later passes insert a few more, and doubling would waste much on a long kernel.
  if (size > code.capacity()) code.reserve(size + size / 16 + 8);
  code.resize(size);
  Instr* filled = code.data() + size;
  for (const auto& [position, instr] : std::views::reverse(pending_)) {
    filled = std::move_backward(code.data() + position, code.data() + unmoved, filled);
    *--filled = instr;
    unmoved = position;
  }
  pending_.clear();
  return true;
}

}  // namespace genslc::backend

#include "backend/gen/support.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/error.h"

namespace genslc::backend {

void require(const isa::Target& target, isa::Capability capability, std::string_view feature,
             ir::Location location) {
  if (target.has(capability)) return;
  const auto first = std::ranges::find_if(
      isa::targets(), [&](const isa::Target& other) { return other.has(capability); });
  throw ir::Error::unsupported(
      fmt::format("{} on {} (the first target with it is {})", feature, target.name, first->name),
      location);
}

}  // namespace genslc::backend

// Small kernels in iga64's syntax, and the least state that runs them.
#pragma once

#include <gmock/gmock.h>

#include "isa/tests/iga.h"
#include "sim/shader.h"

namespace genslc::sim {

inline Shader make_shader(gen::LaunchState state, unsigned simd, std::string_view text,
                          const isa::Target& target = isa::default_target()) {
  state.enable_width(target, simd);
  return {state, {std::make_shared<Kernel>(target, gen::run_iga(text, "", target).bytes, simd)}};
}

inline auto traps_with(const char* words) {
  return testing::ThrowsMessage<Trap>(testing::HasSubstr(words));
}

template <class T>
std::span<uint8_t> bytes_of(std::vector<T>& values) {
  return {reinterpret_cast<uint8_t*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace genslc::sim

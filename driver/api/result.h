// A compiled object, and the C structures that describe it. Those structures point into the object,
// so a result must not be copied or moved.

#pragma once

#include <genslc/genslc.h>

#include <memory_resource>

#include "driver/compiler.h"

struct genslc_result {
  genslc_result(genslc_cache_key cache_key, std::optional<genslc::driver::Object> compiled,
                genslc::driver::Diagnostics reported = {});

  const genslc_cache_key key;
  const std::optional<genslc::driver::Object> object;
  const genslc::driver::Diagnostics diagnostics;

  std::pmr::monotonic_buffer_resource arena;
  std::vector<genslc_message> messages;
  std::vector<genslc_stage> stages;
  std::optional<genslc_i915_program> i915;
};

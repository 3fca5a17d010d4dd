#pragma once

#include <functional>
#include <string_view>

#include "backend/gen/layout/stage_layout.h"
#include "backend/pipeline_key.h"
#include "isa/target.h"

namespace genslc::backend {

struct Options {
  const isa::Target* target = nullptr;
  PipelineKey key;
  const StageLayout* layout = nullptr;  // If null, choose_layout() makes one.
  unsigned first_varying_slot = 0;      // That of the layout, which lowering has already used.
  bool schedule = true;
  bool pair_moves = true;
  unsigned simd = 0;            // 0: the back end chooses.
  unsigned register_limit = 0;  // 0: all of them.
  bool validate = false;        // Validates the machine IR after each pass, and the allocation.
  // If set, it is given the text of the machine IR after each pass that changes it.
  std::function<void(std::string_view pass, std::string_view text)> after_pass;
};

}  // namespace genslc::backend

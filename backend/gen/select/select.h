#pragma once

#include "backend/gen/mir/program.h"
#include "backend/gen/plan/stage_plan.h"

namespace genslc::backend {

// Turns the shader into machine IR of one SIMD width. It reads the plan and its layout, and changes
// neither. Throws if the layout lacks something that the shader needs.
Program select_instructions(const StagePlan& plan, unsigned simd);

}  // namespace genslc::backend

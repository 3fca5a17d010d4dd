#pragma once

#include "backend/gen/analysis.h"
#include "backend/gen/program.h"

namespace genslc::backend {

struct RegisterUse {
  std::vector<KernelAnalysis::Note> notes;  // One for each of the program's instructions.
  RegisterPeak peak;
};

RegisterUse find_register_use(const Program& program);

}  // namespace genslc::backend

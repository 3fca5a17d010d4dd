#pragma once

#include <vector>

#include "backend/gen/analysis.h"
#include "isa/gen/instruction.h"

namespace genslc::backend {

// Software scoreboarding: says in each instruction what it must wait for, and adds a `sync.nop` for
// each wait that does not fit. `notes`, if any, are kept in step.
void add_dependencies(std::vector<gen::Instruction>& code,
                      std::vector<KernelAnalysis::Note>* notes);

}  // namespace genslc::backend

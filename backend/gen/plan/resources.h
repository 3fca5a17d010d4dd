// The table entries that an instruction needs. choose_layout() adds them to a layout, and selection
// looks them up, so both ask here.

#pragma once

#include "backend/gen/layout/stage_layout.h"
#include "backend/gen/plan/value_forms.h"

namespace genslc::backend {

// A variable index into an array of resources needs an entry for every element.
template <class Entry>
struct TableRun {
  Entry first;
  unsigned count = 1;
};

Surface::Kind surface_kind_of(const ir::Resource& resource);
TableRun<Surface> surfaces_for(const ir::Shader& shader, Inst access);
TableRun<SamplerSlot> samplers_for(const ir::Shader& shader, Inst lookup);

}  // namespace genslc::backend

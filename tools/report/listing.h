// Assembly together with the source lines that it came from.

#pragma once

#include "tools/report/pipeline.h"

namespace genslc::report {

struct ListingLine {
  std::string text;
  std::optional<unsigned> live_registers;  // Only an instruction has this and `place`.
  Place place;
};

// The object must have analyses.
std::vector<ListingLine> listing_of(const driver::Object& object, size_t stage, size_t kernel);

// Returns the assembly of every kernel. If the object has analyses, comments give the source lines
// and live registers.
std::string annotated_assembly(const Pipeline& pipeline);

}  // namespace genslc::report

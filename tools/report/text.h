// Reports for a terminal.

#pragma once

#include "tools/report/pipeline.h"

namespace genslc::report {

// Returns a line for each kernel, or a table where the same inputs were compiled for several
// targets.
std::string summary_text(std::span<const Pipeline> pipelines);
// Returns the tables, each kernel's bottleneck and register use, and the constants and state that
// were assumed.
std::string full_text(std::span<const Pipeline> pipelines);
// Returns the lines that shader-db's report.py reads.
std::string shader_db_text(std::span<const Pipeline> pipelines);

}  // namespace genslc::report

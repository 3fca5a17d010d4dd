// Reports for a terminal.

#pragma once

#include "tools/report/pipeline.h"

namespace genslc::report {

// A line for each kernel, or a table for each stage where the same inputs have several targets.
std::string summary_text(std::span<const Pipeline> pipelines);
// Tables, what bounds each kernel, where its registers go, and what was assumed.
std::string full_text(std::span<const Pipeline> pipelines);
// The lines that shader-db's report.py reads.
std::string shader_db_text(std::span<const Pipeline> pipelines);

}  // namespace genslc::report

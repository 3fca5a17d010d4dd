// The JSON report, and the web page that shows it. docs/analysis.md describes both.

#pragma once

#include "tools/report/pipeline.h"

namespace genslc::report {

std::string json_text(std::span<const Pipeline> pipelines, bool with_listings);
std::string html_page(std::span<const Pipeline> pipelines);

}  // namespace genslc::report

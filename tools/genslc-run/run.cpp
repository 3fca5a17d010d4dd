#include "tools/genslc-run/run.h"

#include <algorithm>

namespace genslc::tools {

Verdict verdict_of(const driver::Diagnostics& diagnostics) {
  const driver::Diagnostic& error =
      *std::ranges::find_if(diagnostics, &driver::Diagnostic::is_error);
  const std::string reason =
      error.line != 0 ? "line " + std::to_string(error.line) + ": " + error.message : error.message;
  const bool is_refusal = error.message.find("not supported: ") != std::string::npos ||
                          error.message.starts_with("the shader does not fit");
  return is_refusal ? Verdict::skip(reason) : Verdict::fail(reason);
}

}  // namespace genslc::tools

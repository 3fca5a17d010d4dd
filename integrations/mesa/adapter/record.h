// What a compile leaves behind for the user: a line in the log, its IR, and its kernels.

#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "ir/interface.h"

namespace genslc::mesa {

class Record {
 public:
  Record(ir::Stage stage, uint32_t hash, bool is_internal);

  void log_success() const { log("genslc", ""); }
  void log_fallback(std::string_view reason) const { log("mesa", reason); }
  void save_ir(std::string_view target, std::string_view text) const;
  void save_kernel(std::string_view target, std::string_view compiler, unsigned simd,
                   std::span<const std::byte> code) const;

 private:
  void log(std::string_view compiler, std::string_view reason) const;
  std::string file_stem() const;

  ir::Stage stage_;
  uint32_t hash_;
  bool is_internal_;
  unsigned variant_ = 0;  // A driver compiles a shader again for other state.
};

}  // namespace genslc::mesa

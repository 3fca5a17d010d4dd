// The switches in the environment, which docs/mesa.md describes.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/interface.h"

namespace genslc::mesa {

class Settings {
 public:
  static const Settings& get();

  bool takes(ir::Stage stage) const { return (stages_ >> static_cast<unsigned>(stage) & 1) != 0; }
  bool takes_hash(uint32_t hash) const;

  std::string library, log, save_folder, compare_folder;
  bool takes_internal = false;
  // Empty unless a switch cannot be read. Every shader is then left to Mesa.
  std::string fault;
  // The text of all the switches that change code.
  std::string cache_key;

 private:
  struct HashRange {
    uint32_t first, last;
  };

  Settings();
  void read_stages(const std::string& list);
  std::vector<HashRange> read_hashes(const std::string& list);

  unsigned stages_ = ~0U;
  std::vector<HashRange> only_, skipped_;
};

}  // namespace genslc::mesa

// libgenslc, which is loaded at run time, so that a driver still works without it.

#pragma once

#include <genslc/genslc.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "ir/interface.h"

namespace genslc::mesa {

class Library {
 public:
  struct Device {
    genslc_compiler* compiler = nullptr;
    const genslc_device* facts = nullptr;
    std::string fault;  // Why there is no compiler.
  };
  // It points into a result, which it keeps alive.
  using CompiledStage = std::shared_ptr<const genslc_stage>;

  static Library& get();

  // Empty if the library cannot be used.
  const std::string& build_id() const { return build_id_; }
  const Device& device(uint32_t pci_id);
  // Throws a std::runtime_error with the library's message.
  CompiledStage compile(const Device& device, ir::Stage stage, const std::string& text) const;

 private:
  Library();
  Device open_device(const char* name) const;

  std::string fault_, build_id_;
  std::mutex mutex_;
  std::map<uint32_t, Device> devices_;

  decltype(&genslc_create_compiler) create_compiler_ = nullptr;
  decltype(&genslc_destroy_compiler) destroy_compiler_ = nullptr;
  decltype(&genslc_get_device) get_device_ = nullptr;
  decltype(&genslc_compile) compile_ = nullptr;
  decltype(&genslc_get_stage) get_stage_ = nullptr;
  decltype(&genslc_get_message) get_message_ = nullptr;
  decltype(&genslc_destroy_result) destroy_result_ = nullptr;
};

}  // namespace genslc::mesa

#include "integrations/mesa/adapter/library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

#include "integrations/mesa/adapter/settings.h"

namespace genslc::mesa {

// Never destroyed, because a driver's threads may still compile while the process exits.
Library& Library::get() {
  static Library& library = *new Library;
  return library;
}

Library::Library() {
  const std::string& path = Settings::get().library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    fault_ = fmt::format("the library is missing: {}", dlerror());
    return;
  }
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (function == nullptr) fault_ = fmt::format("the library is mismatched: it lacks {}", name);
  };
  find(create_compiler_, "genslc_create_compiler");
  find(destroy_compiler_, "genslc_destroy_compiler");
  find(get_device_, "genslc_get_device");
  find(compile_, "genslc_compile");
  find(get_stage_, "genslc_get_stage");
  find(get_message_, "genslc_get_message");
  find(destroy_result_, "genslc_destroy_result");

  const Device any = open_device(nullptr);
  if (any.compiler == nullptr) {
    fault_ = any.fault;
    return;
  }
  if (any.facts->size < offsetof(genslc_device, ir_version) + sizeof any.facts->ir_version ||
      any.facts->ir_version != GENSLC_IR_VERSION)
    fault_ = fmt::format("the library is mismatched: it does not read version {} of the IR",
                         GENSLC_IR_VERSION);
  else
    build_id_ = any.facts->build_id;
  destroy_compiler_(any.compiler);
}

Library::Device Library::open_device(const char* name) const {
  Device device{.fault = fault_};
  if (!fault_.empty()) return device;
  const genslc_compiler_info info{.size = sizeof info, .device = name};
  if (create_compiler_(&info, &device.compiler) == GENSLC_OK)
    device.facts = get_device_(device.compiler);
  else
    device.fault = fmt::format("unknown chip {}", name != nullptr ? name : "");
  return device;
}

const Library::Device& Library::device(uint32_t pci_id) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = devices_.try_emplace(pci_id);
  if (is_new) entry->second = open_device(fmt::format("{:#06x}", pci_id).c_str());
  return entry->second;
}

Library::CompiledStage Library::compile(const Device& device, ir::Stage stage,
                                        const std::string& text) const {
  const genslc_source source{.size = sizeof source,
                             .stage = static_cast<genslc_stage_kind>(stage),
                             .data = text.data(),
                             .data_size = text.size()};
  const genslc_pipeline_info info{.size = sizeof info, .sources = &source, .source_count = 1};
  genslc_result* raw = nullptr;
  const genslc_status status = compile_(device.compiler, &info, &raw);
  const std::shared_ptr<genslc_result> result(raw, destroy_result_);
  if (status == GENSLC_OK) return {result, get_stage_(raw, 0)};
  for (size_t i = 0; const genslc_message* message = get_message_(raw, i); ++i) {
    if (message->is_error) throw std::runtime_error(message->text);
  }
  throw std::runtime_error(status == GENSLC_OUT_OF_MEMORY ? "out of memory"
                                                          : "internal compiler error");
}

}  // namespace genslc::mesa

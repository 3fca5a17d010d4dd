// Stands in for libgenslc, and forwards to it with the fault that GENSLC_TEST_FAULT names. The
// functions that are not defined here are found in the real library, which this one links to.

#include <dlfcn.h>
#include <genslc/genslc.h>

#include <cstdlib>
#include <deque>
#include <string>

namespace {

bool has_fault(std::string_view name) {
  const char* const fault = std::getenv("GENSLC_TEST_FAULT");
  return fault != nullptr && name == fault;
}

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string with_adds_for_multiplies(const genslc_source& source) {
  std::string text(static_cast<const char*>(source.data), source.data_size);
  for (size_t at = text.find("fmul"); at != text.npos; at = text.find("fmul", at))
    text.replace(at, 4, "fadd");
  return text;
}

}  // namespace

const genslc_device* genslc_get_device(const genslc_compiler* compiler) {
  // The adapter keeps the pointer, and asks from one thread at a time.
  static auto& devices = *new std::deque<genslc_device>;
  genslc_device& device =
      devices.emplace_back(*real<decltype(genslc_get_device)>("genslc_get_device")(compiler));
  if (has_fault("older")) device.size = offsetof(genslc_device, ir_version);
  if (has_fault("newer")) ++device.ir_version;
  if (has_fault("other_build")) device.build_id = "0123456789abcdef0123456789abcdef01234567";
  return &device;
}

genslc_status genslc_compile(const genslc_compiler* compiler, const genslc_pipeline_info* info,
                             genslc_result** result) {
  const auto compile = real<decltype(genslc_compile)>("genslc_compile");
  if (has_fault("internal_error")) {
    *result = nullptr;
    return GENSLC_INTERNAL_ERROR;
  }
  if (!has_fault("wrong_code")) return compile(compiler, info, result);

  genslc_source source = info->sources[0];
  const std::string text = with_adds_for_multiplies(source);
  source.data = text.data();
  genslc_pipeline_info changed = *info;
  changed.sources = &source;
  return compile(compiler, &changed, result);
}

// A genslc_pipeline_info that has been validated and is translated to the types of driver/.

#pragma once

#include <genslc/genslc.h>

#include "driver/compiler.h"

struct genslc_compiler {
  genslc_compiler_info info;
  const genslc::isa::Target* target;
  std::string name, description, build_id;
  genslc_device device;
};

namespace genslc::api {

class Request {
 public:
  // Throws InvalidArgument.
  Request(const genslc_compiler& compiler, const genslc_pipeline_info* info);

  genslc_cache_key cache_key() const;
  std::optional<driver::Object> compile(driver::Diagnostics& diagnostics) const;

 private:
  driver::Options options() const;
  std::optional<std::vector<driver::Module>> to_spirv(const driver::Options& options,
                                                      driver::Diagnostics& diagnostics) const;

  const genslc_compiler& compiler_;
  genslc_pipeline_info info_;
  genslc_state_key key_ = {};
  unsigned vulkan_minor_version_ = 0;
  std::vector<genslc_source> sources_;
};

}  // namespace genslc::api

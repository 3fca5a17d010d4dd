#include "frontend/glsl/builtin_limits.h"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>

#include <sstream>

namespace genslc::frontend {
namespace {

// The limits for which our default differs from glslang's.
const BuiltinLimits& own_limits() {
  static const BuiltinLimits limits = {{"MaxLights", 8},
                                       {"MaxClipPlanes", 8},
                                       {"MaxTextureUnits", 8},
                                       {"MaxTextureCoords", 8},
                                       {"MaxDrawBuffers", 8},
                                       {"MaxVertexAttribs", 32},
                                       {"MaxVaryingVectors", 32},
                                       {"MaxVaryingFloats", 128},
                                       {"MaxVaryingComponents", 128},
                                       {"MaxVertexOutputComponents", 128},
                                       {"MaxAtomicCounterBindings", 16},
                                       {"MaxComputeWorkGroupSizeZ", 1024}};
  return limits;
}

TBuiltInResource changed(TBuiltInResource resources, const BuiltinLimits& changes) {
  std::string settings;
  for (const auto& [name, value] : changes) settings += fmt::format("{} {}\n", name, value);
  DecodeResourceLimits(&resources, settings.data());
  return resources;
}

}  // namespace

BuiltinLimits all_builtin_limits(const BuiltinLimits& changes) {
  BuiltinLimits limits = changes;
  limits.insert(own_limits().begin(), own_limits().end());
  std::istringstream defaults(GetDefaultTBuiltInResourceString());
  std::string name;
  for (int value = 0; defaults >> name >> value;) limits.emplace(name, value);
  return limits;
}

TBuiltInResource glslang_limits(const BuiltinLimits& changes) {
  static const TBuiltInResource own = changed(*GetDefaultResources(), own_limits());
  return changed(own, changes);
}

}  // namespace genslc::frontend

// Hardware contexts, and the engines that a driver gives each one.
#include <cerrno>
#include <map>
#include <vector>

#include "integrations/mock-gpu/node/driver.h"

namespace mock {
namespace {

using EngineClasses = std::vector<uint16_t>;

// Only the contexts that have a map of engines. Never destroyed: drivers still submit work while
// the process exits.
std::map<uint32_t, EngineClasses>& engine_maps() {
  static auto& maps = *new std::map<uint32_t, EngineClasses>;
  return maps;
}

void set_parameter(uint32_t context, const drm_i915_gem_context_param& parameter) {
  if (parameter.param != I915_CONTEXT_PARAM_ENGINES) return;
  constexpr size_t header_bytes = sizeof(uint64_t),
                   entry_bytes = sizeof(i915_engine_class_instance);
  EngineClasses classes;
  for (size_t at = header_bytes; at + entry_bytes <= parameter.size; at += entry_bytes)
    classes.push_back(user_pointer<i915_engine_class_instance>(parameter.value + at)->engine_class);
  engine_maps().erase(context);
  if (!classes.empty()) engine_maps()[context] = classes;
}

}  // namespace

// The plain request is the start of the extended one, with no flags.
int create_context(drm_i915_gem_context_create_ext& request) {
  request.ctx_id = new_name();
  if (!(request.flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS)) return 0;
  for (uint64_t next = request.extensions; next != 0;) {
    const auto& extension = *user_pointer<drm_i915_gem_context_create_ext_setparam>(next);
    if (extension.base.name != I915_CONTEXT_CREATE_EXT_SETPARAM) return EINVAL;
    set_parameter(request.ctx_id, extension.param);
    next = extension.base.next_extension;
  }
  return 0;
}

int set_context_parameter(drm_i915_gem_context_param& request) {
  set_parameter(request.ctx_id, request);
  return 0;
}

int destroy_context(drm_i915_gem_context_destroy& request) {
  engine_maps().erase(request.ctx_id);
  return 0;
}

std::optional<Engine> engine_of(const drm_i915_gem_execbuffer2& request) {
  const uint32_t context = i915_execbuffer2_get_context_id(request);
  const uint32_t index = request.flags & I915_EXEC_RING_MASK;
  const auto map = engine_maps().find(context);
  if (map == engine_maps().end()) {
    const uint32_t ring = index == I915_EXEC_DEFAULT ? I915_EXEC_RENDER : index;
    return Engine{context, ring, ring == I915_EXEC_RENDER};
  }
  if (index >= map->second.size()) return std::nullopt;
  return Engine{context, index, map->second[index] == I915_ENGINE_CLASS_RENDER};
}

}  // namespace mock

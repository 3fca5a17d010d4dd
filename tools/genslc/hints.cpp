#include "tools/genslc/hints.h"

#include <utility>

#include "frontend/glsl/tokens.h"

namespace genslc::tools {
namespace {

constexpr std::string_view is_opengl =
    "this looks like OpenGL source under Vulkan's rules; try --target-env=opengl";
constexpr std::string_view is_vulkan =
    "this looks like Vulkan source under OpenGL's rules; try --target-env=vulkan and #version 450";

constexpr std::string_view only_spirv =
    "this stage gets no machine code; an output named .spv gets its SPIR-V";

// Each pair is a part of an error message, and the hint for it.
constexpr std::pair<std::string_view, std::string_view> hints[] = {
    {"non-opaque uniforms outside a block", is_opengl},
    {"shaders for Vulkan SPIR-V require version", is_opengl},
    {"does not support the compatibility profile", is_opengl},
    {"not allowed when using GLSL for Vulkan", is_opengl},
    {"'gl_VertexID' : undeclared", is_opengl},
    {"'gl_InstanceID' : undeclared", is_opengl},
    {"only allowed when using GLSL for Vulkan", is_vulkan},
    {"'gl_VertexIndex' : undeclared", is_vulkan},
    {"'gl_InstanceIndex' : undeclared", is_vulkan},
    {"SPIR-V requires location",
     "Vulkan needs locations; add them, or try -fauto-map-locations or --target-env=opengl"},
    {"layout(binding=X)",
     "Vulkan needs bindings; add them, or try -fauto-bind-uniforms or --target-env=opengl"},
    {"requires SPIR-V 1.3", "try --target-env=vulkan1.1"},
    {"not supported for current targeted SPIR-V version", "try --target-env=vulkan1.2"},
    {"not supported: task and mesh shaders", only_spirv},
    {"not supported: ray tracing shaders", only_spirv},
    {"cannot find or open the file", "-I names a folder to search"},
};

std::string_view foreign_character(std::string_view line) {
  frontend::Tokens tokens(line);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (static_cast<unsigned char>(token.front()) < 0x80) continue;
    const std::string_view rest(token.begin(), line.end());
    if (rest.starts_with("\xC2\xA0") || rest.starts_with("\xA0"))
      return "the line holds a no-break space; replace it with a plain one";
    return "the line holds a character that is not ASCII, which GLSL allows only in comments";
  }
  return {};
}

}  // namespace

std::string_view hint_for(std::string_view message, std::string_view line) {
  for (const auto& [symptom, hint] : hints) {
    if (message.find(symptom) != std::string_view::npos) return hint;
  }
  return message.find("unexpected") != std::string_view::npos ? foreign_character(line) : "";
}

}  // namespace genslc::tools

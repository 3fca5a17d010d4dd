#version 450
// Places a mesh in the world and hands mesh.frag what it needs for lighting.

layout(set = 0, binding = 0) uniform Camera {
  mat4 view_projection;
  vec3 eye;
} camera;

layout(push_constant) uniform Object {
  mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec3 to_eye;
layout(location = 2) out vec2 surface_uv;

void main() {
  vec4 world = object.model * vec4(position, 1.0);
  world_normal = mat3(object.model) * normal;
  to_eye = camera.eye - world.xyz;
  surface_uv = uv;
  gl_Position = camera.view_projection * world;
}

#version 450
// A textured surface with cut-out transparency, lit by one distant light.

layout(set = 0, binding = 1) uniform Light {
  vec3 direction;
  float shininess;
  vec3 color;
  float ambient;
} light;

layout(set = 0, binding = 2) uniform sampler2D albedo_map;

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec3 to_eye;
layout(location = 2) in vec2 surface_uv;

layout(location = 0) out vec4 color;

void main() {
  vec4 albedo = texture(albedo_map, surface_uv);
  if (albedo.a < 0.5) discard;

  vec3 n = normalize(world_normal);
  vec3 halfway = normalize(normalize(to_eye) + light.direction);
  float diffuse = max(dot(n, light.direction), 0.0);
  float specular = pow(max(dot(n, halfway), 0.0), light.shininess);
  color = vec4(light.color * (albedo.rgb * (diffuse + light.ambient) + specular), 1.0);
}

#include "frontend/arb/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ir/state_uniforms.h"

namespace genslc::frontend::arb {
namespace {

using namespace ir;

constexpr Type vec4 = Type::f32.vector(4);
constexpr uint32_t parameter_bytes = 16;

}  // namespace

Machine::Machine(Builder& builder, Stage stage, DepthTextureMode depth_mode)
    : b_(builder), depth_mode_(depth_mode), interface_{{stage}} {}

void Machine::bind_attribute(const Varying& attribute) {
  std::vector<Varying>& inputs = interface_.inputs;
  if (attribute.name == window_position || std::ranges::count(inputs, attribute) != 0) return;
  if (attribute.location != unassigned &&
      std::ranges::count(inputs, attribute.location, &Varying::location) != 0) {
    throw Error::invalid(
        fmt::format("vertex.attrib[{}] and the attribute that it aliases are both bound",
                    attribute.location),
        b_.location());
  }
  inputs.push_back(attribute);
}

Value Machine::load_attribute(const Varying& attribute) {
  bind_attribute(attribute);
  const bool is_position = attribute.name == window_position;
  const uint32_t index =
      is_position ? static_cast<uint32_t>(SystemValue::frag_coord)
                  : std::ranges::find(interface_.inputs, attribute) - interface_.inputs.begin();
  std::array components = {b_.f32(0), b_.f32(0), b_.f32(0), b_.f32(1)};
  for (unsigned i = 0; i < attribute.type.rows; ++i)
    components[i] =
        b_.emit(is_position ? Op::load_system : Op::load_input, Type::f32, {}, {index, i});
  return b_.vec(components);
}

Value Machine::load_parameter(const Parameter& parameter) {
  const auto [x, y, z, w] = parameter.literal;
  if (parameter.name.empty()) return b_.vec({b_.f32(x), b_.f32(y), b_.f32(z), b_.f32(w)});
  const auto [entry, is_new] = offsets_.try_emplace(parameter.name);
  if (is_new) entry->second = place_array({&parameter, 1});
  return load_uniform(b_.i32(entry->second));
}

uint32_t Machine::place_array(std::span<const Parameter> parameters) {
  if (!uniforms_) {
    uniforms_ = interface_.resources.size();
    interface_.resources.push_back(
        {std::string(loose_uniforms_name), ResourceKind::push_constants});
  }
  Resource& block = interface_.resources[*uniforms_];
  const uint32_t first = block.size;
  if (first / parameter_bytes + parameters.size() > most_parameters)
    throw Error::over_limit(fmt::format("over {} parameters are read", most_parameters),
                            b_.location());
  for (const auto& [name, literal] : parameters) {
    if (!name.empty()) block.members.push_back({.name = name, .type = vec4, .offset = block.size});
    for (const float x : literal)
      block.initial_data.push_back(name.empty() ? std::bit_cast<uint32_t>(x) : 0);
    block.size += parameter_bytes;
  }
  return first;
}

Value Machine::load_element(uint32_t array_offset, uint32_t size, Value index) {
  const Value clamped = b_.alu(Op::imin, {b_.alu(Op::imax, {index, b_.i32(0)}), b_.i32(size - 1)});
  const Value distance = b_.imul(clamped, b_.i32(parameter_bytes));
  return load_uniform(b_.iadd(distance, b_.i32(array_offset)));
}

Value Machine::load_uniform(Value offset) {
  return b_.emit(Op::load_constant, vec4, {b_.i32(0), offset}, {uniforms_.value()});
}

uint32_t Machine::texture_resource(TextureUnit unit) {
  const Resource wanted{.name = fmt::format("texture{}", unit.number),
                        .kind = ResourceKind::combined_sampler,
                        .binding = unit.number,
                        .dimension = unit.dimension,
                        .shadow = unit.shadow};
  std::vector<Resource>& resources = interface_.resources;
  const size_t index =
      std::ranges::find(resources, wanted.name, &Resource::name) - resources.begin();
  if (index == resources.size()) resources.push_back(wanted);
  if (resources[index] != wanted)
    throw Error::invalid(wanted.name + " is used with two targets", b_.location());
  return index;
}

Value Machine::sample(Op op, TextureUnit unit, Value coordinate) {
  const uint32_t resource = texture_resource(unit);
  std::array<Value, texture_operand_count> operands;
  operands.fill(b_.absent());
  operands[texture_element] = operands[sampler_element] = b_.i32(0);
  const std::array stp = {b_.extract(coordinate, 0), b_.extract(coordinate, 1),
                          b_.extract(coordinate, 2)};
  operands[texture_coordinate] =
      b_.vec(std::span(stp).first(interface_.resources[resource].axes()));
  if (op == Op::tex_bias) operands[texture_lod] = b_.extract(coordinate, 3);
  if (unit.shadow) operands[texture_compare] = stp[2];
  const TextureDetail detail{.sampler = static_cast<uint16_t>(resource)};
  const Value sampled =
      b_.emit(op, unit.shadow ? Type::f32 : vec4, operands, {resource, detail.pack()});
  return unit.shadow ? spread_comparison(sampled) : sampled;
}

Value Machine::spread_comparison(Value passed) {
  const Value zero = b_.f32(0);
  const Value one = b_.f32(1);
  switch (depth_mode_) {
    case DepthTextureMode::luminance: return b_.vec({passed, passed, passed, one});
    case DepthTextureMode::intensity: return b_.splat(passed, 4);
    case DepthTextureMode::alpha: return b_.vec({zero, zero, zero, passed});
    default: return b_.vec({passed, zero, zero, one});
  }
}

// A component that a program does not write is undefined, but real programs rely on the default (0,
// 0, 0, 1).
Value& Machine::result(const Varying& result) {
  const auto [entry, is_new] = results_.try_emplace(result.name, load_parameter({}));
  if (is_new) interface_.outputs.push_back(result);
  return entry->second;
}

void Machine::transform_position() {
  const Value position = load_attribute(vertex_position());
  std::array<Value, 4> clip;
  for (unsigned row = 0; row < 4; ++row)
    clip[row] = b_.alu(Op::fdot,
                       {load_parameter({fmt::format("state.matrix.mvp.row[{}]", row)}), position});
  result(position_result()) = b_.vec(clip);
}

Value Machine::fog_factor(Fog fog) {
  const Value distance = b_.extract(load_attribute(fog_coordinate()), 0);
  const Value parameters = load_parameter({"state.fog.params"});  // Density, start, end, scale.
  if (fog == Fog::linear) {
    const Value remaining = b_.fsub(b_.extract(parameters, 2), distance);
    return b_.fmul(remaining, b_.extract(parameters, 3));
  }
  const Value depth = b_.fmul(b_.extract(parameters, 0), distance);
  return b_.alu(Op::fexp, {b_.fneg(fog == Fog::exp2 ? b_.fmul(depth, depth) : depth)});
}

void Machine::apply_fog(Fog fog) {
  if (fog == Fog::none || !results_.contains(color_result().name)) return;
  const Value factor = b_.splat(b_.alu(Op::fsat, {fog_factor(fog)}), 4);
  Value& color = result(color_result());
  const Value clamped = b_.alu(Op::fsat, {color});
  const Value fogged = b_.alu(Op::flrp, {load_parameter({"state.fog.color"}), clamped, factor});
  color = b_.insert(fogged, 3, b_.extract(clamped, 3));
}

Interface Machine::finish() {
  for (uint32_t index = 0; const Varying& output : interface_.outputs) {
    const unsigned first = output.builtin == Builtin::frag_depth ? 2 : 0;
    for (unsigned i = 0; i < output.type.rows; ++i)
      b_.emit(Op::store_output, Type::none, {b_.extract(results_.at(output.name), first + i)},
              {index, i});
    ++index;
  }
  return std::move(interface_);
}

}  // namespace genslc::frontend::arb

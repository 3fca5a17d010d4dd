// ir::validate() checks the form of the code. The rules here are those that our own front ends keep
// by construction, and that the rest of the compiler therefore takes for granted.

#include "driver/ir_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "frontend/files.h"
#include "ir/coarse_pixels.h"
#include "ir/fields.h"
#include "ir/text.h"
#include "ir/validate.h"

namespace genslc::driver {
namespace {

using namespace ir;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr uint32_t most_slots = 64;
constexpr uint32_t most_vertices = 32;
constexpr uint32_t most_emitted_vertices = 1024;
constexpr uint32_t most_local_elements = 1 << 16;

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

void require(bool holds, std::string_view fault, Location location = {}) {
  if (!holds) throw Error::invalid(fmt::format("invalid IR: {}", fault), location);
}

bool is_available(SystemValue value, Stage stage) {
  using enum SystemValue;
  switch (value) {
    case vertex_id:
    case instance_id:
    case base_vertex:
    case base_instance:
    case draw_id: return stage == Stage::vertex;
    case frag_coord:
    case pixel_coord:
    case pixel_size:
    case front_facing:
    case target_layer:
    case sample_id:
    case sample_position:
    case sample_mask_in: return stage == Stage::fragment;
    case local_invocation_id:
    case local_invocation_index:
    case workgroup_id:
    case workgroup_count:
    case subgroup_id: return stage == Stage::compute;
    case primitive_id: return has_arrayed_inputs(stage);
    case invocation_id: return stage == Stage::tess_control || stage == Stage::geometry;
    case patch_vertices: return stage == Stage::tess_control || stage == Stage::tess_evaluation;
    case tess_coord: return stage == Stage::tess_evaluation;
    case subgroup_size:
    case subgroup_invocation:
    case view_index:
    case relocated: return true;
    default: return false;
  }
}

Type type_of(SystemValue value) {
  using enum SystemValue;
  switch (value) {
    case frag_coord: return Type::f32.vector(4);
    case tess_coord: return Type::f32.vector(3);
    case sample_position: return Type::f32.vector(2);
    case pixel_size:
    case pixel_coord: return Type::i32.vector(2);
    case local_invocation_id:
    case workgroup_id:
    case workgroup_count: return Type::i32.vector(3);
    case front_facing: return Type::boolean;
    default: return Type::i32;
  }
}

bool is_available(Op op, Stage stage) {
  switch (op) {
    case Op::load_input: return stage == Stage::vertex || stage == Stage::fragment;
    case Op::load_vertex_input: return has_arrayed_inputs(stage);
    case Op::store_output: return stage != Stage::tess_control && stage != Stage::compute;
    case Op::load_patch_output:
    case Op::store_patch_output: return stage == Stage::tess_control;
    case Op::emit_vertex:
    case Op::end_primitive: return stage == Stage::geometry;
    case Op::barrier: return stage == Stage::tess_control || stage == Stage::compute;
    case Op::interpolate_at_offset:
    case Op::interpolate_at_sample:
    case Op::load_target:
    case Op::demote:
    case Op::terminate:
    case Op::is_helper: return stage == Stage::fragment;
    default: return !has(op, urb_operation);
  }
}

void check_system_value(Inst load, Stage stage) {
  const auto value = static_cast<SystemValue>(load.index());
  const Type type = type_of(value);
  require(is_available(value, stage),
          fmt::format("a {} shader has no {}", name_of(stage), name_of(value)), load.location());
  require(load.type() == type.scalar() &&
              (load.detail() < type.rows || value == SystemValue::relocated),
          fmt::format("{} is an {}", name_of(value), to_string(type)), load.location());
}

void check_texture(const Shader& shader, Inst inst) {
  const Resource& texture = shader.resource(inst);
  const auto fits = [&](TextureOperand which, bool is_needed, unsigned least, unsigned most) {
    const Type type = inst.operand(which).type();
    if (type.is_none()) return !is_needed;
    return type.bits == 32 && !type.is_matrix() && type.rows >= least && type.rows <= most;
  };
  const unsigned axes = texture.axes();
  const bool has_gradients = inst.is(Op::tex_grad);
  require(fits(sampler_element, true, 1, 1) &&
              fits(texture_coordinate, !queries_surface(inst.op()), axes, axes + 1) &&
              fits(texture_lod, inst.is(Op::tex_lod) || inst.is(Op::tex_bias), 1, 1) &&
              fits(texture_compare, false, 1, 1) && fits(texture_offset, false, 1, axes) &&
              fits(texture_ddx, has_gradients, axes, axes) &&
              fits(texture_ddy, has_gradients, axes, axes) &&
              fits(texture_min_lod, false, 1,
                   is_one_of(inst.op(), Op::tex, Op::tex_bias, Op::tex_grad) ? 1 : 0) &&
              (!TextureDetail::unpack(inst.detail()).asks_residency || inst.type() == Type::i32) &&
              inst.type().bits == 32 && !inst.type().is_matrix() &&
              TextureDetail::unpack(inst.detail()).gather_component < 4,
          "an operand or the result does not suit the texture", inst.location());
}

void check_access(const Shader& shader, Inst inst) {
  const ResourceKind kind = shader.resource(inst).kind;
  const auto is_number = [](Type type) {
    return (type.is_int() || type.is_float()) && !type.is_matrix();
  };
  const bool is_store = inst.is(Op::store) || inst.is(Op::image_store);
  const Type moved = is_store ? inst.operand(2).type() : inst.type();
  require(is_number(moved), "memory holds only numbers and vectors of them", inst.location());
  require(kind != ResourceKind::shared || shader.stage() == Stage::compute,
          "only a compute shader has shared memory", inst.location());
  if (inst.is(Op::atomic) || inst.is(Op::image_atomic)) {
    const bool compares = inst.detail() == static_cast<uint32_t>(Atomic::compare_exchange);
    require(inst.detail() < names_of(Atomic{}).size() && moved.is_scalar() &&
                (inst.detail() < uint32_t(Atomic::fadd)
                     ? moved.is_int() || inst.detail() == uint32_t(Atomic::exchange)
                     : moved.is_float()) &&
                inst.operand(3).type() == (compares ? moved : Type::none),
            "no such atomic", inst.location());
  }
  if (inst.has(names_image)) {
    const Type coordinate = inst.operand(1).type();
    require(kind == ResourceKind::image && coordinate == Type::i32.vector(coordinate.rows) &&
                coordinate.rows <= 3 && (!is_store || moved.rows == max_rows),
            "an operand does not suit the image", inst.location());
  }
}

void check_varyings(std::span<const Varying> varyings) {
  for (const Varying& varying : varyings) {
    const bool is_numbered = varying.is_distance() || is_tess_level(varying.builtin);
    require(varying.type.bits == 32 && !varying.type.is_matrix() && varying.blend_index < 2 &&
                varying.component < 2 * max_rows && varying.capture_buffer >= unassigned &&
                varying.capture_buffer < int32_t{capture_buffers} && varying.stream < 4 &&
                varying.location < int32_t{most_slots} &&
                varying.location >= (is_numbered ? 0 : unassigned) &&
                std::ranges::count(varying.places, unassigned) == max_rows,
            fmt::format("the varying '{}' has a bad type, location or place", varying.name));
  }
}

void check_modes(const Modes& modes) {
  const bool is_geometry = modes.stage == Stage::geometry;
  require(modes.input_vertices <= (is_geometry ? 6 : most_vertices) &&
              modes.output_vertices <= (is_geometry ? most_emitted_vertices : most_vertices) &&
              modes.invocations >= 1 && modes.invocations <= most_vertices &&
              modes.patch_slots <= most_slots && modes.vertex_slots <= most_slots,
          "a count of vertices, invocations or slots is out of range");
  require((!is_geometry || modes.input_vertices != 0) &&
              (modes.stage != Stage::tess_control || modes.output_vertices != 0),
          "the number of vertices is missing");
  require(modes.stage == Stage::fragment || (!modes.coarse && !modes.post_depth_coverage),
          "only a fragment shader has coverage and a shading rate");
  require(modes.constant_vertex_count == unassigned && modes.control_bits == 0,
          "constant_vertex_count and control_bits are for the compiler to set");
}

void check_declarations(const Shader& shader) {
  const Interface& interface = shader.interface;
  check_modes(interface.modes);
  check_varyings(interface.inputs);
  check_varyings(interface.outputs);
  for (const Local& local : shader.locals) {
    require(!local.type.is_none() && !local.type.is_matrix() && local.length != 0 &&
                local.length <= most_local_elements,
            "a local has a bad type or length");
  }
  for (const Resource& resource : interface.resources) {
    require(!resource.in_heap && resource.kind != ResourceKind::driver_values &&
                resource.values.empty(),
            "in_heap and driver values are for the compiler to set");
    require(resource.initial_data.empty() || 4 * resource.initial_data.size() == resource.size,
            fmt::format("the data of '{}' does not have its size", resource.name));
  }
  if (!shader.layout) return;
  const uint32_t simd = shader.layout->simd;
  require(simd == 0 || simd == 8 || simd == 16 || simd == 32, "simd must be 8, 16 or 32");
  for (const auto* varyings : {&interface.inputs, &interface.outputs}) {
    for (const Varying& varying : *varyings) {
      require(
          varying.builtin != Builtin::none ||
              (varying.location != unassigned && varying.component + varying.type.rows <= max_rows),
          fmt::format("the varying '{}' is not within one slot", varying.name));
    }
  }
}

}  // namespace

bool is_ir(std::string_view text) {
  for (text = without_mark(text);;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    // No directive of GLSL is a `#` and a space, with IR on the next line.
    if (!text.starts_with("# ")) break;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return line == "shader" || (line.starts_with("shader ") && line.find('=') != line.npos &&
                              line.find(';') == line.npos);
}

Shader read_ir(std::string_view text) {
  if (text.size() > frontend::max_source_bytes)
    throw Error::over_limit(
        fmt::format("the source is over {} MiB", frontend::max_source_bytes >> 20));
  Shader shader = parse(without_mark(text));
  check_declarations(shader);
  validate(shader, Origin::input);
  require(!shader.interface.modes.coarse || can_shade_coarsely(shader),
          "a coarse shader deals with samples, depth or stencil");
  for (const Inst inst : shader.code) {
    if (!is_available(inst.op(), shader.stage()))
      require(false,
              fmt::format("a {} shader has no {}", name_of(shader.stage()), info(inst.op()).name),
              inst.location());
    if (inst.is(Op::load_system)) check_system_value(inst, shader.stage());
    if (is_texture(inst.op()))
      check_texture(shader, inst);
    else if (names_resource(inst.op()))
      check_access(shader, inst);
  }
  return shader;
}

}  // namespace genslc::driver

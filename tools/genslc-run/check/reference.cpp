#include "tools/genslc-run/check/reference.h"

#include <algorithm>
#include <cmath>

#include "passes/analysis/address.h"
#include "tools/genslc-run/check/noise.h"
#include "tools/genslc-run/check/races.h"
#include "tools/genslc-run/check/scene.h"
#include "tools/genslc-run/check/texels.h"
#include "tools/genslc-run/check/undefined_flow.h"
#include "tools/genslc-run/check/varyings.h"

namespace genslc::tools {
namespace {

using ir::Builtin;
using ir::SystemValue;

// The most work that one run may do, counted as instructions times invocations.
constexpr uint64_t work_limit = 30'000'000;

uint64_t float_bits(double value) { return ir::from_double(value, ir::Type::f32); }

bool has_subgroup_operations(const ir::Shader& shader) {
  for (const ir::Inst inst : shader.code) {
    if (is_subgroup(inst.op())) return true;
  }
  return false;
}

class Reference : public ir::Environment {
 public:
  Reference(std::span<const ir::Shader> shaders, Trial trial, Subgroups subgroups, unsigned noise)
      : shaders_(shaders),
        subgroups_(subgroups),
        scene_(trial),
        world_(trial),
        noise_(noise),
        varyings_(world_, outcome_) {}

  std::optional<Interpretation> run() {
    for (const ir::Shader& shader : shaders_) {
      shader_ = &shader;
      bindings_.clear();
      if (shader.stage() == ir::Stage::compute) {
        run_workgroups();
      } else {
        run_graphics_stage();
      }
      if (is_inconclusive_) return std::nullopt;
    }
    record_memory(shaders_, world_, outcome_);
    outcome_[work_done] = {Cell::of(work_, ir::Type::i64)};
    return Interpretation{std::move(outcome_), footprint_, missed_neighbour_, races_.found_race(),
                          use_undefined_};
  }

  uint64_t input(unsigned invocation, uint32_t index, unsigned component) override {
    const ir::Varying& varying = shader_->interface.inputs[index];
    if (shader_->stage() == ir::Stage::vertex)
      return world_.input(varying, order_[invocation], component);
    return interpolate(invocation, index, component, {});
  }

  uint64_t stage_operation(unsigned invocation, ir::Inst inst,
                           std::span<const uint64_t> operands) override {
    const unsigned id = order_[invocation];
    switch (inst.op()) {
      case ir::Op::interpolate_at_offset:
        return interpolate(invocation, inst.index(), inst.detail(),
                           {pixel_offset(operands[0]), pixel_offset(operands[1])});
      case ir::Op::interpolate_at_sample:
        is_inconclusive_ |= operands[0] != 0;
        return interpolate(invocation, inst.index(), inst.detail(), {});
      case ir::Op::load_vertex_input:
        return read(invocation, filled(varyings_.vertex_input(id, inst, operands[0]), inst.type()));
      case ir::Op::load_patch_output:
      case ir::Op::store_patch_output: return access_patch(invocation, inst, operands);
      case ir::Op::emit_vertex: varyings_.emit_vertex(id, inst.index()); return 0;
      case ir::Op::end_primitive: varyings_.end_primitive(id); return 0;
      default: return Environment::stage_operation(invocation, inst, operands);
    }
  }

  std::span<std::byte> device_memory(uint64_t address) override {
    const std::span<uint8_t> bytes = world_.device_memory(address);
    // Addresses wrap at the end of this memory. The machine code may merge this access with the
    // next one, and the merged access would not wrap.
    is_inconclusive_ |= bytes.size() <= 32;
    return std::as_writable_bytes(bytes);
  }

  uint64_t system_value(unsigned invocation, SystemValue value, unsigned component) override {
    const unsigned id = order_[invocation];
    const ir::Modes& modes = shader_->interface.modes;
    const bool is_geometry = modes.stage == ir::Stage::geometry;
    switch (value) {
      case SystemValue::vertex_id: return Scene::first_vertex + id;
      case SystemValue::instance_id: return Scene::instance;
      case SystemValue::base_instance: return Scene::first_instance;
      case SystemValue::base_vertex:
      case SystemValue::draw_id:
      case SystemValue::view_index:
      case SystemValue::sample_id: return 0;
      case SystemValue::primitive_id:
        return Scene::first_primitive + (is_geometry ? id / modes.invocations : 0);
      case SystemValue::invocation_id: return is_geometry ? id % modes.invocations : id;
      case SystemValue::patch_vertices: return modes.input_vertices;
      case SystemValue::tess_coord: return float_bits(tess_coord(id, component));
      case SystemValue::frag_coord: return float_bits(frag_coord(id, component));
      case SystemValue::front_facing: return scene_.triangle.back_facing ? 0 : 1;
      case SystemValue::sample_position: return float_bits(0.5);
      case SystemValue::pixel_size: return 1;
      case SystemValue::sample_mask_in: return scene_.is_lit(id) ? 1 : 0;
      case SystemValue::local_invocation_id:
        return coordinate_of(id, modes.workgroup_size, component);
      case SystemValue::local_invocation_index: return id;
      case SystemValue::workgroup_id:
        return coordinate_of(workgroup_, scene_.workgroups, component);
      case SystemValue::workgroup_count: return scene_.workgroups.at(component);
      case SystemValue::subgroup_size:
        return std::max(subgroup_size(),
                        shader_->stage() == ir::Stage::fragment ? subgroups_.asked : 0);
      case SystemValue::subgroup_invocation:
        return has_lone_invocations() ? 0 : id % subgroup_size();
      case SystemValue::subgroup_id: return id / subgroups_.simd;
      default: throw ir::Error::internal("only passes make this system value");
    }
  }

  void output(unsigned invocation, uint32_t index, unsigned component, uint64_t bits) override {
    const ir::Type type = shader_->interface.outputs[index].type;
    const Builtin builtin = shader_->interface.outputs[index].builtin;
    if (builtin == Builtin::frag_stencil) bits &= 0xFF;
    if (builtin == Builtin::sample_mask) bits &= 0xFFFF;
    if (Cell* cell = varyings_.own_output(order_[invocation], index, component))
      write(invocation, *cell, bits, type.scalar(), 0);
    // Fixed-function stages read the other built-ins. The check runs those stages together with the
    // fragment stage, so it is the fragment stage that would trap.
    const bool is_plain_data = builtin == Builtin::none || builtin == Builtin::position ||
                               builtin == Builtin::frag_color || builtin == Builtin::frag_depth;
    if (!is_plain_data && flow_->is_operand_undefined(0, invocation))
      use_undefined_.set(static_cast<size_t>(ir::Stage::fragment));
  }

  std::span<std::byte> buffer(uint32_t resource, uint32_t element) override {
    return std::as_writable_bytes(binding(resource, element).surface.memory);
  }

  ir::Components texel(const ir::TexelRequest& request,
                       std::span<const ir::Components> quad) override {
    const ir::Inst inst = request.inst;
    const bool samples = takes_sampler(inst.op());
    const sim::SamplerState sampler =
        samples ? binding(ir::TextureDetail::unpack(inst.detail()).sampler,
                          request.operands[ir::sampler_element][0])
                      .sampler
                : sim::SamplerState{};
    return serve_texel(request, quad, shader_->resource(inst),
                       binding(inst.index(), request.operands[ir::texture_element][0]).surface,
                       sampler);
  }

  void accessed(const ir::Access& access) override {
    const bool is_shared = shader_->resource(access.inst).kind == ir::ResourceKind::shared;
    is_inconclusive_ |= access.offset % passes::accessed_type(access.inst).element_bytes() != 0;
    if (!is_shared && access.inst.has(ir::writes_memory))
      footprint_ += uint64_t{access.offset} * access.offset + 1;
    if (!noise_.is_on()) races_.note(access, workgroup_, is_shared);
  }

  void before(ir::Inst inst, std::span<const unsigned> active,
              const ir::ValueReader& value_of) override {
    flow_->before(inst, active, value_of);
  }
  void merged(ir::Inst merge, ir::Value given, unsigned invocation) override {
    flow_->merged(merge, given, invocation);
  }

  bool starts_as_helper(unsigned invocation) override {
    return shader_->stage() == ir::Stage::fragment && !scene_.is_lit(order_[invocation]);
  }
  bool has_lone_invocations() override {
    return subgroups_.span_patches && shader_->stage() == ir::Stage::tess_control;
  }
  uint64_t rounded(unsigned, ir::Inst inst, uint64_t bits) override {
    return noise_.rounded(inst, bits);
  }
  uint64_t subnormal(uint64_t bits) override { return noise_.is_on() ? 0 : bits; }
  uint64_t undefined(ir::Type type, uint64_t usual) override {
    return noise_.undefined(type, usual);
  }

 private:
  static unsigned coordinate_of(unsigned index, std::array<uint32_t, 3> size, unsigned axis) {
    for (unsigned i = 0; i < axis; ++i) index /= size[i];
    return index % size.at(axis);
  }

  unsigned subgroup_size() const {
    return is_pre_rasterization(shader_->stage()) ? 8 : subgroups_.simd;
  }

  double frag_coord(unsigned pixel, unsigned component) {
    if (component < 2)
      return 0.5 + (component == 0 ? scene_.quads.x_of(pixel) : scene_.quads.y_of(pixel));
    const sim::Primitive::Sample sample = scene_.sample_at(pixel);
    return component == 2 ? sample.depth
                          : noise_.perturbed(1 / sample.w, 1 / sample.w, ir::Type::f32);
  }

  const Binding& binding(uint32_t index, uint32_t element) {
    const ir::Resource& resource = shader_->interface.resources[index];
    if (element >= bound_length(resource)) {
      is_inconclusive_ = true;
      element = 0;
    }
    const auto [entry, is_new] = bindings_.try_emplace({index, element});
    if (is_new) entry->second = world_.binding(shader_->stage(), resource, element);
    return entry->second;
  }

  ir::Execution interpret(unsigned invocations, unsigned kept_together) {
    const unsigned together = has_lone_invocations() ? 1 : subgroup_size();
    // Subgroups stay together, because splitting them would make every result of a subgroup
    // operation unstable.
    order_ =
        noise_.order(invocations, has_subgroup_operations(*shader_) ? together : kept_together);
    flow_.emplace(*shader_, invocations, together);
    ir::Execution execution = ir::interpret(*shader_, invocations, *this,
                                            work_limit / std::max(invocations, Scene::pixels));
    is_inconclusive_ |= !execution.finished || execution.strayed;
    missed_neighbour_ |= execution.missed_neighbour;
    if (flow_->has_used_one()) use_undefined_.set(static_cast<size_t>(shader_->stage()));
    work_ += execution.work;
    return execution;
  }

  void run_workgroups() {
    const auto [x, y, z] = scene_.workgroups;
    for (const unsigned workgroup : noise_.order(x * y * z, 1)) {
      workgroup_ = workgroup;
      if (!is_inconclusive_) interpret(shader_->interface.modes.workgroup_invocations(), 1);
    }
  }

  void run_graphics_stage() {
    const bool is_fragment = shader_->stage() == ir::Stage::fragment;
    if (!varyings_.begin_stage(*shader_)) return;
    if (is_fragment) gather_corners();
    const unsigned count = varyings_.invocations();
    const ir::Execution execution = interpret(count, is_fragment ? 4 : 1);
    if (!is_fragment) return;
    std::vector<Cell>& alive = outcome_[survivors] = std::vector<Cell>(count);
    for (unsigned i = 0; i < count; ++i) {
      if (scene_.is_lit(order_[i]))
        alive[order_[i]] = Cell::of(!execution.discarded[i], ir::Type::boolean);
    }
  }

  void gather_corners() {
    for (const ir::Varying& input : shader_->interface.inputs) {
      auto& components = corners_.emplace_back();
      for (unsigned c = 0; c < input.type.rows; ++c) {
        for (unsigned vertex = 0; vertex < 3; ++vertex) {
          components[c][vertex] = input.builtin == Builtin::point_coord
                                      ? Cell::of(float_bits(vertex == c + 1 ? 1 : 0), ir::Type::f32)
                                      : filled(varyings_.input(input, vertex, c), input.type);
        }
      }
    }
  }

  uint64_t access_patch(unsigned invocation, ir::Inst inst, std::span<const uint64_t> operands) {
    Cell* cell = varyings_.output(operands[0], inst.index(), inst.detail());
    is_inconclusive_ |= cell == nullptr;
    if (cell == nullptr) return 0;
    if (inst.is(ir::Op::store_patch_output))
      write(invocation, *cell, operands[1], inst.operand(1).type(), 1);
    return read(invocation, filled(*cell, inst.type()));
  }

  // `operand` says which operand of the running instruction holds the value.
  void write(unsigned invocation, Cell& cell, uint64_t bits, ir::Type type, unsigned operand) {
    cell = Cell::of(bits, type);
    cell.depends_on_undefined = flow_->is_operand_undefined(operand, invocation);
  }

  uint64_t read(unsigned invocation, const Cell& cell) {
    if (cell.depends_on_undefined) flow_->undefine_result(invocation);
    return cell.bits;
  }

  // Returns the cell, or an undefined value if the cell was never written.
  Cell filled(const Cell& cell, ir::Type type) {
    if (cell.state == Cell::State::present) return cell;
    return {undefined(type.scalar(), 0), type.scalar(), Cell::State::present, true};
  }

  uint64_t interpolate(unsigned invocation, uint32_t index, unsigned component,
                       std::array<double, 2> offset) {
    const ir::Varying& varying = shader_->interface.inputs[index];
    const std::array<Cell, 3>& corners = corners_[index][component];
    if (varying.interpolation == ir::Interpolation::flat) return read(invocation, corners[0]);
    const sim::Primitive::Sample sample = scene_.sample_at(order_[invocation], offset);
    const auto [w1, w2] = varying.interpolation == ir::Interpolation::noperspective
                              ? sample.linear
                              : sample.perspective;
    const ir::Type type = varying.type.scalar();
    const double a0 = ir::to_double(read(invocation, corners[0]), type);
    const double d1 = ir::to_double(read(invocation, corners[1]), type) - a0;
    const double d2 = ir::to_double(read(invocation, corners[2]), type) - a0;
    const double value = a0 + w1 * d1 + w2 * d2;
    if (!std::isfinite(value)) return undefined(type, ir::from_double(value, type));
    const double magnitude = d1 == 0 && d2 == 0 ? 0 : std::abs(a0) + std::abs(d1) + std::abs(d2);
    return ir::from_double(noise_.perturbed(value, magnitude, type), type);
  }

  // The hardware quantises the offset to sixteenths of a pixel.
  double pixel_offset(uint64_t bits) {
    const double sixteenths = std::trunc(16 * ir::to_double(bits, ir::Type::f32));
    is_inconclusive_ |= !(sixteenths >= -8);
    return std::min(sixteenths, 7.0) / 16;
  }

  double tess_coord(unsigned point, unsigned component) const {
    const auto [u, v] = scene_.points.at(point);
    const bool has_third = shader_->interface.modes.primitive == ir::Primitive::triangles;
    return std::array{u, v, has_third ? 1 - u - v : 0}.at(component);
  }

  std::span<const ir::Shader> shaders_;
  Subgroups subgroups_;
  Scene scene_;
  World world_;
  Noise noise_;
  Outcome outcome_;
  ReferenceVaryings varyings_;
  RaceDetector races_;
  bool is_inconclusive_ = false;
  bool missed_neighbour_ = false;
  StageSet use_undefined_;
  uint64_t work_ = 0;
  uint64_t footprint_ = 0;

  // The state of the stage that is running.
  const ir::Shader* shader_ = nullptr;
  std::vector<unsigned> order_;  // Maps each invocation to its vertex, pixel or local index.
  unsigned workgroup_ = 0;
  std::optional<UndefinedFlow> flow_;
  std::map<std::pair<uint32_t, uint32_t>, Binding> bindings_;

  std::vector<std::array<std::array<Cell, 3>, ir::max_rows>> corners_;
};

}  // namespace

std::optional<Interpretation> run_reference(std::span<const ir::Shader> shaders, Trial trial,
                                            Subgroups subgroups, unsigned noise) {
  return Reference(shaders, trial, subgroups, noise).run();
}

}  // namespace genslc::tools

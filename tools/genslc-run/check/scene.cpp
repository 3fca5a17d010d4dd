#include "tools/genslc-run/check/scene.h"

namespace genslc::tools {

Scene::Scene(Trial trial) {
  std::mt19937 random(trial.seed * 1000 + trial.number);
  workgroups[trial.number % 4 < 2 ? 0 : trial.number % 4 - 1] = 2;
  for (unsigned quad = 0; quad < quads.corners.size(); ++quad) {
    // Each quad has its own pair of rows, so that no two overlap.
    quads.corners[quad] = {static_cast<uint16_t>(2 * (random() % 8)),
                           static_cast<uint16_t>(2 * quad)};
    const uint32_t lit = random() % 3 == 0 ? 1 + random() % 15 : 0xF;
    quads.lit |= lit << 4 * quad;
  }
  for (sim::DomainPoint& point : points)
    point = {static_cast<float>(random() % 33) / 64, static_cast<float>(random() % 33) / 64};
  triangle.weights = {{{0.01, 0.031, 0.002}, {0.02, -0.001, 0.027}}};
  triangle.depth = {0.2, 0.5, 0.9};
  triangle.inverse_w = {1, 0.6, 1.3};
  triangle.back_facing = trial.number % 2 != 0;
}

uint32_t choose_patch_size(std::span<ir::Shader> shaders) {
  const auto is_open = [](const ir::Shader& shader) {
    return (shader.stage() == ir::Stage::tess_control ||
            shader.stage() == ir::Stage::tess_evaluation) &&
           shader.interface.modes.input_vertices == 0;
  };
  uint64_t size = 3;
  for (const ir::Shader& shader : shaders) {
    for (const ir::Inst inst : shader.code) {
      if (!inst.is(ir::Op::load_vertex_input) || !is_open(shader)) continue;
      const ir::Inst vertex = inst.operand(0);
      size = std::max<uint64_t>(
          size, vertex.is_literal() ? vertex.bits() + 1 : shader.interface.modes.output_vertices);
    }
  }
  size = std::min<uint64_t>(size, gen::max_patch_vertices);
  for (ir::Shader& shader : shaders) {
    if (is_open(shader)) shader.interface.modes.input_vertices = size;
  }
  return size;
}

}  // namespace genslc::tools

// What is decided once for a stage, whatever the SIMD width: the launch state that the layout
// implies, and where the inputs are in the thread's payload.

#pragma once

#include <optional>

#include "backend/gen/layout/urb_layout.h"
#include "backend/gen/plan/options.h"
#include "backend/gen/plan/value_forms.h"

namespace genslc::backend {

// The most registers that a payload should fill, so that the kernel has some to start work with.
inline unsigned payload_budget(const isa::Target& target) { return target.registers.count - 24; }

// Where a stage's inputs are in the payload, as 4 * attribute + channel.
struct InputPlan {
  std::vector<std::array<uint8_t, ir::max_rows>> places;  // By input and component.
  uint8_t draw_parameters = 0;                            // The attribute that holds them.
  uint8_t draw_id = 0;
  // Nothing if vertex fetch does not supply the value.
  std::optional<unsigned> place_of(ir::SystemValue value) const;
  bool reads_planes = false;  // Whether it interpolates with the planes of a setup kernel.
  // With a patch in each lane: how many input vertices a variable index can reach, or else zero.
  unsigned indexed_handles = 0;

  // The bytes of the push registers that are read at a variable offset.
  struct IndexedPush {
    unsigned offset = 0, size = 0;
  } indexed_push;

  // Compute: what each of the per-thread registers holds, a word for each lane.
  struct PerThread {
    ir::SystemValue value;
    unsigned component;
    bool operator==(const PerThread&) const = default;
  };
  std::vector<PerThread> per_thread;
};

struct StagePlan {
  // Throws if the layout does not suit the shader.
  StagePlan(const ShaderFacts& facts, const Options& options, const StageLayout& layout);

  // The launch state for a kernel of this width alone.
  gen::LaunchState state_for(unsigned simd) const;
  std::vector<uint16_t> per_thread_data(unsigned simd) const;

  const ir::Shader& shader;
  const bool is_vec4;
  const passes::Uses& uses;
  const passes::Divergence& divergence;
  const ir::PerValue<ValueForm>& forms;
  const Options& options;
  const StageLayout& layout;
  const UrbLayout urb;
  gen::LaunchState state;
  InputPlan inputs;
  std::vector<Value> output_stores;
  unsigned color_targets = 0;
  unsigned widest_simd = 32;
  std::string_view why_no_wider;
  ir::Location where_no_wider;
  // Whether a flag must say which pixels are helpers or have been discarded.
  bool tracks_live_pixels = false;
  // The MemoryKind bits of the reads through which an invocation may see another's release.
  uint8_t synchronising_reads = 0;
};

// Each fills in its stage's part of the plan.
void plan_vertex(StagePlan& plan);
void plan_tess_control(StagePlan& plan);
void plan_tess_evaluation(StagePlan& plan);
void plan_geometry(StagePlan& plan);
void plan_fragment(StagePlan& plan);
void plan_compute(StagePlan& plan);

// The vertex elements that the shader reads, in the order that genslc would choose.
std::vector<VertexAttribute> attributes_read(const ShaderFacts& facts);
gen::Barycentric barycentric_of(const ir::Varying& input);
inline bool is_centroid(gen::Barycentric mode) {
  return mode == gen::Barycentric::perspective_centroid ||
         mode == gen::Barycentric::linear_centroid;
}
// gl_FragCoord.w. After lowering, only a target with a setup kernel still loads it.
inline bool is_inverse_w(Inst inst) {
  return inst.is(Op::load_system) &&
         inst.index() == static_cast<uint32_t>(ir::SystemValue::frag_coord) && inst.detail() == 3;
}
// For any stage that can come last before the rasteriser. Returns the number of slots in a vertex.
unsigned plan_vertex_outputs(StagePlan& plan);

}  // namespace genslc::backend

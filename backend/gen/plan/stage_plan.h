// All that is decided once for a stage, whatever the SIMD width.

#pragma once

#include <optional>

#include "backend/gen/compile.h"
#include "backend/gen/entry_layout.h"
#include "passes/analysis/divergence.h"
#include "passes/analysis/uses.h"

namespace genslc::backend {

using ir::Inst;
using ir::Op;
using ir::Value;

// How the selector treats a value.
struct Treatment {
  bool scalar : 1 = false;  // Computed once for the thread, not for each channel.
  bool on_demand : 1 =
      false;  // Usually folds into its users, so it is emitted only if one needs it.
  bool saturates : 1 = false;   // Does the work of the fsat that is its only user.
  bool is_address : 1 = false;  // A scalar that a message takes as it is.
  bool only_tested : 1 =
      false;  // A float compared with zero for selects alone: `csel` can do both.
  bool reads_block : 1 = false;  // A load that may read whole 16-byte words around it.
  uint8_t in_eights = 0;   // Components kept eight channels to a register, for SIMD8 messages.
  uint8_t components = 0;  // Those of a vector that are used, as bits.
};

ir::PerValue<Treatment> choose_treatments(const ir::Shader& shader, const passes::Uses& uses,
                                          const passes::Divergence& divergence, bool is_vec4);

// Hands out binding table and sampler table entries as the selector asks for them.
class Bindings {
 public:
  Bindings(BindingLayout& layout, const isa::Target& target) : layout_(layout), target_(target) {}

  // Each gives the first of `count` entries, for that many elements from the wanted one.
  uint8_t surface(Surface wanted, ir::Location location, unsigned count = 1);
  unsigned sampler(SamplerSlot wanted, ir::Location location, unsigned count = 1);

 private:
  BindingLayout& layout_;
  const isa::Target& target_;
};

// The constants that arrive in registers.
class PushPlan {
 public:
  // Adds a resource to the shader for the literals that instructions cannot hold themselves.
  PushPlan(ir::Shader& shader, const passes::Uses& uses, const ir::PerValue<Treatment>& treatments,
           const isa::Target& target, unsigned budget, bool pushes_buffers);

  const std::vector<PushRange>& ranges() const { return ranges_; }
  unsigned registers() const;
  // Both give bytes from the first push register.
  std::optional<unsigned> find(uint32_t resource, uint32_t element, uint32_t offset) const;
  std::optional<unsigned> find_literal(uint32_t bits) const;

 private:
  std::vector<PushRange> ranges_;
  std::vector<uint32_t> literals_;  // They are the first range.
};

// Where a stage's inputs are in the payload, as 4 * attribute + channel.
struct InputPlan {
  std::vector<std::array<uint8_t, ir::max_rows>> places;  // By input and component.
  uint8_t draw_parameters = 0;                            // The attributes of these two kinds.
  uint8_t draw_id = 0;
  // Nothing if vertex fetch does not supply the value.
  std::optional<unsigned> place_of(ir::SystemValue value) const;
  bool reads_planes = false;  // Those of a setup kernel, other than for flat inputs.
  // With a patch for each channel: how many vertices a variable may choose among, if any does.
  unsigned indexed_handles = 0;

  // Compute: what each of the per-thread registers holds, a word for each channel.
  struct PerThread {
    ir::SystemValue value;
    unsigned component;
    bool operator==(const PerThread&) const = default;
  };
  std::vector<PerThread> per_thread;
};

struct StagePlan {
  StagePlan(ir::Shader& shader, const Options& options);

  bool is_vec4() const { return entries.is_vec4() && shader.stage() <= ir::Stage::geometry; }
  // The launch state for a kernel of this width alone.
  gen::LaunchState state_for(unsigned simd) const;
  std::vector<uint16_t> per_thread_data(unsigned simd) const;

  const ir::Shader& shader;
  const Options& options;
  EntryLayout entries;
  passes::Uses uses;
  passes::Divergence divergence;
  ir::PerValue<Treatment> treatments;
  gen::LaunchState state;
  BindingLayout layout;
  InputPlan inputs;
  std::optional<PushPlan> push;
  std::vector<Value> output_stores;
  unsigned color_targets = 0;
  unsigned widest_simd = 32;
  std::string_view why_no_wider;
  ir::Location where_no_wider;
  bool tracks_live_pixels = false;
  // The MemoryKind bits of the reads by which an invocation may learn of another's release.
  uint8_t synchronising_reads = 0;
};

// Each fills in its stage's part of the plan.
void plan_vertex(StagePlan& plan);
void plan_tess_control(StagePlan& plan);
void plan_tess_evaluation(StagePlan& plan);
void plan_geometry(StagePlan& plan);
void plan_fragment(StagePlan& plan);
void plan_compute(StagePlan& plan);

Surface::Kind surface_kind_of(const ir::Resource& resource);
gen::Barycentric barycentric_of(const ir::Varying& input);
inline bool is_centroid(gen::Barycentric mode) {
  return mode == gen::Barycentric::perspective_centroid ||
         mode == gen::Barycentric::linear_centroid;
}
// After lowering, only a target with a setup kernel still loads it.
inline bool is_inverse_w(Inst inst) {
  return inst.is(Op::load_system) &&
         inst.index() == static_cast<uint32_t>(ir::SystemValue::frag_coord) && inst.detail() == 3;
}
// Of any stage that can come last before the rasteriser. Returns the slots in a vertex.
unsigned plan_vertex_outputs(StagePlan& plan);

}  // namespace genslc::backend

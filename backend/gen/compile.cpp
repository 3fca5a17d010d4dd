#include "backend/gen/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/finish.h"
#include "backend/gen/legalise.h"
#include "backend/gen/lower/bit_operations.h"
#include "backend/gen/pair_moves.h"
#include "backend/gen/select/selection.h"
#include "backend/gen/setup_kernel.h"
#include "backend/gen/support.h"
#include "isa/gen/checker.h"
#include "isa/gen/footprint.h"
#include "isa/gen/timing.h"

namespace genslc::backend {
namespace {

unsigned registers_written(const gen::Listing& listing) {
  unsigned end = 0;
  for (const gen::Instruction& in : listing.instructions) {
    if (in.dst.is_grf()) end = std::max(end, gen::destination_footprint(in).end_register());
  }
  return end;
}

// Builds the kernels of one stage, and the launch state that they share.
class StageCompiler {
 public:
  StageCompiler(ir::Shader& shader, const Options& options)
      : options_(options), target_(*options.target), plan_(shader, options) {}

  CompiledStage run() {
    if (gen::writes_urb(plan_.state.stage)) add_kernel(8, true);
    if (plan_.state.stage == gen::Stage::fragment) add_fragment_kernels();
    if (plan_.state.stage == gen::Stage::fragment && target_.has(isa::Feature::setup_kernel))
      add_setup_kernel();
    if (plan_.state.stage == gen::Stage::compute) add_compute_kernel();
    if (is_analysing()) {
      analysis_.files = plan_.shader.files;
      options_.analyses->push_back(std::move(analysis_));
    }
    stage_.layout = std::move(plan_.layout);
    return std::move(stage_);
  }

 private:
  bool is_analysing() const { return options_.analyses != nullptr; }

  void drop(unsigned simd, std::string_view reason, RegisterPeak demand = {}) {
    if (is_analysing()) analysis_.dropped.push_back({simd, std::string(reason), std::move(demand)});
  }

  // The hardware picks among the widths for each group of pixels. Only the narrowest may spill.
  void add_fragment_kernels() {
    const unsigned widest = plan_.widest_simd;
    if (options_.simd > widest)
      refuse_width(target_, options_.simd, plan_.why_no_wider, plan_.where_no_wider);
    if (options_.simd != 0 || widest == 8) {
      if (options_.simd == 32 && target_.has(isa::Erratum::lone_simd32)) add_kernel(16, true);
      add_kernel(std::max(options_.simd, 8U), true);
      if (widest == 8) drop(16, plan_.why_no_wider);
      return;
    }
    if (plan_.state.fragment.per_sample || !target_.has(isa::Feature::several_pixel_kernels)) {
      if (!add_kernel(16, false)) add_kernel(8, true);
      return drop(32, plan_.state.fragment.per_sample ? "shading each sample allows only one width"
                                                      : plan_.why_no_wider);
    }
    add_kernel(8, true);
    if (has_spilled_) drop(16, "SIMD8 already spills");
    if (has_spilled_ || !add_kernel(16, false)) return drop(32, "SIMD16 does not fit");
    if (widest == 16) return drop(32, plan_.why_no_wider);
    // More channels in a thread help only to hide latency.
    if (!gen::leaves_units_idle(stage_.kernels.back().statistics))
      return drop(32, "SIMD16 threads already keep a unit busy");
    add_kernel(32, false);
  }

  void add_setup_kernel() {
    const gen::LaunchState state = setup_state(target_, stage_.state.fragment);
    stage_.setup = {state, encode(setup_code(target_, stage_.state.fragment, state), state, 8)};
  }

  void add_compute_kernel() {
    const unsigned invocations = plan_.shader.interface.modes.workgroup_invocations();
    const unsigned threads = target_.limits.threads_per_group;
    const unsigned narrowest = std::max(std::bit_ceil((invocations + threads - 1) / threads), 8U);
    if (options_.simd != 0 && options_.simd < narrowest) {
      throw ir::Error::over_limit(fmt::format("a workgroup of {} invocations needs SIMD{} or wider",
                                              invocations, narrowest));
    }
    const unsigned fallback = std::max(options_.simd, narrowest);
    const bool tries_wider = options_.simd == 0 && narrowest == 8 && invocations > 8;
    if (options_.simd == 0 && invocations <= 8) drop(16, "the workgroup fits in one SIMD8 thread");
    if (!tries_wider || !add_kernel(16, false)) add_kernel(fallback, true);
    plan_.layout.per_thread_data = plan_.per_thread_data(stage_.kernels[0].simd);
  }

  bool add_kernel(unsigned simd, bool may_spill) {
    if (gen::payload_layout(target_, plan_.state_for(simd), simd).registers > gen::register_count) {
      if (may_spill)
        throw ir::Error::over_limit(
            fmt::format("the inputs do not fit in the registers of a SIMD{} thread", simd));
      drop(simd, "the inputs alone fill the registers");
      return false;
    }
    Program program = select_instructions(plan_, simd);
    require_stack_room(target_, program);
    const unsigned for_arrays = program.scratch_registers;
    std::optional<Allocation> allocation = allocate(std::move(program), options_, may_spill);
    if (!allocation) {
      drop(simd, "it would spill", demand_at(simd));
      return false;
    }
    if (options_.pair_moves) pair_moves(*allocation, target_);
    legalise(*allocation, target_);
    has_spilled_ = allocation->scratch_registers != for_arrays;
    const gen::LaunchState state_without = stage_.state;
    update_state(simd, allocation->scratch_registers * register_bytes);
    KernelAnalysis analysis{.peak = std::move(allocation->peak)};
    const auto code =
        finish(*allocation, target_, simd, is_analysing() ? &analysis.notes : nullptr);
    allocation.reset();  // Decoding for the checker needs as much memory again.
    try {
      stage_.kernels.push_back(encode(code, stage_.state, simd));
    } catch (const gen::JumpTooFar& error) {
      if (may_spill) throw ir::Error::over_limit(error.what());
      stage_.state = state_without;
      drop(simd, "its jumps would be too long");
      return false;
    }
    if (has_spilled_) analysis.before_spilling = demand_at(simd);
    if (is_analysing()) analysis_.kernels.push_back(std::move(analysis));
    return true;
  }

  RegisterPeak demand_at(unsigned simd) {
    if (!is_analysing()) return {};
    return register_demand(select_instructions(plan_, simd), options_);
  }

  void update_state(unsigned simd, unsigned scratch_bytes) {
    const bool is_compute = plan_.state.stage == gen::Stage::compute;
    const isa::Limits& limits = target_.limits;
    const unsigned most = is_compute ? limits.most_compute_scratch : limits.scratch_bytes;
    require_scratch(target_, is_compute, scratch_bytes);
    gen::LaunchState& state = stage_.state;
    if (stage_.kernels.empty()) state = plan_.state_for(simd);
    state.start_register[gen::width_index(simd)] =
        plan_.state_for(simd).start_register[gen::width_index(simd)];
    state.binding_table_entries = plan_.layout.surfaces.size();
    state.sampler_count = plan_.layout.samplers.size();
    if (scratch_bytes != 0)
      state.scratch_bytes =
          std::max({state.scratch_bytes, std::min(std::bit_ceil(scratch_bytes), most),
                    is_compute ? limits.least_compute_scratch : 1024U});
  }

  // What is checked and measured is read back from the bytes.
  Kernel encode(const std::vector<gen::Instruction>& instructions, const gen::LaunchState& state,
                unsigned simd) const {
    try {
      Kernel kernel{simd, gen::assemble(target_, instructions)};
      const gen::Listing listing = gen::decode(target_, kernel.code);
      const std::vector<gen::Violation> violations = gen::check(target_, listing, state, simd);
      if (!violations.empty()) throw ir::Error::internal(gen::describe(violations[0], listing));
      kernel.statistics = gen::estimate(target_, listing);
      kernel.registers =
          std::max(registers_written(listing), gen::payload_layout(target_, state, simd).registers);
      return kernel;
    } catch (const gen::JumpTooFar&) {
      throw;
    } catch (const gen::EncodingError& error) {
      throw ir::Error::internal(error.what());
    }
  }

  const Options& options_;
  const isa::Target& target_;
  StagePlan plan_;
  CompiledStage stage_;
  StageAnalysis analysis_;
  bool has_spilled_ = false;
};

}  // namespace

ir::Features gen_features(const isa::Target& target) {
  using enum ir::Op;
  ir::Features features;
  for (ir::Op op : {fdiv, fmod, frem, fexp, flog, ftan, fasin, facos, fatan, fatan2, ldexp,
                    frexp_significand, frexp_exponent, isign, imod, ifind_msb}) {
    features.remove(op);
  }
  if (!target.has(isa::Feature::lrp_instruction)) features.remove(flrp);
  if (!target.has(isa::Feature::pow_instruction)) features.remove(fpow);
  if (!target.has(isa::Feature::float64)) features.remove(make_double);
  if (!target.has(isa::Feature::bit_field_instructions)) {
    for (ir::Op op : bit_operations) features.remove(op);
  }
  for (unsigned op = 0; op < ir::op_count && !target.has(isa::Feature::float16); ++op)
    features.remove(static_cast<ir::Op>(op), ir::Type::f16);
  features.has_one_step_ffma = target.has(isa::Feature::mad_instruction);
  features.chooses_perspective_per_varying = !target.has(isa::Feature::setup_kernel);
  for (ir::Type type : {ir::Type::f16, ir::Type::f64}) {
    for (ir::Op op : {flrp, fsign, frcp, frsq, fsqrt, fexp2, flog2, fpow, fsin, fcos, ddx_coarse,
                      ddy_coarse, ddx_fine, ddy_fine, reduce, inclusive_scan, exclusive_scan})
      features.remove(op, type);
  }
  // Three-source instructions need halves packed, and ours keep a dword each.
  features.remove(ffma, ir::Type::f16);
  for (ir::Op op : {ffloor, fceil, ftrunc, fround_even, ffract}) features.remove(op, ir::Type::f64);
  return features;
}

CompiledStage compile_gen(ir::Shader shader, const Options& options) {
  CompiledStage stage = StageCompiler(shader, options).run();
  stage.interface = std::move(shader.interface);
  return stage;
}

}  // namespace genslc::backend

#include "backend/gen/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/fit_registers.h"
#include "backend/gen/lower/bit_operations.h"
#include "backend/gen/machine_passes.h"
#include "backend/gen/plan/choose_layout.h"
#include "backend/gen/select/select.h"
#include "backend/gen/setup/setup_kernel.h"
#include "backend/gen/support/requirements.h"
#include "isa/gen/checker.h"
#include "isa/gen/footprint.h"
#include "isa/gen/timing.h"

namespace genslc::backend {
namespace {

unsigned registers_written(const gen::Listing& listing, const isa::RegisterFile& file) {
  unsigned end = 0;
  for (const gen::Instruction& in : listing.instructions) {
    if (in.dst.is_grf()) end = std::max(end, gen::destination_footprint(file, in).end);
  }
  return file.registers_for(end);
}

// The immediate is the last dword of an instruction that is not compacted.
Relocation relocation_at(const gen::Listing& listing, uint32_t position) {
  const auto immediate = static_cast<uint32_t>(listing.instructions[position].src[0].value);
  if (immediate - relocation_marker >= ir::relocation_ids)
    throw ir::Error::internal("a relocation has lost its immediate");
  return {immediate - relocation_marker, listing.offsets[position + 1] - 4};
}

// The driver copies the literals as it does any other table of constants.
BindingLayout stored_form(const StageLayout& layout, ir::Interface& interface) {
  BindingLayout stored{layout.surfaces, layout.samplers, layout.push_ranges, layout.attributes};
  stored.first_varying_slot = layout.varyings.first;
  if (layout.literals.size == 0) return stored;
  ir::Resource pool{.name = "literals",
                    .kind = ir::ResourceKind::constant_data,
                    .size = layout.literals.size,
                    .initial_data = layout.literals.values};
  pool.initial_data.resize(pool.size / 4);
  stored.push_ranges.insert(stored.push_ranges.begin(),
                            {static_cast<uint32_t>(interface.resources.size()), 0, 0, pool.size});
  interface.resources.push_back(std::move(pool));
  return stored;
}

// Builds the kernels of one stage, and the launch state that they share.
class StageCompiler {
 public:
  StageCompiler(const StagePlan& plan, StageAnalysis* analysis)
      : plan_(plan),
        options_(plan.options),
        target_(*options_.target),
        narrowest_(target_.registers.narrowest_simd()),
        analysis_(analysis) {}

  CompiledStage run() {
    if (gen::writes_urb(plan_.state.stage)) add_kernel(narrowest_, true);
    if (plan_.state.stage == gen::Stage::fragment) add_fragment_kernels();
    if (plan_.state.stage == gen::Stage::fragment && target_.has(isa::Feature::setup_kernel))
      add_setup_kernel();
    if (plan_.state.stage == gen::Stage::compute) add_compute_kernel();
    return std::move(stage_);
  }

 private:
  // Notes why a width is not built.
  void drop(unsigned simd, std::string_view reason, RegisterPeak demand = {}) {
    if (analysis_ != nullptr)
      analysis_->dropped.push_back({simd, std::string(reason), std::move(demand)});
  }

  // The hardware picks among the widths for each group of pixels. Only the narrowest may spill.
  void add_fragment_kernels() {
    const unsigned widest = plan_.widest_simd;
    const unsigned wider = 2 * narrowest_;
    if (options_.simd > widest)
      refuse_width(target_, options_.simd, plan_.why_no_wider, plan_.where_no_wider);
    if (options_.simd != 0 || widest == narrowest_) {
      if (options_.simd == 32 && target_.has(isa::Erratum::lone_simd32)) add_kernel(16, true);
      add_kernel(std::max(options_.simd, narrowest_), true);
      if (widest == narrowest_) drop(wider, plan_.why_no_wider);
      return;
    }
    if (plan_.state.fragment.per_sample || !target_.has(isa::Feature::several_pixel_kernels)) {
      if (!add_kernel(wider, false)) add_kernel(narrowest_, true);
      return drop(32, plan_.state.fragment.per_sample ? "shading each sample allows only one width"
                                                      : plan_.why_no_wider);
    }
    add_kernel(narrowest_, true);
    if (has_spilled_) drop(wider, fmt::format("SIMD{} already spills", narrowest_));
    const bool has_wider = !has_spilled_ && add_kernel(wider, false);
    if (wider == 32) return;
    if (!has_wider) return drop(32, "SIMD16 does not fit");
    if (widest == wider) return drop(32, plan_.why_no_wider);
    // More lanes in a thread help only to hide latency.
    if (!gen::leaves_units_idle(stage_.kernels.back().statistics))
      return drop(32, "SIMD16 threads already keep a unit busy");
    add_kernel(32, false);
  }

  void add_setup_kernel() {
    const gen::LaunchState state = setup_state(target_, stage_.state.fragment);
    stage_.setup = {state,
                    encode(setup_code(target_, stage_.state.fragment, state), state, narrowest_)};
  }

  void add_compute_kernel() {
    const unsigned invocations = plan_.shader.interface.modes.workgroup_invocations();
    const uint32_t fewer = plan_.shader.layout ? plan_.shader.layout->most_threads : 0;
    const unsigned threads = std::min(target_.limits.threads_per_group, fewer != 0 ? fewer : ~0U);
    const unsigned least =
        std::max(std::bit_ceil((invocations + threads - 1) / threads), narrowest_);
    if (least > (options_.simd != 0 ? options_.simd : plan_.widest_simd)) {
      throw ir::Error::over_limit(
          fmt::format("a workgroup of {} invocations needs SIMD{} or wider", invocations, least));
    }
    const bool tries_wider = options_.simd == 0 && least == narrowest_ && invocations > narrowest_;
    if (options_.simd == 0 && invocations <= narrowest_)
      drop(2 * narrowest_, fmt::format("the workgroup fits in one SIMD{} thread", narrowest_));
    if (!tries_wider || !add_kernel(2 * narrowest_, false))
      add_kernel(std::max(options_.simd, least), true);
  }

  // Returns whether the kernel was built. One that may spill is always built, or else refused.
  bool add_kernel(unsigned simd, bool may_spill) {
    const gen::LaunchState own_state = plan_.state_for(simd);
    if (gen::payload_layout(target_, own_state, simd).registers > target_.registers.count) {
      if (may_spill)
        throw ir::Error::over_limit(
            fmt::format("the inputs do not fit in the registers of a SIMD{} thread", simd));
      drop(simd, "the inputs alone fill the registers");
      return false;
    }
    KernelAnalysis analysis;
    std::optional<Program> program = allocated_program(simd, may_spill, analysis);
    if (!program) return false;
    run_phase(Phase::finish, *program, options_);

    const gen::LaunchState state = state_with(own_state, simd, program->scratch_bytes);
    std::vector<gen::Instruction> code;
    code.reserve(program->code.size());
    std::vector<uint32_t> relocated;
    for (const Instr& instr : program->code) {
      if (instr.role == Role::relocation) relocated.push_back(code.size());
      code.push_back(instr.hw);
      if (analysis_ != nullptr) analysis.notes.push_back({instr.location, instr.live_registers});
    }
    program.reset();  // Decoding for the checker needs as much memory again.
    try {
      stage_.kernels.push_back(encode(code, state, simd, relocated));
    } catch (const gen::JumpTooFar& error) {
      if (may_spill) throw ir::Error::over_limit(error.what());
      drop(simd, "its jumps would be too long");
      return false;
    }
    stage_.state = state;
    if (analysis_ != nullptr) analysis_->kernels.push_back(std::move(analysis));
    return true;
  }

  std::optional<Program> allocated_program(unsigned simd, bool may_spill,
                                           KernelAnalysis& analysis) {
    Program selected = select_instructions(plan_, simd);
    report_pass("select", selected, options_);
    run_phase(Phase::prepare, selected, options_);
    std::optional<Program> program = fit_registers(selected, options_, may_spill);
    if (program) has_spilled_ = program->scratch_bytes != selected.scratch_bytes;
    if (analysis_ == nullptr) return program;
    if (!program) drop(simd, "it would spill", register_demand(selected, options_));
    if (program) analysis.peak = note_register_use(*program);
    if (program && has_spilled_) analysis.before_spilling = register_demand(selected, options_);
    return program;
  }

  // The stage's launch state, once it has this kernel too.
  gen::LaunchState state_with(const gen::LaunchState& own_state, unsigned simd,
                              unsigned scratch_bytes) const {
    const bool is_compute = plan_.state.stage == gen::Stage::compute;
    const isa::Limits& limits = target_.limits;
    const unsigned most = is_compute ? limits.most_compute_scratch : limits.scratch_bytes;
    require_scratch(target_, is_compute, scratch_bytes);
    gen::LaunchState state = stage_.kernels.empty() ? own_state : stage_.state;
    state.start_register[gen::width_index(simd)] = own_state.start_register[gen::width_index(simd)];
    if (scratch_bytes != 0)
      state.scratch_bytes =
          std::max({state.scratch_bytes, std::min(std::bit_ceil(scratch_bytes), most),
                    is_compute ? limits.least_compute_scratch : 1024U});
    return state;
  }

  // The checker and the cost model read the bytes, so they see what the hardware will.
  Kernel encode(const std::vector<gen::Instruction>& instructions, const gen::LaunchState& state,
                unsigned simd, std::span<const uint32_t> relocated = {}) const {
    try {
      Kernel kernel{simd, gen::assemble(target_, instructions)};
      const gen::Listing listing = gen::decode(target_, kernel.code);
      const std::vector<gen::Violation> violations = gen::check(target_, listing, state, simd);
      if (!violations.empty()) throw ir::Error::internal(gen::describe(violations[0], listing));
      for (const uint32_t position : relocated)
        kernel.relocations.push_back(relocation_at(listing, position));
      kernel.statistics = gen::estimate(target_, listing);
      kernel.registers = std::max(registers_written(listing, target_.registers),
                                  gen::payload_layout(target_, state, simd).registers);
      return kernel;
    } catch (const gen::JumpTooFar&) {
      throw;
    } catch (const gen::EncodingError& error) {
      throw ir::Error::internal(error.what());
    }
  }

  const StagePlan& plan_;
  const Options& options_;
  const isa::Target& target_;
  const unsigned narrowest_;
  StageAnalysis* analysis_;
  CompiledStage stage_;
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
  if (!target.has(isa::Feature::float16_mad)) features.remove(ffma, ir::Type::f16);
  if (!target.has(isa::Feature::dp4a_instruction)) {
    for (ir::Op op : {sdot4, udot4, sudot4, sdot4_sat, udot4_sat, sudot4_sat}) features.remove(op);
  }
  for (ir::Op op : {ffloor, fceil, ftrunc, fround_even, ffract}) features.remove(op, ir::Type::f64);
  return features;
}

CompiledStage compile_gen(ir::Shader shader, const Options& options, StageAnalysis* analysis) {
  const ShaderFacts facts(shader, *options.target);
  if (options.layout != nullptr) check_layout(*options.layout, shader.interface, *options.target);
  const StageLayout layout =
      options.layout != nullptr ? *options.layout : choose_layout(facts, options);
  const StagePlan plan(facts, options, layout);
  CompiledStage stage = StageCompiler(plan, analysis).run();
  stage.layout = stored_form(layout, shader.interface);
  stage.layout.captures = captures_of(shader.interface, plan.urb);
  if (shader.stage() == ir::Stage::compute)
    stage.layout.per_thread_data = plan.per_thread_data(stage.kernels[0].simd);
  stage.interface = std::move(shader.interface);
  if (analysis != nullptr) analysis->files = std::move(shader.files);
  return stage;
}

}  // namespace genslc::backend

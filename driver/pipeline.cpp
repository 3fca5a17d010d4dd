#include "driver/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "backend/gen/compile.h"
#include "backend/gen/layout/table_demand.h"
#include "backend/gen/layout/urb_layout.h"
#include "backend/gen/lower/passes.h"
#include "backend/gen/support/requirements.h"
#include "backend/i915/compile.h"
#include "backend/i915/lower/passes.h"
#include "ir/fields.h"
#include "ir/validate.h"
#include "passes/algebraic/rule.h"
#include "passes/link/varyings.h"
#include "passes/passes.h"

namespace genslc::driver {
namespace {

using namespace passes;

// Each round of unrolling takes one level of nested loops.
constexpr unsigned most_rounds = 5;

struct Pass {
  using Plain = bool (*)(Shader&, const Context&);
  using ForTarget = bool (*)(Shader&, const Context&, const isa::Target&);

  std::string_view name;
  std::variant<Plain, ForTarget> function;
  bool is_optional = true;

  bool run(Shader& shader, const Context& context, const isa::Target& target) const {
    const Plain* plain = std::get_if<Plain>(&function);
    return plain != nullptr ? (*plain)(shader, context)
                            : std::get<ForTarget>(function)(shader, context, target);
  }
};

// clang-format off
constexpr Pass to_scalars[] = {
    {"derive-ids",     derive_invocation_ids, false},
    {"mark-exact",     mark_exact,     false},
    {"gather-exits",   gather_exits,   false},
    {"construct-ssa",  construct_ssa,  false},
    {"scalarise",      scalarise,      false},
};

// Repeated while any of them finds work.
constexpr Pass control_flow[] = {
    {"dissolve-blocks", dissolve_blocks},
    {"convert-ifs",     convert_ifs},
    {"merge-ifs",       merge_ifs},
    {"unroll-loops",    unroll_loops},
    {"promote-locals",  promote_locals},
};

constexpr Pass before_linking[] = {
    {"lower-locals", lower_locals, false},
};

constexpr Pass to_gen[] = {
    {"mask-terminated",       backend::mask_terminated,       false},
    {"lower-atomics",         backend::lower_atomics,         false},
    {"merge-memory",          merge_small_accesses},
    {"lower-types",           lower_types,                    false},
    {"soften-doubles",        soften_doubles,                 false},
    {"lower-functions",       lower_functions,                false},
    {"lower-resource-arrays", backend::lower_resource_arrays, false},
    {"lower-for-gen",         backend::lower_for_gen,         false},
    {"address-heap",          backend::address_heap,          false},
    {"forward-memory",        forward_memory},
    {"merge-memory",          merge_memory},
    {"group-addresses",       backend::group_addresses,       false},
    {"imul32x16",             backend::narrow_multiplies},
    {"rotate-loops",          rotate_loops},
    {"flatten-exits",         flatten_exits,                  false},
    {"lower-terminate",       backend::lower_terminate,       false},
    {"fuse-multiply-add",     fuse_multiply_add},
    {"move-code",             move_code},
};

// Before all others, for i915's fragment stage.
constexpr Pass prepare_for_i915[] = {
    {"index-uniforms", backend::i915::index_uniforms, false},
};

constexpr Pass to_i915[] = {
    {"flatten",         backend::i915::flatten,         false},
    {"lower-functions", lower_functions,                false},
    {"gather-uniforms", backend::i915::gather_uniforms},
};
// clang-format on

constexpr std::string_view scheduler_name = "schedule";
constexpr std::string_view pairing_name = "pair-moves";
constexpr std::string_view hoisting_name = "hoist-uniforms";

bool is_i915(const PipelineOptions& options) { return options.target->family == isa::Family::i915; }

ir::Features features_of(const PipelineOptions& options) {
  return is_i915(options) ? backend::i915::features() : backend::gen_features(*options.target);
}

class Pipeline {
 public:
  explicit Pipeline(const PipelineOptions& options)
      : options_(options),
        context_{features_of(options), options.optimise, 0, options.rule_observer} {
    for (unsigned number = 0; const RuleGroup* group : rule_groups()) {
      if (!is_enabled(group->name)) context_.disabled_groups |= 1U << number;
      ++number;
    }
  }

  void optimise(Shader& shader, bool feeds_rasteriser) const {
    report("import", shader);
    if (is_i915(options_) && shader.stage() == Stage::fragment) run(prepare_for_i915, shader);
    if (!shader.layout) apply_key(shader, feeds_rasteriser);
    run(to_scalars, shader);
    for (unsigned round = 0; round < most_rounds && run(control_flow, shader); ++round) {
    }
    run(before_linking, shader);
  }

  void link(Shader& producer, Shader& consumer, size_t consumer_index) const {
    for (const auto& [input, location] :
         link_varyings(producer, consumer, context_for(consumer), options_.key.two_sided_color)) {
      if (options_.on_unwritten_input) options_.on_unwritten_input(consumer_index, input, location);
    }
    report("link", producer);
    report("link", consumer);
  }

  // The tables are tried first, so that a driver needs a heap only for a shader that needs one.
  backend::CompiledStage generate(Shader shader, bool reserves_clip_slots) const {
    using backend::TableFit;
    const TableFit fit = options_.layouts.contains(shader.stage())
                             ? TableFit::fits
                             : backend::table_fit(shader, options_.key, *options_.target);
    if (fit == TableFit::may_fit) {
      try {
        return lower_and_compile(shader, reserves_clip_slots);
      } catch (const backend::TableFull&) {
        if (options_.analyses != nullptr) options_.analyses->pop_back();
      }
    }
    if (fit != TableFit::fits) backend::move_to_heap(shader, options_.key, *options_.target);
    return lower_and_compile(std::move(shader), reserves_clip_slots);
  }

  backend::CompiledStage lower_and_compile(Shader shader, bool reserves_clip_slots) const {
    const isa::Target& target = *options_.target;
    backend::require_modes(target, shader);
    backend::require_subgroup_size(target, shader, options_.simd);
    backend::Options options{
        .target = &target,
        .key = options_.key,
        .first_varying_slot = backend::default_first_varying_slot(target, reserves_clip_slots),
        .schedule = is_enabled(scheduler_name),
        .pair_moves = is_enabled(pairing_name),
        .simd = options_.simd,
        .register_limit = options_.register_limit,
        .validate = options_.validate,
        .after_pass = machine_pass_printer(shader.stage())};
    backend::StageLayout fixed;
    if (shader.layout) {
      options.layout = &(fixed = backend::fixed_layout_of(shader));
      options.first_varying_slot = 0;
    } else if (const auto given = options_.layouts.find(shader.stage());
               given != options_.layouts.end()) {
      options.layout = &given->second;
      options.first_varying_slot = options.layout->varyings.first;
      backend::move_varyings(shader.interface, target, options.layout->varyings);
    }
    if (backend::lower_urb_access(shader, context_for(shader), target, options_.key,
                                  options.first_varying_slot))
      report("lower-urb-access", shader);
    run(to_gen, shader);
    return backend::compile_gen(
        std::move(shader), options,
        options_.analyses != nullptr ? &options_.analyses->emplace_back() : nullptr);
  }

  backend::i915::CompiledProgram generate_i915(Shader fragment) const {
    if (options_.simd != 0)
      backend::refuse_width(*options_.target, options_.simd, "its programs have no width");
    backend::require_modes(*options_.target, fragment);
    run(to_i915, fragment);
    return backend::i915::compile(fragment, {is_enabled(hoisting_name), options_.optimise,
                                             machine_pass_printer(fragment.stage())});
  }

 private:
  void apply_key(Shader& shader, bool feeds_rasteriser) const {
    const backend::PipelineKey& key = options_.key;
    apply_pipeline_state(
        shader, context_for(shader),
        {key.flat_shade, key.clamp_color && feeds_rasteriser, key.sample_shading, key.view_mask,
         key.alpha_to_coverage, key.coarse_pixels, key.base_workgroup});
    emulate_state(shader, context_for(shader), key.emulated);
  }

  Context context_for(const Shader& shader) const {
    Context context = context_;
    // The CPU runs i915's vertex stage, and it can do everything.
    if (is_i915(options_) && shader.stage() != Stage::fragment) context.features = {};
    return context;
  }

  std::function<void(std::string_view, std::string_view)> machine_pass_printer(Stage stage) const {
    if (!options_.after_machine_pass) return {};
    return std::bind_front(options_.after_machine_pass, stage);
  }

  bool is_enabled(std::string_view name) const {
    return options_.optimise && std::ranges::count(options_.disabled, name) == 0;
  }

  bool run(std::span<const Pass> list, Shader& shader) const {
    bool found_work = false;
    for (const Pass& pass : list) {
      if (pass.is_optional && !is_enabled(pass.name)) continue;
      if (!pass.run(shader, context_for(shader), *options_.target)) continue;
      found_work = true;
      report(pass.name, shader);
    }
    return found_work;
  }

  void report(std::string_view pass, const Shader& shader) const {
    if (options_.after_pass) options_.after_pass(pass, shader);
    if (options_.validate) ir::validate(shader);
  }

  const PipelineOptions& options_;
  Context context_;
};

bool has_clip_distances(const Shader& shader) {
  return std::ranges::any_of(shader.interface.inputs, &ir::Varying::is_distance) ||
         std::ranges::any_of(shader.interface.outputs, &ir::Varying::is_distance);
}

bool is_graphics(const Shader& shader) { return shader.stage() != ir::Stage::compute; }

void require_i915_stage(const Shader& shader, bool is_last) {
  if (shader.stage() != Stage::vertex && shader.stage() != Stage::fragment)
    throw Error::unsupported(fmt::format("{} shaders on i915", ir::name_of(shader.stage())));
  if (is_last && shader.stage() == Stage::vertex)
    throw Error::unsupported("a vertex shader alone on i915, which has no vertex hardware");
}

// The driver has applied its state to the IR, so the layout has all that is left of a key.
Object compile_with_fixed_layout(Shader shader, PipelineOptions options) {
  const ir::FixedLayout& layout = shader.layout.value();
  if (options.key != backend::PipelineKey{})
    throw Error::invalid("a shader with a fixed layout takes no pipeline state or bindings");
  backend::check_fixed_layout(shader, *options.target);
  options.key.color_targets = std::min<uint32_t>(layout.color_targets, UINT8_MAX);
  options.key.alpha_to_coverage = layout.shares_first_alpha;
  if (shader.stage() == Stage::tess_control)
    options.key.patch_vertices = shader.interface.modes.input_vertices;
  if (layout.simd != 0) options.simd = layout.simd;

  const Pipeline pipeline(options);
  pipeline.optimise(shader, false);
  place_as_numbered(shader.interface);
  Object object{options.target};
  object.stages.push_back(pipeline.generate(std::move(shader), false));
  return object;
}

}  // namespace

std::vector<std::string_view> optimisation_names() {
  std::vector<std::string_view> names;
  for (const RuleGroup* group : rule_groups()) {
    if (group->tiers != lowering && std::ranges::count(names, group->name) == 0)
      names.push_back(group->name);
  }
  for (std::span<const Pass> list : std::initializer_list<std::span<const Pass>>{
           to_scalars, control_flow, before_linking, to_gen, to_i915}) {
    for (const Pass& pass : list) {
      if (pass.is_optional && std::ranges::count(names, pass.name) == 0) names.push_back(pass.name);
    }
  }
  names.insert(names.end(), {scheduler_name, pairing_name, hoisting_name});
  return names;
}

Object compile_pipeline(std::vector<Shader> shaders, const PipelineOptions& options) {
  const Pipeline pipeline(options);
  size_t current = 0;
  try {
    for (const std::string& name : options.disabled) {
      if (std::ranges::count(optimisation_names(), name) == 0)
        throw Error::invalid(fmt::format("no optimisation is called '{}'", name));
    }
    if (shaders.size() == 1 && shaders[0].layout)
      return compile_with_fixed_layout(std::move(shaders[0]), options);
    for (; current < shaders.size(); ++current) {
      if (is_i915(options)) require_i915_stage(shaders[current], current + 1 == shaders.size());
      const bool is_last = current + 1 == shaders.size();
      pipeline.optimise(shaders[current],
                        is_pre_rasterization(shaders[current].stage()) &&
                            (is_last || shaders[current + 1].stage() == Stage::fragment));
    }

    // From the last stage to the first, so that what one drops is not kept for it by another.
    const auto graphics = static_cast<size_t>(std::ranges::count_if(shaders, is_graphics));
    for (current = graphics; current-- > 1;)
      pipeline.link(shaders[current - 1], shaders[current], current);
    if (graphics != 0 && shaders[0].stage() != Stage::vertex)
      place_inputs_by_location(shaders[0].interface, options.key.has_geometry_stage);
    if (graphics != 0 && shaders[graphics - 1].stage() != Stage::fragment)
      place_outputs_by_location(shaders[graphics - 1].interface);

    Object object{options.target};
    if (is_i915(options) && !shaders.empty()) {
      current = shaders.size() - 1;
      object.i915 = pipeline.generate_i915(std::move(shaders[current]));
      if (current != 0) object.i915->vertex = std::move(shaders[0]);
      return object;
    }
    const bool is_whole = graphics >= 2 && shaders[0].stage() == Stage::vertex &&
                          shaders[graphics - 1].stage() == Stage::fragment;
    const bool reserves_clip_slots = !is_whole || std::ranges::any_of(shaders, has_clip_distances);
    for (current = 0; current < shaders.size(); ++current)
      object.stages.push_back(pipeline.generate(std::move(shaders[current]), reserves_clip_slots));
    return object;
  } catch (const Error& error) {
    throw StageError(error, current);
  }
}

}  // namespace genslc::driver

// The i915 back end's driver. A shader that does not fit the hardware cannot run at all, and
// programs are tiny. So this searches over several ways to compile a shader, and over many more if
// the shader only just misses the limits.

#include "backend/i915/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "backend/i915/color_sample.h"
#include "backend/i915/combine.h"
#include "backend/i915/emit.h"
#include "backend/i915/text.h"
#include "isa/i915/disassembler.h"
#include "isa/i915/encoding.h"
#include "passes/rewriter.h"

namespace genslc::backend::i915 {
namespace {

constexpr uint32_t usual_seeds = 8, most_seeds = 256;
constexpr unsigned near_miss = 10;  // The total by which the limits are exceeded.
constexpr size_t batch_limits[] = {32, 15, 14, 12, 10, 8, 6, 4};

unsigned excess_of(const hw::Usage& usage) {
  unsigned excess = 0;
  for (const auto& [key, label, count] : hw::usage_fields)
    excess += usage.*count - std::min(usage.*count, hw::limits.*count);
  return excess;
}

auto cost_of(const hw::Usage& usage) {
  return std::tuple(excess_of(usage), usage.instructions(), usage.phases, usage.temporaries);
}

hw::SamplerKind sampler_kind(ir::Dimension dimension) {
  if (dimension == ir::Dimension::cube) return hw::SamplerKind::cube;
  return dimension == ir::Dimension::d3 ? hw::SamplerKind::volume : hw::SamplerKind::flat;
}

class Search {
 public:
  Search(const ir::Shader& shader, const Options& options)
      : shader_(shader), options_(options), selection_(select(shader, options.hoists_uniforms)) {
    if (options.after_pass) report("select", selection_.graph);
    combine(selection_.graph);
    if (options.after_pass) report("combine", selection_.graph);
    inputs_ = lay_out_inputs(selection_);
    for (const SamplerUnit unit : selection_.samplers)
      samplers_.push_back(sampler_kind(shader.interface.resources[unit.resource].dimension));
    add_variants(selection_.graph);
    if (passes::contains(shader.code, std::mem_fn(&ir::Inst::exact))) return;
    Graph reassociated = selection_.graph;
    sink_addends(reassociated);
    add_variants(reassociated);
  }

  void run() {
    for (uint32_t seed = 0; seed < (options_.searches ? seeds_wanted() : 1); ++seed) {
      for (const Graph& graph : graphs_) try_packing(graph, seed);
    }
    if (options_.after_pass) report_best();
  }

  const hw::Usage& usage() const { return best_->usage; }

  CompiledProgram finish() const {
    std::vector<uint8_t> packet = hw::encode(best_->program);
    const auto faults = hw::check(hw::decode(packet), hw::PhaseRule::cautious);
    if (!faults.empty()) throw ir::Error::internal(faults[0]);
    return {std::move(packet),   usage(),
            shader_.interface,   vertex_format(inputs_, selection_),
            selection_.samplers, constant_program(shader_, selection_.constants, best_->constants)};
  }

 private:
  // The arguments that the passes were run with.
  struct Choices {
    const Graph* graph;
    uint32_t seed;
    size_t batch_limit;
  };

  struct Candidate {
    Choices choices;
    hw::Program program;
    hw::Usage usage;
    ConstantLayout constants;
  };

  void add_variants(const Graph& graph) {
    for (const bool shares : {true, false}) add_graph(graph, shares);
  }

  void add_graph(Graph graph, bool shares) {
    std::vector<bool> is_in_input;
    for (const Node& node : graph.nodes)
      is_in_input.push_back(inputs_.find_coordinate(node).has_value());
    place_coordinates(graph, is_in_input, shares);
    if (graph.nodes.size() > channels::most_nodes) {
      throw ir::Error::over_limit(fmt::format(
          "the shader does not fit i915: it has {} scalar operations, and there is room for {}",
          graph.nodes.size(), 4 * hw::limits.instructions()));
    }
    if (std::ranges::count(graphs_, graph.nodes, &Graph::nodes) == 0)
      graphs_.push_back(std::move(graph));
  }

  uint32_t seeds_wanted() const {
    if (!best_) return 1;
    const unsigned excess = excess_of(usage());
    return excess != 0 && excess <= near_miss ? most_seeds : usual_seeds;
  }

  void try_packing(const Graph& graph, uint32_t seed) {
    const channels::Packing packing = channels::pack(graph, seed);
    if (best_ && usage().fits() && packing.packs.size() > usage().instructions()) return;
    const ConstantLayout constants(packing.packs);
    for (const size_t batch_limit : batch_limits) {
      const std::vector<Step> steps = schedule(graph, packing.packs, batch_limit);
      const std::vector<Place> places = allocate(graph, packing.bundles, steps);
      hw::Program program = emit(graph, steps, {places, inputs_, constants}, samplers_);
      const Choices choices{&graph, seed, batch_limit};
      if (auto shorter = sample_into_color(program))
        consider(choices, std::move(*shorter), constants);
      if (consider(choices, std::move(program), constants).temporaries <= hw::limits.temporaries)
        return;
    }
  }

  hw::Usage consider(Choices choices, hw::Program program, const ConstantLayout& constants) {
    hw::Usage used = hw::measure(program, hw::PhaseRule::cautious);
    used.inputs = inputs_.registers.size();
    if (!best_ || cost_of(used) < cost_of(usage()))
      best_ = {choices, std::move(program), used, constants};
    return used;
  }

  void report(std::string_view pass, const Graph& graph, const std::string& rest = "") const {
    options_.after_pass(pass, print_constants(selection_.constants) + print_graph(graph) + rest);
  }

  // The search keeps only the best program, so this runs its passes again to show their results.
  void report_best() const {
    const Graph& graph = *best_->choices.graph;
    report("place-coordinates", graph);
    const channels::Packing packing = channels::pack(graph, best_->choices.seed);
    const std::string bundles = print_bundles(graph, packing.bundles);
    report("pack", graph, print_packs(graph, packing.packs) + bundles);
    const std::vector<Step> steps = schedule(graph, packing.packs, best_->choices.batch_limit);
    const std::string scheduled = print_schedule(graph, steps) + bundles;
    report("schedule", graph, scheduled);
    report("allocate", graph,
           scheduled + print_places(graph, allocate(graph, packing.bundles, steps)));
    options_.after_pass("emit", hw::disassemble(best_->program));
  }

  const ir::Shader& shader_;
  const Options& options_;
  Selection selection_;
  InputLayout inputs_;
  std::vector<hw::SamplerKind> samplers_;
  std::vector<Graph> graphs_;
  std::optional<Candidate> best_;
};

}  // namespace

// Integers are floats here, so the rules must not turn integer arithmetic into bit operations.
ir::Features features() {
  using enum ir::Op;
  ir::Features features;
  for (const ir::Op op :
       {fdiv,       fmod,       frem, fexp, flog,    ftan, fasin, facos,     fatan,
        fatan2,     ult,        uge,  umin, umax,    udiv, umod,  imul_high, umul_high,
        imul_32x16, umul_32x16, u2f,  f2u,  bitcast, load, store}) {
    features.remove(op);
  }
  for (const ir::OpInfo& row : ir::op_table) {
    if (has(row.op, ir::manipulates_bits)) features.remove(row.op);
  }
  return features;
}

CompiledProgram compile(const ir::Shader& fragment, const Options& options) {
  Search search(fragment, options);
  search.run();
  if (search.usage().fits()) return search.finish();
  throw ir::Error::over_limit("the shader does not fit i915: " + to_string(search.usage()));
}

}  // namespace genslc::backend::i915

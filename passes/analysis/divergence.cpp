#include "passes/analysis/divergence.h"

#include <algorithm>

#include "passes/analysis/address.h"
#include "passes/analysis/uses.h"

namespace genslc::passes {
namespace {

// A fragment thread shades one primitive, and a compute thread runs part of one workgroup.
bool is_uniform_system_value(SystemValue value) {
  return value == SystemValue::front_facing || value == SystemValue::facing_sign ||
         value == SystemValue::workgroup_id || value == SystemValue::workgroup_count ||
         value == SystemValue::subgroup_size || value == SystemValue::subgroup_id ||
         value == SystemValue::patch_handle || value == SystemValue::patch_thread ||
         value == SystemValue::target_layer || value == SystemValue::relocated ||
         value == SystemValue::pixel_size || value == SystemValue::depth_plane ||
         value == SystemValue::depth_origin;
}

}  // namespace

// The analysis is optimistic and makes one forward pass. Only a loop's param can turn out to be
// divergent after its users have been visited. So inside loops, each uniform node records edges to
// the nodes that would become divergent with it.
Divergence::Divergence(const Shader& shader, Threads threads)
    : shader_(shader), nodes_(shader.code.size()) {
  const Code& code = shader_.code;
  RegionId open = RegionId::none;
  for (Inst inst : code) {
    const uint32_t node = to_index(inst.value());
    if (!inst.type().is_none()) {
      visit_value(inst);
    } else if (begins_region(inst)) {
      open = inst.region();
      regions_.push_back({node});
      nodes_[node].is_divergent = threads == Threads::fused;
      if (inst.is(Op::if_)) propagate(to_index(inst.operands()[0]), node);
      if (inst.is(Op::loop)) ++open_loops_;
    } else if (inst.is(Op::end)) {
      if (code[open].kind == Op::loop) --open_loops_;
      open = code[open].parent;
    } else if (inst.is(Op::exit)) {
      visit_exit(inst, open);
    } else if (inst.is(Op::repeat)) {
      for_each_merge(code, code[open].begin, [&](Inst param) {
        propagate(to_index(inst.operands()[param.detail()]), to_index(param.value()));
      });
    }
  }
}

void Divergence::visit_value(Inst inst) {
  const uint32_t node = to_index(inst.value());
  if (inst.is(Op::result)) {
    propagate(regions_[inst.region()].node, node);
    propagate(regions_[inst.region()].first_column + inst.detail(), node);
    return;
  }
  nodes_[node].is_divergent = is_divergent(inst);
  if (nodes_[node].is_divergent || open_loops_ == 0) return;
  for (Value operand : inst.operands()) add_edge(to_index(operand), node);
}

// An exit makes its target region divergent if only some of the invocations take it. It does not
// make the regions in between divergent, because the invocations that leave never rejoin them.
void Divergence::visit_exit(Inst exit, RegionId innermost) {
  RegionNodes& target = regions_[exit.region()];
  for (RegionId id = innermost; id != exit.region(); id = shader_.code[id].parent) {
    // A loop that becomes divergent further down is divergent at this exit in its next iteration.
    if (shader_.code[id].kind == Op::loop) make_divergent(target.node);
    propagate(regions_[id].node, target.node);
  }
  if (target.first_column == none) {
    target.first_column = nodes_.size();
    nodes_.resize(nodes_.size() + exit.operand_count());
  }
  for (uint32_t column = target.first_column; Value operand : exit.operands())
    propagate(to_index(operand), column++);
}

void Divergence::add_edge(uint32_t from, uint32_t to) {
  edges_.push_back({to, nodes_[from].first_edge});
  nodes_[from].first_edge = edges_.size() - 1;
}

void Divergence::propagate(uint32_t from, uint32_t to) {
  if (nodes_[to].is_divergent) return;
  if (nodes_[from].is_divergent)
    make_divergent(to);
  else if (open_loops_ != 0)
    add_edge(from, to);
}

void Divergence::make_divergent(uint32_t node) {
  const Code& code = shader_.code;
  const auto stays_uniform = [&](uint32_t other) {
    return other < code.size() && is_subgroup(code[Value{other}].op()) &&
           !is_divergent(code[Value{other}]);
  };
  for (pending_.push_back(node); !pending_.empty();) {
    node = pending_.back();
    pending_.pop_back();
    if (nodes_[node].is_divergent || stays_uniform(node)) continue;
    nodes_[node].is_divergent = true;
    for (uint32_t at = nodes_[node].first_edge; at != none; at = edges_[at].next)
      pending_.push_back(edges_[at].to);
  }
}

bool Divergence::is_divergent(Inst inst) const {
  switch (inst.op()) {
    case Op::ballot: return false;
    case Op::shuffle: return !is_uniform(inst.operand(0)) && !is_uniform(inst.operand(1));
    case Op::reduce: return inst.detail() < widest_subgroup;
    case Op::load_system: return !is_uniform_system_value(static_cast<SystemValue>(inst.index()));
    case Op::interpolate_at_offset:
    case Op::interpolate_at_sample:
    case Op::own_input_handle:
    case Op::read_entry: return true;
    // Tessellation stages use these only where a thread runs part of a single patch.
    case Op::load_vertex_input:
    case Op::input_handle:
      return shader_.stage() == Stage::geometry || !is_uniform(inst.operand(0));
    case Op::load_input:
      return shader_.stage() != Stage::fragment ||
             shader_.interface.inputs[inst.index()].interpolation != Interpolation::flat;
    default:
      // The sampler returns a texel for every lane, and not every instruction accepts a scalar
      // double.
      if (inst.has(convergent) || is_texture(inst.op()) || inst.type() == Type::f64) return true;
      if (inst.operand_count() != 0 && inst.operand(0).type() == Type::f64) return true;
      if (is_one_of(inst.op(), Op::load_constant, Op::load)) {
        const ResourceKind kind = shader_.resource(inst).kind;
        if (is_bytewise(inst) || kind == ResourceKind::scratch ||
            kind == ResourceKind::device_memory)
          return true;
      }
      if (!inst.has(pure) && !inst.is(Op::param) && !inst.is(Op::load)) return true;
      return std::ranges::any_of(inst.operands(),
                                 [&](Value operand) { return !is_uniform(operand); });
  }
}

}  // namespace genslc::passes

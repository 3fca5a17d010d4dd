#include "passes/analysis/divergence.h"

#include <algorithm>

#include "passes/analysis/address.h"
#include "passes/analysis/uses.h"

namespace genslc::passes {
namespace {

// A fragment thread holds one primitive, and a compute thread part of one workgroup.
bool is_uniform_system_value(SystemValue value) {
  return value == SystemValue::front_facing || value == SystemValue::facing_sign ||
         value == SystemValue::workgroup_id || value == SystemValue::workgroup_count ||
         value == SystemValue::subgroup_size || value == SystemValue::subgroup_id ||
         value == SystemValue::patch_handle || value == SystemValue::patch_thread;
}

}  // namespace

// Everything starts as uniform; another sweep is needed only when a loop's param turns out not to
// be.
Divergence::Divergence(const Shader& shader, Threads threads)
    : shader_(shader),
      divergent_(shader.code.size()),
      splits_(shader.code.region_count(), threads == Threads::fused),
      divergent_columns_(shader.code.region_count()) {
  while (sweep()) {
  }
}

bool Divergence::sweep() {
  const Code& code = shader_.code;
  bool changed = false;
  RegionId open = RegionId::none;
  for (Inst inst : code) {
    if (!inst.type().is_none()) {
      divergent_[inst] = divergent_[inst] || is_divergent(inst);
    } else if (begins_region(inst)) {
      open = inst.region();
      if (inst.is(Op::if_) && divergent_[inst.operand(0)]) splits_[open] = true;
    } else if (inst.is(Op::end)) {
      open = code[open].parent;
    } else if (inst.is(Op::exit)) {
      visit_exit(inst, open);
    } else if (inst.is(Op::repeat)) {
      for_each_merge(code, code[open].begin, [&](Inst param) {
        if (divergent_[param] || !divergent_[inst.operand(param.detail())]) return;
        divergent_[param] = changed = true;
      });
    }
  }
  return changed;
}

// An exit splits its region if only some of the invocations take it. Those that it takes out of
// the regions in between never rejoin them, and so do not split those.
void Divergence::visit_exit(Inst exit, RegionId innermost) {
  const RegionId target = exit.region();
  for (RegionId region = innermost; region != target; region = shader_.code[region].parent) {
    // A loop that splits only further on still does so before this exit's next turn.
    const bool may_split_later = shader_.code[region].kind == Op::loop;
    if (splits_[region] || may_split_later) splits_[target] = true;
  }
  std::vector<bool>& columns = divergent_columns_[target];
  columns.resize(exit.operand_count());
  for (unsigned i = 0; i < columns.size(); ++i)
    columns[i] = columns[i] || divergent_[exit.operand(i)];
}

bool Divergence::is_divergent(Inst inst) const {
  switch (inst.op()) {
    case Op::result:
      return splits_[inst.region()] || divergent_columns_[inst.region()][inst.detail()];
    case Op::ballot: return false;
    case Op::shuffle: return divergent_[inst.operand(0)] && divergent_[inst.operand(1)];
    case Op::reduce: return inst.detail() < widest_subgroup;
    case Op::load_system: return !is_uniform_system_value(static_cast<SystemValue>(inst.index()));
    case Op::interpolate_at_offset:
    case Op::interpolate_at_sample:
    case Op::own_input_handle:
    case Op::read_entry: return true;
    // Tessellation has these only where a thread holds part of one patch.
    case Op::load_vertex_input:
    case Op::input_handle: return shader_.stage() == Stage::geometry || divergent_[inst.operand(0)];
    case Op::load_input:
      return shader_.stage() != Stage::fragment ||
             shader_.interface.inputs[inst.index()].interpolation != Interpolation::flat;
    default:
      // Texels come back in every channel, and not all instructions take a lone double.
      if (inst.has(convergent) || is_texture(inst.op()) || inst.type() == Type::f64) return true;
      if (inst.operand_count() != 0 && inst.operand(0).type() == Type::f64) return true;
      if (is_between(inst.op(), Op::load_constant, Op::load)) {
        const ResourceKind kind = shader_.resource(inst).kind;
        if (is_bytewise(inst) || kind == ResourceKind::scratch ||
            kind == ResourceKind::device_memory)
          return true;
      }
      if (!inst.has(pure) && !inst.is(Op::param) && !inst.is(Op::load)) return true;
      return std::ranges::any_of(inst.operands(),
                                 [&](Value operand) { return divergent_[operand]; });
  }
}

}  // namespace genslc::passes

// NIR's tree of ifs and loops becomes regions, and its phis become their params and results.

#include <fmt/core.h>

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

constexpr std::array intrinsic_importers = {
    import_memory_access, import_varying,      import_local_access,      import_fragment_operation,
    import_system_value,  import_image_access, import_subgroup_operation};

nir_block* block_after(nir_cf_node& node) { return nir_cf_node_as_block(nir_cf_node_next(&node)); }

// Whether control can reach the end of the list.
bool falls_through(exec_list& list) {
  foreach_list_typed(nir_cf_node, node, node, &list) {
    if (node->type == nir_cf_node_block) {
      if (nir_block_ends_in_jump(nir_cf_node_as_block(node))) return false;
    } else if (node->type == nir_cf_node_loop) {
      if (block_after(*node)->predecessors->entries == 0) return false;
    } else if (nir_if* branch = nir_cf_node_as_if(node);
               !falls_through(branch->then_list) && !falls_through(branch->else_list)) {
      return false;
    }
  }
  return true;
}

class Walker {
 public:
  explicit Walker(Importer& importer) : in_(importer), b_(importer.b) {}

  void import_list(exec_list& list) {
    foreach_list_typed(nir_cf_node, node, node, &list) {
      if (!b_.reachable()) return;
      if (node->type == nir_cf_node_block) import_block(*nir_cf_node_as_block(node));
      if (node->type == nir_cf_node_if) import_if(*nir_cf_node_as_if(node));
      if (node->type == nir_cf_node_loop) import_loop(*nir_cf_node_as_loop(node));
    }
  }

 private:
  struct Loop {
    ir::RegionId loop, body;
  };

  // What the phis of `to` receive from `from`.
  std::vector<Value> carried(nir_block* from, nir_block* to) {
    std::vector<Value> values;
    if (!b_.reachable()) return values;
    nir_foreach_phi(phi, to) {
      const nir_src& source = nir_phi_get_src_from_block(phi, from)->src;
      for (unsigned i = 0; i < phi->def.num_components; ++i)
        values.push_back(in_.get(source, in_.natural_type(phi->def), i));
    }
    return values;
  }

  void define_phis(nir_block* block, std::span<const Value> values) {
    if (!b_.reachable()) return;
    nir_foreach_phi(phi, block) {
      in_.define(phi->def, values.first(phi->def.num_components));
      values = values.subspan(phi->def.num_components);
    }
  }

  // If one arm always jumps, later code may use the values of the other. That arm therefore goes
  // after the region.
  void import_if(nir_if& branch) {
    const Value condition = in_.get(branch.condition, Type::boolean);
    nir_block* after = block_after(branch.cf_node);
    const std::array arms = {&branch.then_list, &branch.else_list};
    const std::array ends = {nir_if_last_then_block(&branch), nir_if_last_else_block(&branch)};
    for (unsigned jumping = 0; jumping < 2; ++jumping) {
      if (falls_through(*arms[jumping])) continue;
      b_.begin_if(jumping == 0 ? condition : b_.inot(condition));
      import_list(*arms[jumping]);
      b_.end();
      import_list(*arms[1 - jumping]);
      return define_phis(after, carried(ends[1 - jumping], after));
    }
    const ir::RegionId region = b_.begin_if(condition);
    for (unsigned arm = 0; arm < 2; ++arm) {
      if (arm == 1) b_.begin_else();
      import_list(*arms[arm]);
      b_.exit(region, carried(ends[arm], after));
    }
    define_phis(after, b_.end());
  }

  // A `continue` leaves a block around the body.
  void import_loop(nir_loop& loop) {
    if (nir_loop_has_continue_construct(&loop)) refuse("a loop with a continue construct");
    nir_block* header = nir_loop_first_block(&loop);
    std::vector<Value> values =
        carried(nir_cf_node_as_block(nir_cf_node_prev(&loop.cf_node)), header);
    const ir::RegionId region = b_.begin_loop();
    for (Value& value : values) value = b_.param(value);
    define_phis(header, values);

    const ir::RegionId body = b_.begin_block();
    loops_.push_back({region, body});
    import_list(loop.body);
    b_.exit(body, carried(nir_loop_last_block(&loop), header));
    loops_.pop_back();
    b_.repeat(b_.end());
    define_phis(block_after(loop.cf_node), b_.end());
  }

  void import_jump(const nir_jump_instr& jump, nir_block& block) {
    if (jump.type != nir_jump_break && jump.type != nir_jump_continue)
      refuse("a jump that is not a break or a continue");
    b_.exit(jump.type == nir_jump_break ? loops_.back().loop : loops_.back().body,
            carried(&block, block.successors[0]));
  }

  void import_intrinsic(const Intrinsic& intrinsic) {
    for (const auto import : intrinsic_importers) {
      if (import(in_, intrinsic)) return;
    }
    refuse(fmt::format("NIR's intrinsic {}", nir_intrinsic_infos[intrinsic.intrinsic].name));
  }

  void import_block(nir_block& block) {
    nir_foreach_instr(instr, &block) {
      switch (instr->type) {
        case nir_instr_type_alu: import_alu(in_, *nir_instr_as_alu(instr)); break;
        case nir_instr_type_tex: import_texture(in_, *nir_instr_as_tex(instr)); break;
        case nir_instr_type_intrinsic: import_intrinsic(*nir_instr_as_intrinsic(instr)); break;
        case nir_instr_type_jump: import_jump(*nir_instr_as_jump(instr), block); break;
        case nir_instr_type_call: refuse("a call that is not inlined");
        default: break;  // Constants, derefs and phis are read by their users.
      }
    }
  }

  Importer& in_;
  ir::Builder& b_;
  std::vector<Loop> loops_;
};

}  // namespace

void import_body(Importer& in, exec_list& body) { Walker(in).import_list(body); }

}  // namespace genslc::mesa

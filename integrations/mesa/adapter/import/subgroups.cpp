// The subgroup operations that are left after nir_lower_subgroups.

#include "ir/expansions.h"

// Last, for its macros.
#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using ir::SystemValue;

constexpr unsigned vertex_stage_width = 8;

Value ballot(ir::Builder& b, Value condition) { return b.emit(Op::ballot, Type::i32, {condition}); }
Value find_active(ir::Builder& b, Op find) { return b.alu(find, {ballot(b, b.boolean(true))}); }

// gl_SubgroupSize may be more than the lanes of the thread, whose other invocations are inactive.
Value reported_size(Importer& in) {
  const ir::Stage stage = stage_of(in.nir);
  const gl_subgroup_size rule = in.nir.info.subgroup_size;
  if (rule == SUBGROUP_SIZE_API_CONSTANT ||
      (rule == SUBGROUP_SIZE_UNIFORM && stage == ir::Stage::fragment))
    return in.b.i32(ir::widest_subgroup);
  if (is_pre_rasterization(stage)) return in.b.i32(vertex_stage_width);
  const uint32_t required = in.contract.layout.simd;
  return required != 0 ? in.b.i32(required) : in.system(SystemValue::subgroup_size);
}

// The width is a power of two.
Value count_subgroups(Importer& in) {
  ir::Builder& b = in.b;
  const Value width = in.system(SystemValue::subgroup_size);
  const Value rounded_up = b.iadd(width, b.i32(in.contract.modes.workgroup_invocations() - 1));
  return b.ushr(rounded_up, b.alu(Op::find_lsb, {width}));
}

Op combiner_for(nir_op op) {
  switch (op) {
    case nir_op_iadd: return Op::iadd;
    case nir_op_fadd: return Op::fadd;
    case nir_op_imul: return Op::imul;
    case nir_op_fmul: return Op::fmul;
    case nir_op_imin: return Op::imin;
    case nir_op_umin: return Op::umin;
    case nir_op_fmin: return Op::fmin;
    case nir_op_imax: return Op::imax;
    case nir_op_umax: return Op::umax;
    case nir_op_fmax: return Op::fmax;
    case nir_op_iand: return Op::iand;
    case nir_op_ior: return Op::ior;
    case nir_op_ixor: return Op::ixor;
    default: refuse("this subgroup reduction");
  }
}

// Booleans move between lanes as integers.
Value through_integer(ir::Builder& b, Value x, auto&& operation) {
  if (!b.type_of(x).is_bool()) return operation(x);
  return b.ine(operation(b.select(x, b.i32(-1), b.i32(0))), b.i32(0));
}

void shuffle(Importer& in, const Intrinsic& intrinsic, Value lane) {
  in.define_each(intrinsic.def, [&](unsigned i) {
    return through_integer(in.b, in.as_made(intrinsic.src[0], i),
                           [&](Value x) { return in.b.alu(Op::shuffle, {x, lane}); });
  });
}

void scan(Importer& in, const Intrinsic& intrinsic, Op op) {
  const auto combiner = static_cast<nir_op>(nir_intrinsic_reduction_op(&intrinsic));
  const Type type = type_for(nir_op_infos[combiner].output_type, intrinsic.def.bit_size);
  const unsigned cluster = op == Op::reduce ? nir_intrinsic_cluster_size(&intrinsic) : 0;
  const ir::Immediates immediates{static_cast<uint32_t>(combiner_for(combiner)),
                                  std::min(cluster - 1, ir::widest_subgroup - 1) + 1};
  in.define_each(intrinsic.def, [&](unsigned i) {
    return through_integer(in.b, in.get(intrinsic.src[0], type, i), [&](Value x) {
      return in.b.emit(op, in.b.type_of(x), {x}, immediates);
    });
  });
}

}  // namespace

bool import_subgroup_operation(Importer& in, const Intrinsic& intrinsic) {
  ir::Builder& b = in.b;
  const auto give = [&](Value value) { in.define(intrinsic.def, value); };
  const auto condition = [&] { return in.get(intrinsic.src[0], Type::boolean); };
  switch (intrinsic.intrinsic) {
    case nir_intrinsic_load_subgroup_size: give(reported_size(in)); break;
    case nir_intrinsic_load_simd_width_intel: give(in.system(SystemValue::subgroup_size)); break;
    case nir_intrinsic_load_subgroup_id: give(in.system(SystemValue::subgroup_id)); break;
    case nir_intrinsic_load_num_subgroups: give(count_subgroups(in)); break;
    case nir_intrinsic_load_subgroup_invocation:
      give(in.system(SystemValue::subgroup_invocation));
      break;
    case nir_intrinsic_ballot: give(ballot(b, condition())); break;
    case nir_intrinsic_vote_any: give(b.ine(ballot(b, condition()), b.i32(0))); break;
    case nir_intrinsic_vote_all: give(b.ieq(ballot(b, b.inot(condition())), b.i32(0))); break;
    case nir_intrinsic_quad_vote_any: give(any_in_quad(b, condition())); break;
    case nir_intrinsic_quad_vote_all: give(b.inot(any_in_quad(b, b.inot(condition())))); break;
    case nir_intrinsic_first_invocation: give(find_active(b, Op::find_lsb)); break;
    case nir_intrinsic_last_invocation: give(find_active(b, Op::ufind_msb)); break;
    case nir_intrinsic_read_first_invocation:
      shuffle(in, intrinsic, find_active(b, Op::find_lsb));
      break;
    case nir_intrinsic_read_invocation:
    case nir_intrinsic_shuffle: shuffle(in, intrinsic, in.integer(intrinsic.src[1])); break;
    case nir_intrinsic_reduce: scan(in, intrinsic, Op::reduce); break;
    case nir_intrinsic_inclusive_scan: scan(in, intrinsic, Op::inclusive_scan); break;
    case nir_intrinsic_exclusive_scan: scan(in, intrinsic, Op::exclusive_scan); break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::mesa

// The names in the machine IR's text. The printer and the parser both walk these lists, so a field
// that is added here is printed and read back.

#pragma once

#include <span>
#include <string_view>

#include "backend/gen/mir/program.h"
#include "isa/gen/disassembler.h"

namespace genslc::backend::text {

// By the enumerator's value.
using Names = std::span<const std::string_view>;

using gen::type_names;

// clang-format off
inline constexpr std::string_view role_names[] = {
    "", "copy", "mov_indirect", "define", "release", "loop", "halt_target", "mov_relocated"};
inline constexpr std::string_view arf_names[] = {
    "null", "a", "acc", "f", "ce", "", "", "sr", "cr", "n", "ip", "tdr", "tm"};
inline constexpr std::string_view condition_names[] = {
    "", "eq", "ne", "gt", "ge", "lt", "le", "increment", "overflow", "unordered"};
inline constexpr std::string_view predicate_names[] = {
    "none", "normal", "any_v", "all_v", "any2", "all2", "any4", "all4", "any8", "all8", "any16",
    "all16", "any32", "all32", "x", "y", "z", "w"};
inline constexpr std::string_view function_names[] = {
    "", "inv", "log", "exp", "sqrt", "rsq", "sin", "cos", "", "fdiv", "pow",
    "quotient_and_remainder", "quotient", "remainder"};
inline constexpr std::string_view order_names[] = {"none", "reads", "writes"};
inline constexpr std::string_view token_use_names[] = {"none", "takes", "sources", "result"};
inline constexpr std::string_view sync_names[] = {"nop", "", "all_sources", "all_results"};
inline constexpr std::string_view unit_names[] = {
    "null", "math", "sampler", "gateway", "sampler_cache", "render_cache", "urb", "thread_spawner",
    "", "constant_cache", "data_cache", "pixel_interpolator", "data_cache1"};

// In the order of Access.
inline constexpr std::string_view access_names[] = {
    "memory", "fence", "sampler", "urb", "vec4_urb", "urb_allocation", "target", "interpolator",
    "math", "barrier", "thread_end", "target_read"};
inline constexpr std::string_view operation_names[] = {"load", "store", "atomic"};
inline constexpr std::string_view space_names[] = {
    "buffer", "image", "shared", "global", "scratch", "spill"};
inline constexpr std::string_view addressing_names[] = {
    "dwords", "bytes", "block", "aligned_block", "vertices"};
inline constexpr std::string_view atomic_names[] = {
    "", "and", "or", "xor", "exchange", "increment", "decrement", "add", "subtract",
    "reverse_subtract", "imax", "imin", "umax", "umin", "compare_exchange", "predecrement", "",
    "fmax", "fmin", "fcompare_exchange"};
inline constexpr std::string_view sampler_names[] = {
    "sample", "sample_b", "sample_l", "sample_c", "sample_d", "sample_b_c", "sample_l_c", "ld",
    "gather4", "lod", "resinfo", "sampleinfo", "", "", "", "", "gather4_c", "gather4_po",
    "gather4_po_c", "", "sample_d_c", "", "", "", "sample_lz", "sample_c_lz", "ld_lz", "",
    "ld2dms_w", "ld_mcs", "ld2dms"};
inline constexpr std::string_view location_names[] = {
    "shared_offset", "sample", "centroid", "per_lane_offset"};
// clang-format on
static_assert(std::size(access_names) == std::variant_size_v<Access>);

// An option is a field that the text leaves out while it has its default value. `visit(name,
// value)` or `visit(name, value, names)` returns the field's new value; a bit field has no
// reference.
#define GENSLC_OPTION(name, field, ...) field = visit(name, field __VA_OPT__(, ) __VA_ARGS__)

void visit_options(Instr& instr, auto&& visit) {
  gen::Instruction& hw = instr.hw;
  GENSLC_OPTION("partial", instr.partial);
  GENSLC_OPTION("divergent", instr.divergent);
  GENSLC_OPTION("header", instr.header_uses);
  GENSLC_OPTION("split", instr.split_after);
  GENSLC_OPTION("mrf_length", instr.mrf_length);
  GENSLC_OPTION("mrf_moved", instr.mrf_moved);
  GENSLC_OPTION("order", instr.order, order_names);
  GENSLC_OPTION("unit", hw.message.unit, unit_names);
  GENSLC_OPTION("descriptor", hw.message.descriptor);
  GENSLC_OPTION("extended", hw.message.extended_control);
  GENSLC_OPTION("second_length", hw.message.second_length);
  GENSLC_OPTION("descriptor_in_a0", hw.descriptor_in_register);
  GENSLC_OPTION("extended_in_a0", hw.extended_descriptor_in_register);
  GENSLC_OPTION("extended_address", hw.extended_address);
  GENSLC_OPTION("jip", hw.jip);
  GENSLC_OPTION("uip", hw.uip);
  GENSLC_OPTION("awaits", hw.awaited, sync_names);
  GENSLC_OPTION("distance", hw.dependencies.distance);
  GENSLC_OPTION("token", hw.dependencies.token);
  GENSLC_OPTION("token_use", hw.dependencies.use, token_use_names);
  GENSLC_OPTION("Align16", hw.align16);
  GENSLC_OPTION("AccWrEn", hw.write_accumulator);
  GENSLC_OPTION("BranchCtrl", hw.branch_control);
  GENSLC_OPTION("Compr4", hw.halves_four_apart);
  GENSLC_OPTION("Switch", hw.switch_thread);
  GENSLC_OPTION("NoPreempt", hw.no_preemption);
  GENSLC_OPTION("EOT", hw.end_of_thread);
}

void visit_options(Program& program, auto&& visit) {
  GENSLC_OPTION("vec4", program.is_vec4);
  GENSLC_OPTION("exact_mad", program.has_exact_mad);
  GENSLC_OPTION("keeps_denormals", program.floats.keeps_denormals);
  GENSLC_OPTION("rounds_to_zero", program.floats.rounds_to_zero);
  GENSLC_OPTION("scratch", program.scratch_bytes);
  GENSLC_OPTION("assigned", program.is_assigned);
}

void visit_options(MemoryAccess& access, auto&& visit) {
  GENSLC_OPTION("op", access.operation, operation_names);
  GENSLC_OPTION("space", access.space, space_names);
  GENSLC_OPTION("addressing", access.addressing, addressing_names);
  GENSLC_OPTION("surface", access.surface);
  GENSLC_OPTION("element_bytes", access.element_bytes);
  GENSLC_OPTION("components", access.components);
  GENSLC_OPTION("coordinates", access.coordinates);
  GENSLC_OPTION("atomic", access.atomic, atomic_names);
  GENSLC_OPTION("offset", access.offset);
}

void visit_options(Fence& access, auto&& visit) {
  GENSLC_OPTION("ordered", access.is_ordered);
  GENSLC_OPTION("space", access.space, space_names);
}

void visit_options(SamplerAccess& access, auto&& visit) {
  GENSLC_OPTION("op", access.operation, sampler_names);
  GENSLC_OPTION("surface", access.surface);
  GENSLC_OPTION("sampler", access.sampler);
  GENSLC_OPTION("residency", access.residency);
  GENSLC_OPTION("variable_sampler", access.has_variable_sampler);
}

void visit_options(UrbAccess& access, auto&& visit) {
  GENSLC_OPTION("write", access.write);
  GENSLC_OPTION("offset", access.offset);
  GENSLC_OPTION("has_offsets", access.has_offsets);
  GENSLC_OPTION("has_mask", access.has_mask);
}

void visit_options(Vec4UrbAccess& access, auto&& visit) {
  GENSLC_OPTION("write", access.write);
  GENSLC_OPTION("offset", access.offset);
  GENSLC_OPTION("one_slot", access.one_slot);
  GENSLC_OPTION("one_entry", access.one_entry);
  GENSLC_OPTION("has_offsets", access.has_offsets);
  GENSLC_OPTION("complete", access.complete);
  GENSLC_OPTION("unused", access.unused);
}

void visit_options(TargetWrite& access, auto&& visit) {
  GENSLC_OPTION("surface", access.surface);
  GENSLC_OPTION("target", access.target);
  GENSLC_OPTION("last", access.last);
  GENSLC_OPTION("null", access.is_null);
  GENSLC_OPTION("dual_source", access.dual_source);
  GENSLC_OPTION("source0_alpha", access.source0_alpha);
  GENSLC_OPTION("sample_mask", access.sample_mask);
  GENSLC_OPTION("depth", access.depth);
  GENSLC_OPTION("stencil", access.stencil);
  GENSLC_OPTION("destination_stencil", access.destination_stencil);
  GENSLC_OPTION("destination_depth", access.destination_depth);
  GENSLC_OPTION("coarse", access.coarse);
}

void visit_options(TargetRead& access, auto&& visit) {
  GENSLC_OPTION("surface", access.surface);
  GENSLC_OPTION("per_sample", access.per_sample);
}

void visit_options(InterpolatorAccess& access, auto&& visit) {
  GENSLC_OPTION("location", access.location, location_names);
  GENSLC_OPTION("linear", access.linear);
  GENSLC_OPTION("x", access.x);
  GENSLC_OPTION("y", access.y);
  GENSLC_OPTION("sample", access.sample);
  GENSLC_OPTION("coarse", access.coarse);
}

void visit_options(MathAccess& access, auto&& visit) {
  GENSLC_OPTION("function", access.function, function_names);
  GENSLC_OPTION("signed", access.is_signed);
  GENSLC_OPTION("saturate", access.saturate);
}

#undef GENSLC_OPTION

template <class Kind>
  requires std::is_empty_v<Kind>
void visit_options(Kind&, auto&&) {}

// A virtual register that the text does not declare has a dword for each lane of one instruction.
inline RegInfo undeclared_reg(const Program& program) {
  return {.bytes = uint16_t(std::min(4 * program.simd, 2 * program.file().bytes)), .masked = true};
}

}  // namespace genslc::backend::text

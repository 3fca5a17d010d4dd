// The commands of the render engine, and the fields of each that the simulator reads. Fields that
// move between generations are in dialect.h. The layouts were checked against Mesa's
// src/intel/genxml/gen*.xml.
#pragma once

#include "sim/batch/words.h"

namespace genslc::sim::batch {

// The upper half of a command's first dword.
// clang-format off
enum class Command : uint16_t {
  noop = 0x0000, arbitration_check = 0x0280, batch_end = 0x0500, predicate = 0x0600, math = 0x0D00,
  semaphore_wait = 0x0E00, store_data = 0x1000, load_register = 0x1100,
  store_register = 0x1200, load_register_from_memory = 0x1480, copy_register = 0x1500,
  copy_memory = 0x1700, batch_start = 0x1880,

  base_addresses = 0x6101, vf_statistics = 0x680B, pipeline_select = 0x6904, pipe_control = 0x7A00,

  media_vfe = 0x7000, media_constants = 0x7001, media_descriptors = 0x7002, media_flush = 0x7004,
  walker = 0x7105,

  primitive = 0x7B00,
  clear_params = 0x7804, depth_buffer = 0x7805, stencil_buffer = 0x7806, hiz_buffer = 0x7807,
  vertex_buffers = 0x7808, vertex_elements = 0x7809, index_buffer = 0x780A, vf = 0x780C,
  multisample = 0x780D, color_calc_pointer = 0x780E, scissor_pointer = 0x780F,
  vs = 0x7810, gs = 0x7811, clip = 0x7812, sf = 0x7813, wm = 0x7814,
  constants_vs = 0x7815, constants_gs = 0x7816, constants_ps = 0x7817, sample_mask = 0x7818,
  constants_hs = 0x7819, constants_ds = 0x781A, hs = 0x781B, te = 0x781C, ds = 0x781D,
  stream_out = 0x781E, sbe = 0x781F, ps = 0x7820,
  viewport_pointer = 0x7821, depth_range_pointer = 0x7823, blend_pointer = 0x7824,
  bindings_vs = 0x7826, bindings_hs, bindings_ds, bindings_gs, bindings_ps,
  samplers_vs = 0x782B, samplers_hs, samplers_ds, samplers_gs, samplers_ps,
  urb_vs = 0x7830, urb_hs, urb_ds, urb_gs,
  vf_instancing = 0x7849, vf_generated = 0x784A, vf_topology = 0x784B, chroma_key = 0x784C,
  ps_blend = 0x784D, depth_stencil = 0x784E, ps_extra = 0x784F, raster = 0x7850,
  sbe_swizzle = 0x7851, hiz_operation = 0x7852, vf_generated_more = 0x7856,
  urb_space_vs = 0x7858, urb_space_hs, urb_space_ds, urb_space_gs,
  stream_out_buffer0 = 0x7860, stream_out_buffer1, stream_out_buffer2, stream_out_buffer3,
  primitive_replication = 0x786C, constants_all = 0x786D, depth_bounds = 0x7871,
  coarse_shading = 0x7822,
  drawing_rectangle = 0x7900, stipple_offset = 0x7906, polygon_stipple = 0x7907,
  line_stipple = 0x7908, smooth_lines = 0x790A,
  push_space_vs = 0x7912, push_space_hs, push_space_ds, push_space_gs, push_space_ps,
  stream_out_list = 0x7917, stream_out_buffer = 0x7918, binding_pool = 0x7919,
  sample_pattern = 0x791C, mode_3d = 0x791E,

  system_routine = 0x6102, older_depth_stencil_pointer = 0x7825, older_multisample = 0x790D,
};
// clang-format on

// Whether the command only sets state, which a later draw or dispatch reads.
constexpr bool is_plain_state(Command command) {
  using enum Command;
  const auto within = [=](Command first, Command last) {
    return command >= first && command <= last;
  };
  return within(media_vfe, media_descriptors) || within(clear_params, index_buffer) ||
         within(vf, blend_pointer) || within(bindings_vs, urb_gs) ||
         within(vf_instancing, hiz_operation) || within(urb_space_vs, urb_space_gs) ||
         within(stipple_offset, line_stipple) || within(push_space_vs, push_space_ps) ||
         command == vf_statistics || command == pipeline_select || command == media_flush ||
         command == drawing_rectangle || command == smooth_lines || command == stream_out_list ||
         command == sample_pattern || command == binding_pool || command == mode_3d ||
         command == vf_generated_more || command == primitive_replication ||
         command == depth_bounds || command == system_routine;
}

// The memory interface commands.
namespace mi {
inline constexpr Field jump_is_predicated = bit(0, 15), adds_offset = bit(0, 16),
                       second_level = bit(0, 22);
inline constexpr Field source_is_relative = bit(0, 18), relative = bit(0, 19);
inline constexpr Field store_is_predicated = bit(0, 21), disabled_bytes{0, 11, 8};
inline constexpr Field predicate_compare{0, 1, 0}, predicate_combine{0, 4, 3};
inline constexpr Field predicate_inverts = bit(0, 6), predicate_loads = bit(0, 7);
inline constexpr Field semaphore_compare{0, 14, 12}, polls_register = bit(0, 16);
}  // namespace mi

// An instruction of MI_MATH. Operands below 16 are the general registers.
namespace alu {
inline constexpr Field source{0, 9, 0}, destination{0, 19, 10}, op{0, 29, 20}, inverts = bit(0, 30);
// clang-format off
enum class Op : uint16_t {
  nothing, load = 0x80, load_zero, add = 0x100, subtract, and_, or_, xor_, store = 0x180,
};
// clang-format on
inline constexpr unsigned first_source = 0x20, accumulator = 0x31, zero_flag = 0x32,
                          carry_flag = 0x33;
}  // namespace alu

// The fields that every shader stage's command has. Only 3DSTATE_HS has them in other places.
struct StageFields {
  unsigned kernel, scratch;
  Field alternate_floats, sampler_groups;
};
inline constexpr StageFields usual_stage_fields{1, 4, bit(3, 16), {3, 29, 27}};

inline constexpr Field urb_entry_size{1, 24, 16}, urb_space_entry_size{1, 9, 0};
inline constexpr Field sample_count_log2{1, 3, 1};  // In 3DSTATE_MULTISAMPLE.

namespace all_constants {
inline constexpr Field stages{0, 12, 8}, buffers{1, 19, 16};
}  // namespace all_constants

namespace pool {
inline constexpr Field enabled = bit(1, 11);
}  // namespace pool

namespace vs {
inline constexpr Field read_offset{6, 9, 4}, read_length{6, 16, 11}, start_register{6, 24, 20};
inline constexpr Field enabled = bit(7, 0), simd8 = bit(7, 2), cull_distances{8, 7, 0};
inline constexpr Field counts = bit(7, 10);
}  // namespace vs

namespace hs {
inline constexpr StageFields fields{3, 5, bit(1, 16), {1, 29, 27}};
inline constexpr Field last_instance{2, 4, 0}, enabled = bit(2, 31), primitive_id = bit(7, 0);
inline constexpr Field read_length{7, 16, 11}, dispatch_mode{7, 18, 17}, start_register{7, 23, 19};
inline constexpr Field start_register_high = bit(7, 28);
inline constexpr Field counts = bit(2, 29);
inline constexpr unsigned single_patch = 0, eight_patches = 2;
}  // namespace hs

namespace te {
inline constexpr Field enabled = bit(1, 0), domain{1, 5, 4}, output{1, 9, 8};
inline constexpr Field partitioning{1, 13, 12};
}  // namespace te

namespace ds {
inline constexpr Field read_offset{6, 9, 4}, read_length{6, 17, 11}, start_register{6, 24, 20};
inline constexpr Field enabled = bit(7, 0), computes_w = bit(7, 2), dispatch_mode{7, 4, 3};
inline constexpr Field counts = bit(7, 10), cull_distances{8, 7, 0};
inline constexpr unsigned simd8_single_patch = 1;
}  // namespace ds

namespace gs {
inline constexpr Field input_vertices{3, 5, 0}, start_register{6, 3, 0}, read_offset{6, 9, 4};
inline constexpr Field vertex_handles = bit(6, 10), read_length{6, 16, 11}, topology{6, 22, 17};
inline constexpr Field last_vertex_slot{6, 28, 23}, start_register_high{6, 30, 29};
inline constexpr Field enabled = bit(7, 0), primitive_id = bit(7, 4), dispatch_mode{7, 12, 11};
inline constexpr Field last_invocation{7, 19, 15}, control_data_size{7, 23, 20};
inline constexpr Field static_count{8, 26, 16}, has_static_count = bit(8, 30);
inline constexpr Field control_data = bit(8, 31), cull_distances{9, 7, 0};
inline constexpr Field counts = bit(7, 10);
}  // namespace gs

namespace stream_out {
inline constexpr Field forced_rendering{1, 24, 23}, counts = bit(1, 25),
                                                    trailing_order = bit(1, 26);
inline constexpr Field rendered_stream{1, 28, 27}, stops_rendering = bit(1, 30),
                                                   enabled = bit(1, 31);
inline constexpr unsigned forced_off = 2;
// Dword 2 has a byte for each stream.
inline constexpr Field last_pair_read{0, 4, 0}, read_offset = bit(0, 5);
inline constexpr Field pitches[4] = {{3, 11, 0}, {3, 27, 16}, {4, 11, 0}, {4, 27, 16}};
// In 3DSTATE_SO_BUFFER.
inline constexpr Field keeps_offset_in_memory = bit(1, 20), sets_offset = bit(1, 21);
inline constexpr Field buffer_index{1, 30, 29}, buffer_enabled = bit(1, 31), last_dword{4, 29, 0};
inline constexpr unsigned buffer_address = 2, offset_address = 5, new_offset = 7;
inline constexpr uint32_t offset_from_memory = ~0u;
// In an entry of 3DSTATE_SO_DECL_LIST.
inline constexpr Field entry_components{0, 3, 0}, entry_slot{0, 9, 4}, entry_is_hole = bit(0, 11);
inline constexpr Field entry_buffer{0, 13, 12};
}  // namespace stream_out

namespace ps {
inline constexpr Field vector_mask = bit(3, 30), widths{6, 2, 0}, sample_offsets{6, 4, 3};
inline constexpr Field resolve_or_fast_clear{6, 8, 6}, push_constants = bit(6, 11);
inline constexpr unsigned kernels[3] = {1, 8, 10};
inline constexpr Field start_registers[3] = {{7, 22, 16}, {7, 14, 8}, {7, 6, 0}};
}  // namespace ps

namespace ps_extra {
inline constexpr Field coverage{1, 1, 0}, pixel_interpolator = bit(1, 3), stencil = bit(1, 5);
inline constexpr Field per_sample = bit(1, 6), w = bit(1, 23), depth = bit(1, 24);
inline constexpr Field computed_depth{1, 27, 26}, kills = bit(1, 28), sample_mask = bit(1, 29);
inline constexpr Field per_coarse_pixel = bit(1, 4), depth_plane = bit(1, 21), valid = bit(1, 31);
inline constexpr unsigned after_depth_test = 3;  // A value of `coverage`.
}  // namespace ps_extra

// The first dword of CPS_STATE. Each size has seven bits of fraction.
namespace coarse_shading {
inline constexpr Field width{0, 10, 7}, height{0, 26, 23}, mode{0, 13, 12};
inline constexpr unsigned constant = 1;
}  // namespace coarse_shading

namespace wm {
inline constexpr Field stipple{1, 4, 3}, barycentric_modes{1, 16, 11}, early_tests{1, 22, 21};
inline constexpr Field counts = bit(1, 31);
inline constexpr unsigned always_shade = 1, before_shader = 2;
}  // namespace wm

namespace sbe {
inline constexpr Field primitive_id_attribute{1, 4, 0}, read_offset{1, 10, 5},
    read_length{1, 15, 11};
inline constexpr Field primitive_id{1, 19, 16}, point_origin_at_bottom = bit(1, 20);
inline constexpr Field swizzle = bit(1, 21), attributes{1, 27, 22};
inline constexpr unsigned point_coordinates = 2, flat = 3;
// 3DSTATE_SBE_SWIZ has 16 bits for each attribute.
inline constexpr Field source{0, 4, 0}, by_facing = bit(0, 6), constant{0, 10, 9},
                                        overrides{0, 15, 12};
}  // namespace sbe

namespace clip {
inline constexpr Field provoking_vertex{2, 5, 4}, mode{2, 15, 13}, distances{2, 23, 16};
inline constexpr Field depth_from_zero = bit(2, 30), force_layer_zero = bit(3, 5);
inline constexpr Field last_viewport{3, 3, 0}, counts = bit(1, 10);
inline constexpr unsigned reject_all = 3;
}  // namespace clip

namespace sf {
inline constexpr Field viewport_transform = bit(1, 1), counts = bit(1, 10);
inline constexpr Field point_size{3, 10, 0}, point_size_from_state = bit(3, 11);
}  // namespace sf

namespace raster {
inline constexpr Field clip_near = bit(1, 0), scissor = bit(1, 1), back_fill{1, 4, 3},
                       front_fill{1, 6, 5};
inline constexpr Field biased_fills{1, 9, 7};  // From the highest bit: solid, edges, corners.
inline constexpr Field cull{1, 17, 16}, counter_clockwise = bit(1, 21);
inline constexpr Field multisample = bit(1, 12), conservative = bit(1, 24);
enum Cull : unsigned { both, none, front, back };
}  // namespace raster

namespace depth_state {
inline constexpr Field pitch{1, 17, 0}, hiz = bit(1, 22), writable = bit(1, 28);
inline constexpr Field type{1, 31, 29}, layer_pitch{7, 14, 0};
inline constexpr unsigned address = 2;
// In 3DSTATE_WM_DEPTH_STENCIL.
inline constexpr Field write = bit(1, 0), test = bit(1, 1), compare{1, 7, 5};
}  // namespace depth_state

namespace stencil_state {
inline constexpr Field pitch{1, 16, 0};
inline constexpr unsigned address = 2;
// In 3DSTATE_WM_DEPTH_STENCIL.
inline constexpr Field write = bit(1, 2), test = bit(1, 3), two_sided = bit(1, 4);
struct Face {
  Field compare, passes, depth_fails, stencil_fails, write_mask, test_mask, reference;
};
inline constexpr Face front{{1, 10, 8},  {1, 25, 23}, {1, 28, 26}, {1, 31, 29},
                            {2, 23, 16}, {2, 31, 24}, {3, 15, 8}};
inline constexpr Face back{{1, 22, 20}, {1, 13, 11}, {1, 16, 14}, {1, 19, 17},
                           {2, 7, 0},   {2, 15, 8},  {3, 7, 0}};
}  // namespace stencil_state

namespace blend {
inline constexpr Field alpha_test = bit(0, 27), independent_alpha = bit(0, 30);
inline constexpr Field alpha_compare{0, 26, 24}, alpha_to_one = bit(0, 29),
                                                 alpha_to_coverage = bit(0, 31);
// In COLOR_CALC_STATE.
inline constexpr Field alpha_reference_is_float = bit(0, 0);
// Then two dwords for each target.
inline constexpr Field disabled_channels{0, 3, 0}, enabled = bit(0, 31), has_logic_op = bit(1, 31),
                                                   logic_op{1, 30, 27};
inline constexpr Field color[3] = {{0, 30, 26}, {0, 25, 21}, {0, 20, 18}};
inline constexpr Field alpha[3] = {{0, 17, 13}, {0, 12, 8}, {0, 7, 5}};
}  // namespace blend

namespace vf {
inline constexpr Field restart = bit(0, 8), other_modes{0, 11, 9}, index_size{1, 9, 8},
                       counts = bit(0, 0);
inline constexpr Field stride{0, 11, 0}, null_buffer = bit(0, 13), buffer{0, 31, 26};
inline constexpr Field offset{0, 11, 0}, edge_flag = bit(0, 15), format{0, 24, 16};
inline constexpr Field components[4] = {{1, 30, 28}, {1, 26, 24}, {1, 22, 20}, {1, 18, 16}};
inline constexpr Field element{1, 5, 0}, instanced = bit(1, 8), topology{1, 5, 0};
inline constexpr unsigned patches_of_one = 32;
}  // namespace vf

// 3DPRIMITIVE and GPGPU_WALKER.
namespace launch {
inline constexpr Field predicated = bit(0, 8), indirect = bit(0, 10), indexed = bit(1, 8);
inline constexpr Field has_extended_parameters = bit(0, 11), counts_from_end_offset = bit(1, 9);
}  // namespace launch

namespace walker {
inline constexpr Field descriptor{1, 5, 0}, last_thread{4, 5, 0}, width{4, 31, 30};
inline constexpr unsigned group_counts[3] = {7, 10, 12}, last_thread_mask = 13;
}  // namespace walker

namespace interface_descriptor {
inline constexpr unsigned dwords = 8;
inline constexpr Field alternate_floats = bit(2, 16), sampler_groups{3, 4, 2}, samplers{3, 31, 5};
inline constexpr Field bindings{4, 15, 5}, per_thread_registers{5, 31, 16};
inline constexpr Field shared_size{6, 20, 16}, barrier = bit(6, 21),
                                               cross_thread_registers{7, 7, 0};
}  // namespace interface_descriptor

namespace surface_state {
inline constexpr unsigned dwords = 16, address = 8;
inline constexpr Field tiling{0, 13, 12}, align_x{0, 15, 14}, align_y{0, 17, 16}, format{0, 27, 18};
inline constexpr Field is_array = bit(0, 28), type{0, 31, 29}, layer_pitch{1, 14, 0};
inline constexpr Field width{2, 13, 0}, height{2, 29, 16}, pitch{3, 17, 0}, depth{3, 31, 21};
inline constexpr Field samples{4, 5, 3}, interleaved = bit(4, 6), first_layer{4, 28, 18};
inline constexpr Field last_level{5, 3, 0}, first_level{5, 7, 4}, y_offset{5, 23, 21};
inline constexpr Field x_offset{5, 31, 25}, auxiliary{6, 2, 0};
inline constexpr Field swizzle[4] = {{7, 27, 25}, {7, 24, 22}, {7, 21, 19}, {7, 18, 16}};
}  // namespace surface_state

namespace sampler_state {
inline constexpr unsigned dwords = 4;
inline constexpr Field lod_bias{0, 13, 1}, min_filter{0, 16, 14}, mag_filter{0, 19, 17};
inline constexpr Field mip_filter{0, 21, 20}, seamless = bit(1, 0), compare{1, 3, 1};
inline constexpr Field max_lod{1, 19, 8}, min_lod{1, 31, 20}, border{2, 23, 5};
inline constexpr Field wrap[3] = {{3, 8, 6}, {3, 5, 3}, {3, 2, 0}}, unnormalized = bit(3, 10);
inline constexpr Field disabled = bit(0, 31), has_reduction = bit(3, 9), takes_extreme = bit(3, 23);
}  // namespace sampler_state

}  // namespace genslc::sim::batch

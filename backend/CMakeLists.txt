find_package(Boost CONFIG REQUIRED)
genslc_library(genslc_backend LINKS genslc_passes genslc_isa Boost::headers SOURCES
  channels/lanes.cpp channels/packer.cpp
  gen/setup_kernel.cpp gen/accumulate.cpp gen/legalise.cpp gen/allocate/message_registers.cpp gen/lower/bit_operations.cpp
  gen/compile.cpp gen/finish.cpp gen/unread_flags.cpp gen/add_dependencies.cpp gen/support.cpp gen/pair_moves.cpp gen/schedule/block_graph.cpp gen/schedule/for_latency.cpp
  gen/schedule/for_pressure.cpp
  gen/allocate/allocate.cpp gen/allocate/assign.cpp gen/allocate/coalesce.cpp gen/allocate/recompute.cpp
  gen/allocate/groups.cpp gen/allocate/lifetimes.cpp gen/allocate/register_use.cpp gen/allocate/spill.cpp
  gen/entry_layout.cpp gen/lower/emits.cpp gen/lower/patch_outputs.cpp gen/lower/vertex_inputs.cpp
  gen/lower/in_turn.cpp gen/lower/group_addresses.cpp
  gen/lower/images.cpp gen/lower/lower_for_gen.cpp gen/lower/lower_resource_arrays.cpp
  gen/lower/lower_terminate.cpp gen/lower/narrow_multiplies.cpp gen/lower/textures.cpp
  gen/plan/compute.cpp gen/plan/fragment.cpp gen/plan/push.cpp gen/plan/stage_plan.cpp
  gen/plan/primitives.cpp gen/plan/treatments.cpp gen/plan/vertex.cpp
  gen/select/math.cpp gen/select/multiply.cpp
  gen/select/alu.cpp gen/select/emitter.cpp gen/select/flags.cpp gen/select/inputs.cpp
  gen/select/memory.cpp gen/select/outputs.cpp gen/select/selection.cpp gen/select/synchronisation.cpp gen/select/texture.cpp
  gen/select/device_memory.cpp gen/select/entries.cpp gen/select/subgroups.cpp gen/select/values.cpp)

target_sources(genslc_backend PRIVATE
  gen/lower/allocating_emits.cpp gen/lower/mask_terminated.cpp gen/lower/unknown_domain.cpp
  gen/lower/vertex_outputs.cpp
  gen/vec4/entries.cpp gen/vec4/find_packs.cpp gen/vec4/lanes.cpp gen/vec4/pack.cpp
  gen/vec4/select.cpp gen/vec4/write_packs.cpp)

add_subdirectory(i915)

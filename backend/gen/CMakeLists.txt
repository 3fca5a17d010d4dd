# Each folder includes only those above it. tests/layering_test.py checks that.
target_sources(genslc_backend PRIVATE
  support/requirements.cpp
  layout/captures.cpp layout/check_layout.cpp layout/move_varyings.cpp layout/stage_layout.cpp
    layout/table_demand.cpp layout/urb_layout.cpp
  lower/allocating_emits.cpp lower/atomics.cpp lower/bit_operations.cpp lower/emits.cpp
    lower/group_addresses.cpp lower/heap.cpp lower/images.cpp lower/lower_for_gen.cpp lower/lower_resource_arrays.cpp
    lower/lower_terminate.cpp lower/mask_terminated.cpp lower/narrow_multiplies.cpp
    lower/patch_outputs.cpp lower/textures.cpp lower/unknown_domain.cpp lower/vertex_inputs.cpp
    lower/vertex_outputs.cpp lower/waterfall.cpp
  plan/choose_layout.cpp plan/choose_push.cpp plan/compute.cpp plan/fragment.cpp
    plan/primitives.cpp plan/resources.cpp plan/stage_plan.cpp plan/value_forms.cpp
    plan/vertex.cpp
  mir/check_allocation.cpp mir/live_ranges.cpp mir/parse.cpp mir/pass.cpp mir/print.cpp
    mir/register_use.cpp mir/validate.cpp
  messages/descriptors.cpp messages/message_registers.cpp messages/shapes.cpp
    messages/spill_code.cpp
  select/alu.cpp select/bindings.cpp select/device_memory.cpp select/emitter.cpp select/flags.cpp
    select/inputs.cpp select/loads.cpp select/math.cpp select/memory.cpp select/multiply.cpp
    select/outputs.cpp select/pushed.cpp select/selection.cpp select/subgroups.cpp select/synchronisation.cpp
    select/texture.cpp select/urb.cpp select/values.cpp select/vec4_inputs.cpp select/vec4_urb.cpp
  vec4/find_packs.cpp vec4/lanes.cpp vec4/pack.cpp vec4/write_packs.cpp
  schedule/block_graph.cpp schedule/expand_multiply_adds.cpp schedule/for_latency.cpp
    schedule/for_pressure.cpp
  allocate/assign.cpp allocate/coalesce.cpp allocate/groups.cpp allocate/rematerialise.cpp
    allocate/singles.cpp allocate/spill.cpp
  finish/errata.cpp finish/float_modes.cpp finish/jumps.cpp finish/pair_moves.cpp finish/physical_registers.cpp
    finish/scoreboard.cpp finish/split_wide.cpp finish/unread_flags.cpp
  setup/setup_kernel.cpp
  compile.cpp fit_registers.cpp machine_passes.cpp)

genslc_test(gen_backend_tests LINKS genslc_backend SOURCES
  tests/allocate_test.cpp tests/finish_test.cpp tests/messages_test.cpp tests/mir_test.cpp
  tests/schedule_test.cpp tests/select_test.cpp tests/vec4_test.cpp
  tests/allocator_test.cpp tests/evaluate.cpp tests/random_program.cpp)
if(GENSLC_BUILD_TESTS)
  # The random programs are evaluated after every pass.
  set_source_files_properties(tests/evaluate.cpp PROPERTIES COMPILE_OPTIONS -O1)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME layering_test
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/layering_test.py)
endif()

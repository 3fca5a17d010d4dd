genslc_library(genslc_sim LINKS genslc_isa SOURCES
  dispatch.cpp
  draw.cpp
  format.cpp
  fragment_thread.cpp
  geometry_thread.cpp
  heap.cpp
  sampler.cpp
  setup_thread.cpp
  surface.cpp
  tessellation_threads.cpp
  vertex_thread.cpp
  batch/bindings.cpp
  batch/command_streamer.cpp
  batch/counters.cpp
  batch/dialect.cpp
  batch/draw_state.cpp
  batch/memory_commands.cpp
  batch/older_state.cpp
  batch/raster_state.cpp
  batch/registers.cpp
  batch/shader_state.cpp
  batch/stage_state.cpp
  batch/stream_output_state.cpp
  batch/surface_state.cpp
  eu/alu.cpp
  eu/group.cpp
  eu/in_flight.cpp
  eu/step.cpp
  eu/thread.cpp
  eu/trace.cpp
  i915/draw.cpp
  i915/shader.cpp
  pipeline/assembly.cpp
  pipeline/clipper.cpp
  pipeline/output_merger.cpp
  pipeline/pixel_dispatch.cpp
  pipeline/pixel_stage.cpp
  pipeline/primitive_stages.cpp
  pipeline/rasterizer.cpp
  pipeline/setup.cpp
  pipeline/stream_output.cpp
  pipeline/tessellator.cpp
  pipeline/vertex_fetch.cpp
  units/block_urb.cpp
  units/data_port.cpp
  units/math_unit.cpp
  units/memory.cpp
  units/pixel_units.cpp
  units/request.cpp
  units/sampler_unit.cpp
  units/urb.cpp
  units/weak_memory.cpp)

# The loops over lanes are vectorised only at -O3, and kernels may change the rounding mode.
set_source_files_properties(eu/alu.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-frounding-math;-fno-trapping-math;-fno-math-errno")

genslc_test(sim_tests LINKS genslc_sim SOURCES
  tests/batch_test.cpp
  tests/draw_test.cpp
  tests/driver_duties_test.cpp
  tests/primitive_stages_test.cpp
  tests/sampler_test.cpp
  tests/scoreboard_test.cpp
  tests/tessellator_test.cpp
  tests/thread_test.cpp)

find_package(CLI11 CONFIG REQUIRED)
find_package(PNG REQUIRED)

genslc_library(genslc_runner
  SOURCES
    batch.cpp launch.cpp launch_i915.cpp run.cpp check/machine_i915.cpp
    check/check.cpp check/judge.cpp check/machine.cpp check/noise.cpp check/outcome.cpp
    check/entries.cpp check/undefined_flow.cpp check/varyings.cpp
    check/races.cpp check/reference.cpp check/rounds.cpp check/scene.cpp check/texels.cpp check/world.cpp
    script/drawing.cpp script/framebuffers.cpp script/probes.cpp script/program.cpp
    script/queries.cpp script/script.cpp script/state_commands.cpp script/textures.cpp
    script/uniform_locations.cpp script/uniforms.cpp script/vertices.cpp script/words.cpp
  LINKS genslc_tools_common genslc_sim PNG::PNG khronos::spirv_headers)

genslc_test(semantics_test LINKS genslc_runner SOURCES tests/driver_ir_test.cpp tests/fragment_test.cpp
  tests/layout_test.cpp tests/memory_model_test.cpp tests/operand_sizes_test.cpp
  tests/surfaces_test.cpp tests/unknown_state_test.cpp)

genslc_program(genslc-run SOURCES main.cpp LINKS genslc_runner CLI11::CLI11)

genslc_test(runner_test SOURCES tests/attribute_formats_test.cpp tests/planted_bugs_test.cpp tests/script_test.cpp
    tests/undefined_values_test.cpp
  LINKS genslc_runner)

if(GENSLC_BUILD_TESTS)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME run_piglit_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/run_piglit_test.py)
  set_tests_properties(run_piglit_test PROPERTIES ENVIRONMENT GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

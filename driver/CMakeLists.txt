genslc_library(genslc_driver
  SOURCES
    assembly.cpp build_id.cpp compiler.cpp hlsl.cpp inputs.cpp interfaces.cpp ir_input.cpp metadata.cpp
    object.cpp pipeline.cpp resource_arrays.cpp shader_test.cpp spirv_limits.cpp tessellation.cpp
  LINKS genslc_frontend genslc_backend)
target_link_libraries(genslc_driver PRIVATE khronos::spirv_headers)
target_link_options(genslc_driver INTERFACE LINKER:--build-id)

add_subdirectory(api)

genslc_test(driver_test SOURCES tests/code_shape_test.cpp tests/stages_test.cpp tests/named_optimisations_test.cpp
  tests/object_test.cpp tests/older_targets_test.cpp tests/vec4_test.cpp tests/widths_test.cpp tests/images_test.cpp
  tests/large_shaders_test.cpp
  LINKS genslc_driver)
genslc_test(link_test SOURCES tests/link_test.cpp LINKS genslc_driver)
genslc_test(i915_test SOURCES tests/i915_test.cpp LINKS genslc_driver)

if(GENSLC_BUILD_TESTS)
  find_package(nlohmann_json CONFIG REQUIRED)
  genslc_test(released_objects_test SOURCES tests/released_objects_test.cpp
    LINKS genslc_driver nlohmann_json::nlohmann_json)
  target_compile_definitions(released_objects_test PRIVATE
    GENSLC_RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/tests/released")
endif()

find_package(Python3 3.11 REQUIRED)
find_package(Vulkan REQUIRED)

add_library(faulty_library MODULE faulty_library.cpp)
# It calls the real library only through dlsym, so the linker must be told to keep it.
target_link_options(faulty_library PRIVATE LINKER:--no-as-needed)
target_link_libraries(faulty_library PRIVATE genslc_shared ${CMAKE_DL_LIBS})
genslc_configure(faulty_library)

set(runners ${PROJECT_SOURCE_DIR}/benchmarks/peer/runners)
add_library(peer_pipelines STATIC ${runners}/vk_device.cpp ${runners}/vk_pipeline.cpp)
target_link_libraries(peer_pipelines PUBLIC Vulkan::Vulkan)
genslc_program(eight_threads SOURCES eight_threads.cpp LINKS peer_pipelines Threads::Threads)
add_dependencies(eight_threads genslc-mesa genslc-mesa-drivers genslc_shared genslc-mock-node)

set_target_properties(faulty_library eight_threads PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(name caches fallbacks features harnesses outputs switches threads)
  add_test(NAME mesa_${name}_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(mesa_${name}_test PROPERTIES
    ENVIRONMENT "GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};GENSLC_MESA_TREE=${GENSLC_MESA_TREE}" TIMEOUT 900)
endforeach()

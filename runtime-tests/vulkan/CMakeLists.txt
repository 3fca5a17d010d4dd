find_library(GENSLC_VULKAN_LOADER libvulkan.so.1 REQUIRED)

genslc_library(genslc_vulkan_client SOURCES drawing.cpp gpu.cpp
  LINKS khronos::vulkan_headers ${GENSLC_VULKAN_LOADER})
genslc_program(compare-compute SOURCES compare_compute.cpp LINKS genslc_vulkan_client genslc_runner)
set_target_properties(compare-compute PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

genslc_test(vulkan_driver_test SOURCES driver_test.cpp LINKS genslc_vulkan_client genslc_frontend)
add_dependencies(vulkan_driver_test genslc_icd)
set_tests_properties(vulkan_driver_test PROPERTIES
  ENVIRONMENT VK_DRIVER_FILES=${PROJECT_BINARY_DIR}/share/vulkan/icd.d/genslc_icd.json)

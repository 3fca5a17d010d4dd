find_library(GENSLC_VULKAN_LOADER libvulkan.so.1 REQUIRED)

genslc_library(genslc_vulkan_client SOURCES dispatch.cpp drawing.cpp gpu.cpp resources.cpp
  LINKS khronos::vulkan_headers ${GENSLC_VULKAN_LOADER})
genslc_program(compare-compute SOURCES compare_compute.cpp LINKS genslc_vulkan_client genslc_runner)
set_target_properties(compare-compute PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

genslc_test(vulkan_driver_test LINKS genslc_vulkan_client genslc_frontend SOURCES arithmetic_test.cpp
  bindless_test.cpp drawing_test.cpp driver_test.cpp memory_test.cpp subgroups_test.cpp)
add_dependencies(vulkan_driver_test genslc_icd)
set(driver VK_DRIVER_FILES=${PROJECT_BINARY_DIR}/share/vulkan/icd.d/genslc_icd.json)
set_tests_properties(vulkan_driver_test PROPERTIES ENVIRONMENT ${driver})

foreach(target bdw icl tgl)
  add_test(NAME vulkan_driver_test_${target} COMMAND vulkan_driver_test --gtest_brief=1)
  set_tests_properties(vulkan_driver_test_${target} PROPERTIES ENVIRONMENT "${driver};GENSLC_TARGET=${target}")
endforeach()
set_tests_properties(vulkan_driver_test_icl vulkan_driver_test_tgl PROPERTIES FAIL_REGULAR_EXPRESSION SKIPPED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)

add_library(genslc_icd MODULE descriptors.cpp draws.cpp entry_points.cpp executables.cpp features.cpp formats.cpp
  graphics_state.cpp instance.cpp launch.cpp memory.cpp pipelines.cpp queue.cpp render_passes.cpp
  signals.cpp swapchain.cpp transfers.cpp transform_feedback.cpp)
genslc_configure(genslc_icd)
target_compile_definitions(genslc_icd PRIVATE VK_USE_PLATFORM_XCB_KHR)
target_link_libraries(genslc_icd PRIVATE genslc_shared genslc_sim khronos::vulkan_headers PkgConfig::XCB)
target_link_options(genslc_icd PRIVATE LINKER:--exclude-libs,ALL)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/share/vulkan/icd.d/genslc_icd.json CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "../../../lib/$<TARGET_FILE_NAME:genslc_icd>", "api_version": "1.1.0"}
}
]])

add_library(genslc-mock-gpu MODULE mock_gpu.cpp)
target_link_libraries(genslc-mock-gpu PRIVATE genslc_sim)
genslc_configure(genslc-mock-gpu)

# The mocked render node, which is preloaded. It needs the headers of libdrm and XCB, but not the
# libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDRM REQUIRED libdrm)
add_library(genslc-mock-node MODULE
  node/capture.cpp
  node/contexts.cpp
  node/execute.cpp
  node/ioctl.cpp
  node/memory.cpp
  node/node.cpp
  node/properties.cpp
  node/sharing.cpp
  node/submit.cpp
  node/sync_objects.cpp
  node/x11.cpp)
target_include_directories(genslc-mock-node SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(genslc-mock-node PRIVATE ${CMAKE_DL_LIBS})
genslc_configure(genslc-mock-node)
add_dependencies(genslc-mock-gpu genslc-mock-node)

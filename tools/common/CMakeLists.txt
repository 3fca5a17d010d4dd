genslc_library(genslc_tools_common LINKS genslc_driver khronos::spirv_headers
  SOURCES entry_points.cpp files.cpp kernel_files.cpp parallel.cpp settings.cpp)

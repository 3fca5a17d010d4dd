find_package(Boost CONFIG REQUIRED)
genslc_library(genslc_backend LINKS genslc_passes genslc_isa Boost::headers
  SOURCES channels/lanes.cpp channels/packer.cpp)
add_subdirectory(gen)
add_subdirectory(i915)

find_package(Boost CONFIG REQUIRED)
genslc_library(genslc_backend LINKS genslc_passes genslc_isa Boost::headers
  SOURCES channels/lanes.cpp channels/packer.cpp)
add_subdirectory(gen)
add_subdirectory(i915)

# At -Og, GCC 12 takes the storage inside Boost's static_vector for an uninitialised argument.
target_compile_options(genslc_backend PRIVATE
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Debug>>:-Wno-maybe-uninitialized>)

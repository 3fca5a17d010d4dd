target_sources(genslc_backend PRIVATE
  allocate.cpp arithmetic.cpp color_sample.cpp combine.cpp compile.cpp
  constants.cpp cpu.cpp emit.cpp inputs.cpp parse.cpp print.cpp schedule.cpp select.cpp
  lower/flatten.cpp lower/index_uniforms.cpp lower/uniforms.cpp)

genslc_test(i915_backend_tests LINKS genslc_backend SOURCES
  tests/allocator_test.cpp tests/check_allocation.cpp tests/passes_test.cpp)

genslc_library(genslc_driver
  SOURCES assembly.cpp compiler.cpp inputs.cpp interfaces.cpp metadata.cpp object.cpp pipeline.cpp tessellation.cpp shader_test.cpp
  LINKS genslc_frontend genslc_backend)

genslc_test(driver_test SOURCES tests/code_shape_test.cpp tests/stages_test.cpp tests/named_optimisations_test.cpp
  tests/object_test.cpp LINKS genslc_driver)
genslc_test(i915_test SOURCES tests/i915_test.cpp LINKS genslc_driver)

target_sources(genslc_backend PRIVATE
  allocate.cpp arithmetic.cpp color_sample.cpp combine.cpp compile.cpp
  constants.cpp cpu.cpp emit.cpp inputs.cpp schedule.cpp select.cpp
  lower/flatten.cpp lower/index_uniforms.cpp lower/uniforms.cpp)

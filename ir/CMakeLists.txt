genslc_library(genslc_ir SOURCES
  builder.cpp builder_regions.cpp code.cpp expansions.cpp fields.cpp interpreter.cpp op.cpp parse.cpp
  print.cpp rounding.cpp state_uniforms.cpp type.cpp validate.cpp value_numbers.cpp)

genslc_test(ir_test SOURCES tests/ir_test.cpp LINKS genslc_ir)

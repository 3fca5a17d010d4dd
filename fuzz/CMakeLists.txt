# Every build compiles and lints the fuzz targets. Only a build with libFuzzer links them.
function(genslc_fuzzer name library)
  genslc_library(genslc_fuzz_${name} SOURCES ${name}.cpp LINKS ${library})
  if(GENSLC_BUILD_FUZZERS)
    genslc_program(fuzz-${name} SOURCES entry.cpp LINKS genslc_fuzz_${name})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

genslc_fuzzer(arb genslc_frontend)
genslc_fuzzer(decoder genslc_isa)
genslc_fuzzer(ir genslc_ir)
genslc_fuzzer(object genslc_driver)
genslc_fuzzer(spirv genslc_frontend)

if(NOT GENSLC_BUILD_TESTS)
  return()
endif()
find_package(Python3 3.11 REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Runs genslc-run in each way that takes a different path through the compiler. A skip fails.
function(genslc_run_test name)
  add_test(NAME ${name} COMMAND genslc-run ${ARGN})
  add_test(NAME ${name}_unoptimised COMMAND genslc-run -O0 ${ARGN})
  add_test(NAME ${name}_simd32 COMMAND genslc-run --simd 32 ${ARGN})
  add_test(NAME ${name}_spilling COMMAND genslc-run --simd 8 --registers 40 ${ARGN})
  set_tests_properties(${name} ${name}_unoptimised ${name}_simd32 ${name}_spilling PROPERTIES
    PASS_REGULAR_EXPRESSION " passed, 0 failed, 0 skipped" FIXTURES_REQUIRED generated TIMEOUT 600)
endfunction()

add_test(NAME generate_programs
  COMMAND Python3::Interpreter -B ${here}/generator/generate.py ${generated} --count 100)
set_tests_properties(generate_programs PROPERTIES FIXTURES_SETUP generated)

genslc_run_test(scripts ${here}/scripts ${examples}/mandelbrot.shader_test)
genslc_run_test(checks --check ${here}/checks ${examples} ${generated})

add_test(NAME iga_agrees
  COMMAND Python3::Interpreter ${here}/check_with_iga.py --genslc-db $<TARGET_FILE:genslc-db>
    ${examples} ${here}/scripts ${here}/checks)

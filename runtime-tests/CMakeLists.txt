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

# Stencil output is the one thing among the checks that some targets lack.
file(GLOB portable_checks CONFIGURE_DEPENDS ${here}/checks/*)
list(FILTER portable_checks EXCLUDE REGEX "/stencil")
foreach(target bdw icl tgl)
  genslc_run_test(scripts_${target} --target ${target} ${here}/scripts ${here}/i915/scripts)
  genslc_run_test(checks_${target} --target ${target} --check ${portable_checks} ${examples} ${generated})
endforeach()

foreach(target bdw skl icl tgl)
  add_test(NAME iga_agrees_${target}
    COMMAND Python3::Interpreter ${here}/check_with_iga.py --genslc-db $<TARGET_FILE:genslc-db>
      --target ${target} ${examples} ${here}/scripts ${portable_checks})
endforeach()

set(assembly ${CMAKE_CURRENT_BINARY_DIR}/assembly)
add_test(NAME generate_assembly
  COMMAND Python3::Interpreter -B ${here}/generator/generate_assembly.py ${assembly} --count 100)
set_tests_properties(generate_assembly PROPERTIES FIXTURES_SETUP assembly)

foreach(target i915 skl)
  add_test(NAME old_scripts_${target} COMMAND genslc-run --target ${target} ${here}/i915/scripts)
  add_test(NAME old_checks_${target} COMMAND genslc-run --target ${target} --check
    ${here}/i915/checks ${assembly})
  set_tests_properties(old_scripts_${target} old_checks_${target} PROPERTIES
    PASS_REGULAR_EXPRESSION " passed, 0 failed, 0 skipped" FIXTURES_REQUIRED assembly TIMEOUT 600)
endforeach()

add_test(NAME dump_decode_agrees
  COMMAND Python3::Interpreter ${here}/check_with_dump_decode.py
    --genslc-db $<TARGET_FILE:genslc-db> ${here}/i915 ${assembly})
set_tests_properties(dump_decode_agrees PROPERTIES FIXTURES_REQUIRED assembly)

add_subdirectory(vulkan)

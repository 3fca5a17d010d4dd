if(NOT GENSLC_BUILD_TESTS)
  return()
endif()
find_package(Python3 3.11 REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(plain ${CMAKE_CURRENT_BINARY_DIR}/plain)

# Runs genslc-run in each way that takes a different path through the compiler. Exactly `skips` of
# the shaders may be refused, for what the target lacks.
function(genslc_run_test name skips)
  add_test(NAME ${name} COMMAND genslc-run ${ARGN})
  add_test(NAME ${name}_unoptimised COMMAND genslc-run -O0 ${ARGN})
  add_test(NAME ${name}_simd32 COMMAND genslc-run --simd 32 ${ARGN})
  add_test(NAME ${name}_spilling COMMAND genslc-run --simd 8 --registers 40 ${ARGN})
  set_tests_properties(${name} ${name}_unoptimised ${name}_simd32 ${name}_spilling PROPERTIES
    PASS_REGULAR_EXPRESSION " passed, 0 failed, ${skips} skipped" FIXTURES_REQUIRED generated
    TIMEOUT 600)
endfunction()

add_test(NAME generate_programs
  COMMAND Python3::Interpreter -B ${here}/generator/generate.py ${generated} --count 100)
add_test(NAME generate_plain_programs
  COMMAND Python3::Interpreter -B ${here}/generator/generate.py ${plain} --count 60 --plain)
set_tests_properties(generate_programs generate_plain_programs PROPERTIES FIXTURES_SETUP generated)

# The numbers are how many of the scripts, and of the checks, the target refuses.
function(genslc_test_target target programs script_skips check_skips)
  genslc_run_test(scripts_${target} ${script_skips} --target ${target}
    ${here}/scripts ${here}/i915/scripts ${examples}/mandelbrot.shader_test)
  genslc_run_test(checks_${target} ${check_skips} --target ${target}
    --check ${here}/checks ${examples} ${programs})
endfunction()

genslc_test_target(g45 ${plain} 10 "(59|60)")  # Unoptimised, one nests too deep for the mask stack.
genslc_test_target(ilk ${plain} 10 "(59|60)")
genslc_test_target(snb ${plain} 9 52)
genslc_test_target(ivb ${plain} 0 4)
genslc_test_target(hsw ${plain} 0 3)
genslc_test_target(bdw ${generated} 0 1)
genslc_test_target(skl ${generated} 0 0)
genslc_test_target(icl ${generated} 0 0)
genslc_test_target(tgl ${generated} 0 0)

foreach(target skl tgl)
  add_test(NAME large_${target} COMMAND genslc-run --check --target ${target} ${here}/large)
  set_tests_properties(large_${target} PROPERTIES PASS_REGULAR_EXPRESSION " 0 failed, 0 skipped")
endforeach()

function(genslc_test_decoder decoder)
  foreach(target ${ARGN})
    add_test(NAME ${decoder}_agrees_${target}
      COMMAND Python3::Interpreter -B ${here}/check_with_${decoder}.py --allow-refusals
        --genslc-db $<TARGET_FILE:genslc-db> --target ${target}
        ${examples} ${here}/scripts ${here}/checks)
  endforeach()
endfunction()

genslc_test_decoder(gen4disasm g45 ilk snb ivb hsw)
genslc_test_decoder(iga hsw bdw skl icl tgl)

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

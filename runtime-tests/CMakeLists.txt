if(NOT GENSLC_BUILD_TESTS)
  return()
endif()
find_package(Python3 3.11 REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(plain ${CMAKE_CURRENT_BINARY_DIR}/plain)

# Adds a genslc-run test for each set of options that takes a different path through the compiler. Exactly
# `skips` shaders must be skipped because the target lacks a feature, or `wide_skips` at the widest SIMD
# width.
function(genslc_run_test name widest skips wide_skips)
  add_test(NAME ${name} COMMAND genslc-run ${ARGN})
  add_test(NAME ${name}_unoptimised COMMAND genslc-run -O0 ${ARGN})
  add_test(NAME ${name}_simd${widest} COMMAND genslc-run --simd ${widest} ${ARGN})
  add_test(NAME ${name}_spilling COMMAND genslc-run --simd 8 --registers 40 ${ARGN})
  set_tests_properties(${name} ${name}_unoptimised ${name}_spilling PROPERTIES
    PASS_REGULAR_EXPRESSION " passed, 0 failed, ${skips} skipped" FIXTURES_REQUIRED generated
    TIMEOUT 600)
  set_tests_properties(${name}_simd${widest} PROPERTIES
    PASS_REGULAR_EXPRESSION " passed, 0 failed, ${wide_skips} skipped" FIXTURES_REQUIRED generated
    TIMEOUT 600)
endfunction()

add_test(NAME generate_programs
  COMMAND Python3::Interpreter -B ${here}/generator/generate.py ${generated} --count 100)
add_test(NAME generate_plain_programs
  COMMAND Python3::Interpreter -B ${here}/generator/generate.py ${plain} --count 60 --plain)
set_tests_properties(generate_programs generate_plain_programs PROPERTIES FIXTURES_SETUP generated)

# `widest` is the target's widest SIMD width. The four counts say how many scripts and checks the target
# skips, by default and at that width.
function(genslc_test_target target programs widest script_skips wide_script_skips check_skips
    wide_check_skips)
  genslc_run_test(scripts_${target} ${widest} ${script_skips} ${wide_script_skips} --target ${target}
    ${here}/scripts ${here}/i915/scripts ${examples}/mandelbrot.shader_test)
  genslc_run_test(checks_${target} ${widest} ${check_skips} ${wide_check_skips} --target ${target}
    --check ${here}/checks ${examples} ${programs})
endfunction()

# At -O0, one check nests its control flow too deeply for the mask stack.
genslc_test_target(g45 ${plain} 16 15 15 "(62|63)" 62)
genslc_test_target(ilk ${plain} 16 15 15 "(62|63)" 62)
genslc_test_target(snb ${plain} 32 14 25 55 73)
genslc_test_target(ivb ${plain} 32 0 1 5 6)
genslc_test_target(hsw ${plain} 32 0 1 4 5)
genslc_test_target(bdw ${generated} 32 0 0 1 3)
genslc_test_target(skl ${generated} 32 0 0 0 3)
genslc_test_target(icl ${generated} 32 0 0 0 3)
genslc_test_target(tgl ${generated} 32 0 1 0 3)

foreach(target skl icl tgl)
  genslc_run_test(features_${target} 32 0 0 --target ${target} --check ${here}/features)
endforeach()

set(constants ${CMAKE_CURRENT_BINARY_DIR}/constants)
add_test(NAME generate_constants
  COMMAND Python3::Interpreter -B ${here}/generator/generate_constants.py ${constants} --count 10)
set_tests_properties(generate_constants PROPERTIES FIXTURES_SETUP constants)
add_test(NAME front_end_scripts COMMAND genslc-run ${here}/front-end ${constants})
set_tests_properties(front_end_scripts PROPERTIES
  PASS_REGULAR_EXPRESSION " passed, 0 failed, 0 skipped" FIXTURES_REQUIRED constants)

foreach(target skl tgl)
  add_test(NAME large_${target} COMMAND genslc-run --check --target ${target} ${here}/large)
  set_tests_properties(large_${target} PROPERTIES PASS_REGULAR_EXPRESSION " 0 failed, 0 skipped")
endforeach()

set(paired --target tgl --simd 32)
add_test(NAME paired_widths_script COMMAND genslc-run ${paired} ${here}/widths/sixteen_samples.shader_test)
add_test(NAME paired_widths_check COMMAND genslc-run ${paired} --check ${here}/widths/subgroup_size.frag)
set_tests_properties(paired_widths_script PROPERTIES PASS_REGULAR_EXPRESSION "1 passed, 0 failed")
set_tests_properties(paired_widths_check PROPERTIES PASS_REGULAR_EXPRESSION "^pass .* 100% of instructions ran")

function(genslc_test_decoder decoder)
  foreach(target ${ARGN})
    add_test(NAME ${decoder}_agrees_${target}
      COMMAND Python3::Interpreter -B ${here}/check_with_${decoder}.py --allow-refusals
        --genslc-db $<TARGET_FILE:genslc-db> --target ${target}
        ${examples} ${here}/scripts ${here}/checks ${here}/features)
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

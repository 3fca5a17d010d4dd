# Functions that declare this project's libraries, programs and tests. Each takes SOURCES, and LINKS for the
# libraries whose headers it may include.

function(genslc_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Folded constants must not depend on whether the host has a fused multiply-add.
  target_compile_options(${target} PRIVATE -ffp-contract=off
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${GENSLC_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

function(genslc_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(${target} STATIC ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC fmt::fmt ${arg_LINKS})
  genslc_configure(${target})
endfunction()

function(genslc_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LINKS})
  genslc_configure(${target})
endfunction()

function(genslc_test target)
  if(NOT GENSLC_BUILD_TESTS)
    return()
  endif()
  genslc_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main)
  # Optimising test bodies costs more build time than it saves.
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${target} PROPERTIES TIMEOUT 1800)  # The exhaustive tests are slow under a sanitizer.
  set_tests_properties(${target} PROPERTIES LABELS unit)
  add_dependencies(unit_tests ${target})
endfunction()

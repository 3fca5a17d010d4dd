genslc_program(genslc
  SOURCES
    arguments.cpp build.cpp command_line.cpp depfile.cpp embedding.cpp heap.cpp help.cpp hints.cpp
    jobs.cpp main.cpp messages.cpp session.cpp source_options.cpp specialization.cpp spirv_check.cpp
    spirv_output.cpp
    state.cpp state_items.cpp warnings.cpp
  LINKS genslc_report khronos::spirv_tools)
target_compile_definitions(genslc PRIVATE GENSLC_VERSION="${PROJECT_VERSION}")
add_executable(genslc::genslc ALIAS genslc)

if(GENSLC_BUILD_TESTS)
  find_package(Python3 3.11 REQUIRED)
  foreach(name analysis command_line front_end glslc outputs released spirv_input spirv_output)
    add_test(NAME ${name}_test
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/${name}_test.py)
    set_tests_properties(${name}_test PROPERTIES
      ENVIRONMENT GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
endif()

find_package(nlohmann_json CONFIG REQUIRED)

genslc_program(genslc
  SOURCES command_line.cpp jobs.cpp main.cpp statistics.cpp
  LINKS genslc_tools_common nlohmann_json::nlohmann_json)
target_compile_definitions(genslc PRIVATE GENSLC_VERSION="${PROJECT_VERSION}")

if(GENSLC_BUILD_TESTS)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME command_line_test
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tests/command_line_test.py)
  set_tests_properties(command_line_test PROPERTIES
    ENVIRONMENT GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

find_package(CLI11 CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)

genslc_program(genslc-db SOURCES disassemble.cpp dumps.cpp main.cpp measure.cpp report.cpp rows.cpp rules.cpp stats.cpp table.cpp
  LINKS genslc_tools_common Boost::headers CLI11::CLI11)
# The CSV library shortens a long file name in its messages on purpose.
set_source_files_properties(table.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-truncation>)

if(GENSLC_BUILD_TESTS)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME report_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tests/report_test.py)
  set_tests_properties(report_test PROPERTIES ENVIRONMENT GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

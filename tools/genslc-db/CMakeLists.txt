find_package(CLI11 CONFIG REQUIRED)

genslc_program(genslc-db SOURCES main.cpp measure.cpp stats.cpp
  LINKS genslc_tools_common CLI11::CLI11)
# It only reads the arguments, and optimising CLI11 takes longer than building the rest.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

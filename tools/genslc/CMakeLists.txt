find_package(nlohmann_json CONFIG REQUIRED)

genslc_program(genslc
  SOURCES command_line.cpp jobs.cpp main.cpp statistics.cpp
  LINKS genslc_tools_common nlohmann_json::nlohmann_json)
target_compile_definitions(genslc PRIVATE GENSLC_VERSION="${PROJECT_VERSION}")

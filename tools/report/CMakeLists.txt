find_package(nlohmann_json CONFIG REQUIRED)

foreach(kind html css js)
  file(READ page/report.${kind} page_${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.${kind})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

genslc_library(genslc_report
  SOURCES budget.cpp json.cpp listing.cpp pipeline.cpp sources.cpp text.cpp
  LINKS genslc_tools_common)
target_link_libraries(genslc_report PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(genslc_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

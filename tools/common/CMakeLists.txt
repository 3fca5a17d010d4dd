genslc_library(genslc_tools_common SOURCES entry_points.cpp files.cpp parallel.cpp settings.cpp LINKS genslc_driver)

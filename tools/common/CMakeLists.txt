genslc_library(genslc_tools_common SOURCES files.cpp parallel.cpp settings.cpp LINKS genslc_driver)

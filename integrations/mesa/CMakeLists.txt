add_subdirectory(adapter)

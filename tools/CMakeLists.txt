add_subdirectory(mock-gpu)
add_subdirectory(common)
add_subdirectory(genslc)
add_subdirectory(genslc-db)

add_subdirectory(mock-gpu)

add_subdirectory(mock-gpu)
add_subdirectory(vulkan)

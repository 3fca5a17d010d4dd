add_library(genslc-mock-gpu MODULE mock_gpu.cpp)
target_link_libraries(genslc-mock-gpu PRIVATE genslc_sim)
genslc_configure(genslc-mock-gpu)

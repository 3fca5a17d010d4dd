cmake_minimum_required(VERSION 3.21)
project(genslc_example C CXX)  # The static library needs C++'s linker.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

find_package(genslc REQUIRED COMPONENTS static)
add_executable(compile compile.c)
target_link_libraries(compile PRIVATE genslc::shared)
add_executable(compile_static compile.c)
target_link_libraries(compile_static PRIVATE genslc::static)

cmake_minimum_required(VERSION 3.25)
project(genslc VERSION 0.1.0 DESCRIPTION "A GLSL compiler for Intel GPUs" LANGUAGES C CXX)

option(GENSLC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GENSLC_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
if(GENSLC_BUILD_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
endif()

include(cmake/Targets.cmake)

foreach(folder isa ir frontend passes backend driver sim tools runtime-tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

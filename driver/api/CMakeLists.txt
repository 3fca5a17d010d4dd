find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/driver/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(genslc_api OBJECT caching.cpp compiling.cpp i915.cpp no_destructors.cpp request.cpp result.cpp)
genslc_configure(genslc_api)
target_include_directories(genslc_api PRIVATE ${headers} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(genslc_api PRIVATE GENSLC_WITH_GLSLANG=$<BOOL:${GENSLC_WITH_GLSLANG}>)
# Under -Og, GCC cannot inline the functions that xxHash marks always_inline.
target_compile_definitions(genslc_api PRIVATE $<$<CONFIG:Debug>:XXH_NO_INLINE_HINTS=1>)
target_link_libraries(genslc_api PRIVATE genslc_driver)

add_library(genslc_shared SHARED $<TARGET_OBJECTS:genslc_api>)
target_link_libraries(genslc_shared PRIVATE genslc_driver)
target_link_options(genslc_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--wrap=__cxa_atexit LINKER:-z,nodelete)
set_target_properties(genslc_shared PROPERTIES SOVERSION 1 EXPORT_NAME shared)

# The archive holds one object file, in which only the symbols of the C interface are global. A program can
# therefore link its own glslang or SPIRV-Tools beside ours.
set(folders driver backend passes frontend ir isa)
list(TRANSFORM folders PREPEND genslc_)
list(TRANSFORM folders REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
list(APPEND archives $<TARGET_PROPERTY:khronos::spirv_tools,INTERFACE_LINK_LIBRARIES>)
if(GENSLC_WITH_GLSLANG)
  list(APPEND archives $<TARGET_PROPERTY:khronos::glslang,INTERFACE_LINK_LIBRARIES>)
endif()
add_custom_command(OUTPUT genslc.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation --wrap=__cxa_atexit -o genslc.o $<TARGET_OBJECTS:genslc_api>
    --start-group ${archives} --end-group
  # GCC's STB_GNU_UNIQUE symbols must be made weak before objcopy can make them local.
  COMMAND ${CMAKE_NM} --defined-only --extern-only --format=just-symbols genslc.o > symbols.txt
  COMMAND ${CMAKE_OBJCOPY} --weaken-symbols=symbols.txt genslc.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=genslc_* genslc.o
  DEPENDS genslc_api $<TARGET_OBJECTS:genslc_api> ${folders} COMMAND_EXPAND_LISTS VERBATIM)
add_library(genslc_static STATIC genslc.o)
# The archive has no C++ source, so CMake would link a C program without the C++ runtime.
target_link_libraries(genslc_static INTERFACE fmt::fmt Threads::Threads ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
target_link_options(genslc_static INTERFACE LINKER:--build-id)
set_target_properties(genslc_static PROPERTIES EXPORT_NAME static
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

foreach(kind shared static)
  target_include_directories(genslc_${kind} INTERFACE ${headers})
  set_target_properties(genslc_${kind} PROPERTIES OUTPUT_NAME genslc LINKER_LANGUAGE CXX)
  add_library(genslc::${kind} ALIAS genslc_${kind})
endforeach()

if(GENSLC_BUILD_TESTS)
  genslc_test(api_test SOURCES tests/api_test.cpp LINKS genslc_shared)
  genslc_test(callers_state_test SOURCES tests/callers_state_test.cpp LINKS genslc_shared)
  # Exports the test's operator new, so that the library calls it.
  set_target_properties(callers_state_test PROPERTIES ENABLE_EXPORTS ON)
  genslc_program(stress SOURCES tests/stress.cpp LINKS genslc_shared genslc_tools_common)
  set_target_properties(stress PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME library_test
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/library_test.py ${PROJECT_BINARY_DIR})
endif()

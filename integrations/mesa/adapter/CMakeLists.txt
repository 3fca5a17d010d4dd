set(mesa_build ${GENSLC_MESA_TREE}/build)
file(STRINGS ${GENSLC_MESA_TREE}/source/VERSION mesa_version)
if(NOT mesa_version STREQUAL 25.0.7)
  message(FATAL_ERROR "${GENSLC_MESA_TREE} has Mesa ${mesa_version}, and the adapter is written for Mesa 25.0.7 only.")
endif()

genslc_library(genslc_mesa_adapter LINKS genslc_ir SOURCES
  cache_key.cpp library.cpp prepare.cpp record.cpp settings.cpp
  import/alu.cpp import/bindings.cpp import/control_flow.cpp import/fragment.cpp import/import.cpp
  import/importer.cpp import/locals.cpp import/matrix_products.cpp import/memory.cpp import/packing.cpp
  import/subgroups.cpp import/system_values.cpp import/textures.cpp import/varyings.cpp)
target_include_directories(genslc_mesa_adapter PUBLIC ${PROJECT_SOURCE_DIR}/driver/include)
# A driver may have only one of Mesa's compilers, and must not be linked with calls to the other.
genslc_library(genslc_mesa_brw LINKS genslc_mesa_adapter SOURCES brw.cpp)
genslc_library(genslc_mesa_elk LINKS genslc_mesa_adapter SOURCES elk.cpp)

# Mesa's headers must be read as its own compiler reads them.
file(STRINGS ${mesa_build}/compile_commands.json mesa_command REGEX "\"command\".*/brw_compile_vs\\.cpp\"")
string(REGEX MATCHALL " -D[^ ]+" mesa_definitions "${mesa_command}")
string(REGEX MATCHALL " -I[^ ]+" mesa_folders "${mesa_command}")
list(TRANSFORM mesa_definitions REPLACE "^ -D" "")
list(TRANSFORM mesa_folders REPLACE "^ -I" "${mesa_build}/")
target_compile_definitions(genslc_mesa_adapter PUBLIC ${mesa_definitions})
target_include_directories(genslc_mesa_adapter SYSTEM PUBLIC ${mesa_folders})

find_package(Python3 3.11 REQUIRED)
set(prefix ${PROJECT_BINARY_DIR}/lib/genslc-mesa)
separate_arguments(link_options UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}")
add_custom_command(OUTPUT ${prefix}/lib/libvulkan_intel.so
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/relink.py ${GENSLC_MESA_TREE} ${prefix}
    $<TARGET_FILE:genslc_mesa_brw> $<TARGET_FILE:genslc_mesa_elk>
    $<TARGET_FILE:genslc_mesa_adapter> $<TARGET_FILE:genslc_ir> $<TARGET_LINKER_FILE:fmt::fmt> ${link_options}
  DEPENDS relink.py genslc_mesa_brw genslc_mesa_elk genslc_mesa_adapter genslc_ir
  COMMENT "Linking Mesa's drivers with the adapter" VERBATIM)
add_custom_target(genslc-mesa-drivers ALL DEPENDS ${prefix}/lib/libvulkan_intel.so)

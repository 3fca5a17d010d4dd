genslc_library(genslc_frontend
  SOURCES
    files.cpp large_stack.cpp
    arb/bindings.cpp arb/machine.cpp arb/opcodes.cpp arb/program.cpp arb/tokens.cpp
    glsl/text.cpp glsl/tokens.cpp
    link/builtins.cpp link/compare.cpp link/findings.cpp link/objects.cpp link/overlaps.cpp
    link/stages.cpp link/uniforms.cpp link/varyings.cpp
    spirv/access.cpp spirv/arithmetic.cpp spirv/binary.cpp spirv/composites.cpp spirv/constants.cpp
    spirv/control_flow.cpp spirv/extended.cpp spirv/import.cpp spirv/instruction.cpp
    spirv/layout.cpp spirv/locals.cpp spirv/matrices.cpp spirv/memory.cpp spirv/module.cpp
    spirv/reflection.cpp spirv/resources.cpp spirv/subgroups.cpp spirv/synchronisation.cpp spirv/system_values.cpp
    spirv/textures.cpp spirv/types.cpp spirv/values.cpp spirv/varyings.cpp
    spirv/direct_varyings.cpp spirv/dot_products.cpp spirv/entry_points.cpp
    spirv/enumerants.cpp spirv/modes.cpp spirv/integer_functions.cpp spirv/pointers.cpp
    spirv/switch_cases.cpp spirv/tables.cpp spirv/varying_leaf.cpp
  LINKS genslc_ir)

# SPIRV-Tools names only opcodes, so the names of other enumerants are taken from the header.
get_target_property(spirv_includes khronos::spirv_headers INTERFACE_INCLUDE_DIRECTORIES)
set(spirv_folder ${spirv_includes}/spirv/unified1)
set(kinds Capability Decoration ExecutionMode MemoryAccess ImageOperands MemorySemantics
  AddressingModel MemoryModel StorageClass BuiltIn Scope)
list(JOIN kinds "|" kinds)
set(enumerant "^ *Spv(${kinds})([A-Za-z0-9_]+) = ([0-9a-fx]+),$")
file(STRINGS ${spirv_folder}/spirv.h names REGEX "${enumerant}")
list(FILTER names EXCLUDE REGEX "Shift = | = 0x7fffffff")
list(TRANSFORM names REPLACE "Mask = 0x" " = 0x")
list(TRANSFORM names REPLACE "${enumerant}" "{OperandKind::\\1, \\3, \"\\2\"},")
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT generated/enumerant_names.inc CONTENT "${names}\n")
target_include_directories(genslc_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(GENSLC_WITH_GLSLANG)
  target_sources(genslc_frontend PRIVATE
    glsl/builtin_limits.cpp glsl/compiler.cpp glsl/depth_texture_mode.cpp glsl/extensions.cpp
    glsl/hlsl.cpp glsl/includes.cpp glsl/link_units.cpp glsl/log.cpp glsl/refusals.cpp glsl/shader_object.cpp)
  target_link_libraries(genslc_frontend PRIVATE khronos::glslang)
else()
  target_sources(genslc_frontend PRIVATE glsl/without_glslang.cpp)
endif()
target_link_libraries(genslc_frontend PRIVATE
  khronos::spirv_tools khronos::spirv_headers Threads::Threads)

genslc_test(frontend_test SOURCES tests/glsl_test.cpp tests/glslang_patches_test.cpp
  tests/import_test.cpp
  LINKS genslc_frontend khronos::spirv_tools)
if(GENSLC_BUILD_TESTS)
  find_package(nlohmann_json CONFIG REQUIRED)
  genslc_test(grammar_test SOURCES tests/grammar_test.cpp
    LINKS genslc_frontend khronos::spirv_headers nlohmann_json::nlohmann_json)
  target_compile_definitions(grammar_test PRIVATE GENSLC_SPIRV_FOLDER="${spirv_folder}")
endif()
genslc_test(arb_test SOURCES tests/arb_test.cpp LINKS genslc_frontend)

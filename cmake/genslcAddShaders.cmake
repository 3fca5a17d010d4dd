# genslc_add_shaders(NAME SOURCES file... [EMIT object|spirv|asm|raw] [GPU gpu] [HEADER] [STATS]
#                    [OUTPUT_DIRECTORY folder] [INCLUDE_DIRECTORIES folder...]
#                    [DEFINITIONS name[=value]...] [OPTIONS argument...])
#
# Adds a target that compiles each source by itself. docs/building.md describes it.
function(genslc_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADER;STATS" "EMIT;GPU;OUTPUT_DIRECTORY"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "genslc_add_shaders(${name} ${arg_UNPARSED_ARGUMENTS}): expected SOURCES")
  endif()

  set(suffix_object .o)
  set(suffix_spirv .spv)
  set(suffix_asm .s)
  set(suffix_raw .bin)
  if(NOT arg_EMIT)
    set(arg_EMIT object)
  elseif(NOT DEFINED suffix_${arg_EMIT})
    message(FATAL_ERROR "genslc_add_shaders(${name}): EMIT takes object, spirv, asm or raw")
  endif()
  set(suffix ${suffix_${arg_EMIT}})
  set(options --emit=${arg_EMIT} --root=${CMAKE_CURRENT_SOURCE_DIR})
  if(arg_EMIT STREQUAL spirv)
    list(APPEND options --target-env=vulkan)  # The default is glslc's. OPTIONS may override it.
  endif()
  if(arg_GPU)
    list(APPEND options --target=${arg_GPU})
  endif()
  if(arg_HEADER)
    list(APPEND options -mfmt=header)
    string(APPEND suffix .h)
  endif()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND options -I${folder})
  endforeach()
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE stem)
    if(stem MATCHES "^\\.\\./")
      cmake_path(GET source FILENAME stem)
    endif()
    set(output ${arg_OUTPUT_DIRECTORY}/${stem}${suffix})
    cmake_path(GET output PARENT_PATH folder)
    set(report "")
    if(arg_STATS)
      set(report ${arg_OUTPUT_DIRECTORY}/${stem}.json)
    endif()
    list(TRANSFORM report PREPEND --stats-file= OUTPUT_VARIABLE report_option)
    add_custom_command(
      OUTPUT ${output} ${report}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND genslc::genslc ${options} ${arg_DEFINITIONS} ${arg_OPTIONS} ${report_option}
        -MD -MF ${output}.d -o ${output} ${source}
      DEPENDS ${source} genslc::genslc
      DEPFILE ${output}.d
      COMMENT "Compiling shader ${stem}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs ${output})
  endforeach()

  # A target that links with this one is built after the shaders, and can include their headers.
  add_custom_target(${name}_compile ALL DEPENDS ${outputs})
  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_compile)
  target_include_directories(${name} INTERFACE ${arg_OUTPUT_DIRECTORY})
  set_target_properties(${name} PROPERTIES GENSLC_OUTPUTS "${outputs}")
endfunction()

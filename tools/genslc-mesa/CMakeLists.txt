find_package(CLI11 CONFIG REQUIRED)

genslc_program(genslc-mesa
  SOURCES
    environment.cpp gpus.cpp installation.cpp main.cpp outputs.cpp process.cpp report_kernels.cpp
    report_log.cpp settings.cpp switches.cpp version.cpp
  LINKS genslc_tools_common CLI11::CLI11 ${CMAKE_DL_LIBS})
target_include_directories(genslc-mesa PRIVATE ${PROJECT_SOURCE_DIR}/driver/include)
target_compile_definitions(genslc-mesa PRIVATE GENSLC_VERSION="${PROJECT_VERSION}")

# The self-test is written in Python, as piglit is, and shares its modules with the project's own harness.
set(shared_modules mesa_log.py mesa_verdicts.py piglit_programs.py run_piglit.py wrapper.py)
list(TRANSFORM shared_modules PREPEND ${PROJECT_SOURCE_DIR}/runtime-tests/)
foreach(module self_test.py ${shared_modules})
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${PROJECT_BINARY_DIR}/share/genslc-mesa/${name} COPYONLY)
endforeach()

if(GENSLC_BUILD_TESTS)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME genslc_mesa_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/command_test.py)
  set_tests_properties(genslc_mesa_test PROPERTIES ENVIRONMENT GENSLC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

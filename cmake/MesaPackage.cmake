# The genslc-mesa package. It has its own copy of the library, so that the two always match, and puts nothing
# where a loader would find it without the genslc-mesa command.

set(mesa_only COMPONENT mesa EXCLUDE_FROM_ALL)

# The private prefix has the layout of the build folder.
set(private lib/genslc-mesa)
install(TARGETS genslc-mesa DESTINATION ${private}/bin ${mesa_only})
install(TARGETS genslc_shared genslc-mock-gpu genslc-mock-node
  LIBRARY DESTINATION ${private}/lib ${mesa_only} NAMELINK_SKIP)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/genslc-mesa DESTINATION ${private}/lib ${mesa_only})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/genslc-mesa DESTINATION ${private}/share ${mesa_only})
file(CREATE_LINK ../${private}/bin/genslc-mesa ${PROJECT_BINARY_DIR}/genslc-mesa.link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/genslc-mesa.link DESTINATION bin RENAME genslc-mesa ${mesa_only})

# CPack strips only the targets that CMake built.
install(CODE "
  file(GLOB_RECURSE drivers \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${private}/lib/genslc-mesa/*.so*\")
  if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND \"${CMAKE_STRIP}\" --strip-unneeded \${drivers} COMMAND_ERROR_IS_FATAL ANY)
  endif()" ${mesa_only})

file(READ LICENSE own_licence)
file(READ ${GENSLC_MESA_TREE}/source/docs/license.rst mesa_notice)
file(READ ${GENSLC_MESA_TREE}/source/licenses/MIT mesa_licence)
file(STRINGS ${GENSLC_MESA_TREE}/source/VERSION mesa_version)
configure_file(cmake/mesa-copyright.in mesa-copyright @ONLY)
set(documents share/doc/genslc-mesa)
install(FILES ${PROJECT_BINARY_DIR}/mesa-copyright DESTINATION ${documents} RENAME copyright ${mesa_only})
install(DIRECTORY ${GENSLC_MESA_TREE}/source/licenses DESTINATION ${documents} ${mesa_only})
install(FILES docs/mesa.md DESTINATION ${documents} ${mesa_only})
# Mesa's copyright notices, which its licence says must go with it, are only in its source files.
install(CODE "
  execute_process(COMMAND grep -rhIoE \"Copyright (©|[(][Cc][)]|[0-9]).*\" src include COMMAND sort -u
    WORKING_DIRECTORY \"${GENSLC_MESA_TREE}/source\" COMMAND_ERROR_IS_FATAL ANY
    OUTPUT_FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${documents}/mesa-notices\")" ${mesa_only})

configure_file(cmake/CPackMesaConfig.cmake.in CPackMesaConfig.cmake @ONLY)

# What `cmake --install` and `cpack` deliver.

include(CMakePackageConfigHelpers)

if(GENSLC_WITH_GLSLANG)
  install(TARGETS genslc EXPORT genslcTargets)
  if(GENSLC_BUILD_ALL_TOOLS)
    install(TARGETS genslc-db genslc-run)
  endif()

  # Under this name genslc writes SPIR-V. It stays off the PATH, where the real glslc may be.
  set(stand_in_folder ${CMAKE_INSTALL_LIBEXECDIR}/genslc)
  file(RELATIVE_PATH to_program /${stand_in_folder} /${CMAKE_INSTALL_BINDIR}/genslc)
  file(CREATE_LINK ${to_program} ${PROJECT_BINARY_DIR}/glslc SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/glslc DESTINATION ${stand_in_folder})

  add_custom_command(OUTPUT genslc.1 COMMAND genslc --manual > genslc.1 DEPENDS genslc)
  add_custom_target(genslc_manual ALL DEPENDS genslc.1)
  install(FILES ${PROJECT_BINARY_DIR}/genslc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(TARGETS genslc_shared EXPORT genslcTargets)
install(TARGETS genslc_static EXPORT genslcStaticTargets)
install(DIRECTORY driver/include/ TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/genslc)
write_basic_package_version_file(genslcConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT genslcTargets NAMESPACE genslc:: DESTINATION ${package_folder})
install(EXPORT genslcStaticTargets NAMESPACE genslc:: DESTINATION ${package_folder})
configure_file(cmake/genslcConfig.cmake.in genslcConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/genslcConfig.cmake cmake/genslcAddShaders.cmake
  ${PROJECT_BINARY_DIR}/genslcConfigVersion.cmake DESTINATION ${package_folder})

set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_prefix /${pc_folder} /)
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
configure_file(cmake/genslc.pc.in genslc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/genslc.pc DESTINATION ${pc_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The genslc project")
set(CPACK_PACKAGE_CONTACT "The genslc project")
set(CPACK_PACKAGE_DESCRIPTION "It takes glslc's command line, and tells what a shader costs on
Intel hardware without needing that hardware or its driver.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME genslc-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

if(TARGET genslc-mesa-drivers)
  include(cmake/MesaPackage.cmake)
endif()

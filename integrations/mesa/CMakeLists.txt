add_subdirectory(adapter)
if(GENSLC_BUILD_TESTS)
  add_subdirectory(tests)
endif()

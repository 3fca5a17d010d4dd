add_subdirectory(mock-gpu)
add_subdirectory(vulkan)

set(GENSLC_MESA_TREE "" CACHE PATH "The Mesa that third_party/mesa/build has built, if the adapter is wanted")
if(GENSLC_MESA_TREE)
  add_subdirectory(mesa)
endif()

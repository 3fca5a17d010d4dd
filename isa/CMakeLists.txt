genslc_library(genslc_isa SOURCES
  target.cpp
  gen/launch_state.cpp
  gen/messages.cpp)

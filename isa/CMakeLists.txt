genslc_library(genslc_isa SOURCES
  target.cpp
  gen/assembler.cpp
  gen/checker.cpp
  gen/checks/control_flow.cpp
  gen/checks/dependencies.cpp
  gen/checks/launch.cpp
  gen/checks/older_targets.cpp
  gen/checks/operands.cpp
  gen/checks/operations.cpp
  gen/checks/sends.cpp
  gen/disassembler.cpp
  gen/encoding/gen11.cpp
  gen/encoding/gen12.cpp
  gen/encoding/gen4.cpp
  gen/encoding/gen5.cpp
  gen/encoding/gen6.cpp
  gen/encoding/gen7.cpp
  gen/encoding/gen8.cpp
  gen/encoding/jumps.cpp
  gen/launch_state.cpp
  gen/messages.cpp
  gen/messages/data_port.cpp
  gen/messages/older_ports.cpp
  gen/messages/render_target.cpp
  gen/messages/sampler.cpp
  gen/messages/urb.cpp
  gen/scoreboard.cpp
  gen/timing.cpp
  i915/checker.cpp
  i915/disassembler.cpp
  i915/encoding.cpp)

genslc_test(isa_tests LINKS genslc_isa SOURCES
  tests/checker_test.cpp
  tests/encoding_test.cpp
  tests/i915_test.cpp
  tests/messages_test.cpp)

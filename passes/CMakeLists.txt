genslc_library(genslc_passes LINKS genslc_ir SOURCES
  rewriter.cpp
  algebraic/compare_rules.cpp algebraic/float_rules.cpp algebraic/instantiate.cpp
  algebraic/integer_rules.cpp
  algebraic/late_rules.cpp algebraic/logic_rules.cpp algebraic/match.cpp algebraic/rule.cpp
  algebraic/rule_index.cpp algebraic/simplifier.cpp
  analysis/divergence.cpp analysis/float_range.cpp analysis/integer_range.cpp
  analysis/local_indices.cpp analysis/local_lifetimes.cpp analysis/trip_count.cpp analysis/uses.cpp
  glsl/matrix_signs.cpp glsl/vector_rules.cpp
  link/varyings.cpp
  lower/emulated_state.cpp lower/gather_exits.cpp lower/invocation_ids.cpp lower/pipeline_state.cpp
  lower/division.cpp lower/flatten_exits.cpp lower/lower_functions.cpp lower/lower_locals.cpp
  lower/float64.cpp lower/int64.cpp lower/lower_types.cpp lower/scalarise.cpp
  lower/soft_doubles.cpp lower/wide_scans.cpp
  opt/convert_ifs.cpp opt/dissolve_blocks.cpp opt/fuse_multiply_add.cpp opt/mark_exact.cpp
  opt/forward_memory.cpp opt/merge_ifs.cpp opt/merge_memory.cpp opt/rotate_loops.cpp
  opt/move_code.cpp opt/promote_locals.cpp opt/unroll_loops.cpp)

if(GENSLC_BUILD_TESTS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
  genslc_library(genslc_pass_harness SOURCES tests/harness.cpp tests/samples.cpp
    LINKS genslc_passes GTest::gtest)
  genslc_test(passes_test LINKS genslc_pass_harness
    SOURCES tests/analysis_test.cpp tests/arithmetic_test.cpp
  tests/soft_doubles_test.cpp tests/control_flow_test.cpp tests/locals_test.cpp)
  genslc_test(proof_test LINKS genslc_pass_harness PkgConfig::Z3
    SOURCES tests/claim.cpp tests/proof_test.cpp tests/prove.cpp)
  target_compile_definitions(proof_test PRIVATE
    GENSLC_UNPROVED_RULES="${CMAKE_CURRENT_SOURCE_DIR}/tests/unproved_rules.txt")
endif()

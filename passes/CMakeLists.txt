genslc_library(genslc_passes LINKS genslc_ir SOURCES
  rewriter.cpp
  algebraic/compare_rules.cpp algebraic/float_rules.cpp algebraic/integer_rules.cpp
  algebraic/late_rules.cpp algebraic/logic_rules.cpp algebraic/match.cpp algebraic/rule.cpp
  algebraic/simplifier.cpp
  analysis/divergence.cpp analysis/float_range.cpp analysis/integer_range.cpp
  analysis/local_indices.cpp analysis/trip_count.cpp analysis/uses.cpp
  glsl/vector_rules.cpp
  link/varyings.cpp
  lower/color_state.cpp
  lower/division.cpp lower/flatten_exits.cpp lower/lower_functions.cpp lower/lower_locals.cpp
  lower/scalarise.cpp
  opt/convert_ifs.cpp opt/dissolve_blocks.cpp opt/fuse_multiply_add.cpp opt/mark_invariant.cpp
  opt/forward_memory.cpp opt/merge_memory.cpp opt/rotate_loops.cpp
  opt/move_code.cpp opt/promote_locals.cpp opt/unroll_loops.cpp)

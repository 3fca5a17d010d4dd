#include "backend/gen/tests/pass_test.h"
#include "backend/gen/vec4/passes.h"

namespace genslc::backend {
namespace {

TEST(Vec4Pack, JoinsComponentsThatAreComputedAlike) {
  expect_pass(vec4::pack, "hsw", R"(simd 8 {vec4}
    %0 = block 1 payload r1
    mov (8) %1:ud %0<4;4,0>:ud
    mov (8) %2:ud %0.1<4;4,0>:ud
    mul (8) %3:f %2:f 2:f
    mul (8) %4:f %1:f 2:f
    mov (8) %5:ud.x %3:ud {Align16}
    mov (8) %5:ud.y %4:ud {partial Align16}
    send (8) _ [%5] vec4_urb{write} {EOT})",
              R"(simd 8 {vec4}
    %0 = block 1 payload r1
    mul (8) %5:f.xy %0<4;4,1>:f.yxxx 2:f {Align16}
    send (8) _ [%5] vec4_urb{write} {EOT})");
}

TEST(Vec4Atomics, RunInOneLaneOfEachVertex) {
  expect_pass(vec4::do_atomics_once, "hsw", R"(simd 8 {vec4}
    send (8) [%1] [%0] memory{op=atomic atomic=increment}
    send (8) _ [%1] vec4_urb{write} {EOT})",
              R"(simd 8 {vec4}
    send (8) [%2].x [%0] memory{op=atomic atomic=increment} {Align16}
    mov (8) %1:ud %2<4;4,0>:ud
    send (8) _ [%1] vec4_urb{write} {EOT})");
}

}  // namespace
}  // namespace genslc::backend

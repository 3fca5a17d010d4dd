#include "backend/gen/select/select.h"

#include "backend/gen/plan/choose_layout.h"
#include "backend/gen/tests/pass_test.h"
#include "ir/text.h"
#include "ir/validate.h"

namespace genslc::backend {
namespace {

Program select_from(std::string_view target, unsigned simd, std::string_view text,
                    const StageLayout* given = nullptr) {
  const ir::Shader shader = ir::parse(text);
  ir::validate(shader);
  const Options options{.target = isa::find_target(target), .first_varying_slot = 2};
  const ShaderFacts facts(shader, *options.target);
  const StageLayout layout = given != nullptr ? *given : choose_layout(facts, options);
  Program program = select_instructions(StagePlan(facts, options, layout), simd);
  validate(program);
  return program;
}

TEST(Select, FoldsModifiersAndKeepsUniformValuesScalar) {
  expect_text(select_from("skl", 8, R"(
    shader stage=vertex
    input name="a" type=f32 location=0
    output name="position" type=f32 builtin=position
    resource name="push" kind=push_constants size=8
    %0 = load_input.f32 [0]
    %1 = load_constant.f32 [0] 0, 4
    %2 = fadd.f32 %1, 1.0
    %3 = fneg.f32 %0
    %4 = fmul.f32 %3, %2
    %5 = fsat.f32 %4
    store_output [0] %5
  )"),
              R"(simd 8
    %0 = block 1 payload r0
    %1 = block 1 payload r3
    %2 = block 1 payload r2
    %3 = scalar
    %5 = block 1 payload r1
    (W) add (1) %3<0>:f %2.1<0>:f 1:f
    mul (8) (sat) %4:f -%1:f %3<0>:f
    mov (8) %6:ud 0:ud
    mov (8) %7:ud 0:ud
    mov (8) %8:ud 0:ud
    mov (8) %9:ud 0:ud
    send (8) _ [%5,%6,%7,%8,%9,%4] urb{write} {header=1 order=writes EOT})");
}

constexpr std::string_view buffer_copy = R"(
    shader stage=compute workgroup_size=[32, 1, 1]
    resource name="from" kind=storage_buffer
    resource name="to" kind=storage_buffer binding=1
    %0 = load_system.i32 [11]
    %1 = load.i32 [0] 0, %0
    store [1] 0, %0, %1
)";

TEST(Select, SplitsSimd32AndLeavesAccessesAbstract) {
  expect_text(select_from("skl", 32, buffer_copy), R"(simd 32
    %0 = block 1 payload r0
    %1 = block 1 payload r1
    %2 = block 1 payload r2
    %4 = lanes 16 from 16
    %6 = lanes 16 from 16
    mov (16) %5:d %1:uw
    send (16) [%3] [%5] memory {order=reads}
    mov (16|M16) %6:d %2:uw
    send (16|M16) [%4] [%6] memory {order=reads}
    send (16) _ [%5,%3] memory{op=store surface=1} {order=writes}
    send (16|M16) _ [%6,%4] memory{op=store surface=1} {order=writes}
    (W) send (8) _ [%0] thread_end {order=writes EOT})");
}

TEST(Select, TakesTheBindingTableFromTheLayout) {
  using enum Surface::Kind;
  StageLayout layout{.surfaces = {{unused}, {buffer, 1}, {unused}, {buffer, 0}}};
  expect_text(select_from("skl", 8, buffer_copy, &layout), R"(simd 8
    %0 = block 1 payload r0
    %1 = block 1 payload r1
    mov (8) %3:d %1:uw
    send (8) [%2] [%3] memory{surface=3} {order=reads}
    send (8) _ [%3,%2] memory{op=store surface=1} {order=writes}
    (W) send (8) _ [%0] thread_end {order=writes EOT})");
  layout.surfaces.pop_back();
  EXPECT_THAT([&] { select_from("skl", 8, buffer_copy, &layout); },
              testing::ThrowsMessage<ir::Error>(
                  testing::HasSubstr("the layout has no binding table entry for 'from'")));
}

constexpr std::string_view scaled_constant = R"(
    shader
    input name="a" type=f32 interpolation=flat places=[0, -1, -1, -1]
    output name="colour" type=f32 location=0
    resource name="block" kind=uniform_buffer size=128
    %0 = load_input.f32 [0]
    %1 = load_constant.f32 [0] 0, 72
    %2 = ffma.f32 %0, %1, 0.5
    store_output [0] %2
)";

TEST(Select, ReadsWhatIsPushedFromThePayload) {
  expect_text(select_from("skl", 8, scaled_constant), R"(simd 8
    %0 = block 1 payload r0
    %1 = block 1 payload r4
    %2 = block 1 payload r3
    %3 = block 1 payload r2
    mad (8) %4:f %3<0>:f %1.3<0>:f %2.2<0>:f
    send (8) _ [%4,%5,%6,%7] target{last} {order=writes EOT})");
}

TEST(Select, LoadsWhatIsNotPushed) {
  const StageLayout layout{.surfaces = {{Surface::Kind::buffer, 0}, {Surface::Kind::render_target}},
                           .varyings = {2}};
  expect_text(select_from("skl", 8, scaled_constant, &layout), R"(simd 8
    %0 = block 1 payload r0
    %1 = block 1 payload r2
    %2 = block 1
    %3 = block 2
    %4 = scalar
    (W) mov (8) %2:ud 4:ud
    (W) send (8) [%3] [%2] memory{addressing=aligned_block} {header=1}
    (W) mov (1) %4<0>:ud 0x3f000000:ud
    mad (8) %5:f %4<0>:f %1.3<0>:f %3.2<0>:f
    send (8) _ [%5,%6,%7,%8] target{surface=1 last} {order=writes EOT})");
}

TEST(Select, CarriesValuesRoundALoopInPhiCopies) {
  expect_text(select_from("skl", 8, R"(
    shader stage=vertex
    input name="a" type=f32 location=0
    output name="position" type=f32 builtin=position
    %0 = load_input.f32 [0]
    r0: loop
      %1 = param.f32 [0] %0
      %2 = fmul.f32 %1, 0.5
      %3 = flt.bool %2, 1.0
      r1: if %3
        exit r0 %2
      else
        exit r1
      end
      repeat %2
    end
    %4 = result.f32 [0]
    store_output [0] %4
  )"),
              R"(simd 8
    %0 = block 1 payload r0
    %1 = block 1 payload r2
    %5 = block 1 payload r1
    mov (8) %3:ud %1:ud
    loop (8) {divergent}
      mul (8) %4:f %3:f 0.5:f
      cmp (8) (lt)f0.0 null:f %4:f 1:f
      copy (8) %3:ud %4:ud
      copy (8) %2:ud %3:ud
    (~f0.0) while (8) {divergent}
    mov (8) %6:ud 0:ud
    mov (8) %7:ud 0:ud
    mov (8) %8:ud 0:ud
    mov (8) %9:ud 0:ud
    send (8) _ [%5,%6,%7,%8,%9,%2] urb{write} {header=1 order=writes EOT})");
}

}  // namespace
}  // namespace genslc::backend

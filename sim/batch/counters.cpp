// Adds what a draw did to the registers that queries read. Each stage has its own switch, so that a
// driver can leave its clears and copies out.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

struct Counter {
  uint32_t offset;
  uint64_t DrawStatistics::* amount;
  Command stage;
  Field is_enabled;
};

using Of = DrawStatistics;

// clang-format off
constexpr Counter counters[] = {
    {mmio::vertices,               &Of::vertices,               Command::vf_statistics, vf::counts},
    {mmio::primitives,             &Of::primitives,             Command::vf_statistics, vf::counts},
    {mmio::vertex_invocations,     &Of::vertex_invocations,     Command::vs,            vs::counts},
    {mmio::patches,                &Of::patches,                Command::hs,            hs::counts},
    {mmio::evaluation_invocations, &Of::evaluation_invocations, Command::ds,            ds::counts},
    {mmio::geometry_invocations,   &Of::geometry_invocations,   Command::gs,            gs::counts},
    {mmio::geometry_primitives,    &Of::geometry_primitives,    Command::gs,            gs::counts},
    {mmio::clipper_inputs,         &Of::clipper_inputs,         Command::clip,          clip::counts},
    {mmio::clipper_outputs,        &Of::clipper_outputs,        Command::sf,            sf::counts},
    {mmio::pixel_invocations,      &Of::pixel_invocations,      Command::wm,            wm::counts},
    {mmio::samples_passed,         &Of::samples_passed,         Command::wm,            wm::counts}};
// clang-format on

}  // namespace

void count_draw(Context& context, DrawStatistics statistics) {
  statistics.pixel_invocations *= context.dialect.counts_per_pixel;
  for (const auto& [offset, amount, stage, is_enabled] : counters)
    if (context[stage].has(is_enabled)) context.registers.count(offset, statistics.*amount);
  if (!context[Command::stream_out].has(stream_out::counts)) return;
  for (unsigned stream = 0; stream < max_streams; ++stream) {
    context.registers.count(mmio::primitives_captured + stream * 8, statistics.captured[stream]);
    context.registers.count(mmio::primitives_streamed + stream * 8, statistics.streamed[stream]);
  }
}

}  // namespace genslc::sim::batch

// A library that makes the simulator the GPU behind a mocked render node. Mesa's own driver and
// compiler then run on the simulator, which tests the simulator independently of genslc's compiler.
// The mock loads this library when GENSLC_MOCK_GPU names it.
//
// GENSLC_MOCK_GPU_REPORT=1 prints the features that each shader exercised.
// GENSLC_MOCK_GPU_LENIENT=1 does not trap on undefined values.
#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <set>

#include "integrations/mock-gpu/gpu.h"
#include "isa/gen/checker.h"
#include "isa/gen/messages.h"
#include "sim/batch/command_streamer.h"

namespace genslc {
namespace {

// Whether the violation is of an erratum that Mesa is known not to work around. Mesa's code runs on
// real GPUs, so any other violation means that our checker is wrong.
bool is_allowed_by_mesa(const isa::Target& target, const gen::Violation& violation,
                        const gen::Instruction& in) {
  return (violation.rule == "W1" && target.name == "bdw") ||
         (violation.rule == "W3" && is_send(in.opcode)) || violation.rule == "W14" ||
         violation.rule == "W15" || violation.rule == "W16";
}

void check_kernels(const isa::Target& target, const sim::Shader& shader) {
  for (const auto& kernel : shader.kernels) {
    for (const gen::Violation& violation :
         gen::check(target, kernel->listing(), shader.state, kernel->simd()))
      if (!is_allowed_by_mesa(target, violation,
                              kernel->listing().instructions[violation.instruction]))
        throw sim::Trap(describe(violation, kernel->listing()));
  }
}

std::string_view feature_of(const isa::Target& target, const gen::Instruction& in) {
  if (in.opcode == gen::Opcode::while_) return "loops";
  if (!is_send(in.opcode) && (in.dst.type == gen::Type::df || in.src[0].type == gen::Type::df))
    return "doubles";
  if (in.message.unit == gen::Unit::pixel_interpolator) return "pixel-interpolator";
  if (!is_send(in.opcode) || in.descriptor_in_register) return {};
  if (in.message.unit == gen::Unit::render_cache && in.predicate != gen::Predicate::none)
    return "discard";
  const gen::DecodedMessage message = decode_message(target, in.message);
  const auto* sampler = std::get_if<gen::SamplerMessage>(&message);
  // Mesa also reads uniform buffers with `ld`.
  if (sampler && sampler->op != gen::SamplerOp::ld && sampler->op != gen::SamplerOp::ld_lz)
    return "texturing";
  if (const auto* block = std::get_if<gen::OwordBlock>(&message);
      block && gen::is_stateless(block->surface))
    return "spills";
  if (holds_alternative<gen::UntypedAtomic>(message)) return "atomics";
  if (holds_alternative<gen::TypedAccess>(message) || holds_alternative<gen::TypedAtomic>(message))
    return "images";
  if (holds_alternative<gen::Barrier>(message)) return "barriers";
  const auto* untyped = std::get_if<gen::UntypedAccess>(&message);
  return untyped && untyped->surface == gen::shared_memory_surface ? "shared-memory" : "";
}

void report_features(const sim::Shader& shader, bool is_blit) {
  if (is_blit) return;
  std::set<std::string_view> features;
  for (const auto& kernel : shader.kernels) {
    for (size_t i = 0; i < kernel->executed().size(); ++i)
      if (kernel->executed()[i])
        features.insert(feature_of(kernel->target(), kernel->listing().instructions[i]));
  }
  for (const std::string_view feature : features)
    fmt::print(stderr, "mock-gpu ran: {} {}\n", name_of(shader.state.stage),
               feature.empty() ? "any" : feature);
}

sim::batch::CommandStreamer make_streamer(std::string_view target_name) {
  const isa::Target* target = isa::find_target(target_name);
  if (!target) throw sim::Trap(fmt::format("the simulator does not support {}", target_name));
  sim::batch::CommandStreamer::Observer observer;
  observer.before = [=](const sim::Shader& shader) { check_kernels(*target, shader); };
  if (std::getenv("GENSLC_MOCK_GPU_REPORT")) observer.after = report_features;
  // Mesa's OpenGL driver programs a Sampler Count on every target.
  const sim::Options options{.trap_undefined = !std::getenv("GENSLC_MOCK_GPU_LENIENT"),
                             .sampler_prefetch_is_off = true};
  return sim::batch::CommandStreamer(*target, options, observer);
}

void run(const mock::Submission& submission) {
  // Never destroyed: a driver may still submit work while the process exits.
  static auto& streamers =
      *new std::map<std::pair<uint32_t, uint32_t>, sim::batch::CommandStreamer>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  sim::batch::refuse(!submission.engine.renders, "the copy and video engines");
  sim::batch::Memory memory;
  for (const auto& buffer : std::span(submission.buffers, submission.buffer_count))
    memory.mappings.push_back({buffer.address, {buffer.bytes, buffer.size}});
  const std::pair engine(submission.engine.context, submission.engine.index);
  if (!streamers.contains(engine)) streamers.emplace(engine, make_streamer(submission.target));
  streamers.at(engine).run(std::move(memory), submission.batch_start);
}

}  // namespace
}  // namespace genslc

int mock::mock_gpu_run(const Submission* submission) {
  try {
    genslc::run(*submission);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "mock-gpu error: {}\n", error.what());
    return EINVAL;
  }
}

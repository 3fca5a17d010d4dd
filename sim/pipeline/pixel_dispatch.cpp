#include "sim/pipeline/pixel_dispatch.h"

#include "isa/gen/messages.h"

namespace genslc::sim {
namespace {

template <class Message>
bool has_side_effect(const Message& message) {
  if constexpr (std::same_as<Message, gen::UntypedAtomic> ||
                std::same_as<Message, gen::TypedAtomic> ||
                std::same_as<Message, gen::GlobalAtomic>) {
    return true;
  } else if constexpr (requires { message.write&& message.surface; }) {
    return message.write && !gen::is_stateless(message.surface);
  } else if constexpr (std::same_as<Message, gen::GlobalAccess>) {
    return message.write;
  }
  return false;
}

// A batch does not say whether its kernels write memory, so this looks at their messages.
bool writes_memory(const Kernel& kernel) {
  return std::ranges::any_of(kernel.listing().instructions, [&](const gen::Instruction& in) {
    return is_send(in.opcode) &&
           std::visit([](const auto& message) { return has_side_effect(message); },
                      decode_message(kernel.target(), in.message));
  });
}

void check_widths(const Draw& draw) {
  const gen::LaunchState& state = draw.fragment.state;
  const bool shades_samples = state.fragment.per_sample && draw.raster.samples > 1;
  if (shades_samples && state.has_width(8) && (state.has_width(16) || state.has_width(32)))
    throw Trap("L2: shading each sample allows no other width beside SIMD8");
  if (!state.has_width(32)) return;
  if (!state.has_width(16) && (state.has_width(8) || draw.has(isa::Erratum::lone_simd32)))
    throw Trap("L2: SIMD32 dispatch is enabled without SIMD16");
  if (shades_samples && !draw.has(isa::Feature::simd32_per_sample))
    throw Trap("L2: this target cannot shade each sample in SIMD32");
  if (draw.raster.samples == 16 && !state.fragment.per_sample)
    throw Trap("L2: SIMD32 dispatch is enabled for whole pixels of 16 samples");
}

}  // namespace

void check_pixel_dispatch(const Draw& draw) {
  const Shader& shader = draw.fragment;
  if (shader.kernels.empty()) return;
  check_widths(draw);
  // By default the hardware runs the depth test first, and does not shade the pixels that fail.
  if (draw.depth.has_effect() && shader.state.writes_memory && !shader.runs_despite_tests &&
      !shader.state.fragment.early_tests && writes_memory(*shader.kernels.front()))
    throw Trap("L2: the fragment kernel writes memory, but early depth control is not PSEXEC");
}

}  // namespace genslc::sim

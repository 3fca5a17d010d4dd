// One hardware thread: its registers, its lanes, and the loop that runs a kernel.
#pragma once

#include <random>

#include "sim/eu/active_lanes.h"
#include "sim/eu/alu.h"
#include "sim/eu/in_flight.h"
#include "sim/fragment_thread.h"
#include "sim/geometry_thread.h"
#include "sim/units/weak_memory.h"

namespace genslc::sim {

// Memory that starts undefined, and has shadow bits as the registers do.
struct PrivateMemory {
  std::vector<uint8_t> bytes, undefined;

  void reset(size_t size) {
    bytes.resize(size);
    undefined.assign(size, 0xFF);
  }
};

class Group;

// What a vec4 geometry thread has reported in the headers of its URB writes.
struct GeometryProgress {
  std::array<unsigned, 2> counts = {};
  // With geometry_allocates_vertices.
  Emitted emitted;
  std::optional<uint32_t> open_handle;
  bool has_synchronised = false;
};

// What a thread's messages can access besides the binding table. Each stage fills in its own part.
struct Environment {
  std::span<Vertex> urb;                      // The URB entries that the thread writes.
  std::span<const Vertex* const> urb_inputs;  // The URB entries of the previous stage.
  const Primitive* primitive = nullptr;
  const Quads* quads = nullptr;
  const PixelSink* pixel_sink = nullptr;
  Group* group = nullptr;
  WeakMemory::View* weak_memory = nullptr;
  GeometryProgress* geometry = nullptr;
  uint32_t* released_inputs = nullptr;  // A bit for each vertex of a patch.
};

// Opaque payload values, which a kernel may only copy into its messages. As on hardware, each has
// unrelated bits set beside it, so that a missing mask is detected.
namespace token {
inline constexpr uint32_t sampler_states = 0x0001'2000;
inline constexpr uint32_t beside_sampler_states = 0x10;
inline constexpr uint32_t scratch_base = 0x0450'0000;
inline constexpr uint32_t thread_id = 0x2B;
inline constexpr uint32_t first_urb_handle = 0x0140;
inline constexpr uint32_t first_input_handle = 0x0A20;
inline constexpr uint32_t beside_patch_handle = 0x2000;
inline constexpr uint32_t geometry_topology = 0x0000'0104;  // In r0.2 of a vec4 thread.
inline constexpr uint32_t shared_memory_index = 9;
inline constexpr uint32_t destination_depth = 0x3F12'3400, destination_stencil = 0x5A5A'0000;
inline constexpr uint32_t barrier_id = 0x0500'0000;
inline constexpr uint32_t beside_barrier_id = 0x0000'0130;
}  // namespace token

// The topology shares a word with the facing bit. Kernels may rely on its never being zero.
inline constexpr uint32_t triangle_list = 4;

// Components beyond the end of the URB entry are undefined.
inline Dword component_of(const Vertex& entry, uint64_t slot, unsigned component) {
  if (slot >= entry.size()) return {0, ~0u};
  return {entry[slot].value[component], entry[slot].undefined >> component & 1 ? ~0u : 0};
}

inline Vertex unwritten_entry(const gen::LaunchState& state) {
  return Vertex(state.entry_slots(), {.undefined = 0xF});
}

// Ahead of the rasteriser, one vertex or invocation occupies one lane, or four lanes in vec4.
inline unsigned lanes_per_invocation(const Shader& shader) {
  return shader.kernels.front()->target().has(isa::Feature::vec4_vertex_stages) ? 4 : 1;
}
inline unsigned invocations_per_thread(const Shader& shader) {
  return vertices_per_thread / lanes_per_invocation(shader);
}

void require_one_kernel(const Shader& shader, gen::Stage stage);

class Thread {
 public:
  enum class Status { running, waiting, ended };

  // Fills in the part of the payload that all stages share; the caller adds the rest.
  Thread(const Shader& shader, Kernel& kernel, const Options& options, uint32_t dispatched,
         const Environment& environment);

  // Runs until the thread ends or must wait, or for at most `instructions`.
  Status run(uint64_t instructions = ~uint64_t{0});

  // Copies as many of the shader's push constants as there are.
  void load_constants(unsigned first_register, unsigned registers, unsigned from_register);
  // Puts the four components of a URB slot into the payload, `stride` bytes apart.
  void load_slot(unsigned at, unsigned stride, const Vertex& entry, unsigned slot);
  // Puts a slot into the payload as input `index` of a vertex, for one of the thread's invocations.
  void load_input(unsigned lane, unsigned vertex, unsigned index, const Vertex& entry,
                  unsigned slot);
  void give_output_handle(unsigned lane, uint32_t beside = 0);
  void trace(unsigned lane) { traced_lane_ = lane; }
  // Traces the lane if the options ask for this invocation of this primitive.
  void trace_if(uint32_t primitive, unsigned invocation, unsigned lane);

  // Traps if any bit is undefined, unless the options allow that, or the thread has no active lane
  // and runs only because its fused partner does.
  void require_defined(uint32_t undefined_bits, const char* what) const {
    if (undefined_bits && options.trap_undefined && active_lanes_.active()) [[unlikely]]
      report_undefined(what);
  }
  // The lanes that are not helper pixels. A helper pixel skips atomics, so its values may well be
  // undefined.
  uint32_t real_lanes(const gen::Instruction& in) const {
    return environment.quads && !in.no_mask ? environment.quads->lit >> in.channel_offset : ~0u;
  }
  void arrive_at_barrier();
  // The offset in `registers` of a dword, counted from the start of a general register.
  unsigned offset_of(unsigned reg, unsigned dword = 0) const {
    return reg * registers.shape.bytes + dword * 4;
  }

  const isa::Target& target;
  const Shader& shader;
  const Options& options;
  const Environment environment;
  const gen::Payload payload;
  RegisterFile registers{target.registers};
  PrivateMemory scratch;
  std::optional<InFlight> in_flight;  // With a software scoreboard.

 private:
  [[noreturn]] static void report_undefined(const char* what);
  Status execute(const Step& step);
  LaneMasks lanes_of(const Step& step) const;
  void execute_indirect(Step step, LaneMasks lanes);
  void execute_direct(const Step& step, LaneMasks lanes);
  bool partner_stays();
  void resolve(Access& access, const Step& step, uint32_t enabled) const;
  void branch(const gen::Instruction& in, uint32_t taken);
  void jump(int32_t index);
  void report_trace(const Step& step, int32_t index, uint32_t enabled) const;

  Kernel& kernel_;
  uint32_t dispatched_;
  ActiveLanes active_lanes_;
  int32_t next_ = 0;
  uint64_t steps_ = 0;
  std::minstd_rand partner_choices_{1};
  unsigned barriers_signalled_ = 0;
  unsigned barriers_awaited_ = 0;
  std::optional<unsigned> traced_lane_;
};

}  // namespace genslc::sim

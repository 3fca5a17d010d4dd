// The state that commands have set so far, and its translation into the simulator's own structures.
#pragma once

#include <map>

#include "sim/batch/commands.h"
#include "sim/batch/dialect.h"
#include "sim/batch/memory.h"
#include "sim/batch/registers.h"
#include "sim/draw.h"

namespace genslc::sim::batch {

struct Context {
  const isa::Target& target;
  const Dialect& dialect = dialect_of(target);
  Memory memory;
  uint64_t surface_base = 0, dynamic_base = 0, instruction_base = 0, bindless_base = 0;
  uint32_t bindless_surfaces = 0;
  std::map<Command, Words> latest;
  Registers registers;
  std::array<Words, max_streams> capture_buffers;
  std::array<Words, 64> vertex_buffers;
  std::array<uint32_t, 64> instance_steps = {};

  const Words& operator[](Command command) const {
    static const Words never_sent;
    const auto found = latest.find(command);
    return found == latest.end() ? never_sent : found->second;
  }
  bool predicate_holds() const { return registers.read(mmio::predicate) & 1; }
  unsigned samples() const { return 1 << (*this)[Command::multisample][sample_count_log2]; }
  Words dynamic_state(uint32_t offset, size_t dwords) const {
    return memory.read(dynamic_base + offset, dwords);
  }
};

inline void refuse(bool is_used, std::string_view feature) {
  if (is_used) throw Trap(fmt::format("the simulator does not support {}", feature));
}

[[noreturn]] inline void refuse_command(const Words& words) {
  throw Trap(fmt::format("the simulator does not know the command {:#010x}", words[0]));
}

// For all of them but those that start and end batches.
void execute_memory_command(Context& context, Command command, const Words& words);

// The hardware's order starts with "always".
inline Compare compare_from(unsigned code) { return Compare((code + 7) % 8); }

Surface decode_surface(const Context& context, const Words& state, bool is_render_target);
Surface decode_depth_buffer(const Context& context);
Surface decode_stencil_buffer(const Context& context);
SamplerState decode_sampler(const Context& context, const Words& state);

// Where a stage's binding table and samplers are. The count is only a hint for prefetching.
struct Tables {
  uint32_t bindings, samplers, sampler_groups;
};

// Adds a kernel, at an offset from the instruction base.
void load_kernel(const Context& context, Shader& shader, uint64_t offset, unsigned simd);
// The shader refers to the context from then on.
void bind(const Context& context, Shader& shader, const Tables& tables);
// From a 64-bit field that holds the scratch base and, in its low bits, the size.
uint32_t scratch_bytes(const Words& state, unsigned dword);

Topology topology_from(unsigned code);
void decode_shaders(const Context& context, Draw& draw);
void decode_fixed_stages(const Context& context, Draw& draw);
Draw decode_draw(const Context& context, const Words& primitive);

void bind_capture_buffer(Context& context, unsigned index, const Words& command);
StreamOutput decode_stream_output(const Context& context);
void advance_capture_buffers(Context& context, const DrawStatistics& statistics);

void count_draw(Context& context, DrawStatistics statistics);

struct Dispatch {
  Shader shader;
  std::array<uint32_t, 3> groups;
};
Dispatch decode_dispatch(const Context& context, const Words& command);

}  // namespace genslc::sim::batch

// The state that commands have set so far, and its translation into the simulator's own structures.
#pragma once

#include <map>

#include "sim/batch/commands.h"
#include "sim/batch/dialect.h"
#include "sim/batch/memory.h"
#include "sim/draw.h"

namespace genslc::sim::batch {

struct Context {
  const isa::Target& target;
  const Dialect& dialect = dialect_of(target);
  Memory memory;
  uint64_t surface_base = 0, dynamic_base = 0, instruction_base = 0;
  std::map<Command, Words> latest;
  std::map<uint32_t, uint32_t> registers;
  std::array<Words, 64> vertex_buffers;
  std::array<uint32_t, 64> instance_steps = {};

  const Words& operator[](Command command) const {
    static const Words never_sent;
    const auto found = latest.find(command);
    return found == latest.end() ? never_sent : found->second;
  }
  unsigned samples() const { return 1 << (*this)[Command::multisample][sample_count_log2]; }
  Words dynamic_state(uint32_t offset, size_t dwords) const {
    return memory.read(dynamic_base + offset, dwords);
  }
};

inline void refuse(bool is_used, std::string_view feature) {
  if (is_used) throw Trap(fmt::format("the simulator does not support {}", feature));
}

// The hardware's order starts with "always".
inline Compare compare_from(unsigned code) { return Compare((code + 7) % 8); }

Surface decode_surface(const Context& context, const Words& state, bool is_render_target);
Surface decode_depth_buffer(const Context& context);
Surface decode_stencil_buffer(const Context& context);
SamplerState decode_sampler(const Context& context, const Words& state);

// Where a stage's binding table and samplers are. The counts are only the driver's prefetch hints.
struct Tables {
  uint32_t bindings, surface_count, samplers, sampler_groups;
};

// Adds a kernel, at an offset from the instruction base.
void load_kernel(const Context& context, Shader& shader, uint64_t offset, unsigned simd);
// Binds what the shader's kernels use.
void bind(const Context& context, Shader& shader, const Tables& tables);
// From a 64-bit field that holds the scratch base and, in its low bits, the size.
uint32_t scratch_bytes(const Words& state, unsigned dword);

Topology topology_from(unsigned code);
void decode_shaders(const Context& context, Draw& draw);
void decode_fixed_stages(const Context& context, Draw& draw);
Draw decode_draw(const Context& context, const Words& primitive);

struct Dispatch {
  Shader shader;
  std::array<uint32_t, 3> groups;
};
Dispatch decode_dispatch(const Context& context, const Words& command);

}  // namespace genslc::sim::batch

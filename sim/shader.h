// A shader as the simulator sees it: encoded kernels, their launch state and what is bound to them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "isa/gen/assembler.h"
#include "isa/gen/launch_state.h"
#include "sim/heap.h"
#include "sim/sampler.h"
#include "sim/trap.h"

namespace genslc::sim {

struct Step;
class Thread;

// The code of one SIMD width, decoded once. It records what has run, so only one simulation at a
// time may use it.
class Kernel {
 public:
  // Throws gen::EncodingError.
  Kernel(const isa::Target& target, std::span<const uint8_t> code, unsigned simd);
  ~Kernel();

  const isa::Target& target() const { return target_; }
  unsigned simd() const { return simd_; }
  const gen::Listing& listing() const { return listing_; }
  // For each instruction, 1 if some lane has reached it.
  std::span<const uint8_t> executed() const { return executed_; }

 private:
  friend class Thread;

  const isa::Target& target_;
  unsigned simd_;
  gen::Listing listing_;
  std::vector<Step> steps_;
  std::vector<uint8_t> executed_;
};

// A driver's surface and sampler states, which stay in its memory. All of these throw Trap.
class StateTables {
 public:
  virtual ~StateTables() = default;

  virtual const Surface& surface(unsigned binding_table_index) = 0;
  // The handle is an index into the heap of bindless surfaces.
  virtual const Surface& bindless_surface(uint32_t handle) = 0;
  // Samplers are named by byte offsets. A thread is told where its own table starts, but a message
  // header may point anywhere.
  virtual uint32_t first_sampler() const = 0;
  virtual const SamplerState& sampler(uint32_t offset) = 0;
};

struct Shader {
  gen::LaunchState state;
  // A kernel for any of the widths that the state enables. Each pixel thread takes the narrowest
  // that holds its quads.
  std::vector<std::shared_ptr<Kernel>> kernels;

  // Two fields that the driver derives from the state.
  unsigned sampler_count_field = 0;  // Sampler Count: how many fours of samplers to prefetch.
  bool runs_despite_tests = false;   // Early Depth/Stencil Control is PSEXEC.

  std::vector<Surface> surfaces;  // The binding table, render targets included.
  std::vector<SamplerState> samplers;
  // Eight dwords for each push register. For compute, the cross-thread registers and then each
  // thread's own. Registers that this does not cover are undefined.
  std::vector<uint32_t> push_constants;
  // The memory from a virtual address onwards, for messages that have no surface; empty if
  // unmapped.
  std::function<std::span<uint8_t>(uint64_t address)> memory_at;
  // If set, it replaces `samplers`, and `surfaces` holds only the render targets.
  std::shared_ptr<StateTables> tables;
  std::shared_ptr<Heap> heap;  // Without `tables`.
};

// One instruction, as one lane saw it.
struct TraceStep {
  const gen::Listing& listing;
  unsigned index;
  bool enabled;
  // What the lane's destination now holds: one value, or one for each result of a message.
  struct Value {
    uint64_t bits;
    bool undefined;
  };
  std::vector<Value> results;
  std::optional<bool> flag;  // The lane's flag bit, if the instruction wrote it.
};

std::string to_string(const TraceStep& step);

struct Trace {
  gen::Stage stage = gen::Stage::fragment;
  // A pixel's x and y; a vertex's place in its draw, and its instance; a primitive's id; or a
  // compute group's id.
  std::array<uint32_t, 3> position = {};
  // Within a primitive, its invocation or domain point. Within a compute group, the thread's index
  // times the SIMD width, plus the lane.
  unsigned invocation = 0;
  std::function<void(const TraceStep&)> on_step;  // Tracing is off while this is empty.
};

struct Options {
  uint64_t step_limit = 20'000'000;  // Instructions for each thread.
  // Whether to trap when an undefined value decides a branch, forms an address or is stored.
  bool trap_undefined = true;
  // Whether the kernel driver has turned the prefetch off, so that any Sampler Count is safe.
  bool sampler_prefetch_is_off = false;
  // With a seed, the threads of a dispatch are interleaved and see weak memory
  // (units/weak_memory.h).
  std::optional<uint64_t> weak_memory_seed;
  Trace trace;
};

}  // namespace genslc::sim

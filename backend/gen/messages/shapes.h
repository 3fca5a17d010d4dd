// What the rest of the back end needs to know about an access's message before it has one.

#pragma once

#include "backend/gen/mir/program.h"
#include "isa/gen/timing.h"

namespace genslc::backend {

// How to build the payload of a memory access: a header if it has one, the addresses, and then the
// data.
struct PayloadShape {
  enum class Header : uint8_t {
    none,
    zero,       // All zeros.
    thread,     // r0.
    all_lanes,  // Zeros, with a mask that enables every lane.
    scratch,    // Zeros, with the base and size of the thread's scratch memory.
    address,    // The block's address is in it, at gen::OwordBlock::header_offset_dword.
  };

  Header header = Header::none;
  unsigned address_shift = 0;  // An address counts units of 1 << address_shift bytes.
  unsigned widest_simd = 0;
  unsigned most_components = 4;
  // A later load may overtake this store, unless the send has a result and the kernel reads it.
  bool needs_commit = false;
};
PayloadShape shape_of(const isa::Target& target, const MemoryAccess& access);

// The parameters of a sampler message in order, for a texture with so many axes.
gen::SamplerForm sampler_shape(const isa::Target& target, gen::SamplerOp operation, unsigned simd,
                               unsigned axes);

bool needs_target_header(const isa::Target& target, bool kills_pixels, bool has_several_colors);
// Whether the second registers of red, green, blue and alpha follow all four first ones.
bool interleaves_colors(const Program& program, const Instr& send);

// Whether a thread may send it while none of its lanes is enabled. A fence or a spill does not
// depend on a lane, and a block load is checked against the bounds of its surface.
bool is_harmless_when_idle(const Access& access);

gen::Timing timing_of(const Program& program, const Instr& instr);

}  // namespace genslc::backend

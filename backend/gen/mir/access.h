// What a send does, without saying which message does it. messages/ picks the message, and takes
// its width and lengths from the instruction and its registers.

#pragma once

#include <cstdint>
#include <variant>

#include "isa/gen/messages.h"

namespace genslc::backend {

enum class AddressSpace : uint8_t {
  buffer,   // The bytes of a surface.
  image,    // The texels of a surface, by coordinates.
  shared,   // The workgroup's memory.
  global,   // Any memory, by 64-bit address.
  scratch,  // Each lane's local arrays.
  spill,    // Whole registers that the allocator keeps in the thread's scratch memory.
};

struct MemoryAccess {
  enum class Operation : uint8_t { load, store, atomic };
  enum class Addressing : uint8_t {
    dwords,         // Each lane has the address of a dword.
    bytes,          // Each lane has the address of one element, at any alignment.
    block,          // The thread has one address, of a dword, for whole registers of data.
    aligned_block,  // The same, and the address is a multiple of 16.
    vertices,       // Each of a vec4 thread's two vertices has the address of 16 aligned bytes.
  };

  Operation operation = Operation::load;
  AddressSpace space = AddressSpace::buffer;
  Addressing addressing = Addressing::dwords;
  uint32_t surface = 0;  // A binding table index. The send may add a register to it.
  uint8_t element_bytes = 4;
  uint8_t components = 1;   // Bit n is set if the nth dword from the address moves.
  uint8_t coordinates = 0;  // How many an image takes.
  gen::AtomicOp atomic = gen::AtomicOp::add;
  uint32_t offset = 0;  // Of a spill slot, in bytes.
};

// Waits until earlier accesses to an address space can be seen by other threads.
struct Fence {
  AddressSpace space = AddressSpace::buffer;
  bool is_ordered = false;  // It first waits for earlier threads that cover the same pixels.
};

struct SamplerAccess {
  gen::SamplerOp operation = gen::SamplerOp::sample;
  uint32_t surface = 0;
  uint32_t sampler = 0;    // Among the sixteen that the header points to.
  bool residency = false;  // The last register of the result is that of gen::SamplerMessage.
  // Below a bindless handle, the send's register has a number to add to the descriptor.
  bool has_variable_sampler = false;
};

// Consecutive components of the URB entry whose handle each lane gives.
struct UrbAccess {
  bool write = false;
  uint16_t offset = 0;       // In slots.
  bool has_offsets = false;  // The payload has a further offset for each lane.
  bool has_mask = false;     // The payload says which components are written.
};

// Whole slots of the URB entries of a vec4 thread's vertices. The fields mean what those of
// gen::BlockUrbMessage do. A write that has a result allocates a URB entry.
struct Vec4UrbAccess {
  bool write = false;
  uint16_t offset = 0;
  bool one_slot = false;
  bool one_entry = false;
  bool has_offsets = false;
  bool complete = false;
  bool unused = false;
};

// Asks for a geometry thread's first URB entry: see gen::GeometrySync.
struct UrbAllocation {};

// The flags say what the payload holds besides one colour: see gen::RenderTargetWrite.
struct TargetWrite {
  uint32_t surface = 0;
  uint8_t target = 0;  // Selects the blend state.
  bool last = false;
  bool dual_source = false;
  bool source0_alpha = false;
  bool sample_mask = false;
  bool depth = false;
  bool stencil = false;
  bool destination_stencil = false;
  bool destination_depth = false;
  bool is_null = false;  // The binding table has no render target.
  bool coarse = false;
};

struct TargetRead {
  uint32_t surface = 0;
  bool per_sample = false;
};

// Asks for barycentric coordinates at another place in the pixel.
struct InterpolatorAccess {
  using Location = gen::PixelInterpolation::Location;

  Location location = Location::centroid;
  bool linear = false;
  int8_t x = 0, y = 0;  // In sixteenths of a pixel.
  uint8_t sample = 0;
  bool coarse = false;
};

// A `math` instruction, on a target where that is a message.
struct MathAccess {
  gen::MathFunction function = gen::MathFunction::inv;
  bool is_signed = false;
  bool saturate = false;
};

struct BarrierSignal {};
struct ThreadEnd {};

using Access =
    std::variant<MemoryAccess, Fence, SamplerAccess, UrbAccess, Vec4UrbAccess, UrbAllocation,
                 TargetWrite, InterpolatorAccess, MathAccess, BarrierSignal, ThreadEnd, TargetRead>;

}  // namespace genslc::backend

#pragma once

#include <variant>

#include "isa/gen/messages.h"

namespace genslc::gen {

// A descriptor that is reserved, or that names a message which genslc does not model.
struct UnknownMessage {};

using DecodedMessage =
    std::variant<UnknownMessage, SamplerMessage, UrbMessage, RenderTargetWrite, RenderTargetRead,
                 UntypedAccess, UntypedAtomic, TypedAccess, TypedAtomic, ByteScattered,
                 DwordScattered, OwordBlock, GlobalAccess, GlobalAtomic, ScratchBlock, MemoryFence,
                 Barrier, PixelInterpolation, ThreadEnd, BlockUrbMessage, GeometrySync, MathMessage,
                 DualBlock>;

// The inverse of each struct's encode(). It does not check the lengths in `message`. If they are
// wrong, encoding the result gives different ones.
DecodedMessage decode_message(const isa::Target& target, const Message& message);

enum class ScratchUse { none, spill, fill };
ScratchUse scratch_use(const isa::Target& target, const Instruction& send);

// Whether a thread may execute the send while no lane is enabled. That is true of fences, spills
// and fills, which take nothing from any lane, and of block reads from a fixed surface, which are
// bounds-checked.
bool is_harmless_when_idle(const isa::Target& target, const Instruction& send);

}  // namespace genslc::gen

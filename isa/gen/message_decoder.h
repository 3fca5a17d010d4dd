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

// The inverse of each struct's encode(). The lengths in `message` are not judged: where they are
// wrong, encoding the result gives different ones.
DecodedMessage decode_message(const isa::Target& target, const Message& message);

enum class ScratchUse { none, spill, fill };
ScratchUse scratch_use(const isa::Target& target, const Instruction& send);

// Whether a thread with no channel enabled may send it: a fence, a spill or a fill, which owe
// nothing to a channel, or a block read from a fixed surface, which checks its bounds.
bool is_harmless_when_idle(const isa::Target& target, const Instruction& send);

}  // namespace genslc::gen

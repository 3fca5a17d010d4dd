#pragma once

#include <variant>

#include "isa/gen/messages.h"

namespace genslc::gen {

// A descriptor that is reserved, or that names a message which genslc does not model.
struct UnknownMessage {};

using DecodedMessage =
    std::variant<UnknownMessage, SamplerMessage, UrbMessage, RenderTargetWrite, UntypedAccess,
                 UntypedAtomic, TypedAccess, TypedAtomic, ByteScattered, DwordScattered, OwordBlock,
                 GlobalAccess, GlobalAtomic, ScratchBlock, MemoryFence, Barrier, PixelInterpolation,
                 ThreadEnd>;

// The inverse of each struct's encode(). The lengths in `message` are not judged: where they are
// wrong, encoding the result gives different ones.
DecodedMessage decode_message(const Message& message);

enum class ScratchUse { none, spill, fill };
ScratchUse scratch_use(const Instruction& send);

}  // namespace genslc::gen

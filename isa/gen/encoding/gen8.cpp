#include "isa/gen/encoding/gen8.h"

#include "isa/gen/encoding/layout_codec.h"

namespace genslc::gen {

const Codec& gen8_codec() { return codec_for<gen8_layout>(); }

}  // namespace genslc::gen

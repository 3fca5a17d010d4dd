#include "isa/gen/encoding/gen4.h"

namespace genslc::gen {

const Codec& gen5_codec() { return codec_for<gen5_layout>(); }

}  // namespace genslc::gen

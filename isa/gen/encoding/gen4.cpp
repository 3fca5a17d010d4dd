#include "isa/gen/encoding/gen4.h"

namespace genslc::gen {

const Codec& gen4_5_codec() { return codec_for<gen4_5_layout>(); }

}  // namespace genslc::gen

#include "isa/gen/encoding/gen6.h"

namespace genslc::gen {

const Codec& gen6_codec() { return codec_for<gen6_layout>(); }

}  // namespace genslc::gen

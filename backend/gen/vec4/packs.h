// The Align16 instructions that a vec4 kernel will have, in their order.

#pragma once

#include "backend/gen/vec4/lanes.h"

namespace genslc::backend::vec4 {

struct Pack {
  enum class Form : uint8_t {
    unchanged,  // Has no lanes.
    lanewise,
    dot,  // A lane for each product, whose factors are its last two sources.
    removed,
  };

  Form form = Form::unchanged;
  std::vector<uint32_t> instrs;  // The first has the opcode, and for a dot product the result.
  UpToFour<Lane> lanes;
  Place addend;  // Of a dot product.
};

// A pack is at the index of its first instruction.
struct Packs {
  std::vector<Pack> all;
  std::vector<uint32_t> order;
};

// Works backwards from the results, as SLP vectorisers do (Larsen and Amarasinghe, 2000).
Packs find_packs(const Program& program, Places& places, bool forms_dots);
// Replaces the program's code.
void write_packs(Program& program, const Places& places, const Packs& packs, bool prefers_mac);

}  // namespace genslc::backend::vec4

// Packs scalar nodes into vector instructions and dot products.
//
// It works backwards from the results, as in superword-level parallelism (Larsen and Amarasinghe,
// 2000). Nodes that share a register are merged into one instruction if possible, which in turn
// requires their operands to share registers. Where that fails, each node keeps its own
// instruction, so no move is ever added. Finally, spare lanes are filled with unrelated nodes that
// can run together.

#pragma once

#include "backend/channels/lanes.h"

namespace genslc::backend::channels {

struct Pack {
  Form form = Form::multiply_add;
  NodeId leader = 0;  // The node that supplies the opcode and the saturation.
  UpToFour<NodeId> results;
  // There is a lane for each result. A dot product has a lane for each term instead, and if it has
  // two terms, the first may have an addend. A texture read has a lane for each channel of its
  // coordinate.
  UpToFour<Lane> lanes;

  void for_each_node_read(auto&& visit) const {
    for (const Lane& lane : lanes) {
      for (const Operand operand : lane) {
        if (operand.is_node()) visit(operand.index);
      }
    }
  }
};

struct Packing {
  std::vector<Pack> packs;  // They are not scheduled yet.
  Bundles bundles;
};

inline constexpr size_t most_nodes = 1024;

// Packing never lengthens the longest chain of dependent texture reads. With seed 0, the packer
// takes every step that looks best. With any other seed it skips some at random, which sometimes
// gives a better result.
Packing pack(const Graph& graph, uint32_t seed);

}  // namespace genslc::backend::channels

// Packs scalar nodes into vector instructions and dot products.
//
// It works backwards from the results, as SLP vectorisers do (Larsen and Amarasinghe, 2000): nodes
// that share a register try to share an instruction, which asks their operands to share registers
// in turn. Where that fails the nodes keep an instruction each, so no move is ever added. What room
// is left then goes to nodes that merely could run together.

#pragma once

#include "backend/channels/lanes.h"

namespace genslc::backend::channels {

struct Pack {
  Form form = Form::multiply_add;
  NodeId leader = 0;  // Has the opcode and the saturation.
  UpToFour<NodeId> results;
  // One for each result. A dot product has one for each term, and with two terms the first may
  // have an addend. A texture has one for each channel of its coordinate.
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
  std::vector<Pack> packs;  // In no order that they could run in.
  Bundles bundles;
};

inline constexpr size_t most_nodes = 1024;

// Packing never lengthens the longest chain of dependent texture reads. Seed 0 takes every step
// that looks best; any other passes over some at random, which now and then ends better.
Packing pack(const Graph& graph, uint32_t seed);

}  // namespace genslc::backend::channels

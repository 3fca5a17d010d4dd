// What the back end works out about a shader before it knows the layout or the SIMD width.

#pragma once

#include "ir/shader.h"
#include "isa/target.h"
#include "passes/analysis/divergence.h"
#include "passes/analysis/uses.h"

namespace genslc::backend {

using ir::Inst;
using ir::Op;
using ir::Value;

// How instruction selection holds and emits one value.
struct ValueForm {
  // It is computed once for the thread, with NoMask, and not for each lane.
  bool scalar : 1 = false;
  // It usually folds into its users, as a source modifier does, so it is emitted only for a user
  // that needs it in a register.
  bool on_demand : 1 = false;
  // Its instruction does the work of the fsat that is its only user.
  bool saturates : 1 = false;
  // It is a scalar that gets a whole register, so that a send can take it without a copy.
  bool is_address : 1 = false;
  // It compares a float with zero, and only selects use it, so each can be one `csel`.
  bool only_tested : 1 = false;
  // It is a load that may read the whole 16-byte words around it.
  bool reads_block : 1 = false;
  // It is a load at a constant offset, which finds its bytes among the push constants or else in a
  // block of the buffer.
  bool may_be_pushed : 1 = false;
  // The components that are kept in one-register pieces, for messages of the narrowest width.
  uint8_t in_narrow_pieces = 0;
  // The components of a vector that are used, as bits.
  uint8_t components = 0;
};

// A fixed layout has no surface for push constants, so a variable offset indexes their registers.
inline bool is_indexed_push(const ir::Shader& shader, Inst load) {
  return shader.layout && load.is(Op::load_constant) && !load.operand(1).is_literal() &&
         shader.resource(load).kind == ir::ResourceKind::push_constants;
}

struct ShaderFacts {
  ShaderFacts(const ir::Shader& source, const isa::Target& target);

  const ir::Shader& shader;
  const bool is_vec4;  // Whether a thread has two vertices, with four lanes for each.
  const passes::Uses uses;
  const passes::Divergence divergence;
  const ir::PerValue<ValueForm> forms;
};

}  // namespace genslc::backend

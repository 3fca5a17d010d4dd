// Interprets a shader's IR. This is the reference against which optimised IR and machine code are
// checked.

#pragma once

#include <array>
#include <functional>
#include <span>

#include "ir/shader.h"

namespace genslc::ir {

// The bits of each component of a scalar or vector.
using Components = std::array<uint64_t, max_rows>;

// One invocation's operands of a texture or image operation. Absent ones are zero.
struct TexelRequest {
  unsigned invocation;
  Inst inst;
  std::array<Components, texture_operand_count> operands;
};

// Describes one scalar that a load, store or atomic accesses, in memory that other invocations can
// write.
struct Access {
  unsigned invocation;
  Inst inst;
  uint32_t element, offset;  // In device memory, the halves of the address.
  bool changes;
  uint64_t barriers;  // How many the workgroup has passed.
};

// The bits that one component of a value has in an invocation.
using ValueReader = std::function<uint64_t(Value, unsigned invocation, unsigned component)>;

// Supplies everything outside the shader. Unless it is overridden, a function that supplies a value
// throws when the shader needs it.
class Environment {
 public:
  virtual ~Environment() = default;

  virtual uint64_t input(unsigned invocation, uint32_t input, unsigned component);
  virtual uint64_t system_value(unsigned invocation, SystemValue value, unsigned component);
  virtual void output(unsigned invocation, uint32_t output, unsigned component, uint64_t bits);
  // Performs an operation that has the property `stage_specific`, given the bits of its operands.
  virtual uint64_t stage_operation(unsigned invocation, Inst inst,
                                   std::span<const uint64_t> operands);
  // The bytes from an address onwards.
  virtual std::span<std::byte> device_memory(uint64_t address);
  // A buffer's bytes. Past the end of a storage buffer, loads give zero and stores are dropped.
  virtual std::span<std::byte> buffer(uint32_t resource, uint32_t element);
  // Performs any texture or image operation. If the level of detail is implicit, texture_ddx and
  // texture_ddy hold the coarse derivatives of the coordinate, and `quad` holds the four
  // coordinates.
  virtual Components texel(const TexelRequest& request, std::span<const Components> quad);
  virtual Components target_color(unsigned invocation, uint32_t target);
  virtual void accessed(const Access&) {}
  // `before` is called for each instruction that is reached, and `merged` for each value that is
  // assigned to a param or result.
  virtual void before(Inst, std::span<const unsigned> /*active*/, const ValueReader&) {}
  virtual void merged(Inst /*merge*/, Value /*given*/, unsigned /*invocation*/) {}
  virtual bool starts_as_helper(unsigned /*invocation*/) { return false; }
  // Whether each invocation is the first and only one of its subgroup.
  virtual bool has_lone_invocations() { return false; }
  // Called with every float that arithmetic produces. It may change it, to model rounding error.
  virtual uint64_t rounded(unsigned /*invocation*/, Inst /*inst*/, uint64_t bits) { return bits; }
  // Called with each subnormal f32 that arithmetic reads, which a target may flush to zero.
  virtual uint64_t subnormal(uint64_t bits) { return bits; }
  // Supplies each scalar that GLSL leaves undefined. `usual` is zero, or the value that the IR
  // gives the operation.
  virtual uint64_t undefined(Type /*type*/, uint64_t usual) { return usual; }
};

struct Execution {
  std::vector<bool> discarded;  // For each invocation.
  bool finished = true;         // False if the step limit ended the run.
  // Set if a store was out of the bounds of a local, shared memory or scratch, or if not every
  // invocation reached a barrier.
  bool strayed = false;
  bool missed_neighbour = false;  // A derivative needed an invocation that had branched away.
  uint64_t work = 0;              // Instructions, counted for each invocation.
};

// Runs the invocations in lockstep, as one workgroup. In a fragment shader, each four consecutive
// invocations form a quad.
Execution interpret(const Shader& shader, unsigned invocations, Environment& environment,
                    uint64_t step_limit = 10'000'000);

// Returns the value that an atomic or image_atomic leaves in memory.
uint64_t apply_atomic(Inst inst, uint64_t old, uint64_t value, uint64_t comparator);

}  // namespace genslc::ir

// Implements access chains, loads and stores for every kind of Pointer.

#pragma once

#include "frontend/spirv/direct_varyings.h"
#include "frontend/spirv/values.h"

namespace genslc::frontend {

class Memory {
 public:
  Memory(ir::Builder& builder, Locals& locals, DirectVaryings& varyings,
         std::vector<ir::Resource>& resources, Escapes& escapes)
      : b_(builder),
        locals_(locals),
        varyings_(varyings),
        resources_(resources),
        escapes_(escapes) {}

  // Moves the pointer to a member, an element, a column or a component.
  void step(Pointer& pointer, Index index);
  // Whether the index must be an i64. In device memory, an unbounded array may extend beyond the
  // range of a 32-bit offset.
  bool takes_wide_index(const Pointer& pointer) const;
  void step_by_wide_index(Pointer& pointer, Value index);
  Pointer stepped(Pointer pointer, uint32_t index) { return step(pointer, {index}), pointer; }

  // These access a scalar, vector or matrix.
  Value load(const Pointer& pointer);
  void store(const Pointer& pointer, Value value);

  void load(const Pointer& pointer, std::span<Value> parts);
  void store(const Pointer& pointer, Parts parts);
  // pointers.cpp has the next three. A pointer into memory as a value, and the reverse.
  Value pack(const Pointer& pointer);
  Pointer unpack(const Type& pointer_type, Value value);
  // Calls access(buffer), which emits one access and returns its result or none. For a variable
  // pointer, it is called in a branch for each buffer that the pointer may point into.
  Value in_buffer(const Pointer& pointer, auto&& access) {
    return pointer.choice == Value::none ? access(pointer.buffer)
                                         : in_chosen_buffer(pointer, access);
  }

  // Writes constants into the initial data of the pointer's resource.
  void initialise(const Pointer& pointer, Parts parts);

  // Runs on the finished code, and marks loads from read-only buffers as constant. A read-only
  // buffer may alias one that is written, so this happens only if the shader neither writes nor
  // fences any buffer.
  void find_constant_loads(ir::Code& code) const;

 private:
  Value in_chosen_buffer(const Pointer& pointer, const std::function<Value(uint32_t)>& access,
                         size_t first = 0);
  void step_to_member(Pointer& pointer, Index index);
  void step_to_element(Pointer& pointer, Index index);
  void step_to_column(Pointer& pointer, Index index);
  void step_to_component(Pointer& pointer, Index index);
  void advance(Index& offset, Index index, uint32_t stride);
  void descend(Index& element, Index index, uint32_t length);

  template <class Visit>
  void for_each_part(const Pointer& pointer, Visit&& visit);
  Value load_matrix(const Pointer& pointer);
  Value load_bytes(const Pointer& pointer, ir::Type type, uint32_t extra_offset);
  Value load_vector(const Pointer& pointer, ir::Type type, Index offset);
  void store_vector(const Pointer& pointer, Value value, Index offset);
  void require_aligned(const Pointer& pointer, uint32_t distance, const Type& type,
                       std::string_view what) const;
  Value read_table(const ir::Resource& table, ir::Type type, uint32_t offset);
  void initialise_vector(const Pointer& pointer, Value vector);

  ir::Builder& b_;
  Locals& locals_;
  DirectVaryings& varyings_;
  std::vector<ir::Resource>& resources_;
  Escapes& escapes_;
  bool has_chosen_ = false;  // Whether an access has relied on the list of buffers.
  std::vector<Value> non_writable_loads_;
};

}  // namespace genslc::frontend

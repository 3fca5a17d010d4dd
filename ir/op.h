#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/float_controls.h"
#include "ir/type.h"

namespace genslc::ir {

// In the comments, [index, detail] are an instruction's two immediates and (...) its operands.
// clang-format off
enum class Op : uint8_t {
  // Scalars that belong to no region. A constant's immediates are its bits.
  constant, undef,

  // Regions; see code.h. The index is always the region. A "column" is a position in the list of
  // values that an exit or a repeat carries.
  if_,  // (condition)
  else_, loop, block, end,
  exit,    // (values...) leaves the region, giving its results
  repeat,  // (values...) ends a loop's body, giving the next iteration's parameters
  param,   // [loop, column] (first value) follows `loop`
  result,  // [region, column] follows `end`

  vec,      // (scalars...)
  extract,  // [component] (vector)
  matrix,   // (columns...)
  column,   // [column] (matrix)

  // Algebra on whole vectors and matrices. A vector to the left of a matmul is a row vector, and
  // one to the right is a column vector.
  fdot, flength, fnormalize, fcross, matmul, transpose,

  // The operations from here to the derivatives work on each component separately.
  fadd, fmul, fdiv,
  ffma,  // a * b + c
  flrp,  // (a, b, t), GLSL's mix
  fneg, fabs, fsat, fsign,
  fmin, fmax,  // If one operand is a NaN, the result is the other.
  ffloor, fceil, ftrunc, fround_even, ffract,
  fmod, frem,  // The result has the sign of the divisor (fmod) or of the dividend (frem).
  frcp, frsq, fsqrt, fexp2, flog2, fexp, flog, fpow,
  fsin, fcos, ftan, fasin, facos, fatan,
  fatan2,  // (y, x)
  ldexp, frexp_significand, frexp_exponent,

  // If an operand is a NaN, only fne is true.
  flt, fge, feq, fne, ilt, ige, ult, uge, ieq, ine,

  iadd, imul, ineg, iabs, isign, imin, imax, umin, umax,
  idiv, udiv, umod,
  imod, irem,  // The result has the sign of the divisor (imod) or of the dividend (irem).
  imul_high, umul_high,
  imul_32x16, umul_32x16,  // Read only the low 16 bits of the second factor.
  // (a, b, sum) adds the products of the four bytes of a and b to the sum. The bytes are signed,
  // unsigned, or signed in a only. The second three saturate the last addition.
  sdot4, udot4, sudot4, sdot4_sat, udot4_sat, sudot4_sat,
  iand, ior, ixor, inot,   // Also on booleans.
  ishl, ishr, ushr,        // The count is 32-bit, and wraps at the size of the type.
  bitfield_insert,         // (base, insert, offset, count)
  ibitfield_extract, ubitfield_extract,  // (base, offset, count)
  bit_reverse, bit_count, find_lsb, ifind_msb, ufind_msb,
  extract_i8, extract_u8, extract_i16, extract_u16,  // (value, which byte or word)
  select,  // (condition, if true, if false), all of one shape

  f2f, f2i, f2u, i2f, u2f, i2i, u2u, b2f, b2i,
  bitcast,      // Between types of one size.
  pack_half,    // (low, high) two f32 into one i32
  unpack_half,  // The low 16 bits of an i32, as an f32.
  make_double,  // (low, high)
  double_low, double_high,

  ddx_coarse, ddy_coarse, ddx_fine, ddy_fine,

  load_input,    // [input, component] a scalar
  // [output, component] (scalar). Each component is stored once, outside every region. In a
  // geometry shader, each is stored once directly before each emit_vertex.
  store_output,
  load_system,   // [SystemValue, component] a scalar

  // [varying, component] These also move one scalar. Per-patch varyings are at vertex 0.
  interpolate_at_offset,  // (x, y) in pixels from the centre
  interpolate_at_sample,  // (sample)
  load_vertex_input,      // (vertex)
  load_patch_output,      // (vertex) of tessellation control, whose invocations share outputs
  store_patch_output,     // (vertex, scalar)
  emit_vertex, end_primitive,  // [stream]

  // A back end lowers the operations that involve several vertices to these. A URB entry holds the
  // outputs of a stage, in slots of four dwords, and a handle identifies one.
  input_handle,  // (vertex) the handle of an input vertex's URB entry
  own_input_handle,  // The same, where each lane has a primitive of its own.
  read_entry,    // [slot] (handle, offset in slots) reads four dwords
  reread_entry,  // The same, from a URB entry that this shader writes.
  release_entries,  // (handles...) of input vertices that no invocation will read again
  first_entry,   // (primitives) allocates the URB entry of the first vertex that is emitted
  // [slot, 1 if this completes the URB entry] (handle, strip flags, scalars...) gives the next
  // handle
  fill_entry,
  write_entry,   // [slot, a mask of dwords or 0 for all] (handle, offset in slots, scalars...)

  load_local,    // [local] (element)
  store_local,   // [local] (element, value)
  reset_local,   // [local] makes it undefined again, as a call does to its function's variables

  // The index is a resource, `element` selects from an array of resources, and offsets count bytes.
  // Booleans are stored as 32-bit integers. The detail of a load or store holds AccessFlag bits. In
  // device memory, `element` is the base address, as two dwords.
  load_constant,  // (element, offset) from memory that nothing writes while the shader runs
  load,           // (element, offset)
  store,          // (element, offset, value)
  atomic,         // [resource, Atomic] (element, offset, value, comparator or absent)
  buffer_size,    // (element) in bytes

  // [texture, TextureDetail] with the operands that TextureOperand lists.
  tex, tex_bias, tex_lod, tex_grad, tex_gather, tex_fetch,
  tex_query_lod,  // Gives the level that would be used, and the unclamped level of detail.
  tex_size,       // As textureSize. The resource may also be an image.
  tex_levels, tex_samples,

  image_load,    // [image, ImageLoadDetail] (element, coordinate)
  image_store,   // [image] (element, coordinate, four values)
  image_atomic,  // [image, Atomic] (element, coordinate, value, comparator or absent)

  // These work among the active invocations of a subgroup. All take scalars.
  ballot,   // (condition) a bit for each invocation
  shuffle,  // (value, the invocation to take it from)
  reduce, inclusive_scan, exclusive_scan,  // [the Op that combines, size of a cluster] (value)

  barrier,    // Waits for the workgroup. Orders no memory.
  fence,      // [MemoryKind bits, FenceFlag bits]
  clock,      // The subgroup's count of cycles, as two dwords.
  load_target,  // [colour target] the four channels that earlier primitives left in this pixel
  demote,     // (condition) the invocation continues as a helper invocation
  // (condition) The invocation takes no further part in subgroup operations, and no longer accesses
  // device memory. Outside loops it still runs for its quad's derivatives.
  terminate,
  is_helper,
};
// clang-format on

inline constexpr unsigned op_count = static_cast<unsigned>(Op::is_helper) + 1;

enum class Atomic : uint8_t {
  add,
  imin,
  imax,
  umin,
  umax,
  iand,
  ior,
  ixor,
  exchange,
  compare_exchange,
  fadd,
  fmin,
  fmax
};

// The operation that combines the old value with the given one. Exchanges have none.
std::optional<Op> combiner_of(Atomic atomic);

enum FenceFlag : uint8_t {
  fence_acquires = 1,
  // It first waits for the invocations of earlier primitives that cover the same pixels.
  fence_begins_interlock = 2,
};

enum AccessFlag : uint8_t {
  unaligned_access = 1,  // Without this flag, the offset is a multiple of the component's size.
  // Other invocations may have written since the last access, even without a fence.
  coherent_access = 2,
  volatile_access = 4,  // Happens exactly as written, even if the result is not used.
};

struct ImageLoadDetail {
  uint16_t flags = 0;  // AccessFlag bits.
  uint16_t view = 0;   // Set by a back end: the ImageFormat that the texels are read in.

  constexpr uint32_t pack() const { return flags | uint32_t{view} << 16; }
  static constexpr ImageLoadDetail unpack(uint32_t detail) {
    return {static_cast<uint16_t>(detail), static_cast<uint16_t>(detail >> 16)};
  }
};

enum MemoryKind : uint8_t {
  buffer_memory = 1,
  image_memory = 2,
  shared_memory = 4,
  patch_memory = 8,  // The outputs of tessellation control.
};

// Every texture operation has all of these operands, and those that it does not use are absent. A
// sample with a `compare` gives one scalar. Every other sample, gather or fetch gives four.
enum TextureOperand : uint8_t {
  texture_element,
  sampler_element,
  texture_coordinate,  // With the array layer last, and any projection already divided out.
  texture_lod,         // The bias of tex_bias; the sample of a multisample tex_fetch.
  texture_compare,
  texture_offset,
  texture_ddx,
  texture_ddy,
  texture_min_lod,  // The least level of detail that tex, tex_bias and tex_grad may use.
  texture_operand_count,
};

struct TextureDetail {
  // The sampler's resource, which is the texture itself if they are combined.
  uint16_t sampler = 0;
  uint16_t gather_component = 0;
  // In place of the texels, the result is an i32: 1 if they are all in memory, and otherwise 0.
  bool asks_residency = false;

  constexpr uint32_t pack() const {
    return sampler | uint32_t{gather_component} << 16 | uint32_t{asks_residency} << 24;
  }
  static constexpr TextureDetail unpack(uint32_t detail) {
    return {static_cast<uint16_t>(detail), static_cast<uint8_t>(detail >> 16), detail >> 24 != 0};
  }
};

// The properties of each operation are in its row of the table in op.cpp. Code asks for them, and
// never depends on the order of the enumerators of Op.
enum OpProperty : uint32_t {
  // What an optimisation may do with the instruction.
  commutative = 1 << 0,    // In the first two operands.
  componentwise = 1 << 1,  // On vectors, it does the same as on each scalar.
  pure = 1 << 2,           // Equal operands give an equal value, and nothing else happens.
  has_effect = 1 << 3,     // It is kept even when nothing uses its result.
  reads_memory = 1 << 4,
  writes_memory = 1 << 5,
  convergent = 1 << 6,     // It involves other invocations, so it cannot move into a branch.
  structural = 1 << 7,     // It is part of a region's structure, `param` and `result` included.
  shapes_region = 1 << 8,  // It begins, divides, leaves, repeats or ends a region.
  has_index = 1 << 9,      // Its first immediate names something, even when it is 0.

  // Computation. The first of these is implied by all the others.
  computes = 1 << 10,          // The result is a function of this invocation's operands alone.
  moves_components = 1 << 11,  // It builds a vector or matrix, or takes a part of one.
  vector_algebra = 1 << 12,    // Each result depends on several components of the operands.
  compares_floats = 1 << 13,
  compares_integers = 1 << 14,
  integer_arithmetic = 1 << 15,
  manipulates_bits = 1 << 16,   // Shifts, bit fields and bit counts. Not the logic operations.
  converts_number = 1 << 17,    // It keeps the value as far as it can, and changes the type.
  reinterprets_bits = 1 << 18,  // It packs or unpacks the representation of a number.
  uses_math_unit = 1 << 19,     // GPUs compute it in a slower unit than an addition.
  needs_sequence = 1 << 20,     // GPUs need many instructions for it, or a very slow one.

  // What the instruction accesses.
  stage_specific = 1 << 21,  // Varyings or URB entries, in a way that only some stages have.
  urb_operation = 1 << 22,   // URB entries or their handles. Only a back end makes these.
  names_local = 1 << 23,     // The index is a local variable.
  // For the next three, the index is a resource and operand 0 selects from an array of them.
  names_memory = 1 << 24,  // The resource satisfies Resource::is_memory().
  names_texture = 1 << 25,
  names_image = 1 << 26,
  subgroup_operation = 1 << 27,
};

class Arguments;
class Number;

struct OpInfo {
  Op op;
  std::string_view name;
  // A letter for the result, a colon, and a letter for each operand. F is a float and I an integer
  // of the result's type, and T is the result's type whatever it is. f, i and b are a float, an
  // integer and a boolean of any size, in the result's shape. `-` is no value, `?` is one value of
  // any type, and `*` is any number of values.
  std::string_view signature;
  uint32_t properties;
  Number (*evaluate)(const Arguments&) = nullptr;
};

extern const OpInfo op_table[op_count];

inline const OpInfo& info(Op op) { return op_table[static_cast<unsigned>(op)]; }
inline bool has(Op op, uint32_t properties) { return (info(op).properties & properties) != 0; }

// Small families of operations list their members.
constexpr bool is_one_of(Op op, std::same_as<Op> auto... members) {
  return ((op == members) || ...);
}

constexpr bool is_literal(Op op) { return is_one_of(op, Op::constant, Op::undef); }
constexpr bool begins_arm(Op op) { return is_one_of(op, Op::if_, Op::else_, Op::loop, Op::block); }

inline bool is_comparison(Op op) { return has(op, compares_floats | compares_integers); }
constexpr bool is_integer_division(Op op) {
  return is_one_of(op, Op::idiv, Op::udiv, Op::umod, Op::imod, Op::irem);
}
constexpr bool is_saturating_dot4(Op op) {
  return is_one_of(op, Op::sdot4_sat, Op::udot4_sat, Op::sudot4_sat);
}
constexpr bool is_dot4(Op op) {
  return is_one_of(op, Op::sdot4, Op::udot4, Op::sudot4) || is_saturating_dot4(op);
}
// Whether a dot4 reads the bytes of a factor as signed. The sum is read as the first factor is.
constexpr bool has_signed_bytes(Op dot, unsigned factor) {
  return is_one_of(dot, Op::sdot4, Op::sdot4_sat) ||
         (factor == 0 && is_one_of(dot, Op::sudot4, Op::sudot4_sat));
}
constexpr bool is_shift(Op op) { return is_one_of(op, Op::ishl, Op::ishr, Op::ushr); }
// The last two operands of these are an offset and a count of bits.
constexpr bool takes_bit_field(Op op) {
  return is_one_of(op, Op::bitfield_insert, Op::ibitfield_extract, Op::ubitfield_extract);
}
constexpr bool extracts_byte_or_word(Op op) {
  return is_one_of(op, Op::extract_i8, Op::extract_u8, Op::extract_i16, Op::extract_u16);
}
constexpr bool is_derivative(Op op) {
  return is_one_of(op, Op::ddx_coarse, Op::ddy_coarse, Op::ddx_fine, Op::ddy_fine);
}
// Whether it is pure and can normally be computed without a send.
inline bool works_in_registers(Op op) {
  return has(op, computes) || is_literal(op) || is_derivative(op) ||
         is_one_of(op, Op::load_input, Op::load_system);
}

constexpr bool reads_input(Op op) {
  return is_one_of(op, Op::load_input, Op::interpolate_at_offset, Op::interpolate_at_sample,
                   Op::load_vertex_input);
}
constexpr bool writes_output(Op op) {
  return is_one_of(op, Op::store_output, Op::store_patch_output);
}
// The URB operations that send a message. The others only find a handle in the payload.
inline bool accesses_urb(Op op) {
  return has(op, urb_operation) && !is_one_of(op, Op::input_handle, Op::own_input_handle);
}

inline bool names_resource(Op op) { return has(op, names_memory | names_texture | names_image); }
inline bool writes_resource(Op op) { return names_resource(op) && has(op, writes_memory); }
// Operand 1 of these is an offset in bytes.
constexpr bool accesses_memory(Op op) {
  return is_one_of(op, Op::load_constant, Op::load, Op::store, Op::atomic);
}
constexpr bool is_atomic(Op op) { return is_one_of(op, Op::atomic, Op::image_atomic); }
inline bool is_texture(Op op) { return has(op, names_texture); }
// These read only the description of a surface, and have no coordinate.
constexpr bool queries_surface(Op op) {
  return is_one_of(op, Op::tex_size, Op::tex_levels, Op::tex_samples);
}
inline bool returns_texels(Op op) {
  return is_texture(op) && !queries_surface(op) && op != Op::tex_query_lod;
}
inline bool takes_sampler(Op op) {
  return is_texture(op) && !queries_surface(op) && op != Op::tex_fetch;
}

inline bool is_subgroup(Op op) { return has(op, subgroup_operation); }
constexpr bool is_scan(Op op) {
  return is_one_of(op, Op::reduce, Op::inclusive_scan, Op::exclusive_scan);
}

std::optional<Op> find_op(std::string_view name);

inline constexpr unsigned widest_subgroup = 32;
// The identity element of an operation that a scan can use.
uint64_t identity_of(Op combiner, Type type);

// Computes one component of an operation that has an `evaluate`. Constant folding and the
// interpreter share this.
uint64_t evaluate(Op op, Type result, std::span<const uint64_t> bits, std::span<const Type> types);
uint64_t evaluate(Op op, Type result, std::span<const uint64_t> bits, std::span<const Type> types,
                  FloatControls controls);

}  // namespace genslc::ir

/* libgenslc: compiles shaders to Intel GPU machine code, and says how to launch it.
 * docs/driver-guide.md maps each output to its hardware state.
 *
 * A compiler and a result never change once made, so any number of threads may use them. No
 * function aborts, prints, opens a file, reads the environment or needs much stack. None depends on
 * or changes the caller's floating-point mode; callbacks run under the default one. A call that ran
 * out of memory can be made again.
 *
 * A structure that starts with `size` may grow at its end. Zero an input, then set `size` to its
 * sizeof: zero is every field's default. Check an output's `size` before reading a field that an
 * older library lacks. What a result points to lives as long as it does. */

#ifndef GENSLC_GENSLC_H
#define GENSLC_GENSLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

#define GENSLC_API __attribute__((visibility("default")))

typedef struct genslc_compiler genslc_compiler;
typedef struct genslc_result genslc_result;

typedef enum genslc_status {
  GENSLC_OK,
  GENSLC_INVALID_ARGUMENT, /* The call is wrong, whatever the shaders say. */
  GENSLC_INVALID_SHADER,
  GENSLC_UNSUPPORTED, /* A feature or a device. */
  GENSLC_OVER_LIMIT,
  GENSLC_OUT_OF_MEMORY,
  GENSLC_INTERNAL_ERROR,
  GENSLC_CACHE_MISS
} genslc_status;

GENSLC_API const char* genslc_status_text(genslc_status status);

/* ---- The compiler ---- */

typedef struct genslc_message {
  size_t size;
  bool is_error; /* Otherwise a warning. */
  const char* source_name;
  uint32_t line; /* 0 if it is about the whole source. */
  const char* text;
} genslc_message;

typedef struct genslc_compiler_info {
  size_t size;
  const char* device; /* A target ("skl"), a code name or a PCI id ("0x1912"). Null: the default. */
  /* Called on the compiling thread, for each message. */
  void (*log)(void* user_data, const genslc_message* message);
  void* user_data;
} genslc_compiler_info;

typedef struct genslc_device {
  size_t size;
  const char* target;
  const char* description;
  const char* build_id; /* Of the library. */
  bool is_i915;
  bool takes_glsl;
  bool has_float16, has_float64, has_int64, has_stencil_output, has_device_addresses;
  uint32_t max_workgroup_invocations;
  uint32_t max_shared_bytes;
  uint32_t max_surfaces;
  uint32_t max_vertex_attributes;
  uint32_t max_varying_locations;
} genslc_device;

GENSLC_API genslc_status genslc_create_compiler(const genslc_compiler_info* info,
                                                genslc_compiler** compiler);
GENSLC_API void genslc_destroy_compiler(genslc_compiler* compiler);
GENSLC_API const genslc_device* genslc_get_device(const genslc_compiler* compiler);

/* ---- What goes in ---- */

typedef enum genslc_stage_kind {
  GENSLC_VERTEX,
  GENSLC_TESS_CONTROL,
  GENSLC_TESS_EVALUATION,
  GENSLC_GEOMETRY,
  GENSLC_FRAGMENT,
  GENSLC_COMPUTE
} genslc_stage_kind;

typedef struct genslc_specialization {
  uint32_t id;
  uint64_t bits;
} genslc_specialization;

/* SPIR-V and ARB programs are known by how they start; anything else is GLSL, with no #include.
 * Several GLSL sources for one stage are linked into one shader. */
typedef struct genslc_source {
  size_t size;
  genslc_stage_kind stage;
  const char* name; /* For messages. */
  const void* data;
  size_t data_size;
  const char* entry_point; /* Of SPIR-V. Null: the module's first of this stage. */
  const genslc_specialization* specializations;
  size_t specialization_count;
} genslc_source;

/* Where the driver wants a descriptor. Without one, the compiler picks and the result says. */
typedef struct genslc_binding {
  uint32_t set, binding;
  uint32_t count;        /* Elements, which an unsized array takes as its length. */
  int32_t first_surface; /* Each is negative to let the compiler pick. */
  int32_t first_sampler;
} genslc_binding;

typedef enum genslc_primitive {
  GENSLC_UNKNOWN_PRIMITIVE,
  GENSLC_POINTS,
  GENSLC_LINES,
  GENSLC_TRIANGLES,
  GENSLC_QUADS
} genslc_primitive;

typedef enum genslc_alpha_test {
  GENSLC_ALPHA_ALWAYS,
  GENSLC_ALPHA_NEVER,
  GENSLC_ALPHA_LESS,
  GENSLC_ALPHA_EQUAL,
  GENSLC_ALPHA_LESS_OR_EQUAL,
  GENSLC_ALPHA_GREATER,
  GENSLC_ALPHA_NOT_EQUAL,
  GENSLC_ALPHA_GREATER_OR_EQUAL
} genslc_alpha_test;

/* These matter only to GM45 and Iron Lake. */
typedef enum genslc_depth_stencil_flag {
  GENSLC_NO_DEPTH_TEST = 1,
  GENSLC_NO_DEPTH_WRITE = 2,
  GENSLC_STENCIL_TEST = 4,
  GENSLC_STENCIL_WRITE = 8
} genslc_depth_stencil_flag;

/* What the shader makes of an attribute that vertex fetch cannot convert. */
typedef enum genslc_attribute_format {
  GENSLC_NATIVE_FORMAT,
  GENSLC_FIXED1, /* So many 16.16 components, fetched as R32..._SSCALED. */
  GENSLC_FIXED2,
  GENSLC_FIXED3,
  GENSLC_FIXED4,
  GENSLC_PACKED_UNORM, /* These five are fetched as R10G10B10A2_UINT. */
  GENSLC_PACKED_SNORM,
  GENSLC_PACKED_USCALED,
  GENSLC_PACKED_SSCALED,
  GENSLC_PACKED_SINT,
  GENSLC_BGRA = 0x80 /* Added to any of them. */
} genslc_attribute_format;

/* What the shader does for a texture, where the sampler cannot. */
typedef struct genslc_texture_state {
  const char* name; /* Null: the set and binding say which. */
  uint32_t set, binding, element;
  uint8_t swizzle[4];   /* Each is a VkComponentSwizzle. */
  uint8_t clamped_axes; /* GL_CLAMP, as bits. The sampler must clamp those to the border. */
  bool gathers_green_as_blue;
} genslc_texture_state;

/* The pipeline state that changes code. It has no padding, so it can be hashed as bytes. */
typedef struct genslc_state_key {
  size_t size;
  /* Multiview: the driver multiplies instance counts and divisors by the number of bits. */
  uint32_t view_mask;
  uint8_t color_targets;  /* 0: one for each output. */
  uint8_t clip_planes;    /* GL's enabled user planes. */
  uint8_t patch_vertices; /* In each patch of the draw. 0: read from genslc_PatchVertices. */
  /* A genslc_primitive, for control without its evaluation stage. 0: read from genslc_PatchDomain.
   */
  uint8_t patch_domain;
  bool has_geometry_stage; /* For a fragment stage that is compiled without it. */
  bool flat_shade, two_sided_color, clamp_color;
  bool sample_shading, alpha_to_coverage;
  bool robust_buffer_access;
  bool fine_derivatives;
  float alpha_reference;
  uint8_t alpha_test;            /* A genslc_alpha_test, for the shader to do. */
  uint8_t depth_stencil;         /* genslc_depth_stencil_flag bits. */
  uint8_t attribute_formats[34]; /* A genslc_attribute_format for each location. */
} genslc_state_key;

typedef enum genslc_flag {
  GENSLC_OPENGL = 1,      /* OpenGL's rules. GLSL too old for Vulkan has them anyway. */
  GENSLC_TRUST_SPIRV = 2, /* Skips validation. An invalid module may then give wrong code. */
  GENSLC_NO_OPTIMISATION = 4,
  GENSLC_NO_SPILLS = 8 /* A kernel that would spill is over the limit. */
} genslc_flag;

/* The stages are linked. Toward a neighbour that is not among them, a varying's location is its
 * place, so stages that are compiled apart fit together. */
typedef struct genslc_pipeline_info {
  size_t size;
  const genslc_source* sources;
  size_t source_count;
  const genslc_state_key* key; /* Null: all defaults. */
  const genslc_binding* bindings;
  size_t binding_count;
  uint32_t flags;
  uint32_t subgroup_size;      /* 8, 16 or 32, for the shaders that could tell. 0: any. */
  uint32_t max_push_registers; /* For each stage. 0: the hardware's limit. */
  const genslc_texture_state* textures;
  size_t texture_count;
  /* The Vulkan whose rules hold, from VK_API_VERSION_1_0 to VK_API_VERSION_1_4. 0: 1.1. */
  uint64_t vulkan_version;
} genslc_pipeline_info;

/* Destroy the result whatever the status. After a failure it is null or has only messages. */
GENSLC_API genslc_status genslc_compile(const genslc_compiler* compiler,
                                        const genslc_pipeline_info* info, genslc_result** result);
GENSLC_API void genslc_destroy_result(genslc_result* result);

/* ---- What comes out: reflection ---- */

typedef enum genslc_number {
  GENSLC_FLOAT,
  GENSLC_SIGNED,
  GENSLC_UNSIGNED,
  GENSLC_BOOLEAN /* Stored as 32 bits. */
} genslc_number;

/* A scalar, vector or matrix in a buffer, or an array of them. */
typedef struct genslc_member {
  const char* name;
  genslc_number number;
  uint8_t bits, rows, columns;
  bool row_major;
  uint32_t offset;
  uint32_t array_size; /* 0 for a runtime array. */
  uint32_t array_stride, matrix_stride;
} genslc_member;

typedef enum genslc_resource_kind {
  GENSLC_UNIFORM_BUFFER,
  GENSLC_STORAGE_BUFFER,
  GENSLC_DEVICE_MEMORY,  /* Reached by address, and not bound. */
  GENSLC_PUSH_CONSTANTS, /* Also GL's loose uniforms. */
  GENSLC_CONSTANT_DATA,  /* The compiler's own tables: the driver uploads `initial_data`. */
  GENSLC_SHARED_MEMORY,
  GENSLC_SCRATCH_MEMORY,
  GENSLC_TEXTURE,
  GENSLC_SAMPLER,
  GENSLC_COMBINED_SAMPLER,
  GENSLC_IMAGE
} genslc_resource_kind;

typedef struct genslc_resource {
  const char* name;
  genslc_resource_kind kind;
  uint32_t set, binding, array_size;
  uint32_t bytes;           /* Without any runtime array. */
  const void* initial_data; /* Null, or `bytes` long. */
  const genslc_member* members;
  size_t member_count;
} genslc_resource;

/* A scalar or vector of 32-bit components. */
typedef struct genslc_varying {
  const char* name;
  bool is_builtin, per_patch;
  int32_t location; /* Negative if the source gives none. */
  uint32_t component, components;
  int32_t places[4]; /* 4 * slot + channel, counted from `first_varying_slot`. Negative: removed. */
} genslc_varying;

/* ---- What comes out: what to bind ---- */

typedef enum genslc_surface_kind {
  GENSLC_RENDER_TARGET, /* `index` is the colour target; for the next three, a resource. */
  GENSLC_NULL_TARGET,
  GENSLC_RAW_BUFFER,
  GENSLC_SAMPLED_SURFACE,
  GENSLC_STORAGE_SURFACE,
  GENSLC_WORKGROUP_COUNT, /* A buffer of three dwords. */
  GENSLC_UNUSED_SURFACE   /* A gap between the driver's own bindings. */
} genslc_surface_kind;

typedef struct genslc_surface {
  genslc_surface_kind kind;
  uint32_t index, element;
  /* If not 0, the kernel unpacks a storage image itself, and must see it in this SPIR-V Image
   * Format: integers of the texel's size. */
  uint32_t format;
} genslc_surface;

typedef struct genslc_sampler {
  int32_t resource; /* Negative for a gap. */
  uint32_t element;
} genslc_sampler;

/* Bytes of a resource that arrive in registers. They may reach past its end. */
typedef struct genslc_push_range {
  uint32_t resource, element, offset, bytes;
} genslc_push_range;

typedef enum genslc_element_kind {
  GENSLC_ATTRIBUTE,
  GENSLC_ATTRIBUTE_UPPER, /* Its bytes from 16 on: only for GL's dvec3 and dvec4. */
  GENSLC_DRAW_PARAMETERS, /* The first vertex, or the base vertex if indexed; the base instance. */
  GENSLC_DRAW_ID          /* The draw's number; gl_BaseVertex. */
} genslc_element_kind;

typedef struct genslc_vertex_element {
  genslc_element_kind kind;
  uint32_t location;
} genslc_vertex_element;

/* ---- What comes out: launch state. Enumerations have the hardware's values. ---- */

typedef struct genslc_generated_input {
  bool enabled;
  uint8_t element, component;
} genslc_generated_input;

typedef struct genslc_vertex_state {
  uint8_t read_length, entry_size;
  genslc_generated_input vertex_id, instance_id;
} genslc_vertex_state;

typedef struct genslc_tess_control_state {
  uint8_t instances;
  uint16_t entry_size;
  uint8_t most_input_vertices; /* No draw's patches may have more. */
  bool includes_primitive_id;
} genslc_tess_control_state;

typedef struct genslc_tess_evaluation_state {
  uint8_t domain, partitioning, output_topology;
  bool computes_w;
  uint8_t read_offset, read_length, entry_size;
} genslc_tess_evaluation_state;

typedef struct genslc_geometry_state {
  uint8_t input_vertices, invocations;
  bool includes_primitive_id, includes_vertex_handles;
  uint8_t read_offset, read_length;
  uint8_t output_topology, vertex_size, control_data_format, control_data_size;
  bool has_static_count;
  uint16_t static_count, entry_size;
  uint8_t dispatch_mode;
} genslc_geometry_state;

typedef struct genslc_attribute_source {
  uint8_t slot;
  bool back_face_reads_next;
  bool is_constant;
  uint8_t constant;
} genslc_attribute_source;

typedef struct genslc_fragment_state {
  uint8_t barycentric_modes;
  bool uses_depth, uses_w, uses_sample_offsets, uses_coverage, uses_pixel_interpolator;
  uint8_t attribute_count, read_offset, read_length;
  uint32_t flat_mask, point_coordinate_mask;
  genslc_attribute_source sources[16];
  bool kills_pixels;
  uint8_t computed_depth;
  bool writes_stencil, writes_sample_mask, per_sample, early_tests, vector_mask;
} genslc_fragment_state;

typedef struct genslc_compute_state {
  uint32_t workgroup_size[3];
  uint8_t threads_per_group;
  uint32_t last_thread_mask;
  bool uses_barrier;
  uint32_t shared_bytes;
  uint8_t per_thread_registers;
  const void* per_thread_data; /* For all of a group's threads, after the pushed ranges. */
  size_t per_thread_data_size;
} genslc_compute_state;

typedef struct genslc_statistics {
  uint32_t instructions, sends, loops, spills, fills, cycles;
} genslc_statistics;

typedef struct genslc_kernel {
  uint32_t simd;
  uint32_t start_register;
  const void* code; /* Upload it on a 64-byte boundary, with 128 mapped bytes after it. */
  size_t code_size;
  genslc_statistics statistics;
  uint32_t registers; /* From r0 to the highest that it uses. */
} genslc_kernel;

/* For triangles on GM45 and Iron Lake. */
typedef struct genslc_setup {
  genslc_kernel kernel;
  uint8_t read_offset, read_length, entry_size;
} genslc_setup;

typedef struct genslc_stage {
  size_t size;
  genslc_stage_kind kind;
  const genslc_kernel* kernels; /* Narrowest first. Only a fragment stage has more than one. */
  size_t kernel_count;

  const genslc_resource* resources;
  size_t resource_count;
  const genslc_varying *inputs, *outputs;
  size_t input_count, output_count;
  uint32_t first_varying_slot;

  const genslc_surface* surfaces; /* The binding table. */
  size_t surface_count;
  const genslc_sampler* samplers;
  size_t sampler_count;
  const genslc_push_range* push_ranges; /* In register order. */
  size_t push_range_count;
  const genslc_vertex_element* elements;
  size_t element_count;

  uint32_t push_registers;
  uint32_t scratch_bytes; /* For each thread. */
  bool writes_memory;
  bool alternate_float_mode;
  uint8_t clip_distance_mask, cull_distance_mask;
  bool writes_point_size;

  /* Null but for the stage's own. */
  const genslc_vertex_state* vertex;
  const genslc_tess_control_state* tess_control;
  const genslc_tess_evaluation_state* tess_evaluation;
  const genslc_geometry_state* geometry;
  const genslc_fragment_state* fragment;
  const genslc_compute_state* compute;
  const genslc_setup* setup; /* Of a fragment stage, if the target needs one. */
} genslc_stage;

/* Each gives null past the last. Stages are in pipeline order; an i915 result has none. */
GENSLC_API const genslc_stage* genslc_get_stage(const genslc_result* result, size_t index);
GENSLC_API const genslc_message* genslc_get_message(const genslc_result* result, size_t index);

/* These write to a buffer of `*size` bytes, or with a null buffer only find the size. Either way
 * `*size` becomes what is needed. A buffer that is too small is an invalid argument. */

/* The text ends with a zero. For i915, both indices are 0. */
GENSLC_API genslc_status genslc_write_assembly(const genslc_result* result, size_t stage,
                                               size_t kernel, char* buffer, size_t* size);
/* The ELF file that the genslc command would write. */
GENSLC_API genslc_status genslc_write_object(const genslc_result* result, void* buffer,
                                             size_t* size);

/* ---- Caching ---- */

/* It covers the library's build, the device, and all of a genslc_pipeline_info but the names. */
typedef struct genslc_cache_key {
  uint8_t bytes[16];
} genslc_cache_key;

GENSLC_API genslc_status genslc_get_cache_key(const genslc_compiler* compiler,
                                              const genslc_pipeline_info* info,
                                              genslc_cache_key* key);
/* An entry holds no pointers, and no messages. */
GENSLC_API genslc_status genslc_write_cache_entry(const genslc_result* result, void* buffer,
                                                  size_t* size);
/* An entry that is damaged, cut short or for another key is a miss. */
GENSLC_API genslc_status genslc_read_cache_entry(const genslc_cache_key* key, const void* entry,
                                                 size_t size, genslc_result** result);
/* Resets the fields of `key` that cannot change this result's code, so that draws which differ only
 * in those share a variant. */
GENSLC_API genslc_status genslc_trim_state_key(const genslc_result* result, genslc_state_key* key);

/* ---- i915, whose vertex stage and uniform arithmetic run on the CPU ---- */

typedef enum genslc_i915_channel_kind {
  GENSLC_I915_UNUSED,
  GENSLC_I915_VARYING,         /* `index` is a place. */
  GENSLC_I915_WINDOW_POSITION, /* `index` picks x, y, z or 1/w. */
  GENSLC_I915_POINT_COORDINATE,
  GENSLC_I915_FACING /* 1 on a front face, -1 on a back face. */
} genslc_i915_channel_kind;

typedef enum genslc_i915_interpolation {
  GENSLC_I915_PERSPECTIVE,
  GENSLC_I915_LINEAR,
  GENSLC_I915_FLAT
} genslc_i915_interpolation;

typedef struct genslc_i915_input {
  genslc_i915_interpolation interpolation;
  struct {
    genslc_i915_channel_kind kind;
    uint32_t index, back_index;
  } channels[4];
} genslc_i915_input;

typedef struct genslc_i915_program {
  size_t size;
  const void* packet; /* 3DSTATE_PIXEL_SHADER_PROGRAM */
  size_t packet_size;
  const genslc_i915_input* inputs; /* From T0 on. */
  size_t input_count;
  size_t constant_count;
  /* Of these, only the reflection and the samplers are filled in. The first may be null. */
  const genslc_stage *vertex, *fragment;
} genslc_i915_program;

typedef struct genslc_i915_vertex {
  float position[4];
  float point_size;
  float clip_distances[8];
  float varyings[64]; /* By place. */
} genslc_i915_vertex;

/* Indices are into the reflection of the stage that is running. */
typedef struct genslc_i915_sources {
  size_t size;
  void* user_data;
  const void* (*buffer)(void* user_data, uint32_t resource, uint32_t element, size_t* size);
  /* The bits of one component, for the vertex at this index of the call. */
  uint32_t (*attribute)(void* user_data, uint32_t input, uint32_t vertex, uint32_t component);
  const uint32_t* vertex_ids; /* Null: each vertex's index. */
  uint32_t instance_id;
} genslc_i915_sources;

GENSLC_API const genslc_i915_program* genslc_get_i915_program(const genslc_result* result);
/* Writes four floats for each constant register. They change only when a uniform does. */
GENSLC_API genslc_status genslc_evaluate_i915_constants(const genslc_result* result,
                                                        const genslc_i915_sources* sources,
                                                        float* constants);
/* A vertex shader that samples a texture is unsupported. */
GENSLC_API genslc_status genslc_shade_i915_vertices(const genslc_result* result,
                                                    const genslc_i915_sources* sources,
                                                    size_t count, genslc_i915_vertex* vertices);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif

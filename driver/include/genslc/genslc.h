/* libgenslc compiles shaders to Intel GPU machine code, and reports the state that is needed to
 * launch it. docs/driver-guide.md says which hardware field each output goes to.
 *
 * A compiler and a result never change after they are created, so any number of threads may use
 * them. No function aborts, prints, opens a file, reads the environment or needs much stack. No
 * function depends on or changes the caller's floating-point mode; callbacks run in the default
 * mode. A call that ran out of memory can be tried again.
 *
 * A structure that starts with `size` may gain fields at its end in a later version. To pass one
 * in, fill it with zeros and then set `size` to its sizeof; zero is the default of every field. In
 * a structure that the library returns, check `size` before you read a field that an older library
 * lacks. Pointers in a result stay valid until the result is destroyed. */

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

/* The version of the IR text that docs/driver-ir.md describes. */
#define GENSLC_IR_VERSION 1

typedef struct genslc_compiler genslc_compiler;
typedef struct genslc_result genslc_result;

typedef enum genslc_status {
  GENSLC_OK,
  GENSLC_INVALID_ARGUMENT, /* The arguments of the call are wrong, whatever the shaders contain. */
  GENSLC_INVALID_SHADER,
  GENSLC_UNSUPPORTED, /* The library does not support a feature of the shader, or the device. */
  GENSLC_OVER_LIMIT,
  GENSLC_OUT_OF_MEMORY,
  GENSLC_INTERNAL_ERROR,
  GENSLC_CACHE_MISS
} genslc_status;

GENSLC_API const char* genslc_status_text(genslc_status status);

/* ---- The compiler ---- */

typedef struct genslc_message {
  size_t size;
  bool is_error; /* If false, the message is a warning. */
  const char* source_name;
  uint32_t line; /* 0 if the message is about the source as a whole. */
  const char* text;
} genslc_message;

typedef struct genslc_compiler_info {
  size_t size;
  /* A target name ("skl"), a code name or a PCI id ("0x1912"). Null selects the default target. */
  const char* device;
  /* Is called for each message, on the thread that called genslc_compile. It may be null. */
  void (*log)(void* user_data, const genslc_message* message);
  void* user_data;
} genslc_compiler_info;

typedef struct genslc_device {
  size_t size;
  const char* target;
  const char* description;
  const char* build_id; /* Identifies this build of the library. */
  bool is_i915;
  bool takes_glsl;
  bool has_float16, has_float64, has_int64, has_stencil_output, has_device_addresses;
  uint32_t max_workgroup_invocations;
  uint32_t max_shared_bytes;
  uint32_t max_surfaces;
  uint32_t max_vertex_attributes;
  uint32_t max_varying_locations;
  /* The version of the IR text that the library reads: see GENSLC_IR_VERSION. */
  uint64_t ir_version;
  uint32_t max_workgroup_threads;
  bool has_bindless_heap, has_transform_feedback, has_shading_rate, has_float_controls;
  bool has_int64_atomics, has_fragment_interlock, has_post_depth_coverage, has_sparse_residency;
} genslc_device;

GENSLC_API genslc_status genslc_create_compiler(const genslc_compiler_info* info,
                                                genslc_compiler** compiler);
GENSLC_API void genslc_destroy_compiler(genslc_compiler* compiler);
GENSLC_API const genslc_device* genslc_get_device(const genslc_compiler* compiler);

/* ---- Inputs ---- */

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

/* SPIR-V, ARB programs and genslc's IR text are recognised by their first bytes. Anything else is
 * GLSL, which cannot use #include. Several GLSL sources for one stage are linked into one shader.
 * IR that has a `layout` line dictates its own layout, and is compiled alone and without a key. */
typedef struct genslc_source {
  size_t size;
  genslc_stage_kind stage;
  const char* name; /* Is used in messages. */
  const void* data;
  size_t data_size;
  /* For SPIR-V. Null selects the module's first entry point of this stage. */
  const char* entry_point;
  const genslc_specialization* specializations;
  size_t specialization_count;
} genslc_source;

/* Fixes the binding table and sampler table indices of a descriptor. For a descriptor that has no
 * genslc_binding, the compiler chooses the indices and lists them in the result. */
typedef struct genslc_binding {
  uint32_t set, binding;
  uint32_t count; /* The number of array elements. An unsized array takes this as its length. */
  /* Where this or first_sampler is negative, the compiler chooses that index. */
  int32_t first_surface;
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

/* These change the code only on GM45 and Iron Lake. */
typedef enum genslc_depth_stencil_flag {
  GENSLC_NO_DEPTH_TEST = 1,
  GENSLC_NO_DEPTH_WRITE = 2,
  GENSLC_STENCIL_TEST = 4,
  GENSLC_STENCIL_WRITE = 8
} genslc_depth_stencil_flag;

/* The format of an attribute that the vertex fetcher cannot convert, so that the shader must. */
typedef enum genslc_attribute_format {
  GENSLC_NATIVE_FORMAT,
  /* One to four 16.16 fixed-point components, which are fetched as R32..._SSCALED. */
  GENSLC_FIXED1,
  GENSLC_FIXED2,
  GENSLC_FIXED3,
  GENSLC_FIXED4,
  GENSLC_PACKED_UNORM, /* The five packed formats are fetched as R10G10B10A2_UINT. */
  GENSLC_PACKED_SNORM,
  GENSLC_PACKED_USCALED,
  GENSLC_PACKED_SSCALED,
  GENSLC_PACKED_SINT,
  GENSLC_BGRA = 0x80 /* A flag that can be added to any of the formats above. */
} genslc_attribute_format;

/* Texture state that the shader emulates, for targets whose sampler cannot apply it. */
typedef struct genslc_texture_state {
  const char* name; /* If it is null, the set and binding identify the texture. */
  uint32_t set, binding, element;
  uint8_t swizzle[4]; /* Each is a VkComponentSwizzle. */
  /* A bit for each axis that uses GL_CLAMP. Set the sampler to clamp those axes to the border. */
  uint8_t clamped_axes;
  bool gathers_green_as_blue;
} genslc_texture_state;

/* The pipeline state that affects the generated code. It has no padding, so it can be hashed as
 * bytes. */
typedef struct genslc_state_key {
  size_t size;
  /* The views of multiview, as bits. The driver multiplies instance counts and divisors by the
   * number of views. */
  uint32_t view_mask;
  uint8_t color_targets; /* The number of colour attachments. 0 means one for each output. */
  uint8_t clip_planes;   /* A mask of OpenGL's enabled user clip planes. */
  /* The number of vertices in each patch of the draw. If it is 0, the shader reads the number from
   * the uniform genslc_PatchVertices. */
  uint8_t patch_vertices;
  /* A genslc_primitive, for a control stage that is compiled without its evaluation stage. If it is
   * 0, the shader reads the domain from the uniform genslc_PatchDomain. */
  uint8_t patch_domain;
  /* Tells a fragment stage that is compiled alone that a geometry stage precedes it. */
  bool has_geometry_stage;
  bool flat_shade, two_sided_color, clamp_color;
  bool sample_shading, alpha_to_coverage;
  bool robust_buffer_access;
  bool fine_derivatives;
  float alpha_reference;
  uint8_t alpha_test;            /* A genslc_alpha_test, which the shader then performs. */
  uint8_t depth_stencil;         /* genslc_depth_stencil_flag bits. */
  uint8_t attribute_formats[34]; /* A genslc_attribute_format for each location. */
  bool shading_rate;             /* The draw may shade several pixels at once. */
  bool base_workgroup;           /* The dispatch may start at a workgroup other than the first. */
  uint8_t reserved[6];           /* Zero. */
} genslc_state_key;

typedef enum genslc_flag {
  /* Applies OpenGL's rules. GLSL that is too old for Vulkan gets them without this flag. */
  GENSLC_OPENGL = 1,
  GENSLC_TRUST_SPIRV = 2, /* Skips validation. An invalid module may then give wrong code. */
  GENSLC_NO_OPTIMISATION = 4,
  GENSLC_NO_SPILLS = 8 /* Fails with GENSLC_OVER_LIMIT if a kernel would spill. */
} genslc_flag;

/* The stages in one call are linked. Where the neighbouring stage is not in the call, each
 * varying stays in the slot that its location names, so stages that are compiled separately fit
 * together. */
typedef struct genslc_pipeline_info {
  size_t size;
  const genslc_source* sources;
  size_t source_count;
  const genslc_state_key* key; /* Null selects the defaults. */
  const genslc_binding* bindings;
  size_t binding_count;
  uint32_t flags;
  /* 8, 16 or 32. It applies only to shaders that can observe the subgroup size. 0 lets the compiler
   * choose. */
  uint32_t subgroup_size;
  /* The most registers of push constants in each stage. 0 means the hardware's limit. */
  uint32_t max_push_registers;
  const genslc_texture_state* textures;
  size_t texture_count;
  /* The Vulkan version whose rules apply, from VK_API_VERSION_1_0 to VK_API_VERSION_1_4. 0 means
   * 1.1. */
  uint64_t vulkan_version;
} genslc_pipeline_info;

/* Destroy the result whatever the status is. After a failure, the result is null or holds only
 * messages. */
GENSLC_API genslc_status genslc_compile(const genslc_compiler* compiler,
                                        const genslc_pipeline_info* info, genslc_result** result);
GENSLC_API void genslc_destroy_result(genslc_result* result);

/* ---- Outputs: reflection ---- */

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
  /* Memory that is accessed through device addresses, and needs no binding. */
  GENSLC_DEVICE_MEMORY,
  GENSLC_PUSH_CONSTANTS, /* Also holds OpenGL's loose uniforms. */
  /* Constant tables that the compiler made. The driver uploads `initial_data`. */
  GENSLC_CONSTANT_DATA,
  GENSLC_SHARED_MEMORY,
  GENSLC_SCRATCH_MEMORY,
  GENSLC_TEXTURE,
  GENSLC_SAMPLER,
  GENSLC_COMBINED_SAMPLER,
  GENSLC_IMAGE,
  GENSLC_DRIVER_VALUES /* The driver fills it in from the stage's `driver_values`. */
} genslc_resource_kind;

typedef struct genslc_resource {
  const char* name;
  genslc_resource_kind kind;
  uint32_t set, binding, array_size;
  uint32_t bytes;           /* The size, not counting a runtime array. */
  const void* initial_data; /* Null, or `bytes` long. */
  const genslc_member* members;
  size_t member_count;
} genslc_resource;

/* An input or output of a stage, which is a scalar or vector of 32-bit components. */
typedef struct genslc_varying {
  const char* name;
  bool is_builtin, per_patch;
  int32_t location; /* Negative if the source gives none. */
  uint32_t component, components;
  /* Where each component is stored, as 4 * slot + channel, with slots counted from
   * `first_varying_slot`. A negative value means that the component was removed. */
  int32_t places[4];
} genslc_varying;

/* ---- Outputs: what to bind ---- */

typedef enum genslc_surface_kind {
  /* For this kind, `index` is the colour target. For raw buffers and for sampled and storage
   * surfaces, it is an index into the stage's resources. */
  GENSLC_RENDER_TARGET,
  GENSLC_NULL_TARGET,
  GENSLC_RAW_BUFFER,
  GENSLC_SAMPLED_SURFACE,
  GENSLC_STORAGE_SURFACE,
  GENSLC_WORKGROUP_COUNT, /* A buffer of three dwords. */
  GENSLC_UNUSED_SURFACE   /* A gap between the binding table entries that the driver fixed. */
} genslc_surface_kind;

typedef struct genslc_surface {
  genslc_surface_kind kind;
  uint32_t index, element;
  /* If this is not 0, the kernel unpacks the texels of a storage image itself. Bind the image in
   * this SPIR-V Image Format, which is an integer format with the same texel size. */
  uint32_t format;
} genslc_surface;

typedef struct genslc_sampler {
  int32_t resource; /* An index into the stage's resources, or negative for an unused slot. */
  uint32_t element;
} genslc_sampler;

/* A range of a resource that is pushed into the thread's registers. It may extend past the end of
 * the resource. */
typedef struct genslc_push_range {
  uint32_t resource, element, offset, bytes;
} genslc_push_range;

typedef enum genslc_driver_value_kind {
  /* The first four are for a resource that the tables have no room for. The driver puts the states
   * of its elements side by side in the bindless heap, and gives the index of the first as a dword.
   * Sampler state n is at byte 32 * n of the dynamic state. The samplers of a combined sampler have
   * the same indices as its textures. */
  GENSLC_HEAP_BUFFERS,
  GENSLC_HEAP_TEXTURES,
  GENSLC_HEAP_IMAGES,
  GENSLC_HEAP_SAMPLERS,
  GENSLC_BUFFER_ADDRESS, /* The 64-bit address of a storage buffer. */
  /* For an array of storage buffers: the 64-bit address of a list of their addresses. */
  GENSLC_ADDRESS_TABLE,
  GENSLC_BASE_WORKGROUP /* Three dwords. */
} genslc_driver_value_kind;

typedef struct genslc_driver_value {
  genslc_driver_value_kind kind;
  uint32_t resource;
  uint32_t format; /* For images, as in genslc_surface. */
  uint32_t offset; /* In the GENSLC_DRIVER_VALUES resource. */
} genslc_driver_value;

/* For transform feedback: consecutive components of one slot of a vertex's URB entry. */
typedef struct genslc_capture {
  uint8_t stream, buffer;
  uint8_t slot, first_component, components;
  uint32_t offset; /* In bytes, in the buffer's record of one vertex. */
} genslc_capture;

typedef enum genslc_element_kind {
  GENSLC_ATTRIBUTE,
  /* The attribute's bytes from 16 on. Only OpenGL's dvec3 and dvec4 have this. */
  GENSLC_ATTRIBUTE_UPPER,
  /* Two values: the first vertex, which in an indexed draw is the base vertex, and the base
   * instance. */
  GENSLC_DRAW_PARAMETERS,
  GENSLC_DRAW_ID /* Two values: the index of the draw, and gl_BaseVertex. */
} genslc_element_kind;

typedef struct genslc_vertex_element {
  genslc_element_kind kind;
  uint32_t location;
} genslc_vertex_element;

/* ---- Outputs: launch state. Enumerated fields have the hardware's values. ---- */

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
  uint8_t most_input_vertices; /* No draw may use patches with more vertices than this. */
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
  /* Read these only if the stage's `size` reaches `driver_values`. */
  bool post_depth_coverage, coarse, uses_depth_plane;
} genslc_fragment_state;

typedef struct genslc_compute_state {
  uint32_t workgroup_size[3];
  uint8_t threads_per_group;
  uint32_t last_thread_mask;
  bool uses_barrier;
  uint32_t shared_bytes;
  uint8_t per_thread_registers;
  /* The data of all threads of a workgroup. It follows the push ranges in the CURBE. */
  const void* per_thread_data;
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
  uint32_t registers; /* The number of registers from r0 to the highest that the kernel uses. */
} genslc_kernel;

/* A dword that the driver must write into a kernel's code before it uploads it. */
typedef struct genslc_relocation {
  uint32_t id;     /* That of a `relocated` value in the IR. */
  uint32_t kernel; /* An index into the stage's kernels. */
  uint32_t offset; /* In bytes from the start of that kernel. */
} genslc_relocation;

/* The kernel that does triangle setup on GM45 and Iron Lake. */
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

  /* Only the pointer for this stage's kind is not null. */
  const genslc_vertex_state* vertex;
  const genslc_tess_control_state* tess_control;
  const genslc_tess_evaluation_state* tess_evaluation;
  const genslc_geometry_state* geometry;
  const genslc_fragment_state* fragment;
  const genslc_compute_state* compute;
  /* Set only in a fragment stage, if the target needs a setup kernel. */
  const genslc_setup* setup;

  const genslc_relocation* relocations;
  size_t relocation_count;

  const genslc_driver_value* driver_values;
  size_t driver_value_count;
  const genslc_capture* captures; /* In the order of their buffers and offsets. */
  size_t capture_count;
  uint32_t capture_strides[4];
} genslc_stage;

/* Each returns null for an index past the last item. Stages are in pipeline order. An i915 result
 * has no stages. */
GENSLC_API const genslc_stage* genslc_get_stage(const genslc_result* result, size_t index);
GENSLC_API const genslc_message* genslc_get_message(const genslc_result* result, size_t index);

/* The genslc_write_* functions write to a buffer of `*size` bytes. With a null buffer they only
 * compute the size. In both cases they set `*size` to the size that is needed. A buffer that is too
 * small gives GENSLC_INVALID_ARGUMENT. */

/* Writes the assembly text of one kernel, with a terminating zero. For i915, both indices are 0. */
GENSLC_API genslc_status genslc_write_assembly(const genslc_result* result, size_t stage,
                                               size_t kernel, char* buffer, size_t* size);
/* Writes the ELF file that the genslc command would write. */
GENSLC_API genslc_status genslc_write_object(const genslc_result* result, void* buffer,
                                             size_t* size);

/* ---- Caching ---- */

/* A hash of the library's build, the device, and everything in a genslc_pipeline_info except the
 * names of the sources. */
typedef struct genslc_cache_key {
  uint8_t bytes[16];
} genslc_cache_key;

GENSLC_API genslc_status genslc_get_cache_key(const genslc_compiler* compiler,
                                              const genslc_pipeline_info* info,
                                              genslc_cache_key* key);
/* Writes a cache entry, which holds no pointers and none of the result's messages. */
GENSLC_API genslc_status genslc_write_cache_entry(const genslc_result* result, void* buffer,
                                                  size_t* size);
/* Gives GENSLC_CACHE_MISS if the cache entry is damaged, truncated or for another key. */
GENSLC_API genslc_status genslc_read_cache_entry(const genslc_cache_key* key, const void* entry,
                                                 size_t size, genslc_result** result);
/* Resets the fields of `key` that cannot affect this result's code, so that draws which differ only
 * in those fields can share one compiled variant. */
GENSLC_API genslc_status genslc_trim_state_key(const genslc_result* result, genslc_state_key* key);

/* ---- i915, whose vertex stage and uniform arithmetic run on the CPU ---- */

typedef enum genslc_i915_channel_kind {
  GENSLC_I915_UNUSED,
  GENSLC_I915_VARYING,         /* `index` is a value from genslc_varying::places. */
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
  const genslc_i915_input* inputs; /* The contents of the input registers, from T0 on. */
  size_t input_count;
  size_t constant_count;
  /* In these stages only the reflection and the samplers are filled in. `vertex` may be null. */
  const genslc_stage *vertex, *fragment;
} genslc_i915_program;

typedef struct genslc_i915_vertex {
  float position[4];
  float point_size;
  float clip_distances[8];
  float varyings[64]; /* Indexed by the values of genslc_varying::places. */
} genslc_i915_vertex;

/* Callbacks that supply uniforms and attributes. `resource` and `input` index the reflection of the
 * stage that is running. */
typedef struct genslc_i915_sources {
  size_t size;
  void* user_data;
  const void* (*buffer)(void* user_data, uint32_t resource, uint32_t element, size_t* size);
  /* Returns the bits of one component of an attribute. `vertex` counts the vertices of this
   * call. */
  uint32_t (*attribute)(void* user_data, uint32_t input, uint32_t vertex, uint32_t component);
  const uint32_t* vertex_ids; /* If it is null, each vertex's id is its index in the call. */
  uint32_t instance_id;
} genslc_i915_sources;

GENSLC_API const genslc_i915_program* genslc_get_i915_program(const genslc_result* result);
/* Writes four floats for each constant register. The values change only when a uniform does. */
GENSLC_API genslc_status genslc_evaluate_i915_constants(const genslc_result* result,
                                                        const genslc_i915_sources* sources,
                                                        float* constants);
/* Runs the vertex stage on the CPU. A shader that samples a texture gives GENSLC_UNSUPPORTED. */
GENSLC_API genslc_status genslc_shade_i915_vertices(const genslc_result* result,
                                                    const genslc_i915_sources* sources,
                                                    size_t count, genslc_i915_vertex* vertices);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif

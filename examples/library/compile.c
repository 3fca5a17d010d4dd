/* Compiles a pipeline, prints what a driver would program, and takes it through a cache. */

#include <genslc/genslc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char vertex_text[] =
    "#version 450\n"
    "layout(push_constant) uniform Camera { mat4 projection; };\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 0) out vec2 coordinate;\n"
    "void main() { gl_Position = projection * position; coordinate = position.xy; }\n";

static const char fragment_text[] =
    "#version 450\n"
    "layout(set = 0, binding = 3) uniform sampler2D picture;\n"
    "layout(location = 0) in vec2 coordinate;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() { color = texture(picture, coordinate); }\n";

static void print_message(void* user_data, const genslc_message* message) {
  fprintf(user_data, "%s:%u: %s\n", message->source_name, message->line, message->text);
}

static void check(genslc_status status) {
  if (status == GENSLC_OK) return;
  fprintf(stderr, "genslc: %s\n", genslc_status_text(status));
  exit(1);
}

static void print_stage(const genslc_stage* stage) {
  for (size_t i = 0; i < stage->kernel_count; ++i) {
    const genslc_kernel* kernel = &stage->kernels[i];
    printf("%s SIMD%u: %zu bytes, constants from r%u\n", stage->vertex ? "vertex" : "fragment",
           kernel->simd, kernel->code_size, kernel->start_register);
  }
  for (size_t i = 0; i < stage->surface_count; ++i) {
    if (stage->surfaces[i].kind == GENSLC_SAMPLED_SURFACE)
      printf("  surface %zu: %s\n", i, stage->resources[stage->surfaces[i].index].name);
  }
  for (size_t i = 0; i < stage->push_range_count; ++i) {
    const genslc_push_range* range = &stage->push_ranges[i];
    printf("  push %u bytes of %s\n", range->bytes, stage->resources[range->resource].name);
  }
}

int main(int count, char** words) {
  const genslc_compiler_info device = {sizeof device, count > 1 ? words[1] : "skl", print_message,
                                       stderr};
  genslc_compiler* compiler;
  check(genslc_create_compiler(&device, &compiler));

  const genslc_source sources[] = {
      {sizeof(genslc_source), GENSLC_VERTEX, "example.vert", vertex_text, strlen(vertex_text)},
      {sizeof(genslc_source), GENSLC_FRAGMENT, "example.frag", fragment_text,
       strlen(fragment_text)}};
  const genslc_state_key state = {.size = sizeof state, .color_targets = 1};
  const genslc_pipeline_info pipeline = {sizeof pipeline, sources, 2, &state};
  genslc_result* compiled;
  check(genslc_compile(compiler, &pipeline, &compiled));

  size_t size;
  check(genslc_write_cache_entry(compiled, NULL, &size));
  void* entry = malloc(size);
  check(entry ? genslc_write_cache_entry(compiled, entry, &size) : GENSLC_OUT_OF_MEMORY);
  genslc_destroy_result(compiled);

  /* A later run finds the entry by its key, and need not compile. */
  genslc_cache_key key;
  genslc_result* cached;
  check(genslc_get_cache_key(compiler, &pipeline, &key));
  check(genslc_read_cache_entry(&key, entry, size, &cached));
  free(entry);
  for (size_t i = 0; genslc_get_stage(cached, i); ++i) print_stage(genslc_get_stage(cached, i));

  genslc_destroy_result(cached);
  genslc_destroy_compiler(compiler);
  return 0;
}

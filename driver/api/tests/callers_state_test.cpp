// The library runs inside other programs. These tests check that it works under any floating-point
// mode of the caller and while it exits, and that it recovers when memory runs out.

#include <genslc/genslc.h>
#include <gmock/gmock.h>
#include <pmmintrin.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cfenv>
#include <cstring>
#include <future>
#include <latch>

namespace {

// How many more allocations succeed before one fails. If it is negative, none fails.
std::atomic<int64_t> allocations_left = -1;

}  // namespace

void* operator new(size_t size) {
  void* memory = allocations_left-- == 0 ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void* operator new[](size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t) noexcept { std::free(memory); }

namespace {

using Bytes = std::vector<uint8_t>;

class Compile {
 public:
  Compile(const char* device, genslc_stage_kind stage, const char* text) {
    const genslc_compiler_info compiler_info{sizeof compiler_info, device};
    const genslc_source source{sizeof source, stage, "test", text, std::strlen(text)};
    const genslc_pipeline_info info{sizeof info, &source, 1};
    status = genslc_create_compiler(&compiler_info, &compiler_);
    if (status == GENSLC_OK) status = genslc_compile(compiler_, &info, &result);
  }
  Compile(const Compile&) = delete;
  ~Compile() {
    genslc_destroy_result(result);
    genslc_destroy_compiler(compiler_);
  }

  Bytes object() const {
    size_t size = 0;
    genslc_write_object(result, nullptr, &size);
    Bytes bytes(size);
    genslc_write_object(result, bytes.data(), &size);
    return bytes;
  }

  genslc_status status;
  genslc_result* result = nullptr;

 private:
  genslc_compiler* compiler_ = nullptr;
};

// Folding this shader's constants rounds, divides by zero, and makes a subnormal double and a NaN.
constexpr const char* folded = R"(#version 450
    layout(location = 0) out vec4 o[2];
    void main() {
      float a = 2.7, b = 0.1, c = 0.7, zero = 0.0, tiny = 1e-30;
      double small = 1e-300lf;
      o[0] = vec4(roundEven(a), floor(b * 10.0), packUnorm4x8(vec4(c, 0, 0, 0)), 1.0 / zero);
      o[1] = vec4(unpackDouble2x32(small * 1e-10lf), sqrt(-a), tiny * 1e-10);
    })";

// Returns each kind of result that the library computes with floating-point arithmetic.
std::tuple<Bytes, std::string, std::array<uint32_t, 4>> float_results() {
  const Compile gen("skl", GENSLC_FRAGMENT, folded);
  EXPECT_EQ(gen.status, GENSLC_OK);
  char assembly[8192];
  size_t size = sizeof assembly;
  EXPECT_EQ(genslc_write_assembly(gen.result, 0, 0, assembly, &size), GENSLC_OK);

  const Compile i915("i915", GENSLC_FRAGMENT,
                     "uniform vec4 u; void main() { gl_FragColor = u.xyxx / u.zzwx * gl_Color; }");
  static constexpr float uniforms[] = {1, 2, 3, 0};
  const genslc_i915_sources sources{sizeof sources, nullptr,
                                    [](void*, uint32_t, uint32_t, size_t* bytes) -> const void* {
                                      return *bytes = sizeof uniforms, uniforms;
                                    }};
  std::array<float, 4> constants{};
  EXPECT_EQ(genslc_get_i915_program(i915.result)->constant_count, 1U);
  EXPECT_EQ(genslc_evaluate_i915_constants(i915.result, &sources, constants.data()), GENSLC_OK);
  return {gen.object(), assembly, std::bit_cast<std::array<uint32_t, 4>>(constants)};
}

TEST(FloatMode, ChangesNoResultAndIsKept) {
  const auto expected = float_results();
  using Change = void (*)();
  for (const Change change : std::initializer_list<Change>{
           [] { std::fesetround(FE_TOWARDZERO); }, [] { std::fesetround(FE_UPWARD); },
           [] { _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); },
           [] { feenableexcept(FE_ALL_EXCEPT); }}) {
    std::fesetenv(FE_DFL_ENV);
    change();
    const unsigned before = _mm_getcsr();  // The mode and the exception flags.
    const auto found = float_results();
    const unsigned after = _mm_getcsr();
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(after, before);
  }
}

// ES 1.00 has the fewest built-ins, so glslang rebuilds its symbol tables quickly.
constexpr const char* small =
    "#version 100\nuniform mediump vec4 u; void main() { gl_FragColor = sin(u); }";
Compile compile_small() { return {"skl", GENSLC_FRAGMENT, small}; }

// Runs a test in a new process, where glslang has built no symbol tables yet. An alarm ends the
// process if it hangs.
void expect_in_new_process(const std::function<bool()>& test) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  constexpr unsigned seconds = 600;
  EXPECT_EXIT((alarm(seconds), _exit(test() ? 0 : 1)), testing::ExitedWithCode(0), "");
}

// Forks a child in which one allocation of a compile fails, and returns whether the child's next
// compile works. Returns nothing if the compile makes too few allocations to reach that one.
std::optional<bool> recovers_from_failure_at(int64_t allocation) {
  enum Exit { recovered, broken, no_failure };
  if (fork() == 0) {
    alarm(60);
    allocations_left = allocation;
    const Compile failed = compile_small();
    if (allocations_left.exchange(-1) >= 0) _exit(no_failure);
    const Compile next = compile_small();
    const bool is_honest =
        failed.status == GENSLC_OUT_OF_MEMORY || failed.object() == next.object();
    _exit(is_honest && next.status == GENSLC_OK ? recovered : broken);
  }
  int status = 0;
  wait(&status);
  if (WIFEXITED(status) && WEXITSTATUS(status) == no_failure) return std::nullopt;
  if (status != 0) std::fprintf(stderr, "allocation %ld: wait status %d\n", allocation, status);
  return status == 0;
}

#ifdef __SANITIZE_ADDRESS__
constexpr int64_t allocation_step = 13;  // Forking is slow under AddressSanitizer.
#else
constexpr int64_t allocation_step = 1;
#endif

bool recovers_from_each_failure() {
  int64_t allocation = 0;
  bool recovers = true;
  for (; const std::optional<bool> one = recovers_from_failure_at(allocation);
       allocation += allocation_step)
    recovers &= *one;
  return recovers && allocation > 100;
}

TEST(OutOfMemory, WhileGlslangBuildsItsTablesLeavesTheNextCompileWorking) {
  expect_in_new_process([] { return recovers_from_each_failure(); });
}

TEST(OutOfMemory, InALaterCompileLeavesTheNextOneWorking) {
  expect_in_new_process(
      [] { return compile_small().status == GENSLC_OK && recovers_from_each_failure(); });
}

#ifndef __SANITIZE_ADDRESS__  // Its shadow memory exceeds any limit on address space.
void cap_address_space(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = bytes;
  setrlimit(RLIMIT_AS, &limit);
}

TEST(OutOfMemory, IsTheStatusWhenTheStackDoesNotFit) {
  expect_in_new_process([] {
    cap_address_space(200 << 20);
    const genslc_status first = compile_small().status;
    cap_address_space(1 << 30);
    return first == GENSLC_OUT_OF_MEMORY && compile_small().status == GENSLC_OK;
  });
}

TEST(OutOfMemory, DoesNotComeFromManyThreadsUnderACap) {
  expect_in_new_process([] {
    cap_address_space(rlim_t{4} << 30);
    std::vector<std::future<genslc_status>> compiles(24);
    std::latch start(std::ssize(compiles));
    for (std::future<genslc_status>& compile : compiles) {
      compile = std::async(std::launch::async, [&] {
        start.arrive_and_wait();
        return Compile("skl", GENSLC_FRAGMENT, folded).status;
      });
    }
    return std::ranges::all_of(compiles, [](auto& compile) { return compile.get() == GENSLC_OK; });
  });
}
#endif

// Handlers run in reverse, so this one comes after any that the library has registered.
TEST(Exit, LeavesTheLibraryWorking) {
  static constexpr auto both_compile = [] {
    return Compile("skl", GENSLC_FRAGMENT, "shader\n%0 = fadd.f32 1.0, 2.0").status == GENSLC_OK &&
           Compile("skl", GENSLC_FRAGMENT, folded).status == GENSLC_OK;
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        std::atexit([] { _exit(both_compile() ? 7 : 1); });
        std::exit(both_compile() ? 2 : 3);
      },
      testing::ExitedWithCode(7), "");
}

}  // namespace

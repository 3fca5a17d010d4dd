// stress THREADS COMPILES FOLDER FILE...
//
// Compiles the files in turn on several threads that share one compiler, and fails unless every
// compile gives the same bytes as a single thread does. The objects are written to FOLDER/N.o, so
// that they can be compared with the command line's. Build it with a sanitizer to look for races
// and leaks.

#include <fmt/core.h>
#include <genslc/genslc.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "tools/common/files.h"

namespace {

using namespace genslc;

struct Job {
  std::vector<driver::Input> inputs;
  uint32_t flags = 0;
};

// Returns the object file, or an empty string if the job does not compile.
std::string object_of(const genslc_compiler* compiler, const Job& job) {
  std::vector<genslc_source> sources;
  for (const driver::Input& input : job.inputs) {
    const auto stage = static_cast<genslc_stage_kind>(driver::stage_of_glsl(input).value());
    const auto& [name, text] = input.source;
    sources.push_back({sizeof(genslc_source), stage, name.c_str(), text.data(), text.size()});
  }
  const genslc_pipeline_info info{sizeof info, sources.data(), sources.size(), nullptr, nullptr,
                                  0,           job.flags};
  genslc_result* result = nullptr;
  size_t size = 0;
  if (genslc_compile(compiler, &info, &result) == GENSLC_OK)
    genslc_write_object(result, nullptr, &size);
  std::string object(size, '\0');
  genslc_write_object(result, object.data(), &size);
  genslc_destroy_result(result);
  return object;
}

}  // namespace

int main(int count, char** words) {
  if (count < 5) return 2;
  const genslc_compiler_info info{sizeof info};
  genslc_compiler* compiler = nullptr;
  genslc_create_compiler(&info, &compiler);
  std::vector<Job> jobs;
  for (const char* path : std::span(words + 4, count - 4)) {
    driver::Options options;
    jobs.push_back({tools::inputs_of({tools::read_file(path)}, options)});
    if (options.glsl.dialect == frontend::Dialect::opengl) jobs.back().flags = GENSLC_OPENGL;
  }

  // The threads run before the single-threaded compiles, so that they also race on one-time
  // initialisation.
  const size_t compiles = std::stoul(words[2]);
  std::vector<size_t> digests(compiles);
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::stoul(words[1]));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = next++; i < compiles; i = next++)
        digests[i] = std::hash<std::string>()(object_of(compiler, jobs[i % jobs.size()]));
    });
  }
  threads.clear();

  size_t compiled = 0;
  size_t different = 0;
  for (size_t job = 0; job < jobs.size(); ++job) {
    const std::string object = object_of(compiler, jobs[job]);
    compiled += object.empty() ? 0 : 1;
    std::ofstream(fmt::format("{}/{}.o", words[3], job), std::ios::binary) << object;
    for (size_t i = job; i < compiles; i += jobs.size())
      different += digests[i] == std::hash<std::string>()(object) ? 0 : 1;
  }
  genslc_destroy_compiler(compiler);
  fmt::print("{} of {} files compile; {} of {} compiles differ\n", compiled, jobs.size(), different,
             compiles);
  return compiled != 0 && different == 0 ? 0 : 1;
}

// Creates Vulkan pipelines on eight threads at once, on one device. Standard input holds jobs in
// the form that the peer's vk-runner takes, and every thread compiles all of them.

#include <future>
#include <latch>

#include "benchmarks/peer/runners/vk_pipeline.hpp"

namespace {

constexpr unsigned thread_count = 8;

// Threads start in pairs on the same job, so that both equal and different shaders overlap.
void compile_all(const Device& device, const std::vector<Job>& jobs, unsigned thread) {
  for (size_t i = 0; i < jobs.size(); ++i)
    Pipeline(device, jobs[(i + thread / 2) % jobs.size()]).compile();
}

}  // namespace

int main() try {
  std::vector<Job> jobs;
  for (Job job; job.read(std::cin);) jobs.push_back(job);
  const Device device;
  std::latch start(thread_count);
  std::vector<std::future<void>> threads;
  for (unsigned thread = 0; thread < thread_count; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      compile_all(device, jobs, thread);
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  std::cout << "created " << thread_count * jobs.size() << " pipelines\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "eight_threads: " << error.what() << '\n';
  return 1;
}

#include "frontend/glsl/shared_tables.h"

#include <glslang/Public/ShaderLang.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace genslc::frontend {
namespace {

class SharedTables {
 public:
  void use(const std::set<TableKey>& keys, const std::function<void()>& work) {
    if (const std::shared_lock using_tables(users_); are_built(keys)) return run(work);

    const std::lock_guard building(builder_);
    if (needs_restart_) restart();
    run(work);
    const std::lock_guard lock(built_mutex_);
    built_.insert(keys.begin(), keys.end());
  }

 private:
  bool are_built(const std::set<TableKey>& keys) {
    const std::lock_guard lock(built_mutex_);
    return std::ranges::includes(built_, keys);
  }

  void run(const std::function<void()>& work) try { work(); } catch (...) {
    needs_restart_ = true;
    throw;
  }

  void restart() {
    const std::lock_guard alone(users_);
    built_.clear();
    if (has_started_) glslang::FinalizeProcess();
    has_started_ = true;
    needs_restart_ = false;
    run(glslang::InitializeProcess);
  }

  std::shared_mutex users_;  // Shared by the threads that use tables which are built.
  std::mutex builder_;       // Held by the one thread that may be building some.
  std::mutex built_mutex_;
  std::set<TableKey> built_;
  std::atomic<bool> needs_restart_ = true;
  bool has_started_ = false;
};

}  // namespace

void with_shared_tables(const std::set<TableKey>& keys, const std::function<void()>& work) {
  static SharedTables tables;
  tables.use(keys, work);
}

}  // namespace genslc::frontend

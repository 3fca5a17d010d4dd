// Runs the batches of commands that a driver submits to the render engine.
#pragma once

#include "sim/batch/context.h"

namespace genslc::sim::batch {

// One hardware context: state lasts from one batch to the next.
class CommandStreamer {
 public:
  // Each is given every shader of a draw or dispatch, and may throw Trap.
  struct Observer {
    std::function<void(const Shader&)> before;
    // `is_blit` marks the rectangle draws with which drivers clear and copy.
    std::function<void(const Shader&, bool is_blit)> after;
  };

  explicit CommandStreamer(const isa::Target& target, Options options = {}, Observer observer = {});

  // Throws Trap, also for any command that it does not know.
  void run(Memory memory, uint64_t start);

 private:
  void execute(Command command, const Words& words);
  void run_draw(const Words& primitive);
  void run_dispatch(const Words& walker);
  void set_state(Command command, const Words& words);
  void set_base_addresses(const Words& words);
  void pipe_control(const Words& words);
  void observe(std::initializer_list<const Shader*> shaders, bool is_blit,
               const std::function<void()>& work) const;

  Context context_;
  Options options_;
  Observer observer_;
};

}  // namespace genslc::sim::batch

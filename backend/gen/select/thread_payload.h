#pragma once

#include "backend/gen/select/emitter.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

// The registers that a thread starts with, as virtual ones: each is free after its last use.
class ThreadPayload {
 public:
  ThreadPayload(Program& program, const isa::Target& target, const gen::LaunchState& state)
      : program_(program), layout_(gen::payload_layout(target, state, program.simd)) {
    regs_.fill(Reg::none);
    program.thread_header = header().reg;
  }

  const gen::Payload& layout() const { return layout_; }
  Operand header() { return registers(0, 1, gen::Type::ud); }
  Operand pushed(unsigned byte_offset, gen::Type type) {
    return scalar_at(layout_.push_constants * register_bytes + byte_offset, type);
  }
  Operand scalar_at(unsigned byte_offset, gen::Type type) {
    return registers(byte_offset / register_bytes, 1, type)
        .plus_bytes(byte_offset % register_bytes)
        .element(0);
  }

  // In SIMD32, `upper` is where channels 16 to 31 have theirs.
  Operand registers(unsigned first, unsigned count, gen::Type type, unsigned upper = 0) {
    if (regs_[first] == Reg::none) {
      regs_[first] = add(first, count, upper != 0);
      if (upper != 0) regs_[upper] = add(upper, count, false);
    }
    return {gen::grf(0, type), regs_[first]};
  }

  // One field of the fragment payload.
  Operand pixel_field(auto&& field, unsigned count, gen::Type type) {
    return registers(field(layout_.pixels[0]), count, type, field(layout_.pixels[1]));
  }
  Operand quads(gen::Type type) {
    return pixel_field([](const gen::Payload::PixelGroup& g) { return g.quads; }, 1, type);
  }

 private:
  Reg add(unsigned first, unsigned count, bool has_upper_half) {
    return program_.add_reg({.bytes = uint16_t(count * register_bytes),
                             .fixed = uint8_t(first),
                             .channels_each = uint8_t(has_upper_half ? 16 : 0)});
  }

  Program& program_;
  gen::Payload layout_;
  std::array<Reg, gen::register_count> regs_;
};

}  // namespace genslc::backend

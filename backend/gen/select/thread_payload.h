#pragma once

#include "backend/gen/plan/stage_plan.h"
#include "backend/gen/select/emitter.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

// The registers that a thread starts with. They are virtual registers with a fixed place, so each
// is free for other values after its last use.
class ThreadPayload {
 public:
  ThreadPayload(Emitter& emit, const gen::Payload& layout, InputPlan::IndexedPush indexed)
      : emit_(emit), layout_(layout), indexed_(indexed) {
    regs_.fill(Reg::none);
  }

  const gen::Payload& layout() const { return layout_; }
  Operand header() { return registers(0, 1, gen::Type::ud); }
  // The registers that a variable offset can reach are one virtual register.
  Operand pushed(unsigned byte_offset, gen::Type type) {
    if (byte_offset - indexed_.offset < indexed_.size) {
      return registers(layout_.push_constants + indexed_.offset / emit_.register_bytes(),
                       indexed_.size / emit_.register_bytes(), type)
          .plus_bytes(byte_offset - indexed_.offset)
          .element(0);
    }
    return scalar_at(layout_.push_constants * emit_.register_bytes() + byte_offset, type);
  }
  Operand scalar_at(unsigned byte_offset, gen::Type type) {
    return registers(byte_offset / emit_.register_bytes(), 1, type)
        .plus_bytes(byte_offset % emit_.register_bytes())
        .element(0);
  }

  // In SIMD32, `upper` is the first register of the part for lanes 16 to 31.
  Operand registers(unsigned first, unsigned count, gen::Type type, unsigned upper = 0) {
    if (regs_[first] == Reg::none) {
      regs_[first] = add(first, count, upper != 0);
      if (upper != 0) regs_[upper] = add(upper, count, false);
    }
    return whole(regs_[first], type);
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
    return emit_.add_reg(
        {.bytes = uint16_t(count * emit_.register_bytes()), .fixed = uint16_t(first)},
        has_upper_half ? 16 : 0);
  }

  Emitter& emit_;
  gen::Payload layout_;
  InputPlan::IndexedPush indexed_;
  std::array<Reg, isa::RegisterFile::most_registers> regs_;
};

}  // namespace genslc::backend

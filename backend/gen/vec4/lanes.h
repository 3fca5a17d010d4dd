// A scalar instruction seen as one lane of an Align16 instruction, and where its operands are.

#pragma once

#include <optional>

#include "backend/channels/bundles.h"
#include "backend/channels/lanes.h"
#include "backend/gen/mir/program.h"

namespace genslc::backend::vec4 {

using channels::UpToFour;

// Where a lane finds an operand.
struct Place {
  enum class Kind : uint8_t {
    free,       // A scalar that may still be given any channel of any register.
    component,  // Of a vector.
    constant,   // The same for both vertices.
    immediate,
    none,
  };

  Kind kind = Kind::none;
  Reg reg = Reg::none;
  uint32_t value = 0;  // The dword in the register, or the bits.
  gen::Type type = gen::Type::f;
  bool negate = false;
  bool absolute = false;

  bool is(Kind wanted) const { return kind == wanted; }
};

struct Lane {
  uint32_t instr = 0;
  Place dst;
  std::array<Place, 3> sources;
};

// What is known of each register. A bundle is up to four free scalars that will share one register.
class Places {
 public:
  // Removes the moves that only take a component out of a vector, or put one in.
  explicit Places(Program& program);

  // Nothing if the instruction has no Align16 form.
  std::optional<Lane> lane_of(uint32_t instr) const;
  std::optional<Place> place_of(const gen::Operand& operand, Reg reg) const;
  // For an instruction that stays in Align1: which source this use is, if a region can make it read
  // one component of a vector.
  std::optional<unsigned> movable_source(const Instr& instr, unsigned use) const;

  // Puts both in one register, if that can be done, so that one operand can read both. A `strict`
  // join also needs them to be computed alike, as the components of a vector are. It ignores
  // immediates.
  bool join(const Place& a, const Place& b, bool strict);
  bool are_together(const Place& a, const Place& b) const;
  bool are_alike(const Place& a, const Place& b) const { return shape_of(a) == shape_of(b); }

  // The instruction that writes a free scalar, if the scalar has one write and one use.
  std::optional<uint32_t> sole_producer(const Place& place) const;
  bool is_written_once(Reg reg) const { return facts_[reg].writes <= 1; }
  // The vector that a scalar is read from, and the one that it is computed into.
  Reg origin_of(Reg reg) const { return facts_[reg].is_output ? Reg::none : facts_[reg].vector; }
  Reg home_of(Reg reg) const { return facts_[reg].is_output ? facts_[reg].vector : Reg::none; }

  channels::Bundles bundles;

 private:
  struct Facts {
    Reg vector = Reg::none;
    uint8_t component = 0;
    bool is_output = false;
    uint32_t writes = 0, reads = 0;
    uint32_t writer = 0;
    uint64_t shape = 0;  // A hash of how it is computed, which ignores the components of vectors.
  };

  uint64_t shape_of(const Place& place) const;
  void count_and_pin();
  bool absorb(uint32_t move);
  void find_shapes();

  Program& program_;
  PerReg<Facts> facts_;
};

}  // namespace genslc::backend::vec4

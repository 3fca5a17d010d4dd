// A selected instruction as one lane of an Align16 instruction, and where its values are.

#pragma once

#include <optional>

#include "backend/channels/bundles.h"
#include "backend/channels/lanes.h"
#include "backend/gen/program.h"
#include "isa/target.h"

namespace genslc::backend::vec4 {

using channels::UpToFour;

// One component of a register that holds a vector for each of the two vertices.
inline constexpr gen::Region component_region{4, 4, 0};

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

// What is known of each register, and the bundles that free scalars form.
class Places {
 public:
  // Removes the moves that only take a component out of a vector, or put one in.
  Places(Program& program, const isa::Target& target);

  // Nothing if the instruction has no Align16 form.
  std::optional<Lane> lane_of(uint32_t instr) const;
  std::optional<Place> place_of(const gen::Operand& operand, Reg reg) const;
  // Of an instruction that stays in Align1: the source for this use, if a region can pick its
  // channel.
  std::optional<unsigned> movable_source(const Instr& instr, unsigned use) const;

  // Whether one operand can serve both. A `strict` join also needs them to be computed alike, as
  // the components of one vector are. Immediates are left to the caller.
  bool join(const Place& a, const Place& b, bool strict);
  bool are_together(const Place& a, const Place& b) const;
  bool are_alike(const Place& a, const Place& b) const { return shape_of(a) == shape_of(b); }

  // The instruction that gives a free scalar, if it is the only one and this the only use.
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
    uint64_t shape = 0;
  };

  uint64_t shape_of(const Place& place) const;
  void count_and_pin();
  bool absorb(uint32_t move);
  void find_shapes();

  Program& program_;
  const isa::Target& target_;
  PerReg<Facts> facts_;
};

}  // namespace genslc::backend::vec4

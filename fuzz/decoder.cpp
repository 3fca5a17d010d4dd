// Decodes the same bytes as a kernel of each target.

#include "fuzz/target.h"
#include "isa/gen/checker.h"
#include "isa/gen/disassembler.h"
#include "isa/gen/timing.h"
#include "isa/i915/checker.h"
#include "isa/i915/disassembler.h"
#include "isa/i915/encoding.h"

namespace genslc::fuzz {
namespace {

void read_gen(const isa::Target& target, Bytes bytes) try {
  const gen::Listing listing = gen::decode(target, bytes);
  gen::disassemble(listing);
  gen::check(target, listing);
  gen::estimate(target, listing);
} catch (const gen::EncodingError&) {
}

void read_i915(Bytes bytes) try {
  const i915::Program program = i915::decode(bytes);
  i915::disassemble(program);
  i915::check(program, i915::PhaseRule::cautious);
} catch (const i915::EncodingError&) {
}

}  // namespace

void feed(Bytes bytes) {
  for (const isa::Target& target : isa::targets()) {
    if (target.family == isa::Family::gen) {
      read_gen(target, bytes);
    } else {
      read_i915(bytes);
    }
  }
}

}  // namespace genslc::fuzz

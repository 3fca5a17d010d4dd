// The interface through which assembler.h uses each instruction format.
#pragma once

#include "isa/gen/assembler.h"

namespace genslc::gen {

class Codec {
 public:
  virtual std::vector<uint8_t> assemble(std::span<const Instruction> instructions,
                                        Compaction compaction) const = 0;
  virtual Listing decode(std::span<const uint8_t> bytes) const = 0;
  virtual size_t kernel_size(std::span<const uint8_t> memory) const = 0;
  virtual unsigned register_bytes() const = 0;

 protected:
  ~Codec() = default;

  [[noreturn]] static void reject(const Instruction& instruction, std::string_view problem);
  [[noreturn]] static void reject_bytes(size_t offset, std::string_view problem);
  // Returns the index of the instruction that is `distance` bytes from instruction `from`.
  static int32_t target_index(const Listing& listing, size_t from, int32_t distance);
};

const Codec& gen4_5_codec();
const Codec& gen5_codec();
const Codec& gen6_codec();
const Codec& gen7_codec();
const Codec& gen8_codec();
const Codec& gen11_codec();
const Codec& gen12_codec();

}  // namespace genslc::gen

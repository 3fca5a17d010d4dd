#pragma once

#include <map>
#include <vector>

#include "ir/interpreter.h"

namespace genslc::ir {

// For shaders whose varyings are scalars, and whose buffers are all the same bytes.
class ScalarEnvironment : public Environment {
 public:
  // By invocation, then by input.
  explicit ScalarEnvironment(std::vector<std::vector<uint64_t>> inputs)
      : inputs_(std::move(inputs)) {}

  uint64_t input(unsigned invocation, uint32_t input, unsigned) override {
    return inputs_[invocation][input];
  }
  void output(unsigned invocation, uint32_t output, unsigned, uint64_t bits) override {
    outputs[{invocation, output}] = bits;
  }
  std::span<std::byte> buffer(uint32_t, uint32_t) override { return memory; }

  std::map<std::pair<unsigned, uint32_t>, uint64_t> outputs;
  std::vector<std::byte> memory;

 private:
  std::vector<std::vector<uint64_t>> inputs_;
};

}  // namespace genslc::ir

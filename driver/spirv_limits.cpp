#include "driver/spirv_limits.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/walk.h"
#include "ir/error.h"

namespace genslc::driver {
namespace {

using frontend::for_each_instruction;
using frontend::Id;
using frontend::Instruction;

constexpr size_t max_validated_branches = 10'000;
constexpr uint64_t max_validated_depth = 320;

}  // namespace

void check_validation_cost(std::span<const uint32_t> words) {
  std::set<Id> open_merges;
  uint64_t branches = 0, squared_depths = 0;
  for_each_instruction(words, [&](Instruction inst, size_t) {
    if (inst.op() == SpvOpLabel) open_merges.erase(inst[1]);
    if (inst.op() != SpvOpSelectionMerge && inst.op() != SpvOpLoopMerge) return;
    open_merges.insert(inst[1]);
    ++branches;
    squared_depths += open_merges.size() * open_merges.size();
  });
  const uint64_t of_one_nest = max_validated_depth * max_validated_depth * max_validated_depth / 3;
  if (branches > max_validated_branches || squared_depths > of_one_nest)
    throw ir::Error::over_limit(
        "the module has too many or too deeply nested branches to validate in reasonable time; "
        "--no-validate takes it on trust");
}

void check_block_sizes(std::span<const uint32_t> words) {
  std::map<Id, uint64_t> strides, constants, array_bytes;
  for_each_instruction(words, [&](Instruction inst, size_t) {
    if (inst.op() == SpvOpDecorate && inst[2] == SpvDecorationArrayStride)
      strides[inst[1]] = inst[3];
    if (inst.op() == SpvOpConstant) constants[inst[2]] = inst[3];
    if (inst.op() == SpvOpTypeArray) array_bytes[inst[1]] = strides[inst[1]] * constants[inst[3]];
    if (inst.op() == SpvOpTypeStruct) {
      for (const Id member : inst.from(2)) array_bytes[inst[1]] += array_bytes[member];
    }
    const bool is_aggregate = inst.op() == SpvOpTypeArray || inst.op() == SpvOpTypeStruct;
    if (is_aggregate && array_bytes[inst[1]] >= frontend::limits::buffer_bytes)
      throw ir::Error::over_limit(
          fmt::format("a block needs {} bytes or more", frontend::limits::buffer_bytes));
  });
}

}  // namespace genslc::driver

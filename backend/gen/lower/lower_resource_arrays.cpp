#include <fmt/core.h>

#include "backend/gen/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

constexpr uint32_t longest_array = 64;

bool has_variable_element(Inst inst) {
  if (!is_between(inst.op(), Op::load_constant, Op::image_atomic)) return false;
  return !inst.operand(0).is_literal() ||
         (is_texture(inst.op()) && !inst.operand(sampler_element).is_literal());
}

class Expansion {
 public:
  Expansion(Rewriter& b, const Shader& shader, Inst access)
      : b_(b), shader_(shader), access_(access) {}

  Value emit(std::vector<Value> operands) {
    for (unsigned slot = 0; slot < (is_texture(access_.op()) ? 2 : 1); ++slot) {
      if (b_[operands[slot]].is_literal()) continue;
      const Resource& resource =
          shader_.interface.resources[slot == 0 ? access_.index()
                                                : TextureDetail::unpack(access_.detail()).sampler];
      if (resource.array_size == 0 || resource.array_size > longest_array) {
        throw Error::unsupported(
            fmt::format(
                "a variable index into '{}', an array of unknown size or of more than {} resources",
                resource.name, longest_array),
            access_.location());
      }
      return search(operands, operands[slot], 0, resource.array_size);
    }
    return b_.emit(access_.op(), access_.type(), operands, access_.immediates());
  }

 private:
  Value search(std::vector<Value> operands, Value element, uint32_t first, uint32_t end) {
    if (end - first == 1) {
      for (unsigned slot = 0; slot < (is_texture(access_.op()) ? 2 : 1); ++slot) {
        if (operands[slot] == element) operands[slot] = b_.i32(first);
      }
      return emit(std::move(operands));
    }
    const uint32_t middle = (first + end) / 2;
    const RegionId branch = b_.begin_if(b_.ult(element, b_.i32(middle)));
    leave(branch, search(operands, element, first, middle));
    b_.begin_else();
    leave(branch, search(operands, element, middle, end));
    const std::vector<Value> scalars = b_.end();
    return scalars.empty() ? Value::none : b_.vec(scalars);
  }

  void leave(RegionId branch, Value result) {
    std::vector<Value> scalars;
    for (unsigned i = 0; !access_.type().is_none() && i < access_.type().rows; ++i)
      scalars.push_back(b_.extract(result, i));
    b_.exit(branch, scalars);
  }

  Rewriter& b_;
  const Shader& shader_;
  Inst access_;
};

}  // namespace

bool lower_resource_arrays(Shader& shader, const Context& context) {
  if (!contains(shader.code, has_variable_element)) return false;
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (!has_variable_element(inst)) return b.copy(inst);
    std::vector<Value> operands;
    for (Value operand : inst.operands()) operands.push_back(b.map(operand));
    return Expansion(b, shader, inst).emit(std::move(operands));
  });
  return true;
}

}  // namespace genslc::backend

#include "backend/gen/lower/waterfall.h"

namespace genslc::backend {

using namespace ir;

Value waterfall(Builder& b, Inst access, std::span<const Value> operands,
                const std::function<Value(Value lane)>& agrees_with) {
  const RegionId loop = b.begin_loop();
  const Value first = b.alu(Op::find_lsb, {b.emit(Op::ballot, Type::i32, {b.boolean(true)})});
  b.begin_if(agrees_with(first));
  const Value result = b.emit(access.op(), access.type(), operands, access.immediates());
  // A region's results must be dwords.
  const Type type = access.type().scalar();
  const bool is_small = type.is_int() && type.bits < 32;
  std::vector<Value> scalars;
  for (unsigned i = 0; !type.is_none() && i < access.type().rows; ++i) {
    const Value scalar = b.extract(result, i);
    scalars.push_back(is_small ? b.convert(Op::u2u, Type::i32, scalar) : scalar);
  }
  b.exit(loop, scalars);
  b.end();
  b.repeat();
  scalars = b.end();
  for (Value& scalar : scalars) scalar = is_small ? b.convert(Op::u2u, type, scalar) : scalar;
  return scalars.empty() ? Value::none : b.vec(scalars);
}

}  // namespace genslc::backend

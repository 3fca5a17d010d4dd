// Rewrites the texture operations that the sampler cannot do as they are.

#include <utility>

#include "backend/gen/lower/texels.h"

namespace genslc::backend {
namespace {

using namespace passes;

using Operands = std::array<Value, texture_operand_count>;
using isa::Erratum;
using isa::Feature;
using Triple = std::array<Value, 3>;

Triple axes_of(Builder& b, Value vector) {
  return {b.extract(vector, 0), b.extract(vector, 1), b.extract(vector, 2)};
}

// The sampler wants a cube direction whose longest axis has length one.
Value onto_cube(Builder& b, Value coordinate) {
  const Triple p = axes_of(b, coordinate);
  const Triple size = {b.fabs(p[0]), b.fabs(p[1]), b.fabs(p[2])};
  const Value scale = b.alu(Op::frcp, {b.fmax(b.fmax(size[0], size[1]), size[2])});
  for (unsigned i = 0; i < 3; ++i) coordinate = b.insert(coordinate, i, b.fmul(p[i], scale));
  return coordinate;
}

// The size of the first level, in texels.
Value extent(Builder& b, Inst inst, const Operands& operands, unsigned axis) {
  Operands query;
  query.fill(b.absent());
  query[texture_element] = operands[texture_element];
  query[sampler_element] = operands[sampler_element];
  query[texture_lod] = b.i32(0);
  const Value size =
      b.emit(Op::tex_size, Type::i32.vector(std::max(axis + 1, 2U)), query, inst.immediates());
  return b.convert(Op::i2f, Type::f32, b.extract(size, axis));
}

// The level of detail from gradients, for a target that cannot compare and take gradients at once.
Value flat_lod(Builder& b, Inst inst, const Resource& texture, const Operands& operands) {
  if (texture.dimension == Dimension::rectangle) return b.f32(0);
  const auto squared_step = [&](Value gradient) {
    Value sum = b.f32(-0.0);
    for (unsigned i = 0; i < texture.axes(); ++i) {
      const Value step = b.fmul(extent(b, inst, operands, i), b.extract(gradient, i));
      sum = b.fadd(sum, b.fmul(step, step));
    }
    return sum;
  };
  const Value across = squared_step(operands[texture_ddx]);
  const Value longest = b.fmax(across, squared_step(operands[texture_ddy]));
  return b.fmul(b.alu(Op::flog2, {longest}), b.f32(0.5));
}

void normalise(Builder& b, Inst inst, Operands& operands) {
  for (unsigned i = 0; i < 2; ++i) {
    const Value scale = b.alu(Op::frcp, {extent(b, inst, operands, i)});
    for (TextureOperand which : {texture_coordinate, texture_ddx, texture_ddy}) {
      Value& vector = operands[which];
      if (!b[vector].is_absent()) vector = b.insert(vector, i, b.fmul(b.extract(vector, i), scale));
    }
  }
}

// The level of detail from gradients, which the sampler cannot work out for a cube. A face's
// coordinates are the minor axes over the major one, from -1 to 1 across the face.
Value cube_lod(Builder& b, Inst inst, const Operands& operands) {
  const Triple p = axes_of(b, operands[texture_coordinate]);
  const Triple size = {b.fabs(p[0]), b.fabs(p[1]), b.fabs(p[2])};
  const Value z_is_major = b.fge(size[2], b.fmax(size[0], size[1]));
  const Value y_beats_x = b.fge(size[1], size[0]);
  const auto major_of = [&](const Triple& v) {
    return b.select(z_is_major, v[2], b.select(y_beats_x, v[1], v[0]));
  };
  const Value reciprocal = b.alu(Op::frcp, {major_of(p)});

  // The major axis adds zero to this sum, so there is no need to leave it out.
  const auto squared_step = [&](Value gradient) {
    const Triple d = axes_of(b, gradient);
    const Value growth = b.fmul(major_of(d), reciprocal);
    Value sum = b.f32(-0.0);
    for (unsigned i = 0; i < 3; ++i) {
      const Value step = b.fsub(d[i], b.fmul(p[i], growth));
      sum = b.fadd(sum, b.fmul(step, step));
    }
    return sum;
  };
  const Value across = squared_step(operands[texture_ddx]);
  const Value longest = b.fmax(across, squared_step(operands[texture_ddy]));

  const Value texels = b.fmul(extent(b, inst, operands, 0), reciprocal);
  const Value squared = b.fmul(b.fmul(texels, texels), longest);
  const Value half_log = b.fmul(b.alu(Op::flog2, {squared}), b.f32(0.5));
  return b.fadd(half_log, b.f32(-1));
}

Value offset_by(Builder& b, Value coordinate, Value offset) {
  for (unsigned i = 0; i < b.type_of(offset).rows; ++i) {
    const Value axis = b.extract(coordinate, i);
    const Value step = b.extract(offset, i);
    const bool is_float = b.type_of(axis).is_float();
    coordinate =
        b.insert(coordinate, i,
                 is_float ? b.fadd(axis, b.convert(Op::i2f, Type::f32, step)) : b.iadd(axis, step));
  }
  return coordinate;
}

bool takes_offset_in_coordinate(const Resource& texture, Inst inst) {
  return !inst.operand(texture_offset).is_absent() &&
         (inst.is(Op::tex_fetch) || texture.dimension == Dimension::rectangle);
}

bool lacks_derivatives(const Shader& shader, Inst inst) {
  return !shader.interface.modes.has_derivatives() && (inst.is(Op::tex) || inst.is(Op::tex_bias));
}

bool has_min_lod(Inst inst) { return !inst.operand(texture_min_lod).is_absent(); }

// With gradients and a header the message would be too long.
bool lacks_min_lod(const isa::Target& target, Inst inst) {
  const bool has_room =
      inst.is(Op::tex) || (inst.is(Op::tex_bias) && inst.operand(texture_compare).is_absent());
  return has_min_lod(inst) && !(has_room && target.has(Feature::minimum_lod));
}

// Samples both with and without the clamp, and selects. That keeps anisotropic filtering wherever
// the clamp has no effect.
Value sample_twice(Builder& b, Inst inst, const Resource& texture, Operands operands) {
  const Value least = std::exchange(operands[texture_min_lod], b.absent());
  const Value bias = inst.is(Op::tex_bias) ? operands[texture_lod] : b.f32(0);
  Value texel = b.emit(inst.op(), inst.type(), operands, inst.immediates());
  operands[texture_lod] = least;
  const Value clamped = b.emit(Op::tex_lod, inst.type(), operands, inst.immediates());
  for (const TextureOperand unused : {texture_lod, texture_compare, texture_offset})
    operands[unused] = b.absent();
  std::vector<Value> axes;
  for (unsigned i = 0; i < texture.axes(); ++i)
    axes.push_back(b.extract(operands[texture_coordinate], i));
  operands[texture_coordinate] = b.vec(axes);
  const Value levels = b.emit(Op::tex_query_lod, Type::f32.vector(2), operands, inst.immediates());
  const Value is_below = b.flt(b.fadd(b.extract(levels, 1), bias), least);
  for (unsigned i = 0; i < inst.type().rows; ++i) {
    const Value own = b.extract(texel, i);
    texel = b.insert(texel, i, b.select(is_below, b.extract(clamped, i), own));
  }
  return texel;
}

bool lacks_gradients(const isa::Target& target, Inst inst) {
  return inst.is(Op::tex_grad) && !inst.operand(texture_compare).is_absent() &&
         !target.has(Feature::shadow_gradients);
}

bool needs_normalising(const isa::Target& target, const Resource& texture, Inst inst) {
  return texture.dimension == Dimension::rectangle && !inst.is(Op::tex_fetch) &&
         !target.has(Feature::unnormalised_coordinates);
}

bool reports_no_layer(const isa::Target& target, const Resource& texture) {
  return (texture.arrayed || texture.dimension == Dimension::d3) &&
         target.has(Erratum::single_layer_size);
}

bool may_mix_levels(const isa::Target& target, Inst size) {
  const Inst level = size.operand(texture_lod);
  return !level.is_absent() && !level.is_literal() && target.has(Erratum::size_at_mixed_levels);
}

// An image of cubes is bound as an array of their faces.
bool counts_faces(const Resource& texture) {
  return texture.dimension == Dimension::cube && texture.arrayed &&
         texture.kind == ResourceKind::image;
}

// A level that does not exist has a size of zero, as it would from the sampler.
Value size_from_first_level(Rewriter& b, const Resource& texture, Inst inst) {
  Operands query;
  for (unsigned i = 0; i < query.size(); ++i) query[i] = b.map(inst.operand(i));
  const Value level = std::exchange(query[texture_lod], b.absent());
  const Value exists = b.ult(level, b.emit(Op::tex_levels, Type::i32, query, inst.immediates()));
  query[texture_lod] = b.i32(0);
  Value size = b.emit(Op::tex_size, inst.type(), query, inst.immediates());
  for (unsigned i = 0; i < inst.type().rows; ++i) {
    const bool is_layers = texture.arrayed && i + 1 == inst.type().rows;
    const Value first = b.extract(size, i);
    const Value own = is_layers ? first : b.alu(Op::umax, {b.ushr(first, level), b.i32(1)});
    size = b.insert(size, i, b.select(exists, own, b.i32(0)));
  }
  return size;
}

Value lower_size(Rewriter& b, const isa::Target& target, const Resource& texture, Inst inst) {
  const Value size =
      may_mix_levels(target, inst) ? size_from_first_level(b, texture, inst) : b.copy(inst);
  const unsigned last = inst.type().rows - 1;
  if (counts_faces(texture))
    return b.insert(size, last, b.alu(Op::udiv, {b.extract(size, last), b.i32(6)}));
  if (!reports_no_layer(target, texture)) return size;
  // A null surface has no width, and keeps its zero layers.
  const Value least = b.alu(Op::umin, {b.extract(size, 0), b.i32(1)});
  return b.insert(size, last, b.alu(Op::umax, {b.extract(size, last), least}));
}

}  // namespace

bool needs_texture_lowering(const isa::Target& target, const Shader& shader, Inst inst) {
  const Resource& texture = shader.resource(inst);
  const bool is_cube = texture.dimension == Dimension::cube && !inst.is(Op::tex_fetch);
  if (inst.is(Op::tex_size))
    return counts_faces(texture) || reports_no_layer(target, texture) ||
           may_mix_levels(target, inst);
  if (queries_surface(inst.op())) return false;
  return is_cube || takes_offset_in_coordinate(texture, inst) || lacks_derivatives(shader, inst) ||
         lacks_gradients(target, inst) || lacks_min_lod(target, inst) ||
         needs_normalising(target, texture, inst);
}

Value lower_texture(Rewriter& b, const isa::Target& target, const Shader& shader, Inst inst) {
  const Resource& texture = shader.resource(inst);
  if (inst.is(Op::tex_size)) return lower_size(b, target, texture, inst);
  Op op = inst.op();
  Operands operands;
  for (unsigned i = 0; i < operands.size(); ++i) operands[i] = b.map(inst.operand(i));

  if (lacks_derivatives(shader, inst)) {
    if (op == Op::tex) operands[texture_lod] = b.f32(0);
    op = Op::tex_lod;
  }
  if (takes_offset_in_coordinate(texture, inst)) {
    operands[texture_coordinate] =
        offset_by(b, operands[texture_coordinate], operands[texture_offset]);
    operands[texture_offset] = b.absent();
  }
  const bool is_cube = texture.dimension == Dimension::cube;
  if (op == Op::tex_grad && (is_cube || lacks_gradients(target, inst) || has_min_lod(inst))) {
    op = Op::tex_lod;
    operands[texture_lod] =
        is_cube ? cube_lod(b, inst, operands) : flat_lod(b, inst, texture, operands);
    operands[texture_ddx] = operands[texture_ddy] = b.absent();
  }
  if (op == Op::tex_lod && has_min_lod(inst))
    operands[texture_lod] =
        b.fmax(operands[texture_lod], std::exchange(operands[texture_min_lod], b.absent()));
  if (is_cube) operands[texture_coordinate] = onto_cube(b, operands[texture_coordinate]);
  if (needs_normalising(target, texture, inst)) normalise(b, inst, operands);
  if (op != Op::tex_lod && lacks_min_lod(target, inst))
    return sample_twice(b, inst, texture, operands);
  return b.emit(op, inst.type(), operands, inst.immediates());
}

}  // namespace genslc::backend

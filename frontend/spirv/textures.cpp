// Sampling, fetching, gathering and querying textures, and reading and writing images.

#include "frontend/spirv/context.h"
#include "frontend/spirv/enumerants.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

using Space = Pointer::Space;

Pointer handle_of(Context& c, Id id) {
  const Pointer handle = c.values.pointer(id);
  require(handle.space == Space::opaque && handle.type->is(Type::Kind::opaque), "not an image");
  return handle;
}

// One operation on the texture or image that an instruction names.
class TextureAccess {
 public:
  TextureAccess(Context& context, Instruction inst, Id image)
      : c_(context),
        b_(context.b),
        inst_(inst),
        handle_(handle_of(context, image)),
        resource_(context.shader.interface.resources[handle_.first_field]) {
    operands_.fill(b_.absent());
    operands_[ir::texture_element] = handle_.element.value(b_);
    detail_.sampler = static_cast<uint16_t>(handle_.first_field);
  }

  Value sample(bool compares, bool projects) {
    use_sampler();
    set_coordinate(inst_[4]);
    if (compares) operands_[ir::texture_compare] = operand(inst_[5]);
    if (projects) project(operand(inst_[4]), compares);
    read_image_operands(compares ? 6 : 5);
    if (op_ == Op::tex_lod) require(!has_min_lod(), "an explicit level of detail has a minimum");
    if (op_ == Op::tex && !c_.shader.interface.modes.has_derivatives() && !has_min_lod()) {
      op_ = Op::tex_lod;
      operands_[ir::texture_lod] = b_.f32(0);
    }
    return emit(op_);
  }

  Value gather(bool compares) {
    use_sampler();
    set_coordinate(inst_[4]);
    if (compares) {
      operands_[ir::texture_compare] = operand(inst_[5]);
    } else {
      detail_.gather_component = c_.values.constant(inst_[5]) % ir::max_rows;
    }
    read_image_operands(6);
    if (op_ != Op::tex || has_min_lod())
      throw ir::Error::unsupported("a gather with a bias or level of detail");
    if (four_offsets_.empty()) return emit(Op::tex_gather);
    require(four_offsets_.size() == 4, "a gather needs four offsets");
    // Does four gathers. The last texel of each is the one at its offset.
    return make_vector(b_, 4, [&](unsigned i) {
      operands_[ir::texture_offset] = b_.convert(Op::i2i, ir::Type::i32, four_offsets_[i]);
      return b_.extract(emit(Op::tex_gather), 3);
    });
  }

  Value fetch() {
    set_coordinate(inst_[4]);
    if (resource_.dimension != ir::Dimension::buffer) operands_[ir::texture_lod] = b_.i32(0);
    read_image_operands(5);
    return emit(Op::tex_fetch);
  }

  Value query_lod() {
    use_sampler();
    operands_[ir::texture_coordinate] = first_components(b_, operand(inst_[4]), resource_.axes());
    const ir::Type type = result_type();
    return b_.convert(Op::f2f, type, emit(Op::tex_query_lod, type.of(ir::Type::f32)));
  }

  Value query(Op op) {
    if (inst_.op() == SpvOpImageQuerySizeLod) operands_[ir::texture_lod] = operand(inst_[4]);
    const ir::Type type = result_type();
    return b_.convert(Op::u2u, type, emit(op, type.of(ir::Type::i32)));
  }

  Value read() {
    const ir::Type type = result_type();
    const ir::Type texel = type.vector(4);
    if (resource_.kind != ir::ResourceKind::image) {
      return first_components(b_, read_attachment(texel), type.rows);
    }
    // A Vulkan driver can restrict such loads to the formats that the hardware reads. OpenGL would
    // require all formats.
    if (resource_.format == ir::ImageFormat::unknown && c_.options.opengl)
      throw ir::Error::unsupported(
          "loading from an image with no format qualifier (GL_EXT_shader_image_load_formatted)");
    const Value coordinate = qualified_coordinate(inst_[4], 5);
    const Value loaded =
        b_.emit(Op::image_load, texel, {element(), coordinate},
                {handle_.first_field, ir::ImageLoadDetail{handle_.access_flags()}.pack()});
    operands_[ir::texture_coordinate] = coordinate;
    operands_[ir::texture_offset] = operands_[ir::texture_lod] = b_.absent();
    note_residency(Op::tex_fetch);
    return first_components(b_, loaded, type.rows);
  }

  void write() {
    const Value given = c_.values[inst_[3]];
    const ir::Type type = b_.type_of(given);
    const Value texel = make_vector(b_, 4, [&](unsigned i) {
      return i < type.rows ? b_.extract(given, i) : b_.undef(type.scalar());
    });
    b_.emit(Op::image_store, ir::Type::none, {element(), qualified_coordinate(inst_[2], 4), texel},
            {handle_.first_field});
  }

  // 1 if all that the lookup has read is in memory.
  Value residency() const { return residency_; }

  Pointer texel_pointer() {
    Pointer pointer = handle_;
    pointer.space = Space::texel;
    pointer.value = at_sample(image_coordinate(inst_[4]),
                              resource_.multisampled ? operand(inst_[5]) : b_.absent());
    return pointer;
  }

 private:
  bool is_sparse() const {
    return inst_.op() != SpvOpImageWrite && c_.types[inst_.type()].members.size() == 2;
  }
  bool has_min_lod() const { return !b_[operands_[ir::texture_min_lod]].is_absent(); }

  // For a sparse instruction, returns the type of the texel.
  ir::Type result_type() const {
    return is_sparse() ? c_.types[inst_.type()].members[1].type->ir
                       : c_.types.numeric(inst_.type());
  }
  // The IR's coordinates, levels and offsets have 32 bits.
  Value resized(Value value, ir::NumberKind kind) {
    if (kind == ir::NumberKind::floating) return b_.convert(Op::f2f, ir::Type::f32, value);
    return b_.convert(kind == ir::NumberKind::signed_int ? Op::i2i : Op::u2u, ir::Type::i32, value);
  }
  Value operand(Id id) { return resized(c_.values[id], c_.values.type_of(id).number); }
  Value element() const { return operands_[ir::texture_element]; }
  Value emit(Op op) { return emit(op, result_type()); }
  Value emit(Op op, ir::Type type) {
    note_residency(op);
    return b_.emit(op, type, operands_, {handle_.first_field, detail_.pack()});
  }

  // The question is a lookup of its own, which is dropped if nothing reads the answer.
  void note_residency(Op op) {
    if (!is_sparse()) return;
    auto operands = operands_;
    operands[ir::texture_compare] = b_.absent();
    const Value resident =
        b_.emit(op, ir::Type::i32, operands,
                {handle_.first_field, ir::TextureDetail{detail_.sampler, 0, true}.pack()});
    residency_ = residency_ == Value::none ? resident : b_.iand(residency_, resident);
  }

  void use_sampler() {
    detail_.sampler = static_cast<uint16_t>(handle_.sampler);
    operands_[ir::sampler_element] = handle_.sampler_element.value(b_);
  }

  void set_coordinate(Id id) {
    const unsigned count = resource_.axes() + (resource_.arrayed ? 1 : 0);
    operands_[ir::texture_coordinate] = first_components(b_, operand(id), count);
  }

  // A cube's face and layer are one coordinate.
  Value image_coordinate(Id id) {
    const bool has_layer = resource_.arrayed && resource_.dimension != ir::Dimension::cube;
    return first_components(b_, operand(id), resource_.axes() + (has_layer ? 1 : 0));
  }

  // The samples of a multisample image are reached as layers.
  Value at_sample(Value coordinate, Value sample) {
    if (!resource_.multisampled) return coordinate;
    require(!b_[sample].is_absent(), "an access to a multisample image names no sample");
    if (resource_.arrayed) {
      decltype(operands_) query;
      query.fill(b_.absent());
      query[ir::texture_element] = element();
      const Value count =
          b_.emit(Op::tex_samples, ir::Type::i32, query, {handle_.first_field, detail_.pack()});
      sample = b_.iadd(b_.imul(b_.extract(coordinate, 2), count), sample);
    }
    return b_.vec({b_.extract(coordinate, 0), b_.extract(coordinate, 1), sample});
  }

  // Returns the coordinate of a read or write of a storage image, after applying the image operands
  // at `word`.
  Value qualified_coordinate(Id id, unsigned word) {
    Value coordinate = image_coordinate(id);
    read_image_operands(word);
    if (op_ != Op::tex) throw ir::Error::unsupported("a level of detail for a storage image");
    coordinate = at_sample(coordinate, operands_[ir::texture_lod]);
    const Value offset = operands_[ir::texture_offset];
    if (b_[offset].is_absent()) return coordinate;
    const unsigned axes = std::min(b_.type_of(offset).rows, b_.type_of(coordinate).rows);
    for (unsigned i = 0; i < axes; ++i)
      coordinate =
          b_.insert(coordinate, i, b_.iadd(b_.extract(coordinate, i), b_.extract(offset, i)));
    return coordinate;
  }

  // The format decides whether a texel is sign- or zero-extended, and Vulkan requires the
  // instruction to agree with it.
  void require_extension_of_format(bool is_signed) const {
    using ir::ImageFormat;
    const ImageFormat format = resource_.format;
    const bool has_sign = format >= ImageFormat::rgba32i && format <= ImageFormat::r8i;
    if (format != ImageFormat::unknown && has_sign != is_signed)
      throw ir::Error::unsupported("SignExtend or ZeroExtend against the image's format");
  }

  void project(Value given, bool compares) {
    require(b_.type_of(given).rows > resource_.axes(), "a projection has no divisor");
    const Value reciprocal = b_.alu(Op::frcp, {b_.extract(given, resource_.axes())});
    Value& coordinate = operands_[ir::texture_coordinate];
    coordinate = scale(b_, coordinate, reciprocal);
    if (compares) operands_[ir::texture_compare] = scale(b_, operand(inst_[5]), reciprocal);
  }

  // An input attachment is a texture, read at the fragment's own position and layer. With
  // multiview, the layer is the view.
  Value read_attachment(ir::Type texel) {
    const Value position = make_vector(b_, 2, [&](unsigned i) {
      constexpr auto frag_coord = static_cast<uint32_t>(ir::SystemValue::frag_coord);
      const Value centre = b_.emit(Op::load_system, ir::Type::f32, {}, {frag_coord, i});
      return b_.convert(Op::f2i, ir::Type::i32, centre);
    });
    const Value texel_position = b_.iadd(position, first_components(b_, operand(inst_[4]), 2));
    const Value layer =
        b_.emit(Op::load_input, ir::Type::i32, {}, {layer_among(c_.shader.interface.inputs)});
    operands_[ir::texture_coordinate] =
        b_.vec({b_.extract(texel_position, 0), b_.extract(texel_position, 1), layer});
    operands_[ir::texture_lod] = b_.i32(0);
    read_image_operands(5);
    return emit(Op::tex_fetch, texel);
  }

  // Reads the mask at `word`, and the operands that follow it in the order of its bits.
  void read_image_operands(unsigned word) {
    const uint32_t mask = word < inst_.size() ? inst_[word] : 0;
    require_accepted_bits(OperandKind::ImageOperands, mask);
    const auto take = [&](uint32_t bits, ir::TextureOperand slot, Op op) {
      if ((mask & bits) == 0) return;
      operands_[slot] = operand(inst_[++word]);
      op_ = op;
    };
    take(SpvImageOperandsBiasMask, ir::texture_lod, Op::tex_bias);
    take(SpvImageOperandsLodMask, ir::texture_lod, Op::tex_lod);
    take(SpvImageOperandsGradMask, ir::texture_ddx, Op::tex_grad);
    take(SpvImageOperandsGradMask, ir::texture_ddy, Op::tex_grad);
    take(SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, ir::texture_offset, op_);
    if ((mask & SpvImageOperandsConstOffsetsMask) != 0) {
      four_offsets_ = c_.values.parts(inst_[++word]);
    }
    take(SpvImageOperandsSampleMask, ir::texture_lod, op_);
    take(SpvImageOperandsMinLodMask, ir::texture_min_lod, op_);
    if ((mask & SpvImageOperandsOffsetsMask) != 0)
      four_offsets_ = c_.values.parts(inst_[inst_.size() - 1]);
    if ((mask & SpvImageOperandsMakeTexelVisibleMask) != 0) handle_.qualifiers |= coherent_memory;
    if ((mask & SpvImageOperandsVolatileTexelMask) != 0)
      handle_.qualifiers |= coherent_memory | volatile_memory;
    if ((mask & (SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask)) != 0)
      require_extension_of_format((mask & SpvImageOperandsSignExtendMask) != 0);
  }

  Context& c_;
  ir::Builder& b_;
  Instruction inst_;
  Pointer handle_;
  const ir::Resource& resource_;
  Op op_ = Op::tex;
  ir::TextureDetail detail_;
  std::array<Value, ir::texture_operand_count> operands_;
  Parts four_offsets_;
  Value residency_ = Value::none;
};

void combine(Context& c, Instruction inst) {
  Pointer handle = handle_of(c, inst[3]);
  const Pointer sampler = handle_of(c, inst[4]);
  handle.sampler = sampler.first_field;
  handle.sampler_element = sampler.element;
  c.values.define(inst.result(), handle);
}

// None if the instruction is not a texture operation with a numeric result.
Value texture_value(Context& c, Instruction inst) {
  const auto access = [&] { return TextureAccess(c, inst, inst[3]); };
  switch (inst.op()) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod: return access().sample(false, false);
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod: return access().sample(true, false);
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: return access().sample(false, true);
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod: return access().sample(true, true);
    case SpvOpImageGather: return access().gather(false);
    case SpvOpImageDrefGather: return access().gather(true);
    case SpvOpImageFetch: return access().fetch();
    case SpvOpImageRead: return access().read();
    case SpvOpImageQueryLod: return access().query_lod();
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: return access().query(Op::tex_size);
    case SpvOpImageQueryLevels: return access().query(Op::tex_levels);
    case SpvOpImageQuerySamples: return access().query(Op::tex_samples);
    default: return Value::none;
  }
}

bool translate_sparse(Context& c, Instruction inst) {
  const auto define = [&](auto lookup, auto... arguments) {
    TextureAccess access(c, inst, inst[3]);
    const Value texel = (access.*lookup)(arguments...);
    require(access.residency() != Value::none, "a sparse lookup has no residency code");
    c.define_pair(inst, access.residency(), texel);
  };
  switch (inst.op()) {
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleExplicitLod: define(&TextureAccess::sample, false, false); break;
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod: define(&TextureAccess::sample, true, false); break;
    case SpvOpImageSparseGather: define(&TextureAccess::gather, false); break;
    case SpvOpImageSparseDrefGather: define(&TextureAccess::gather, true); break;
    case SpvOpImageSparseFetch: define(&TextureAccess::fetch); break;
    case SpvOpImageSparseRead: define(&TextureAccess::read); break;
    case SpvOpImageSparseTexelsResident:
      c.define(inst, c.b.ine(c.values[inst[3]], c.b.i32(0)));
      break;
    default: return false;
  }
  return true;
}

void read_target(Context& c, Instruction inst) {
  const Pointer target = c.values.pointer(inst[3]);
  require(target.space == Space::target && c.shader.stage() == ir::Stage::fragment,
          "not a tile image");
  if (inst.size() > 4 || !target.element.is_fixed())
    throw ir::Error::unsupported(
        "a read of a colour target by a variable index or at a given sample");
  const ir::Type type = c.types.numeric(inst.type());
  const ir::Type texel = (type.is_float() ? ir::Type::f32 : ir::Type::i32).vector(4);
  const Value color =
      c.b.emit(Op::load_target, texel, {}, {target.first_field + target.element.fixed});
  c.define(inst, c.b.convert(type.is_float() ? Op::f2f : Op::u2u, type,
                             first_components(c.b, color, type.rows)));
}

}  // namespace

bool translate_texture(Context& c, Instruction inst) {
  switch (inst.op()) {
    case SpvOpSampledImage: combine(c, inst); return true;
    case SpvOpImage: c.values.define_copy(inst.result(), inst[3]); return true;
    case SpvOpImageWrite: TextureAccess(c, inst, inst[1]).write(); return true;
    case SpvOpColorAttachmentReadEXT: read_target(c, inst); return true;
    case SpvOpImageTexelPointer:
      c.values.define(inst.result(), TextureAccess(c, inst, inst[3]).texel_pointer());
      return true;
    default: {
      if (translate_sparse(c, inst)) return true;
      const Value value = texture_value(c, inst);
      if (value != Value::none) c.define(inst, value);
      return value != Value::none;
    }
  }
}

}  // namespace genslc::frontend

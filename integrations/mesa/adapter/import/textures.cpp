// Texture lookups and queries, and storage images.

#include <fmt/core.h>

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using namespace ir;
using Operands = std::array<Value, texture_operand_count>;

Resource surface_of(ResourceKind kind, glsl_sampler_dim shape, bool is_array) {
  Resource surface{.kind = kind, .arrayed = is_array};
  surface.multisampled = shape == GLSL_SAMPLER_DIM_MS || shape == GLSL_SAMPLER_DIM_SUBPASS_MS;
  if (shape == GLSL_SAMPLER_DIM_1D) surface.dimension = Dimension::d1;
  if (shape == GLSL_SAMPLER_DIM_3D) surface.dimension = Dimension::d3;
  if (shape == GLSL_SAMPLER_DIM_CUBE) surface.dimension = Dimension::cube;
  if (shape == GLSL_SAMPLER_DIM_RECT) surface.dimension = Dimension::rectangle;
  if (shape == GLSL_SAMPLER_DIM_BUF) surface.dimension = Dimension::buffer;
  return surface;
}

Operands bare_operands(Builder& b, Value element) {
  Operands operands;
  operands.fill(b.absent());
  operands[texture_element] = element;
  operands[sampler_element] = b.i32(0);
  return operands;
}

Value ask_residency(Builder& b, Op op, Operands operands, Immediates lookup) {
  operands[texture_compare] = b.absent();
  const TextureDetail detail{TextureDetail::unpack(lookup.detail).sampler, 0, true};
  return b.emit(op, Type::i32, operands, {lookup.index, detail.pack()});
}

Op operation_for(nir_texop op) {
  switch (op) {
    case nir_texop_tex: return Op::tex;
    case nir_texop_txb: return Op::tex_bias;
    case nir_texop_txl: return Op::tex_lod;
    case nir_texop_txd: return Op::tex_grad;
    case nir_texop_txf:
    case nir_texop_txf_ms: return Op::tex_fetch;
    case nir_texop_tg4: return Op::tex_gather;
    case nir_texop_lod: return Op::tex_query_lod;
    case nir_texop_txs: return Op::tex_size;
    case nir_texop_query_levels: return Op::tex_levels;
    case nir_texop_texture_samples: return Op::tex_samples;
    default: refuse(fmt::format("NIR's texture operation {}", static_cast<int>(op)));
  }
}

class Lookup {
 public:
  Lookup(Importer& importer, const nir_tex_instr& tex)
      : in_(importer),
        b_(importer.b),
        tex_(tex),
        op_(operation_for(tex.op)),
        texture_(surface_of(ResourceKind::texture, tex.sampler_dim, tex.is_array)) {}

  // The result of a sparse lookup ends with its residency code.
  void import() {
    if (tex_.is_gather_implicit_lod) refuse("a gather with a level of detail");
    if (nir_alu_type_get_base_type(tex_.dest_type) != nir_type_float && returns_texels(op_))
      texture_.texel_kind = NumberKind::unsigned_int;
    const Binding texture =
        bind(texture_, nir_tex_src_texture_handle, nir_tex_src_texture_offset, tex_.texture_index);
    operands_ = bare_operands(b_, texture.element);
    TextureDetail detail{uint16_t(texture.resource), gather_component()};
    if (takes_sampler(op_)) {
      const Binding sampler = bind({.kind = ResourceKind::sampler}, nir_tex_src_sampler_handle,
                                   nir_tex_src_sampler_offset, tex_.sampler_index);
      detail.sampler = sampler.resource;
      operands_[sampler_element] = sampler.element;
    }
    immediates_ = {texture.resource, detail.pack()};
    for (unsigned i = 0; i < tex_.num_srcs; ++i) read_source(i);
    if (const nir_src* projector = source(nir_tex_src_projector)) project(*projector);

    const Value result =
        nir_tex_instr_has_explicit_tg4_offsets(const_cast<nir_tex_instr*>(&tex_)) ? gather_each()
        : op_ == Op::tex_levels && in_.contract.counts_level_of_null_surface      ? count_levels()
                                                                                  : emit();
    in_.define_each(tex_.def,
                    [&](unsigned i) { return i < rows() ? b_.extract(result, i) : residency_; });
  }

 private:
  unsigned rows() const { return tex_.def.num_components - (tex_.is_sparse ? 1 : 0); }

  const nir_src* source(nir_tex_src_type kind) const {
    const int index = nir_tex_instr_src_index(&tex_, kind);
    return index < 0 ? nullptr : &tex_.src[index].src;
  }

  Binding bind(const Resource& resource, nir_tex_src_type by_handle, nir_tex_src_type by_offset,
               unsigned first) {
    if (const nir_src* handle = source(by_handle))
      return bind_handle(in_, resource, in_.integer(*handle));
    const nir_src* offset = source(by_offset);
    return bind_entry(in_, resource, offset != nullptr ? in_.integer(*offset) : b_.i32(0), first);
  }

  uint16_t gather_component() const {
    constexpr unsigned green = 1, blue = 2;
    const bool is_quirky = tex_.texture_index < 32 &&
                           (in_.contract.gathers_green_as_blue >> tex_.texture_index & 1) != 0;
    if (op_ != Op::tex_gather) return 0;
    return tex_.component == green && is_quirky ? blue : tex_.component;
  }

  void read_source(unsigned index) {
    const nir_tex_src& given = tex_.src[index];
    const auto read = [&](TextureOperand which) {
      const Type type = type_for(nir_tex_instr_src_type(&tex_, index), given.src.ssa->bit_size);
      const Value vector = in_.vector(given.src, type, nir_tex_instr_src_size(&tex_, index));
      operands_[which] = type.is_float() ? b_.convert(Op::f2f, Type::f32, vector)
                                         : b_.convert(Op::i2i, Type::i32, vector);
    };
    switch (given.src_type) {
      case nir_tex_src_coord: return read(texture_coordinate);
      case nir_tex_src_lod:
        if (op_ == Op::tex_gather) refuse("a gather with a level of detail");
        if (op_ == Op::tex_fetch && texture_.multisampled) return;
        return read(texture_lod);
      case nir_tex_src_bias:
        if (op_ == Op::tex_gather) refuse("a gather with a level of detail");
        return read(texture_lod);
      case nir_tex_src_ms_index: return read(texture_lod);
      case nir_tex_src_comparator: return read(texture_compare);
      case nir_tex_src_offset: return read(texture_offset);
      case nir_tex_src_ddx: return read(texture_ddx);
      case nir_tex_src_ddy: return read(texture_ddy);
      case nir_tex_src_projector:
      case nir_tex_src_texture_handle:
      case nir_tex_src_texture_offset:
      case nir_tex_src_sampler_handle:
      case nir_tex_src_sampler_offset: return;
      case nir_tex_src_min_lod: return read(texture_min_lod);
      default: refuse(fmt::format("NIR's texture source {}", static_cast<int>(given.src_type)));
    }
  }

  // The array layer is not divided.
  void project(const nir_src& projector) {
    const Value scale = b_.alu(Op::frcp, {in_.get(projector, Type::f32)});
    Value& coordinate = operands_[texture_coordinate];
    for (unsigned i = 0; i < texture_.axes(); ++i)
      coordinate = b_.insert(coordinate, i, b_.fmul(b_.extract(coordinate, i), scale));
    Value& reference = operands_[texture_compare];
    if (!b_[reference].is_absent()) reference = b_.fmul(reference, scale);
  }

  Value emit() {
    const Type element = type_for(tex_.dest_type, tex_.def.bit_size);
    const bool gives_four = returns_texels(op_) && (!tex_.is_shadow || rows() > 1);
    if (tex_.is_sparse)
      residency_ = b_.iand(residency_, ask_residency(b_, op_, operands_, immediates_));
    return b_.emit(op_, element.vector(gives_four ? max_rows : rows()), operands_, immediates_);
  }

  // With four offsets, each component is the last texel of a gather of its own.
  Value gather_each() {
    std::array<Value, max_rows> texels{};
    for (unsigned i = 0; i < max_rows; ++i) {
      operands_[texture_offset] =
          b_.vec({b_.i32(tex_.tg4_offsets[i][0]), b_.i32(tex_.tg4_offsets[i][1])});
      texels.at(i) = b_.extract(emit(), 3);
    }
    return b_.vec(texels);
  }

  // A null descriptor must have no levels, and its surface has no width.
  Value count_levels() {
    const Value levels = emit();
    operands_[texture_lod] = b_.i32(0);
    const unsigned sizes = std::min(texture_.axes(), texture_.dimension == Dimension::d3 ? 3U : 2U);
    const Value size = b_.emit(Op::tex_size, Type::i32.vector(sizes + (texture_.arrayed ? 1 : 0)),
                               operands_, immediates_);
    return b_.select(b_.ieq(b_.extract(size, 0), b_.i32(0)), b_.i32(0), levels);
  }

  Importer& in_;
  Builder& b_;
  const nir_tex_instr& tex_;
  Op op_;
  Resource texture_;
  Operands operands_ = {};
  Immediates immediates_;
  Value residency_ = b_.i32(1);
};

// The driver has already turned texels of any format that the hardware cannot read into one that it
// can, so the image has no format here.
Value access_image(Importer& in, const Intrinsic& intrinsic, Op op, bool has_handle) {
  Builder& b = in.b;
  const Resource image = surface_of(ResourceKind::image, nir_intrinsic_image_dim(&intrinsic),
                                    nir_intrinsic_image_array(&intrinsic));
  const Value index = in.integer(intrinsic.src[0]);
  const Binding binding = has_handle ? bind_handle(in, image, index) : bind_entry(in, image, index);
  if (queries_surface(op)) {
    return b.emit(op, Type::i32.vector(intrinsic.def.num_components),
                  bare_operands(b, binding.element),
                  {binding.resource, TextureDetail{uint16_t(binding.resource)}.pack()});
  }
  if (image.multisampled) refuse("a multisample image");
  const Value coordinate =
      in.vector(intrinsic.src[1], Type::i32, nir_image_intrinsic_coord_components(&intrinsic));
  if (op == Op::image_atomic) return emit_atomic(in, intrinsic, op, binding, coordinate, 3);
  if (op == Op::tex_fetch) {
    Operands operands = bare_operands(b, binding.element);
    operands[texture_coordinate] = coordinate;
    return ask_residency(b, op, operands,
                         {binding.resource, TextureDetail{uint16_t(binding.resource)}.pack()});
  }
  if (op == Op::image_load) {
    const ImageLoadDetail detail{uint16_t(access_flags(intrinsic))};
    return b.emit(op, in.natural_type(intrinsic.def).vector(max_rows),
                  {binding.element, coordinate}, {binding.resource, detail.pack()});
  }
  const nir_src& texel = intrinsic.src[3];
  const Type type = in.natural_type(*texel.ssa);
  std::array<Value, max_rows> channels{};
  for (unsigned i = 0; i < max_rows; ++i)
    channels.at(i) = i < texel.ssa->num_components ? in.get(texel, type, i) : b.constant(type, 0);
  return b.emit(op, Type::none, {binding.element, coordinate, b.vec(channels)}, {binding.resource});
}

}  // namespace

void import_texture(Importer& in, const nir_tex_instr& tex) {
  // It may always be answered with no.
  if (tex.op == nir_texop_samples_identical) return in.define(tex.def, in.b.boolean(false));
  Lookup(in, tex).import();
}

// Where the render cache cannot be read, the driver binds each target as a texture too.
Value fetch_from_target(Importer& in, Type type, uint32_t entry, Value sample) {
  Builder& b = in.b;
  const Resource target{.kind = ResourceKind::texture,
                        .arrayed = true,
                        .multisampled = in.contract.fragment.multisampled != INTEL_NEVER};
  const auto [resource, element] = bind_entry(in, target, b.i32(entry));
  Operands operands = bare_operands(b, element);
  operands[texture_coordinate] = b.vec({in.system(SystemValue::pixel_coord, Type::i32, 0),
                                        in.system(SystemValue::pixel_coord, Type::i32, 1),
                                        in.system(SystemValue::target_layer)});
  operands[texture_lod] = sample;
  return b.emit(Op::tex_fetch, type, operands,
                {resource, TextureDetail{uint16_t(resource)}.pack()});
}

bool import_image_access(Importer& in, const Intrinsic& intrinsic) {
  const auto import = [&](Op op, bool has_handle) {
    const Value result = access_image(in, intrinsic, op, has_handle);
    if (op != Op::image_store) in.define(intrinsic.def, result);
    return true;
  };
  const auto load_sparse = [&](bool has_handle) {
    const Value texel = access_image(in, intrinsic, Op::image_load, has_handle);
    in.define_each(intrinsic.def, [&](unsigned i) {
      return i + 1 < intrinsic.def.num_components
                 ? in.b.extract(texel, i)
                 : access_image(in, intrinsic, Op::tex_fetch, has_handle);
    });
    return true;
  };
  switch (intrinsic.intrinsic) {
    case nir_intrinsic_image_sparse_load: return load_sparse(false);
    case nir_intrinsic_bindless_image_sparse_load: return load_sparse(true);
    case nir_intrinsic_is_sparse_texels_resident:
      in.define(intrinsic.def, in.b.ine(in.integer(intrinsic.src[0]), in.b.i32(0)));
      return true;
    case nir_intrinsic_sparse_residency_code_and: {
      const Value first = in.integer(intrinsic.src[0]);
      in.define(intrinsic.def, in.b.iand(first, in.integer(intrinsic.src[1])));
      return true;
    }
    case nir_intrinsic_image_load: return import(Op::image_load, false);
    case nir_intrinsic_image_store: return import(Op::image_store, false);
    case nir_intrinsic_image_atomic:
    case nir_intrinsic_image_atomic_swap: return import(Op::image_atomic, false);
    case nir_intrinsic_image_size: return import(Op::tex_size, false);
    case nir_intrinsic_image_samples: return import(Op::tex_samples, false);
    case nir_intrinsic_bindless_image_load: return import(Op::image_load, true);
    case nir_intrinsic_bindless_image_store: return import(Op::image_store, true);
    case nir_intrinsic_bindless_image_atomic:
    case nir_intrinsic_bindless_image_atomic_swap: return import(Op::image_atomic, true);
    case nir_intrinsic_bindless_image_size: return import(Op::tex_size, true);
    case nir_intrinsic_bindless_image_samples: return import(Op::tex_samples, true);
    default: return false;
  }
}

}  // namespace genslc::mesa

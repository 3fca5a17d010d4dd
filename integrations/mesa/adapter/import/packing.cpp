// Operations that put several numbers in one, or take one apart.

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

class Packer {
 public:
  Packer(Importer& importer, const nir_alu_instr& alu) : in_(importer), b_(importer.b), alu_(alu) {}

  bool import() {
    const auto pack = [&](auto&& encode) {
      in_.define_each(alu_.def, [&](unsigned i) { return joined(i, encode); });
      return true;
    };
    const auto unpack = [&](auto&& component) {
      in_.define_each(alu_.def, component);
      return true;
    };
    const unsigned bits = alu_.def.bit_size;
    switch (alu_.op) {
      case nir_op_pack_64_2x32:
      case nir_op_pack_64_2x32_split:
      case nir_op_pack_64_4x16:
      case nir_op_pack_32_2x16:
      case nir_op_pack_32_2x16_split:
      case nir_op_pack_32_4x8:
      case nir_op_pack_32_4x8_split:
        return pack([&](Value x, unsigned) { return b_.convert(Op::u2u, integer_type(bits), x); });
      case nir_op_pack_uvec2_to_uint:
        return pack([&](Value x, unsigned width) { return b_.iand(x, b_.i32((1 << width) - 1)); });
      case nir_op_pack_uvec4_to_uint: return pack([](Value x, unsigned) { return x; });
      case nir_op_pack_unorm_2x16:
      case nir_op_pack_unorm_4x8:
        return pack([&](Value x, unsigned width) { return to_unorm(x, width); });
      case nir_op_pack_snorm_2x16:
      case nir_op_pack_snorm_4x8:
        return pack([&](Value x, unsigned width) { return to_snorm(x, width); });
      case nir_op_pack_half_2x16:
      case nir_op_pack_half_2x16_split:
        return unpack([&](unsigned i) {
          return b_.emit(Op::pack_half, Type::i32, {part(0, i), part(1, i)});
        });
      case nir_op_unpack_64_2x32:
      case nir_op_unpack_64_4x16:
      case nir_op_unpack_32_2x16:
      case nir_op_unpack_32_4x8: return unpack([&](unsigned i) { return field(whole(0), i); });
      case nir_op_unpack_64_2x32_split_x:
      case nir_op_unpack_32_2x16_split_x:
        return unpack([&](unsigned i) { return field(whole(i), 0); });
      case nir_op_unpack_64_2x32_split_y:
      case nir_op_unpack_32_2x16_split_y:
        return unpack([&](unsigned i) { return field(whole(i), 1); });
      case nir_op_unpack_half_2x16: return unpack([&](unsigned i) { return half(whole(0), i); });
      case nir_op_unpack_half_2x16_split_x:
        return unpack([&](unsigned i) { return half(whole(i), 0); });
      case nir_op_unpack_half_2x16_split_y:
        return unpack([&](unsigned i) { return half(whole(i), 1); });
      case nir_op_unpack_unorm_2x16:
      case nir_op_unpack_unorm_4x8: return unpack([&](unsigned i) { return from_norm(i, false); });
      case nir_op_unpack_snorm_2x16:
      case nir_op_unpack_snorm_4x8: return unpack([&](unsigned i) { return from_norm(i, true); });
      default: return false;
    }
  }

 private:
  // A `split` form has an operand for each part, and the other form a vector of them.
  bool is_split() const { return nir_op_infos[alu_.op].num_inputs > 1; }
  Value part(unsigned index, unsigned component) {
    return is_split() ? operand_of(in_, alu_, index, component) : operand_of(in_, alu_, 0, index);
  }
  Value whole(unsigned component) { return operand_of(in_, alu_, 0, component); }

  Value joined(unsigned component, auto&& encode) {
    const nir_op_info& info = nir_op_infos[alu_.op];
    const unsigned count = is_split() ? info.num_inputs : info.input_sizes[0];
    const unsigned width = alu_.def.bit_size / count;
    Value total = encode(part(0, component), width);
    for (unsigned i = 1; i < count; ++i)
      total = b_.ior(total, b_.ishl(encode(part(i, component), width), b_.i32(int64_t{i} * width)));
    return total;
  }

  Value field(Value x, unsigned index) {
    const unsigned bits = alu_.def.bit_size;
    const Value shifted = index == 0 ? x : b_.ushr(x, b_.i32(int64_t{index} * bits));
    return b_.convert(Op::u2u, integer_type(bits), shifted);
  }

  Value half(Value x, unsigned index) {
    return b_.convert(Op::unpack_half, Type::f32, index == 0 ? x : b_.ushr(x, b_.i32(16)));
  }

  Value rounded(Value x, int largest) {
    return b_.alu(Op::fround_even, {b_.fmul(x, b_.f32(largest))});
  }
  Value to_unorm(Value x, unsigned width) {
    return b_.convert(Op::f2u, Type::i32, rounded(b_.alu(Op::fsat, {x}), (1 << width) - 1));
  }
  Value to_snorm(Value x, unsigned width) {
    const Value raised = b_.fmax(x, b_.f32(-1));
    const Value scaled = rounded(b_.fmin(raised, b_.f32(1)), (1 << (width - 1)) - 1);
    const Value integer = b_.convert(Op::f2i, Type::i32, scaled);
    return b_.iand(integer, b_.i32((1 << width) - 1));
  }

  Value from_norm(unsigned index, bool is_signed) {
    const unsigned width = 32 / alu_.def.num_components;
    const Value integer = b_.alu(is_signed ? Op::ibitfield_extract : Op::ubitfield_extract,
                                 {whole(0), b_.i32(int64_t{index} * width), b_.i32(width)});
    const Value real = b_.convert(is_signed ? Op::i2f : Op::u2f, Type::f32, integer);
    const Value scaled = b_.fdiv(real, b_.f32((1 << (is_signed ? width - 1 : width)) - 1));
    return is_signed ? b_.fmax(scaled, b_.f32(-1)) : scaled;
  }

  Importer& in_;
  ir::Builder& b_;
  const nir_alu_instr& alu_;
};

}  // namespace

bool import_packing(Importer& in, const nir_alu_instr& alu) { return Packer(in, alu).import(); }

}  // namespace genslc::mesa

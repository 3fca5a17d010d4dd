// Encodes one instruction into its native 128 bits. Unused fields are filled as Intel's assembler
// fills them, so that both give the same bytes. older_encoder.h has the parts that differ before
// Broadwell.
#pragma once

#include <bit>
#include <optional>

#include "isa/gen/encoding/layout.h"

namespace genslc::gen {

template <const Layout& layout>
class Encoder {
 public:
  // Returns nothing if some value does not fit its field. add_jumps() fills in jump distances.
  static std::optional<Bits> encode(const Instruction& instruction) {
    Encoder encoder(instruction);
    encoder.encode_all();
    return encoder.invalid_ ? std::nullopt : std::optional(encoder.bits_);
  }

  static void add_jumps(Bits& bits, Opcode opcode, int32_t jip_bytes, int32_t uip_bytes) {
    bits.add(layout.jip, opcode == Opcode::jmpi ? jip_bytes - layout.jmpi_origin : jip_bytes);
    if (has_uip(opcode)) bits.add(layout.uip, uip_bytes);
  }

  static void add_older_jump(Bits& bits, Opcode opcode, const Jump& jump);

 private:
  explicit Encoder(const Instruction& instruction) : in_(instruction) {}

  [[gnu::always_inline]] void put(Field field, uint64_t value) {
    invalid_ |= value & ~field.mask();
    bits_.add(field, value);
  }
  [[gnu::always_inline]] void put(const Pieces& pieces, uint64_t value) {
    bits_.add(pieces, value);
    invalid_ |= bits_.get(pieces) ^ value;
  }
  void require(bool condition) { invalid_ |= !condition; }

  static unsigned reg_of(const Operand& operand) { return operand.reg(layout.register_bytes); }
  static unsigned subreg_of(const Operand& operand) {
    return operand.subreg(layout.register_bytes);
  }

  static unsigned log2_code(unsigned value) {
    return value == 0 || (value & (value - 1)) ? no_code : std::countr_zero(value);
  }
  static unsigned stride_code(unsigned stride) { return stride == 0 ? 0 : log2_code(stride) + 1; }

  void encode_all() {
    put(layout.control.opcode, layout.opcodes.code_of(in_.opcode));
    if (is_bare(in_.opcode)) return;
    encode_control();
    if (is_three_source(in_.opcode) && !layout.has_align1_three_source())
      return encode_align16_three_source();
    put(layout.control.exec_size, log2_code(in_.exec_size));
    if (is_three_source(in_.opcode)) return encode_align1_three_source();
    if (layout.opcodes.code_of(in_.opcode) == layout.opcodes.code_of(Opcode::sync))
      return encode_sync();
    if constexpr (layout.is_older()) {
      if (!is_arithmetic(in_.opcode) || in_.opcode == Opcode::dim) return encode_older_special();
    }
    if (is_send(in_.opcode)) return encode_send();
    if (is_branch(in_.opcode)) return encode_branch();

    put(layout.control.align16, in_.align16);
    encode_destination(in_.opcode == Opcode::wait ? in_.src[0] : in_.dst);
    encode_source<0>(in_.src[0]);
    if constexpr (layout.is_older()) {
      if (source_count(in_) == 1) fill_older_second_source();
    }
    if (source_count(in_) == 1) return;
    require(!in_.src[0].is_immediate());
    encode_source<1>(in_.src[1]);
  }

  void encode_control() {
    constexpr const Layout::Control& control = layout.control;
    require(in_.channel_offset % 4 == 0 && in_.exec_size <= 32);

    put(control.no_dependency_clear, in_.no_dependency_clear);
    put(control.no_dependency_check, in_.no_dependency_check);
    put(control.atomic, in_.atomic || in_.no_preemption);
    put(control.switch_thread, in_.switch_thread || in_.no_preemption);

    put(control.saturate, in_.saturate);
    put(control.no_mask, in_.no_mask);
    put(control.dependencies, dependencies_code());
    if constexpr (layout.is_older()) {
      encode_older_control();
    } else {
      require(in_.predicate <= Predicate::all32 && !in_.halves_four_apart);
      put(control.channel_group, in_.channel_offset / 4);
      put(control.accumulator_or_branch_control, in_.write_accumulator || in_.branch_control);
      put(control.predicate, static_cast<unsigned>(in_.predicate));
      if (in_.predicate != Predicate::none) put(control.invert_predicate, in_.invert_predicate);
      if (in_.predicate != Predicate::none || in_.condition != Condition::none)
        put(control.flag, in_.flag);
    }

    const bool is_math = in_.opcode == Opcode::math;
    require(in_.condition == Condition::none || !(is_math || is_send(in_.opcode)));
    put(control.condition_or_function,
        is_math ? static_cast<unsigned>(in_.function) : static_cast<unsigned>(in_.condition));
  }

  // When there is both a distance and a token, the opcode implies how the token is used.
  unsigned dependencies_code() {
    using enum Dependencies::TokenUse;
    const auto [distance, token, use] = in_.dependencies;
    require(token <= dependency_code::token_mask);
    if (use == none) return distance;
    require(use != takes || is_out_of_order(in_.opcode));
    if (distance == 0) {
      return token | (use == takes           ? dependency_code::takes
                      : use == awaits_result ? dependency_code::awaits_result
                                             : dependency_code::awaits_sources);
    }
    require(use == (is_out_of_order(in_.opcode) ? takes : awaits_result));
    return dependency_code::with_distance | distance << dependency_code::distance_shift | token;
  }

  void encode_sync() {
    put(layout.control.condition_or_function,
        in_.opcode == Opcode::wait ? sync_barrier_function : static_cast<unsigned>(in_.awaited));
    put(layout.dst.horizontal, 1);
    if (in_.src[0].is_immediate()) encode_immediate<0>(in_.src[0]);
  }

  [[gnu::always_inline]] void encode_location(const Layout::OperandFields& fields,
                                              const Operand& operand) {
    if (!operand.indirect || !layout.src[0].is_immediate.exists())
      put(fields.file, layout.files.code_of(operand.file));
    put(fields.type, layout.register_types.code_of(operand.type));
    if (operand.indirect) {
      require(!in_.align16 && operand.address_offset() >= -512 && operand.address_offset() < 512);
      put(fields.indirect, 1);
      put(fields.address_word, operand.address_word());
      bits_.add(fields.address_offset, operand.value);
    } else {
      require(!in_.align16 || subreg_of(operand) % 16 == 0);
      put(fields.reg, reg_of(operand));
      put(fields.subreg, subreg_of(operand));
    }
  }

  static unsigned destination_stride(Region region) {
    if (region.horizontal) return region.horizontal;
    return region.vertical ? region.vertical : 1;
  }

  void encode_destination(const Operand& dst) {
    require(!dst.is_immediate() && !dst.has_modifier());
    encode_location(layout.dst, dst);
    put(layout.dst.horizontal, stride_code(destination_stride(dst.region)));
    if (in_.align16) bits_.add(layout.dst.align16_channels, in_.write_mask);
  }

  Region fitted(Region region) const {
    if (region.vertical == Region::address_per_row) return region;
    if (in_.exec_size == 1) return scalar_region;
    if (region.width <= in_.exec_size) return region;
    return {static_cast<uint8_t>(in_.exec_size * region.horizontal), in_.exec_size,
            region.horizontal};
  }

  template <unsigned index>
  void encode_source(const Operand& src) {
    constexpr const Layout::OperandFields& fields = layout.src[index];
    if (src.is_immediate()) return encode_immediate<index>(src);
    if constexpr (layout.is_older()) {
      if (in_.align16) return encode_vec4_source<index>(src, in_.swizzle[index]);
    }
    encode_location(fields, src);
    put(fields.negate, src.negate);
    put(fields.absolute, src.absolute);
    if (in_.align16) {
      put(fields.vertical, stride_code(src.region.vertical));
      bits_.add(fields.align16_channels, in_.swizzle[index]);
      return;
    }
    const Region region =
        layout.is_older() && !is_arithmetic(in_.opcode) ? src.region : fitted(src.region);
    const bool per_row = region.vertical == Region::address_per_row;
    require(region.width <= 16 && (per_row ? src.indirect : region.vertical <= 32));
    put(fields.vertical, per_row ? fields.vertical.mask() : stride_code(region.vertical));
    put(fields.width, log2_code(region.width));
    put(fields.horizontal, stride_code(region.horizontal));
  }

  template <unsigned index>
  void mark_immediate() {
    constexpr const Layout::OperandFields& fields = layout.src[index];
    fields.is_immediate.exists() ? put(fields.is_immediate, 1)
                                 : put(fields.file, layout.files.code_of(File::immediate));
  }

  template <unsigned index>
  void encode_immediate(const Operand& src) {
    require(!src.has_modifier());
    mark_immediate<index>();
    put(layout.src[index].type, layout.immediate_types.code_of(src.type));
    if (size_of(src.type) == 8) {
      require(index == 0);
      put(layout.immediate64, src.value);
    } else if (size_of(src.type) == 2 && !is_packed_vector(src.type)) {
      bits_.add(layout.immediate32, (src.value & 0xFFFF) * 0x10001);
    } else {
      bits_.add(layout.immediate32, src.value);
    }
  }

  // Align16 cannot execute a single lane, so one element is written with a write mask over an
  // aligned group of four.
  void encode_align16_three_source() {
    constexpr const Layout::Align16ThreeSource& fields = layout.align16_three_source;
    const Operand& dst = in_.dst;
    const bool single = in_.exec_size == 1 && !in_.align16;
    put(layout.older.three_source_to_mrf, dst.is_mrf());
    require((dst.is_grf() || dst.is_mrf()) && !dst.indirect && !dst.has_modifier() &&
            subreg_of(dst) % 4 == 0);
    require(single ? size_of(dst.type) == 4 : destination_stride(dst.region) == 1);
    require(in_.align16 ? layout.is_older() : in_.predicate <= Predicate::normal);
    put(layout.control.align16, 1);
    put(layout.control.exec_size, log2_code(single ? 4 : in_.exec_size));
    put(fields.dst_type, layout.three_source_types.code_of(dst.type));
    put(fields.dst_reg, reg_of(dst));
    put(fields.dst_dword, single ? subreg_of(dst) / 16 * 4 : subreg_of(dst) / 4);
    put(fields.write_mask, single        ? 1 << subreg_of(dst) / 4 % 4
                           : in_.align16 ? in_.write_mask
                                         : 0xF);
    put(fields.src_type, layout.three_source_types.code_of(in_.src[0].type));
    encode_align16_source<0>();
    encode_align16_source<1>();
    encode_align16_source<2>();
  }

  template <unsigned index>
  void encode_align16_source() {
    constexpr const Layout::Align16ThreeSource::Source& fields =
        layout.align16_three_source.src[index];
    Operand src = in_.src[index];
    const uint8_t swizzle = in_.align16 ? in_.swizzle[index] : identity_swizzle;
    if (in_.align16 && src.region == uniform_vec4_region) {
      require(swizzle == broadcast_swizzle(swizzled(swizzle, 0)));
      src = src.element(swizzled(swizzle, 0));
    }
    const Region region = fitted(src.region);
    require(src.is_grf() && !src.indirect && subreg_of(src) % (layout.is_older() ? 4 : 2) == 0);
    require(region.is_scalar() || (region.vertical == region.width && region.horizontal <= 1));
    require(size_of(src.type) == size_of(in_.src[0].type)
                ? is_float(src.type) == is_float(in_.src[0].type)
                : is_single_or_half(src.type) && is_single_or_half(in_.src[0].type));
    bits_.add(fields.is_half, src.type == Type::hf);
    put(fields.negate, src.negate);
    put(fields.absolute, src.absolute);
    put(fields.reg, reg_of(src));
    bits_.add(fields.word, subreg_of(src) / (layout.is_older() ? 4 : 2));
    put(fields.replicate, region.is_scalar());
    put(fields.swizzle, layout.is_older() && region.is_scalar() ? broadcast_swizzle(0) : swizzle);
  }

  static bool is_single_or_half(Type type) { return type == Type::f || type == Type::hf; }

  void encode_align1_three_source() {
    constexpr const Layout::Align1ThreeSource& fields = layout.align1_three_source;
    const Operand& dst = in_.dst;
    require(dst.is_grf() && !dst.indirect && !dst.has_modifier() && subreg_of(dst) % 8 == 0);
    require(!in_.src[0].is_immediate() || !in_.src[2].is_immediate());
    put(fields.is_float, is_float(dst.type));
    bits_.add(fields.dst_is_grf, 1);
    put(fields.dst_type, align1_type_code(dst.type));
    put(fields.dst_reg, reg_of(dst));
    put(fields.dst_qword, subreg_of(dst) / 8);
    put(fields.dst_stride, destination_stride(dst.region) - 1);
    encode_align1_source<0>();
    encode_align1_source<1>();
    encode_align1_source<2>();
  }

  // The code is too large for its field if one of the type and the destination is a float and the
  // other is not. That makes the instruction invalid.
  unsigned align1_type_code(Type type) const {
    return layout.three_source_types.code_of(type) ^ (is_float(in_.dst.type) ? 8 : 0);
  }

  template <unsigned index>
  void encode_align1_source() {
    constexpr const Layout::Align1ThreeSource::Source& fields =
        layout.align1_three_source.src[index];
    const Operand& src = in_.src[index];
    put(fields.type, align1_type_code(src.type));
    if (src.is_immediate()) {
      require(size_of(src.type) == 2 && !src.has_modifier());
      put(fields.is_immediate, 1);
      return bits_.add(fields.immediate, src.value);
    }
    const Region region = fitted(src.region);
    const unsigned stride = region.element_of(1);
    require(src.is_grf() && !src.indirect && region.vertical == region.width * stride);
    bits_.add(fields.is_grf, 1);
    put(fields.negate, src.negate);
    put(fields.absolute, src.absolute);
    put(fields.reg, reg_of(src));
    put(fields.subreg, subreg_of(src));
    put(fields.horizontal, stride_code(stride));
    bits_.add(fields.vertical, stride == 0 ? 0 : 3);
  }

  void encode_branch() {
    if (layout.src[0].is_immediate.exists()) {
      mark_immediate<0>();
      if (has_uip(in_.opcode)) mark_immediate<1>();
      return;
    }
    const bool is_jmpi = in_.opcode == Opcode::jmpi;
    const Operand ip = arf(Arf::ip, Type::ud);
    encode_destination(is_jmpi ? ip : null());
    if (is_jmpi) encode_source<0>(ip);
    has_uip(in_.opcode) ? encode_immediate<0>(imm_d(0)) : encode_immediate<1>(imm_d(0));
  }

  static bool is_whole_register(const Operand& operand) {
    return (operand.is_grf() || operand.is_null()) && !operand.indirect &&
           subreg_of(operand) == 0 && !operand.has_modifier();
  }

  void encode_send() {
    constexpr const Layout::Send& fields = layout.send;
    require(is_whole_register(in_.dst) && is_whole_register(in_.src[0]) && in_.src[0].is_grf());
    put(fields.unit, static_cast<unsigned>(in_.message.unit));
    put(fields.end_of_thread, in_.end_of_thread);
    put(layout.src[0].reg, reg_of(in_.src[0]));
    if (!in_.descriptor_in_register) put(fields.descriptor, in_.message.descriptor);
    if (fields.is_always_split || is_split_send(in_.opcode)) return encode_split_send();

    require(in_.message.second_length == 0 && !in_.extended_descriptor_in_register &&
            in_.message.extended_control % 16 == 0);
    encode_destination(in_.dst.scalar());
    put(layout.src[0].file, layout.files.code_of(File::grf));
    put(fields.extended_high, in_.message.extended_control / 16);
    in_.descriptor_in_register ? encode_source<1>(address(0, Type::ud))
                               : encode_immediate<1>(imm_ud(0));
  }

  void encode_split_send() {
    constexpr const Layout::Send::Split& fields = layout.send.split;
    require(is_whole_register(in_.src[1]));
    put(fields.dst_is_grf, in_.dst.is_grf());
    bits_.add(fields.dst_type, layout.register_types.code_of(in_.dst.type));
    put(layout.dst.reg, reg_of(in_.dst));
    bits_.add(fields.src0_is_grf, 1);
    put(fields.src1_is_grf, in_.src[1].is_grf());
    put(fields.src1_reg, reg_of(in_.src[1]));
    put(fields.descriptor_in_register, in_.descriptor_in_register);
    put(fields.extended_in_register, in_.extended_descriptor_in_register);
    if (in_.extended_descriptor_in_register)
      return put(fields.extended_address, in_.extended_address);
    put(fields.second_length, in_.message.second_length);
    put(fields.extended_low, in_.message.extended_control % 16);
    put(fields.extended_high, in_.message.extended_control / 16);
  }

  void encode_older_control();
  template <unsigned index>
  void encode_vec4_source(Operand src, uint8_t swizzle);
  void fill_older_second_source();
  void encode_older_special();
  void encode_older_branch();
  void encode_older_send();

  const Instruction& in_;
  Bits bits_;
  uint64_t invalid_ = 0;
};

}  // namespace genslc::gen

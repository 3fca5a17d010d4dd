// The parts of the encoder for Haswell and earlier. Intel's assembler does not cover these, so
// unused fields are filled as Mesa fills them: that is what the hardware is known to accept.
#pragma once

#include "isa/gen/encoding/encoder.h"

namespace genslc::gen {

// The targets of `jump` are distances, in the layout's units.
template <const Layout& layout>
void Encoder<layout>::add_older_jump(Bits& bits, Opcode opcode, const Jump& jump) {
  constexpr const Layout::Older& older = layout.older;
  if (jump.skips_endif) bits.add(layout.control.opcode, older_code::iff);
  bits.add(older.pops, jump.pops);
  if (opcode == Opcode::jmpi) {
    bits.add(layout.immediate32, jump.first - native_bytes / older.jump_bytes);
  } else if (older.joining_jip.exists() && is_nesting_branch(opcode)) {
    bits.add(older.joining_jip, jump.first);
  } else {
    bits.add(layout.jip, jump.first);
    bits.add(layout.uip, jump.second);
  }
}

template <const Layout& layout>
void Encoder<layout>::encode_older_control() {
  constexpr const Layout::Control& control = layout.control;
  constexpr const Layout::Older& older = layout.older;
  const bool is_compressed =
      older.marks_compression && (is_arithmetic(in_.opcode) || in_.message.unit == Unit::math) &&
      in_.exec_size * destination_stride(in_.dst.region) * size_of(in_.dst.type) >
          layout.register_bytes;
  require(!older.marks_compression || in_.channel_offset <= (is_compressed ? 0 : 8));
  put(older.quarter, is_compressed ? older_code::compressed : in_.channel_offset / 8);
  put(older.nibble, in_.channel_offset / 4 % 2);
  require(!in_.branch_control);
  bits_.add(control.accumulator_or_branch_control, in_.write_accumulator);
  if (in_.halves_four_apart) {
    require(is_compressed && in_.dst.is_mrf());
    put(layout.dst.reg, older_code::halves_four_apart);
  }

  unsigned predicate = static_cast<unsigned>(in_.predicate);
  if (in_.predicate >= Predicate::x) {
    require(in_.align16);
    predicate += older_code::predicate_x - static_cast<unsigned>(Predicate::x);
  } else if (in_.align16) {
    require(in_.predicate <= Predicate::normal || in_.predicate == Predicate::any4 ||
            in_.predicate == Predicate::all4);
  }
  put(control.predicate, predicate);
  put(control.invert_predicate, in_.invert_predicate);
  put(is_three_source(in_.opcode) ? older.three_source_flag : control.flag, in_.flag);
}

template <const Layout& layout>
template <unsigned index>
void Encoder<layout>::encode_vec4_source(Operand src, uint8_t swizzle) {
  constexpr const Layout::OperandFields& fields = layout.src[index];
  if (src.region == scalar_region && size_of(src.type) == 4) {
    swizzle = broadcast_swizzle(subreg_of(src) / 4 % 4);
    src.offset -= src.offset % 16;
  }
  encode_location(fields, src);
  put(fields.negate, src.negate);
  put(fields.absolute, src.absolute);
  put(fields.vertical, stride_code(std::min<unsigned>(src.region.vertical, 4)));
  bits_.add(fields.align16_channels, swizzle);
}

template <const Layout& layout>
void Encoder<layout>::fill_older_second_source() {
  if (in_.opcode == Opcode::math) return encode_source<1>(null(Type::f).strided(1));
  if (in_.src[0].is_immediate()) put(layout.src[1].type, bits_.get(layout.src[0].type));
}

template <const Layout& layout>
void Encoder<layout>::encode_older_special() {
  put(layout.control.align16, in_.align16);
  if (is_send(in_.opcode)) return encode_older_send();
  if (is_branch(in_.opcode)) return encode_older_branch();
  if (in_.opcode == Opcode::dim) {
    require(in_.src[0].is_immediate() && in_.src[0].type == Type::df);
    encode_destination(in_.dst);
    encode_immediate<0>(imm_f(0));
    fill_older_second_source();
    return put(layout.immediate64, in_.src[0].value);
  }
  const Operand nothing = null(Type::f).strided(1);
  const Operand only = in_.opcode == Opcode::wait ? in_.src[0] : nothing;
  encode_destination(only);
  encode_source<0>(only);
  encode_source<1>(nothing);
}

template <const Layout& layout>
void Encoder<layout>::encode_older_branch() {
  constexpr Jumps style = layout.older.jumps;
  const Opcode opcode = in_.opcode;
  const bool joins = is_nesting_branch(opcode);
  const bool names_ip = opcode == Opcode::jmpi || opcode == Opcode::cont ||
                        (style == Jumps::mask_stack && opcode != Opcode::endif);
  Operand unused = null(Type::d).strided(1);
  if (opcode == Opcode::if_) unused.region = in_.align16 ? uniform_vec4_region : scalar_region;
  if (names_ip)
    unused = arf(Arf::ip, Type::ud).with(in_.exec_size == 1 ? scalar_region : Region{4, 1, 0});

  encode_source<0>(unused);
  if (joins && style == Jumps::bare_if) {
    put(layout.dst.file, layout.files.code_of(File::immediate));
    put(layout.dst.type, layout.immediate_types.code_of(Type::w));
    return encode_source<1>(unused);
  }
  encode_destination(unused.scalar());
  encode_immediate<1>(joins && style == Jumps::bare_else ? imm_w(0) : imm_d(0));
  if (joins && style == Jumps::mask_stack && opcode != Opcode::while_)
    put(layout.control.switch_thread, 1);
}

template <const Layout& layout>
void Encoder<layout>::encode_older_send() {
  constexpr const Layout::Older& older = layout.older;
  const Message& message = in_.message;
  const Operand& payload = in_.src[0];
  require(message.second_length == 0 && !in_.extended_descriptor_in_register);
  require(payload.file == (layout.files.code_of(File::mrf) == no_code ? File::grf : File::mrf) &&
          !payload.indirect && subreg_of(payload) == 0);
  put(layout.send.unit, static_cast<unsigned>(message.unit));
  put(layout.send.end_of_thread, in_.end_of_thread);
  encode_destination(
      in_.dst.with({0, 1, static_cast<uint8_t>(std::max<unsigned>(in_.dst.region.horizontal, 1))}));
  if (!older.base_mrf.exists()) {
    require(in_.src[1].is_null());
    encode_source<0>(payload);
  } else {
    const Operand& moved = in_.src[1];
    require(!moved.is_immediate());
    put(older.base_mrf, reg_of(payload));
    in_.align16
        ? encode_vec4_source<0>(moved, in_.swizzle[1])
        : encode_source<0>(moved.with(moved.is_grf() ? fitted(moved.region) : moved.region));
  }

  if (in_.descriptor_in_register) {
    require(!older.length.exists());
    return encode_source<1>(address(0, Type::ud));
  }
  encode_immediate<1>(imm_ud(0));
  if (!older.length.exists()) return put(layout.send.descriptor, message.descriptor);
  require(message.has_header() == (message.unit != Unit::math));
  put(layout.send.descriptor, message.descriptor & 0x7FFFF);
  put(older.length, message.length());
  put(older.response_length, message.response_length());
}

}  // namespace genslc::gen

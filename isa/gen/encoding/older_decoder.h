// The parts of the decoder for Haswell and earlier.
#pragma once

#include <utility>

#include "isa/gen/encoding/decoder.h"

namespace genslc::gen {

// The targets of the result are distances in bytes.
template <const Layout& layout>
Jump Decoder<layout>::older_jump(const Bits& bits, Opcode opcode) {
  constexpr const Layout::Older& older = layout.older;
  const auto distance = [&](Field field) -> int32_t {
    return static_cast<int16_t>(bits.get(field)) * static_cast<int32_t>(older.jump_bytes);
  };
  if (opcode == Opcode::jmpi) return {distance(layout.jip) + static_cast<int32_t>(native_bytes)};
  if (older.joining_jip.exists() && is_nesting_branch(opcode)) return {distance(older.joining_jip)};
  return {distance(layout.jip), distance(layout.uip), static_cast<unsigned>(bits.get(older.pops)),
          bits.get(layout.control.opcode) == older_code::iff};
}

// The flag field is kept even when nothing uses it, so that encoding gives the same bytes again.
template <const Layout& layout>
void Decoder<layout>::decode_older_control() {
  constexpr const Layout::Older& older = layout.older;
  const unsigned quarter = get(older.quarter);
  require(!older.marks_compression || quarter <= older_code::compressed, "a reserved compression");
  out_.channel_offset =
      (older.marks_compression ? quarter % 2 : quarter) * 8 + get(older.nibble) * 4;
  out_.flag = get(is_three_source(out_.opcode) ? older.three_source_flag : layout.control.flag);
  out_.invert_predicate = get(layout.control.invert_predicate);
  out_.branch_control = false;
  if (!get(layout.control.align16) || out_.predicate <= Predicate::normal) return;
  require(out_.predicate <= Predicate::all4, "a reserved predicate");
  if (out_.predicate < Predicate::any4)
    out_.predicate = Predicate(get(layout.control.predicate) - older_code::predicate_x +
                               static_cast<unsigned>(Predicate::x));
}

template <const Layout& layout>
void Decoder<layout>::decode_older_special() {
  out_.align16 = get(layout.control.align16);
  if (is_send(out_.opcode)) return decode_older_send();
  if (out_.opcode == Opcode::wait) {
    if (out_.align16) out_.write_mask = get(layout.dst.align16_channels);
    return decode_source<0>();
  }
  if (out_.opcode == Opcode::dim) {
    decode_destination();
    out_.src[0] = immediate(Type::df, get(layout.immediate64));
    return;
  }
  if (out_.opcode == Opcode::do_) return;
  require(get(layout.control.condition_or_function) == 0,
          "a branch that compares, which is unsupported");
  require(out_.opcode != Opcode::jmpi || holds_immediate(bits_, layout, layout.src[1]),
          "a jump through a register, which is unsupported");
  const Jump jump = older_jump(bits_, out_.opcode);
  out_.jip = jump.first;
  out_.uip = jump.second;
}

template <const Layout& layout>
void Decoder<layout>::decode_older_send() {
  constexpr const Layout::Older& older = layout.older;
  Message& message = out_.message;
  message.unit = Unit(get(layout.send.unit));
  out_.end_of_thread = get(layout.send.end_of_thread);
  decode_destination();
  decode_source<0>();
  require(!out_.src[0].indirect && !out_.src[0].is_immediate(),
          "a payload that is not a register (S1)");
  if (older.base_mrf.exists()) {
    out_.src[1] =
        std::exchange(out_.src[0], mrf_at(get(older.base_mrf) * layout.register_bytes, Type::ud));
    std::swap(out_.swizzle[0], out_.swizzle[1]);
  }
  require(out_.src[0].file == (layout.files.code_of(File::mrf) == no_code ? File::grf : File::mrf),
          "a payload in the wrong register file (S1)");
  out_.descriptor_in_register = !holds_immediate(bits_, layout, layout.src[1]);
  if (!out_.descriptor_in_register) message.descriptor = get(layout.send.descriptor);
  if (!older.length.exists()) return;
  require(!out_.descriptor_in_register, "a descriptor in a register, which is unsupported");
  message.descriptor |= get(older.length) << 25 | get(older.response_length) << 20 |
                        (message.unit != Unit::math) << 19;
}

}  // namespace genslc::gen

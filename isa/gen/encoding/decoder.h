// Decodes one instruction from its native 128 bits.
#pragma once

#include <bit>

#include "isa/gen/encoding/layout.h"

namespace genslc::gen {

template <const Layout& layout>
class Decoder {
 public:
  // Fills in a default-constructed `instruction`. Its jumps are left as distances in bytes from its
  // own start. Returns what is wrong with the bits, or null.
  static const char* decode(const Bits& bits, Instruction& instruction) {
    Decoder decoder(bits, instruction);
    decoder.decode_all();
    return decoder.problem_;
  }

  static Jump older_jump(const Bits& bits, Opcode opcode);

 private:
  Decoder(const Bits& bits, Instruction& out) : bits_(bits), out_(out) {}

  [[gnu::always_inline]] uint64_t get(const auto& field) const { return bits_.get(field); }

  void require(bool condition, const char* problem) {
    if (!condition) [[unlikely]]
      problem_ = problem;
  }

  template <class Enum>
  [[gnu::always_inline]] Enum look_up(const Codes<Enum>& codes, Field field, const char* problem) {
    const bool known = codes.knows(get(field));
    require(known, problem);
    return known ? codes.value_of(get(field)) : Enum{};
  }

  static Operand grf(unsigned reg, Type type, unsigned subreg = 0) {
    return grf_at(reg * layout.register_bytes + subreg, type);
  }

  static uint8_t stride_of(unsigned code) { return (1 << code) >> 1; }

  void decode_all() {
    out_.opcode = look_up(layout.opcodes, layout.control.opcode, "an unsupported opcode");
    if (is_bare(out_.opcode)) return;
    decode_control();
    if (out_.opcode == Opcode::sync) return decode_sync();
    if (is_three_source(out_.opcode))
      return layout.has_align1_three_source() ? decode_align1_three_source()
                                              : decode_align16_three_source();
    if constexpr (layout.is_older()) {
      if (!is_arithmetic(out_.opcode) || out_.opcode == Opcode::dim) return decode_older_special();
    }
    if (is_send(out_.opcode)) return decode_send();
    if (is_branch(out_.opcode)) return decode_branch();

    out_.align16 = get(layout.control.align16);
    if (out_.opcode != Opcode::wait) decode_destination();
    decode_source<0>();
    if (source_count(out_) == 1) return;
    require(!out_.src[0].is_immediate(), "an immediate that is not the last source (R7)");
    decode_source<1>();
  }

  void decode_control() {
    constexpr const Layout::Control& control = layout.control;
    require(get(control.exec_size) <= 5, "a reserved execution size");
    require(Predicate(get(control.predicate)) <= Predicate::all32, "a reserved predicate");
    out_.exec_size = 1 << get(control.exec_size);
    out_.channel_offset = get(control.channel_group) * 4;
    out_.no_dependency_clear = get(control.no_dependency_clear);
    out_.no_dependency_check = get(control.no_dependency_check);
    out_.no_preemption = get(control.atomic) && get(control.switch_thread);
    out_.atomic = get(control.atomic) && !out_.no_preemption;
    out_.switch_thread = get(control.switch_thread) && !out_.no_preemption;
    out_.saturate = get(control.saturate) && !is_send(out_.opcode);
    if (control.dependencies.exists()) decode_dependencies(get(control.dependencies));
    out_.no_mask = get(control.no_mask);
    out_.predicate = Predicate(get(control.predicate));
    out_.invert_predicate = out_.predicate != Predicate::none && get(control.invert_predicate);
    const bool shared_bit = get(control.accumulator_or_branch_control);
    out_.branch_control = shared_bit && is_branch(out_.opcode);
    out_.write_accumulator = shared_bit && is_arithmetic(out_.opcode);

    const unsigned code = get(control.condition_or_function);
    if (out_.opcode == Opcode::math) {
      require(code != 0 && code != 8 && code <= 13, "an unsupported math function");
      out_.function = MathFunction(code);
    } else if (is_arithmetic(out_.opcode)) {
      require((code != 7 || layout.older.marks_compression) && code <= 9, "a reserved condition");
      out_.condition = Condition(code);
    }
    if (out_.predicate != Predicate::none || out_.condition != Condition::none)
      out_.flag = get(control.flag);
    if constexpr (layout.is_older()) decode_older_control();
  }

  void decode_dependencies(unsigned code) {
    using enum Dependencies::TokenUse;
    Dependencies& out = out_.dependencies;
    const unsigned kind = code & 0xF0;
    if (code & dependency_code::with_distance) {
      out.distance = code >> dependency_code::distance_shift;
      out.use = is_out_of_order(out_.opcode) ? takes : awaits_result;
    } else if (code > dependency_code::distance_mask) {
      require(kind >= dependency_code::awaits_result && kind <= dependency_code::takes,
              "a reserved dependency");
      out.use = kind == dependency_code::takes           ? takes
                : kind == dependency_code::awaits_result ? awaits_result
                                                         : awaits_sources;
      require(out.use != takes || is_out_of_order(out_.opcode), "a token, though it runs in order");
    } else {
      out.distance = code;
      return;
    }
    out.token = code & dependency_code::token_mask;
  }

  void decode_sync() {
    const unsigned function = get(layout.control.condition_or_function);
    if (function == sync_barrier_function) {
      out_.opcode = Opcode::wait;
      out_.src[0] = wait_for_barrier().src[0];
      return;
    }
    require(function != 1 && SyncFunction(function) <= SyncFunction::all_results,
            "an unsupported kind of `sync`");
    out_.awaited = SyncFunction(function & 3);
    if (holds_immediate(bits_, layout, layout.src[0])) decode_source<0>();
  }

  [[gnu::always_inline]] File file_of(const Layout::OperandFields& fields) {
    if (get(fields.is_immediate)) return File::immediate;
    if (layout.src[0].is_immediate.exists() && get(fields.indirect)) return File::grf;
    return look_up(layout.files, fields.file, "a reserved register file");
  }

  [[gnu::always_inline]] void decode_location(const Layout::OperandFields& fields,
                                              Operand& operand) {
    operand.type = look_up(layout.register_types, fields.type, "a reserved type");
    if (get(fields.indirect)) {
      require(!out_.align16, "indirect addressing in Align16, which is unsupported");
      operand.indirect = true;
      operand.offset = get(fields.address_word);
      operand.value = static_cast<int64_t>(get(fields.address_offset) << 54) >> 54;
    } else {
      operand.offset = get(fields.reg) * operand.pitch(layout.register_bytes) +
                       (out_.align16 ? get(fields.align16_half) * 16 : get(fields.subreg));
    }
  }

  void decode_destination() {
    Operand& dst = out_.dst;
    dst.file = file_of(layout.dst);
    require(!dst.is_immediate(), "an immediate destination");
    decode_location(layout.dst, dst);
    const unsigned stride = out_.align16 ? 1 : stride_of(get(layout.dst.horizontal));
    dst.region = {0, 1, static_cast<uint8_t>(stride)};
    if (out_.align16) out_.write_mask = get(layout.dst.align16_channels);
    if (layout.older.marks_compression && dst.is_mrf()) {
      constexpr unsigned marker = older_code::halves_four_apart * layout.register_bytes;
      out_.halves_four_apart = dst.offset & marker;
      dst.offset &= ~marker;
    }
    if (layout.older.marks_compression && is_arithmetic(out_.opcode)) {
      require((get(layout.older.quarter) == older_code::compressed) ==
                  (out_.exec_size * stride * size_of(dst.type) > layout.register_bytes),
              "compression that disagrees with the size of its destination (R18)");
    }
  }

  template <unsigned index>
  void decode_source() {
    constexpr const Layout::OperandFields& fields = layout.src[index];
    Operand& src = out_.src[index];
    src.file = file_of(fields);
    if (src.is_immediate()) return decode_immediate<index>();
    decode_location(fields, src);
    src.negate = get(fields.negate);
    src.absolute = get(fields.absolute);
    const bool per_row = src.indirect && get(fields.vertical) == fields.vertical.mask();
    require(per_row || get(fields.vertical) <= 6, "a reserved vertical stride");
    const uint8_t vertical = per_row ? Region::address_per_row : stride_of(get(fields.vertical));
    if (out_.align16) {
      src.region = {vertical, 4, 1};
      out_.swizzle[index] = get(fields.align16_channels);
    } else {
      require(get(fields.width) <= 4, "a reserved region width");
      src.region = {vertical, static_cast<uint8_t>(1 << get(fields.width)),
                    stride_of(get(fields.horizontal))};
    }
  }

  template <unsigned index>
  void decode_immediate() {
    Operand& src = out_.src[index];
    src.type = look_up(layout.immediate_types, layout.src[index].type, "a reserved type");
    src.value = get(layout.immediate32);
    if (size_of(src.type) == 8) {
      require(index == 0, "a 64-bit immediate in an instruction with two sources (R7)");
      src.value = get(layout.immediate64);
    } else if (size_of(src.type) == 2 && !is_packed_vector(src.type)) {
      require(src.value >> 16 == (src.value & 0xFFFF),
              "a 16-bit immediate that is not repeated in both halves (R7)");
      src.value &= 0xFFFF;
    }
  }

  void decode_align16_three_source() {
    constexpr const Layout::Align16ThreeSource& fields = layout.align16_three_source;
    require(get(layout.control.align16), "a three-source instruction in Align1 (R8)");
    require(layout.is_older() || out_.predicate <= Predicate::normal,
            "an Align16 predicate, which is unsupported");
    const Type type = look_up(layout.three_source_types, fields.dst_type, "a reserved type");
    out_.dst = grf(get(fields.dst_reg), type, get(fields.dst_dword) * 4).with({0, 1, 1});
    if (get(layout.older.three_source_to_mrf)) out_.dst.file = File::mrf;
    out_.align16 = out_.predicate > Predicate::normal;
    decode_align16_source<0>();
    decode_align16_source<1>();
    decode_align16_source<2>();

    const unsigned mask = get(fields.write_mask);
    if (mask == 0xF) return;
    const bool all_scalar = out_.src[0].region.is_scalar() && out_.src[1].region.is_scalar() &&
                            out_.src[2].region.is_scalar();
    if (out_.exec_size != 4 || !std::has_single_bit(mask) || size_of(type) != 4 || !all_scalar ||
        out_.align16) {
      require(layout.is_older(), "a three-source write mask, which is unsupported");
      out_.align16 = true;
      out_.write_mask = mask;
      return;
    }
    out_.exec_size = 1;
    out_.dst.offset += std::countr_zero(mask) * 4;
  }

  template <unsigned index>
  void decode_align16_source() {
    constexpr const Layout::Align16ThreeSource::Source& fields =
        layout.align16_three_source.src[index];
    Type type =
        look_up(layout.three_source_types, layout.align16_three_source.src_type, "a reserved type");
    if (index > 0 && (type == Type::f || type == Type::hf))
      type = get(fields.is_half) ? Type::hf : Type::f;
    Operand& src = out_.src[index];
    src = grf(get(fields.reg), type, get(fields.word) * (layout.is_older() ? 4 : 2));
    src.negate = get(fields.negate);
    src.absolute = get(fields.absolute);
    if (get(fields.replicate)) src.region = scalar_region;
    if (get(fields.replicate) || get(fields.swizzle) == identity_swizzle) return;
    require(layout.is_older(), "a three-source swizzle, which is unsupported");
    out_.align16 = true;
    out_.swizzle[index] = get(fields.swizzle);
  }

  void decode_align1_three_source() {
    constexpr const Layout::Align1ThreeSource& fields = layout.align1_three_source;
    require_grf(fields.dst_is_grf, fields.dst_is_accumulator);
    out_.dst = grf(get(fields.dst_reg), align1_type(fields.dst_type), get(fields.dst_qword) * 8)
                   .with({0, 1, static_cast<uint8_t>(get(fields.dst_stride) + 1)});
    decode_align1_source<0>();
    decode_align1_source<1>();
    decode_align1_source<2>();
  }

  void require_grf(Field is_grf, Field is_accumulator) {
    require(is_grf.exists() ? get(is_grf) : !get(is_accumulator),
            "an accumulator among three sources, which is unsupported");
  }

  Type align1_type(Field field) {
    const unsigned code = get(layout.align1_three_source.is_float) << 3 | get(field);
    require(layout.three_source_types.knows(code), "a reserved type");
    return layout.three_source_types.knows(code) ? layout.three_source_types.value_of(code)
                                                 : Type{};
  }

  // These regions have no width field. The width follows from the two strides.
  template <unsigned index>
  void decode_align1_source() {
    constexpr const Layout::Align1ThreeSource& all = layout.align1_three_source;
    constexpr const Layout::Align1ThreeSource::Source& fields = all.src[index];
    const Type type = align1_type(fields.type);
    Operand& src = out_.src[index];
    if (get(fields.is_immediate)) {
      require(size_of(type) == 2, "a three-source immediate that is not 16-bit");
      src = immediate(type, get(fields.immediate));
      return;
    }
    require_grf(fields.is_grf, fields.is_accumulator);
    const unsigned vertical = all.vertical_strides[get(fields.vertical)];
    const unsigned horizontal = stride_of(get(fields.horizontal));
    require(index == 2 || vertical >= horizontal,
            "a three-source region that repeats, which is unsupported");
    src =
        grf(get(fields.reg), type, get(fields.subreg)).strided(horizontal ? horizontal : vertical);
    src.negate = get(fields.negate);
    src.absolute = get(fields.absolute);
  }

  void decode_branch() {
    out_.jip = get(layout.jip);
    if (has_uip(out_.opcode)) out_.uip = get(layout.uip);
    if (out_.opcode != Opcode::jmpi) return;
    require(holds_immediate(bits_, layout, layout.src[0]) ||
                holds_immediate(bits_, layout, layout.src[1]),
            "a jump through a register, which is unsupported");
    out_.jip = static_cast<uint32_t>(out_.jip) + layout.jmpi_origin;
  }

  void decode_send() {
    constexpr const Layout::Send& fields = layout.send;
    require(fields.is_always_split || !get(layout.src[0].indirect),
            "an indirectly addressed payload (S1)");
    out_.message.unit = Unit(get(fields.unit));
    out_.end_of_thread = get(fields.end_of_thread);
    out_.src[0] = grf(get(layout.src[0].reg), Type::ud);
    if (fields.is_always_split || is_split_send(out_.opcode)) {
      decode_split_send();
    } else {
      require(get(layout.src[0].file) == layout.files.code_of(File::grf),
              "a payload that is not in the register file (S1)");
      decode_destination();
      out_.message.extended_control = get(fields.extended_high) * 16;
      out_.descriptor_in_register = !holds_immediate(bits_, layout, layout.src[1]);
    }
    if (!out_.descriptor_in_register) out_.message.descriptor = get(fields.descriptor);
  }

  void decode_split_send() {
    constexpr const Layout::Send::Split& fields = layout.send.split;
    require(!fields.src0_is_grf.exists() || get(fields.src0_is_grf),
            "a payload that is not in the register file (S1)");
    const Type type = fields.dst_type.exists()
                          ? look_up(layout.register_types, fields.dst_type, "a reserved type")
                          : Type::ud;
    out_.dst = get(fields.dst_is_grf) ? grf(get(layout.dst.reg), type) : null(type);
    out_.dst.region = {0, 1, 1};
    if (get(fields.src1_is_grf)) {
      out_.src[1] = grf(get(fields.src1_reg), Type::ud);
      out_.opcode = split_form_of(out_.opcode);
    }
    out_.descriptor_in_register = get(fields.descriptor_in_register);
    out_.extended_descriptor_in_register = get(fields.extended_in_register);
    if (out_.extended_descriptor_in_register) {
      out_.extended_address = get(fields.extended_address);
      return;
    }
    out_.message.second_length = get(fields.second_length);
    out_.message.extended_control = get(fields.extended_high) * 16 + get(fields.extended_low);
  }

  void decode_older_control();
  void decode_older_special();
  void decode_older_send();

  const Bits bits_;
  Instruction& out_;
  const char* problem_ = nullptr;
};

}  // namespace genslc::gen

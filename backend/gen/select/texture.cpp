// Texture lookups and queries.

#include <algorithm>

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/selection.h"
#include "backend/gen/support/requirements.h"

namespace genslc::backend {
namespace {

using namespace ir;
using gen::SamplerOp;
using Parameter = gen::SamplerParameter;

// A message of twice the narrowest width can hold no more.
constexpr unsigned most_wide_parameters = 5;
constexpr unsigned samplers_per_table = 16;

bool is_zero(Operand operand) {
  const uint64_t significant = operand.hw.type == gen::Type::f ? 0x7FFFFFFF : ~uint64_t{0};
  return operand.is_immediate() && (operand.hw.value & significant) == 0;
}

bool is_coordinate(Parameter which) {
  return which == Parameter::u || which == Parameter::v || which == Parameter::r ||
         which == Parameter::ai;
}

class TextureSelector {
 public:
  TextureSelector(Selection& selection, Inst inst)
      : s_(selection),
        inst_(inst),
        texture_(selection.plan.shader.resource(inst)),
        detail_(TextureDetail::unpack(inst.detail())) {
    const SurfaceIndex surface = surface_of(s_, inst);
    access_.surface = surface.first;
    descriptor_offset_ = surface.offset;
    if (takes_sampler(inst.op())) choose_sampler();
  }

  void run() {
    const bool offset_fits_header = place_offset();
    switch (inst_.op()) {
      case Op::tex: sample(SamplerOp::sample, SamplerOp::sample_c, false); break;
      case Op::tex_bias: sample(SamplerOp::sample_b, SamplerOp::sample_b_c, true); break;
      case Op::tex_lod:
        if (has_zero_lod())
          sample(SamplerOp::sample_lz, SamplerOp::sample_c_lz, false);
        else
          sample(SamplerOp::sample_l, SamplerOp::sample_l_c, true);
        break;
      case Op::tex_grad: sample_with_gradients(); break;
      case Op::tex_gather: gather(offset_fits_header); break;
      case Op::tex_fetch:
        (texture_.multisampled && texture_.kind != ResourceKind::image) ? fetch_sample() : fetch();
        break;
      case Op::tex_query_lod: sample(SamplerOp::lod, SamplerOp::lod, false); break;
      case Op::tex_samples: access_.operation = SamplerOp::sampleinfo; break;
      default: access_.operation = SamplerOp::resinfo; give(Parameter::lod, read(texture_lod));
    }
    if (!offset_fits_header && !inst_.is(Op::tex_gather)) {
      throw Error::unsupported("a texel offset that is not a constant from -8 to 7",
                               inst_.location());
    }
    if (detail_.asks_residency && returns_texels(inst_.op())) return ask_residency();
    send(results());
  }

 private:
  // The descriptor picks among sixteen samplers, and a header says which sixteen.
  void choose_sampler() {
    constexpr unsigned sampler_shift = 8;
    const Inst element = inst_.operand(sampler_element);
    const Resource& resource = s_.plan.shader.interface.resources[detail_.sampler];
    if (is_by_handle(resource)) {
      handle_shift_ = resource.in_heap ? gen::heap::sampler_shift : 0;
      sampler_handle_ = as_unsigned(s_.values.read(element, plain));
      return;
    }
    const TableRun<SamplerSlot> run = samplers_for(s_.plan.shader, inst_);
    const unsigned first = sampler_index(s_, run, inst_.location());
    if (element.is_literal()) {
      access_.sampler = first % samplers_per_table;
      if (first >= samplers_per_table)
        table_offset_ =
            gen::imm_ud((first - access_.sampler) * gen::SamplerHeader::sampler_state_bytes);
      return;
    }
    access_.has_variable_sampler = access_.surface == gen::bindless_surface;
    Operand sampler = s_.values.read(element, plain);
    if (first + run.count <= samplers_per_table) {
      access_.sampler = first;
    } else {
      sampler = compute(Opcode::add, sampler, gen::imm_ud(first));
      const Operand table = compute(Opcode::and_, sampler, gen::imm_ud(~(samplers_per_table - 1)));
      table_offset_ = multiply(table, gen::SamplerHeader::sampler_state_bytes);
      sampler = compute(Opcode::and_, sampler, gen::imm_ud(samplers_per_table - 1));
    }
    if (sampler == descriptor_offset_ && !access_.has_variable_sampler &&
        s_.has(isa::Encoding::multiply_word_second)) {
      descriptor_offset_ = multiply(sampler, 1 << sampler_shift | 1);
      return;
    }
    const Operand field = compute(Opcode::shl, sampler, gen::imm_ud(sampler_shift));
    descriptor_offset_ =
        descriptor_offset_.is_null() ? field : compute(Opcode::add, field, descriptor_offset_);
  }

  Operand compute(Opcode opcode, Operand a, Operand b) {
    const Operand result = s_.emit.scalar(gen::Type::ud);
    s_.emit.alu(opcode, result, as_unsigned(a), as_unsigned(b));
    return result;
  }
  // The factor is signed, because Intel's assembler refuses an unsigned dword here on Haswell.
  Operand multiply(Operand a, uint16_t factor) {
    const Operand result = s_.emit.scalar(gen::Type::d);
    s_.emit.alu(Opcode::mul, result, a.as(gen::Type::d), gen::imm_uw(factor));
    return result.as(gen::Type::ud);
  }
  bool has(TextureOperand which) const { return !inst_.operand(which).is_absent(); }
  unsigned length(TextureOperand which) const {
    return has(which) ? inst_.operand(which).type().rows : 0;
  }
  static Operand zero() { return gen::imm_ud(0); }
  Operand read(TextureOperand which, unsigned component = 0) {
    return component < length(which) ? s_.values.read_component(inst_.operand(which), component)
                                     : zero();
  }
  Operand& given(Parameter which) { return given_[static_cast<size_t>(which)]; }
  void give(Parameter which, Operand operand) { given(which) = operand; }
  // The components go to consecutive parameters.
  void give_all(Parameter first, TextureOperand which) {
    for (unsigned i = 0; i < length(which); ++i)
      given_[static_cast<size_t>(first) + i] = read(which, i);
  }

  bool has_zero_lod() const {
    const Inst lod = inst_.operand(texture_lod);
    const bool is_zero =
        lod.is_literal() && (lod.type().is_float() ? lod.as_double() == 0 : lod.bits() == 0);
    return is_zero && s_.has(isa::Feature::sample_lod_zero);
  }

  bool place_offset() {
    const Inst offset = inst_.operand(texture_offset);
    gen::SamplerHeader placed;
    for (unsigned i = 0; i < length(texture_offset); ++i) {
      const Inst step = offset.is(Op::vec) ? offset.operand(i) : offset;
      if (!step.is_constant() || step.as_signed() < -8 || step.as_signed() > 7) return false;
      placed.offset[i] = static_cast<int8_t>(step.as_signed());
    }
    header_ = placed;
    return true;
  }

  void begin(SamplerOp plain_op, SamplerOp comparing_op) {
    access_.operation = has(texture_compare) ? comparing_op : plain_op;
    give_all(Parameter::reference, texture_compare);
  }

  void sample(SamplerOp plain_op, SamplerOp comparing_op, bool with_lod) {
    begin(plain_op, comparing_op);
    if (with_lod) give_all(inst_.is(Op::tex_bias) ? Parameter::bias : Parameter::lod, texture_lod);
    give_all(Parameter::u, texture_coordinate);
    give_all(Parameter::min_lod, texture_min_lod);
  }

  void sample_with_gradients() {
    sample(SamplerOp::sample_d, SamplerOp::sample_d_c, false);
    give_all(Parameter::dudx, texture_ddx);
    give_all(Parameter::dudy, texture_ddy);
  }

  void gather(bool offset_fits_header) {
    if (!offset_fits_header || has(texture_compare) || detail_.gather_component != 0 ||
        texture_.texel_kind != NumberKind::floating)
      require(s_.target(), isa::Feature::gather_variants, "this form of textureGather",
              inst_.location());
    header_.gather_channel = detail_.gather_component;
    if (offset_fits_header) return sample(SamplerOp::gather4, SamplerOp::gather4_c, false);
    sample(SamplerOp::gather4_po, SamplerOp::gather4_po_c, false);
    give_all(Parameter::offset_u, texture_offset);
  }

  void fetch() {
    const bool omits_lod =
        !has(texture_lod) ? s_.has(isa::Feature::sample_lod_zero) : has_zero_lod();
    access_.operation = omits_lod ? SamplerOp::ld_lz : SamplerOp::ld;
    give_all(Parameter::u, texture_coordinate);
    if (!omits_lod) give(Parameter::lod, read(texture_lod));
  }

  // A compressed multisample surface first says which plane holds each sample.
  void fetch_sample() {
    give_all(Parameter::u, texture_coordinate);
    give(Parameter::lod, zero());
    access_.operation = SamplerOp::ld;
    if (s_.has(isa::Feature::compressed_multisampling)) {
      access_.operation = SamplerOp::ld_mcs;
      const bool is_wide = s_.has(isa::Feature::wide_multisample_fetch);
      OperandList planes = {s_.emit.per_lane(gen::Type::ud)};
      if (is_wide) planes.push_back(s_.emit.per_lane(gen::Type::ud));
      send(planes);
      access_.operation = is_wide ? SamplerOp::ld2dms_w : SamplerOp::ld2dms;
      give(Parameter::mcs_low, planes[0]);
      if (is_wide) give(Parameter::mcs_high, planes[1]);
    }
    give(Parameter::sample, read(texture_lod));
  }

  // Nothing if the message has no form of this width that takes all that is given.
  std::optional<OperandList> parameters_at(unsigned simd) {
    const gen::SamplerForm form =
        sampler_shape(s_.target(), access_.operation, simd, texture_.axes());
    if (form.parameters.empty()) return std::nullopt;
    const Operand lod = given(Parameter::lod);
    if (!lod.is_null() && !is_zero(lod) && std::ranges::count(form.parameters, Parameter::lod) == 0)
      return std::nullopt;

    // Where the coordinates come first and are always four, the sampler does not read those that
    // the surface lacks, so they need no value.
    const bool ignores_gaps =
        s_.has(isa::Encoding::sampler_widths) && !s_.has(isa::Encoding::sampler_coordinates_last);
    OperandList list;
    for (Parameter which : form.parameters) {
      const bool is_gap = given(which).is_null();
      list.push_back(is_gap && !(ignores_gaps && is_coordinate(which)) ? zero() : given(which));
    }
    while (list.size() > form.least && (list.back().is_null() || is_zero(list.back())))
      list.pop_back();
    return list;
  }

  // Some older messages have only one width.
  void choose_parameters(LaneSend& message) {
    const unsigned narrowest = s_.emit.narrowest();
    unsigned simd = s_.emit.width();
    std::optional<OperandList> list = parameters_at(simd);
    if (!list) list = parameters_at(simd = simd == narrowest ? 2 * narrowest : narrowest);
    message.parameters = list.value();
    if (inst_.is(Op::tex_grad) || list->size() > most_wide_parameters) simd = narrowest;
    message.widest = simd;
    message.is_padded = simd > s_.emit.width();
  }

  OperandList results() {
    const OperandList components = s_.values.define_components(inst_);
    return inst_.is(Op::tex_levels) ? OperandList{{}, {}, {}, components[0]} : components;
  }

  void send(const OperandList& components) {
    const bool is_gather = inst_.is(Op::tex_gather);
    const bool needs_own_header = header_.encode() != 0 || is_gather || inst_.is(Op::tex_samples) ||
                                  !table_offset_.is_null() || !sampler_handle_.is_null();
    const bool has_header = needs_own_header || !s_.has(isa::Encoding::sampler_widths);
    LaneSend message{.access = access_, .descriptor_offset = descriptor_offset_};
    choose_parameters(message);

    // Without a header only the last channels can be left out of the response. With one, any can.
    unsigned wanted = 0;
    for (unsigned i = 0; i < components.size(); ++i) wanted |= components[i].is_null() ? 0 : 1 << i;
    if (is_gather || !s_.has(isa::Feature::short_sampler_response)) wanted = 0xF;
    if (!has_header) wanted = (1 << std::bit_width(wanted)) - 1;
    const bool is_one_register = std::has_single_bit(wanted) &&
                                 std::min(message.widest, s_.emit.width()) == s_.emit.narrowest();
    if (is_one_register && s_.state.stage == gen::Stage::compute &&
        s_.has(isa::Erratum::compute_short_sample)) {
      wanted |= wanted == 1 ? 2 : 1;
    }
    for (unsigned i = 0; i < max_rows; ++i) {
      if ((wanted >> i & 1) != 0)
        message.results.push_back(i < components.size() ? components[i] : Operand());
    }
    header_.disabled_channels = ~wanted & 0xF;
    if (has_header) message.header = (needs_own_header ? make_header() : s_.payload.header()).reg;
    header_ = {};
    s_.emit.send_lanes(message);
  }

  // Of the texels only one channel is returned, where the message allows that.
  void ask_residency() {
    const unsigned channels = inst_.is(Op::tex_gather) ? max_rows : 1;
    access_.residency = header_.returns_residency = true;
    header_.disabled_channels = 0xF << channels & 0xF;
    LaneSend message{.header = make_header().reg};
    choose_parameters(message);
    Emitter& emit = s_.emit;
    const unsigned count = std::min(message.widest, emit.width());
    const unsigned registers = channels * count / emit.narrowest();
    const Operand lanes = number_lanes(s_), bits = emit.per_lane(gen::Type::ud);
    for (unsigned first = 0; first < emit.simd(); first += count) {
      const Operand response = emit.block(registers + 1);
      Send piece{access_,           Lanes{first, count}, 1, {message.header}, {response.reg},
                 MemoryOrder::none, descriptor_offset_};
      for (const Operand& parameter : message.parameters)
        piece.payload.push_back(emit.parameter(parameter, *piece.lanes, piece.payload.size()));
      emit.send(piece);
      const Operand mask = response.plus_bytes(registers * emit.register_bytes()).element(0);
      emit.alu_for(*piece.lanes, Opcode::shr, bits,
                   first == 0 ? mask : compute(Opcode::shl, mask, gen::imm_ud(first)), lanes);
    }
    emit.alu(Opcode::and_, s_.values.define(inst_), bits.as(gen::Type::d), gen::imm_d(1));
  }

  Operand make_header() {
    const uint32_t control = header_.encode();
    const auto make = [&] {
      const Operand header = s_.emit.block(1);
      const unsigned dword = gen::SamplerHeader::state_pointer_dword;
      // The sampler ignores the other dwords, so they may as well hold the pointer too.
      if (handle_shift_ != 0) {
        s_.emit.fill(Opcode::shl, header, sampler_handle_, gen::imm_ud(handle_shift_));
      } else if (!sampler_handle_.is_null()) {
        s_.emit.fill(Opcode::mov, header, sampler_handle_);
      } else if (s_.has(isa::Encoding::sampler_header_flags)) {
        s_.emit.fill(Opcode::and_, header, s_.payload.header().element(dword),
                     gen::imm_ud(gen::SamplerHeader::state_pointer_mask));
      } else {
        s_.emit.fill(Opcode::mov, header, s_.payload.header());
      }
      s_.emit.mov(header.element(gen::SamplerHeader::control_dword), gen::imm_ud(control));
      if (!table_offset_.is_null())
        s_.emit.alu(Opcode::add, header.element(dword), header.element(dword), table_offset_);
      return header;
    };
    if (table_offset_.reg != Reg::none || !sampler_handle_.is_null()) return make();
    return s_.values.memo(
        {MemoKey::Kind::sampler_header, control, static_cast<uint32_t>(table_offset_.hw.value)},
        make);
  }

  Selection& s_;
  Inst inst_;
  const Resource& texture_;
  TextureDetail detail_;
  Operand descriptor_offset_;
  Operand table_offset_;       // In bytes, for samplers past the first sixteen.
  Operand sampler_handle_;     // Where the state of a bindless sampler is, in place of the table.
  unsigned handle_shift_ = 0;  // If that is an index into the heap, and not yet an offset.
  SamplerAccess access_;
  gen::SamplerHeader header_;
  std::array<Operand, static_cast<size_t>(Parameter::unused) + 1> given_;
};

}  // namespace

void select_texture(Selection& s, Inst inst) { TextureSelector(s, inst).run(); }

}  // namespace genslc::backend

// The sampler's descriptors, and the order of each message's parameters.
#include <algorithm>
#include <array>

#include "isa/gen/messages/descriptor.h"

namespace genslc::gen {

using namespace descriptor;

namespace {

namespace sampler_bits {
constexpr Bits index{11, 8}, half_parameters{29, 29}, half_results{30, 30};
constexpr Bits offsets[3] = {{11, 8}, {7, 4}, {3, 0}}, disabled{15, 12}, gather{17, 16},
               residency{23, 23};

constexpr Bits op(const isa::Target& target) {
  return {target.has(Encoding::five_bit_sampler_op) ? 16u : 15u, 12};
}
constexpr Bits simd(const isa::Target& target) {
  return {op(target).high + 2, op(target).high + 1};
}
}  // namespace sampler_bits

using enum SamplerParameter;
using Op = SamplerOp;

struct Order {
  constexpr Order(Op operation, std::initializer_list<SamplerParameter> list)
      : op(operation), size(list.size()) {
    std::ranges::copy(list, parameters.begin());
  }
  std::span<const SamplerParameter> all() const { return {parameters.data(), size}; }

  Op op;
  uint8_t size;
  std::array<SamplerParameter, 12> parameters = {};
};

constexpr Order coordinates_last[] = {
    {Op::sample, {u, v, r, ai, min_lod}},
    {Op::sample_b, {bias, u, v, r, ai, min_lod}},
    {Op::sample_l, {lod, u, v, r, ai}},
    {Op::sample_c, {reference, u, v, r, ai, min_lod}},
    {Op::sample_d, {u, dudx, dudy, v, dvdx, dvdy, r, drdx, drdy, ai, min_lod}},
    {Op::sample_b_c, {reference, bias, u, v, r, ai}},
    {Op::sample_l_c, {reference, lod, u, v, r, ai}},
    {Op::ld, {u, lod, v, r}},
    {Op::gather4, {u, v, r, ai}},
    {Op::lod, {u, v, r, ai}},
    {Op::resinfo, {lod}},
    {Op::sampleinfo, {unused}},
    {Op::gather4_c, {reference, u, v, r, ai}},
    {Op::gather4_po, {u, v, offset_u, offset_v, r}},
    {Op::gather4_po_c, {reference, u, v, offset_u, offset_v, r}},
    {Op::sample_d_c, {reference, u, dudx, dudy, v, dvdx, dvdy, r, drdx, drdy, ai}},
    {Op::sample_lz, {u, v, r, ai}},
    {Op::sample_c_lz, {reference, u, v, r, ai}},
    {Op::ld_lz, {u, v, r}},
    {Op::ld2dms_w, {sample, mcs_low, mcs_high, u, v, r, lod}},
    {Op::ld_mcs, {u, v, r, lod}},
    {Op::ld2dms, {sample, mcs_low, u, v, r, lod}}};
constexpr Order fetch_with_lod_after_v = {Op::ld, {u, v, lod, r}};

// SIMD4x2 keeps this order on later targets too.
constexpr Order coordinates_first[] = {
    {Op::sample, {u, v, r, ai}},
    {Op::sample_b, {u, v, r, ai, bias}},
    {Op::sample_l, {u, v, r, ai, lod}},
    {Op::sample_c, {u, v, r, ai, reference}},
    {Op::sample_d, {u, v, r, ai, dudx, dudy, dvdx, dvdy, drdx, drdy}},
    {Op::sample_b_c, {u, v, r, ai, reference, bias}},
    {Op::sample_l_c, {u, v, r, ai, reference, lod}},
    {Op::ld, {u, v, r, lod, sample}},
    {Op::gather4, {u, v, r, ai}},
    {Op::lod, {u, v, r, ai}},
    {Op::resinfo, {lod}},
    {Op::sampleinfo, {unused}},
    {Op::gather4_c, {u, v, r, ai, reference}},
    {Op::gather4_po, {u, v, r, ai, offset_u, offset_v}},
    {Op::gather4_po_c, {u, v, r, reference, offset_u, offset_v}},
    {Op::sample_d_c, {u, v, r, ai, dudx, dudy, dvdx, dvdy, drdx, drdy, reference}},
    {Op::ld_mcs, {u, v, r, lod}},
    {Op::ld2dms, {u, v, r, lod, sample, mcs_low}}};

// GM45's messages, which the sampler tells apart by a small code and their lengths.
struct FixedForm {
  uint8_t code, simd, least;
  Order order;
};
constexpr FixedForm fixed_forms[] = {
    {0, 16, 1, {Op::sample, {u, v, r}}},
    {0, 8, 3, {Op::sample, {u, v, r}}},
    {0, 16, 4, {Op::sample_b, {u, v, r, bias}}},
    {0, 8, 5, {Op::sample_b_c, {u, v, r, bias, reference}}},
    {1, 16, 4, {Op::sample_l, {u, v, r, lod}}},
    {1, 4, 4, {Op::sample_l, {u, v, r, lod}}},
    {1, 8, 5, {Op::sample_l_c, {u, v, r, lod, reference}}},
    {1, 4, 5, {Op::sample_l_c, {u, v, r, lod, reference}}},
    {2, 16, 4, {Op::sample_c, {u, v, r, reference}}},
    {2, 8, 9, {Op::sample_d, {u, v, r, dudx, dvdx, drdx, dudy, dvdy, drdy}}},
    {2, 8, 6, {Op::sample_d, {u, v, dudx, dvdx, dudy, dvdy}}},
    {2, 4, 11, {Op::sample_d, {u, v, r, unused, dudx, dvdx, drdx, unused, dudy, dvdy, drdy}}},
    {2, 16, 1, {Op::resinfo, {lod}}},
    {2, 4, 4, {Op::resinfo, {unused, unused, unused, lod}}},
    {3, 16, 1, {Op::ld, {u, v, r, lod}}},
    {3, 8, 3, {Op::ld, {u, v, r}}},
    {3, 4, 4, {Op::ld, {u, v, r, lod}}}};

unsigned registers_for(const isa::Target& target, unsigned parameters, unsigned simd) {
  return simd == 4 ? (parameters + 3) / 4 : parameters * target.registers.registers_per_value(simd);
}

const FixedForm* fixed_form_of(const SamplerMessage& message) {
  const FixedForm* found = nullptr;
  for (const FixedForm& form : fixed_forms) {
    if (form.order.op == message.op && form.simd == message.simd &&
        (!found || form.order.size == message.parameters))
      found = &form;
  }
  return found;
}

bool is_offered(const isa::Target& target, Op op, unsigned simd) {
  if (simd == 4 && !target.has(Feature::simd4x2_messages)) return false;
  switch (op) {
    case Op::sample:
    case Op::sample_b:
    case Op::sample_c:
    case Op::sample_b_c:
    case Op::lod: return simd != 4;
    case Op::gather4:
    case Op::sampleinfo: return target.has(Feature::gather);
    case Op::gather4_c:
    case Op::gather4_po:
    case Op::gather4_po_c: return target.has(Feature::gather_variants);
    case Op::sample_d_c: return target.has(Feature::shadow_gradients);
    case Op::sample_lz:
    case Op::sample_c_lz:
    case Op::ld_lz: return target.has(Feature::sample_lod_zero);
    case Op::ld2dms_w: return target.has(Feature::wide_multisample_fetch);
    case Op::ld_mcs:
    case Op::ld2dms: return target.has(Feature::compressed_multisampling);
    default: return true;
  }
}

// Fills in the operation and the width.
bool identify_by_length(const isa::Target& target, const Message& message, SamplerMessage& out) {
  const unsigned length = registers_after(message, 1);
  for (const auto& [code, simd, least, order] : fixed_forms) {
    const bool responds = simd == 16 ? length % 2 == 0 && message.response_length() % 2 == 0
                                     : message.response_length() == (simd == 8 ? 4 : 1);
    if (code != sampler_bits::op(target).of(message.descriptor) || !responds ||
        length < registers_for(target, least, simd) ||
        length > registers_for(target, order.size, simd))
      continue;
    out.op = order.op;
    out.simd = simd;
    return true;
  }
  return false;
}

}  // namespace

SamplerForm sampler_form(const isa::Target& target, const SamplerMessage& message) {
  if (!target.has(Encoding::sampler_widths)) {
    const FixedForm* form = fixed_form_of(message);
    return form ? SamplerForm{form->order.all(), form->least} : SamplerForm{};
  }
  if (!is_offered(target, message.op, message.simd)) return {};
  if (message.op == Op::ld && target.has(Encoding::fetch_lod_after_v))
    return {fetch_with_lod_after_v.all()};
  std::span<const Order> orders = coordinates_first;
  if (message.simd != 4 && target.has(Encoding::sampler_coordinates_last))
    orders = coordinates_last;
  const auto found = std::ranges::find(orders, message.op, &Order::op);
  if (found == orders.end()) return {};
  return {found->all(), message.op == Op::sampleinfo ? 0u : 1u};
}

Message SamplerMessage::encode(const isa::Target& target) const {
  uint32_t control = surface_bits(surface) | sampler_bits::index(sampler) |
                     sampler_bits::half_results(half_results);
  if (target.has(Encoding::sampler_widths))
    control |= sampler_bits::op(target)(op) | sampler_bits::simd(target)(simd / 8);
  else if (const FixedForm* form = fixed_form_of(*this))
    control |= sampler_bits::op(target)(form->code);
  else
    return {};
  return make(Unit::sampler, control, header, header + registers_for(target, parameters, simd),
              (half_results ? results : registers_for(target, results, simd)) + residency);
}

DecodedMessage descriptor::decode_sampler(const isa::Target& target, const Message& message) {
  using namespace sampler_bits;
  constexpr uint32_t known_ops = 0b0111'0111'0001'0111'0000'1111'1111'1111;
  const uint32_t word = message.descriptor;
  SamplerMessage result{.op = Op(op(target).of(word)),
                        .simd = static_cast<uint8_t>(4 << simd(target).of(word)),
                        .surface = surface_bits.byte_of(word),
                        .sampler = index.byte_of(word),
                        .header = message.has_header(),
                        .half_results = half_results.set_in(word)};
  if (!target.has(Encoding::sampler_widths) && !identify_by_length(target, message, result))
    return UnknownMessage{};
  if (result.simd > 16 || (result.simd == 4 && !target.has(Feature::simd4x2_messages)) ||
      half_parameters.set_in(word) || !(known_ops >> static_cast<unsigned>(result.op) & 1))
    return UnknownMessage{};
  const auto values_in = [&](unsigned registers) {
    return result.simd == 4 ? registers * 4
                            : registers / target.registers.registers_per_value(result.simd);
  };
  result.parameters = values_in(registers_after(message, result.header));
  result.residency =
      result.header && !result.half_results && target.has(Feature::sparse_residency) &&
      (result.simd == 16 ? message.response_length() % 2 != 0 : message.response_length() == 5);
  result.results = result.half_results ? message.response_length()
                                       : values_in(message.response_length() - result.residency);
  return result;
}

uint32_t SamplerHeader::encode() const {
  using namespace sampler_bits;
  return offsets[0](offset[0]) | offsets[1](offset[1]) | offsets[2](offset[2]) |
         disabled(disabled_channels) | gather(gather_channel) | residency(returns_residency);
}

SamplerHeader SamplerHeader::decode(uint32_t control) {
  using namespace sampler_bits;
  return {
      {offsets[0].signed_of(control), offsets[1].signed_of(control), offsets[2].signed_of(control)},
      disabled.byte_of(control),
      gather.byte_of(control),
      residency.set_in(control)};
}

}  // namespace genslc::gen

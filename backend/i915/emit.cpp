#include "backend/i915/emit.h"

#include <algorithm>

namespace genslc::backend::i915 {
namespace {

using channels::Lane;
using hw::File;
using hw::Opcode;
using Kind = Operand::Kind;

// An opcode, and for each of its sources the index of the lane's operand that it reads.
struct OpcodeChoice {
  Opcode opcode;
  std::array<unsigned, 3> operands = {0, 1, 2};
};

OpcodeChoice simplest_multiply_add(const Pack& pack) {
  const auto all_are = [&](unsigned source, Operand literal) {
    return std::ranges::all_of(pack.lanes,
                               [&](const Lane& lane) { return lane[source] == literal; });
  };
  const bool adds = !all_are(2, zero);
  if (all_are(1, one)) return {adds ? Opcode::add : Opcode::mov, {0, 2}};
  if (all_are(0, one)) return {adds ? Opcode::add : Opcode::mov, {1, 2}};
  return {adds ? Opcode::mad : Opcode::mul};
}

OpcodeChoice choose_opcode(const Pack& pack, const Node& leader) {
  if (pack.form == Form::multiply_add) return simplest_multiply_add(pack);
  if (pack.form != Form::dot) return {static_cast<Opcode>(leader.opcode)};
  return {std::array{Opcode::dp2add, Opcode::dp3, Opcode::dp4}[pack.lanes.size() - 2]};
}

class Emitter {
 public:
  Emitter(const Graph& graph, const Layout& layout) : graph_(graph), layout_(layout) {}

  hw::Instruction texture(const Pack& pack) const {
    const Node& node = graph_.nodes[pack.leader];
    const Operand x = node.operands[0];
    const hw::Register coordinate =
        x.is_node() ? layout_.nodes[x.index].reg
                    : hw::Register{File::input, layout_.inputs.find_coordinate(node).value()};
    return {.opcode = static_cast<Opcode>(node.opcode),
            .destination = layout_.nodes[pack.leader].reg,
            .sources = {{{coordinate}}},
            .sampler = static_cast<uint8_t>(node.sampler)};
  }

  hw::Instruction arithmetic(const Pack& pack) const {
    const Node& leader = graph_.nodes[pack.leader];
    const OpcodeChoice choice = choose_opcode(pack, leader);
    hw::Instruction instruction{choice.opcode, layout_.nodes[pack.leader].reg, 0, leader.saturate};
    for (const NodeId result : pack.results) instruction.mask |= layout_.nodes[result].channels;
    for (unsigned i = 0; i < info(choice.opcode).source_count; ++i)
      instruction.sources[i] = source(pack, choice.operands[i]);
    return instruction;
  }

 private:
  // The channels of a source that a lane fills.
  uint8_t channels_of(const Pack& pack, unsigned operand, size_t lane) const {
    if (pack.form == Form::scalar) return hw::all_channels;
    if (pack.form != Form::dot) return layout_.nodes[pack.results[lane]].channels;
    return operand < 2 ? 1U << lane : lane == 0 ? hw::all_channels : 0;
  }

  hw::Source source(const Pack& pack, unsigned operand) const {
    hw::Source source{register_of(pack, operand)};
    for (size_t lane = 0; lane < pack.lanes.size(); ++lane) {
      const Operand read = pack.lanes[lane][operand];
      const uint8_t filled = channels_of(pack, operand, lane);
      if (read.negated) source.negated |= filled;
      for (unsigned c = 0; c < 4; ++c) {
        if ((filled >> c & 1) != 0) source.selects[c] = select_of(read, source.reg);
      }
    }
    return source;
  }

  hw::Register register_of(const Pack& pack, unsigned operand) const {
    uint32_t inputs = ~0U;
    for (const Lane& lane : pack.lanes) {
      const Operand read = lane[operand];
      if (read.is_node()) return layout_.nodes[read.index].reg;
      if (read.is(Kind::constant)) return {File::constant, layout_.constants.register_for(pack)};
      if (read.is(Kind::input)) inputs &= graph_.inputs[read.index].registers;
    }
    if (inputs == ~0U) return {};
    return {File::input, static_cast<uint8_t>(std::countr_zero(inputs))};
  }

  hw::Select select_of(Operand read, hw::Register reg) const {
    const auto position_in = [&](const auto& channels) {
      return static_cast<hw::Select>(std::ranges::find(channels, read.index) - channels.begin());
    };
    switch (read.kind) {
      case Kind::zero: return hw::Select::zero;
      case Kind::one: return hw::Select::one;
      case Kind::input: return position_in(layout_.inputs.registers[reg.number]);
      case Kind::constant: return position_in(layout_.constants.registers()[reg.number]);
      default: return static_cast<hw::Select>(std::countr_zero(layout_.nodes[read.index].channels));
    }
  }

  const Graph& graph_;
  const Layout& layout_;
};

hw::Program declarations(const InputLayout& inputs, std::span<const hw::SamplerKind> samplers) {
  hw::Program program;
  for (uint8_t number = 0; const InputLayout::Channels& channels : inputs.registers) {
    uint8_t mask = hw::all_channels;
    for (unsigned c = 3; channels[c] == InputLayout::vacant; --c) mask >>= 1;
    program.push_back({Opcode::dcl, {File::input, number++}, mask});
  }
  for (uint8_t number = 0; const hw::SamplerKind kind : samplers) {
    program.push_back(
        {.opcode = Opcode::dcl, .destination = {File::sampler, number++}, .sampler_kind = kind});
  }
  return program;
}

}  // namespace

hw::Program emit(const Graph& graph, std::span<const Step> steps, const Layout& layout,
                 std::span<const hw::SamplerKind> samplers) {
  const Emitter emitter(graph, layout);
  hw::Program program = declarations(layout.inputs, samplers);
  for (const auto [pack, phase] : steps)
    program.push_back(pack->form == Form::texture ? emitter.texture(*pack)
                                                  : emitter.arithmetic(*pack));
  // The hardware does not accept an empty program.
  if (steps.empty()) {
    constexpr hw::Select black = hw::Select::zero;
    program.push_back({.opcode = Opcode::mov,
                       .destination = {File::color},
                       .sources = {{{.selects = {black, black, black, black}}}}});
  }
  return program;
}

}  // namespace genslc::backend::i915

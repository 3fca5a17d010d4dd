#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

#include "backend/i915/text.h"
#include "isa/i915/disassembler.h"

namespace genslc::backend::i915 {
namespace {

using Words = std::vector<std::string>;

std::string channel_letters(unsigned mask) {
  std::string text;
  for (unsigned channel = 0; channel < 4; ++channel) {
    if ((mask >> channel & 1) != 0) text += "xyzw"[channel];
  }
  return text;
}

const hw::OpcodeInfo& info_of(const Node& node) { return info(hw::Opcode{node.opcode}); }

std::string opcode_name(const Node& node) {
  std::string name(info_of(node).name);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

class Printer {
 public:
  // The four nodes of a texture instruction share one name.
  explicit Printer(const Graph& graph) : graph_(graph) {
    for (unsigned count = 0; const Node& node : graph.nodes)
      numbers_.push_back(node.form == Form::texel ? count - 1 : count++);
  }

  std::string name(NodeId id) const { return fmt::format("%{}", numbers_[id]); }

  std::string value(NodeId id) const {
    const Node& node = graph_.nodes[id];
    return node.is_alu() ? name(id) : name(id) + "." + channel_letters(node.channels);
  }

  std::string node_line(NodeId id) {
    const Node& node = graph_.nodes[id];
    return fmt::format("{} = {}\n", name(id), node.is_alu() ? arithmetic(node) : texture(node));
  }

  std::string pack_line(const Pack& pack) const {
    if (pack.form == Form::texture) return fmt::format("pack {}\n", name(pack.leader));
    const Node& leader = graph_.nodes[pack.leader];
    Words results;
    for (const NodeId id : pack.results) results.push_back(name(id));
    Words lanes;
    for (const channels::Lane& lane : pack.lanes)
      lanes.push_back(operands(std::span(lane).first(info_of(leader).source_count)));
    return fmt::format("pack {} = {}{} {}\n", fmt::join(results, " "),
                       pack.form == Form::dot ? "dot" : opcode_name(leader),
                       leader.saturate ? ".sat" : "", fmt::join(lanes, " | "));
  }

 private:
  std::string operand(Operand read) const {
    const std::string sign = read.negated ? "-" : "";
    switch (read.kind) {
      case Operand::Kind::zero: return "0";
      case Operand::Kind::one: return sign + "1";
      case Operand::Kind::input: return fmt::format("{}i{}", sign, read.index);
      case Operand::Kind::constant: return fmt::format("{}c{}", sign, read.index);
      default: return sign + value(read.index);
    }
  }

  std::string operands(std::span<const Operand> list) const {
    Words words;
    for (const Operand read : list) words.push_back(operand(read));
    return fmt::format("{}", fmt::join(words, ", "));
  }

  std::string home(const Node& node) {
    if (node.home == channels::no_home) return "";
    const std::string letters = channel_letters(node.channels);
    if (node.home == color_home) return " -> color." + letters;
    if (node.home == depth_home) return " -> depth." + letters;
    return fmt::format(" -> h{}.{}", homes_.emplace(node.home, homes_.size()).first->second,
                       letters);
  }

  std::string arithmetic(const Node& node) {
    const auto [a, b, c, unused] = node.operands;
    const auto line = [&](std::string_view mnemonic, std::span<const Operand> list) {
      return fmt::format("{}{} {}{}", mnemonic, node.saturate ? ".sat" : "", operands(list),
                         home(node));
    };
    if (node.is_move()) return line("mov", std::array{a});
    if (node.is_sum()) return line("add", std::array{a, c});
    if (node.is_product()) return line("mul", std::array{a, b});
    return line(opcode_name(node), std::span(node.operands).first(info_of(node).source_count));
  }

  std::string texture(const Node& node) const {
    Words words;
    if (node.opcode != code_of(hw::Opcode::texkill))
      words.push_back(fmt::format("s{}", node.sampler));
    for (unsigned i = 0; node.coordinate_channels >> i != 0; ++i)
      words.push_back((node.coordinate_channels >> i & 1) != 0 ? operand(node.operands[i]) : "_");
    return fmt::format("{} {}", opcode_name(node), fmt::join(words, ", "));
  }

  const Graph& graph_;
  std::vector<unsigned> numbers_;
  std::map<uint32_t, size_t> homes_;
};

// An input needs no line if it is where the parser puts it by default.
std::string input_line(uint32_t index, const channels::Input& input) {
  if (input.vector == index / 4 && input.registers == 1U << index / 4 % 32) return "";
  std::string text =
      fmt::format("input i{} {}", index,
                  input.vector == system_vector ? "system" : fmt::format("v{}", input.vector));
  for (uint32_t left = input.registers; left != 0; left &= left - 1)
    text += fmt::format(" T{}", std::countr_zero(left));
  return text + '\n';
}

}  // namespace

std::string print_graph(const Graph& graph) {
  std::string text;
  for (uint32_t i = 0; i < graph.inputs.size(); ++i) text += input_line(i, graph.inputs[i]);
  Printer printer(graph);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].form != Form::texel) text += printer.node_line(id);
  }
  return text;
}

std::string print_packs(const Graph& graph, std::span<const Pack> packs) {
  const Printer printer(graph);
  std::string text;
  for (const Pack& pack : packs) text += printer.pack_line(pack);
  return text;
}

std::string print_schedule(const Graph& graph, std::span<const Step> steps) {
  const Printer printer(graph);
  std::string text;
  for (const Step& step : steps) {
    if (text.empty() || step.phase != (&step - 1)->phase)
      text += fmt::format("phase {}\n", step.phase);
    text += printer.pack_line(*step.pack);
  }
  return text;
}

std::string print_bundles(const Graph& graph, const channels::Bundles& bundles) {
  const Printer printer(graph);
  std::map<NodeId, size_t> positions;
  std::vector<Words> members;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (!graph.nodes[id].is_alu()) continue;
    const auto [position, is_new] = positions.emplace(bundles.find(id), members.size());
    if (is_new) members.emplace_back();
    members[position->second].push_back(printer.name(id));
  }
  std::string text;
  for (const Words& bundle : members) {
    if (bundle.size() > 1) text += fmt::format("bundle {}\n", fmt::join(bundle, " "));
  }
  return text;
}

std::string print_places(const Graph& graph, std::span<const Place> places) {
  const Printer printer(graph);
  std::string text;
  for (NodeId id = 0; id < places.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (places[id].channels == 0 || node.form == Form::texel) continue;
    text += fmt::format("place {} {}.{}\n", printer.name(id), to_string(places[id].reg),
                        channel_letters(node.is_alu() ? places[id].channels : hw::all_channels));
  }
  return text;
}

std::string print_constants(std::span<const Constant> constants) {
  std::string text;
  for (size_t i = 0; const auto& [value, component, number] : constants) {
    text += value == ir::Value::none
                ? fmt::format("# c{} = {}\n", i++, number)
                : fmt::format("# c{} = component {} of a uniform value\n", i++, component);
  }
  return text;
}

}  // namespace genslc::backend::i915

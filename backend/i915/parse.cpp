#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "backend/i915/text.h"

namespace genslc::backend::i915 {
namespace {

using hw::Opcode;

// The words of one line. Spaces and commas separate them, and `#` starts a comment.
class Line {
 public:
  Line(std::string_view text, unsigned number)
      : rest_(text.substr(0, text.find('#'))), number_(number) {}

  std::string_view peek() const {
    const std::string_view from =
        rest_.substr(std::min(rest_.find_first_not_of(" ,"), rest_.size()));
    return from.substr(0, from.find_first_of(" ,"));
  }
  bool is_done() const { return peek().empty(); }
  std::string_view take() {
    const std::string_view word = peek();
    require(!word.empty(), "the line ends too soon");
    rest_.remove_prefix(word.end() - rest_.begin());
    return word;
  }
  bool accept(std::string_view word) { return peek() == word && !take().empty(); }

  void require(bool holds, std::string_view problem) const {
    if (!holds) throw ir::Error::invalid(fmt::format("line {}: {}", number_, problem));
  }

  // The number in a word such as "T3".
  uint32_t number(std::string_view word, std::string_view prefix, uint32_t limit) const {
    uint32_t value = limit;
    const bool is_whole =
        word.starts_with(prefix) &&
        std::from_chars(word.data() + prefix.size(), word.data() + word.size(), value).ptr ==
            word.data() + word.size();
    require(is_whole && value < limit,
            fmt::format("'{}' is not {}N with N below {}", word, prefix, limit));
    return value;
  }

  uint8_t channel_mask(std::string_view letters) const {
    uint8_t mask = 0;
    for (const char letter : letters) {
      const size_t channel = std::string_view("xyzw").find(letter);
      require(channel < 4, fmt::format("'{}' is not a channel", letter));
      mask |= 1U << channel;
    }
    require(mask != 0, "expected a dot and channels");
    return mask;
  }

 private:
  std::string_view rest_;
  unsigned number_;
};

// A word such as "mad.sat" or "R0.xy", before and after its dot.
std::pair<std::string_view, std::string_view> split_at_dot(std::string_view word) {
  const size_t dot = word.find('.');
  return {word.substr(0, dot), dot == std::string_view::npos ? "" : word.substr(dot + 1)};
}

std::optional<Opcode> find_opcode(std::string_view name) {
  const auto* found = std::ranges::find_if(hw::opcode_table, [&](const hw::OpcodeInfo& row) {
    return std::ranges::equal(row.name, name, {}, [](char c) { return std::tolower(c); });
  });
  if (found == std::end(hw::opcode_table)) return std::nullopt;
  return static_cast<Opcode>(found - hw::opcode_table);
}

constexpr uint32_t most_values = 1 << 16;

class Parser {
 public:
  Parser() { graph().is_closed = {true, true}; }

  void parse_line(Line line) {
    if (line.is_done()) return;
    if (line.accept("input")) {
      parse_input(line);
    } else if (line.accept("phase")) {
      phase_ = line.number(line.take(), "", most_values);
    } else if (line.accept("pack")) {
      parse_pack(line);
    } else if (line.accept("bundle")) {
      parse_bundle(line);
    } else if (line.accept("place")) {
      parse_place(line);
    } else {
      parse_node(line);
    }
    line.require(line.is_done(), fmt::format("unexpected '{}'", line.peek()));
  }

  Listing finish() {
    finish_graph();
    for (const auto& [pack, phase] : scheduled_)
      listing_.steps.push_back({&listing_.packs[pack], phase});
    return std::move(listing_);
  }

 private:
  Graph& graph() { return listing_.graph; }

  void finish_graph() {
    if (!std::exchange(is_graph_finished_, true)) listing_.bundles = channels::Bundles(graph());
  }

  // By default, each four inputs are one varying, in a T register of their own.
  uint32_t input(const Line& line, std::string_view word) {
    const uint32_t index = line.number(word, "i", most_values);
    for (uint32_t next = graph().inputs.size(); next <= index; ++next)
      graph().inputs.push_back({next / 4, 1U << next / 4 % 32});
    return index;
  }

  void parse_input(Line& line) {
    const uint32_t index = input(line, line.take());
    channels::Input& declared = graph().inputs[index];
    declared = {line.accept("system") ? system_vector : line.number(line.take(), "v", most_values)};
    while (!line.is_done()) declared.registers |= 1U << line.number(line.take(), "T", 32);
  }

  NodeId node(const Line& line, std::string_view name) const {
    const auto found = names_.find(name);
    line.require(found != names_.end(), fmt::format("'{}' is not defined", name));
    return found->second;
  }

  Operand operand(Line& line) {
    std::string_view word = line.take();
    const bool negated = word.starts_with('-');
    word.remove_prefix(negated ? 1 : 0);
    if (word == "0" || word == "1") return (word == "0" ? zero : one).negated_if(negated);
    if (word.starts_with('i')) return {Operand::Kind::input, input(line, word), negated};
    if (word.starts_with('c'))
      return {Operand::Kind::constant, line.number(word, "c", most_values), negated};
    const auto [name, letter] = split_at_dot(word);
    NodeId id = node(line, name);
    line.require(letter.size() == (graph().nodes[id].is_alu() ? 0 : 1),
                 "a texel, and nothing else, is read by one channel");
    if (!letter.empty()) id += std::countr_zero(line.channel_mask(letter));
    return {Operand::Kind::node, id, negated};
  }

  static bool saturates(const Line& line, std::string_view suffix) {
    line.require(suffix.empty() || suffix == "sat", fmt::format("unknown suffix '{}'", suffix));
    return !suffix.empty();
  }

  void parse_node(Line& line) {
    line.require(!is_graph_finished_, "the nodes must come before packs, bundles and places");
    const std::string_view name = line.take();
    line.require(name.starts_with('%') && line.accept("="), "expected '%name ='");
    const auto [mnemonic, suffix] = split_at_dot(line.take());
    const std::optional<Opcode> opcode = find_opcode(mnemonic);
    line.require(opcode && info(*opcode).source_count != 0,
                 fmt::format("unknown opcode '{}'", mnemonic));
    const NodeId id = is_texture(*opcode)
                          ? add_texture(graph(), texture(line, *opcode))
                          : graph().add(arithmetic(line, *opcode, saturates(line, suffix)));
    line.require(names_.emplace(name, id).second, fmt::format("'{}' is defined twice", name));
  }

  Node texture(Line& line, Opcode opcode) {
    Node read{Form::texture, code_of(opcode)};
    if (opcode != Opcode::texkill) read.sampler = line.number(line.take(), "s", most_values);
    for (unsigned i = 0; i < 4 && !line.is_done(); ++i) {
      if (line.accept("_")) continue;
      read.operands[i] = operand(line);
      read.coordinate_channels |= 1U << i;
    }
    line.require((read.coordinate_channels & 1) != 0, "the coordinate has no x");
    return read;
  }

  Node arithmetic(Line& line, Opcode opcode, bool saturate) {
    Node result{form_of(opcode), code_of(opcode), {}, saturate};
    for (unsigned i = 0; i < info(opcode).source_count; ++i) result.operands[i] = operand(line);
    if (opcode == Opcode::mov || opcode == Opcode::add || opcode == Opcode::mul) {
      result.form = Form::multiply_add;
      result.opcode = code_of(Opcode::mad);
      if (opcode != Opcode::mul) result.operands = {result.operands[0], one, result.operands[1]};
    }
    if (!line.accept("->")) return result;
    const auto [home, letters] = split_at_dot(line.take());
    if (!homes_.contains(home)) homes_[home] = graph().add_home(false);
    result.home = homes_[home];
    result.channels = line.channel_mask(letters);
    return result;
  }

  void parse_pack(Line& line) {
    finish_graph();
    if (phase_) scheduled_.emplace_back(listing_.packs.size(), *phase_);
    const NodeId first = node(line, line.take());
    const Node& read = graph().nodes[first];
    if (read.is_alu()) return listing_.packs.push_back(arithmetic_pack(line, first));
    const auto [x, y, z, w] = read.operands;
    listing_.packs.push_back(
        {Form::texture, first, {first, first + 1, first + 2, first + 3}, {{x}, {y}, {z}, {w}}});
  }

  Pack arithmetic_pack(Line& line, NodeId first) {
    Pack pack{.results = {first}};
    while (!line.accept("=")) {
      line.require(pack.results.size() < 4, "a pack has at most four results");
      pack.results.push_back(node(line, line.take()));
    }
    const auto [mnemonic, suffix] = split_at_dot(line.take());
    const bool is_dot = mnemonic == "dot";
    const std::optional<Opcode> opcode = is_dot ? Opcode::mad : find_opcode(mnemonic);
    const bool saturate = saturates(line, suffix);
    const auto leader = std::ranges::find_if(pack.results, [&](NodeId id) {
      return Opcode{graph().nodes[id].opcode} == opcode && graph().nodes[id].saturate == saturate;
    });
    line.require(leader != pack.results.end(), "none of the results has this operation");
    pack.leader = *leader;
    const Node& operation = graph().nodes[pack.leader];
    pack.form = is_dot ? Form::dot : operation.form;
    do {
      line.require(pack.lanes.size() < 4, "a pack has at most four lanes");
      channels::Lane& lane = pack.lanes.emplace_back();
      for (unsigned i = 0; i < info(Opcode{operation.opcode}).source_count; ++i)
        lane[i] = operand(line);
    } while (line.accept("|"));
    line.require(is_dot ? pack.results.size() == 1 && pack.lanes.size() > 1
                        : pack.lanes.size() == pack.results.size(),
                 "the lanes do not match the results");
    return pack;
  }

  void parse_bundle(Line& line) {
    finish_graph();
    const NodeId first = node(line, line.take());
    while (!line.is_done())
      line.require(listing_.bundles.join(first, node(line, line.take())),
                   "these cannot share a register");
  }

  void parse_place(Line& line) {
    finish_graph();
    listing_.places.resize(graph().nodes.size());
    const NodeId id = node(line, line.take());
    const auto [name, letters] = split_at_dot(line.take());
    hw::Register reg{name == "oC" ? hw::File::color : hw::File::depth};
    if (name != "oC" && name != "oD") {
      const bool is_unpreserved = name.starts_with('U');
      reg = {is_unpreserved ? hw::File::unpreserved : hw::File::temporary,
             static_cast<uint8_t>(line.number(name, is_unpreserved ? "U" : "R", 256))};
    }
    listing_.places[id] = {reg, line.channel_mask(letters)};
    for (unsigned channel = 0; channel < 4 && !graph().nodes[id].is_alu(); ++channel)
      listing_.places[id + channel] = {reg, static_cast<uint8_t>(1U << channel)};
  }

  Listing listing_;
  bool is_graph_finished_ = false;
  std::map<std::string_view, NodeId> names_;
  std::map<std::string_view, uint32_t> homes_ = {{"color", color_home}, {"depth", depth_home}};
  std::optional<unsigned> phase_;
  std::vector<std::pair<size_t, unsigned>> scheduled_;  // The index of a pack, and its phase.
};

}  // namespace

Listing parse(std::string_view text) {
  Parser parser;
  for (unsigned number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    parser.parse_line({line, number});
  }
  return parser.finish();
}

}  // namespace genslc::backend::i915

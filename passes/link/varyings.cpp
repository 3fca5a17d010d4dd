#include "passes/link/varyings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "passes/analysis/divergence.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// One component of a varying.
struct Channel {
  uint32_t varying;
  uint32_t component;

  static Channel of(Inst access) { return {access.index(), access.detail()}; }
  size_t number() const { return size_t{varying} * max_rows + component; }
};

// GL's colours change their names between the stages.
struct Color {
  std::string_view input, front, back;
};
constexpr Color colors[] = {
    {"gl_Color", "gl_FrontColor", "gl_BackColor"},
    {"gl_SecondaryColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor"},
};

const Color* color_of(const Varying& input) {
  const auto* found = std::ranges::find(colors, input.name, &Color::input);
  return found == std::end(colors) ? nullptr : found;
}

class Linker {
 public:
  Linker(Shader& producer, Shader& consumer, const Context& context, bool two_sided_color)
      : producer_(producer),
        consumer_(consumer),
        outputs_(producer.interface.outputs),
        inputs_(consumer.interface.inputs),
        context_(context),
        two_sided_color_(two_sided_color),
        stores_(outputs_.size() * max_rows, Value::none) {
    for (Inst inst : producer.code) {
      if (inst.is(Op::store_output)) stores_[Channel::of(inst).number()] = inst;
    }
  }

  void run() {
    propagate();
    pack();
    rewrite(producer_, context_, early | lowering, [&](Rewriter& b, Inst inst) {
      if (!inst.is(Op::store_output)) return b.copy(inst);
      const Varying& output = outputs_[inst.index()];
      const bool is_read =
          output.builtin != Builtin::none || output.places[inst.detail()] != unassigned;
      return is_read ? b.copy(inst) : Value::none;
    });
  }

 private:
  bool is_two_sided(const Varying& input) const {
    return two_sided_color_ && color_of(input) != nullptr;
  }

  std::optional<Channel> find_by_name(std::string_view name, unsigned component) const {
    const auto found = std::ranges::find(outputs_, name, &Varying::name);
    if (found == outputs_.end() || component >= found->type.rows) return std::nullopt;
    return Channel{static_cast<uint32_t>(found - outputs_.begin()), component};
  }

  std::optional<Channel> source_of(Channel channel) const {
    const Varying& input = inputs_[channel.varying];
    if (input.location == unassigned) {
      const Color* color = color_of(input);
      return find_by_name(color != nullptr ? color->front : input.name, channel.component);
    }
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
      const Varying& output = outputs_[i];
      const uint32_t component = input.component + channel.component - output.component;
      if (output.builtin == Builtin::none && output.location == input.location &&
          component < output.type.rows) {
        return Channel{i, component};
      }
    }
    return std::nullopt;
  }

  void propagate() {
    // What is the same at every vertex needs no interpolating. A subgroup agrees only with itself.
    const Divergence divergence(producer_);
    const bool is_same_for_all = context_.optimise && producer_.stage() == Stage::vertex &&
                                 consumer_.stage() == Stage::fragment &&
                                 !contains(producer_.code, [](Inst inst) {
                                   return is_subgroup(inst.op()) || inst.is(Op::load);
                                 });
    std::map<std::tuple<Value, Interpolation, Sampling>, Channel> first_reader;
    rewrite(consumer_, context_, early | lowering, [&](Rewriter& b, Inst inst) {
      if (!inst.is(Op::load_input)) return b.copy(inst);
      const Varying& input = inputs_[inst.index()];
      if (input.builtin != Builtin::none || is_two_sided(input)) return b.copy(inst);
      const std::optional<Channel> source = source_of(Channel::of(inst));
      if (!source || stores_[source->number()] == Value::none) return b.constant(inst.type(), 0);
      const Inst value = producer_.code[stores_[source->number()]].operand(0);
      if (value.is_literal()) return b.constant(inst.type(), value.bits());
      if (value.type() != inst.type()) return b.copy(inst);
      const bool is_flat = input.interpolation == Interpolation::flat ||
                           (is_same_for_all && divergence.is_uniform(value));
      const auto [entry, is_new] =
          first_reader.try_emplace({value, is_flat ? Interpolation::flat : input.interpolation,
                                    is_flat ? Sampling::center : input.sampling},
                                   Channel::of(inst));
      Channel& first = entry->second;
      if (is_new && is_flat && input.interpolation != Interpolation::flat) {
        Varying flat = input;
        flat.interpolation = Interpolation::flat;
        first.varying = inputs_.size();
        inputs_.push_back(std::move(flat));
      }
      return b.emit(Op::load_input, inst.type(), {}, {first.varying, first.component});
    });
  }

  // Hardware chooses between flat and interpolated for a whole slot.
  static int slot_class(const Varying& input) {
    return input.interpolation == Interpolation::flat ? 1 : 0;
  }

  void pack() {
    std::vector<Channel> channels;
    const Uses uses(consumer_.code);
    for (Inst inst : consumer_.code) {
      if (inst.is(Op::load_input) && uses.is_live(inst) &&
          inputs_[inst.index()].builtin == Builtin::none) {
        channels.push_back(Channel::of(inst));
      }
    }
    const auto order = [&](Channel c) {
      return std::pair(slot_class(inputs_[c.varying]), c.number());
    };
    std::ranges::sort(channels, {}, order);

    // Only the first sixteen slots can have two sides.
    int32_t place = 0;
    for (Varying& input : inputs_) {
      if (is_two_sided(input)) place = place_two_sided(input, place);
    }
    int open_class = 0;
    for (Channel channel : channels) {
      Varying& input = inputs_[channel.varying];
      if (input.places[channel.component] != unassigned) continue;
      if (std::exchange(open_class, slot_class(input)) != slot_class(input))
        place = (place + 3) / 4 * 4;
      const Channel source = *source_of(channel);
      int32_t& output_place = outputs_[source.varying].places[source.component];
      if (output_place == unassigned) output_place = place++;
      input.places[channel.component] = output_place;
    }
  }

  int32_t place_two_sided(Varying& input, int32_t place) {
    for (unsigned i = 0; i < max_rows; ++i) input.places[i] = place + static_cast<int32_t>(i);
    for (std::string_view side : {color_of(input)->front, color_of(input)->back}) {
      for (unsigned i = 0; i < max_rows; ++i, ++place) {
        if (const auto source = find_by_name(side, i)) outputs_[source->varying].places[i] = place;
      }
    }
    input.two_sided = true;
    return place;
  }

  Shader& producer_;
  Shader& consumer_;
  std::vector<Varying>& outputs_;
  std::vector<Varying>& inputs_;
  const Context& context_;
  bool two_sided_color_;
  std::vector<Value> stores_;
};

}  // namespace

void link_varyings(Shader& producer, Shader& consumer, const Context& context,
                   bool two_sided_color) {
  Linker(producer, consumer, context, two_sided_color).run();
}

void place_by_location(std::vector<Varying>& varyings) {
  int32_t free_location = 0;
  for (const Varying& varying : varyings) {
    if (varying.builtin == Builtin::none)
      free_location = std::max(free_location, varying.location + 1);
  }
  for (Varying& varying : varyings) {
    if (varying.builtin != Builtin::none) continue;
    const int32_t slot = varying.location != unassigned ? varying.location : free_location++;
    for (unsigned i = 0; i < varying.type.rows; ++i) {
      varying.places[i] = slot * 4 + static_cast<int32_t>(varying.component + i);
    }
  }
}

}  // namespace genslc::passes

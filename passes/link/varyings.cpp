// Links the outputs of one stage to the inputs of the next. It matches them by location or by name,
// propagates constant and duplicate outputs into the consumer, removes the outputs that are not
// read, and packs the remaining components into slots of four.

#include "passes/link/varyings.h"

#include <algorithm>
#include <map>
#include <utility>
#include <variant>

#include "passes/analysis/divergence.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// Both APIs allow this many slots for a vertex, and as many for a patch.
constexpr int32_t most_slots = 32;

// One component of a varying.
struct Channel {
  uint32_t varying;
  uint32_t component;

  static Channel of(Inst access) { return {access.index(), access.detail()}; }
  size_t number() const { return size_t{varying} * max_rows + component; }
};

// GL's built-in colours have different names as outputs and as inputs.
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

// Cull distances are placed after the clip distances that the producer writes.
void place_cull_distances(std::vector<Varying>& varyings, std::span<const Varying> written) {
  int32_t clip_distances = 0;
  for (const Varying& varying : written) {
    if (varying.builtin == Builtin::clip_distance)
      clip_distances = std::max(clip_distances, varying.location + 1);
  }
  for (Varying& varying : varyings) {
    if (varying.builtin == Builtin::cull_distance) varying.component = clip_distances;
  }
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
        stored_(outputs_.size() * max_rows) {
    for (Inst inst : producer.code) {
      if (!writes_output(inst.op())) continue;
      Stored& stored = stored_[Channel::of(inst).number()];
      const Value value = inst.operands().back();
      stored = {true, !stored.is_written || stored.value == value ? value : Value::none};
    }
  }

  std::vector<UnwrittenInput> run() {
    place_cull_distances(outputs_, outputs_);
    place_cull_distances(inputs_, outputs_);
    std::vector<Inst> reads = packed_reads();
    std::vector<UnwrittenInput> unwritten = unwritten_inputs(reads);
    if (propagate(reads)) reads = packed_reads();
    pack(std::move(reads));
    place_captured();
    const auto is_unread = [&](Inst inst) {
      if (!writes_output(inst.op())) return false;
      const Varying& output = outputs_[inst.index()];
      return is_packed(output) && output.places[inst.detail()] == unassigned;
    };
    if (!contains(producer_.code, is_unread)) return unwritten;
    rewrite(producer_, context_, early | lowering,
            [&](Rewriter& b, Inst inst) { return is_unread(inst) ? Value::none : b.copy(inst); });
    return unwritten;
  }

 private:
  struct Stored {
    bool is_written = false;
    Value value = Value::none;  // The stored value, if every store has the same one.
  };

  // The other built-ins have fixed places.
  bool is_packed(const Varying& varying) const {
    return varying.builtin == Builtin::none ||
           (varying.builtin == Builtin::primitive_id && producer_.stage() == Stage::geometry);
  }

  bool is_two_sided(const Varying& input) const {
    return two_sided_color_ && color_of(input) != nullptr;
  }

  std::optional<Channel> find(unsigned component, auto&& matches) const {
    const auto found = std::ranges::find_if(outputs_, matches);
    if (found == outputs_.end() || component >= found->type.rows) return std::nullopt;
    return Channel{static_cast<uint32_t>(found - outputs_.begin()), component};
  }

  std::optional<Channel> find_by_name(std::string_view name, unsigned component) const {
    return find(component, [&](const Varying& output) { return output.name == name; });
  }

  std::optional<Channel> source_of(Channel channel) const {
    const Varying& input = inputs_[channel.varying];
    if (input.builtin != Builtin::none)
      return find(0, [&](const Varying& output) { return output.builtin == input.builtin; });
    if (input.location == unassigned) {
      const Color* color = color_of(input);
      return find_by_name(color != nullptr ? color->front : input.name, channel.component);
    }
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
      const Varying& output = outputs_[i];
      const uint32_t component = input.component + channel.component - output.component;
      if (output.builtin == Builtin::none && output.location == input.location &&
          output.per_patch == input.per_patch && component < output.type.rows) {
        return Channel{i, component};
      }
    }
    return find(channel.component, [&](const Varying& output) {
      return output.location == unassigned && output.name == input.name;
    });
  }

  std::vector<UnwrittenInput> unwritten_inputs(std::span<const Inst> reads) const {
    std::vector<UnwrittenInput> found;
    std::vector<bool> is_seen(inputs_.size());
    for (Inst read : reads) {
      bool is_known = is_seen[read.index()];
      is_seen[read.index()] = true;
      for (uint32_t i = 0; !is_known && i < inputs_[read.index()].type.rows; ++i) {
        const std::optional<Channel> source = source_of({read.index(), i});
        is_known = source && stored_[source->number()].is_written;
      }
      if (!is_known) found.push_back({inputs_[read.index()], read.location()});
    }
    return found;
  }

  // For each read, the constant or the other input that can replace it.
  using Replacements = std::map<Value, std::variant<uint64_t, Channel>>;

  Replacements find_replacements(std::span<const Inst> reads) {
    // An output that is the same at every vertex needs no interpolation. The result of a subgroup
    // operation is uniform only within its subgroup, so it does not count.
    const Divergence divergence(producer_);
    const bool is_same_for_all = context_.optimise && producer_.stage() == Stage::vertex &&
                                 consumer_.stage() == Stage::fragment &&
                                 !contains(producer_.code, [](Inst inst) {
                                   return is_subgroup(inst.op()) || inst.is(Op::load);
                                 });
    // Two outputs of a patch may be given the same value but at different vertices.
    const bool shares_equals = producer_.stage() != Stage::tess_control;
    std::map<std::tuple<Value, Interpolation, Sampling>, Channel> first_reader;
    Replacements replacements;
    for (Inst read : reads) {
      const Varying& input = inputs_[read.index()];
      if (is_two_sided(input)) continue;
      const std::optional<Channel> source = source_of(Channel::of(read));
      if (!source || !stored_[source->number()].is_written) {
        replacements[read] = uint64_t{0};
        continue;
      }
      if (stored_[source->number()].value == Value::none) continue;
      const Inst value = producer_.code[stored_[source->number()].value];
      if (value.is_literal()) replacements[read] = value.bits();
      if (value.is_literal() || value.type() != read.type() || !shares_equals) continue;
      const bool is_flat = input.interpolation == Interpolation::flat ||
                           (is_same_for_all && divergence.is_uniform(value));
      const auto [entry, is_new] =
          first_reader.try_emplace({value, is_flat ? Interpolation::flat : input.interpolation,
                                    is_flat ? Sampling::center : input.sampling},
                                   Channel::of(read));
      Channel& first = entry->second;
      if (is_new && is_flat && input.interpolation != Interpolation::flat) {
        Varying flat = input;
        flat.interpolation = Interpolation::flat;
        first.varying = inputs_.size();
        inputs_.push_back(std::move(flat));
      }
      if (first.number() != Channel::of(read).number()) replacements[read] = first;
    }
    return replacements;
  }

  // Returns whether the consumer changed.
  bool propagate(std::span<const Inst> reads) {
    const Replacements replacements = find_replacements(reads);
    if (replacements.empty()) return false;
    rewrite(consumer_, context_, early | lowering, [&](Rewriter& b, Inst inst) {
      const auto found = reads_input(inst.op()) ? replacements.find(inst) : replacements.end();
      if (found == replacements.end()) return b.copy(inst);
      const Channel* other = std::get_if<Channel>(&found->second);
      if (other == nullptr) return b.constant(inst.type(), std::get<uint64_t>(found->second));
      std::vector<Value> operands;
      for (Value operand : inst.operands()) operands.push_back(b.map(operand));
      return b.emit(inst.op(), inst.type(), operands, {other->varying, other->component});
    });
    return true;
  }

  // The hardware chooses between flat and interpolated for a whole slot, so only inputs of one
  // class can share a slot.
  int slot_class(const Varying& input) const {
    if (consumer_.stage() != Stage::fragment) return 0;
    if (input.interpolation == Interpolation::flat) return 2;
    return input.interpolation == Interpolation::noperspective &&
           !context_.features.chooses_perspective_per_varying;
  }

  static std::vector<Inst> live_reads(const Shader& shader, auto&& is_read) {
    std::vector<Inst> reads;
    const Uses uses(shader.code);
    for (Inst inst : shader.code) {
      if (uses.is_live(inst) && is_read(inst)) reads.push_back(inst);
    }
    return reads;
  }

  std::vector<Inst> packed_reads() const {
    return live_reads(consumer_, [&](Inst inst) {
      return reads_input(inst.op()) && is_packed(inputs_[inst.index()]);
    });
  }

  void pack(std::vector<Inst> reads) {
    std::ranges::sort(reads, {}, [&](Inst read) {
      return std::pair(slot_class(inputs_[read.index()]), Channel::of(read).number());
    });

    // Only the first sixteen slots can be two-sided, so those inputs are placed first.
    for (Varying& input : inputs_) {
      if (is_two_sided(input)) place_two_sided(input);
    }
    int open_class = 0;
    for (Inst read : reads) {
      const Channel channel = Channel::of(read);
      Varying& input = inputs_[channel.varying];
      if (input.places[channel.component] != unassigned) continue;
      if (std::exchange(open_class, slot_class(input)) != slot_class(input))
        vertex_places_ = (vertex_places_ + 3) / 4 * 4;
      input.places[channel.component] = place(*source_of(channel));
    }
    if (producer_.stage() == Stage::tess_control) finish_patch();
  }

  // Transform feedback reads the stage that comes last before the rasteriser.
  void place_captured() {
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
      Varying& output = outputs_[i];
      if (consumer_.stage() != Stage::fragment) output.capture_buffer = unassigned;
      if (output.capture_buffer == unassigned || !is_packed(output)) continue;
      for (uint32_t component = 0; component < output.type.rows; ++component) place({i, component});
    }
  }

  int32_t place(Channel source) {
    Varying& output = outputs_[source.varying];
    int32_t& given = output.places[source.component];
    if (given == unassigned) given = (output.per_patch ? patch_places_ : vertex_places_)++;
    return given;
  }

  // Outputs that only the invocations of a patch read back need places too.
  void finish_patch() {
    std::vector<Inst> reads = live_reads(producer_, [&](Inst inst) {
      return inst.is(Op::load_patch_output) && is_packed(outputs_[inst.index()]);
    });
    std::ranges::sort(reads, {}, [](Inst read) { return Channel::of(read).number(); });
    for (Inst read : reads) place(Channel::of(read));
    for (Modes* modes : {&producer_.interface.modes, &consumer_.interface.modes}) {
      modes->patch_slots = (patch_places_ + 3) / 4;
      modes->vertex_slots = (vertex_places_ + 3) / 4;
    }
  }

  void place_two_sided(Varying& input) {
    for (unsigned i = 0; i < max_rows; ++i)
      input.places[i] = vertex_places_ + static_cast<int32_t>(i);
    for (std::string_view side : {color_of(input)->front, color_of(input)->back}) {
      for (unsigned i = 0; i < max_rows; ++i, ++vertex_places_) {
        if (const auto source = find_by_name(side, i))
          outputs_[source->varying].places[i] = vertex_places_;
      }
    }
    input.two_sided = true;
  }

  Shader& producer_;
  Shader& consumer_;
  std::vector<Varying>& outputs_;
  std::vector<Varying>& inputs_;
  const Context& context_;
  bool two_sided_color_;
  std::vector<Stored> stored_;
  int32_t vertex_places_ = 0;
  int32_t patch_places_ = 0;
};

void place_by_location(std::vector<Varying>& varyings, bool has_primitive_id) {
  place_cull_distances(varyings, varyings);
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
  const auto id = std::ranges::find(varyings, Builtin::primitive_id, &Varying::builtin);
  if (id == varyings.end() || !has_primitive_id) return;
  if (free_location >= most_slots)
    throw Error::over_limit("gl_PrimitiveID needs the last location when stages are not linked");
  id->places[0] = 4 * (most_slots - 1);
}

void reserve_whole_patch(Modes& modes) { modes.patch_slots = modes.vertex_slots = most_slots; }

}  // namespace

std::vector<UnwrittenInput> link_varyings(Shader& producer, Shader& consumer,
                                          const Context& context, bool two_sided_color) {
  return Linker(producer, consumer, context, two_sided_color).run();
}

void place_inputs_by_location(Interface& interface, bool follows_geometry) {
  place_by_location(interface.inputs, follows_geometry);
  if (interface.modes.stage == Stage::tess_evaluation) reserve_whole_patch(interface.modes);
}

void place_as_numbered(Interface& interface) {
  place_by_location(interface.inputs, false);
  place_by_location(interface.outputs, false);
}

void place_outputs_by_location(Interface& interface) {
  place_by_location(interface.outputs, true);
  if (interface.modes.stage == Stage::tess_control) reserve_whole_patch(interface.modes);
}

}  // namespace genslc::passes

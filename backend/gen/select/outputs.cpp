// The render target writes and reads of a fragment shader, and the end of every thread.

#include <algorithm>

#include "backend/gen/messages/shapes.h"
#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Type;
using ir::Builtin;

// Null if the shader leaves it undefined.
Operand stored_operand(Selection& s, Value store) {
  if (store == Value::none) return {};
  const Inst value = s.plan.shader.code[store].operand(0);
  return value.is(Op::undef) ? Operand() : s.values.read_any(value);
}

class PixelWriter {
 public:
  explicit PixelWriter(Selection& selection)
      : s_(selection), colors_(std::max(selection.plan.color_targets, 1U)) {
    const ir::Shader& shader = s_.plan.shader;
    for (Value store : s_.plan.output_stores) {
      const Inst inst = shader.code[store];
      const ir::Varying& output = shader.interface.outputs[inst.index()];
      const unsigned channel = output.component + inst.detail();
      const Operand operand = stored_operand(s_, store);
      if (output.builtin == Builtin::frag_depth) depth_ = operand;
      if (output.builtin == Builtin::frag_stencil && s_.state.fragment.writes_stencil)
        stencil_ = as_bytes(inst.operand(0));
      if (output.builtin == Builtin::sample_mask) sample_mask_ = as_words(inst.operand(0));
      for (unsigned target = 0; target < s_.plan.color_targets; ++target) {
        const bool is_own =
            output.builtin == Builtin::none && output.location == static_cast<int>(target);
        if (!is_own && output.builtin != Builtin::frag_color) continue;
        Color& color = output.blend_index == 0 ? colors_[target] : second_color_;
        color.channels[channel] = operand;
        color.is_written = true;
      }
    }
  }

  void run() {
    if (std::ranges::none_of(colors_, &Color::is_written)) colors_[0].is_written = true;
    while (!colors_.back().is_written) colors_.pop_back();
    has_header_ = needs_target_header(s_.target(), s_.state.fragment.kills_pixels,
                                      s_.plan.color_targets > 1 || second_color_.is_written);
    if (s_.payload.layout().returns_depth &&
        s_.state.fragment.computed_depth == gen::ComputedDepth::off)
      depth_ = payload_part(s_.payload.layout().pixels[0].depth);
    if (s_.has_halted) s_.emit.marker(Role::halt_target, Opcode::halt, true);
    if (has_header_ && s_.state.fragment.kills_pixels) put_live_pixels_in_header();

    if (has_header_ && !stencil_.is_null()) set_in_header(gen::RenderTargetWrite::header_stencil);

    const unsigned count = second_color_.is_written ? s_.emit.narrowest() : s_.emit.width();
    for (unsigned target = 0; target < colors_.size(); ++target) {
      if (!colors_[target].is_written) continue;
      if (has_header_ && target != 0 && s_.has(isa::Encoding::target_without_header))
        name_in_header(target);
      for (unsigned first = 0; first < s_.emit.simd(); first += count)
        write(target, {first, count});
    }
  }

 private:
  struct Color {
    std::array<Operand, 4> channels;
    bool is_written = false;
  };

  Operand payload_part(unsigned first) {
    return s_.payload.registers(first, s_.emit.width() / s_.emit.narrowest(), Type::f);
  }

  Operand quads_for(unsigned lane) {
    return s_.emit.from_lane(s_.payload.quads(Type::uw).element(0), lane);
  }

  // Every target's coverage comes from the alpha of the first.
  bool needs_first_alpha(unsigned target) const {
    return target != 0 && s_.plan.options.key.alpha_to_coverage;
  }

  void set_in_header(uint32_t bit) {
    const Operand flags = s_.payload.header().element(0);
    s_.emit.alu(Opcode::or_, flags, flags, gen::imm_ud(bit)).partial();
  }

  // The header is r0 and r1 themselves, which nothing else needs any more.
  void name_in_header(unsigned target) {
    s_.emit.mov(s_.payload.header().element(gen::RenderTargetWrite::header_target_dword),
                gen::imm_ud(target));
    if (needs_first_alpha(target)) set_in_header(gen::RenderTargetWrite::header_source0_alpha);
  }

  void put_live_pixels_in_header() {
    for (unsigned lane = 0; lane < s_.emit.simd(); lane += pixel_group) {
      s_.emit
          .unmasked(1, Opcode::not_, pixel_mask(s_, lane),
                    gen::flag(s_.flags.dead_pixels.word + lane / pixel_group))
          .partial();
    }
  }

  Operand as_words(Inst value) {
    const Operand source = s_.values.read(value, plain).part(Type::uw, 0);
    const Operand words = s_.emit.block(1, Type::uw, true);
    for (unsigned lane = 0; lane < s_.emit.simd(); lane += s_.emit.width()) {
      s_.emit.unmasked(s_.emit.width(), Opcode::mov, s_.emit.from_lane(words, lane),
                       s_.emit.from_lane(source, lane));
    }
    return words;
  }

  Operand as_bytes(Inst value) {
    const Operand source = s_.values.read(value, plain).part(Type::ub, 0);
    const Operand bytes = s_.emit.block(1, Type::ub);
    s_.emit.fill(Opcode::mov, bytes, source);
    return bytes;
  }

  void write(unsigned target, Lanes lanes) {
    const gen::Payload& given = s_.payload.layout();
    const bool has_setup = s_.has(isa::Feature::setup_kernel);
    const Surface surface{
        s_.plan.color_targets == 0 ? Surface::Kind::null_target : Surface::Kind::render_target,
        target};
    const TargetWrite kind{
        .surface = binding_table_index(s_, {surface}, {}),
        .target = uint8_t(target),
        .last = target + 1 == colors_.size(),
        .dual_source = second_color_.is_written,
        .source0_alpha = needs_first_alpha(target),
        .sample_mask = !sample_mask_.is_null(),
        .depth = has_setup ? given.returns_depth
                           : s_.state.fragment.computed_depth != gen::ComputedDepth::off,
        .stencil = !stencil_.is_null(),
        .destination_stencil = given.destination_stencil != 0,
        .destination_depth = given.destination_depth != 0,
        .is_null = s_.plan.color_targets == 0 && s_.plan.layout.has_numbered_tables &&
                   s_.has(isa::Encoding::target_in_descriptor),
        .coarse = s_.state.fragment.coarse};
    RegList payload;
    if (has_header_) payload = {s_.payload.header().reg, quads_for(lanes.first).reg};
    if (kind.destination_stencil)
      payload.push_back(s_.payload.registers(given.destination_stencil, 1, Type::ud).reg);
    const uint8_t header_uses = payload.size();
    if (kind.source0_alpha)
      payload.push_back(s_.emit.parameter(colors_[0].channels[3], lanes, payload.size()));
    if (kind.sample_mask) payload.push_back(s_.emit.from_lane(sample_mask_, lanes.first).reg);
    for (Operand channel : colors_[target].channels)
      payload.push_back(s_.emit.parameter(channel, lanes, payload.size()));
    if (kind.dual_source) {
      for (Operand channel : second_color_.channels)
        payload.push_back(s_.emit.parameter(channel, lanes, payload.size()));
    }
    if (kind.depth) payload.push_back(s_.emit.parameter(depth_, lanes, payload.size()));

    if (kind.destination_depth) payload.push_back(payload_part(given.destination_depth).reg);
    if (kind.stencil) payload.push_back(stencil_.reg);

    Instr& send = s_.emit.send({kind, lanes, header_uses, payload, {}, MemoryOrder::writes});
    if (s_.state.fragment.kills_pixels && s_.has(isa::Encoding::discard_without_header))
      send.hw = send.hw.predicated(s_.flags.dead_pixels.word, true);
  }

  Selection& s_;
  std::vector<Color> colors_;
  Color second_color_;
  Operand depth_;
  Operand stencil_;
  Operand sample_mask_;
  bool has_header_ = false;
};

}  // namespace

void select_target_read(Selection& s, Inst inst) {
  const Operand header = s.emit.block(1);
  s.emit.fill(Opcode::mov, header, s.payload.header());
  s.emit
      .alu(Opcode::and_, header.element(0), header.element(0),
           gen::imm_ud(~gen::RenderTargetRead::header_write_flags))
      .partial();
  const TargetRead read{
      binding_table_index(s, {{Surface::Kind::render_target, inst.index()}}, inst.location()),
      s.state.fragment.per_sample};
  OperandList channels;
  RegList results;
  for (unsigned i = 0; i < ir::max_rows; ++i) {
    channels.push_back(s.emit.per_lane(hardware_type(inst.type())));
    results.push_back(channels.back().reg);
  }
  s.emit.send({read,
               Lanes{0, s.emit.simd()},
               2,
               {header.reg, s.payload.quads(Type::ud).reg},
               results,
               MemoryOrder::reads});
  s.program.code.push_back(
      s.program.make({.role = Role::release}, {}, {results.data(), results.size()}));
  s.values.set_components(inst, channels);
}

void select_end(Selection& s) {
  if (gen::writes_urb(s.state.stage)) {
    end_with_urb_write(s);
  } else if (s.state.stage == gen::Stage::fragment) {
    PixelWriter(s).run();
  } else {
    s.emit.send(
        {.access = ThreadEnd{}, .payload = {s.payload.header().reg}, .order = MemoryOrder::writes});
  }
  s.program.code.back().hw.end_of_thread = true;
}

}  // namespace genslc::backend

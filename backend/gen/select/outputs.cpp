#include <algorithm>

#include "backend/gen/select/selection.h"
#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using gen::Type;
using ir::Builtin;

constexpr unsigned most_urb_components = 8;

// Null if the shader leaves it undefined.
Operand stored_operand(Selection& s, Value store) {
  if (store == Value::none) return {};
  const Inst value = s.plan.shader.code[store].operand(0);
  return value.is(Op::undef) ? Operand() : s.values.read_any(value);
}

void end_thread(Selection& s) { s.program.code.back().hw.end_of_thread = true; }

void write_vertex(Selection& s) {
  const ir::Shader& shader = s.plan.shader;
  std::vector<Value> stores(size_t{16} * s.state.vertex.entry_size, Value::none);
  for (Value store : s.plan.output_stores) {
    const Inst inst = shader.code[store];
    const auto place =
        vertex_entry_place(shader.interface.outputs[inst.index()], inst.detail(), s.plan);
    if (place && !inst.operand(0).is(Op::undef)) stores[*place] = store;
  }

  // The fixed pipeline always reads the header, so what the shader leaves of it is zero.
  const auto is_written = [&](size_t place) { return place < 4 || stores[place] != Value::none; };
  struct Write {
    size_t first, end;
    ptrdiff_t attributes;
  };
  const auto is_attribute = [&](Value store) {
    return store != Value::none && shader.code[store].operand(0).is(Op::load_input);
  };
  std::vector<Write> writes;
  for (size_t place = 0; place < stores.size(); ++place) {
    if (!is_written(place)) continue;
    const size_t first = place / 4 * 4;
    size_t end = std::min(first + most_urb_components, stores.size());
    while (!is_written(end - 1)) --end;
    writes.push_back(
        {first, end,
         std::ranges::count_if(std::span(stores).subspan(first, end - first), is_attribute)});
    place = end - 1;
  }

  // Attributes can be sent from where they arrived, except by the thread's last message.
  const auto last =
      std::ranges::min_element(writes.rbegin(), writes.rend(), {}, &Write::attributes).base() - 1;
  std::rotate(last, last + 1, writes.end());
  const Reg handles = s.payload.registers(s.payload.layout().urb_handles, 1, Type::ud).reg;
  for (const Write& write : writes) {
    RegList payload = {handles};
    for (size_t i = write.first; i < write.end; ++i) {
      const Operand operand = i < 4 && stores[i] == Value::none ? Operand(gen::imm_ud(0))
                                                                : stored_operand(s, stores[i]);
      payload.push_back(s.emit.parameter(operand, {0, 8}, i));
    }
    const gen::UrbMessage kind{.offset = uint16_t(write.first / 4),
                               .components = uint8_t(write.end - write.first)};
    s.emit.send_registers(kind.encode(), Channels{0, 8}, payload, {}, Memory::writes);
  }
  end_thread(s);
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
    has_header_ = s_.plan.color_targets > 1 || second_color_.is_written;
    if (s_.has_halted) s_.emit.marker(Role::halt_target, Opcode::halt, true);
    if (has_header_ && s_.state.fragment.kills_pixels) put_live_pixels_in_header();

    const unsigned count = second_color_.is_written ? 8 : s_.emit.width();
    for (unsigned target = 0; target < colors_.size(); ++target) {
      if (!colors_[target].is_written) continue;
      // The header is r0 and r1 themselves, which nothing else needs any more.
      if (target != 0)
        s_.emit.mov(s_.payload.header().element(gen::RenderTargetWrite::header_target_dword),
                    gen::imm_ud(target));
      for (unsigned first = 0; first < s_.emit.simd(); first += count)
        write(target, {first, count});
    }
    end_thread(s_);
  }

 private:
  struct Color {
    std::array<Operand, 4> channels;
    bool is_written = false;
  };

  Operand quads_for(unsigned channel) {
    return s_.emit.from_channel(s_.payload.quads(Type::uw).element(0), channel);
  }

  void put_live_pixels_in_header() {
    for (unsigned channel = 0; channel < s_.emit.simd(); channel += 16) {
      s_.emit.unmasked(1, Opcode::not_,
                       quads_for(channel).element(2 * gen::quad_header::pixel_mask_dword),
                       gen::flag(Flags::dead_pixels.word + channel / 16));
    }
  }

  Operand as_words(Inst value) {
    const Operand source = s_.values.read(value, plain).part(Type::uw, 0);
    const Operand words = s_.emit.block(1, Type::uw, true);
    for (unsigned channel = 0; channel < s_.emit.simd(); channel += s_.emit.width()) {
      s_.emit.unmasked(s_.emit.width(), Opcode::mov, s_.emit.from_channel(words, channel),
                       s_.emit.from_channel(source, channel));
    }
    return words;
  }

  void write(unsigned target, Channels channels) {
    const gen::RenderTargetWrite kind{
        .simd = uint8_t(channels.count),
        .surface = uint8_t(target),
        .last_target = target + 1 == colors_.size(),
        .header = has_header_,
        .channel_offset = uint8_t(channels.first),
        .dual_source = second_color_.is_written,
        .sample_mask = !sample_mask_.is_null(),
        .depth = s_.state.fragment.computed_depth != gen::ComputedDepth::off};
    RegList payload;
    if (has_header_) payload = {s_.payload.header().reg, quads_for(channels.first).reg};
    if (kind.sample_mask) payload.push_back(s_.emit.from_channel(sample_mask_, channels.first).reg);
    for (Operand channel : colors_[target].channels)
      payload.push_back(s_.emit.parameter(channel, channels, payload.size()));
    if (kind.dual_source) {
      for (Operand channel : second_color_.channels)
        payload.push_back(s_.emit.parameter(channel, channels, payload.size()));
    }
    if (kind.depth) payload.push_back(s_.emit.parameter(depth_, channels, payload.size()));

    Instr& send = s_.emit.send_registers(kind.encode(), channels, payload, {}, Memory::writes);
    send.leading_uses = has_header_ ? 2 : 0;
    if (s_.state.fragment.kills_pixels) send.hw = send.hw.predicated(Flags::dead_pixels.word, true);
  }

  Selection& s_;
  std::vector<Color> colors_;
  Color second_color_;
  Operand depth_;
  Operand sample_mask_;
  bool has_header_ = false;
};

}  // namespace

void select_end(Selection& s) {
  if (s.state.stage == gen::Stage::vertex) return write_vertex(s);
  if (s.state.stage == gen::Stage::fragment) return PixelWriter(s).run();
  s.emit.send_registers(gen::ThreadEnd{}.encode(), std::nullopt, {s.payload.header().reg}, {},
                        Memory::writes);
  end_thread(s);
}

}  // namespace genslc::backend

// Checks sends: their registers, their descriptors, and their agreement with the launch state.
#include "isa/gen/checks/context.h"
#include "isa/gen/footprint.h"
#include "isa/gen/messages.h"

namespace genslc::gen {
namespace {

constexpr unsigned max_sampler_registers = 11;

void check_registers(CheckContext& c, const Instruction& in) {
  const Message& message = in.message;
  const Footprint first = source_footprint(c.file, in, 0);
  const Footprint second = source_footprint(c.file, in, 1);
  const Footprint response = destination_footprint(c.file, in);
  c.require(message.first_length() > 0, "S1", "the message is empty");
  c.forbid(message.response_length() > 0 && !in.dst.is_grf(), "S1", "the response goes nowhere");
  if (c.target.has(isa::Feature::message_registers)) {
    c.require(
        in.src[0].is_mrf() && first.end_register(c.file) <= c.target.registers.message_registers,
        "S16", "the payload is not within the message registers");
    c.require(response.end_register(c.file) <= c.file.count, "S1", "the response passes r127");
    return;
  }
  c.forbid(message.second_length > 0 && !in.src[1].is_grf(), "S1", "the second payload is missing");
  c.require(std::max({first.end, second.end, response.end}) <= c.file.total_bytes(), "S1",
            "a payload or the response passes r127");
  c.forbid(is_split_send(in.opcode) && !c.target.has(isa::Feature::split_send), "S3",
           "this target cannot split a payload");
  c.forbid(first.overlaps(second), "S3", "the two payloads overlap");
  if (!response.overlaps(first) && !response.overlaps(second)) return;
  c.forbid(
      response.end_register(c.file) == c.file.count && c.target.has(isa::Erratum::overlap_at_r127),
      "S3", "a response that overlaps its payload reaches r127");
  c.forbid(!in.no_preemption && c.target.has(isa::Erratum::response_over_payload), "W16",
           "a message whose response overlaps its payload lacks NoPreempt");
}

void check_end_of_thread(CheckContext& c, const Instruction& in) {
  c.require(in.dst.is_null(), "S2", "the last message has a destination");
  c.require(in.src[0].is_mrf() ||
                (c.reg(in.src[0]) >= c.file.first_for_end_of_thread() &&
                 (!in.src[1].is_grf() || c.reg(in.src[1]) >= c.file.first_for_end_of_thread())),
            "S2", "the last message's payload is not in r112-r127");
  if (!c.state) return;
  const Stage stage = c.state->stage;
  const Unit final_unit = writes_urb(stage) || stage == Stage::setup ? Unit::urb
                          : stage == Stage::fragment                 ? Unit::render_cache
                                                                     : Unit::thread_spawner;
  c.require(in.message.unit == final_unit, "S2",
            "the last message goes to the wrong unit for this stage");
}

// An overload for each kind of message.
class MessageChecks {
 public:
  MessageChecks(CheckContext& context, const Instruction& in)
      : c_(context), in_(in), state_(context.state) {}

  // For a message that has no rules of its own.
  void operator()(const auto& m) { check_form(m); }

  void operator()(const UnknownMessage&) {
    c_.report("S1", "the descriptor is not a known message");
  }

  void operator()(const SamplerMessage& m) {
    using enum SamplerOp;
    check_form(m);
    check_surface(m.surface);
    check_width(std::max<unsigned>(m.simd, 8), "S4");
    const SamplerForm form = sampler_form(c_.target, m);
    if (form.parameters.empty()) return c_.report("S4", "this target's sampler lacks the message");
    c_.require(m.results >= 1 && m.results <= 4, "S1", "the sampler returns one to four results");
    c_.require(in_.message.length() <= max_sampler_registers, "S4",
               "a sampler message is longer than 11 registers");
    c_.forbid((m.op == sample_d || m.op == sample_d_c) && m.simd > 8, "S4",
              "gradients are SIMD8 only");
    const size_t most = m.simd == 4 ? (form.parameters.size() + 3) / 4 * 4 : form.parameters.size();
    c_.require(m.parameters >= form.least && m.parameters <= most, "S4",
               "the sampler message has the wrong number of parameters");

    c_.forbid(m.results < 4 && m.simd < 16 && !has(isa::Feature::short_simd8_response), "S5",
              "on this target only a SIMD16 response can be short");
    c_.require(m.header || !(is_gather(m.op) || m.op == sampleinfo), "S5",
               "this message needs a header");
    c_.forbid(in_stage(Stage::compute) && in_.message.response_length() == 1 &&
                  has(isa::Erratum::compute_short_sample),
              "S6", "a compute kernel takes a sampler response of one register");
  }

  void operator()(const UrbMessage& m) {
    c_.require(in_.message.has_header() && in_.exec_size <= c_.file.narrowest_simd(), "S7",
               "a URB message must be SIMD8 and have a header");
    // A geometry thread that emits nothing has no data for its last message.
    const bool may_be_empty = in_.end_of_thread && in_stage(Stage::geometry);
    c_.require((m.components >= 1 || may_be_empty) && m.components <= 8, "S7",
               "a URB message must move 1 to 8 registers");
    check_form(m);
    c_.forbid(in_.end_of_thread && !m.write, "S2", "the thread ends on a read");
    if (!state_) return;
    c_.forbid(in_.end_of_thread && in_stage(Stage::tess_evaluation) &&
                  has(isa::Erratum::evaluation_end) && !(in_.no_mask && m.components == 4),
              "W6", "an evaluation thread must end by writing four registers with NoMask");
    c_.require(writes_urb(state_->stage), "S7", "this stage has no URB entry");
    c_.forbid(m.write && writes_urb(state_->stage) &&
                  m.offset * 4u + m.components > state_->entry_slots() * 4,
              "L1", "a URB message passes the end of the entry");
  }

  void operator()(const BlockUrbMessage& m) {
    using enum BlockUrbMessage::Arrangement;
    check_form(m);
    c_.require(in_.exec_size <= 8, "S7", "a URB message must be SIMD8");
    c_.forbid(m.one_slot && m.registers > 1, "S7",
              "a URB message of one slot has several registers");
    c_.forbid(m.write && !m.one_slot && m.arrangement == interleaved && m.registers % 2 &&
                  has(isa::Erratum::odd_interleaved_write),
              "S7", "an interleaved write has an odd number of registers");
    c_.forbid(m.arrangement == transposed && (m.registers % 3 || m.offset % 2), "S7",
              "a transposed write is not of whole pairs of attributes");
    c_.forbid(in_.end_of_thread && (!m.write || m.allocate), "S2",
              "the thread ends on a message with a response");
    c_.forbid(in_.end_of_thread && has(isa::Encoding::urb_allocation) && !m.complete &&
                  !in_stage(Stage::geometry),
              "S2", "the thread ends without completing its entry");
    if (!state_) return;
    c_.require(writes_urb(state_->stage) || in_stage(Stage::setup), "S7",
               "this stage has no URB entry");
    const unsigned slots = m.arrangement == transposed                 ? m.registers / 3 * 8
                           : m.arrangement == one_entry && !m.one_slot ? m.registers * 2
                                                                       : m.registers;
    c_.forbid(m.write && m.offset * (m.one_slot ? 1u : 2u) + slots > state_->entry_slots(), "L1",
              "a URB message passes the end of the entry");
  }

  void operator()(const GeometrySync& m) {
    check_form(m);
    c_.forbid(state_ && !in_stage(Stage::geometry), "S7",
              "only a geometry thread allocates entries");
  }

  void operator()(const MathMessage& m) {
    check_form(m);
    check_width(source_count(m.function) == 1 ? 16 : 8, "R11");
    c_.forbid(m.saturate && is_integer_division(m.function), "R11",
              "an integer division saturates");
  }

  void operator()(RenderTargetWrite m) {
    c_.require(in_.exec_size == m.simd && (in_.channel_offset & 16) == (m.channel_offset & 16) &&
                   (in_.channel_offset & 8) == (m.channel_offset & 8),
               "S8", "the render target write is for other lanes than the send");
    c_.require(in_.message.response_length() == 0, "S1", "a render target write has no response");
    const bool is_ordered = is_ordered_send(in_.opcode) || !has(isa::Feature::ordered_send);
    c_.forbid(in_.end_of_thread && (!m.last_target || !is_ordered), "S2",
              "a pixel thread must end with `sendc` to the last render target");
    if (!state_) return;
    c_.require(m.coarse == state_->fragment.coarse, "S8",
               "the write and the state disagree on coarse pixels");
    m.depth = state_->fragment.computed_depth != ComputedDepth::off;
    m.sample_mask = state_->fragment.writes_sample_mask;
    if (has(isa::Feature::setup_kernel)) {
      const Payload payload = payload_layout(c_.target, *state_, c_.simd);
      m.depth = payload.returns_depth;
      m.destination_stencil = payload.destination_stencil;
      m.destination_depth = payload.destination_depth;
    }
    c_.forbid(m.depth && m.simd > 8 && has(isa::Erratum::wide_depth_output), "S8",
              "a write with depth is wider than SIMD8");
    c_.forbid(state_->fragment.kills_pixels && in_.predicate != Predicate::none && !m.header &&
                  !has(isa::Encoding::discard_without_header),
              "F7", "on this target only a header can discard pixels");
    m.stencil = state_->fragment.writes_stencil;
    // Only the contents of the header say whether the payload has the first colour's alpha.
    if (m.header && has(isa::Feature::source0_alpha))
      m.source0_alpha = in_.message.length() > m.layout(c_.target).length;
    c_.require(in_.message.length() == m.layout(c_.target).length, "S8",
               "the render target payload disagrees with the state");
    c_.forbid(m.stencil && !has(isa::Feature::stencil_output), "S8",
              "this target cannot write stencil");
    c_.forbid(m.dual_source && c_.simd > (has(isa::Feature::simd16_dual_source) ? 16 : 8), "S8",
              "the thread is too wide for dual-source blending");
    c_.forbid(m.stencil && m.simd != 8, "S8", "a stencil write is wider than SIMD8");
    c_.forbid(in_.predicate != Predicate::none && !state_->fragment.kills_pixels, "F7",
              "the kernel discards pixels, but the state does not say so");
  }

  void operator()(const RenderTargetRead& m) { check_access(m, m.simd, false); }

  void operator()(const UntypedAccess& m) {
    check_access(m, m.simd, m.write);
    c_.require(m.component_mask != 0, "S1", "the message moves no component");
    c_.forbid(m.write && !std::has_single_bit(m.component_mask + 1u), "S9",
              "an untyped write's components must be consecutive from the first");
  }
  void operator()(const UntypedAtomic& m) {
    check_access(m, m.simd, true);
    check_atomic(m.op, 4);
  }
  void operator()(const ByteScattered& m) { check_access(m, m.simd, m.write); }
  void operator()(const DwordScattered& m) { check_access(m, m.simd, m.write); }
  void operator()(const DualBlock& m) { check_access(m, 8, m.write); }
  void operator()(const TypedAccess& m) { check_typed(m, m.write); }
  void operator()(const TypedAtomic& m) { check_typed(m, true); }
  void operator()(const OwordBlock& m) { check_access(m, 32, m.write); }

  void operator()(const GlobalAccess& m) {
    c_.require(in_.message.length() == m.encode(c_.target).length() &&
                   in_.message.response_length() == m.encode(c_.target).response_length(),
               "S1", "the lengths do not suit the message");
    if (m.kind != GlobalAccess::Kind::oword_block) check_width(m.simd, "S9");
  }

  void operator()(const GlobalAtomic& m) {
    check_form(m);
    check_width(8, "S9");
    check_atomic(m.op, m.bytes);
    c_.forbid(state_ && !state_->writes_memory, "L1",
              "the kernel writes memory, but the state does not say so");
  }

  void operator()(const ScratchBlock& m) {
    check_form(m);
    c_.forbid(state_ && (m.offset + m.registers) * c_.file.bytes > state_->scratch_bytes, "S12",
              "a scratch access passes the end of the thread's space");
  }

  void operator()(const MemoryFence& m) {
    c_.require(m.commit || !has(isa::Erratum::uncommitted_fence), "S11",
               "a fence without commit orders nothing");
    check_form(m);
  }

  void operator()(const Barrier& m) {
    check_form(m);
    c_.require(in_.no_mask, "S10", "a barrier message lacks NoMask");
    c_.forbid(has(isa::Erratum::stale_notification) && !follows_cleared_notification(), "W14",
              "n0.0 is not cleared, with Switch, just before a barrier message");
    c_.require(wait_follows(), "S10", "a barrier message is not followed by `wait`");
    c_.forbid(state_ && !in_stage(Stage::tess_control) &&
                  !(in_stage(Stage::compute) && state_->compute.uses_barrier),
              "S10", "the state does not enable the barrier");
  }

  void operator()(const PixelInterpolation& m) {
    check_form(m);
    check_width(m.simd, "S1");
    c_.forbid(state_ && !(in_stage(Stage::fragment) && state_->fragment.uses_pixel_interpolator),
              "L1", "the state does not enable the pixel interpolator");
  }

  void operator()(const ThreadEnd& m) {
    check_form(m);
    c_.require(in_.end_of_thread, "S2", "a message to the thread spawner lacks EOT");
  }

 private:
  bool has(isa::Trait auto trait) const { return c_.target.has(trait); }
  bool in_stage(Stage stage) const { return state_ && state_->stage == stage; }

  void check_form(const auto& decoded) {
    const Message expected = decoded.encode(c_.target);
    c_.require(in_.message.length() == expected.length() &&
                   in_.message.has_header() == expected.has_header(),
               "S1", "the payload's length or header does not suit the message");
    c_.require(in_.message.response_length() == expected.response_length(), "S1",
               "the response length is not what the unit returns");
  }

  void check_width(unsigned simd, const char* rule) {
    c_.require(in_.exec_size <= simd, rule, "the send has more lanes than its message");
  }

  void check_surface(uint8_t surface) {
    if (surface == bindless_surface)
      return c_.require(has(isa::Feature::bindless_surfaces), "S9",
                        "this target has no bindless surfaces");
    if (!state_) return;
    if (surface == shared_memory_surface) {
      c_.require(in_stage(Stage::compute) && state_->compute.shared_bytes > 0, "S9",
                 "the state provides no shared memory");
    } else if (!is_stateless(surface)) {
      c_.require(surface < state_->binding_table_entries, "L1",
                 "a surface is beyond the binding table");
    }
  }

  void check_access(const auto& m, unsigned simd, bool writes) {
    check_form(m);
    check_width(std::max(simd, 8u), "S9");
    check_surface(m.surface);
    if constexpr (requires { m.commit; }) {
      c_.forbid(writes && !m.commit && has(isa::Erratum::unordered_writes), "W12",
                "a write lacks commit, so a later read may overtake it");
    }
    c_.forbid(
        writes && m.surface < stateless_incoherent_surface && state_ && !state_->writes_memory,
        "L1", "the kernel writes memory, but the state does not say so");
  }

  void check_atomic(AtomicOp op, unsigned bytes) {
    c_.forbid((op >= AtomicOp::fmax && !has(isa::Feature::float_atomics)) ||
                  (bytes == 8 && !has(isa::Feature::wide_atomics)),
              "S9", "this target lacks the atomic");
  }

  void check_typed(const auto& m, bool writes) {
    check_access(m, 8, writes);
    c_.require(m.coordinates >= 1 && m.coordinates <= 4, "S1",
               "a typed message needs one to four coordinates");
    c_.require(m.header || has(isa::Encoding::typed_without_header), "S9",
               "a typed message needs a header");
    c_.require(m.surface < stateless_incoherent_surface, "S9", "a typed message needs a surface");
    c_.require((in_.channel_offset & 8) == m.channel_offset, "S9",
               "the typed message is for other lanes than the send");
  }

  bool follows_cleared_notification() const {
    if (c_.index == 0) return false;
    const Instruction& last = c_.instructions[c_.index - 1];
    return last.opcode == Opcode::mov && last.dst.is(Arf::notification) && last.switch_thread &&
           last.no_mask && last.src[0] == imm_ud(0);
  }

  bool wait_follows() const {
    for (size_t i = c_.index + 1; i < c_.instructions.size(); ++i) {
      const Instruction& next = c_.instructions[i];
      if (next.opcode == Opcode::wait) return true;
      if (is_branch(next.opcode) || next.message.unit == Unit::gateway) break;
    }
    return false;
  }

  CheckContext& c_;
  const Instruction& in_;
  const LaunchState* state_;
};

}  // namespace

void check_send(CheckContext& c, const Instruction& in) {
  if (in.end_of_thread) check_end_of_thread(c, in);
  c.forbid(c.reg(in.src[0]) == preemption_register && !in.no_preemption &&
               c.target.has(isa::Erratum::preempted_payload),
           "W16", "a message from r2 lacks NoPreempt");
  if (in.descriptor_in_register) return;
  check_registers(c, in);
  std::visit(MessageChecks(c, in), decode_message(c.target, in.message));
}

}  // namespace genslc::gen

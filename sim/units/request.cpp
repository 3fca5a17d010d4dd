#include "sim/units/request.h"

#include <fmt/core.h>

#include "isa/gen/messages.h"

namespace genslc::sim {

// Unless weak memory is simulated, a fence only has to return its response.
template <>
void serve(const Request& request, const gen::MemoryFence& fence) {
  if (WeakMemory::View* view = request.thread.environment.weak_memory) {
    view->fence(fence.typed                                   ? Port::typed
                : fence.surface == gen::shared_memory_surface ? Port::shared
                                                              : Port::data);
  }
  for (unsigned i = 0; fence.commit && i < 8; ++i) request.respond(0, i, 8, {});
}

template <>
void serve(const Request& request, const gen::Barrier&) {
  Thread& thread = request.thread;
  const gen::LaunchState& state = thread.shader.state;
  const bool in_patch = state.stage == gen::Stage::tess_control;
  if (!thread.environment.group || !(in_patch || state.compute.uses_barrier))
    throw Trap("S10: the state does not enable the barrier");
  const uint32_t count =
      in_patch ? gen::Barrier::patch_count(thread.target, state.tess_control.instances) : 0;
  if (request.header(gen::Barrier::id_dword) != (token::barrier_id | count))
    throw Trap(
        "S10: the message does not hold the masked barrier id from r0.2, or a patch's thread "
        "count");
  thread.arrive_at_barrier();
}

template <>
void serve(const Request& request, const gen::ThreadEnd&) {
  if ((request.header(gen::thread_header::scratch_base_dword) & 0x3FF) != token::thread_id)
    throw Trap("S2: the last message is not a copy of r0");
}

template <>
void serve(const Request&, const gen::UnknownMessage&) {
  throw Trap("this message is not supported");
}

namespace {

template <class Kind>
void check_lengths(const isa::Target& target, const gen::Message& sent, const Kind& decoded) {
  // The length of a render target write depends on the launch state, so its unit checks that.
  if constexpr (!std::same_as<Kind, gen::UnknownMessage> &&
                !std::same_as<Kind, gen::RenderTargetWrite>) {
    const gen::Message expected = decoded.encode(target);
    if (sent.length() != expected.length() || sent.response_length() != expected.response_length())
      throw Trap("S1: the lengths in the descriptor do not suit the message");
  }
}

// For a math message, the implied move copies any source in the enabled lanes. For other units it
// copies a whole register.
void make_implied_move(Thread& thread, const gen::Instruction& send, uint32_t lanes) {
  const gen::Operand& source = send.src[1];
  const unsigned payload = send.src[0].byte_offset();
  const unsigned whole_source = thread.offset_of(source.reg(thread.target.registers.bytes));
  gen::Instruction move =
      gen::mov(8, gen::mrf_at(payload, gen::Type::ud), gen::grf_at(whole_source, gen::Type::ud));
  if (send.message.unit == gen::Unit::math) {
    move = gen::mov(send.exec_size, gen::mrf_at(payload, source.type), source);
    if (send.align16) move = move.in_align16(0xF, send.swizzle[1]);
  } else {
    lanes = 0xFF;
  }
  const Step step = prepare(thread.target, move);
  if (step.problem) throw Trap(step.problem);
  execute_arithmetic(thread.registers, step, {lanes});
}

}  // namespace

Request::Request(Thread& sender, const gen::Instruction& send, gen::Message sent, uint32_t enabled)
    : thread(sender), instruction(send), message(sent), lanes(enabled) {
  append(send.src[0], message.first_length());
  append(send.src[1], message.second_length);
  const isa::RegisterFile& file = thread.target.registers;
  if (send.dst.reg(file.bytes) + message.response_length() > file.count)
    throw Trap("S1: the response passes r127");
}

void Request::append(const gen::Operand& first, unsigned count) {
  const isa::RegisterFile& file = thread.target.registers;
  const unsigned reg = first.reg(file.bytes);
  if (reg + count > file.count) throw Trap("S1: the payload passes r127");
  if (first.is_mrf() && reg + count > file.message_registers)
    throw Trap("S16: the payload passes the last message register");
  const unsigned at = thread.offset_of(reg) + (first.is_mrf() ? offset::message : 0),
                 size = count * file.bytes;
  std::memcpy(values_ + dwords_, thread.registers.bytes + at, size);
  std::memcpy(undefined_ + dwords_, thread.registers.undefined + at, size);
  dwords_ += size / 4;
}

void Request::respond(unsigned index, unsigned lane, unsigned simd, Dword result) const {
  const unsigned dword = index * simd + lane;
  if (dword >= message.response_length() * dwords_per_register())
    throw Trap("S1: the response is too short");
  if (instruction.dst.is_grf())
    thread.registers.set(
        thread.offset_of(instruction.dst.reg(thread.target.registers.bytes), dword), result);
}

const Surface& Request::surface(unsigned index) const {
  StateTables* tables = thread.shader.tables.get();
  if (index == gen::bindless_surface && thread.target.has(isa::Feature::bindless_surfaces)) {
    if (thread.shader.heap) return thread.shader.heap->at(message.extended_control).surface;
    if (!tables) throw Trap("L1: the state has no heap of bindless surfaces");
    return tables->bindless_surface(message.extended_control);
  }
  if (tables) return tables->surface(index);
  if (index >= thread.shader.surfaces.size())
    throw Trap(fmt::format("nothing is bound at binding table index {}", index));
  return thread.shader.surfaces[index];
}

void send_message(Thread& thread, const gen::Instruction& send, uint32_t lanes) {
  gen::Message message = send.message;
  if (send.descriptor_in_register) {
    const Dword descriptor = thread.registers.dword(offset::address);
    thread.require_defined(descriptor.undefined, "F9: the descriptor in a0.0");
    message.descriptor = descriptor.value;
  }
  if (send.extended_descriptor_in_register) {
    const Dword extended = thread.registers.dword(offset::address + 4 * send.extended_address);
    thread.require_defined(extended.undefined, "F9: the extended descriptor in a0");
    message.take_extended_descriptor(extended.value);
  }
  if (send.src[0].is_mrf() && send.src[1].is_grf()) make_implied_move(thread, send, lanes);
  const Request request(thread, send, message, lanes);
  if (WeakMemory::View* view = thread.environment.weak_memory) {
    thread.in_flight
        ? view->begin_message(1U << send.dependencies.token, thread.in_flight->busy_tokens())
        : view->begin_message(0, 0);
  }
  if (thread.in_flight) thread.in_flight->start(send, message);
  std::visit(
      [&](const auto& decoded) {
        check_lengths(thread.target, message, decoded);
        serve(request, decoded);
      },
      gen::decode_message(thread.target, message));
}

}  // namespace genslc::sim

#include "sim/batch/command_streamer.h"

#include <utility>

#include "sim/batch/older_state.h"
#include "sim/dispatch.h"

namespace genslc::sim::batch {
namespace {

constexpr uint64_t max_commands = 10'000'000;  // A batch can jump back to itself.
constexpr Field post_sync_operation{1, 15, 14}, post_sync_to_register = bit(1, 23);
constexpr Field last_bindless_surface{18, 31, 12};

// Memory interface commands have a shorter opcode than the rest.
bool is_memory_command(uint32_t header) { return header >> 29 == 0; }

Command command_of(uint32_t header) {
  return Command(header >> 16 & (is_memory_command(header) ? 0xFF80 : 0xFFFF));
}

size_t dwords_of(uint32_t header) {
  const Command command = command_of(header);
  if (command < Command::math || command == Command::vf_statistics ||
      command == Command::pipeline_select)
    return 1;
  const bool may_be_long = command == Command::store_data || command == Command::stream_out_list;
  return (header & (may_be_long ? 0x1FF : 0xFF)) + 2;
}

// Follows jumps and calls, and gives `visit` every other command. Each is read only when its turn
// comes, since a batch may write to itself.
void walk(const Context& context, uint64_t address,
          const std::function<void(Command, const Words&)>& visit) {
  std::optional<uint64_t> return_address;
  for (uint64_t count = 0; count < max_commands; ++count) {
    const Words words = context.memory.read(address, dwords_of(context.memory.read(address, 1)[0]));
    const Command command = command_of(words[0]);
    address += words.dwords.size() * 4;
    if (command == Command::batch_end) {
      if (!return_address) return;
      address = *std::exchange(return_address, std::nullopt);
    } else if (command == Command::batch_start) {
      refuse(words.has(mi::adds_offset), "relative jumps");
      if (words.has(mi::jump_is_predicated) && !(context.registers.read(mmio::jump_predicate) & 1))
        continue;
      // There is one return address, so a second-level batch can only chain to another.
      if (words.has(mi::second_level) && !return_address) return_address = address;
      address = words.address(1, 2);
    } else {
      visit(command, words);
    }
  }
  throw Trap("the batch does not end");
}

// Translates 3DSTATE_CONSTANT_ALL into the commands that each set one stage's constants.
void set_constants(Context& context, const Words& all) {
  Words one{std::vector<uint32_t>(11)};
  for (unsigned buffer = 0, next = 2; buffer < 4; ++buffer) {
    if (!(all[all_constants::buffers] >> buffer & 1)) continue;
    one.dwords[1 + buffer / 2] |= (all[next] & 31) << buffer % 2 * 16;
    one.dwords[3 + 2 * buffer] = all[next++];
    one.dwords[4 + 2 * buffer] = all[next++];
  }
  using enum Command;
  for (unsigned stage = 0; const Command command :
                           {constants_vs, constants_hs, constants_ds, constants_gs, constants_ps})
    if (all[all_constants::stages] >> stage++ & 1) context.latest[command] = one;
}

}  // namespace

CommandStreamer::CommandStreamer(const isa::Target& target, Options options, Observer observer)
    : context_{target}, options_(std::move(options)), observer_(std::move(observer)) {}

void CommandStreamer::run(Memory memory, uint64_t start) {
  context_.memory = std::move(memory);
  walk(context_, start, [&](Command command, const Words& words) {
    context_.registers.count(mmio::timestamp, 1);
    if (!context_.dialect.is_restated) return execute(command, words);
    for (const Words& restated : older::restate_command(context_, command, words))
      execute(command_of(restated[0]), restated);
  });
}

void CommandStreamer::execute(Command command, const Words& words) {
  if (is_memory_command(words[0])) return execute_memory_command(context_, command, words);
  switch (command) {
    case Command::base_addresses: return set_base_addresses(words);
    case Command::pipe_control: return pipe_control(words);
    case Command::constants_all: return set_constants(context_, words);
    case Command::stream_out_buffer:
      return bind_capture_buffer(context_, words[stream_out::buffer_index], words);
    case Command::stream_out_buffer0:
    case Command::stream_out_buffer1:
    case Command::stream_out_buffer2:
    case Command::stream_out_buffer3:
      return bind_capture_buffer(context_, static_cast<unsigned>(command) % max_streams, words);
    case Command::primitive:
    case Command::walker:
      if (words.has(launch::predicated) && !context_.predicate_holds()) return;
      return command == Command::primitive ? run_draw(words) : run_dispatch(words);
    default: return set_state(command, words);
  }
}

void CommandStreamer::run_draw(const Words& primitive) {
  // Drivers use a draw of no vertices to flush, with whatever state there is.
  if ((primitive.has(launch::indirect) ? context_.registers.read(mmio::vertex_count)
                                       : primitive[2]) == 0)
    return;
  const Draw state = decode_draw(context_, primitive);
  observe({&state.vertex, &state.tess_control, &state.tess_evaluation, &state.geometry,
           &state.fragment},
          state.topology == Topology::rectangles, [&] {
            const DrawStatistics statistics = draw(state, options_);
            count_draw(context_, statistics);
            advance_capture_buffers(context_, statistics);
          });
}

void CommandStreamer::run_dispatch(const Words& walker) {
  const Dispatch state = decode_dispatch(context_, walker);
  observe({&state.shader}, false, [&] { dispatch(state.shader, state.groups, options_); });
  const gen::ComputeState& group = state.shader.state.compute;
  const unsigned simd = state.shader.kernels.front()->simd();
  const uint64_t invocations =
      (group.threads_per_group - 1) * simd + std::popcount(group.last_thread_mask << (32 - simd));
  context_.registers.count(mmio::compute_invocations,
                           invocations * state.groups[0] * state.groups[1] * state.groups[2]);
}

void CommandStreamer::set_state(Command command, const Words& words) {
  if (!is_plain_state(command)) refuse_command(words);
  refuse(command == Command::hiz_operation && words[1] >> 25, "hierarchical depth operations");
  if (command == Command::vertex_buffers) {
    for (unsigned i = 1; i + 3 < words.dwords.size(); i += 4) {
      const Words buffer{{words[i], words[i + 1], words[i + 2], words[i + 3]}};
      context_.vertex_buffers[buffer[vf::buffer]] = buffer;
    }
  }
  if (command == Command::vf_instancing)
    context_.instance_steps[words[vf::element]] = words.has(vf::instanced) ? words[2] : 0;
  context_.latest[command] = words;
}

// Bit 0 of each address says whether to change it.
void CommandStreamer::set_base_addresses(const Words& words) {
  const auto update = [&](uint64_t& base, unsigned dword) {
    if (words[dword] & 1) base = words.address(dword, 12);
  };
  update(context_.surface_base, 4);
  update(context_.dynamic_base, 6);
  update(context_.instruction_base, 10);
  update(context_.bindless_base, 16);
  if (words[16] & 1) context_.bindless_surfaces = words[last_bindless_surface] + 1;
}

// The simulator has no caches to flush and nothing to wait for, so only the post-sync write
// remains.
void CommandStreamer::pipe_control(const Words& words) {
  enum { nothing, immediate, pixel_count, timestamp };
  const unsigned operation = words[post_sync_operation];
  refuse(words.has(post_sync_to_register), "post-sync writes to registers");
  if (operation == nothing) return;
  const auto count = std::bit_cast<std::array<uint32_t, 2>>(context_.registers.read_pair(
      operation == timestamp ? mmio::timestamp : mmio::samples_passed));
  context_.memory.write(words.address(2, 2),
                        operation == immediate ? std::array{words[4], words[5]} : count);
}

void CommandStreamer::observe(std::initializer_list<const Shader*> shaders, bool is_blit,
                              const std::function<void()>& work) const {
  for (const Shader* shader : shaders)
    if (observer_.before) observer_.before(*shader);
  work();
  for (const Shader* shader : shaders)
    if (observer_.after) observer_.after(*shader, is_blit);
}

}  // namespace genslc::sim::batch

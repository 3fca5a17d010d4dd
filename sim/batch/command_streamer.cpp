#include "sim/batch/command_streamer.h"

#include "sim/batch/older_state.h"
#include "sim/dispatch.h"

namespace genslc::sim::batch {
namespace {

constexpr uint64_t max_commands = 10'000'000;  // A batch can jump back to itself.
constexpr Field second_level = bit(0, 22), post_sync_operation{1, 15, 14};
constexpr Field register_number{1, 22, 2};

// Memory interface commands have a shorter opcode than the rest.
bool is_memory_command(uint32_t header) { return header >> 29 == 0; }

Command command_of(uint32_t header) {
  return Command(header >> 16 & (is_memory_command(header) ? 0xFF80 : 0xFFFF));
}

[[noreturn]] void refuse_command(const Words& words) {
  throw Trap(fmt::format("the simulator does not know the command {:#010x}", words[0]));
}

Words fetch(const Memory& memory, uint64_t address) {
  const uint32_t header = memory.read(address, 1)[0];
  const Command command = command_of(header);
  const bool has_length = command >= Command::semaphore_wait && command != Command::vf_statistics &&
                          command != Command::pipeline_select;
  return memory.read(address, has_length ? (header & 0xFF) + 2 : 1);
}

// Follows jumps, and calls `visit` with each command that is not one.
void walk(const Memory& memory, uint64_t address,
          const std::function<void(Command, const Words&)>& visit) {
  for (uint64_t count = 0; count < max_commands; ++count) {
    const Words words = fetch(memory, address);
    const Command command = command_of(words[0]);
    address += words.dwords.size() * 4;
    if (command == Command::batch_end) return;
    if (command == Command::batch_start) {
      refuse(words.has(second_level), "second-level batches");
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
  walk(context_.memory, start, [&](Command command, const Words& words) {
    if (!context_.dialect.is_restated) return execute(command, words);
    for (const Words& restated : older::restate_command(context_, command, words))
      execute(command_of(restated[0]), restated);
  });
}

void CommandStreamer::execute(Command command, const Words& words) {
  if (is_memory_command(words[0])) return execute_memory_command(command, words);
  switch (command) {
    case Command::base_addresses: return set_base_addresses(words);
    case Command::pipe_control: return pipe_control(words);
    case Command::constants_all: return set_constants(context_, words);
    case Command::primitive: {
      if (words[2] == 0 && !words.has(launch::indirect))
        return;  // Drivers use such a draw to flush.
      const Draw state = decode_draw(context_, words);
      return observe({&state.vertex, &state.tess_control, &state.tess_evaluation, &state.geometry,
                      &state.fragment},
                     state.topology == Topology::rectangles,
                     [&] { samples_passed_ += draw(state, options_); });
    }
    case Command::walker: {
      const Dispatch state = decode_dispatch(context_, words);
      return observe({&state.shader}, false,
                     [&] { dispatch(state.shader, state.groups, options_); });
    }
    default: return set_state(command, words);
  }
}

void CommandStreamer::execute_memory_command(Command command, const Words& words) {
  const Memory& memory = context_.memory;
  std::map<uint32_t, uint32_t>& registers = context_.registers;
  const uint32_t named = words.in_place(register_number);
  switch (command) {
    case Command::noop:
    case Command::semaphore_wait: return;  // Nothing else is running.
    case Command::store_data:
      if (words.dwords.size() < 4) refuse_command(words);
      return memory.write(words.address(1, 2), std::span(words.dwords).subspan(3));
    case Command::copy_memory:
      return memory.write(words.address(1, 2), memory.read(words.address(3, 2), 1).dwords);
    case Command::store_register:
      refuse(!registers.contains(named), "the hardware's counters");
      return memory.write(words.address(2, 2), {&registers[named], 1});
    case Command::load_register:
      for (unsigned i = 1; i + 1 < words.dwords.size(); i += 2) registers[words[i]] = words[i + 1];
      return;
    case Command::load_register_from_memory:
      registers[named] = memory.read(words.address(2, 2), 1)[0];
      return;
    case Command::copy_register: registers[words[2]] = registers[named]; return;
    default: refuse_command(words);
  }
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
}

// The simulator has no caches to flush and nothing to wait for, so only the post-sync write
// remains.
void CommandStreamer::pipe_control(const Words& words) {
  enum { nothing, immediate, pixel_count, timestamp };
  const unsigned operation = words[post_sync_operation];
  if (operation == nothing) return;
  const auto count =
      std::bit_cast<std::array<uint32_t, 2>>(operation == timestamp ? ++clock_ : samples_passed_);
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

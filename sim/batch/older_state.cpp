#include "sim/batch/older_state.h"

namespace genslc::sim::batch::older {
namespace {

struct Move {
  Field from, to;
};
using Moves = std::initializer_list<Move>;

constexpr Move dword(unsigned from, unsigned to) { return {whole(from), whole(to)}; }
constexpr Move same(Field field) { return {field, field}; }

Words moved(const Words& from, Moves moves, Words to = {}) {
  for (const Move& move : moves) to.set(move.to, from[move.from]);
  return to;
}

using Is = Command;

struct Restatement {
  Command from, to;
  Moves moves;
};

constexpr Field cull_distances{1, 7, 0};
constexpr Moves constants = {dword(1, 1), dword(2, 2), dword(3, 3),
                             dword(4, 5), dword(5, 7), dword(6, 9)};

// A command that has no row stays as it is.
// clang-format off
constexpr Restatement restatements[] = {
    {Is::base_addresses, Is::base_addresses, {dword(2, 4), dword(3, 6), dword(5, 10)}},
    {Is::pipe_control, Is::pipe_control,
     {dword(1, 1), {{2, 31, 3}, {2, 31, 3}}, dword(3, 4), dword(4, 5)}},
    {Is::media_vfe, Is::media_vfe, {dword(1, 1)}},
    {Is::walker, Is::walker,
     {same({0, 15, 8}), dword(1, 1), dword(2, 4), dword(4, 7), dword(6, 10), dword(8, 12),
      dword(9, 13)}},
    {Is::primitive, Is::vf_topology, {same(vf::topology)}},
    {Is::primitive, Is::primitive,
     {same({0, 15, 8}), dword(1, 1), dword(2, 2), dword(3, 3), dword(4, 4), dword(5, 5),
      dword(6, 6)}},
    {Is::constants_vs, Is::constants_vs, constants},
    {Is::constants_hs, Is::constants_hs, constants},
    {Is::constants_ds, Is::constants_ds, constants},
    {Is::constants_gs, Is::constants_gs, constants},
    {Is::constants_ps, Is::constants_ps, constants},
    {Is::vs, Is::vs,
     {dword(1, 1), dword(2, 3), dword(3, 4), dword(4, 6), {bit(5, 0), vs::enabled},
      {bit(5, 10), vs::counts}}},
    {Is::hs, Is::hs,
     {dword(1, 1), dword(2, 2), dword(3, 3), dword(4, 5), dword(5, 7)}},
    {Is::ds, Is::ds,
     {dword(1, 1), dword(2, 3), dword(3, 4), dword(4, 6), {{5, 2, 0}, {7, 2, 0}},
      {bit(5, 10), ds::counts}}},
    {Is::gs, Is::gs,
     {dword(1, 1), dword(2, 3), dword(3, 4), dword(4, 6), {{5, 23, 0}, {7, 23, 0}}}},
    {Is::stream_out, Is::stream_out, {dword(1, 1), dword(2, 2)}},
    {Is::clip, Is::clip, {same(clip::counts), dword(2, 2), dword(3, 3)}},
    {Is::clip, Is::raster, {{bit(2, 27), raster::clip_near}}},
    {Is::clip, Is::vs, {{cull_distances, vs::cull_distances}}},
    {Is::clip, Is::ds, {{cull_distances, ds::cull_distances}}},
    {Is::clip, Is::gs, {{cull_distances, gs::cull_distances}}},
    {Is::sf, Is::sf, {same(sf::viewport_transform), same(sf::counts),  dword(2, 2), dword(3, 3)}},
    {Is::sf, Is::raster,
     {{bit(1, 0), raster::counter_clockwise}, same({1, 9, 3}), {bit(2, 9), raster::multisample},
      {bit(2, 11), raster::scissor}, {{2, 30, 29}, raster::cull}, dword(4, 2), dword(5, 3),
      dword(6, 4)}},
    {Is::sbe, Is::sbe,
     {{{1, 9, 4}, sbe::read_offset}, same(sbe::read_length), same({1, 27, 20}),
      dword(10, sbe::point_coordinates), dword(11, sbe::flat)}},
    {Is::sbe, Is::sbe_swizzle,
     {dword(2, 1), dword(3, 2), dword(4, 3), dword(5, 4), dword(6, 5), dword(7, 6), dword(8, 7),
      dword(9, 8)}},
    {Is::wm, Is::wm,
     {same(wm::stipple), same(wm::barycentric_modes), same(wm::early_tests), same(wm::counts)}},
    {Is::wm, Is::ps_extra,
     {{bit(1, 10), ps_extra::coverage}, {bit(1, 19), ps_extra::w}, {bit(1, 20), ps_extra::depth},
      {{1, 24, 23}, ps_extra::computed_depth}, {bit(1, 25), ps_extra::kills},
      {bit(1, 29), ps_extra::valid}}},
    {Is::ps, Is::ps,
     {dword(1, 1), dword(2, 3), dword(3, 4), {{4, 4, 0}, {6, 4, 0}}, {bit(4, 6), bit(6, 6)},
      {bit(4, 8), bit(6, 8)}, {bit(4, 11), ps::push_constants}, dword(5, 7), dword(6, 8),
      dword(7, 10)}},
    {Is::ps, Is::ps_extra, {{bit(4, 9), ps_extra::sample_mask}}},
    {Is::older_multisample, Is::multisample, {same(sample_count_log2)}},
    {Is::depth_buffer, Is::depth_buffer, {dword(1, 1), dword(2, 2), dword(3, 4), dword(4, 5)}},
    {Is::depth_buffer, Is::stencil_buffer, {}},
    {Is::stencil_buffer, Is::stencil_buffer, {same(stencil_state::pitch), dword(2, 2)}},
    {Is::index_buffer, Is::index_buffer, {{{0, 9, 8}, vf::index_size}, dword(1, 2)}}};
// clang-format on

Words command_words(Command command, Words words) {
  words.set({0, 31, 16}, static_cast<uint32_t>(command));
  return words;
}

// The rows of one layer: the first two levels, and twelve units of alignment for the rest.
uint32_t layer_rows(uint32_t height, uint32_t alignment, bool has_levels = true) {
  const auto aligned = [=](uint32_t rows) {
    return (rows + alignment - 1) / alignment * alignment;
  };
  return aligned(height) + (has_levels ? aligned(std::max(height / 2, 1u)) + 12 * alignment : 0);
}

// Fills in the fields that need more than a move.
void complete(const Context& context, Command from, const Words& old, Command to, Words& words) {
  const bool is_haswell = context.dialect.has_haswell_fields;
  const uint32_t depth_height = old[Field{3, 31, 18}] + 1;
  if (from == Command::depth_buffer) {
    refuse(old[5] != 0, "offsets into depth buffers");
    to == from ? words.set(depth_state::layer_pitch, layer_rows(depth_height, 4))
               : words.set(context.dialect.stencil_layer_pitch, layer_rows(depth_height, 8));
  }
  if (from == Command::stencil_buffer)
    words.set(bit(1, 31), is_haswell ? old[bit(1, 31)] : old[2] != 0);
  // Helper pixels run whatever this says.
  if (from == Command::ps && to == from) words.set(ps::vector_mask, true);
  if (from == Command::gs) words.set(gs::control_data, old[is_haswell ? bit(6, 31) : bit(5, 24)]);
  if (from == Command::index_buffer) words.set(whole(4), old[2] + 1 - old[1]);
  if (from == Command::wm && to == Command::ps_extra) {
    refuse(old.has(bit(1, 30)) || old.has({1, 28, 27}), "hierarchical depth operations");
    words.set(ps_extra::per_sample, !old.has(bit(2, 31)) && old.has(bit(1, 1)));
  }
  if (from == Command::media_vfe) {
    constexpr Field size{1, 3, 0};
    words.set(size, is_haswell ? old[size] + 1 : std::bit_width(old[size]));
  }
}

Words restate_tests(const Words& state) {
  using namespace stencil_state;
  return moved(state, {{bit(2, 26), depth_state::write},
                       {bit(2, 31), depth_state::test},
                       {{2, 29, 27}, depth_state::compare},
                       {bit(0, 18), write},
                       {bit(0, 31), test},
                       {bit(0, 15), two_sided},
                       {{0, 30, 28}, front.compare},
                       {{0, 27, 19}, {1, 31, 23}},
                       {{0, 14, 12}, back.compare},
                       {{0, 11, 3}, {1, 19, 11}},
                       dword(1, 2)});
}

// On these targets a vertex buffer has an end address, which may be past its memory. The instance
// step belongs to the buffer, not to the element.
std::vector<Words> restate_vertex_buffers(const Context& context, const Words& old) {
  std::vector<Words> commands = {old};
  for (unsigned i = 1; i + 3 < old.dwords.size(); i += 4) {
    const Words first{{old[i]}};
    commands[0].dwords[i + 2] = 0;
    commands[0].dwords[i + 3] =
        std::min<size_t>(old[i + 2] + 1 - old[i + 1], context.memory.from(old[i + 1]).size());
    Words instancing{{0, first[vf::buffer], old[i + 3]}};
    instancing.set(vf::instanced, first[bit(0, 20)]);
    commands.push_back(command_words(Command::vf_instancing, instancing));
  }
  return commands;
}

// On these targets, the vertex id and the instance id are among the values that an element's
// component can select.
std::vector<Words> restate_vertex_elements(Words elements) {
  constexpr unsigned zero = 2, vertex_id = 5, instance_id = 6;
  Words generated{{0, 0}};
  for (unsigned i = 1; i + 1 < elements.dwords.size(); i += 2) {
    for (unsigned component = 0; component < 4; ++component) {
      Field control = vf::components[component];
      control.dword += i;
      const unsigned choice = elements[control];
      if (choice != vertex_id && choice != instance_id) continue;
      generated.dwords[1] |= (1 << 15 | component << 13 | i / 2)
                             << (choice == instance_id ? 16 : 0);
      elements.set(control, zero);
    }
  }
  return {elements, command_words(Command::vf_generated, generated)};
}

// On these targets the buffer has an end address, and holds its own pitch.
std::vector<Words> restate_capture_buffer(const Context& context, const Words& old) {
  using namespace stream_out;
  Words buffer = moved(old, {same(buffer_index), dword(2, buffer_address)});
  buffer.set(buffer_enabled, old[3] > old[2]);
  buffer.set(last_dword, (old[3] - old[2]) / 4 - 1);
  return {command_words(Command::stream_out_buffer, buffer),
          command_words(Command::stream_out, moved(old, {{{1, 11, 0}, pitches[old[buffer_index]]}},
                                                   context[Command::stream_out]))};
}

}  // namespace

std::vector<Words> restate_command(const Context& context, Command command, const Words& words) {
  switch (command) {
    case Command::vertex_buffers: return restate_vertex_buffers(context, words);
    case Command::vertex_elements: return restate_vertex_elements(words);
    case Command::stream_out_buffer: return restate_capture_buffer(context, words);
    case Command::older_depth_stencil_pointer:
      return {command_words(Command::depth_stencil,
                            restate_tests(context.dynamic_state(words.in_place({1, 31, 6}), 3)))};
    case Command::store_data: {
      Words store = moved(words, {dword(2, 1)}, words);
      store.set(whole(2), 0);
      return {store};
    }
    default: break;
  }
  std::vector<Words> commands;
  for (const auto& [from, to, moves] : restatements) {
    if (from != command) continue;
    Words& restated = commands.emplace_back(command_words(to, moved(words, moves, context[to])));
    complete(context, from, words, to, restated);
  }
  // Before Haswell, the index that restarts a strip is all ones.
  if (command == Command::index_buffer && !context.dialect.has_haswell_fields) {
    Words restart{{0, ~0u >> (32 - (8 << std::min(words[Field{0, 9, 8}], 2u)))}};
    restart.set(vf::restart, words[bit(0, 10)]);
    commands.push_back(command_words(Command::vf, restart));
  }
  if (commands.empty()) commands.push_back(words);
  return commands;
}

Words restate_surface(const Context& context, const Words& state) {
  using namespace surface_state;
  refuse(state.has(bit(5, 20)), "surfaces that start two rows into a tile");
  Words words =
      moved(state, {same({0, 31, 18}), dword(1, address), dword(2, 2), dword(3, 3), dword(4, 4),
                    dword(5, 5), same(bit(6, 0)), dword(7, 7), same(align_y)});
  words.set(tiling, state.has(bit(0, 14)) ? state[Field{0, 14, 13}] : 0);
  words.set(align_x, state[bit(0, 15)] + 1);
  words.set(layer_pitch,
            layer_rows(state[height] + 1, 2 << state[align_y], !state.has(bit(0, 10))));
  for (unsigned i = 0; i < 4 && !context.target.has(isa::Feature::texture_swizzle); ++i)
    words.set(swizzle[i], static_cast<unsigned>(Swizzle::red) + i);
  return words;
}

Words restate_interface_descriptor(const Words& descriptor) {
  return moved(descriptor, {dword(0, 0), dword(1, 2), dword(2, 3), dword(3, 4), dword(4, 5),
                            dword(5, 6), dword(6, 7)});
}

Words restate_blend(const Words& entry) {
  return moved(entry, {same(blend::enabled),
                       {{0, 9, 5}, blend::color[0]},
                       {{0, 4, 0}, blend::color[1]},
                       {{0, 13, 11}, blend::color[2]},
                       {{0, 24, 20}, blend::alpha[0]},
                       {{0, 19, 15}, blend::alpha[1]},
                       {{0, 28, 26}, blend::alpha[2]},
                       {{1, 27, 24}, blend::disabled_channels},
                       {bit(1, 22), blend::has_logic_op},
                       {{1, 21, 18}, blend::logic_op}});
}

Words restate_common_blend(const Words& entry) {
  return moved(entry, {same(blend::independent_alpha),
                       {bit(1, 16), blend::alpha_test},
                       {{1, 15, 13}, blend::alpha_compare},
                       {bit(1, 30), blend::alpha_to_one},
                       {bit(1, 31), blend::alpha_to_coverage}});
}

}  // namespace genslc::sim::batch::older

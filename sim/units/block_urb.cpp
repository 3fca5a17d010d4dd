// The URB messages of vec4 and setup threads. They move whole slots of one or two URB entries, and
// have the handles, offsets and masks in a header.
#include <utility>

#include "sim/units/request.h"

namespace genslc::sim {
namespace {

using gen::BlockUrbMessage;
using Arrangement = BlockUrbMessage::Arrangement;
using isa::Feature;

constexpr const char* wrong_handle = "S7: the header does not hold the thread's URB handles";

void put(Vertex& entry, uint64_t slot, unsigned component, Dword data) {
  if (slot >= entry.size()) throw Trap("L1: a URB message passes the end of the entry");
  entry[slot].value[component] = data.value;
  entry[slot].undefined = (entry[slot].undefined & ~(1 << component)) | (data.undefined != 0)
                                                                            << component;
}

void allocate_vertex(const Request& request) {
  GeometryProgress& progress = *request.thread.environment.geometry;
  if (progress.open_handle) throw Trap("S14: an entry is allocated before the last is complete");
  progress.open_handle = token::first_urb_handle + 1 + progress.emitted.size() % 64;
  request.respond(0, 0, 8, {*progress.open_handle});
}

class BlockAccess {
 public:
  BlockAccess(const Request& request, const BlockUrbMessage& message)
      : request_(request),
        message_(message),
        thread_(request.thread),
        environment_(thread_.environment) {}

  void run() {
    if (request_.lanes >> 8) throw Trap("S7: a URB message is wider than SIMD8");
    if (message_.arrangement == Arrangement::transposed) return write_planes();
    for (unsigned half = 0; half < (is_interleaved() ? 2 : 1); ++half) {
      if (is_interleaved() && !request_.half(half)) continue;
      if (message_.registers > 0) message_.write ? write(half) : read(half);
      if (message_.complete && !message_.write) release(half);
    }
    if (!environment_.geometry) return;
    if (allocates_vertices()) return finish_vertex();
    if (request_.instruction.end_of_thread) take_vertex_counts();
  }

 private:
  bool is_interleaved() const { return message_.arrangement == Arrangement::interleaved; }
  bool allocates_vertices() const {
    return environment_.geometry && thread_.target.has(Feature::geometry_allocates_vertices);
  }

  Dword handle(unsigned half) const {
    const Dword dword = request_.at(0, message_.header_handle_dword + half);
    return {dword.value & gen::geometry_handle::handle_mask,
            dword.undefined & gen::geometry_handle::handle_mask};
  }

  Dword first_slot(unsigned half) const {
    const Dword own =
        message_.header_offsets ? request_.at(0, message_.header_offset_dword + half) : Dword{};
    return {(own.value + message_.offset) * (message_.one_slot ? 1 : 2), own.undefined};
  }

  // Calls `visit` with a data register, a dword of it, and the slot that this belongs to.
  void for_each_dword(unsigned half, auto visit) const {
    uint32_t enabled = is_interleaved() ? 0xF << half * 4 : message_.one_slot ? 0xF : 0xFF;
    const bool has_masks = !thread_.target.has(isa::Encoding::urb_allocation);
    if (has_masks || is_interleaved()) enabled &= request_.lanes;
    if (has_masks) {
      const Dword masks = request_.at(0, message_.header_mask_dword);
      thread_.require_defined(masks.undefined >> message_.header_mask_shift & enabled,
                              "a URB channel mask");
      enabled &= masks.value >> message_.header_mask_shift;
    }
    for (unsigned reg = 0; reg < message_.registers; ++reg)
      for_each_bit(enabled, [&](unsigned dword) {
        visit(reg, dword, is_interleaved() ? reg : reg * 2 + dword / 4);
      });
  }

  Vertex& writable_entry(unsigned half) const {
    thread_.require_defined(handle(half).undefined, "a URB handle");
    if (allocates_vertices()) {
      if (handle(half).value != environment_.geometry->open_handle) throw Trap(wrong_handle);
      return environment_.urb.front();
    }
    const uint32_t index = handle(half).value - token::first_urb_handle;
    if (index >= environment_.urb.size()) throw Trap(wrong_handle);
    return environment_.urb[index];
  }

  void write(unsigned half) const {
    Vertex& entry = writable_entry(half);
    const Dword first = first_slot(half);
    thread_.require_defined(first.undefined, "a URB offset");
    for_each_dword(half, [&](unsigned reg, unsigned dword, unsigned slot) {
      put(entry, uint64_t{first.value} + slot, dword % 4, request_.at(1 + reg, dword));
    });
  }

  void write_planes() const {
    Vertex& entry = writable_entry(0);
    for (unsigned reg = 0; reg < message_.registers; ++reg) {
      for (unsigned dword = 0; dword < 8; ++dword)
        put(entry, message_.offset * 2 + reg / 3 * 8 + dword, reg % 3 == 2 ? 3 : reg % 3,
            request_.at(1 + reg, dword));
    }
  }

  // A shader may index its inputs out of range, so long as it does not use the result.
  void read(unsigned half) const {
    const Dword first = first_slot(half);
    const Vertex nothing;
    const Vertex* entry = &nothing;
    if (!handle(half).undefined && !first.undefined) {
      const uint32_t input = handle(half).value - token::first_input_handle;
      entry = input < environment_.urb_inputs.size() ? environment_.urb_inputs[input]
                                                     : &writable_entry(half);
      if (environment_.released_inputs && input < 32 &&
          (*environment_.released_inputs >> input & 1))
        throw Trap("S14: an input vertex is read after its release");
    }
    for_each_dword(half, [&](unsigned reg, unsigned dword, unsigned slot) {
      request_.respond(reg, dword, 8,
                       component_of(*entry, uint64_t{first.value} + slot, dword % 4));
    });
  }

  void release(unsigned half) const {
    const uint32_t input = handle(half).value - token::first_input_handle;
    if (!environment_.released_inputs || handle(half).undefined ||
        input >= environment_.urb_inputs.size() || (*environment_.released_inputs >> input & 1))
      throw Trap("S14: what is released is not an input vertex that the patch still holds");
    *environment_.released_inputs |= 1u << input;
  }

  void take_vertex_counts() const {
    const Dword counts = request_.at(0, message_.header_count_dword);
    for (unsigned half = 0; half < environment_.urb.size(); ++half) {
      thread_.require_defined(counts.undefined >> half * 16 & 0xFFFF, "the vertex count");
      environment_.geometry->counts[half] = counts.value >> half * 16 & 0xFFFF;
    }
  }

  void emit_vertex(Emitted& emitted) const {
    constexpr uint32_t kinds[] = {BlockUrbMessage::of_points, BlockUrbMessage::of_line_strips,
                                  BlockUrbMessage::of_triangle_strips};
    const uint32_t flags = request_.header(message_.header_count_dword);
    const bool is_first = emitted.empty() || emitted.back().ends_strip;
    if ((flags & 0x7E) != (kinds[static_cast<unsigned>(thread_.shader.state.geometry.output)] |
                           (is_first ? message_.starts_strip : 0)))
      throw Trap("S14: a vertex's header has the wrong topology, or the wrong start of a strip");
    emitted.push_back({std::exchange(writable_entry(0), unwritten_entry(thread_.shader.state)), 0,
                       (flags & message_.ends_strip) != 0});
  }

  void finish_vertex() const {
    GeometryProgress& progress = *environment_.geometry;
    if (message_.complete) {
      if (handle(0).value != progress.open_handle) throw Trap(wrong_handle);
      if (message_.used) emit_vertex(progress.emitted);
      progress.open_handle.reset();
    }
    if (message_.allocate) allocate_vertex(request_);
    if (!request_.instruction.end_of_thread) return;
    if (!progress.has_synchronised || progress.open_handle ||
        (!progress.emitted.empty() && !progress.emitted.back().ends_strip))
      throw Trap("S14: the thread ends without its turn, or with an entry or a strip still open");
  }

  const Request& request_;
  const BlockUrbMessage& message_;
  const Thread& thread_;
  const Environment& environment_;
};

}  // namespace

template <>
void serve(const Request& request, const BlockUrbMessage& message) {
  BlockAccess(request, message).run();
}

template <>
void serve(const Request& request, const gen::GeometrySync&) {
  GeometryProgress* progress = request.thread.environment.geometry;
  if (!progress || std::exchange(progress->has_synchronised, true))
    throw Trap("S14: only a geometry thread waits for its turn, and only once");
  allocate_vertex(request);
}

}  // namespace genslc::sim

#include "sim/units/memory.h"

#include <cstring>

namespace genslc::sim {
namespace {

using Kind = Memory::Kind;

Port port_of(const Thread& thread, Kind kind) {
  if (kind == Kind::constants) return Port::constant;
  if (kind == Kind::shared && thread.target.has(isa::Feature::shared_memory_fence))
    return Port::shared;
  return kind == Kind::image && thread.target.has(isa::Erratum::typed_fence) ? Port::typed
                                                                             : Port::data;
}

Place place_of_texel(const Surface& surface, TexelPosition position) {
  const unsigned size = info_of(surface.format).bytes;
  return {surface.address_of(position, size), nullptr, size};
}

}  // namespace

Dword Memory::read(uint64_t address, unsigned size) const {
  Dword result{0, ~low_bits(size * 8)};
  size = before_padding(address, size);
  if (!holds(address, size)) return {0, kind_ == Kind::shared ? ~0u : result.undefined};
  Place place = place_of(address, size);
  Contents seen;
  if (WeakMemory::View* view = thread_.environment.weak_memory; view && !is_scratch()) {
    const Port port = port_of(thread_, kind_);
    seen = is_atomic_ ? view->read_atomically(port, place) : view->read(port, place);
    place = {seen.bytes.data(), seen.shadow.data(), size};
  }
  std::memcpy(&result.value, place.bytes, size);
  if (undefined_) std::memcpy(&result.undefined, place.shadow, size);
  return result;
}

void Memory::write(uint64_t address, Dword data, unsigned size) const {
  if (!holds(address, size)) return;
  if (!undefined_) thread_.require_defined(data.undefined & low_bits(size * 8), stored_data);
  const Place place = place_of(address, size);
  WeakMemory::View* view = thread_.environment.weak_memory;
  if (!view || is_scratch()) {
    std::memcpy(place.bytes, &data.value, size);
    if (undefined_) std::memcpy(place.shadow, &data.undefined, size);
    return;
  }
  Contents contents;
  std::memcpy(contents.bytes.data(), &data.value, size);
  std::memcpy(contents.shadow.data(), &data.undefined, size);
  const Port port = port_of(thread_, kind_);
  is_atomic_ ? view->write_atomically(port, place, contents) : view->write(port, place, contents);
}

unsigned Memory::before_padding(uint64_t address, unsigned size) const {
  const bool is_inside = address < bytes_.size() && address + size <= bytes_.size() + padding_;
  return is_inside ? std::min<size_t>(size, bytes_.size() - address) : size;
}

bool Memory::holds(uint64_t address, unsigned size) const {
  if (address + size <= bytes_.size()) return true;
  if (kind_ == Kind::scratch)
    throw Trap("S12: an access passes the end of the thread's scratch space");
  if (kind_ == Kind::global) throw Trap("nothing is mapped at a virtual address");
  return false;
}

Texel load_texel(const Thread& thread, const Surface& surface, TexelPosition position) {
  WeakMemory::View* view = thread.environment.weak_memory;
  if (!view || !surface.contains(position)) return surface.load(position);
  const Contents seen = view->read(port_of(thread, Kind::image), place_of_texel(surface, position));
  return info_of(surface.format).unpack(seen.bytes.data());
}

void store_texel(const Thread& thread, const Surface& surface, TexelPosition position,
                 const Texel& texel, unsigned channel_mask) {
  WeakMemory::View* view = thread.environment.weak_memory;
  if (!view || !surface.contains(position)) return surface.store(position, texel, channel_mask);
  const Port port = port_of(thread, Kind::image);
  const Place place = place_of_texel(surface, position);
  Contents contents = channel_mask == 0xF ? Contents() : view->read(port, place);
  info_of(surface.format).pack(texel, contents.bytes.data(), channel_mask);
  view->write(port, place, contents);
}

}  // namespace genslc::sim

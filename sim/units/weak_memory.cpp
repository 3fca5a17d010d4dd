#include "sim/units/weak_memory.h"

#include <algorithm>

namespace genslc::sim {
namespace {

constexpr size_t store_buffer_size = 256;
// One message in this many reads fresh values, and in each turn one buffered write in this many
// reaches memory.
constexpr unsigned one_fresh_read_in = 4;
constexpr unsigned one_drained_write_in = 16;

}  // namespace

// Writes to one location reach memory in program order, so committing a write also commits the
// earlier writes that overlap it.
void WeakMemory::View::commit_if(auto&& is_due) {
  std::vector<Write> due;
  for (size_t i = store_buffer_.size(); i-- > 0;) {
    const Write& write = store_buffer_[i];
    const auto follows_it = [&](const Write& later) { return later.place.overlaps(write.place); };
    if (!is_due(write) && std::ranges::none_of(due, follows_it)) continue;
    due.push_back(write);
    store_buffer_.erase(store_buffer_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  for (; !due.empty(); due.pop_back())
    write_atomically(due.back().port, due.back().place, due.back().contents);
}

void WeakMemory::View::begin_message(isa::TokenMask token, isa::TokenMask busy_tokens) {
  std::erase_if(open_reads_, [&](const OpenRead& read) {
    const bool has_arrived = (read.token & busy_tokens) == 0;
    if (has_arrived) observed_ = std::max(observed_, read.time);
    return has_arrived;
  });
  token_ = token;
  hits_cache_ = memory_.random_() % one_fresh_read_in != 0;
}

Contents WeakMemory::View::read(Port port, Place place) {
  if (port == Port::constant) return read_at(port, place, 0);
  Time time = hits_cache_ ? oldest_visible_[static_cast<size_t>(port)] : memory_.now_;
  for (unsigned i = 0; i < place.size; ++i) time = std::max(time, seen_[place.bytes + i]);
  for (unsigned i = 0; i < place.size; ++i) seen_[place.bytes + i] = time;

  Contents contents = read_at(port, place, time);
  for (const Write& own : store_buffer_) {
    for (unsigned i = 0; own.place.overlaps(place) && i < own.place.size; ++i) {
      const auto at = static_cast<size_t>(own.place.bytes + i - place.bytes);
      if (at >= place.size) continue;
      contents.bytes[at] = own.contents.bytes[i];
      contents.shadow[at] = own.contents.shadow[i];
    }
  }
  return contents;
}

Contents WeakMemory::View::read_at(Port port, Place place, Time time) {
  open_reads_.push_back({port, token_, time});
  Contents contents;
  for (unsigned i = 0; i < place.size; ++i) {
    const std::vector<Change>& changes = memory_.history_[place.bytes + i];
    const auto next = std::ranges::upper_bound(changes, time, {}, &Change::time);
    const bool is_current = next == changes.end();
    contents.bytes[i] = is_current ? place.bytes[i] : next->byte;
    if (place.shadow) contents.shadow[i] = is_current ? place.shadow[i] : next->shadow;
  }
  return contents;
}

void WeakMemory::View::write(Port port, Place place, const Contents& contents) {
  if (store_buffer_.size() == store_buffer_size)
    commit_if([&](const Write& write) { return &write == store_buffer_.data(); });
  store_buffer_.push_back({port, place, contents});
}

Contents WeakMemory::View::read_atomically(Port port, Place place) {
  commit_if([&](const Write& write) { return write.place.overlaps(place); });
  return read_at(port, place, memory_.now_);
}

void WeakMemory::View::write_atomically(Port port, Place place, const Contents& contents) {
  const Time time = last_write_[static_cast<size_t>(port)] = ++memory_.now_;
  for (unsigned i = 0; i < place.size; ++i) {
    memory_.history_[place.bytes + i].push_back(
        {time, place.bytes[i], place.shadow ? place.shadow[i] : uint8_t{0}});
    seen_[place.bytes + i] = time;
    place.bytes[i] = contents.bytes[i];
    if (place.shadow) place.shadow[i] = contents.shadow[i];
  }
}

void WeakMemory::View::fence(Port port) {
  commit_if([&](const Write& write) { return write.port == port; });
  Time& oldest = oldest_visible_[static_cast<size_t>(port)];
  oldest = std::max({oldest, observed_, last_write_[static_cast<size_t>(port)]});
  for (const OpenRead& read : open_reads_) {
    if (read.port == port) oldest = std::max(oldest, read.time);
  }
}

void WeakMemory::View::pass_barrier() { oldest_visible_.fill(memory_.now_); }

void WeakMemory::drain_some() {
  for (View& view : views_)
    view.commit_if([&](const View::Write&) { return random_() % one_drained_write_in == 0; });
}

void WeakMemory::drain_all() {
  for (View& view : views_) view.commit_if([](const View::Write&) { return true; });
}

}  // namespace genslc::sim

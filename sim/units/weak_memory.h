// A memory that is as weak as the Vulkan memory model allows, so that a missing fence or reload
// gives a wrong result. It is weaker than any Gen chip is known to be.
//
// Until a thread sends a fence, its writes wait in a store buffer and leave it in any order, and
// its reads may return stale values. Each location is still coherent: its writes have one order, no
// thread sees them in another, and every write becomes visible eventually.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <random>
#include <unordered_map>
#include <vector>

#include "isa/register_file.h"

namespace genslc::sim {

// The paths to memory that need separate fences. No fence affects the constant cache.
enum class Port : uint8_t { data, shared, typed, constant };

// Where the bytes of one access are. Only shared memory has a shadow of undefined bits.
struct Place {
  uint8_t* bytes;
  uint8_t* shadow;
  unsigned size;

  bool overlaps(const Place& other) const {
    return bytes < other.bytes + other.size && other.bytes < bytes + size;
  }
};

struct Contents {
  std::array<uint8_t, 16> bytes = {}, shadow = {};
};

class WeakMemory {
 public:
  // What one thread sees.
  class View {
   public:
    explicit View(WeakMemory& memory) : memory_(memory) {}

    // The masks are of scoreboard tokens: the one that this message takes, and those of earlier
    // messages whose results have not arrived. Both are zero without a software scoreboard.
    void begin_message(isa::TokenMask token, isa::TokenMask busy_tokens);

    Contents read(Port port, Place place);
    void write(Port port, Place place, const Contents& contents);
    // An atomic reads the newest value and writes at once.
    Contents read_atomically(Port port, Place place);
    void write_atomically(Port port, Place place, const Contents& contents);

    // Commits the port's buffered writes, and makes its later reads no older than anything read so
    // far. A read on another port counts only once its result has arrived.
    void fence(Port port);
    // A barrier orders the threads' reads, but it commits no write.
    void pass_barrier();

   private:
    friend class WeakMemory;
    using Time = uint64_t;

    struct Write {
      Port port;
      Place place;
      Contents contents;
    };
    struct OpenRead {
      Port port;
      isa::TokenMask token;
      Time time;
    };

    Contents read_at(Port port, Place place, Time time);
    void commit_if(auto&& is_due);

    WeakMemory& memory_;
    std::vector<Write> store_buffer_;
    std::unordered_map<const uint8_t*, Time> seen_;
    std::array<Time, 4> oldest_visible_ = {}, last_write_ = {};  // For each port.
    Time observed_ = 0;  // The latest of the reads whose results have arrived.
    std::vector<OpenRead> open_reads_;
    isa::TokenMask token_ = 0;
    bool hits_cache_ = false;
  };

  explicit WeakMemory(std::mt19937_64& random) : random_(random) {}

  View& add_view() { return views_.emplace_back(*this); }
  // These commit some, or all, of the buffered writes.
  void drain_some();
  void drain_all();

 private:
  // What a byte held before the write at `time`.
  struct Change {
    View::Time time;
    uint8_t byte, shadow;
  };

  std::mt19937_64& random_;
  std::list<View> views_;
  std::unordered_map<const uint8_t*, std::vector<Change>> history_;
  View::Time now_ = 0;  // The number of writes so far.
};

}  // namespace genslc::sim

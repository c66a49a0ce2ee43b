// Who waits for whom: blocked time by peer, and a table of the long waits.
#pragma once

#include <map>
#include <tuple>

#include "measurement/profile/peers.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {

/// An interval for which a call was blocked.
struct Wait {
  enum Kind : uint8_t { receive, send, collective, imbalance };

  Kind kind;
  uint64_t ticks;
  uint64_t comm_identity;
  int peer = no_peer;
  uint64_t bytes = 0;
};

class Waits {
 public:
  /// Counts a wait of the call in progress.
  void count(const CallSite *site, const Wait &wait) {
    if (wait.kind == Wait::receive) peers[wait.peer].receive_wait_ticks.add(wait.ticks);
    if (wait.kind == Wait::send) peers[wait.peer].send_wait_ticks.add(wait.ticks);
    if (wait.ticks >= long_wait_ticks_) [[unlikely]]
      count_long(site, wait.kind, wait.ticks, wait.comm_identity, wait.peer, wait.bytes);
  }

  /// Notes how long a blocking receive took: the shortest such time is the cost of its size.
  void note_receive_time(uint64_t bytes, uint64_t ticks) {
    Counter &best = best_ticks_[get_size_class(bytes)];
    if (ticks < best.value || !best.value) best.set(ticks);
  }

  void initialize() { index_ = new std::map<Key, Row *>; }
  void publish();

 private:
  static constexpr int capacity = 4096;

  struct Row {
    SharedValue<int> kind, site, peer, size_class, duration_class;
    SharedValue<uint64_t> comm;
    Counter calls, bytes, ticks;
  };
  using Key = std::tuple<int, int, int, int, int, uint64_t>;  // a row's first six members

  [[gnu::cold]] void count_long(const CallSite *site, Wait::Kind kind, uint64_t ticks,
                                uint64_t comm, int peer, uint64_t bytes) noexcept;
  Row &get_row(const Key &key);

  uint64_t long_wait_ticks_ = 0;  // set by the first wait that is timed
  Counter best_ticks_[size_class_count];
  std::map<Key, Row *> *index_ = nullptr;  // never destroyed
  SharedValue<int> row_count_;
  bool has_overflowed_ = false;
  Row rows_[capacity];
};

MPIT_HIDDEN extern constinit Waits waits;

}  // namespace mpit::measurement

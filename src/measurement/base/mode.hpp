// What a call must do beyond counting, in one word so that one comparison selects the fast path.
#pragma once

#include <atomic>
#include <climits>

#include "measurement/base/shared_value.hpp"

namespace mpit::measurement {

class alignas(uint64_t) Mode {
 public:
  /// Whether calls are only counted.
  bool is_counting_only() const { return is_zero(*reinterpret_cast<const Word *>(this)); }

  /// Whether calls are timed, and nothing requires the general path.
  bool allows_timed_fast_path() const { return is_positive(clock.value); }

  bool needs_clock() const { return __builtin_expect((clock.get() & INT_MAX) != 0, 0); }

  /// Whether an event listener or mpit.sync_collectives needs code that the fast paths leave out.
  bool needs_general_path() const { return __builtin_expect(clock.get() < 0, 0); }

  /// Adds `change`, 1 or -1, to the number of such users. Safe from any thread.
  void add_general_path_user(int change) {
    const std::atomic_ref flags{clock.value};
    for (int count = general_path_users_ += change, applied = -1; count != applied;
         count = general_path_users_) {
      count > 0 ? flags.fetch_or(INT_MIN) : flags.fetch_and(INT_MAX);
      applied = count;
    }
  }

  SubscriberCount clock;  // its sign bit is set while the general path is needed
  SubscriberCount call_sites;

 private:
  using Word [[gnu::may_alias]] = uint64_t;
  std::atomic<int> general_path_users_ = 0;
};

MPIT_HIDDEN constinit inline Mode mode;

}  // namespace mpit::measurement

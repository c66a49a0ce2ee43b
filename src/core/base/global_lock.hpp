// The one lock under which the core's data structures change.
#pragma once

#include "core/base/sync.hpp"
#include "support/biased_lock.hpp"

namespace mpit::core {

/// Holds the lock for a scope. It is never held across a callback, and never taken by an
/// async-signal-safe operation. It needs no memory.
class GlobalLock {
 public:
  GlobalLock() {
    if (!thread_.try_lock()) lock_slow();
  }
  ~GlobalLock() { thread_.unlock(); }
  GlobalLock(const GlobalLock &) = delete;
  GlobalLock &operator=(const GlobalLock &) = delete;

 private:
  [[gnu::cold]] static void lock_slow() noexcept;
  [[gnu::constructor(101)]] static void set_up_process();

  [[gnu::tls_model(
      "initial-exec")]] static constinit thread_local support::BiasedLock::ThreadState thread_;
};

}  // namespace mpit::core

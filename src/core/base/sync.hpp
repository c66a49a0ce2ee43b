// Synchronisation that is safe in signal handlers and across fork.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>

namespace mpit::core {

inline constexpr auto relaxed = std::memory_order_relaxed;
inline constexpr auto acquire = std::memory_order_acquire;
inline constexpr auto release = std::memory_order_release;

/// Incremented in the child at each fork. Locks and counts of an earlier epoch are ignored.
extern std::atomic<uint32_t> fork_epoch;

/// One step of a spin wait, whose delay grows with `attempt`. Async-signal-safe.
void back_off(unsigned attempt);

/// A sequence lock that signal handlers may use: a writer blocks signals, so that no handler ever
/// waits for the thread it has interrupted.
class SignalSafeLock {
 public:
  /// Odd while a writer holds the lock. Data read between two equal, even versions is consistent.
  uint64_t version() const { return version_.load(acquire); }

  class Writer {
   public:
    explicit Writer(SignalSafeLock &lock);
    ~Writer();
    Writer(const Writer &) = delete;
    Writer &operator=(const Writer &) = delete;

    /// The version before this writer took the lock.
    uint64_t found() const { return found_; }

   private:
    SignalSafeLock &lock_;
    uint64_t found_ = 0;
    sigset_t mask_{};
  };

 private:
  std::atomic<uint32_t> holder_{0};  // its fork epoch + 1
  std::atomic<uint64_t> version_{0};
};

}  // namespace mpit::core

// A spin lock that costs a plain store while one thread has it to itself.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace mpit::support {

/// Executes a memory barrier on every thread of the process. Async-signal-safe. Only a process for
/// which register_process_barrier() has returned true may rely on it.
void run_process_barrier() noexcept;

/// Registers the process with membarrier(2), and returns whether that is available. The first call
/// takes milliseconds if the process has several threads.
bool register_process_barrier() noexcept;

/// The first thread to take the lock gets its bias, and from then on takes it without an atomic
/// read-modify-write. Another thread revokes the bias with membarrier(2), and a long run of
/// consecutive acquisitions earns it again. Not recursive, and not async-signal-safe.
class alignas(64) BiasedLock {
 public:
  /// One thread's state for one lock. Once used, it may be destroyed only after
  /// lock_unbiased(); when its thread has exited, another thread may take it over.
  class ThreadState {
   public:
    constexpr ThreadState() = default;

    /// For constant initialisation in thread-local storage, which cannot point into itself.
    constexpr explicit ThreadState(std::nullptr_t) noexcept : held_flag_(nullptr) {}

    /// Takes the lock if this thread has the bias. After false, call lock() or lock_slow().
    bool try_lock() {
      is_holding_.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      return __builtin_expect(has_bias_.load(std::memory_order_acquire), 1);
    }

    void unlock() { held_flag_->store(false, std::memory_order_release); }

    /// Makes the next try_lock() fail. The thread must not hold the lock.
    void drop_bias() { has_bias_.store(false, std::memory_order_release); }

   private:
    friend class BiasedLock;
    void back_off();

    std::atomic<bool> has_bias_ = false;
    std::atomic<bool> is_holding_ = false;         // through the bias
    std::atomic<bool> *held_flag_ = &is_holding_;  // that flag, or the spin lock's
    // In nanoseconds: <chrono> would add a second to the compile time of every user.
    int64_t last_retry_ = 0, retry_delay_ = 0;
  };

  /// Allows biasing, if membarrier(2) is available. Until then the lock is a plain spin lock.
  void enable_bias() noexcept { can_bias_.store(register_process_barrier()); }

  void lock(ThreadState &thread) {
    if (!thread.try_lock()) lock_slow(thread);
  }

  /// Takes the lock after `thread.try_lock()` has failed.
  [[gnu::cold]] void lock_slow(ThreadState &thread) noexcept;

  /// Takes the lock without the bias, and leaves no pointer to any thread's state in it.
  [[gnu::cold]] void lock_unbiased(ThreadState &thread) noexcept;

  /// Unlocks in the child of a fork, which `thread` made while it held the lock.
  void reset_after_fork(ThreadState &thread) noexcept;

 private:
  void lock_spin_lock(ThreadState &thread);
  void revoke_bias(ThreadState &previous);

  std::atomic<bool> is_locked_ = false;
  std::atomic<bool> can_bias_ = false;
  ThreadState *last_owner_ = nullptr;  // the only thread that may have the bias
  unsigned acquisitions_until_bias_ = 0;
};

}  // namespace mpit::support

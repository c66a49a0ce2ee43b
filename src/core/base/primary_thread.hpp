// Most processes use the core from one thread, whose read guards need no atomic read-modify-write.
#pragma once

#include <atomic>

namespace mpit::core {

/// The thread that loads the library. Where other threads increment a shared count atomically, it
/// stores to a count of its own and checks is_unfenced(). Any other thread calls require_fences()
/// before it reads such a count. There is no primary thread if the process has several threads at
/// load time, or cannot use membarrier(2). Async-signal-safe.
class PrimaryThread {
 public:
  static bool is_caller() { return is_caller_; }

  /// For the primary thread. If true, a later require_fences() will see its stores so far.
  static bool is_unfenced() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return state_.load(std::memory_order_acquire) == State::unfenced;
  }

  /// Makes is_unfenced() false permanently. The first call takes microseconds.
  static void require_fences() {
    if (state_.load(std::memory_order_acquire) != State::fenced) [[unlikely]]
      switch_to_fences();
  }

 private:
  enum class State { fenced, unfenced, switching };

  [[gnu::constructor(101)]] static void select();
  [[gnu::cold]] static void switch_to_fences();

  [[gnu::tls_model("initial-exec")]] static __thread bool is_caller_;
  [[gnu::visibility("hidden")]] static std::atomic<State> state_;
};

}  // namespace mpit::core

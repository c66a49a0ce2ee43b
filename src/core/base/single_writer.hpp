// Lets the only thread that writes some data update it in bulk, without atomic instructions.
#pragma once

#include "core/base/sync.hpp"

namespace mpit::core {

/// Tracks whether more than one thread has written. A new thread may reuse the ID of one that has
/// exited, and is then the single writer. Async-signal-safe.
class SingleWriter {
 public:
  /// Makes the calling thread the single writer. Call it before the data is published.
  void claim() { thread_.store(get_thread_id(), relaxed); }

  /// Whether register_caller would do nothing.
  bool is_caller_registered() const {
    const void *thread = thread_.load(acquire);
    return thread == get_thread_id() || !thread;
  }

  /// Call it before any write. Another thread's first call waits for run_exclusively to return.
  void register_caller() {
    if (!is_caller_registered()) [[unlikely]]
      make_shared_by_all();
  }

  /// If the caller is the single writer, runs `action()` with other writers and signals blocked,
  /// and returns true. Costs two system calls.
  template <class Action>
  bool run_exclusively(Action action) {
    if (thread_.load(relaxed) != get_thread_id()) return false;
    const SignalSafeLock::Writer writer(lock_);
    if (thread_.load(relaxed) != get_thread_id()) return false;
    action();
    return true;
  }

 private:
  static const void *get_thread_id() { return &identity_; }

  [[gnu::noinline, gnu::cold]] void make_shared_by_all() {
    const SignalSafeLock::Writer writer(lock_);
    thread_.store(nullptr, release);
  }

  [[gnu::tls_model("initial-exec")]] static inline __thread char identity_;

  std::atomic<const void *> thread_{nullptr};  // null once there are several writers
  SignalSafeLock lock_;
};

}  // namespace mpit::core

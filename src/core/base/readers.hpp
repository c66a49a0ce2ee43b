// Lets the owner of some data wait until no other thread uses it.
#pragma once

#include <memory>

#include "core/base/primary_thread.hpp"
#include "core/base/sync.hpp"

namespace mpit::core {

/// Counts the threads that use some data. The owner sets a "closed" flag and then waits; a reader
/// constructs a ReadGuard and then checks the flag.
class ReaderCount {
 public:
  /// Returns once no other thread holds a guard. This thread's own guards, further up its stack,
  /// cannot be waited for: the outermost one takes a reference to `keep_alive` instead.
  void wait(const std::shared_ptr<void> &keep_alive = nullptr);

  /// Whether the calling thread holds a guard.
  bool includes_this_thread() const;

 private:
  friend class ReadGuard;
  // Each holds a fork epoch in its high half and a count in its low half.
  std::atomic<uint64_t> primary_count_{0}, other_count_{0};
};

/// Counts the calling thread as a reader, for a scope. Async-signal-safe.
class ReadGuard {
 public:
  explicit ReadGuard(ReaderCount &readers)
      : readers_(readers), outer_(innermost_), epoch_(fork_epoch.load(relaxed)) {
    if (PrimaryThread::is_caller()) {
      // A signal handler between the load and the store restores the count before it returns.
      readers.primary_count_.store(increment(readers.primary_count_.load(relaxed)), relaxed);
      if (!PrimaryThread::is_unfenced()) readers.primary_count_.fetch_add(0);
    } else {
      auto word = readers.other_count_.load(relaxed);
      while (!readers.other_count_.compare_exchange_weak(word, increment(word))) {
      }
    }
    innermost_ = this;
  }
  ~ReadGuard() {
    innermost_ = outer_;
    if (epoch_ != fork_epoch.load(relaxed)) return;
    if (PrimaryThread::is_caller())
      readers_.primary_count_.store(readers_.primary_count_.load(relaxed) - 1, release);
    else
      readers_.other_count_.fetch_sub(1, release);
  }
  ReadGuard(const ReadGuard &) = delete;
  ReadGuard &operator=(const ReadGuard &) = delete;

 private:
  friend class ReaderCount;
  [[gnu::tls_model("initial-exec")]] static __thread ReadGuard *innermost_;

  uint64_t increment(uint64_t word) const {
    return (word >> 32 == epoch_ ? word : uint64_t{epoch_} << 32) + 1;
  }

  ReaderCount &readers_;
  ReadGuard *outer_;
  uint32_t epoch_;
  std::shared_ptr<void> retained_;
};

}  // namespace mpit::core

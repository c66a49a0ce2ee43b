// The state of each thread, and the lock that guards all other measurement state.
//
// Measurement code runs under one biased lock, which it releases around every call to the MPI
// library and to a tool. So each metric has one writer at a time, and needs no atomic
// read-modify-write.
#pragma once

#include <atomic>

#include "measurement/base/functions.hpp"
#include "measurement/base/shared_value.hpp"
#include "support/biased_lock.hpp"

namespace mpit::measurement {

struct Object;

class alignas(64) ThreadState {
 public:
  constexpr explicit ThreadState(Function function) noexcept {
    entry.value = make_entry_point(function);
  }

  /// Enables the lock's bias, and makes the lock safe across fork. Call it once.
  static void initialize();

  /// The calling thread's state. Throws std::bad_alloc at a thread's first call.
  static ThreadState &get_current();

  /// States are reused and never freed, so this list can be read without the lock.
  static const ThreadState *get_first();
  const ThreadState *get_next() const { return next_; }

  /// Takes the lock if this thread has the bias. After false, call lock() or lock_slow().
  bool try_lock() { return lock_state_.try_lock(); }
  [[gnu::cold]] void lock_slow() noexcept;
  void lock() {
    if (!try_lock()) lock_slow();
  }
  void unlock() { lock_state_.unlock(); }

  /// Notes, without the lock, that an error handler has changed an error into MPI_SUCCESS. The flag
  /// is tested only after a failed try_lock(), which this causes, so other calls pay nothing.
  void note_suppressed_error() {
    has_suppressed_error = true;
    lock_state_.drop_bias();
  }

  SharedValue<EntryPoint> entry;  // the call in progress; a further call is nested
  Counter call_start_ticks;       // when the MPI library was entered; 0 unless the call is timed
  uint64_t ticks_in_mpi = 0;
  Object *destroy_queue = nullptr;
  bool is_destroying = false;
  bool has_suppressed_error = false;

 private:
  static ThreadState &attach();
  void detach();

  std::atomic<bool> is_attached_ = true;
  support::BiasedLock::ThreadState lock_state_;
  ThreadState *next_ = nullptr;
};

/// Initial value of `this_thread`. Its `entry` is not `outside_mpi`, so the nesting check also
/// sends a thread's first call to the slow path.
MPIT_HIDDEN extern ThreadState uninitialized_thread;
extern __thread ThreadState *this_thread __attribute__((tls_model("initial-exec")));

inline ThreadState &ThreadState::get_current() {
  return this_thread == &uninitialized_thread ? attach() : *this_thread;
}

/// Holds the measurement lock.
class LockGuard {
 public:
  explicit LockGuard(ThreadState &thread = ThreadState::get_current()) : thread_(thread) {
    thread_.lock();
  }
  LockGuard(const LockGuard &) = delete;
  ~LockGuard() { thread_.unlock(); }

 private:
  ThreadState &thread_;
};

/// Releases the measurement lock for a scope. Unreferenced objects may be destroyed meanwhile.
class UnlockGuard {
 public:
  explicit UnlockGuard(ThreadState &thread = *this_thread) : thread_(thread) { thread_.unlock(); }
  UnlockGuard(const UnlockGuard &) = delete;
  ~UnlockGuard() { thread_.lock(); }

 private:
  ThreadState &thread_;
};

/// Returns `action()`, which runs without the measurement lock.
decltype(auto) run_unlocked(auto action) {
  const UnlockGuard unlocked;
  return action();
}

/// In its scope, this thread's MPI calls are mpit's own, and are not counted.
class UncountedScope {
 public:
  UncountedScope() {
    if (outer_entry_ == outside_mpi) thread_.entry.set(make_entry_point(Function::internal));
  }
  UncountedScope(const UncountedScope &) = delete;
  ~UncountedScope() { thread_.entry.set(outer_entry_); }

 private:
  ThreadState &thread_ = ThreadState::get_current();
  EntryPoint outer_entry_ = thread_.entry.value;
};

/// In its scope, this thread runs the application's code from within MPI, and its calls count.
class CallbackScope {
 public:
  CallbackScope() {
    thread_.entry.set(outside_mpi);
    thread_.call_start_ticks.set(0);
  }
  CallbackScope(const CallbackScope &) = delete;

  ~CallbackScope() {
    // The time of the inner calls is not also charged to the outer one.
    const uint64_t inner_ticks = thread_.ticks_in_mpi - initial_ticks_in_mpi_;
    thread_.call_start_ticks.set(outer_start_ticks_ ? outer_start_ticks_ + inner_ticks : 0);
    thread_.entry.set(outer_entry_);
  }

 private:
  ThreadState &thread_ = ThreadState::get_current();
  EntryPoint outer_entry_ = thread_.entry.value;
  uint64_t outer_start_ticks_ = thread_.call_start_ticks.value;
  uint64_t initial_ticks_in_mpi_ = thread_.ticks_in_mpi;
};

}  // namespace mpit::measurement

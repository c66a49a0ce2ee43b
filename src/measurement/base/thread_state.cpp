#include "measurement/base/thread_state.hpp"

#include <pthread.h>

namespace mpit::measurement {

constinit ThreadState uninitialized_thread{Function::internal};
__thread ThreadState *this_thread = &uninitialized_thread;

namespace {

constinit std::atomic<ThreadState *> first_thread = nullptr;
constinit support::BiasedLock measurement_lock;
constinit pthread_key_t thread_exit_key{};

/// Holds the lock across a fork by a thread that has never called MPI, which needs no allocation.
/// The C library runs the handlers of one fork at a time.
constinit ThreadState fork_state{Function::internal};

ThreadState &get_forking_thread() {
  return this_thread == &uninitialized_thread ? fork_state : *this_thread;
}

}  // namespace

void ThreadState::initialize() {
  measurement_lock.enable_bias();
  pthread_key_create(&thread_exit_key, [](void *thread) {
    this_thread = &uninitialized_thread;
    static_cast<ThreadState *>(thread)->detach();
  });
  const auto reset_in_child = [] {
    measurement_lock.reset_after_fork(get_forking_thread().lock_state_);
    for (ThreadState *thread = first_thread; thread; thread = thread->next_) {
      if (thread != this_thread) thread->detach();
    }
  };
  pthread_atfork([] { get_forking_thread().lock(); }, [] { get_forking_thread().unlock(); },
                 reset_in_child);
}

const ThreadState *ThreadState::get_first() { return first_thread.load(std::memory_order_acquire); }

ThreadState &ThreadState::attach() {
  ThreadState *thread = first_thread.load(std::memory_order_acquire);
  while (thread && thread->is_attached_.exchange(true, std::memory_order_acquire)) {
    thread = thread->next_;
  }
  if (!thread) {
    thread = new ThreadState{Function::none};
    thread->next_ = first_thread.load();
    while (!first_thread.compare_exchange_weak(thread->next_, thread)) {
    }
  }
  pthread_setspecific(thread_exit_key, thread);
  this_thread = thread;
  return *thread;
}

void ThreadState::detach() {
  entry.set(outside_mpi);
  call_start_ticks.set(0);
  is_attached_.store(false, std::memory_order_release);
}

void ThreadState::lock_slow() noexcept { measurement_lock.lock_slow(lock_state_); }

}  // namespace mpit::measurement

#include "support/biased_lock.hpp"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <utility>

namespace mpit::support {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Enough to make the microseconds of a revocation negligible.
constexpr unsigned acquisitions_for_bias = 100000;

int64_t get_nanoseconds() { return Clock::now().time_since_epoch() / 1ns; }

bool call_membarrier(int command) {
  const int saved_errno = errno;
  const bool succeeded = syscall(SYS_membarrier, command, 0, 0) == 0;
  errno = saved_errno;
  return succeeded;
}

/// Spins, since the lock is held for nanoseconds, but yields to a holder that was descheduled.
void wait_until_clear(const std::atomic<bool> &flag) {
  for (int spin_count = 0; flag.load(std::memory_order_acquire); ++spin_count) {
    if (spin_count > 200) sched_yield();
  }
}

}  // namespace

bool register_process_barrier() noexcept {
  return call_membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

void run_process_barrier() noexcept {
  if (call_membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  // A seccomp filter was installed after registration. No processor buffers a store for this long.
  for (const auto deadline = Clock::now() + 10ms; Clock::now() < deadline;) sched_yield();
}

// Threads that take the lock back to back would move the guarded data between cores at every
// acquisition. So the delay doubles while a thread keeps colliding, and decays otherwise.
void BiasedLock::ThreadState::back_off() {
  const int64_t now = get_nanoseconds();
  retry_delay_ = now - last_retry_ < 3'000 ? std::min<int64_t>(2 * retry_delay_ + 100, 16'000)
                                           : retry_delay_ / 2;
  do {
    last_retry_ = get_nanoseconds();
  } while (last_retry_ < now + retry_delay_);
}

void BiasedLock::lock_spin_lock(ThreadState &thread) {
  thread.is_holding_.store(false, std::memory_order_release);
  thread.held_flag_ = &is_locked_;
  while (is_locked_.exchange(true, std::memory_order_acquire)) {
    thread.back_off();
    wait_until_clear(is_locked_);
  }
}

void BiasedLock::revoke_bias(ThreadState &previous) {
  acquisitions_until_bias_ = acquisitions_for_bias;
  if (!previous.has_bias_.load(std::memory_order_acquire)) return;
  previous.has_bias_.store(false);
  // After this, `previous` has either seen that it lost the bias, or we see that it is inside.
  run_process_barrier();
  wait_until_clear(previous.is_holding_);
}

void BiasedLock::lock_unbiased(ThreadState &thread) noexcept {
  thread.drop_bias();
  lock_spin_lock(thread);
  if (ThreadState *previous = std::exchange(last_owner_, nullptr)) revoke_bias(*previous);
}

void BiasedLock::lock_slow(ThreadState &thread) noexcept {
  lock_spin_lock(thread);
  ThreadState *previous = std::exchange(last_owner_, &thread);
  if (previous && previous != &thread) {
    revoke_bias(*previous);
  } else if (acquisitions_until_bias_ > 0) {
    --acquisitions_until_bias_;
  } else if (can_bias_.load(std::memory_order_relaxed)) {
    thread.has_bias_.store(true, std::memory_order_relaxed);
    thread.is_holding_.store(true, std::memory_order_relaxed);
    std::exchange(thread.held_flag_, &thread.is_holding_)->store(false, std::memory_order_release);
  }
}

void BiasedLock::reset_after_fork(ThreadState &thread) noexcept {
  thread.unlock();
  // A thread that was waiting for the bias owner had set this, and does not exist in the child.
  is_locked_.store(false, std::memory_order_release);
  if (last_owner_) last_owner_ = &thread;
}

}  // namespace mpit::support

#include "core/base/sync.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

namespace mpit::core {

constinit std::atomic<uint32_t> fork_epoch{0};

void back_off(unsigned attempt) {
  if (attempt < 64) return;
  const int saved = errno;
  if (attempt < 96) {
    sched_yield();
  } else {
    // The C library's sleeps are cancellation points.
    const timespec pause{0, 50'000};
    syscall(SYS_nanosleep, &pause, nullptr);
  }
  errno = saved;
}

SignalSafeLock::Writer::Writer(SignalSafeLock &lock) : lock_(lock) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &mask_);
  const uint32_t holder = fork_epoch.load(relaxed) + 1;
  for (unsigned attempt = 0; lock.holder_.exchange(holder, acquire) == holder; ++attempt)
    back_off(attempt);
  found_ = lock.version_.fetch_or(1);
}

SignalSafeLock::Writer::~Writer() {
  lock_.version_.store((found_ | 1) + 1, release);
  lock_.holder_.store(0, release);
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

}  // namespace mpit::core

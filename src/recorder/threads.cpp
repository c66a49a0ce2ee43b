#include "recorder/threads.hpp"

#include <dirent.h>
#include <linux/close_range.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

namespace mpit::recording {
namespace {

/// A new thread inherits its creator's mask, so it never runs with a signal unblocked.
class SignalBlocker {
 public:
  SignalBlocker() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_mask_);
  }
  SignalBlocker(const SignalBlocker &) = delete;
  ~SignalBlocker() { pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

 private:
  sigset_t previous_mask_{};
};

/// For kernels before 5.9. A copy that stayed open would keep a pipe's reader from seeing its end.
bool unshare_and_close_copies() {
  if (unshare(CLONE_FILES) != 0) return false;
  DIR *directory = opendir("/proc/thread-self/fd");
  if (!directory) return false;
  while (const dirent *entry = readdir(directory)) {
    const auto descriptor = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
    if (descriptor > STDERR_FILENO && descriptor != dirfd(directory))
      syscall(SYS_close, descriptor);
  }
  closedir(directory);
  return true;
}

/// Libraries that interpose I/O, such as profilers and sanitizers, identify files by descriptor
/// number, so this thread's must differ from those that the application is likely to use. This also
/// closes the copies of the standard input and output.
void reserve_low_descriptors(long spare_count) {
  const long count = std::min(sysconf(_SC_OPEN_MAX), 1024L) - spare_count;
  const long filler = syscall(SYS_eventfd2, 0, 0);
  for (long descriptor = 0; descriptor < count; descriptor++) {
    if (descriptor != STDERR_FILENO) syscall(SYS_dup3, filler, descriptor, 0);
  }
}

}  // namespace

std::thread start_thread(std::function<void()> body) {
  const SignalBlocker blocker;
  return std::thread([body = std::move(body)] {
    pthread_setname_np(pthread_self(), "mpit-record");
    body();
  });
}

// System calls, since a library that interposes close() would take these for the application's.
bool unshare_descriptors(int spare_count) {
  if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0 &&
      !unshare_and_close_copies()) {
    return false;
  }
  reserve_low_descriptors(spare_count);
  return true;
}

void run_with_private_descriptors(const std::function<void()> &action) {
  std::exception_ptr exception;
  start_thread([&] {
    try {
      if (unshare_descriptors(32)) action();
    } catch (const std::exception &) {
      exception = std::current_exception();
    }
  }).join();
  if (exception) std::rethrow_exception(exception);
}

}  // namespace mpit::recording

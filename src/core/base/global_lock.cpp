#include "core/base/global_lock.hpp"

#include <pthread.h>
#include <sys/single_threaded.h>

namespace mpit::core {
namespace {

/// Among threads, enabling the bias takes milliseconds, which this many acquisitions repay.
constexpr unsigned acquisitions_before_enabling_bias = 100000;

/// The lock may keep a pointer to a thread's state only if it will be told of the thread's exit.
enum class ExitHandler : uint8_t { unset, set, unavailable };

constinit support::BiasedLock biased_lock;
constinit pthread_key_t exit_key{};
constinit bool has_exit_key = false;
constinit unsigned slow_acquisition_count = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local ExitHandler exit_handler{};

}  // namespace

[[gnu::tls_model(
    "initial-exec")]] constinit thread_local support::BiasedLock::ThreadState GlobalLock::thread_{
    nullptr};

void GlobalLock::lock_slow() noexcept {
  if (exit_handler == ExitHandler::unset && has_exit_key)
    exit_handler =
        pthread_setspecific(exit_key, &thread_) == 0 ? ExitHandler::set : ExitHandler::unavailable;
  if (exit_handler != ExitHandler::set) return biased_lock.lock_unbiased(thread_);
  biased_lock.lock_slow(thread_);
  if (++slow_acquisition_count == acquisitions_before_enabling_bias) biased_lock.enable_bias();
}

void GlobalLock::set_up_process() {
  has_exit_key = pthread_key_create(&exit_key, [](void * /*thread*/) {
                   exit_handler = ExitHandler::unavailable;
                   biased_lock.lock_unbiased(thread_);
                   thread_.unlock();
                 }) == 0;
  if (__libc_single_threaded) biased_lock.enable_bias();
  const auto in_child = [] {
    fork_epoch.fetch_add(1);
    biased_lock.reset_after_fork(thread_);
  };
  pthread_atfork(
      [] {
        if (!thread_.try_lock()) lock_slow();
      },
      [] { thread_.unlock(); }, in_child);
}

}  // namespace mpit::core

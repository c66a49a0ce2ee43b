#include "core/base/primary_thread.hpp"

#include <sys/single_threaded.h>

#include "support/biased_lock.hpp"

namespace mpit::core {

[[gnu::tls_model("initial-exec")]] __thread bool PrimaryThread::is_caller_ = false;
constinit std::atomic<PrimaryThread::State> PrimaryThread::state_{State::fenced};

void PrimaryThread::select() {
  // With several threads, registration takes milliseconds.
  is_caller_ = __libc_single_threaded && support::register_process_barrier();
  if (is_caller_) state_.store(State::unfenced);
}

void PrimaryThread::switch_to_fences() {
  state_.store(State::switching);
  support::run_process_barrier();
  state_.store(State::fenced);
}

}  // namespace mpit::core

#include "core/base/readers.hpp"

namespace mpit::core {

[[gnu::tls_model("initial-exec")]] __thread ReadGuard *ReadGuard::innermost_ = nullptr;

void ReaderCount::wait(const std::shared_ptr<void> &keep_alive) {
  const uint32_t epoch = fork_epoch.load(relaxed);
  uint32_t own = 0;
  ReadGuard *outermost = nullptr;
  for (ReadGuard *guard = ReadGuard::innermost_; guard; guard = guard->outer_) {
    if (&guard->readers_ != this) continue;
    own += guard->epoch_ == epoch;
    outermost = guard;
  }
  if (outermost && !outermost->retained_) outermost->retained_ = keep_alive;

  const auto wait_for = [epoch](std::atomic<uint64_t> &count, uint32_t own_count) {
    // A read-modify-write, so that each reader is either counted here or sees the caller's flag.
    auto word = count.fetch_add(0);
    for (unsigned attempt = 0; word >> 32 == epoch && static_cast<uint32_t>(word) > own_count;
         ++attempt) {
      back_off(attempt);
      word = count.load(acquire);
    }
  };
  if (PrimaryThread::is_caller()) return wait_for(other_count_, 0);
  PrimaryThread::require_fences();
  wait_for(primary_count_, 0);
  wait_for(other_count_, own);
}

bool ReaderCount::includes_this_thread() const {
  for (const ReadGuard *guard = ReadGuard::innermost_; guard; guard = guard->outer_)
    if (&guard->readers_ == this) return true;
  return false;
}

}  // namespace mpit::core

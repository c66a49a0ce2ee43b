#include "recorder/worker.hpp"

#include "recorder/threads.hpp"

namespace mpit::recording {

bool Worker::run_now(Seconds timeout) {
  std::unique_lock lock(mutex_);
  if (!has_thread_) start_thread([this] { run_loop(); }).detach();
  has_thread_ = true;
  const std::uint64_t request = ++request_count_;
  changed_.notify_all();
  return timeout > Seconds(0) &&
         changed_.wait_for(lock, timeout, [&] { return completed_count_ >= request; });
}

void Worker::run_loop() {
  std::unique_lock lock(mutex_);
  const auto has_request = [&] { return completed_count_ != request_count_; };
  for (std::optional<Seconds> delay; delay || has_request();) {
    const std::uint64_t request = request_count_;
    lock.unlock();
    delay = task_();
    lock.lock();
    completed_count_ = request;
    changed_.notify_all();
    if (delay) changed_.wait_for(lock, *delay, has_request);
  }
  has_thread_ = false;
}

}  // namespace mpit::recording

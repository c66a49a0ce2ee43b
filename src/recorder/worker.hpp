#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

namespace mpit::recording {

/// Repeats a task on a thread that exists only while there is work. Must never be destroyed.
class Worker {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Returns the delay until its next run, or nothing to end the thread. Must not throw.
  using Task = std::function<std::optional<Seconds>()>;

  explicit Worker(Task task) : task_(std::move(task)) {}

  /// Has the task run again at once, and waits up to `timeout` for that run to end. Returns whether
  /// it did. Throws std::system_error if the thread cannot be started.
  bool run_now(Seconds timeout);

 private:
  void run_loop();

  Task task_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t request_count_ = 0, completed_count_ = 0;
  bool has_thread_ = false;
};

}  // namespace mpit::recording

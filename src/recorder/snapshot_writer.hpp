#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "format/host_file_writer.hpp"

namespace mpit::recording {

/// Writes snapshots on a thread that has its own descriptor table and does nothing else, so that a
/// slow file system delays no measurement. Thread-safe. Must never be destroyed.
class SnapshotWriter {
 public:
  /// Returns the encoded snapshot of a process that has died, or nothing if there is none.
  using PostMortemSource = std::function<std::optional<std::string>()>;

  SnapshotWriter(std::string path, PostMortemSource read_post_mortem);

  /// Queues an encoded snapshot in place of any that is not yet written. Starts the thread if there
  /// is none, but does not wait for the file system.
  void submit(std::string payload);

  /// Waits until the snapshots so far are written, or have failed.
  void flush();

  /// As flush(), and then closes the file and ends the thread.
  void close();

  /// Prints a warning, unless one was printed by a rank of this job on this host. Does not wait.
  void report_error(std::string message);

 private:
  void run_thread();
  void serve_requests();
  void write_post_mortem();
  void print_warning(const char *message) noexcept;
  void run_file_operation(const auto &operation) noexcept;

  const PostMortemSource read_post_mortem_;
  const bool has_post_mortem_;

  // Only the thread uses these, and the post-mortem process after it.
  HostFileWriter file_;
  bool has_warned_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  enum class ThreadState {
    absent,
    starting,
    running,
    closing,
    failed
  } state_ = ThreadState::absent;
  std::shared_ptr<const std::string> unwritten_payload_;
  std::string unreported_error_;
};

}  // namespace mpit::recording

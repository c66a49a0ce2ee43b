// Spawning, waiting and signal masks.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "launch/environment.hpp"

namespace mpit::launch {

using Command = std::vector<std::string>;

struct ProcessResult {
  int status = 0;  ///< as in a shell: 128 + `signal` if a signal terminated the process
  int signal = 0;
  double seconds = 0;
  bool timed_out = false;
  std::string output{};  ///< the tail of stdout and stderr, if they were captured
};

/// An error after which mpit exits with `status`.
struct ExitError : std::runtime_error {
  ExitError(const std::string &message, int status) : std::runtime_error(message), status(status) {}
  int status;
};

/// Blocks `signals` and SIGCHLD during its lifetime, so that they can be received synchronously.
/// Those still pending at its destruction are discarded.
class BlockedSignals {
 public:
  explicit BlockedSignals(const sigset_t &signals);
  BlockedSignals(const BlockedSignals &) = delete;
  ~BlockedSignals();

  /// Dequeues one signal and returns its number, or 0 after `timeout_seconds`.
  int receive(double timeout_seconds) const;

  const sigset_t &get_previous_mask() const { return previous_mask_; }

 private:
  sigset_t blocked_, previous_mask_{};
};

struct SpawnOptions {
  sigset_t signal_mask;
  int input = -1;   ///< the descriptor for stdin; -1 inherits it
  int output = -1;  ///< the descriptor for stdout and stderr; -1 inherits them
  bool new_process_group = false;
};

class ChildProcess {
 public:
  /// Searches PATH for the program. Throws ExitError with status 126 or 127 if it cannot start.
  ChildProcess(Command command, const Environment &environment, const SpawnOptions &options);

  pid_t get_pid() const { return pid_; }
  double get_elapsed_seconds() const;
  bool is_stopped() const;

  /// Reaps the process if it has terminated. Does not block.
  std::optional<ProcessResult> poll() const;

 private:
  pid_t pid_ = 0;
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
};

}  // namespace mpit::launch

#pragma once

#include "launch/child_process.hpp"

namespace mpit::launch {

/// This process received a termination signal while a background command ran.
struct Interrupted : ExitError {
  explicit Interrupted(int signal) : ExitError("interrupted", 128 + signal) {}
};

/// Runs `command` in a new process group with its output captured, and terminates that group after
/// `timeout_seconds`. If stdin is a file, the command reads it from the start; otherwise it reads
/// /dev/null. Throws Interrupted, or ExitError if the command cannot start.
ProcessResult run_in_background(const Command &command, const Environment &environment,
                                double timeout_seconds);

}  // namespace mpit::launch

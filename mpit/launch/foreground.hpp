#pragma once

#include "launch/child_process.hpp"

namespace mpit::launch {

/// Runs `command` in this process group, with this process's stdin, stdout and stderr.
///
/// The command receives each catchable signal once, whether it was sent to this process, to the
/// process group or by the terminal. This process stops when a stop signal has stopped the command.
/// Throws ExitError if the command cannot start.
ProcessResult run_in_foreground(const Command &command, const Environment &environment);

}  // namespace mpit::launch

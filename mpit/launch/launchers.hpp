// What mpit must know about MPI launchers and batch systems.
#pragma once

#include "launch/child_process.hpp"

namespace mpit::launch {

/// If this process is one of several ranks that a launcher started, an identifier that they all
/// share and that is valid in a file name. Otherwise empty.
std::string get_launch_id(const Environment &environment);

/// Whether `command` submits a batch job and returns before that job ends.
bool is_batch_submission(const Command &command);

/// Adds what makes the launchers in `command` pass the variables `names` to ranks on other hosts.
/// It does not interfere with the user's own options for exporting variables.
void export_to_remote_hosts(Environment &environment, const std::vector<std::string> &names,
                            const Command &command);

}  // namespace mpit::launch

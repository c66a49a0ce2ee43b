// Shared with `mpit run`, which identifies a launch in the same way.
#pragma once

#include <unistd.h>

#include <cstdlib>

#include "recorder/text_utilities.hpp"

namespace mpit::recording {

inline int get_parent_process(const std::string &process_directory) {
  const std::string status = read_process_file(process_directory + "/status");
  const std::size_t field = status.find("\nPPid:");
  return field == status.npos ? 0 : static_cast<int>(std::strtol(&status[field + 6], nullptr, 10));
}

/// Hydra puts no job identifier into the environment. But each rank descends from a proxy whose
/// arguments have the launcher's address and the number of the world.
inline std::string find_hydra_identity() {
  for (int pid = getppid(); pid > 0;) {
    const std::string directory = "/proc/" + std::to_string(pid);
    const auto arguments = split_string(read_process_file(directory + "/cmdline"), '\0');
    std::string identity;
    for (std::size_t i = 1; i + 1 < arguments.size(); i++) {
      if (arguments[i] == "--control-port" || (arguments[i] == "--pgid" && !identity.empty())) {
        identity += arguments[i + 1] + ' ';
      }
    }
    if (!identity.empty() && arguments[0].contains("pmi_proxy")) return identity;
    pid = get_parent_process(directory);
  }
  return {};
}

}  // namespace mpit::recording

#pragma once

#include <filesystem>

#include "launch/child_process.hpp"
#include "launch/settings.hpp"

namespace mpit::launch {

/// This process's environment, with the settings and with what makes each MPI process of `command`
/// record into `directory`, on any host. The performance variables that match `sample_patterns` are
/// also recorded over time. Throws std::runtime_error if the installation cannot be preloaded.
Environment make_job_environment(const Command &command, const std::filesystem::path &directory,
                                 const Settings &settings, const Catalog &catalog,
                                 const std::vector<std::string> &sample_patterns = {});

}  // namespace mpit::launch

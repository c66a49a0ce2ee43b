// mpit's other files, located relative to this executable so that the prefix is relocatable.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mpit::launch {

/// Each throws std::runtime_error if the file does not exist.
std::filesystem::path get_preload_path();
std::filesystem::path get_probe_path();
std::filesystem::path get_environment_importer_path();
std::filesystem::path get_signal_monitor_path();

/// The names and paths of the MPI libraries found at build time, the default one first.
std::vector<std::pair<std::string, std::filesystem::path>> get_configured_mpi_libraries();

}  // namespace mpit::launch

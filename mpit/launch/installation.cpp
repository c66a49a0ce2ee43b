#include "launch/installation.hpp"

#include <stdexcept>

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

fs::path find_in_libdir(const char *relative_path) {
  const fs::path bindir = fs::read_symlink("/proc/self/exe").parent_path();
  fs::path path = (bindir / fs::path(MPIT_LIBDIR).lexically_relative(MPIT_BINDIR) / relative_path)
                      .lexically_normal();
  if (!fs::exists(path)) {
    throw std::runtime_error(path.string() + " is missing; run the installed mpit");
  }
  return path;
}

}  // namespace

fs::path get_preload_path() { return find_in_libdir(MPIT_LAYER_FILE); }

fs::path get_probe_path() { return find_in_libdir("mpit/probe"); }

fs::path get_environment_importer_path() { return find_in_libdir("mpit/libimport-environment.so"); }

fs::path get_signal_monitor_path() { return find_in_libdir("mpit/signal-monitor"); }

std::vector<std::pair<std::string, fs::path>> get_configured_mpi_libraries() {
  return {MPIT_MPI_LIBRARIES};
}

}  // namespace mpit::launch

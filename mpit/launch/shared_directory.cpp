#include "launch/shared_directory.hpp"

#include "launch/run_file.hpp"

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

constexpr const char *link_name = "launch";

}  // namespace

SharedDirectory::SharedDirectory(const fs::path &requested_directory,
                                 const std::string &launch_id) {
  select_directory(requested_directory, "mpit-" + launch_id,
                   [&](const fs::path &directory) { return join(directory, launch_id); });
}

SharedDirectory::~SharedDirectory() {
  // Launchers reuse identifiers. Without MPI_Init, other ranks may not have started yet.
  std::error_code ignored;
  if (is_owner_ && has_mpi_data(path_)) fs::remove(path_ / link_name, ignored);
}

bool SharedDirectory::join(const fs::path &directory, const std::string &launch_id) {
  path_ = directory;
  std::error_code error;
  fs::create_directories(directory, error);
  if (!error && !fs::exists(directory / run_file_name) && !has_mpi_data(directory)) {
    fs::create_symlink(launch_id, directory / link_name, error);
    // Without symbolic links, each rank gets its own record.
    is_owner_ = error != std::errc::file_exists;
    if (is_owner_) return true;
  } else if (error) {
    throw std::system_error(error, "cannot record into " + directory.string());
  }
  return fs::read_symlink(directory / link_name, error) == launch_id;
}

}  // namespace mpit::launch

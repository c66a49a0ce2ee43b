// Lets the `mpit run` processes of one launch, as in `srun mpit run ./app`, use one directory.
#pragma once

#include <filesystem>
#include <string>

namespace mpit::launch {

/// The processes send no messages. The first to create the symbolic link DIRECTORY/launch, whose
/// target is the launch's identifier, owns the directory; the others find that link.
class SharedDirectory {
 public:
  /// Selects `requested_directory`, a subdirectory of it if it holds another record, or a name
  /// derived from `launch_id` if it is empty. Throws std::system_error.
  SharedDirectory(const std::filesystem::path &requested_directory, const std::string &launch_id);
  SharedDirectory(const SharedDirectory &) = delete;
  ~SharedDirectory();

  const std::filesystem::path &get_path() const { return path_; }

  /// Whether this process writes run.jsonl and prints the summary.
  bool is_owner() const { return is_owner_; }

 private:
  bool join(const std::filesystem::path &directory, const std::string &launch_id);

  std::filesystem::path path_;
  bool is_owner_ = false;
};

}  // namespace mpit::launch

#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

/// A record directory with an empty job-1, which is removed with this object.
class TemporaryRecord {
 public:
  TemporaryRecord() {
    std::string pattern = std::filesystem::temp_directory_path() / "mpit-record-XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot create " + pattern);
    directory_ = pattern;
    std::filesystem::create_directory(directory_ / "job-1");
  }
  TemporaryRecord(const TemporaryRecord &) = delete;
  ~TemporaryRecord() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }

  void write_file(const std::string &name, std::string_view contents) const {
    std::filesystem::remove(directory_ / name);  // Overwriting makes ext4 wait for the disk.
    std::ofstream(directory_ / name, std::ios::binary) << contents;
  }

  const std::filesystem::path &get_directory() const { return directory_; }

 private:
  std::filesystem::path directory_;
};

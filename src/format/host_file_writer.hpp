#pragma once

#include <memory>

#include "format/file.hpp"
#include "format/frame.hpp"

namespace mpit {

inline constexpr std::string_view job_directory_prefix = "job-";
inline constexpr std::string_view host_file_prefix = "host-", host_file_suffix = ".mpit";

/// One process's part of the file that the ranks of a job on one host share.
///
/// It appends two slots and overwrites them in turn, so a torn write leaves the previous snapshot.
/// A snapshot that outgrows them gets a larger pair. The processes need no other coordination.
class HostFileWriter {
 public:
  HostFileWriter(std::string path, std::uint64_t writer_id)
      : path_(std::move(path)), writer_id_(writer_id) {}

  const std::string &get_path() const { return path_; }

  /// Writes an encoded snapshot, after opening or creating the file and its directories if it is
  /// not open. Throws std::system_error; the file then has the cause too, if that can be written.
  void write_snapshot(std::string_view payload);

  /// Closes the file. The last writer to do so removes all superseded frames and unused space.
  /// Throws std::system_error if the file is no longer at its path.
  void close();

 private:
  void open();
  void write_frame(codec::FrameKind kind, std::string_view payload);
  void compact() const;

  std::string path_;
  std::uint64_t writer_id_, sequence_ = 0;
  std::unique_ptr<File> file_;
  bool is_on_nfs_ = false;

  struct Slots {
    std::uint64_t offset = 0, capacity = 0;
    bool is_first_in_use = false;
  } slots_;
};

}  // namespace mpit

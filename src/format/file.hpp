#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace mpit {

/// An open file, without stdio's buffers, which the child of a fork would flush again. Failures
/// throw std::system_error.
class File {
 public:
  /// `flags` are those of open(2). Never blocks on a FIFO.
  File(const std::string &path, int flags);
  File(const File &) = delete;
  ~File();

  int get_descriptor() const { return descriptor_; }
  struct stat get_status() const;

  /// Replaces `contents` with the file's. Throws FormatError unless it is a regular file of at most
  /// `size_limit` bytes.
  void read_all(std::string &contents, std::uint64_t size_limit) const;

  void write_at(std::uint64_t offset, std::string_view bytes) const;

  /// Returns the offset of `bytes`. Atomic among the processes of one host.
  std::uint64_t append(std::string_view bytes) const;

 private:
  int descriptor_;
};

/// What distinguishes versions of a file that has no build ID: its size and modification time.
/// Empty if there is no file at `path`.
std::string get_file_stamp(const std::string &path);

/// This host's name.
std::string get_host_name();

/// Seconds since 1970.
double get_unix_time();

}  // namespace mpit

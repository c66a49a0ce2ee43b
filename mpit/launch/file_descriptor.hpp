#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace mpit::launch {

/// Owns a file descriptor.
class FileDescriptor {
 public:
  /// `descriptor` is the result of the system call `operation`. Throws std::system_error if it is
  /// negative.
  FileDescriptor(int descriptor, const char *operation) : descriptor_(descriptor) {
    if (descriptor < 0) throw std::system_error(errno, std::generic_category(), operation);
  }
  FileDescriptor(const FileDescriptor &) = delete;
  ~FileDescriptor() { close(descriptor_); }

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace mpit::launch

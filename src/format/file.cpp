#include "format/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <system_error>

#include "format/limits.hpp"

namespace mpit {
namespace {

template <typename Result>
Result check_result(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

}  // namespace

File::File(const std::string &path, int flags)
    : descriptor_(check_result(open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666))) {}

File::~File() { close(descriptor_); }

struct stat File::get_status() const {
  struct stat status{};
  check_result(fstat(descriptor_, &status));
  return status;
}

void File::read_all(std::string &contents, std::uint64_t size_limit) const {
  const struct stat status = get_status();
  if (!S_ISREG(status.st_mode)) throw FormatError("cannot be read: not a regular file");
  if (static_cast<std::uint64_t>(status.st_size) > size_limit) {
    throw FormatError("is larger than the limit of " + std::to_string(size_limit >> 20) + " MiB");
  }
  contents.reserve(status.st_size + 128);  // A parser may append padding.
  contents.resize(status.st_size);
  for (off_t offset = 0; offset < std::ssize(contents);) {
    const ssize_t count = check_result(TEMP_FAILURE_RETRY(
        pread(descriptor_, &contents[offset], contents.size() - offset, offset)));
    if (count == 0) contents.resize(offset);
    offset += count;
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = check_result(TEMP_FAILURE_RETRY(
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset))));
    bytes.remove_prefix(count);
    offset += count;
  }
}

std::uint64_t File::append(std::string_view bytes) const {
  check_result(fcntl(descriptor_, F_SETFL, O_APPEND));
  const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
  // The rest of a short write would not be contiguous. One more byte tells the cause.
  const bool is_complete = count == std::ssize(bytes);
  if (count >= 0 && !is_complete && write(descriptor_, "", 1) == 1) errno = EAGAIN;
  const int error_number = errno;
  check_result(fcntl(descriptor_, F_SETFL, 0));
  if (!is_complete) throw std::system_error(error_number, std::generic_category());
  return check_result(lseek(descriptor_, 0, SEEK_CUR)) - bytes.size();
}

std::string get_file_stamp(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return std::to_string(status.st_size) + ':' + std::to_string(status.st_mtim.tv_sec) + ':' +
         std::to_string(status.st_mtim.tv_nsec);
}

std::string get_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

double get_unix_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace mpit

#include "format/host_file_writer.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <system_error>
#include <tuple>

#include "format/limits.hpp"

namespace mpit {
namespace {

/// Creates the parent directories of `path`. A failure shows when the file is opened.
void create_parent_directories(const std::string &path) {
  const std::size_t separator = path.rfind('/');
  if (separator == 0 || separator == path.npos) return;
  const std::string parent = path.substr(0, separator);
  if (mkdir(parent.c_str(), 0777) == 0 || errno != ENOENT) return;
  create_parent_directories(parent);
  mkdir(parent.c_str(), 0777);
}

}  // namespace

void HostFileWriter::open() {
  create_parent_directories(path_);
  slots_ = {};
  file_ = std::make_unique<File>(path_, O_RDWR | O_CREAT);
  // Excludes compaction. On a file system without locks, there is none.
  flock(file_->get_descriptor(), LOCK_SH);
  struct statfs file_system{};
  is_on_nfs_ =
      fstatfs(file_->get_descriptor(), &file_system) == 0 && file_system.f_type == NFS_SUPER_MAGIC;
}

void HostFileWriter::write_snapshot(std::string_view payload) {
  if (!file_) open();
  try {
    write_frame(codec::FrameKind::snapshot, payload);
  } catch (const std::system_error &error) {
    // Overwriting the unused slot needs no new space.
    if (slots_.capacity > 0) write_frame(codec::FrameKind::write_error, error.code().message());
    throw;
  }
  // Other hosts would see the data of an NFS client only after half a minute.
  if (is_on_nfs_ && fdatasync(file_->get_descriptor()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

void HostFileWriter::write_frame(codec::FrameKind kind, std::string_view payload) {
  std::string frame = codec::encode_frame({kind, writer_id_, ++sequence_, payload});
  if (frame.size() > slots_.capacity) {
    const std::uint64_t capacity = frame.size() + frame.size() / 2 + 2048;
    frame.resize(2 * capacity);
    slots_ = {file_->append(frame), capacity, true};
    return;
  }
  file_->write_at(slots_.offset + (slots_.is_first_in_use ? slots_.capacity : 0), frame);
  if (kind == codec::FrameKind::snapshot) slots_.is_first_in_use = !slots_.is_first_in_use;
}

// The file has every writer's latest frame at each step, so the process may be killed at any.
void HostFileWriter::compact() const try {
  std::string contents, compacted;
  file_->read_all(contents, limits::host_file_bytes);
  const codec::FrameScan scan = codec::scan_frames(contents);
  if (!scan.is_intact()) return;  // The reader reports the damage.
  for (const codec::Frame &frame : scan.frames) compacted += codec::encode_frame(frame);
  try {
    file_->append(compacted);
    file_->write_at(0, compacted);
  } catch (const std::system_error &) {
    // The original frames, or their copies, are intact. A partial copy must not look like damage.
    if (file_->get_status().st_size < std::ssize(contents) + std::ssize(compacted)) {
      std::ignore = ftruncate(file_->get_descriptor(), std::ssize(contents));
    }
    return;
  }
  std::ignore = ftruncate(file_->get_descriptor(), std::ssize(compacted));
} catch (const std::exception &) {  // NOLINT(bugprone-empty-catch): compaction only saves space
}

void HostFileWriter::close() {
  if (!file_) return;
  const bool is_locked = flock(file_->get_descriptor(), LOCK_EX | LOCK_NB) == 0;
  const bool has_other_writers = !is_locked && errno == EWOULDBLOCK;
  if (is_locked) compact();
  file_.reset();
  if (!has_other_writers && access(path_.c_str(), F_OK) != 0)
    throw std::system_error(errno, std::generic_category());
}

}  // namespace mpit

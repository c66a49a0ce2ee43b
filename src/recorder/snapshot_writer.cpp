#include "recorder/snapshot_writer.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <system_error>
#include <utility>

#include "recorder/job_identity.hpp"
#include "recorder/post_mortem_process.hpp"
#include "recorder/threads.hpp"

namespace mpit::recording {
namespace {

/// Whether no other process of this host has claimed `key`. An abstract socket name needs no file
/// system, and is released with the calling thread's descriptors. Nothing connects to it.
bool claim_on_host(const std::string &key) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "mpit-warning-%" PRIx64,
                codec::hash_bytes(key));
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  return bind(descriptor, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0 ||
         errno != EADDRINUSE;
}

}  // namespace

SnapshotWriter::SnapshotWriter(std::string path, PostMortemSource read_post_mortem)
    : read_post_mortem_(std::move(read_post_mortem)),
      has_post_mortem_(PostMortemProcess::is_enabled()),
      file_(std::move(path), create_writer_id()) {}

void SnapshotWriter::submit(std::string payload) {
  auto shared_payload = std::make_shared<const std::string>(std::move(payload));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return state_ != ThreadState::closing; });
  if (state_ == ThreadState::failed) return;
  if (state_ == ThreadState::absent) {
    start_thread([this] { run_thread(); }).detach();
    state_ = ThreadState::starting;
  }
  unwritten_payload_ = std::move(shared_payload);
  changed_.notify_all();
  changed_.wait(lock, [&] { return state_ != ThreadState::starting; });
}

void SnapshotWriter::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !unwritten_payload_ || state_ == ThreadState::failed; });
}

void SnapshotWriter::close() {
  std::unique_lock lock(mutex_);
  if (state_ == ThreadState::running) state_ = ThreadState::closing;
  changed_.notify_all();
  changed_.wait(lock, [&] { return state_ != ThreadState::closing; });
}

void SnapshotWriter::report_error(std::string message) {
  const std::scoped_lock lock(mutex_);
  unreported_error_ = std::move(message);
  changed_.notify_all();
}

void SnapshotWriter::run_file_operation(const auto &operation) noexcept try {
  try {
    operation();
  } catch (const std::system_error &error) {
    print_warning(("cannot write " + file_.get_path() + ": " + error.code().message()).c_str());
  }
} catch (const std::exception &error) {
  print_warning(error.what());
}

void SnapshotWriter::run_thread() {
  const bool has_private_descriptors = unshare_descriptors(16);
  if (has_private_descriptors) {
    std::optional<PostMortemProcess> process;
    if (has_post_mortem_) process.emplace([this] { write_post_mortem(); });
    serve_requests();
    run_file_operation([&] { file_.close(); });
  } else {
    print_warning("the system permits neither close_range nor unshare, which the recorder needs");
  }
  const std::scoped_lock lock(mutex_);
  state_ = has_private_descriptors ? ThreadState::absent : ThreadState::failed;
  changed_.notify_all();
}

void SnapshotWriter::serve_requests() {
  std::unique_lock lock(mutex_);
  state_ = ThreadState::running;
  const auto has_work = [&] { return unwritten_payload_ || !unreported_error_.empty(); };
  while (true) {
    changed_.notify_all();
    changed_.wait(lock, [&] { return has_work() || state_ == ThreadState::closing; });
    if (!has_work()) return;
    const auto payload = unwritten_payload_;
    const std::string error = std::exchange(unreported_error_, {});
    lock.unlock();
    if (!error.empty()) print_warning(error.c_str());
    if (payload) run_file_operation([&] { file_.write_snapshot(*payload); });
    lock.lock();
    if (unwritten_payload_ == payload) unwritten_payload_.reset();
  }
}

// The queued snapshot goes first, since taking a new one may fail.
void SnapshotWriter::write_post_mortem() {
  constexpr unsigned snapshot_timeout_seconds = 2, write_timeout_seconds = 10;
  PostMortemProcess::set_timeout(write_timeout_seconds);
  if (unwritten_payload_) run_file_operation([&] { file_.write_snapshot(*unwritten_payload_); });
  PostMortemProcess::set_timeout(snapshot_timeout_seconds);
  const std::optional<std::string> payload = read_post_mortem_();
  PostMortemProcess::set_timeout(write_timeout_seconds);
  if (payload) run_file_operation([&] { file_.write_snapshot(*payload); });
  file_.close();
}

void SnapshotWriter::print_warning(const char *message) noexcept {
  if (std::exchange(has_warned_, true) || !claim_on_host(file_.get_path())) return;
  dprintf(STDERR_FILENO, "mpit: warning: %s. The job continues; its record may be incomplete.\n",
          message);
}

}  // namespace mpit::recording

#include "format/record_files.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "format/host_file_writer.hpp"
#include "format/rank_file_reader.hpp"
#include "format/snapshot_codec.hpp"

namespace mpit {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string_view get_file_name(const std::string &file) {
  return std::string_view(file).substr(file.rfind('/') + 1);
}

/// Ranks may be overwriting a slot or compacting the file, so a defect counts only if it persists.
codec::FrameScan scan_host_file(const File &file, std::string &buffer) {
  constexpr int max_attempts = 4;
  for (int attempt = 1;; attempt++) {
    const off_t size = file.get_status().st_size;
    file.read_all(buffer, limits::host_file_bytes);
    codec::FrameScan scan = codec::scan_frames(buffer);
    const bool is_stable = size == std::ssize(buffer) && size == file.get_status().st_size;
    if ((scan.is_intact() && is_stable) || attempt == max_attempts) return scan;
    std::this_thread::yield();
  }
}

std::string describe_defect(const codec::FrameScan &scan) {
  if (scan.unsupported_version != 0) {
    return "has format version " + std::to_string(scan.unsupported_version) + ": use a newer mpit";
  }
  if (scan.corrupt_frame_count > 0) return "has a frame whose checksum does not match";
  if (scan.is_truncated) return "is cut short";
  return scan.frames.empty() ? "has no frame" : "";
}

FileContents read_host_file(const std::string &path, schema::Detail detail) {
  thread_local std::string buffer;
  const codec::FrameScan scan = scan_host_file(File(path, O_RDONLY), buffer);
  FileContents contents{{}, buffer.empty() ? "is empty" : describe_defect(scan)};
  contents.snapshots.reserve(scan.frames.size());
  const codec::Frame *snapshot_frame = nullptr;
  for (const codec::Frame &frame : scan.frames) {
    if (frame.kind == codec::FrameKind::snapshot) {
      try {
        contents.snapshots.push_back(codec::decode_snapshot(frame.payload, detail));
        snapshot_frame = &frame;
      } catch (const FormatError &error) {
        if (contents.error.empty()) contents.error = std::string("is invalid: ") + error.what();
      }
    } else if (frame.kind == codec::FrameKind::write_error && snapshot_frame &&
               frame.writer_id == snapshot_frame->writer_id &&
               frame.sequence > snapshot_frame->sequence) {
      contents.snapshots.back().write_error = frame.payload.substr(0, limits::name_bytes);
    }
  }
  std::ranges::sort(contents.snapshots, {}, [](const schema::Snapshot &snapshot) {
    return std::pair(snapshot.status.rank, snapshot.status.started);
  });
  return contents;
}

FileContents read_job_file(const std::string &file, schema::Detail detail) try {
  const std::optional<int> rank = parse_rank_file_name(get_file_name(file));
  return rank ? read_rank_file(file, *rank, detail) : read_host_file(file, detail);
} catch (const FormatError &error) {
  return {{}, error.what()};
} catch (const std::system_error &error) {
  return {{}, "cannot be read: " + error.code().message()};
}

/// Runs `task(index)` for each index below `count`, in parallel. Then runs the function that each
/// task returns, in order of index and on the task's thread.
template <typename Task>
void run_ordered_tasks(std::size_t count, Task task) {
  std::atomic<std::size_t> next_index = 0;
  std::mutex mutex;
  std::condition_variable turn_changed;
  std::size_t turn = 0;
  std::exception_ptr exception;
  const auto run_worker = [&] {
    try {
      for (std::size_t index = 0; (index = next_index++) < count;) {
        auto finish = task(index);
        std::unique_lock lock(mutex);
        turn_changed.wait(lock, [&] { return turn == index || exception; });
        if (exception) return;
        finish();
        turn++;
        turn_changed.notify_all();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      exception = std::current_exception();
      turn_changed.notify_all();
    }
  };
  {
    // More would wait for the ordered part.
    constexpr std::size_t max_threads = 4;
    const auto thread_count =
        std::min<std::size_t>({count, max_threads, std::thread::hardware_concurrency()});
    std::vector<std::jthread> threads;
    try {
      while (threads.size() + 1 < thread_count) threads.emplace_back(run_worker);
    } catch (const std::system_error &) {  // NOLINT(bugprone-empty-catch): fewer threads suffice
    }
    run_worker();
  }
  if (exception) std::rethrow_exception(exception);
}

}  // namespace

std::vector<fs::path> find_job_directories(const fs::path &record_directory) {
  std::vector<fs::path> directories;
  for (const fs::directory_entry &entry : fs::directory_iterator(record_directory)) {
    if (get_file_name(entry.path().native()).starts_with(job_directory_prefix) &&
        entry.is_directory()) {
      directories.push_back(entry.path());
    }
  }
  std::ranges::sort(directories);
  return directories;
}

std::vector<std::string> find_job_files(const fs::path &job_directory) {
  std::vector<std::pair<int, std::string>> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(job_directory)) {
    const std::string_view name = get_file_name(entry.path().native());
    const std::optional<int> rank = parse_rank_file_name(name);
    if (rank || (name.starts_with(host_file_prefix) && name.ends_with(host_file_suffix))) {
      names.emplace_back(rank.value_or(-1), name);
    }
  }
  std::ranges::sort(names);
  std::vector<std::string> files;
  files.reserve(names.size());
  for (const auto &[rank, name] : names) files.push_back(job_directory / name);
  return files;
}

void read_job_files(std::span<const std::string> files, schema::Detail detail,
                    const std::function<void(std::size_t, FileContents &)> &consume) {
  // A rank file is too small to be worth a handover between threads.
  const std::size_t batch_size =
      !files.empty() && parse_rank_file_name(get_file_name(files.front())) ? 32 : 1;
  run_ordered_tasks((files.size() + batch_size - 1) / batch_size, [&](std::size_t batch_index) {
    const std::size_t first = batch_index * batch_size;
    std::vector<FileContents> batch;
    for (const std::string &file :
         files.subspan(first, std::min(batch_size, files.size() - first))) {
      batch.push_back(read_job_file(file, detail));
    }
    return [&consume, first, batch = std::move(batch)]() mutable {
      for (std::size_t index = first; FileContents &contents : batch) consume(index++, contents);
    };
  });
}

void wait_for_writers(std::span<const std::string> files, double timeout_seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeout_seconds);
  for (const std::string &path : files) {
    try {
      const File file(path, O_RDWR);
      while (flock(file.get_descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (Clock::now() > deadline) return;
        std::this_thread::sleep_for(2ms);
      }
    } catch (const std::system_error &) {  // NOLINT(bugprone-empty-catch): reading reports it
    }
  }
}

}  // namespace mpit

#include "launch/background.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>

#include "launch/file_descriptor.hpp"

namespace mpit::launch {
namespace {

/// An in-memory file that retains the tail of a child's output.
class OutputCapture {
 public:
  OutputCapture() { fcntl(file_.get(), F_SETFL, O_APPEND); }

  int get_descriptor() const { return file_.get(); }

  /// Releases the memory before the tail, and returns the tail's offset.
  off_t trim() const {
    const off_t offset = std::max<off_t>(get_size() - tail_bytes, 0);
    if (offset > 0) fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset);
    return offset;
  }

  std::string read_tail() const {
    const off_t offset = trim();
    std::string text(get_size() - offset, '\0');
    text.resize(std::max<ssize_t>(pread(file_.get(), text.data(), text.size(), offset), 0));
    return text;
  }

 private:
  static constexpr off_t tail_bytes = 16 << 20;

  off_t get_size() const { return lseek(file_.get(), 0, SEEK_END); }

  FileDescriptor file_{memfd_create("output", MFD_CLOEXEC), "memfd_create"};
};

/// Reopening stdin gives the child its own file offset.
FileDescriptor open_input() {
  const bool is_file = !isatty(STDIN_FILENO) && lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0;
  return {open(is_file ? "/proc/self/fd/0" : "/dev/null", O_RDONLY | O_CLOEXEC),
          "cannot reopen stdin"};
}

sigset_t get_termination_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

}  // namespace

ProcessResult run_in_background(const Command &command, const Environment &environment,
                                double timeout_seconds) {
  const OutputCapture capture;
  const BlockedSignals signals(get_termination_signals());
  const ChildProcess child(command, environment,
                           {.signal_mask = signals.get_previous_mask(),
                            .input = open_input().get(),
                            .output = capture.get_descriptor(),
                            .new_process_group = true});
  // A launcher needs time to forward SIGTERM to its ranks, which have their own process groups.
  constexpr double grace_seconds = 2;
  double deadline = timeout_seconds;
  int interrupt_signal = 0;
  bool terminated = false;
  std::optional<ProcessResult> result;
  while (!(result = child.poll())) {
    const int signal =
        signals.receive(std::clamp(deadline - child.get_elapsed_seconds(), 0.0, 1.0));
    capture.trim();
    if (signal != 0 && signal != SIGCHLD) {
      interrupt_signal = signal;
    } else if (child.get_elapsed_seconds() < deadline) {
      continue;
    }
    kill(-child.get_pid(), terminated ? SIGKILL : SIGTERM);
    terminated = true;
    deadline = child.get_elapsed_seconds() + grace_seconds;
  }
  if (terminated) kill(-child.get_pid(), SIGKILL);
  if (interrupt_signal != 0) throw Interrupted(interrupt_signal);
  result->timed_out = terminated;
  result->output = capture.read_tail();
  return *result;
}

}  // namespace mpit::launch

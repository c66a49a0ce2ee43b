#include "launch/foreground.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "launch/file_descriptor.hpp"
#include "launch/installation.hpp"

namespace mpit::launch {
namespace {

constexpr std::array stop_signals{SIGTSTP, SIGTTIN, SIGTTOU};

sigset_t get_all_signals() {
  sigset_t signals;
  sigfillset(&signals);
  return signals;
}

sigset_t make_signal_set(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  return signals;
}

bool is_pending(int signal) {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, signal) == 1;
}

bool dequeue_signal(int signal) {
  const sigset_t signals = make_signal_set(signal);
  const timespec no_wait{};
  return sigtimedwait(&signals, nullptr, &no_wait) > 0;
}

/// SIGCONT and the stop signals cancel each other while they are pending.
bool is_cancelled(int signal) {
  if (signal == SIGCONT) return std::ranges::any_of(stop_signals, is_pending);
  return std::ranges::contains(stop_signals, signal) && is_pending(SIGCONT);
}

/// Returns after SIGCONT.
void stop_this_process(int signal) {
  const sigset_t signals = make_signal_set(signal);
  raise(signal);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

/// Tells a signal sent to the process group from one sent to this process, which siginfo_t does
/// not. See signal_monitor.c.
class SignalMonitor {
 public:
  SignalMonitor() : SignalMonitor(make_socket_pair()) {}
  SignalMonitor(const SignalMonitor &) = delete;
  ~SignalMonitor() {
    kill(process_.get_pid(), SIGKILL);
    waitpid(process_.get_pid(), nullptr, 0);
  }

  /// Whether the rest of the process group also got `signal`, which this process just dequeued.
  bool was_sent_to_group(int signal) const {
    // Slurm and systemd signal the processes of a job one at a time.
    constexpr int timeout_ms = 100;
    if (!dequeue(signal, timeout_ms)) return false;
    // Repetitions may have merged in only one of the two processes, so clear both.
    while (dequeue_signal(signal)) dequeue(signal, 0);
    return true;
  }

 private:
  explicit SignalMonitor(std::array<int, 2> sockets)
      : socket_(sockets[0], "socketpair"),
        process_({get_signal_monitor_path()}, {},
                 {.signal_mask = get_all_signals(),
                  .input = FileDescriptor(sockets[1], "socketpair").get()}) {}

  static std::array<int, 2> make_socket_pair() {
    std::array sockets{-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data());
    return sockets;
  }

  bool dequeue(int signal, int timeout_ms) const {
    if (process_.is_stopped()) {  // The group got SIGSTOP, and only this process got SIGCONT.
      kill(process_.get_pid(), SIGCONT);
      send_request(SIGCONT, 0);
    }
    return send_request(signal, timeout_ms);
  }

  bool send_request(int signal, int timeout_ms) const {
    const std::array request{signal, timeout_ms};
    bool received = false;
    if (send(socket_.get(), request.data(), sizeof request, MSG_NOSIGNAL) > 0) {
      recv(socket_.get(), &received, sizeof received, 0);
    }
    return received;
  }

  FileDescriptor socket_;
  ChildProcess process_;
};

}  // namespace

ProcessResult run_in_foreground(const Command &command, const Environment &environment) {
  const SignalMonitor monitor;
  const BlockedSignals signals(get_all_signals());
  const ChildProcess child(command, environment, {.signal_mask = signals.get_previous_mask()});
  for (int stop_signal = 0;;) {
    if (const auto result = child.poll()) return *result;
    if (stop_signal != 0 && child.is_stopped() && !is_pending(SIGCONT)) {
      stop_this_process(stop_signal);
    }
    const int signal = signals.receive(3600);
    if (signal == 0 || signal == SIGCHLD) continue;
    if (signal == SIGCONT) stop_signal = 0;
    if (std::ranges::contains(stop_signals, signal)) stop_signal = signal;
    const bool delivered =
        monitor.was_sent_to_group(signal) && getpgid(child.get_pid()) == getpgrp();
    if (!delivered && !is_cancelled(signal)) kill(child.get_pid(), signal);
  }
}

}  // namespace mpit::launch

#include "launch/child_process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace mpit::launch {
namespace {

/// A null-terminated array in the form of argv.
std::vector<char *> get_pointers(std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string &text) { return text.data(); });
  return pointers;
}

}  // namespace

BlockedSignals::BlockedSignals(const sigset_t &signals) : blocked_(signals) {
  std::signal(SIGCHLD, SIG_DFL);  // With SIG_IGN the kernel would discard exit statuses.
  sigaddset(&blocked_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked_, &previous_mask_);
}

BlockedSignals::~BlockedSignals() {
  while (receive(0) != 0) continue;
  sigprocmask(SIG_SETMASK, &previous_mask_, nullptr);
}

int BlockedSignals::receive(double timeout_seconds) const {
  const auto nanoseconds = static_cast<long>(timeout_seconds * 1e9);
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  return std::max(sigtimedwait(&blocked_, nullptr, &timeout), 0);
}

ChildProcess::ChildProcess(Command command, const Environment &environment,
                           const SpawnOptions &options) {
  std::vector<std::string> assignments;
  for (const auto &[name, value] : environment) assignments.push_back((name + '=').append(value));

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &options.signal_mask);
  posix_spawnattr_setflags(&attributes, options.new_process_group
                                            ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP
                                            : POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (options.input >= 0) posix_spawn_file_actions_adddup2(&actions, options.input, STDIN_FILENO);
  if (options.output >= 0) {
    posix_spawn_file_actions_adddup2(&actions, options.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, options.output, STDERR_FILENO);
  }
  const auto spawn = [&] {
    return posix_spawnp(&pid_, command[0].c_str(), &actions, &attributes,
                        get_pointers(command).data(), get_pointers(assignments).data());
  };
  int error = spawn();
  if (error == ENOEXEC) {  // A script without a shebang.
    command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
    error = spawn();
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw ExitError("cannot run " + command[0] + ": " + std::strerror(error),
                    error == ENOENT ? 127 : 126);
  }
}

double ChildProcess::get_elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
}

bool ChildProcess::is_stopped() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid == pid_;
}

std::optional<ProcessResult> ChildProcess::poll() const {
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return ProcessResult{signal != 0 ? 128 + signal : WEXITSTATUS(status), signal,
                       get_elapsed_seconds()};
}

}  // namespace mpit::launch

#pragma once

#include <atomic>
#include <functional>

namespace mpit::recording {

/// A sleeping process that shares this one's memory, and runs an action if this one dies. That
/// keeps the metrics of a rank that crashes or is killed, with no signal handler and no cost per
/// call.
///
/// The application cannot observe it through wait(), SIGCHLD, its descriptors or its exit status.
/// Its main thread has exited, so tools that sum the memory of a job's processes see none in it.
///
/// The thread that creates it must have a private descriptor table and block all signals, and must
/// destroy it before ending. The action uses that thread's descriptors and thread-local storage.
class PostMortemProcess {
 public:
  /// False under tools that do not support shared memory between processes, such as Valgrind and
  /// the sanitizers, and if the user has turned it off.
  static bool is_enabled();

  /// Does nothing if the process cannot be created. `action` may meet locks that are held and data
  /// that is corrupt, so it must call set_timeout(); a fault in it ends the process silently.
  explicit PostMortemProcess(std::function<void()> action);
  PostMortemProcess(const PostMortemProcess &) = delete;
  ~PostMortemProcess();

  /// For the action: ends the process `seconds` from now.
  static void set_timeout(unsigned seconds);

 private:
  static int run_main_thread(void *self);
  static int run_waiting_thread(void *self);
  void terminate();

  std::function<void()> action_;
  int parent_pid_, pid_ = -1;
  char *stacks_;
  int *thread_id_address_ = nullptr;  // of the thread that created it
  enum class Startup { pending, succeeded, failed };
  std::atomic<Startup> startup_ = Startup::pending;
};

}  // namespace mpit::recording

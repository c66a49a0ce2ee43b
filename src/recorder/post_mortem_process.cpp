#include "recorder/post_mortem_process.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "recorder/environment.hpp"
#include "support/modules.hpp"
#include "support/pages.hpp"

namespace mpit::recording {
namespace {

using namespace std::chrono_literals;

/// The waiting thread's stack is the lower half, and the main thread's the upper.
constexpr std::size_t stacks_size = 1 << 20;
constexpr int parent_death_signal = SIGPWR;

void exit_process(int /*signal*/ = 0) { syscall(SYS_exit_group, 0); }

/// The process has a copy of the application's signal dispositions, and must run none of them.
void exit_on_fault_or_alarm() {
  struct sigaction action{};
  action.sa_handler = exit_process;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS}) {
    sigaction(number, &action, nullptr);
    sigaddset(&signals, number);
  }
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace

bool PostMortemProcess::is_enabled() {
  const char *setting = std::getenv(post_mortem_variable);
  if (setting && std::string_view(setting) == "0") return false;
  for (const char *symbol : {"__asan_init", "__tsan_init", "__msan_init", "dmtcp_is_enabled"}) {
    if (dlsym(RTLD_DEFAULT, symbol)) return false;
  }
  dlerror();  // The application must not see these lookups fail.
  bool has_valgrind = false;
  support::for_each_module([&](const support::Module &module) {
    return has_valgrind = std::string_view(module.name).contains("/vgpreload_");
  });
  return !has_valgrind;
}

PostMortemProcess::PostMortemProcess(std::function<void()> action)
    : action_(std::move(action)),
      parent_pid_(getpid()),
      stacks_(static_cast<char *>(support::map_pages(stacks_size))) {
  if (!stacks_) return;
  prctl(PR_GET_TID_ADDRESS, &thread_id_address_);
  // Without an exit signal, it is a child only for wait() with __WCLONE or __WALL.
  pid_ =
      clone(run_main_thread, stacks_ + stacks_size, CLONE_VM | CLONE_FILES | CLONE_UNTRACED, this);
  // Until it sleeps it uses this thread's errno.
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (pid_ > 0 && startup_ == Startup::pending && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(50us);
  }
  if (startup_ != Startup::succeeded) terminate();
}

PostMortemProcess::~PostMortemProcess() {
  terminate();
  support::unmap_pages(stacks_, stacks_size);
}

void PostMortemProcess::terminate() {
  if (pid_ <= 0) return;
  // If the application has reaped it, its process ID may have been reused.
  if (waitpid(pid_, nullptr, __WCLONE | WNOHANG) == 0) {
    kill(pid_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, __WCLONE));
  }
  pid_ = -1;
}

void PostMortemProcess::set_timeout(unsigned seconds) { alarm(seconds); }

int PostMortemProcess::run_main_thread(void *self) {
  auto &process = *static_cast<PostMortemProcess *>(self);
  // Launchers end a rank by killing its process group.
  setpgid(0, 0);
  if (clone(run_waiting_thread, process.stacks_ + stacks_size / 2,
            CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD, self) < 0) {
    process.startup_ = Startup::failed;
  }
  return 0;
}

// While the parent lives, its thread-local storage is in use: this makes only plain system calls.
int PostMortemProcess::run_waiting_thread(void *self) {
  auto &process = *static_cast<PostMortemProcess *>(self);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, parent_death_signal);
  if (syscall(SYS_prctl, PR_SET_PDEATHSIG, parent_death_signal) != 0) {
    process.startup_ = Startup::failed;
    return 0;
  }
  process.startup_ = Startup::succeeded;
  if (getppid() == process.parent_pid_) {
    siginfo_t information{};
    while (syscall(SYS_rt_sigtimedwait, &signals, &information, nullptr, _NSIG / 8) < 0 ||
           information.si_pid != process.parent_pid_) {
    }
  }
  exit_on_fault_or_alarm();
  // The kernel has cleared libc's copy of the thread ID, and its locks take 0 for their owner.
  if (process.thread_id_address_) *process.thread_id_address_ = gettid();
  try {
    process.action_();
  } catch (const std::exception &) {  // NOLINT(bugprone-empty-catch): the last snapshot remains
  }
  exit_process();
  return 0;
}

}  // namespace mpit::recording

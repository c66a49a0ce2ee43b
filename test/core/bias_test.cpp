// The first use of mpit by a second thread, which revokes the first thread's bias. That happens
// once in a process, so this program starts no thread, and runs each case in a child process.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "support.hpp"
#include "support/pages.hpp"

namespace {

using namespace std::chrono_literals;

bool succeeds_in_child(const std::function<bool()> &check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(!check());
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

bool forbid_membarrier() {
  sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program{std::size(filter), filter};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/// Repeats `first` on this thread while a new thread runs `second`. Returns whether all calls
/// succeeded.
bool race(const std::function<bool()> &first, const std::function<bool()> &second) {
  std::atomic<bool> done{false};
  std::atomic<int> failures{0};
  const std::jthread other([&](const std::stop_token &stop) {
    failures += !second();
    done = true;
    // To ThreadSanitizer, a thread that has ended before a fork is a leak in the child.
    while (!stop.stop_requested()) std::this_thread::sleep_for(100us);
  });
  do failures += !first();
  while (!done);
  return failures == 0;
}

bool use_a_session() {
  MPIT_Perfvar_session session = MPIT_PERFVAR_SESSION_NULL;
  return !MPIT_Perfvar_session_create(&session) && !MPIT_Perfvar_session_free(&session);
}

/// A thread's function, which takes the lock often enough to get its bias. Returns null on failure.
void *earn_bias(void *success) {
  for (int i = 0; i < 200000; ++i)
    if (!use_a_session()) return nullptr;
  return success;
}

}  // namespace

TEST_CASE("a second thread never sees a partial write by the first", "[second]") {
  const bool forbidden = GENERATE(false, true);
  CAPTURE(forbidden);
  std::vector<int> kept(20000);
  std::vector<int> written = kept;
  std::vector<int> seen = kept;
  const Library library;
  const Tool tool;
  const ControlHandle control(
      library.controlvar(Declaration("x").at(kept.data(), static_cast<int>(kept.size()))));
  const auto write = [&] {
    std::ranges::fill(written, written[0] + 1);
    return !MPIT_Controlvar_write(control.handle, written.data());
  };
  const auto read = [&] {
    return !control.read(seen.data()) && std::ranges::count(seen, seen[0]) == std::ssize(seen);
  };
  for (int round = 0; round < (forbidden ? 10 : 100); ++round)
    REQUIRE(succeeds_in_child(
        [&] { return (!forbidden || forbid_membarrier()) && race(write, read); }));
}

TEST_CASE("a second thread waits to retire a provider that the first is reading", "[second]") {
  std::atomic<bool> reading{false};
  std::function<int(void *, void *)> get = [&](void *, void *) {
    reading = true;
    std::this_thread::sleep_for(50ms);
    reading = false;
    return MPIT_SUCCESS;
  };
  const Library library;
  const Tool tool;
  const ControlHandle control(library.controlvar(Declaration("x").typed(MPIT_INT).from(get)));
  const auto read = [&] {
    int value = 0;
    const int code = control.read(&value);
    return code == MPIT_SUCCESS || code == MPIT_ERR_INVALIDVAR;
  };
  const auto retire = [&] {
    while (!reading) std::this_thread::yield();
    return !mpit_provider_retire(library) && !reading;
  };
  CHECK(succeeds_in_child([&] { return race(read, retire); }));
}

TEST_CASE("the first thread may fork while a second waits for the lock", "[second]") {
  const Tool tool;
  for (int round = 0; round < 30; ++round)
    REQUIRE(succeeds_in_child(
        [] { return race([] { return succeeds_in_child(use_a_session); }, use_a_session); }));
}

TEST_CASE("the same cases pass in a process where membarrier is unavailable") {
  CHECK(succeeds_in_child([] {
    return forbid_membarrier() && execl("/proc/self/exe", "bias_test", "[second]", nullptr) == 0;
  }));
}

TEST_CASE("a thread may exit while it has the lock's bias", "[second]") {
  const Tool tool;
  CHECK(succeeds_in_child([] {
    // The stack holds the thread's TLS, and is unmapped afterwards.
    constexpr size_t stack_size = 4 << 20;
    void *stack = mpit::support::map_pages(stack_size);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, stack_size);
    pthread_t thread{};
    void *result = nullptr;
    if (pthread_create(&thread, &attributes, earn_bias, stack) != 0) return false;
    pthread_join(thread, &result);
    mpit::support::unmap_pages(stack, stack_size);
    return result && use_a_session();
  }));
}

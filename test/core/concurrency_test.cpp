// Threads, signal handlers and fork. Catch2's assertions stay on the main thread.
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "sums.hpp"

namespace {

using namespace std::chrono_literals;

/// Threads that each repeat an action until the group is destroyed.
class ThreadGroup {
 public:
  /// Returns once the threads are running.
  void add(int threads, const std::function<void()> &action) {
    while (threads--)
      threads_.emplace_back([this, action](const std::stop_token &stop) {
        action();
        ++running_;
        while (!stop.stop_requested()) action();
      });
    while (running_ < threads_.size()) std::this_thread::yield();
  }

  ~ThreadGroup() {
    for (auto &thread : threads_) thread.request_stop();
  }

 private:
  std::atomic<size_t> running_{0};
  std::vector<std::jthread> threads_;
};

void repeat_for(std::chrono::milliseconds time, const std::function<void()> &action) {
  const auto end = std::chrono::steady_clock::now() + time;
  do action();
  while (std::chrono::steady_clock::now() < end);
}

/// Runs an action in a signal handler, 10,000 times a second, until it has enough samples.
class Sampler {
 public:
  explicit Sampler(std::function<void()> action) : action_(std::move(action)) {
    current_ = this;
    struct sigaction handler{};
    handler.sa_handler = [](int) {
      if (current_.load()->done()) return;
      current_.load()->action_();
      ++current_.load()->samples_;
    };
    handler.sa_flags = SA_RESTART;
    sigaction(SIGALRM, &handler, nullptr);
    const itimerval often{{0, 100}, {0, 100}};
    setitimer(ITIMER_REAL, &often, nullptr);
  }

  ~Sampler() {
    const itimerval never{};
    setitimer(ITIMER_REAL, &never, nullptr);
    signal(SIGALRM, SIG_IGN);
  }

  bool done() const { return samples_ >= 1000; }

 private:
  std::atomic<int> samples_{0};
  static inline std::atomic<Sampler *> current_;
  std::function<void()> action_;
};

/// Initialises, uses and finalizes MPIT, which takes every lock. Returns false for an unexpected
/// code.
bool run_tool_lifecycle(int index, MPIT_MPI_Resource resource) {
  PerfvarHandle perfvar_handle{};
  std::array<u64, 2> value{};
  return !(MPIT_Init() || MPIT_Perfvar_session_create(&perfvar_handle.session) ||
           MPIT_Perfvar_handle_allocate(perfvar_handle.session, index, resource,
                                        &perfvar_handle.handle) ||
           perfvar_handle.start() || perfvar_handle.readreset(&value) ||
           MPIT_Perfvar_session_free(&perfvar_handle.session) || MPIT_Finalize());
}

/// A session so large that its own thread starts and stops it without atomic instructions. Its sums
/// are constant, so each handle must keep the value that was written.
class LargeSession {
 public:
  explicit LargeSession(const Sum &sum) : handles_by_index_(500) {
    for (PerfvarHandle &perfvar_handle : handles_by_index_)
      perfvar_handle = session_.allocate(sum.index);
  }

  /// Returns whether a call failed.
  bool start_and_stop() const { return session_.all().start() || session_.all().stop(); }

  /// Writes a new value to each handle. Returns how many had lost the previous one.
  int write_each() {
    int lost = 0;
    for (const PerfvarHandle &perfvar_handle : handles_by_index_) {
      u64 value = 0;
      lost +=
          perfvar_handle.read(&value) || value != written_ || perfvar_handle.write(written_ + 1);
    }
    ++written_;
    return lost;
  }

  /// Sets each handle to zero with `clear(PerfvarHandle &)`. Returns how many did not stay zero.
  int clear_each(const std::function<int(PerfvarHandle &)> &clear) {
    int lost = 0;
    for (PerfvarHandle &perfvar_handle : handles_by_index_)
      lost += clear(perfvar_handle) != MPIT_SUCCESS;
    written_ = 0;
    return lost + write_each();
  }

 private:
  const Session session_;
  std::vector<PerfvarHandle> handles_by_index_;
  std::atomic<u64> written_{0};
};

}  // namespace

TEST_CASE("readreset loses no update and counts none twice") {
  const Tool tool;
  Sum sum(GENERATE(from_range(all_storage_kinds)));
  CAPTURE(sum.storage_kind);
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(sum.index, sum.resource);
  std::atomic<u64> added{0};
  std::atomic<u64> taken{0};
  std::atomic<int> out_of_range{0};
  {
    ThreadGroup workers;
    workers.add(2, [&] {
      ++added;
      sum.add(1);
    });
    workers.add(2, [&] { taken += sum.read_and_reset(perfvar_handle); });
    repeat_for(100ms, [&] {
      const u64 value = sum.read(perfvar_handle);
      out_of_range += value > added;
    });
  }
  CHECK(out_of_range == 0);
  CHECK(taken + sum.read_and_reset(perfvar_handle) == added);
}

TEST_CASE("threads that start and stop one handle leave the demand count at zero") {
  std::array<u64, 2> sums{};
  int demand = 0;
  const Library library;
  const Tool tool;
  const Session session;
  const int count = GENERATE(1, 2);
  const unsigned flags = GENERATE(0U, unsigned{MPIT_PERMANENT});
  const PerfvarHandle perfvar_handle =
      session.allocate(library.perfvar(Declaration("x", counter_class)
                                           .at(sums.data(), count)
                                           .flagged(flags)
                                           .with(&mpit_variable::demand, &demand)));
  {
    ThreadGroup workers;
    workers.add(2, [&] { perfvar_handle.start(); });
    repeat_for(40ms, [&] { session.all().stop(); });
  }
  OK(perfvar_handle.stop());
  CHECK(demand == 0);
}

TEST_CASE("starting and stopping a large session is exact on each of its sums") {
  const Tool tool;
  std::array<Sum, 3> sums{Sum(StorageKind::permanent), Sum(StorageKind::permanent),
                          Sum(StorageKind::guarded)};
  const Session session;
  std::vector<PerfvarHandle> perfvar_handles(600);
  for (size_t i = 0; i < perfvar_handles.size(); ++i)
    perfvar_handles[i] = session.allocate(sums[i % 3].index);
  const auto add = [&](u64 amount) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i].add(amount * (i + 1));
  };
  OK(perfvar_handles[0].start());
  add(1);
  OK(session.all().start());
  add(10);
  OK(session.all().start());
  OK(perfvar_handles[1].stop());
  add(100);
  OK(session.all().stop());
  add(1000);
  OK(session.all().stop());
  CHECK(perfvar_handles[0].value() == 111);
  CHECK(perfvar_handles[1].value() == 20);
  for (size_t i = 2; i < perfvar_handles.size(); ++i)
    REQUIRE(perfvar_handles[i].value() == 110 * (i % 3 + 1));
}

TEST_CASE("starting and stopping a large session undoes no change by another thread") {
  const Tool tool;
  const Sum sum(StorageKind::permanent);
  const std::function<int(PerfvarHandle &)> clear_functions[] = {
      [](PerfvarHandle &perfvar_handle) { return perfvar_handle.write(0ULL); },
      &PerfvarHandle::reset,
      [](PerfvarHandle &perfvar_handle) {
        u64 value = 0;
        return perfvar_handle.readreset(&value);
      },
      [&](PerfvarHandle &perfvar_handle) {
        return perfvar_handle.free() ||
               MPIT_Perfvar_handle_allocate(perfvar_handle.session, sum.index, 0,
                                            &perfvar_handle.handle);
      }};
  const int kind = GENERATE(range(0, 4));
  CAPTURE(kind);
  std::atomic<int> lost{0};
  repeat_for(100ms, [&] {
    LargeSession session(sum);
    lost += session.write_each();
    std::atomic<bool> done{false};
    const std::jthread other([&] {
      lost += session.clear_each(clear_functions[kind]);
      done = true;
    });
    while (!done) lost += session.start_and_stop();
  });
  CHECK(lost == 0);
}

TEST_CASE("starting and stopping a large session undoes no change by a signal handler") {
  const Tool tool;
  const Sum sum(StorageKind::permanent);
  LargeSession session(sum);
  std::atomic<int> lost{0};
  {
    const Sampler sampler([&] { lost += session.write_each(); });
    while (!sampler.done()) lost += session.start_and_stop();
  }
  CHECK(lost == 0);
}

TEST_CASE("watermarks miss no peak while others are allocated, freed and reset") {
  const Library library;
  const Tool tool;
  const Session session;
  const auto level = library.level("queue", "");
  const int index = library.find_perfvar("queue_high");
  const PerfvarHandle high = session.started(index);
  const PerfvarHandle low = session.started(library.find_perfvar("queue_low"));
  const PerfvarHandle churning = session.started(index);
  level.set(1000);
  std::atomic<int> missed{0};
  ThreadGroup workers;
  workers.add(1, [&] {
    level.add();
    level.subtract();
  });
  workers.add(1, [&] { missed += churning.reset() || !run_tool_lifecycle(index, 0); });
  repeat_for(300ms, [&] {
    u64 peak = 0;
    u64 trough = 0;
    missed += high.reset() || low.reset();
    for (const int change : {50, -100, 50}) level.add(change);
    missed += high.read(&peak) || low.read(&trough) || peak < 1050 || peak > 1051 || trough > 951;
  });
  CHECK(missed == 0);
}

TEST_CASE("the counts of thousands of exited threads are preserved") {
  const Tool tool;
  Sum sum(StorageKind::owned);
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(sum.index);
  std::atomic<int> falls{0};
  const int waves = sanitized ? 250 : 1000;
  const long before = get_private_kib();
  {
    ThreadGroup workers;
    workers.add(1, [&] {
      const u64 earlier = sum.read(perfvar_handle);
      std::this_thread::yield();
      falls += sum.read(perfvar_handle) < earlier;
    });
    for (int wave = 0; wave < waves; ++wave) {
      std::array<std::jthread, 4> threads;
      for (auto &thread : threads) thread = std::jthread([&] { sum.add(3); });
    }
  }
  CHECK(falls == 0);
  CHECK(sum.read(perfvar_handle) == 12ULL * waves);
  if (!sanitized) CHECK(get_private_kib() - before < 8192);
}

TEST_CASE("threads register, look up, allocate, read and finalize at once") {
  OK(MPIT_Init());
  Sum sum(GENERATE(StorageKind::permanent, StorageKind::array, StorageKind::bound));
  OK(MPIT_Finalize());
  const Library library;
  std::atomic<int> failures{0};
  {
    ThreadGroup workers;
    workers.add(1, [&] { sum.add(1); });
    workers.add(2, [&] { failures += !run_tool_lifecycle(sum.index, sum.resource); });
    workers.add(2, [&] {
      const std::string name = make_unique_name() + ".x";
      library.control(name.c_str(), 1, "");
      const Tool tool;
      int index = -1;
      failures += MPIT_Controlvar_get_index(library.full(name).c_str(), &index);
      std::this_thread::sleep_for(20us);
    });
    repeat_for(100ms, [&] {
      const Tool tool;
      int num = 0;
      std::array<int, 4> members{};
      failures +=
          MPIT_Category_get_num(&num) || MPIT_Category_get_controlvars(num - 1, 4, members.data());
    });
  }
  CHECK(failures == 0);
  CHECK(library.reason().empty());
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
}

TEST_CASE("a handle may be freed, its object destroyed or its provider retired during reads") {
  const Tool tool;
  const Session session;
  std::atomic<MPIT_Perfvar_handle> shared{MPIT_PERFVAR_HANDLE_NULL};
  std::atomic<int> mismatch_count{0};
  ThreadGroup workers;
  workers.add(2, [&] {
    std::array<u64, 2> value{};
    const int code = PerfvarHandle{session.id, shared}.read(&value);
    mismatch_count += code ? code != MPIT_ERR_INVALIDHANDLE : value[0] != 7;
    session.all().stop();
    std::this_thread::yield();
  });
  int round = 0;
  repeat_for(300ms, [&] {
    auto object = std::make_unique<std::array<u64, 2>>(std::array<u64, 2>{7, 7});
    const Library library;
    const auto resource = create_object(object.get());
    PerfvarHandle perfvar_handle = session.allocate(
        library.perfvar(Declaration("x").in(comm_type, 0).with(&mpit_variable::count, 2)),
        resource);
    shared = perfvar_handle.handle;
    std::jthread competitor([&] { ++round % 2 ? library.retire() : void(perfvar_handle.free()); });
    OK(destroy_object(resource));
    object->fill(0);
    object.reset();
    competitor.join();
    perfvar_handle.free();
  });
  CHECK(mismatch_count == 0);
}

TEST_CASE("a signal handler may interrupt any operation, on the same handle too") {
  const Tool tool;
  Sum sum(GENERATE(StorageKind::permanent, StorageKind::guarded, StorageKind::floating,
                   StorageKind::array, StorageKind::owned, StorageKind::bound));
  CAPTURE(sum.storage_kind);
  const Session session;
  const Session churning;
  const auto level = sum.library.level("queue", "");
  const PerfvarHandle perfvar_handle = session.started(sum.index, sum.resource);
  const PerfvarHandle toggled = churning.allocate(sum.index, sum.resource);
  const PerfvarHandle high = churning.allocate(sum.library.find_perfvar("queue_high"));
  u64 added = 0;
  std::atomic<u64> taken{0};
  std::atomic<int> failures{0};
  const auto operate = [&] {
    u64 peak = 0;
    taken += sum.read_and_reset(perfvar_handle);
    failures += churning.all().start() || sum.read(toggled) == Sum::failed ||
                sum.write(toggled, 1) || high.readreset(&peak) || churning.all().stop() ||
                churning.all().reset();
  };
  {
    const Sampler sampler(operate);
    while (!sampler.done()) {
      sum.add(1);
      level.set(++added % 64);
      operate();
      failures += !run_tool_lifecycle(sum.index, sum.resource);
    }
  }
  CHECK(failures == 0);
  CHECK(taken + sum.read_and_reset(perfvar_handle) == added);
}

TEST_CASE("fork harms neither process, whatever other threads are doing") {
  const Tool tool;
  Sum sum(GENERATE(StorageKind::array, StorageKind::bound, StorageKind::owned));
  const Session session;
  const PerfvarHandle steady = session.started(sum.index, sum.resource);
  PerfvarHandle busy = session.started(sum.index, sum.resource);
  sum.add(5);
  ThreadGroup workers;
  workers.add(1, [&] { sum.read_and_reset(busy); });
  workers.add(1, [&] {
    MPIT_Perfvar_session passing = MPIT_PERFVAR_SESSION_NULL;
    MPIT_Perfvar_session_create(&passing);
    MPIT_Perfvar_session_free(&passing);
  });
  for (int round = 0; round < 20; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      signal(SIGALRM, SIG_DFL);
      sum.add(1);
      _exit(sum.read(steady) != 6 || busy.reset() || mpit_provider_retire(sum.library) ||
            busy.free() || MPIT_Finalize());
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(status == 0);
  }
  CHECK(sum.read(steady) == 5);
}

// A handler is a lambda in handlers/ that takes a CallContext and the call's arguments. It runs
// under the measurement lock, and invokes the MPI library once.
#pragma once

#include <new>
#include <tuple>

#include "adapter/library/handles.hpp"
#include "measurement/base/notes.hpp"
#include "measurement/hooks/calls.hpp"

namespace mpit::adapter {

/// By Symbol, where each wrapper forwards to. A copy of the loader's table, to save a load.
MPIT_HIDDEN extern constinit void *next_functions[symbol_count];

template <class... Arguments>
auto get_next_function(EntryPoint entry) {
  return reinterpret_cast<int (*)(Arguments...)>(next_functions[get_symbol_index(entry)]);
}

/// A handler is compiled for each of these. The first two are the fast paths, which have no code
/// for events or for each other.
enum class Path : uint8_t { counting, timed, general };

/// The call in progress and its arguments, which a handler may replace before invoke().
template <Path path, class... Arguments>
class CallContext {
 public:
  enum class Stage : uint8_t { before, inside, after };

  CallContext(ThreadState &thread, EntryPoint entry, CallSite *site, ReturnAddress caller,
              Arguments... arguments)
      : call{{get_function(entry), site}},
        caller(caller),
        thread_(thread),
        entry_(entry),
        arguments_(arguments...) {}

  /// An argument by its index; negative indices count from the end.
  template <int index>
  auto &get_argument() {
    constexpr int count = sizeof...(Arguments);
    return std::get<(index + count) % count>(arguments_);
  }

  /// Counts the call, and finds its site unless that was given.
  void enter() {
    if (is_general_path && !mode.is_counting_only()) {
      if (mode.call_sites) call.site = call_sites.find_or_add(caller, call.function);
      if (mode.needs_general_path()) call.event_ticks = mpit_ticks();
    }
    on_call_enter(call);
  }

  /// Calls the library, without the lock, and times it if a tool needs that. True if it succeeded.
  bool invoke() {
    const auto next = get_next_function<Arguments...>(entry_);
    stage_ = Stage::inside;
    if (path == Path::timed ||
        (is_general_path && !mode.is_counting_only() && mode.needs_clock())) {
      {
        const LibraryScope scope{*this};
        thread_.call_start_ticks.set(mpit_ticks());
        outcome_ = static_cast<unsigned>(std::apply(next, arguments_));
        ticks_ = get_ticks_since(thread_.call_start_ticks.value);
        thread_.call_start_ticks.set(0);
      }
      on_call_timed(thread_, call, ticks_);
    } else {
      const LibraryScope scope{*this};
      outcome_ = static_cast<unsigned>(std::apply(next, arguments_));
    }
    stage_ = Stage::after;
    return __builtin_expect(has_succeeded(), 1);
  }

  Stage get_stage() const { return stage_; }
  int get_result() const { return static_cast<int>(outcome_); }

  /// False also where an error handler has turned a failure into MPI_SUCCESS.
  bool has_succeeded() const { return outcome_ == MPI_SUCCESS; }

  /// Whether the library was timed, and how long it took; otherwise 0.
  bool is_timed() const { return path == Path::timed || ticks_ != 0; }
  uint64_t get_ticks() const { return ticks_; }

  Call call;
  const ReturnAddress caller;

 private:
  static constexpr bool is_general_path = path == Path::general;

  /// Releases the lock for a scope, and then collects ThreadState::has_suppressed_error.
  struct LibraryScope {
    explicit LibraryScope(CallContext &context) : context(context) { context.thread_.unlock(); }
    ~LibraryScope() {
      ThreadState &thread = context.thread_;
      if (thread.try_lock()) return;
      thread.lock_slow();
      context.outcome_ |= uint64_t{std::exchange(thread.has_suppressed_error, false)} << 32;
    }

    CallContext &context;
  };

  ThreadState &thread_;
  EntryPoint entry_;
  std::tuple<Arguments...> arguments_;
  Stage stage_ = Stage::before;
  uint64_t outcome_ = MPI_SUCCESS;  // the result, and above it a bit for a suppressed error
  uint64_t ticks_ = 0;
};

/// A handler with a second lambda, for the calls that are not counted. That one takes a function
/// that forwards the call, and the arguments; it runs without the lock and returns the result.
template <class Counted, class Uncounted>
struct WithUncounted : Counted {
  Uncounted uncounted;
};

/// A handler that calls CallContext::enter() itself.
template <class Handler>
struct WithOwnEntry : Handler {
  static constexpr bool has_own_entry = true;
};

/// Runs a call's handler, and leaves the call. The thread has entered it and taken the lock.
/// `arguments` convert to the library's `Arguments`.
template <const auto &handler, Path path, class... Arguments>
int run_handler(ThreadState &thread, EntryPoint entry, CallSite *site, ReturnAddress caller,
                auto... arguments) {
  struct ExitGuard {
    ThreadState &thread;
    ~ExitGuard() {
      thread.unlock();
      thread.entry.set(outside_mpi);
    }
  } const guard{thread};

  using Context = CallContext<path, Arguments...>;
  Context context{thread, entry, site, caller, arguments...};
  int result = MPI_SUCCESS;
  try {
    if constexpr (!requires { handler.has_own_entry; }) context.enter();
    handler(context, arguments...);
    result = context.get_result();
  } catch (const std::bad_alloc &) {
    if (context.get_stage() == Context::Stage::inside) throw;  // from an application's callback
    report_out_of_memory();
    result = context.get_result();
    if (context.get_stage() == Context::Stage::before) {
      const UnlockGuard unlocked{thread};
      result = get_next_function<Arguments...>(entry)(arguments...);
    }
  }
  on_call_exit(context.call);
  return result;
}

/// An argument that a handler does not need.
struct Unused {
  template <class T>
  Unused(T /*argument*/) {}
};

}  // namespace mpit::adapter

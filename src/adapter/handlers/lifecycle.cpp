// Calls that start, mark and end a job. A tool behind mpit may use MPI as soon as its own PMPI_Init
// returns, so the uncounted calls start the world too.
#include "adapter/world/lifecycle.hpp"

#include <cstdarg>

#include "adapter/handlers/common.hpp"

namespace mpit::adapter {
namespace {

// A tool starts its handles during initialisation, so these two are counted at their end.

constexpr WithOwnEntry initialize{WithUncounted{[](auto &context, auto...) {
                                                  run_unlocked(before_init);
                                                  if (context.invoke())
                                                    run_unlocked(on_world_start);
                                                  context.enter();
                                                },
                                                [](auto forward, auto...) {
                                                  before_init();
                                                  const int result = forward();
                                                  if (result == MPI_SUCCESS) on_world_start();
                                                  return result;
                                                }}};

constexpr WithOwnEntry initialize_session{
    [](auto &context, Unused, HandleArgument<ErrorHandler> error_handler, MPI_Session *created) {
      run_unlocked(before_init);
      if (context.invoke()) run_unlocked([&] { on_session_start(*created); });
      context.enter();
      if (!context.has_succeeded()) return;
      Session &session = table<Session>.add(*created);
      session.error_handler = error_handler;
      on_object_create(session, context.call.site);
    }};

/// A listener that a finalize callback has added learns when the finalizing call returns.
void emit_exit_to_new_listeners(const Call &call) {
  if (!call.has_subscribers()) emit_call_event(events.call_exit, call.function);
}

constexpr auto finalize = [](auto &context) {
  if (context.invoke()) run_unlocked(on_world_end);
  emit_exit_to_new_listeners(context.call);
};

// The session is freed first, so that the finalize callbacks do not take it for a leak.
constexpr auto finalize_session = [](auto &context, MPI_Session *handle) {
  const IntrusivePtr<Session> session = find_at<Session>(handle);
  if (session) {
    table<Session>.release_handle(*session);
    run_unlocked([&] { on_session_end(*handle); });
  }
  context.invoke();
  emit_exit_to_new_listeners(context.call);
};

constexpr auto abort_job = [](auto &context, Unused, int code) {
  events.abort.emit(&code);
  context.invoke();
};

void on_profile_control(int level) {
  constexpr int flush_level = 2;  // as the standard defines it
  const LockGuard locked;
  if (level == flush_level) return events.flush.emit(&level);
  totals.phase.set(level);
  events.phase_changed.emit(&level);
}

/// Some profilers take further arguments, such as a region's name. A few words are forwarded.
template <Symbol symbol>
int wrap_profile_control(int level, ...) {
  va_list rest;
  va_start(rest, level);
  void *words[4];
  for (void *&word : words) word = va_arg(rest, void *);
  va_end(rest);
  const auto forward = [&] {
    return reinterpret_cast<int (*)(int, ...)>(next_functions[std::to_underlying(symbol)])(
        level, words[0], words[1], words[2], words[3]);
  };
  if (!attach_thread() || this_thread->entry.value != outside_mpi) return forward();
  const UncountedScope uncounted;
  on_profile_control(level);
  return forward();
}

}  // namespace

void add_lifecycle_wrappers(WrapperTable &wrappers) {
#include "functions/lifecycle.inc"
  wrappers.add(MPIT_ENTRY_POINT(MPI_Pcontrol, none),
               reinterpret_cast<void *>(&wrap_profile_control<Symbol::MPI_Pcontrol>),
               reinterpret_cast<void *>(&wrap_profile_control<Symbol::PMPI_Pcontrol>));
}

}  // namespace mpit::adapter

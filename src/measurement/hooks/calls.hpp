// The hooks that every counted call passes through. All hooks need the measurement lock.
#pragma once

#include "measurement/base/events.hpp"
#include "measurement/base/mode.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {

/// The call in progress.
struct Call : CallOrigin {
  /// When it began, if the mode needs the general path. On the fast paths it is a constant 0, which
  /// removes the code for events.
  uint64_t event_ticks = 0;

  bool has_subscribers() const { return __builtin_expect(event_ticks != 0, 0); }
};

[[gnu::noinline]] inline void emit_call_event(const Event &event, Function function) noexcept {
  event.emit(&function);
}

/// Counts a call, before the MPI library runs it.
inline void on_call_enter(const Call &call) {
  totals.calls.add();
  totals[call.function].calls.add();
  if (call.site) call.site->calls.add();
  if (call.has_subscribers()) emit_call_event(events.call_enter, call.function);
}

/// Charges the `ticks` that the MPI library took.
inline void on_call_timed(ThreadState &thread, const Call &call, uint64_t ticks) {
  thread.ticks_in_mpi += ticks;
  totals.ticks.add(ticks);
  totals[call.function].ticks.add(ticks);
  if (call.site) call.site->ticks.add(ticks);
}

/// The last hook of a call.
inline void on_call_exit(const Call &call) {
  if (call.has_subscribers()) emit_call_event(events.call_exit, call.function);
}

/// A test or probe has found nothing.
inline void on_empty_poll(const Call &call) {
  totals.empty_polls.add();
  if (call.site) call.site->empty_polls.add();
}

}  // namespace mpit::measurement

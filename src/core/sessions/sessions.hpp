// Sessions, and their handles on performance variables.
#pragma once

#include "core/base/single_writer.hpp"
#include "core/base/tool_api.hpp"
#include "core/sessions/binding.hpp"
#include "core/sessions/counter_offset.hpp"

namespace mpit::core {

inline constexpr uint64_t all_handles = 1;

/// The state for starting or stopping a fast handle: a direct one that needs no conversion and has
/// no demand count. These are contiguous, separate from their handles, because an atomic update
/// takes twice as long once they exceed the L1 cache.
struct alignas(32) FastCounter {
  /// Returns false unless the handle is fast, and `is_current()` is true after the counter is read.
  template <class IsCurrent>
  [[gnu::always_inline]] bool set_running_fast(bool running, IsCurrent is_current) {
    const Word *sum = fast_address.load(acquire);
    const auto sample = [&](Word &value) {
      value = __atomic_load_n(sum, __ATOMIC_ACQUIRE);
      return is_current() && fast_address.load(acquire) == sum ? MPIT_SUCCESS
                                                               : MPIT_ERR_INVALIDHANDLE;
    };
    bool changed = false;
    return sum && offset.set_running(running, sample, changed) == MPIT_SUCCESS;
  }

  /// The same, for a session's single writer.
  bool set_running_exclusively(bool running) {
    const Word *sum = fast_address.load(acquire);
    if (sum) offset.set_running_exclusively(running, *sum);
    return sum;
  }

  CounterOffset offset;
  std::atomic<const Word *> fast_address{nullptr};
  std::atomic<FastCounter *> next_in_session{nullptr};
};

/// A handle on a 64-bit sum in permanent memory is direct: it needs no accumulator and no guard.
struct PerfvarHandle : Handle {
  FastCounter *fast_counter = nullptr;  ///< set once, before the slot's first ID
  std::atomic<uint64_t> session{0};
  std::atomic<PerfvarHandle *> next_in_session{nullptr};
};

/// Its list of handles only grows, so that it can be read without the lock. A freed handle stays in
/// the list, for reuse.
struct Session : Slot {
  std::atomic<PerfvarHandle *> handles{nullptr};
  std::atomic<FastCounter *> fast_counters{nullptr};  // of the same handles
  std::atomic<uint32_t> length{0};                    // of either list
  FreeSlots<PerfvarHandle> free_handles;
  /// A thread registers here before it changes or frees a handle. A new handle becomes fast last.
  SingleWriter writer;
};

[[gnu::visibility(
    "hidden")]] extern std::array<SlotTable<PerfvarHandle>, tool_api_count> perfvar_handles;
[[gnu::visibility("hidden")]] extern std::array<SlotTable<Session>, tool_api_count> sessions;

/// Returns MPIT_SUCCESS if `session` is valid, or else the error code.
int check_session(ToolApi api, uint64_t session);

/// Under the lock. Frees a session's handles.
void free_session_handles(ToolApi api, Session &session, DeferredBindings &deferred);

/// Under the lock.
inline void destroy_session(ToolApi api, Session &session, DeferredBindings &deferred) {
  session.writer.register_caller();
  session.revoke();
  if (session.handles.load(relaxed)) free_session_handles(api, session, deferred);
  sessions[api].deallocate(session);
}

inline int create_session(ToolApi api, uint64_t &session) {
  const GlobalLock lock;
  if (!is_initialized(api)) return MPIT_ERR_NOTINITIALIZED;
  Session *slot = sessions[api].allocate();
  if (!slot) return sessions[api].get_allocation_error(MPIT_ERR_OUTOFSESSIONS, MPIT_ERR_MEMORY);
  slot->writer.claim();
  session = slot->issue(session_tag + int{api});
  return MPIT_SUCCESS;
}

inline int free_session(ToolApi api, uint64_t session) {
  DeferredBindings deferred;
  const GlobalLock lock;
  Session *slot = sessions[api].find(session);
  if (!slot) return check_session(api, session);
  destroy_session(api, *slot, deferred);
  return MPIT_SUCCESS;
}

/// The caller has checked the session.
int allocate_perfvar_handle(ToolApi api, uint64_t session, const Variable &variable,
                            MPIT_MPI_Resource resource, uint64_t &id, int &count);
int count_perfvar_elements(ToolApi api, uint64_t session, uint64_t id, int &count);
int free_perfvar_handle(ToolApi api, uint64_t session, uint64_t id);

// Async-signal-safe. The first two take all_handles.

int set_running_slow(ToolApi api, uint64_t session, uint64_t id, bool running);
int reset_perfvar(ToolApi api, uint64_t session, uint64_t id);
int write_perfvar(ToolApi api, uint64_t session, uint64_t id, const void *buffer);
int readreset_perfvar(ToolApi api, uint64_t session, uint64_t id, void *buffer);
int read_perfvar_slow(ToolApi api, uint64_t session, uint64_t id, void *buffer);

inline PerfvarHandle *find_perfvar_handle(ToolApi api, uint64_t session, uint64_t id) {
  PerfvarHandle *handle = perfvar_handles[api].find(id);
  return handle && handle->session.load(acquire) == session ? handle : nullptr;
}

// The fast paths, which call nothing. After false, call the corresponding *_slow function.

[[gnu::always_inline]] inline bool try_set_running_fast(ToolApi api, uint64_t session, uint64_t id,
                                                        bool running) {
  PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  return handle && sessions[api].at(session)->writer.is_caller_registered() &&
         handle->fast_counter->set_running_fast(running, [&] { return handle->is(id); });
}

inline bool try_read_perfvar_fast(ToolApi api, uint64_t session, uint64_t id, void *buffer) {
  const PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  if (!handle || !buffer) [[unlikely]]
    return false;
  const FastCounter &fast_counter = *handle->fast_counter;
  const Word *sum = fast_counter.fast_address.load(acquire);
  Word value = 0;
  if (!sum || !fast_counter.offset.peek(*sum, value) || !handle->is(id)) [[unlikely]]
    return false;
  std::memcpy(buffer, &value, sizeof value);
  return true;
}

/// Under the lock.
void free_all_sessions(ToolApi api, DeferredBindings &deferred);

}  // namespace mpit::core

#include "core/sessions/sessions.hpp"

#include "core/sessions/accumulators.hpp"

namespace mpit::core {

constinit std::array<SlotTable<PerfvarHandle>, tool_api_count> perfvar_handles;
constinit std::array<SlotTable<Session>, tool_api_count> sessions;

namespace {

bool is_direct(const Variable &variable) {
  return variable.permanent && variable.behaviour == Behaviour::sum && variable.count == 1 &&
         variable.address && !variable.get && variable.element_size == sizeof(Word) &&
         !is_floating(variable.storage) && !variable.continuous;
}

/// The operations of an Accumulator, for a direct handle.
class DirectSum {
  auto sampler() const {
    return [this](Word &value) -> int {
      value = __atomic_load_n(static_cast<const Word *>(variable_.address), __ATOMIC_ACQUIRE);
      return handle_.is(id_) ? MPIT_SUCCESS : MPIT_ERR_INVALIDHANDLE;
    };
  }

 public:
  DirectSum(ToolApi api, PerfvarHandle &handle, uint64_t id, const Variable &variable)
      : api_(api), handle_(handle), id_(id), variable_(variable) {}

  int read(void *buffer) {
    return handle_.fast_counter->offset.read(variable_, api_, sampler(), buffer);
  }

  int set_running(bool running) {
    bool changed = false;
    const int code = handle_.fast_counter->offset.set_running(running, sampler(), changed);
    if (changed && variable_.demand)
      __atomic_fetch_add(variable_.demand, running ? 1 : -1, __ATOMIC_RELAXED);
    return code;
  }

  int replace(const void *written, void *old) {
    return handle_.fast_counter->offset.replace(variable_, api_, sampler(), written, old);
  }

 private:
  ToolApi api_;
  PerfvarHandle &handle_;
  uint64_t id_;
  const Variable &variable_;
};

[[gnu::cold]] int get_handle_error(ToolApi api, uint64_t session) {
  const int code = check_session(api, session);
  return code ? code : MPIT_ERR_INVALIDHANDLE;
}

/// Call it before changing any of a session's handles.
void register_writer(ToolApi api, uint64_t session) {
  if (Session *owner = sessions[api].find(session)) owner->writer.register_caller();
}

template <class Action>
[[gnu::noinline]] int apply_to_accumulator(PerfvarHandle &handle, uint64_t id,
                                           const Variable &variable, Action action) {
  return handle.with_binding(
      id, [&](Binding &binding) { return action(variable, static_cast<Accumulator &>(binding)); });
}

/// Runs `action(const Variable &, auto &accumulator)` if `handle` still has the ID `id`.
template <class Action>
[[gnu::always_inline]] inline int apply_to_slot(ToolApi api, PerfvarHandle &handle, uint64_t id,
                                                Action action) {
  const Variable &variable = *handle.variable.load(acquire);
  const bool has_accumulator = handle.binding.load(acquire);
  if (!handle.is(id)) return MPIT_ERR_INVALIDHANDLE;
  if (has_accumulator) return apply_to_accumulator(handle, id, variable, action);
  DirectSum direct(api, handle, id, variable);
  return action(variable, direct);
}

template <class Action>
[[gnu::always_inline]] inline int apply_to_handle(ToolApi api, uint64_t session, uint64_t id,
                                                  Action action) {
  PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  return handle ? apply_to_slot(api, *handle, id, action) : get_handle_error(api, session);
}

/// Runs `action(PerfvarHandle &, uint64_t id)` on each handle of a session, and returns `failure`
/// if it fails on any.
template <class Action>
[[gnu::noinline]] int apply_to_all_handles(ToolApi api, uint64_t session, int failure,
                                           Action action) {
  const Session *owner = sessions[api].find(session);
  if (!owner) return get_handle_error(api, session);
  int result = MPIT_SUCCESS;
  for (auto *next = owner->handles.load(acquire); next;) {
    PerfvarHandle &handle = *next;
    next = handle.next_in_session.load(acquire);
    const uint64_t id = handle.id();
    if (handle.session.load(acquire) == session) [[likely]] {
      if (action(handle, id) && handle.is(id)) [[unlikely]]
        result = failure;
    } else if (!owner->is(session)) {
      return MPIT_ERR_INVALIDSESSION;
    }
  }
  return result;
}

[[gnu::noinline]] int set_handle_running(ToolApi api, PerfvarHandle &handle, uint64_t id,
                                         bool running, int if_continuous) {
  return apply_to_slot(api, handle, id, [=](const Variable &variable, auto &accumulator) {
    return variable.continuous ? if_continuous : accumulator.set_running(running);
  });
}

/// Starts or stops the fast handles of a session. Returns whether it has no others.
template <bool running>
bool set_fast_handles_running(ToolApi api, uint64_t session) {
  constexpr uint32_t exclusive_threshold = 90;  // handles; the measured break-even point
  Session *owner = sessions[api].find(session);
  if (!owner) return false;
  const auto is_current = [=] { return owner->is(session); };
  bool all = true;
  const auto update_each = [&](auto set_running) {
    for (auto *next = owner->fast_counters.load(acquire); next && is_current();) {
      FastCounter &fast_counter = *next;
      next = fast_counter.next_in_session.load(acquire);
      if (!set_running(fast_counter)) [[unlikely]]
        all = false;
    }
  };
  const auto set_running_exclusively = [&] {
    update_each(
        [](FastCounter &fast_counter) { return fast_counter.set_running_exclusively(running); });
  };
  if (owner->length.load(relaxed) < exclusive_threshold ||
      !owner->writer.run_exclusively(set_running_exclusively))
    update_each([&](FastCounter &fast_counter) {
      return fast_counter.set_running_fast(running, is_current);
    });
  return all && is_current();
}

int set_all_handles_running(ToolApi api, uint64_t session, bool running) {
  if (running ? set_fast_handles_running<true>(api, session)
              : set_fast_handles_running<false>(api, session))
    return MPIT_SUCCESS;
  return apply_to_all_handles(api, session, MPIT_ERR_NOSTARTSTOP,
                              [=](PerfvarHandle &handle, uint64_t id) -> int {
                                if (handle.fast_counter->fast_address.load(acquire))
                                  return MPIT_SUCCESS;
                                return set_handle_running(api, handle, id, running, MPIT_SUCCESS);
                              });
}

int reset_handle(ToolApi api, PerfvarHandle &handle, uint64_t id, int if_readonly) {
  return apply_to_slot(api, handle, id, [=](const Variable &variable, auto &accumulator) {
    return variable.readonly ? if_readonly : accumulator.replace(nullptr, nullptr);
  });
}

/// Under the lock. Returns null if the allocation fails.
FastCounter *allocate_fast_counter() {
  constexpr size_t batch = 512;
  static constinit FastCounter *unused = nullptr;
  static constinit size_t left = 0;
  if (left == 0) {
    unused = new (std::nothrow) FastCounter[batch];
    if (!unused) return nullptr;
    left = batch;
  }
  return &unused[--left];
}

/// Under the lock. Adds a handle slot to a session.
[[gnu::noinline]] int grow_session(ToolApi api, Session &session, PerfvarHandle *&handle) {
  handle = perfvar_handles[api].allocate();
  if (!handle)
    return perfvar_handles[api].get_allocation_error(MPIT_ERR_OUTOFHANDLES, MPIT_ERR_MEMORY);
  if (!handle->fast_counter) handle->fast_counter = allocate_fast_counter();
  if (!handle->fast_counter) {
    perfvar_handles[api].deallocate(*handle);
    return MPIT_ERR_MEMORY;
  }
  handle->next_in_session.store(session.handles.load(relaxed), release);
  session.handles.store(handle, release);
  handle->fast_counter->next_in_session.store(session.fast_counters.load(relaxed), release);
  session.fast_counters.store(handle->fast_counter, release);
  session.length.store(session.length.load(relaxed) + 1, relaxed);
  return MPIT_SUCCESS;
}

/// Under the lock.
int issue_handle(ToolApi api, uint64_t session, const Variable &variable, int count,
                 std::shared_ptr<Accumulator> &accumulator, uint64_t &id) {
  Session *owner = sessions[api].find(session);
  if (!owner) return get_handle_error(api, session);
  PerfvarHandle *handle = owner->free_handles.pop();
  if (const int code = handle ? MPIT_SUCCESS : grow_session(api, *owner, handle)) return code;
  handle->variable.store(&variable, release);
  handle->count.store(count, release);
  handle->fast_counter->offset.clear();
  if (!accumulator && !variable.in_ticks && !variable.demand)
    handle->fast_counter->fast_address.store(static_cast<const Word *>(variable.address), release);
  if (accumulator) handle->set_binding(std::move(accumulator));
  id = handle->issue(perfvar_handle_tag + int{api});
  handle->session.store(session, release);
  return MPIT_SUCCESS;
}

[[gnu::noinline]] int allocate_with_accumulator(ToolApi api, uint64_t session,
                                                const Variable &variable,
                                                MPIT_MPI_Resource resource, uint64_t &id,
                                                int &count) {
  return with_open_storage(
      variable, resource, [&](const Storage &storage, const ObjectGuard &object) {
        auto accumulator = make_accumulator(storage, api);
        accumulator->attach_to(object);
        int code = variable.continuous ? accumulator->set_running(true) : MPIT_SUCCESS;
        DeferredBindings deferred;
        const GlobalLock lock;
        if (code == MPIT_SUCCESS)
          code = issue_handle(api, session, variable, storage.count, accumulator, id);
        if (code == MPIT_SUCCESS) count = storage.count;
        deferred.add(std::move(accumulator));  // null if the handle owns it
        return code;
      });
}

/// Under the lock.
[[gnu::always_inline]] inline void revoke_handle(ToolApi api, PerfvarHandle &handle,
                                                 DeferredBindings &deferred) {
  const Variable &variable = *handle.variable.load(relaxed);
  if (variable.demand && !handle.owned_binding)
    DirectSum(api, handle, handle.id(), variable).set_running(false);
  handle.fast_counter->fast_address.store(nullptr, release);
  handle.session.store(0, release);
  deferred.revoke(handle);
}

}  // namespace

void free_session_handles(ToolApi api, Session &session, DeferredBindings &deferred) {
  for (auto *handle = session.handles.load(relaxed); handle;
       handle = handle->next_in_session.load(relaxed)) {
    if (handle->in_use()) revoke_handle(api, *handle, deferred);
    perfvar_handles[api].deallocate(*handle);
  }
  session.handles.store(nullptr, release);
  session.fast_counters.store(nullptr, release);
  session.length.store(0, relaxed);
  session.free_handles = {};
}

int check_session(ToolApi api, uint64_t session) {
  if (sessions[api].find(session)) return MPIT_SUCCESS;
  return is_initialized(api) ? MPIT_ERR_INVALIDSESSION : MPIT_ERR_NOTINITIALIZED;
}

int allocate_perfvar_handle(ToolApi api, uint64_t session, const Variable &variable,
                            MPIT_MPI_Resource resource, uint64_t &id, int &count) {
  if (!is_direct(variable) || variable.provider->is_retired())
    return allocate_with_accumulator(api, session, variable, resource, id, count);
  std::shared_ptr<Accumulator> no_accumulator;
  const GlobalLock lock;
  const int code = issue_handle(api, session, variable, 1, no_accumulator, id);
  if (code == MPIT_SUCCESS) count = 1;
  return code;
}

int count_perfvar_elements(ToolApi api, uint64_t session, uint64_t id, int &count) {
  const GlobalLock lock;
  const PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  if (!handle) return get_handle_error(api, session);
  count = handle->count.load(relaxed);
  return MPIT_SUCCESS;
}

int free_perfvar_handle(ToolApi api, uint64_t session, uint64_t id) {
  DeferredBindings deferred;
  const GlobalLock lock;
  PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  if (!handle) return get_handle_error(api, session);
  Session &owner = *sessions[api].at(session);
  owner.writer.register_caller();
  revoke_handle(api, *handle, deferred);
  owner.free_handles.push(*handle);
  return MPIT_SUCCESS;
}

int set_running_slow(ToolApi api, uint64_t session, uint64_t id, bool running) {
  register_writer(api, session);
  if (id == all_handles) return set_all_handles_running(api, session, running);
  PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  return handle ? set_handle_running(api, *handle, id, running, MPIT_ERR_NOSTARTSTOP)
                : get_handle_error(api, session);
}

int reset_perfvar(ToolApi api, uint64_t session, uint64_t id) {
  register_writer(api, session);
  if (id == all_handles)
    return apply_to_all_handles(api, session, MPIT_ERR_NOWRITE,
                                [api](PerfvarHandle &handle, uint64_t each) {
                                  return reset_handle(api, handle, each, MPIT_SUCCESS);
                                });
  PerfvarHandle *handle = find_perfvar_handle(api, session, id);
  return handle ? reset_handle(api, *handle, id, MPIT_ERR_NOWRITE) : get_handle_error(api, session);
}

int read_perfvar_slow(ToolApi api, uint64_t session, uint64_t id, void *buffer) {
  return apply_to_handle(api, session, id, [=](const Variable &, auto &accumulator) -> int {
    return buffer ? accumulator.read(buffer) : MPIT_ERR_INVALID;
  });
}

int write_perfvar(ToolApi api, uint64_t session, uint64_t id, const void *buffer) {
  register_writer(api, session);
  return apply_to_handle(api, session, id, [=](const Variable &variable, auto &accumulator) -> int {
    if (!buffer) return MPIT_ERR_INVALID;
    return variable.readonly ? MPIT_ERR_NOWRITE : accumulator.replace(buffer, nullptr);
  });
}

int readreset_perfvar(ToolApi api, uint64_t session, uint64_t id, void *buffer) {
  register_writer(api, session);
  return apply_to_handle(api, session, id, [=](const Variable &variable, auto &accumulator) -> int {
    if (!buffer) return MPIT_ERR_INVALID;
    if (!variable.readonly)
      return variable.atomic ? accumulator.replace(nullptr, buffer) : MPIT_ERR_NOATOMIC;
    const int code = accumulator.read(buffer);
    return code ? code : MPIT_ERR_NOWRITE;
  });
}

void free_all_sessions(ToolApi api, DeferredBindings &deferred) {
  sessions[api].for_each_in_use([&](Session &session) { destroy_session(api, session, deferred); });
}

}  // namespace mpit::core

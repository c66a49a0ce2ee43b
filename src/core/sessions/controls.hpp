// Handles on control variables.
#pragma once

#include "core/base/tool_api.hpp"
#include "core/sessions/binding.hpp"

namespace mpit::core {

/// A handle has a fast path if its variable is one permanent int that needs no conversion.
struct ControlHandle : Handle {
  std::atomic<MPIT_MPI_Resource> resource{MPIT_MPI_RESOURCE_NULL};
  std::atomic<const int *> fast_address{nullptr};   ///< for a fast variable in memory
  std::atomic<mpit_getter *> fast_getter{nullptr};  ///< for a fast variable with a getter
};

[[gnu::visibility(
    "hidden")]] extern std::array<SlotTable<ControlHandle>, tool_api_count> control_handles;

/// Under the lock. The caller issues the handle.
[[gnu::always_inline]] inline int reserve_control_handle(ToolApi api, const Variable &variable,
                                                         int count, ControlHandle *&handle) {
  if (!is_initialized(api)) return MPIT_ERR_NOTINITIALIZED;
  handle = control_handles[api].allocate();
  if (!handle) [[unlikely]]
    return control_handles[api].get_allocation_error(MPIT_ERR_OUTOFHANDLES, MPIT_ERR_MEMORY);
  const bool is_fast =
      variable.permanent && variable.count == 1 && variable.api_types[standard_api] == MPIT_INT &&
      variable.element_size == sizeof(int) && !(variable.enumeration && api == draft_api);
  handle->variable.store(&variable, release);
  handle->count.store(count, release);
  handle->fast_address.store(
      is_fast && !variable.get ? static_cast<const int *>(variable.address) : nullptr, release);
  handle->fast_getter.store(is_fast ? variable.get : nullptr, release);
  return MPIT_SUCCESS;
}

/// For a variable whose storage must be opened.
int allocate_control_handle_slow(ToolApi api, const Variable &variable, MPIT_MPI_Resource resource,
                                 uint64_t &id, int &count);

// The caller of these three has checked that the API is initialised.

[[gnu::always_inline]] inline int allocate_control_handle(ToolApi api, const Variable &variable,
                                                          MPIT_MPI_Resource resource, uint64_t &id,
                                                          int &count) {
  if (variable.bind || variable.delegate || variable.count_of || variable.provider->is_retired())
      [[unlikely]]
    return allocate_control_handle_slow(api, variable, resource, id, count);
  const GlobalLock lock;
  ControlHandle *handle = nullptr;
  if (const int code = reserve_control_handle(api, variable, variable.count, handle)) return code;
  id = handle->issue(control_handle_tag + int{api});
  count = variable.count;
  return MPIT_SUCCESS;
}

inline int free_control_handle(ToolApi api, uint64_t id) {
  DeferredBindings deferred;
  const GlobalLock lock;
  ControlHandle *handle = control_handles[api].find(id);
  if (!handle) [[unlikely]]
    return MPIT_ERR_INVALIDHANDLE;
  deferred.revoke(*handle);
  control_handles[api].deallocate(*handle);
  return MPIT_SUCCESS;
}

int count_control_elements(ToolApi api, uint64_t id, int &count);

int write_control(ToolApi api, uint64_t id, const void *buffer);
int read_control_slow(ToolApi api, uint64_t id, void *buffer);

/// The same, with a fast path for getters, which most of an MPI library's variables have.
[[gnu::flatten]] inline int read_control(ToolApi api, uint64_t id, void *buffer) {
  const ControlHandle *handle = control_handles[api].find(id);
  mpit_getter *get = handle ? handle->fast_getter.load(acquire) : nullptr;
  const Variable *variable = get ? handle->variable.load(acquire) : nullptr;
  if (!get || !buffer || !handle->is(id) || variable->provider->is_retired()) [[unlikely]]
    return read_control_slow(api, id, buffer);
  int value = 0;
  const int code = call_provider(get, variable->context, nullptr, &value);
  if (code == MPIT_SUCCESS) std::memcpy(buffer, &value, sizeof value);
  return code;
}

/// The fast path, which calls nothing. After false, call read_control.
inline bool try_read_control_fast(ToolApi api, uint64_t id, void *buffer) {
  const ControlHandle *handle = control_handles[api].find(id);
  if (!handle || !buffer) return false;
  const int *address = handle->fast_address.load(acquire);
  const Variable *variable = handle->variable.load(acquire);
  if (!address || !handle->is(id) || variable->provider->is_retired()) return false;
  const int value = __atomic_load_n(address, __ATOMIC_RELAXED);
  std::memcpy(buffer, &value, sizeof value);
  return true;
}

/// Under the lock.
void free_all_control_handles(ToolApi api, DeferredBindings &deferred);

}  // namespace mpit::core

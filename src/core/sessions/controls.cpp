#include "core/sessions/controls.hpp"

namespace mpit::core {

constinit std::array<SlotTable<ControlHandle>, tool_api_count> control_handles;

namespace {

/// Runs `action(const Storage &)` on a handle's storage.
template <class Action>
int access(ToolApi api, uint64_t id, const void *buffer, Action &&action) {
  ControlHandle *handle = control_handles[api].find(id);
  if (!handle) return is_initialized(api) ? MPIT_ERR_INVALIDHANDLE : MPIT_ERR_NOTINITIALIZED;
  const Variable &variable = *handle->variable.load(acquire);
  const MPIT_MPI_Resource resource = handle->resource.load(acquire);
  const int count = handle->count.load(acquire);
  if (!handle->is(id)) return MPIT_ERR_INVALIDHANDLE;
  if (!buffer) return MPIT_ERR_INVALID;

  if (variable.permanent)
    return variable.provider->is_retired() ? MPIT_ERR_INVALIDVAR
                                           : action(Storage{variable, nullptr, count});
  if (variable.delegate)
    return handle->with_binding(id, [&](Binding &binding) { return binding.with_storage(action); });
  return variable.provider->unless_retired([&] {
    const ObjectGuard object(resource, variable.bind, MPIT_RESOURCE_DESTROYED);
    return object ? action(Storage{variable, object.object(), count}) : MPIT_ERR_INVALIDVAR;
  });
}

}  // namespace

int allocate_control_handle_slow(ToolApi api, const Variable &variable, MPIT_MPI_Resource resource,
                                 uint64_t &id, int &count) {
  return with_open_storage(
      variable, resource, [&](const Storage &storage, const ObjectGuard &object) {
        std::shared_ptr<Binding> binding;
        if (variable.delegate) {
          binding = std::make_shared<Binding>(storage);
          binding->attach_to(object);
        }
        DeferredBindings deferred;
        const GlobalLock lock;
        ControlHandle *handle = nullptr;
        const int code = reserve_control_handle(api, variable, storage.count, handle);
        if (code) {
          deferred.add(std::move(binding));
          return code;
        }
        handle->resource.store(resource, release);
        handle->set_binding(std::move(binding));
        id = handle->issue(control_handle_tag + int{api});
        count = storage.count;
        return code;
      });
}

int count_control_elements(ToolApi api, uint64_t id, int &count) {
  const GlobalLock lock;
  const ControlHandle *handle = control_handles[api].find(id);
  if (!handle) return MPIT_ERR_INVALIDHANDLE;
  count = handle->count.load(relaxed);
  return MPIT_SUCCESS;
}

int read_control_slow(ToolApi api, uint64_t id, void *buffer) {
  return access(api, id, buffer, [&](const Storage &storage) { return storage.read(api, buffer); });
}

int write_control(ToolApi api, uint64_t id, const void *buffer) {
  return access(api, id, buffer, [&](const Storage &storage) {
    return storage.variable.readonly ? MPIT_ERR_SETNEVER : storage.write(api, buffer);
  });
}

void free_all_control_handles(ToolApi api, DeferredBindings &deferred) {
  control_handles[api].for_each_in_use([&](ControlHandle &handle) {
    deferred.revoke(handle);
    control_handles[api].deallocate(handle);
  });
}

}  // namespace mpit::core

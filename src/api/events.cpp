// Events in the three C APIs: <mpit/events.h> for providers, MPIT_Event_* for tools, and
// <mpit/backend.h> for MPI_T_*.
#include "api/arguments.hpp"
#include "core/events/delivery.hpp"
#include "core/events/listeners.hpp"
#include "core/registry/datatypes.hpp"
#include "core/registry/declarations.hpp"
#include "core/registry/queries.hpp"
#include "core/resources/resources.hpp"

using namespace mpit::api;
using namespace mpit::core;

namespace {

int get_source_count(ToolApi api, int *num) {
  if (const int code = check_initialized(api)) return code;
  refresh_providers();
  return store_result(num, get_event_source_count());
}

int check_source(ToolApi api, int index) {
  if (const int code = check_initialized(api)) return code;
  return index >= 0 && index < get_event_source_count() ? MPIT_SUCCESS : MPIT_ERR_INVALIDINDEX;
}

int get_source_timestamp(ToolApi api, int index, int64_t *timestamp) {
  int64_t ticks = 0;
  int code = check_source(api, index);
  if (!code) code = read_event_clock(index, ticks);
  return code ? code : store_result(timestamp, ticks);
}

/// Runs `action(EventType &)`.
template <class Action>
int with_event_type(ToolApi api, int index, Action action) {
  if (const int code = check_initialized(api)) return code;
  EventType *type = find_event_type(index);
  return type ? action(*type) : MPIT_ERR_INVALIDINDEX;
}

/// Runs `action(const Field &)`.
template <class Action>
int with_element(const EventType &type, int element, Action action) {
  if (static_cast<size_t>(element) >= type.fields.size()) return MPIT_ERR_INVALIDINDEX;
  return action(type.fields[element]);
}

std::span<const Enumeration::Item> get_element_names(const EventType &type) {
  if (type.fields.empty()) return {};
  return find_enumeration(type.field_names)->items;
}

/// Runs `action(Registration &)` under the lock.
template <class Action>
int with_registration(ToolApi api, uint64_t id, Action action) {
  if (const int code = check_initialized(api)) return code;
  return translate_exceptions([&]() -> int {
    const GlobalLock lock;
    Registration *registration = find_registration(api, id);
    return registration ? action(*registration) : MPIT_ERR_INVALIDHANDLE;
  });
}

int set_dropped_handler(ToolApi api, uint64_t id, ToolFunction handler) {
  return with_registration(api, id, [&](Registration &registration) {
    registration.set_dropped_handler(handler);
    return MPIT_SUCCESS;
  });
}

/// Runs `action(const Instance &)`, if `output` is not null.
template <class Action>
int with_instance(ToolApi api, uint64_t id, const void *output, Action action) {
  if (const Instance *instance = find_instance(id))
    return output ? action(*instance) : MPIT_ERR_INVALID;
  const int code = check_initialized(api);
  return code ? code : MPIT_ERR_INVALIDHANDLE;
}

int copy_data(const Instance &instance, int offset, int size, void *buffer) {
  if (size) std::memcpy(buffer, static_cast<const char *>(instance.record.data) + offset, size);
  return MPIT_SUCCESS;
}

int read_element(ToolApi api, uint64_t id, int element, void *buffer) {
  return with_instance(api, id, buffer, [&](const Instance &instance) {
    return with_element(instance.type, element, [&](const Field &field) {
      return copy_data(instance, field.offset, field.size, buffer);
    });
  });
}

int copy_elements(ToolApi api, uint64_t id, void *buffer) {
  return with_instance(api, id, buffer, [&](const Instance &instance) {
    return copy_data(instance, 0, instance.type.get_data_size(), buffer);
  });
}

template <class T>
int get_member(ToolApi api, uint64_t id, T EventRecord::*member, T *output) {
  return with_instance(api, id, output, [&](const Instance &instance) {
    return store_result(output, instance.record.*member);
  });
}

constexpr Invokers listener_invokers{
    [](ToolFunction callback, uint64_t instance, uint64_t, int, void *user_data) {
      reinterpret_cast<MPIT_Event_callback *>(callback)(
          reinterpret_cast<MPIT_Event_instance>(instance), user_data);
    },
    [](ToolFunction callback, int64_t count, uint64_t, int source, int, void *user_data) {
      reinterpret_cast<MPIT_Event_dropped_callback *>(callback)(count, source, user_data);
    },
    [](ToolFunction callback, uint64_t, int, void *user_data) {
      reinterpret_cast<MPIT_Event_free_callback *>(callback)(user_data);
    }};

}  // namespace

// For providers

int mpit_publish_event(mpit_provider provider, const mpit_event_type *type) {
  return publish_declared(provider, type, publish_event_type);
}

int mpit_publish_event_source(mpit_provider provider, const mpit_event_source *source) {
  return publish_declared(provider, source, publish_event_source);
}

void mpit_raise(int event, MPIT_MPI_Resource resource, int safety, const void *data) {
  raise_event(event, resource, safety, data);
}

void mpit_raise_from(int source, int64_t timestamp, int event, MPIT_MPI_Resource resource,
                     int safety, const void *data) {
  raise_event_from(source, timestamp, event, resource, safety, data);
}

void mpit_report_dropped(int source, int64_t count, int event, MPIT_MPI_Resource resource,
                         int safety) {
  drop_events({event, resource, safety, source}, count);
}

// For tools

MPIT_DEFINE(Event_get_info, int index, char *name, int *name_len, int *verbosity, int *num_elements,
            int *size, char *desc, int *desc_len, int *bind) {
  return with_event_type(draft_api, index, [&](const EventType &type) -> int {
    if (is_negative(name_len) || is_negative(desc_len)) return MPIT_ERR_INVALID;
    store_string(type.name, name, name_len);
    store_string(type.description, desc, desc_len);
    store_output(verbosity, type.verbosity);
    store_output(num_elements, static_cast<int>(type.fields.size()));
    store_output(size, type.get_data_size());
    store_output(bind, type.bind);
    return MPIT_SUCCESS;
  });
}

MPIT_DEFINE(Event_element_get_info, int index, int element, char *name, int *name_len,
            MPIT_Datatype *datatype, int *offset) {
  return with_event_type(draft_api, index, [&](const EventType &type) {
    return with_element(type, element, [&](const Field &field) -> int {
      if (is_negative(name_len)) return MPIT_ERR_INVALID;
      store_string(get_element_names(type)[element].name, name, name_len);
      store_output(datatype, field.datatype);
      store_output(offset, field.offset);
      return MPIT_SUCCESS;
    });
  });
}

MPIT_DEFINE(Event_element_get_index, int index, const char *name, int *element) {
  return with_event_type(draft_api, index, [&](const EventType &type) -> int {
    if (!name || !element) return MPIT_ERR_INVALID;
    const auto names = get_element_names(type);
    const auto found = std::ranges::find(names, name, &Enumeration::Item::name);
    return found == names.end() ? MPIT_ERR_INVALIDNAME : store_result(element, found->value);
  });
}

MPIT_DEFINE(Event_listen, int index, MPIT_MPI_Resource resource, int safety,
            MPIT_Event_callback *callback, void *user_data, MPIT_Event_listener *listener) {
  return with_event_type(draft_api, index, [&](EventType &type) -> int {
    if (!callback || !is_safety_level(safety)) return MPIT_ERR_INVALID;
    const ObjectGuard object(resource, type.bind, MPIT_RESOURCE_LIVE);
    // The provider's hook needs the object's MPI handle, which only MPI_T_* receives.
    if (!object || (type.bind && type.listen)) return MPIT_ERR_INVALIDRESOURCE;
    return create_handle(listener, [&](uint64_t &id) {
      return allocate_registration(draft_api, type, type.bind ? resource : MPIT_MPI_RESOURCE_NULL,
                                   nullptr, listener_invokers, safety,
                                   {reinterpret_cast<ToolFunction>(callback), user_data}, id);
    });
  });
}

MPIT_DEFINE(Event_listener_set_dropped_callback, MPIT_Event_listener listener,
            MPIT_Event_dropped_callback *callback) {
  return set_dropped_handler(draft_api, get_id(listener), reinterpret_cast<ToolFunction>(callback));
}

MPIT_DEFINE(Event_listener_free, MPIT_Event_listener *listener, MPIT_Event_free_callback *callback,
            void *user_data) {
  if (const int code = check_initialized(draft_api)) return code;
  if (!listener) return MPIT_ERR_INVALID;
  const uint64_t id = get_id(*listener);
  ClosedRegistrations closed;  // Runs `callback`, which may free the memory of `listener`, last.
  const int code = free_registration(draft_api, id,
                                     {reinterpret_cast<ToolFunction>(callback), user_data}, closed);
  if (code == MPIT_SUCCESS) *listener = MPIT_EVENT_LISTENER_NULL;
  return code;
}

MPIT_DEFINE(Event_read, MPIT_Event_instance instance, int element, void *buf) {
  return read_element(draft_api, get_id(instance), element, buf);
}

MPIT_DEFINE(Event_copy, MPIT_Event_instance instance, void *buf) {
  return copy_elements(draft_api, get_id(instance), buf);
}

MPIT_DEFINE(Event_get_timestamp, MPIT_Event_instance instance, int64_t *timestamp) {
  return get_member(draft_api, get_id(instance), &EventRecord::timestamp, timestamp);
}

MPIT_DEFINE(Event_get_source, MPIT_Event_instance instance, int *source) {
  return get_member(draft_api, get_id(instance), &EventRecord::source, source);
}

MPIT_DEFINE(Source_get_num, int *num) { return get_source_count(draft_api, num); }

MPIT_DEFINE(Source_get_info, int source, char *name, int *name_len, char *desc, int *desc_len,
            int *ordered, int64_t *ticks_per_second, int64_t *max_ticks) {
  if (const int code = check_source(draft_api, source)) return code;
  if (is_negative(name_len) || is_negative(desc_len)) return MPIT_ERR_INVALID;
  const EventSource info = describe_event_source(source);
  store_string(info.name, name, name_len);
  store_string(info.description, desc, desc_len);
  store_output(ordered, info.ordered);
  store_output(ticks_per_second, info.ticks_per_second);
  store_output(max_ticks, info.max_ticks);
  return MPIT_SUCCESS;
}

MPIT_DEFINE(Source_get_timestamp, int source, int64_t *timestamp) {
  return get_source_timestamp(draft_api, source, timestamp);
}

// For MPI_T_*

int mpit_backend_get_source_num(int *num) { return get_source_count(standard_api, num); }

int mpit_backend_get_source(int index, mpit_backend_source *info) {
  if (const int code = check_source(standard_api, index)) return code;
  const EventSource source = describe_event_source(index);
  return store_result(
      info, mpit_backend_source{to_c_string(source.name), to_c_string(source.description),
                                source.ordered, source.ticks_per_second, source.max_ticks});
}

int mpit_backend_get_source_timestamp(int index, int64_t *timestamp) {
  return get_source_timestamp(standard_api, index, timestamp);
}

int mpit_backend_get_event(int index, mpit_backend_event *info) {
  return with_event_type(standard_api, index, [&](const EventType &type) {
    return store_result(
        info,
        mpit_backend_event{to_c_string(type.name), to_c_string(type.description), type.verbosity,
                           type.bind, static_cast<int>(type.fields.size()), type.field_names});
  });
}

int mpit_backend_get_event_element(int index, int element, MPIT_Datatype *datatype, int *offset) {
  return with_event_type(standard_api, index, [&](const EventType &type) {
    return with_element(type, element, [&](const Field &field) -> int {
      store_output(datatype, field.datatype);
      store_output(offset, field.offset);
      return MPIT_SUCCESS;
    });
  });
}

int mpit_backend_event_alloc(int index, const void *handle_ptr,
                             const mpit_backend_invokers *invokers, uint64_t *registration) {
  return with_event_type(standard_api, index, [&](EventType &type) -> int {
    if (!invokers || !registration) return MPIT_ERR_INVALID;
    MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
    if (const int code = type.bind ? resolve_handle(handle_ptr, type.bind, resource) : 0)
      return code;
    return allocate_registration(standard_api, type, resource, type.bind ? handle_ptr : nullptr,
                                 {invokers->event, invokers->dropped, invokers->freed},
                                 MPIT_REQUIRE_NONE, {}, *registration);
  });
}

int mpit_backend_event_register_callback(uint64_t registration, int safety,
                                         mpit_backend_callback callback, void *user_data) {
  return with_registration(standard_api, registration, [&](Registration &found) -> int {
    if (!is_safety_level(safety)) return MPIT_ERR_INVALID;
    found.set_callback(safety, {callback, user_data});
    return MPIT_SUCCESS;
  });
}

int mpit_backend_event_set_dropped_handler(uint64_t registration, mpit_backend_callback handler) {
  return set_dropped_handler(standard_api, registration, handler);
}

int mpit_backend_event_free(uint64_t registration, mpit_backend_callback callback,
                            void *user_data) {
  if (const int code = check_initialized(standard_api)) return code;
  ClosedRegistrations closed;
  return free_registration(standard_api, registration, {callback, user_data}, closed);
}

int mpit_backend_check_registration(uint64_t registration) {
  return with_registration(standard_api, registration, [](Registration &) { return MPIT_SUCCESS; });
}

int mpit_backend_event_read(uint64_t instance, int element, void *buffer) {
  return read_element(standard_api, instance, element, buffer);
}

int mpit_backend_event_copy(uint64_t instance, void *buffer) {
  return copy_elements(standard_api, instance, buffer);
}

int mpit_backend_event_get_source(uint64_t instance, int *source) {
  return get_member(standard_api, instance, &EventRecord::source, source);
}

int mpit_backend_event_get_timestamp(uint64_t instance, int64_t *timestamp) {
  return get_member(standard_api, instance, &EventRecord::timestamp, timestamp);
}

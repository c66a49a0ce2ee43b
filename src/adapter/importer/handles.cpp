#include "adapter/importer/handles.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <new>
#include <ranges>
#include <unordered_map>

#include "adapter/importer/quirks.hpp"
#include "adapter/library/library.hpp"

namespace mpit::adapter::importer {
namespace {

// Each has a session of its own in the library, so that none can affect another.
struct Handle {
  const Variable &variable;
  const void *object;
  MPI_T_cvar_handle control = MPI_T_CVAR_HANDLE_NULL;
  MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
  MPI_T_pvar_handle performance = MPI_T_PVAR_HANDLE_NULL;
  int count = 0;
  std::vector<char> final_value{};
  std::mutex mutex{};  // Against detaching.

  ~Handle() { close(); }

  bool is_attached() const {
    return control != MPI_T_CVAR_HANDLE_NULL || performance != MPI_T_PVAR_HANDLE_NULL;
  }

  void close() {
    if (control != MPI_T_CVAR_HANDLE_NULL) variable.functions.cvar_handle_free(&control);
    if (performance != MPI_T_PVAR_HANDLE_NULL)
      variable.functions.pvar_handle_free(session, &performance);
    if (session != MPI_T_PVAR_SESSION_NULL) variable.functions.pvar_session_free(&session);
    control = MPI_T_CVAR_HANDLE_NULL;
    performance = MPI_T_PVAR_HANDLE_NULL;
    session = MPI_T_PVAR_SESSION_NULL;
  }
};

struct OpenHandles {
  std::mutex mutex;
  std::unordered_multimap<const void *, Handle *> by_object;  // null for those of the process
};

std::atomic<int> bound_count;

OpenHandles &get_open_handles() {
  static auto &handles = *new OpenHandles;
  return handles;
}

int after_read(const Variable &variable, int count, void *value, int code) {
  if (code == MPI_SUCCESS && variable.type.widen) variable.type.widen(value, count);
  return translate_result(code);
}

template <class Write>
int write_narrowed(const Variable &variable, int count, const void *value, Write write) try {
  if (!variable.type.narrow) return translate_result(write(value));
  std::vector<int> narrowed(count);
  variable.type.narrow(value, narrowed.data(), count);
  return translate_result(write(narrowed.data()));
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

// Every object begins with its MPI handle, so `object` is what the library expects.
int allocate_control(Handle &handle, void *object) {
  const Variable &variable = handle.variable;
  return variable.functions.cvar_handle_alloc(variable.index, object, &handle.control,
                                              &handle.count);
}

int allocate_performance(Handle &handle, void *object) {
  const Variable &variable = handle.variable;
  if (const int code = variable.functions.pvar_session_create(&handle.session)) return code;
  MPI_T_pvar_handle created = MPI_T_PVAR_HANDLE_NULL;
  const int code = variable.functions.pvar_handle_alloc(handle.session, variable.index, object,
                                                        &created, &handle.count);
  if (code == MPI_SUCCESS) handle.performance = created;
  return code;
}

template <int (*allocate)(Handle &, void *)>
int open(void *context, void *object, void **opened, int *count) try {
  const auto &variable = *static_cast<const Variable *>(context);
  if (!has_object(variable.bind, object)) return MPIT_ERR_INVALIDRESOURCE;
  if (variable.is_usable && !variable.is_usable(object)) return MPIT_ERR_INVALIDVAR;
  const std::lock_guard lock(get_open_handles().mutex);
  if (variable.functions.is_finalized) return MPIT_ERR_INVALIDVAR;
  std::unique_ptr<Handle> handle(new Handle{variable, object});
  if (const int code = allocate(*handle, object)) return translate_error(code);
  if (handle->count < 1) return MPIT_ERR_INVALIDVAR;
  handle->final_value.resize(handle->count * variable.type.size);
  get_open_handles().by_object.emplace(object, handle.get());
  if (object) bound_count++;
  *count = handle->count;
  *opened = handle.release();
  return MPIT_SUCCESS;
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

void close(void *, void *opened) {
  const std::unique_ptr<Handle> handle(static_cast<Handle *>(opened));
  auto &handles = get_open_handles();
  const std::lock_guard lock(handles.mutex);
  const auto [first, last] = handles.by_object.equal_range(handle->object);
  handles.by_object.erase(
      std::find_if(first, last, [&](const auto &entry) { return entry.second == handle.get(); }));
  if (handle->object) bound_count--;
  handle->close();
}

int read_attached(const Handle &handle, void *value) {
  const ToolFunctions &functions = handle.variable.functions;
  return after_read(handle.variable, handle.count, value,
                    handle.control != MPI_T_CVAR_HANDLE_NULL
                        ? functions.cvar_read(handle.control, value)
                        : functions.pvar_read(handle.session, handle.performance, value));
}

int read(void *, void *opened, void *value) {
  auto &handle = *static_cast<Handle *>(opened);
  const std::lock_guard lock(handle.mutex);
  if (handle.is_attached()) return read_attached(handle, value);
  std::memcpy(value, handle.final_value.data(), handle.final_value.size());
  return MPIT_SUCCESS;
}

template <class Operation>
int while_attached(void *opened, Operation operation) {
  auto &handle = *static_cast<Handle *>(opened);
  const std::lock_guard lock(handle.mutex);
  return handle.is_attached() ? operation(handle, handle.variable.functions) : MPIT_ERR_INVALIDVAR;
}

int write(void *, void *opened, const void *value) {
  return while_attached(opened, [&](const Handle &handle, const ToolFunctions &functions) {
    return write_narrowed(handle.variable, handle.count, value, [&](const void *narrowed) {
      return handle.control != MPI_T_CVAR_HANDLE_NULL
                 ? functions.cvar_write(handle.control, narrowed)
                 : functions.pvar_write(handle.session, handle.performance, narrowed);
    });
  });
}

template <auto ToolFunctions::*function>
int forward(void *, void *opened) {
  return while_attached(opened, [](const Handle &handle, const ToolFunctions &functions) {
    return translate_result((functions.*function)(handle.session, handle.performance));
  });
}

int readreset(void *, void *opened, void *value) {
  return while_attached(opened, [&](const Handle &handle, const ToolFunctions &functions) {
    return after_read(handle.variable, handle.count, value,
                      functions.pvar_readreset(handle.session, handle.performance, value));
  });
}

void detach(Handle &handle) {
  const std::lock_guard lock(handle.mutex);
  if (handle.is_attached()) read_attached(handle, handle.final_value.data());
  handle.close();
}

std::unique_lock<std::mutex> lock_if_freezable(Variable &variable) {
  if (!library.quirks.holds_components_for_tools) return {};
  return std::unique_lock{variable.mutex};
}

}  // namespace

int read_shared(void *context, void *, void *value) {
  auto &variable = *static_cast<Variable *>(context);
  const auto lock = lock_if_freezable(variable);
  if (!variable.fixed_value.empty()) {
    std::ranges::copy(variable.fixed_value, static_cast<char *>(value));
    return MPIT_SUCCESS;
  }
  if (variable.shared == MPI_T_CVAR_HANDLE_NULL) return MPIT_ERR_INVALIDVAR;
  return after_read(variable, variable.count, value,
                    variable.functions.cvar_read(variable.shared, value));
}

int write_shared(void *context, void *, const void *value) {
  auto &variable = *static_cast<Variable *>(context);
  const auto lock = lock_if_freezable(variable);
  if (variable.shared == MPI_T_CVAR_HANDLE_NULL) return MPIT_ERR_SETNEVER;
  return write_narrowed(variable, variable.count, value, [&](const void *narrowed) {
    return variable.functions.cvar_write(variable.shared, narrowed);
  });
}

void freeze_variable(Variable &variable) {
  std::vector<char> value(variable.count * variable.type.size);
  const bool is_read = read_shared(&variable, nullptr, value.data()) == MPIT_SUCCESS;
  const std::lock_guard lock(variable.mutex);
  if (is_read) variable.fixed_value = std::move(value);
  variable.functions.cvar_handle_free(&variable.shared);
  variable.shared = MPI_T_CVAR_HANDLE_NULL;
}

const mpit_delegate bound_control_delegate = {sizeof(mpit_delegate),
                                              open<allocate_control>,
                                              close,
                                              read,
                                              write,
                                              nullptr,
                                              nullptr,
                                              nullptr,
                                              nullptr};

const mpit_delegate performance_delegate = {sizeof(mpit_delegate),
                                            open<allocate_performance>,
                                            close,
                                            read,
                                            write,
                                            forward<&ToolFunctions::pvar_start>,
                                            forward<&ToolFunctions::pvar_stop>,
                                            forward<&ToolFunctions::pvar_reset>,
                                            readreset};

void detach_handles(const void *object) {
  if (bound_count.load(std::memory_order_relaxed) == 0) return;
  auto &handles = get_open_handles();
  const std::lock_guard lock(handles.mutex);
  const auto [first, last] = handles.by_object.equal_range(object);
  for (const auto &[key, handle] : std::ranges::subrange{first, last}) detach(*handle);
}

void detach_bound_handles() {
  auto &handles = get_open_handles();
  const std::lock_guard lock(handles.mutex);
  for (const auto &[object, handle] : handles.by_object) {
    if (object) detach(*handle);
  }
}

void detach_all_handles() {
  auto &handles = get_open_handles();
  const std::lock_guard lock(handles.mutex);
  for (const auto &[object, handle] : handles.by_object) detach(*handle);
}

}  // namespace mpit::adapter::importer

#include "adapter/fake_library.hpp"

#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>
#include <string>

namespace fake {

State state;

namespace {

enum { flag_cvar, per_comm_cvar, late_cvar };
enum { level_pvar, counter_pvar, state_pvar };

struct Handle {
  int index;
  bool started = false;
  unsigned long long base = 0;
};

struct {
  MPI_T_event_cb_function *callback;
  MPI_T_event_dropped_cb_function *dropped;
  void *user_data;
  short sequence;
  MPI_Count bytes, timestamp;
} event;

Handle &get_handle(void *handle) { return *static_cast<Handle *>(handle); }

int copy_text(const char *value, char *buffer, int *length) {
  *length = std::snprintf(buffer, *length, "%s", value) + 1;
  return MPI_SUCCESS;
}

template <class T, class Value>
int store(T *output, Value value) {
  *output = static_cast<T>(value);
  return MPI_SUCCESS;
}

int get_cvar_count() { return state.has_late_variable ? 3 : 2; }

template <class T>
int open(int index, T *handle) {
  state.open_handles++;
  return store(handle, reinterpret_cast<T>(new Handle{index}));
}

template <class T>
int close(T *handle) {
  state.open_handles--;
  delete &get_handle(*handle);
  return store(handle, nullptr);
}

int get_all_members(int, int length, int *indices) {
  std::iota(indices, indices + length, 0);
  return MPI_SUCCESS;
}

int get_cvar_info(int index, char *name, int *name_len, int *verbosity, MPI_Datatype *type,
                  MPI_T_enum *, char *desc, int *desc_len, int *bind, int *scope) {
  const char *names[] = {"fake_flag", "fake_per_comm", "fake_late"};
  *verbosity = MPI_T_VERBOSITY_MPIDEV_ALL;
  *type = index == per_comm_cvar ? MPI_INT : MPI_C_BOOL;
  *bind = index == per_comm_cvar ? MPI_T_BIND_MPI_COMM : MPI_T_BIND_NO_OBJECT;
  *scope = MPI_T_SCOPE_GROUP_EQ;
  return copy_text(names[index], name, name_len) + copy_text("Fake", desc, desc_len);
}

int cvar_write(MPI_T_cvar_handle handle, const void *value) {
  if (get_handle(handle).index != per_comm_cvar)
    return store(&state.flag, *static_cast<const bool *>(value));
  const int number = *static_cast<const int *>(value);
  return number < 0 ? MPI_T_ERR_CVAR_SET_NOT_NOW : store(&state.per_comm, number);
}

int get_pvar_info(int index, char *name, int *name_len, int *verbosity, int *varclass,
                  MPI_Datatype *type, MPI_T_enum *, char *desc, int *desc_len, int *bind,
                  int *readonly, int *continuous, int *atomic) {
  const int classes[] = {MPI_T_PVAR_CLASS_LEVEL, MPI_T_PVAR_CLASS_COUNTER, MPI_T_PVAR_CLASS_STATE};
  *verbosity = MPI_T_VERBOSITY_USER_BASIC;
  *varclass = classes[index];
  *type = index == state_pvar ? MPI_INT : MPI_UNSIGNED_LONG_LONG;
  *bind = index == level_pvar ? MPI_T_BIND_MPI_COMM : MPI_T_BIND_NO_OBJECT;
  *readonly = *continuous = index != counter_pvar;
  *atomic = 0;
  return copy_text(index == state_pvar ? "fake_state" : "fake_queue", name, name_len) +
         copy_text("", desc, desc_len);
}

int pvar_read(MPI_T_pvar_session, MPI_T_pvar_handle handle, void *value) {
  auto *numbers = static_cast<unsigned long long *>(value);
  const Handle &found = get_handle(handle);
  if (found.index == state_pvar) return store(static_cast<int *>(value), 3);
  if (found.index == counter_pvar)
    return store(numbers, found.started ? state.queue - found.base : 0);
  return store(numbers, state.queue) + store(numbers + 1, 2 * state.queue);
}

int pvar_restart(MPI_T_pvar_session, MPI_T_pvar_handle handle) {
  get_handle(handle).started = true;
  return store(&get_handle(handle).base, state.queue);
}

int get_event_info(int, char *name, int *name_len, int *verbosity, MPI_Datatype *types,
                   MPI_Aint *offsets, int *count, MPI_T_enum *, MPI_Info *, char *desc,
                   int *desc_len, int *bind) {
  *verbosity = MPI_T_VERBOSITY_USER_BASIC;
  *bind = MPI_T_BIND_NO_OBJECT;
  *count = 2;
  types[0] = MPI_SHORT, types[1] = MPI_COUNT;
  offsets[0] = 0, offsets[1] = 2;
  return copy_text("fake_arrival", name, name_len) + copy_text("", desc, desc_len);
}

#define FUNCTION(name, ...) \
  {"PMPI_T_" #name, reinterpret_cast<void *>(static_cast<decltype(&PMPI_T_##name)>(__VA_ARGS__))}

std::map<std::string, void *> get_functions() {
  return {
      FUNCTION(init_thread, [](int level, int *provided) { return store(provided, level); }),
      FUNCTION(cvar_get_num, [](int *num) { return store(num, get_cvar_count()); }),
      FUNCTION(cvar_get_info, get_cvar_info),
      FUNCTION(cvar_handle_alloc, [](int index, void *, MPI_T_cvar_handle *handle,
                                     int *count) { return open(index, handle) + store(count, 1); }),
      FUNCTION(cvar_handle_free, close),
      FUNCTION(cvar_read,
               [](MPI_T_cvar_handle handle, void *value) {
                 return get_handle(handle).index == per_comm_cvar
                            ? store(static_cast<int *>(value), state.per_comm)
                            : store(static_cast<bool *>(value), state.flag);
               }),
      FUNCTION(cvar_write, cvar_write),
      FUNCTION(pvar_get_num, [](int *num) { return store(num, 3); }),
      FUNCTION(pvar_get_info, get_pvar_info),
      FUNCTION(pvar_session_create, [](MPI_T_pvar_session *session) { return open(0, session); }),
      FUNCTION(pvar_session_free, close),
      FUNCTION(pvar_handle_alloc,
               [](auto, int index, void *, auto *handle, int *count) {
                 return open(index, handle) + store(count, index == level_pvar ? 2 : 1);
               }),
      FUNCTION(pvar_handle_free, [](auto, auto *handle) { return close(handle); }),
      FUNCTION(pvar_read, pvar_read),
      FUNCTION(pvar_start, pvar_restart),
      FUNCTION(pvar_reset, pvar_restart),
      FUNCTION(pvar_stop, [](auto, auto) -> int { return MPI_T_ERR_PVAR_NO_STARTSTOP; }),
      FUNCTION(category_changed, [](int *stamp) { return store(stamp, get_cvar_count()); }),
      FUNCTION(category_get_num, [](int *num) { return store(num, 1); }),
      FUNCTION(category_get_info,
               [](int, char *name, int *name_len, char *desc, int *desc_len, int *cvars, int *pvars,
                  int *categories) {
                 *cvars = get_cvar_count(), *pvars = 3, *categories = 0;
                 return copy_text("fake", name, name_len) + copy_text("", desc, desc_len);
               }),
      FUNCTION(category_get_num_events, [](int, int *num) { return store(num, 1); }),
      FUNCTION(category_get_cvars, get_all_members),
      FUNCTION(category_get_pvars, get_all_members),
      FUNCTION(category_get_events, get_all_members),
      FUNCTION(source_get_num, [](int *num) { return store(num, 1); }),
      FUNCTION(source_get_info,
               [](int, char *name, int *name_len, char *desc, int *desc_len, auto *order,
                  auto *rate, auto *most, auto) {
                 *order = MPI_T_SOURCE_ORDERED, *rate = 1000, *most = 1 << 20;
                 return copy_text("fake_wire", name, name_len) + copy_text("", desc, desc_len);
               }),
      FUNCTION(source_get_timestamp, [](int, auto) -> int { return MPI_T_ERR_NOT_SUPPORTED; }),
      FUNCTION(event_get_num, [](int *num) { return store(num, 1); }),
      FUNCTION(event_get_info, get_event_info),
      FUNCTION(event_handle_alloc,
               [](int, void *, auto, auto) {
                 return store(&state.registrations, state.registrations + 1);
               }),
      FUNCTION(event_register_callback,
               [](auto, auto, auto, void *user_data, auto *callback) {
                 return store(&event.callback, callback) + store(&event.user_data, user_data);
               }),
      FUNCTION(event_set_dropped_handler,
               [](auto, auto *handler) { return store(&event.dropped, handler); }),
      FUNCTION(event_handle_free,
               [](auto registration, void *user_data, auto *callback) {
                 callback(registration, MPI_T_CB_REQUIRE_NONE, user_data);
                 return store(&state.registrations, state.registrations - 1);
               }),
      FUNCTION(event_read,
               [](auto, int element, void *value) {
                 return element == 0 ? store(static_cast<short *>(value), event.sequence)
                                     : store(static_cast<MPI_Count *>(value), event.bytes);
               }),
      FUNCTION(event_get_source, [](auto, int *source) { return store(source, 0); }),
      FUNCTION(event_get_timestamp, [](auto, auto *time) { return store(time, event.timestamp); }),
  };
}

}  // namespace

void *find_function(const char *name) { return get_functions()[name]; }

void emit(short sequence, MPI_Count bytes, MPI_Count timestamp) {
  event.sequence = sequence, event.bytes = bytes, event.timestamp = timestamp;
  event.callback(nullptr, nullptr, MPI_T_CB_REQUIRE_MPI_RESTRICTED, event.user_data);
}

void drop(MPI_Count count) {
  event.dropped(count, nullptr, 0, MPI_T_CB_REQUIRE_MPI_RESTRICTED, event.user_data);
}

}  // namespace fake

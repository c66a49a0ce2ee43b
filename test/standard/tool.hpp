// Test wrappers for the standard API.
#pragma once

#include <mpit/mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "subject.h"
#include "support/catch.hpp"

#define OK(call) REQUIRE((call) == MPI_SUCCESS)

// A separate namespace from the core's test support, which some programs link too.
inline namespace standard {

using Count = unsigned long long;

/// MPI_T, initialised, with a session. Its destructor frees whatever the test allocated.
struct Tool {
  Tool() {
    int provided = 0;
    OK(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided));
    OK(MPI_T_pvar_session_create(&session));
  }
  ~Tool() { MPI_T_finalize(); }
  Tool(const Tool &) = delete;
  Tool &operator=(const Tool &) = delete;

  static int find_index(int (*get_index)(const char *, int *), const std::string &name) {
    int index = -1;
    INFO(name);
    OK(get_index(name.c_str(), &index));
    return index;
  }

  static int find_pvar_index(const char *name, int varclass) {
    int index = -1;
    INFO(name);
    OK(MPI_T_pvar_get_index(name, varclass, &index));
    return index;
  }

  MPI_T_cvar_handle cvar(const std::string &name, void *object = nullptr) {
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    OK(MPI_T_cvar_handle_alloc(find_index(MPI_T_cvar_get_index, name), object, &handle, &count));
    return handle;
  }

  MPI_T_pvar_handle pvar(const char *name, int varclass, void *object = nullptr) {
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    OK(MPI_T_pvar_handle_alloc(session, find_pvar_index(name, varclass), object, &handle, &count));
    return handle;
  }

  MPI_T_pvar_handle started(const char *name, int varclass, void *object = nullptr) {
    MPI_T_pvar_handle handle = pvar(name, varclass, object);
    OK(MPI_T_pvar_start(session, handle));
    return handle;
  }

  template <class T = Count>
  T read(MPI_T_pvar_handle handle) const {
    T value{};
    OK(MPI_T_pvar_read(session, handle, &value));
    return value;
  }

  template <class T = int>
  static T read(MPI_T_cvar_handle handle) {
    T value{};
    OK(MPI_T_cvar_read(handle, &value));
    return value;
  }

  /// The names of an enumeration's items, with their values in `values`.
  static std::vector<std::string> items(MPI_T_enum enumeration,
                                        std::vector<int> *values = nullptr) {
    int num = 0;
    OK(MPI_T_enum_get_info(enumeration, &num, nullptr, nullptr));
    std::vector<std::string> names;
    for (int i = 0; i < num; i++) {
      char name[256];
      int value = 0, length = sizeof name;
      OK(MPI_T_enum_get_item(enumeration, i, &value, name, &length));
      names.emplace_back(name);
      if (values) values->push_back(value);
    }
    return names;
  }

  MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
  int count = 0;  ///< Of the handle allocated last.
};

using Names = std::vector<std::string>;
using Ints = std::vector<int>;

/// The outputs of MPI_T_cvar_get_info or MPI_T_pvar_get_info.
struct VariableInfo {
  static VariableInfo from_cvar(int index) {
    VariableInfo v;
    int name_len = sizeof v.name, desc_len = sizeof v.desc;
    OK(MPI_T_cvar_get_info(index, v.name, &name_len, &v.verbosity, &v.datatype, &v.enumeration,
                           v.desc, &desc_len, &v.bind, &v.scope));
    return v;
  }
  static VariableInfo from_cvar(const std::string &name) {
    return from_cvar(Tool::find_index(MPI_T_cvar_get_index, name));
  }
  static VariableInfo from_pvar(int index) {
    VariableInfo v;
    int name_len = sizeof v.name, desc_len = sizeof v.desc;
    OK(MPI_T_pvar_get_info(index, v.name, &name_len, &v.verbosity, &v.varclass, &v.datatype,
                           &v.enumeration, v.desc, &desc_len, &v.bind, &v.readonly, &v.continuous,
                           &v.atomic));
    return v;
  }

  char name[256] = "", desc[2048] = "";
  int verbosity = -1, bind = -1, scope = -1, varclass = -1, readonly = -1, continuous = -1,
      atomic = -1;
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
};

/// A registration whose callback records the first element, an int, and then runs `action`.
struct Listener {
  explicit Listener(const char *event, MPI_T_cb_safety safety = MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE,
                    void *object = nullptr) {
    OK(MPI_T_event_handle_alloc(Tool::find_index(MPI_T_event_get_index, event), object,
                                MPI_INFO_NULL, &registration));
    OK(MPI_T_event_register_callback(registration, safety, MPI_INFO_NULL, this, on_event));
    OK(MPI_T_event_set_dropped_handler(registration, on_dropped));
  }
  ~Listener() { MPI_T_event_handle_free(registration, nullptr, nullptr); }
  Listener(const Listener &) = delete;
  Listener &operator=(const Listener &) = delete;

  static void on_event(MPI_T_event_instance instance, MPI_T_event_registration registration,
                       MPI_T_cb_safety safety, void *user_data) {
    auto &self = *static_cast<Listener *>(user_data);
    int first[2] = {-1, -1};
    MPI_Count timestamp = 0;
    MPI_T_event_read(instance, 0, first);
    MPI_T_event_get_timestamp(instance, &timestamp);
    MPI_T_event_get_source(instance, &self.source);
    CHECK(registration == self.registration);
    self.received.push_back(first[0]);
    self.timestamps.push_back(timestamp);
    self.safety = safety;
    if (self.action) self.action(instance);
  }

  static void on_dropped(MPI_Count count, MPI_T_event_registration, int source, MPI_T_cb_safety,
                         void *user_data) {
    auto &self = *static_cast<Listener *>(user_data);
    self.dropped += count;
    self.dropped_source = source;
  }

  MPI_T_event_registration registration{};
  std::function<void(MPI_T_event_instance)> action;
  Ints received;
  std::vector<MPI_Count> timestamps;
  MPI_T_cb_safety safety{};
  int source = -1, dropped_source = -1;
  MPI_Count dropped = 0;
};

/// The indices of a category's members.
inline Ints members(int (*get)(int, int, int *), const char *category) {
  Ints indices(4096, -1);
  OK(get(Tool::find_index(MPI_T_category_get_index, category), static_cast<int>(indices.size()),
         indices.data()));
  std::erase(indices, -1);
  return indices;
}

}  // namespace standard

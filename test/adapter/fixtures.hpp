// What the adapter's tests observe it with: the public APIs, as any tool would.
#pragma once

#include <mpit/mpi.h>

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"

using Count = unsigned long long;
using Counts = std::vector<Count>;

inline int get_world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

/// The resource of a handle; MPIT_MPI_RESOURCE_NULL if it is refused.
template <class Handle>
MPIT_MPI_Resource get_resource(Handle handle, int type) {
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  MPIT_Get_resource(&handle, type, &resource);
  return resource;
}
inline MPIT_MPI_Resource get_comm_id(MPI_Comm comm) {
  return get_resource(comm, MPIT_BIND_MPI_COMMUNICATOR);
}
inline MPIT_MPI_Resource get_type_id(MPI_Datatype type) {
  return get_resource(type, MPIT_BIND_MPI_DATATYPE);
}

inline int get_state(MPIT_MPI_Resource resource) {
  int state = -1;
  MPIT_Resource_get_state(resource, &state);
  return state;
}

/// A started handle on "mpit.`name`", in a session of its own.
class Pvar {
 public:
  explicit Pvar(const std::string &name, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) {
    int index = 0;
    INFO(name);
    REQUIRE(MPIT_Perfvar_get_index(("mpit." + name).c_str(), &index) == MPIT_SUCCESS);
    MPIT_Perfvar_session_create(&session_);
    REQUIRE(MPIT_Perfvar_handle_allocate(session_, index, resource, &handle_) == MPIT_SUCCESS);
    MPIT_Perfvar_handle_get_count(session_, handle_, &count_);
    MPIT_Perfvar_start(session_, MPIT_PERFVAR_ALL_HANDLES);
  }
  Pvar(const Pvar &) = delete;
  ~Pvar() { MPIT_Perfvar_session_free(&session_); }

  template <class T = Count>
  std::vector<T> read_all() const {
    std::vector<T> values(count_);
    CHECK(MPIT_Perfvar_read(session_, handle_, values.data()) == MPIT_SUCCESS);
    return values;
  }
  Count operator*() const { return read_all()[0]; }
  int read_int() const { return read_all<int>()[0]; }
  double read_double() const { return read_all<double>()[0]; }

  /// The value since the last read_and_reset().
  Count read_and_reset() const {
    Count value = 0;
    MPIT_Perfvar_readreset(session_, handle_, &value);
    return value;
  }

 private:
  MPIT_Perfvar_session session_ = MPIT_PERFVAR_SESSION_NULL;
  MPIT_Perfvar_handle handle_ = MPIT_PERFVAR_HANDLE_NULL;
  int count_ = 0;
};

inline std::string read_notes() { return Pvar{"process.notes"}.read_all<char>().data(); }

/// A handle on the control variable "mpit.`name`".
class Cvar {
 public:
  explicit Cvar(const std::string &name, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) {
    int index = 0;
    REQUIRE(MPIT_Controlvar_get_index(("mpit." + name).c_str(), &index) == MPIT_SUCCESS);
    REQUIRE(MPIT_Controlvar_handle_allocate(index, resource, &handle) == MPIT_SUCCESS);
  }
  Cvar(const Cvar &) = delete;
  ~Cvar() { MPIT_Controlvar_handle_free(&handle); }

  int write(int value) const { return MPIT_Controlvar_write(handle, &value); }
  int read() const {
    int value = -1;
    MPIT_Controlvar_read(handle, &value);
    return value;
  }

  MPIT_Controlvar_handle handle = MPIT_CONTROLVAR_HANDLE_NULL;
};

/// Collects the data of the events "mpit.`name`".
template <class Data>
class Listener {
 public:
  explicit Listener(const std::string &name, void *object = nullptr) {
    int index = 0;
    REQUIRE(MPI_T_event_get_index(("mpit." + name).c_str(), &index) == MPI_SUCCESS);
    REQUIRE(MPI_T_event_handle_alloc(index, object, MPI_INFO_NULL, &registration_) == MPI_SUCCESS);
    MPI_T_event_register_callback(
        registration_, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &received,
        [](MPI_T_event_instance event, MPI_T_event_registration, MPI_T_cb_safety, void *list) {
          MPI_T_event_copy(event, &static_cast<std::vector<Data> *>(list)->emplace_back());
        });
  }
  Listener(const Listener &) = delete;
  ~Listener() { MPI_T_event_handle_free(registration_, nullptr, nullptr); }

  std::vector<Data> received;

 private:
  MPI_T_event_registration registration_{};
};

/// Collects what a watcher of one resource type is told.
class Watcher {
 public:
  using Changes = std::vector<std::pair<MPIT_MPI_Resource, int>>;

  explicit Watcher(int type) {
    MPIT_Resource_watch(
        type,
        [](MPIT_MPI_Resource resource, int state, void *list) {
          static_cast<Changes *>(list)->emplace_back(resource, state);
        },
        &received, &watch_);
  }
  Watcher(const Watcher &) = delete;
  ~Watcher() { MPIT_Watch_free(&watch_); }

  Changes received;

 private:
  MPIT_Watch watch_ = MPIT_WATCH_NULL;
};

/// A duplicate whose errors are returned, freed at the end of the scope.
struct ScopedComm {
  explicit ScopedComm(MPI_Comm original) {
    MPI_Comm_dup(original, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  }
  ScopedComm(const ScopedComm &) = delete;
  ~ScopedComm() { MPI_Comm_free(&comm); }
  operator MPI_Comm() const { return comm; }

  MPI_Comm comm = MPI_COMM_NULL;
};

/// Buffers for any message in these tests.
inline char out[1 << 16], in[1 << 16];

// The constants as variables, since compilers take the address 1 for an empty array.
inline MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
inline MPI_Status *const no_status = MPI_STATUS_IGNORE;

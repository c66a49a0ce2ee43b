// Test wrappers for a tool and a provider. All test cases share one registry, so each provider gets
// a unique name.
#pragma once

#include <mpit/provider.hpp>

#include <array>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "support/catch.hpp"

#define OK(call) REQUIRE((call) == MPIT_SUCCESS)

using u64 = unsigned long long;

inline constexpr int counter_class = MPIT_PERFVAR_CLASS_EVENT_COUNTER;
inline constexpr int aggregate_class = MPIT_PERFVAR_CLASS_EVENT_AGGREGATE;
inline constexpr int timer_class = MPIT_PERFVAR_CLASS_EVENT_TIMER;
inline constexpr int generic_class = MPIT_PERFVAR_CLASS_GENERIC;
inline constexpr int comm_type = MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR;

/// The identity table: with it, the backend returns MPIT_* codes.
inline constexpr auto identity_codes = [] {
  std::array<int, MPIT_ERR_COUNT> codes{};
  for (int code = 0; code < MPIT_ERR_COUNT; ++code) codes[code] = code;
  return codes;
}();

inline std::string make_unique_name() {
  static std::atomic<int> made{0};
  return "p" + std::to_string(++made);
}

/// Holds MPIT initialised.
struct Tool {
  Tool() { MPIT_Init(); }
  ~Tool() { MPIT_Finalize(); }
  Tool(const Tool &) = delete;
  Tool &operator=(const Tool &) = delete;
};

/// A builder for a declaration.
struct Declaration : mpit_variable {
  explicit Declaration(const char *name, int varclass = 0, const char *description = nullptr)
      : mpit_variable(mpit::Provider::declaration(name, description, varclass)) {}

  template <class T>
  Declaration &at(T *first, int elements = 1) {
    address = first;
    count = elements;
    if constexpr (std::is_same_v<T, char>)
      datatype = MPIT_CHAR;
    else if constexpr (std::is_arithmetic_v<T>)
      datatype = mpit::datatype_of<T>();
    return *this;
  }

  Declaration &in(int resource_type, size_t member) {
    bind = resource_type;
    offset = member;
    return *this;
  }

  template <class Member, class Value>
  Declaration &with(Member mpit_variable::*member, Value value) {
    this->*member = value;
    return *this;
  }

  Declaration &flagged(unsigned more) { return with(&mpit_variable::flags, flags | more); }
  Declaration &typed(MPIT_Datatype type) { return with(&mpit_variable::datatype, type); }

  /// Reads through `read`, which must outlive the provider.
  Declaration &from(std::function<int(void *object, void *value)> &read) {
    context = &read;
    get = [](void *self, void *object, void *value) {
      return (*static_cast<std::function<int(void *, void *)> *>(self))(object, value);
    };
    return *this;
  }
};

struct Named {
  std::string name;
};

/// Declare it after the values that it publishes.
struct Library : Named, mpit::Provider {
  explicit Library(std::string prefix = make_unique_name())
      : Named{std::move(prefix)}, Provider(name.c_str()) {}

  std::string full(const std::string &relative) const { return name + "." + relative; }
  std::string reason() const { return error() ? error() : ""; }

  int perfvar(const mpit_variable &variable) const {
    return accepted(mpit_publish_perfvar(*this, &variable));
  }
  int controlvar(const mpit_variable &variable) const {
    return accepted(mpit_publish_controlvar(*this, &variable));
  }
  int publish_level(const mpit_variable &variable) const {
    return accepted(mpit_publish_level(*this, &variable));
  }

  int find_perfvar(const std::string &relative) const {
    int index = -1;
    OK(MPIT_Perfvar_get_index(full(relative).c_str(), &index));
    return index;
  }
  int find_controlvar(const std::string &relative) const {
    int index = -1;
    OK(MPIT_Controlvar_get_index(full(relative).c_str(), &index));
    return index;
  }

  /// Makes it the owner of the objects, whose MPI handles are their IDs.
  int own_objects(int *watchers = nullptr) const {
    const auto resolve = [](void *, const void *handle, int) {
      return *static_cast<const MPIT_MPI_Resource *>(handle);
    };
    return mpit_own_objects(*this, resolve, nullptr, watchers);
  }

 private:
  int accepted(int index) const {
    INFO(reason());
    REQUIRE(index >= 0);
    return index;
  }
};

inline MPIT_MPI_Resource create_object(void *object, int type = comm_type) {
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  OK(mpit_object_create(type, object, &resource));
  return resource;
}

inline int destroy_object(MPIT_MPI_Resource resource) {
  return mpit_object_report(resource, MPIT_RESOURCE_DESTROYED);
}

/// A handle on a performance variable. Its functions that return a code are safe in any thread.
struct PerfvarHandle {
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;

  int start() const { return MPIT_Perfvar_start(session, handle); }
  int stop() const { return MPIT_Perfvar_stop(session, handle); }
  int reset() const { return MPIT_Perfvar_reset(session, handle); }
  int read(void *value) const { return MPIT_Perfvar_read(session, handle, value); }
  int readreset(void *value) const { return MPIT_Perfvar_readreset(session, handle, value); }
  int free() { return MPIT_Perfvar_handle_free(session, &handle); }

  template <class T>
  int write(const T &value) const {
    return MPIT_Perfvar_write(session, handle, &value);
  }

  template <class T = u64>
  T value() const {
    T result{};
    OK(read(&result));
    return result;
  }

  template <class T = u64>
  T read_and_reset() const {
    T result{};
    OK(readreset(&result));
    return result;
  }
};

struct Session {
  Session() { OK(MPIT_Perfvar_session_create(&id)); }
  ~Session() { MPIT_Perfvar_session_free(&id); }
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;

  PerfvarHandle allocate(int index, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) const {
    PerfvarHandle made{id, MPIT_PERFVAR_HANDLE_NULL};
    OK(MPIT_Perfvar_handle_allocate(id, index, resource, &made.handle));
    return made;
  }

  PerfvarHandle started(int index, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) const {
    const PerfvarHandle made = allocate(index, resource);
    OK(made.start());
    return made;
  }

  PerfvarHandle all() const { return {id, MPIT_PERFVAR_ALL_HANDLES}; }

  MPIT_Perfvar_session id = MPIT_PERFVAR_SESSION_NULL;
};

/// A handle on a control variable.
struct ControlHandle {
  explicit ControlHandle(int index, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) {
    OK(MPIT_Controlvar_handle_allocate(index, resource, &handle));
  }

  int read(void *value) const { return MPIT_Controlvar_read(handle, value); }

  template <class T>
  int write(const T &value) const {
    return MPIT_Controlvar_write(handle, &value);
  }

  template <class T = int>
  T value() const {
    T result{};
    OK(read(&result));
    return result;
  }

  std::string text() const { return value<std::array<char, 256>>().data(); }

  MPIT_Controlvar_handle handle = MPIT_CONTROLVAR_HANDLE_NULL;
};

/// How many control variables, performance variables and categories there are.
inline std::array<int, 3> registry_size() {
  const Tool tool;
  std::array<int, 3> size{};
  MPIT_Controlvar_get_num(&size[MPIT_KIND_CONTROLVAR]);
  MPIT_Perfvar_get_num(&size[MPIT_KIND_PERFVAR]);
  MPIT_Category_get_num(&size[MPIT_KIND_CATEGORY]);
  return size;
}

inline bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

/// Sanitizers allocate memory of their own, and slow everything down.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// This process's resident anonymous memory.
inline long get_private_kib() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "RssAnon:";) {
  }
  long kib = 0;
  REQUIRE(status >> kib);
  return kib;
}

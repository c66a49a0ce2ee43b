// Declares a variable in one line, through the provider API.
#pragma once

#include <mpit/provider.h>

#include <type_traits>

#include "measurement/base/shared_value.hpp"

namespace mpit::measurement {

/// Where a value is stored, and so its datatype, its number of elements and what it is bound to.
struct ValueLocation {
  mpit_variable variable{};

  /// A value of the process.
  template <class T>
  ValueLocation(SharedValue<T> &shared) : ValueLocation(&shared, get_datatype<T>()) {}
  ValueLocation(Level &level) : ValueLocation(&level, get_datatype<uint64_t>()) {}

  template <class T, size_t count>
  ValueLocation(SharedValue<T> (&array)[count]) : ValueLocation(array[0]) {
    variable.count = count;
  }

  /// A column of a table.
  template <class Row, class T>
  ValueLocation(Row *rows, int row_count, T Row::*column) : ValueLocation(rows->*column) {
    variable.count = row_count;
    variable.stride = sizeof(Row);
  }

  /// A member of each object of a type.
  template <class Class, class T>
  ValueLocation(T Class::*member) {
    static auto &sample = *new Class;
    variable = ValueLocation{sample.*member}.variable;
    variable.offset = static_cast<char *>(variable.address) - reinterpret_cast<char *>(&sample);
    variable.address = nullptr;
    variable.flags = 0;
    variable.bind = Class::type;
  }

  /// A value that is computed when it is read.
  ValueLocation(MPIT_Datatype datatype, mpit_getter *get, int count = 1,
                int bind = MPIT_BIND_GLOBAL) {
    variable.datatype = datatype;
    variable.get = get;
    variable.flags = bind == MPIT_BIND_GLOBAL ? MPIT_PERMANENT : 0;
    variable.count = count;
    variable.bind = bind;
  }

  /// A string of the process that is never changed or freed.
  explicit ValueLocation(const char *text)
      : ValueLocation(const_cast<char *>(text), get_datatype<char>()) {
    variable.count = static_cast<int>(__builtin_strlen(text)) + 1;
  }

 private:
  ValueLocation(void *address, MPIT_Datatype datatype) {
    variable.datatype = datatype;
    variable.address = address;
    variable.flags = MPIT_PERMANENT;
  }

  template <class T>
  static MPIT_Datatype get_datatype() {
    if constexpr (std::is_same_v<T, char>) return MPIT_CHAR;
    return sizeof(T) == sizeof(int) ? MPIT_INT : MPIT_UNSIGNED_LONG_LONG;
  }
};

/// The provider "mpit". The first call creates it.
mpit_provider get_provider();

/// Publishes variables at one verbosity. Names are relative to "mpit".
struct Publisher {
  int verbosity = MPIT_VERBOSITY_USER_BASIC;

  /// A declaration, for the caller to complete and publish.
  mpit_variable declare(const char *name, const ValueLocation &location,
                        const char *description) const;

  /// Publishes a control variable that is on or off, which the environment may set too. `set`
  /// accepts or refuses each new value.
  void add_switch(const char *name, SharedValue<int> &value, int scope, mpit_setter *set,
                  const char *description) const;

  static void add_category(const char *name, const char *description);
  void add_counter(const char *name, const ValueLocation &location, const char *description) const;
  void add_bytes(const char *name, const ValueLocation &location, const char *description) const;
  /// A sum of ticks. While a handle on it is started, calls are timed.
  void add_timer(const char *name, const ValueLocation &location, const char *description) const;
  void add_generic(const char *name, const ValueLocation &location, const char *description) const;
  void add_level(const char *name, const ValueLocation &location, const char *description,
                 unsigned flags = 0) const;
  static void add_perfvar(int varclass, mpit_variable variable,
                          SubscriberCount *subscribers = nullptr);
};

}  // namespace mpit::measurement

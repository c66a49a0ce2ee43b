// Handles on the library's variables: the delegates through which mpit's handles reach them.
#pragma once

#include <mutex>
#include <vector>

#include "adapter/importer/functions.hpp"

namespace mpit::adapter::importer {

/// One of the library's variables: the context of a delegate.
struct Variable {
  const ToolFunctions &functions;
  int index;  ///< The library's.
  const ValueType &type;
  int bind;
  bool (*is_usable)(const void *object) = nullptr;  ///< If set and false, the library would crash.
  /// If not empty, its value from now on: the true one of a string that the library misreports, or
  /// the last one before the library's MPI_T was finalized.
  std::vector<char> fixed_value{};
  MPI_T_cvar_handle shared = MPI_T_CVAR_HANDLE_NULL;  ///< For a control variable of the process.
  int count = 0;                                      ///< The elements behind `shared`.
  std::mutex mutex{};  ///< For `shared` and `fixed_value`, if the variable may be frozen.
};

/// For a control variable of the process, whose `shared` handle is open.
int read_shared(void *variable, void *object, void *value);
int write_shared(void *variable, void *object, const void *value);

extern const mpit_delegate bound_control_delegate;
extern const mpit_delegate performance_delegate;

/// Closes its `shared` handle, and keeps its last value.
void freeze_variable(Variable &variable);

/// Each closes handles in the library, and keeps their final values. A library may crash when a
/// handle is used after its object was freed, or after MPI_T_finalize.
void detach_handles(const void *object);
void detach_bound_handles();
void detach_all_handles();

}  // namespace mpit::adapter::importer

// The library's own MPI_T, and its constants in mpit's terms.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "adapter/library/mpi_types.h"
#include "api/mpi_t/binding.h"

namespace mpit::adapter::importer {

/// Finds a function of the library by name, or gives null.
using Lookup = void *(*)(const char *name);

#define MPIT_IMPORTED_FUNCTION(name) \
  decltype(&PMPI_T_##name) name = reinterpret_cast<decltype(name)>(lookup("PMPI_T_" #name))

/// Those of events are null where the library has none.
struct ToolFunctions {
  Lookup lookup;
  std::atomic<bool> is_finalized = false;
  MPIT_IMPORTED_FUNCTION(init_thread);
  MPIT_IMPORTED_FUNCTION(finalize);
  MPIT_IMPORTED_FUNCTION(enum_get_info);
  MPIT_IMPORTED_FUNCTION(enum_get_item);
  MPIT_IMPORTED_FUNCTION(cvar_get_num);
  MPIT_IMPORTED_FUNCTION(cvar_get_info);
  MPIT_IMPORTED_FUNCTION(cvar_handle_alloc);
  MPIT_IMPORTED_FUNCTION(cvar_handle_free);
  MPIT_IMPORTED_FUNCTION(cvar_read);
  MPIT_IMPORTED_FUNCTION(cvar_write);
  MPIT_IMPORTED_FUNCTION(pvar_get_num);
  MPIT_IMPORTED_FUNCTION(pvar_get_info);
  MPIT_IMPORTED_FUNCTION(pvar_session_create);
  MPIT_IMPORTED_FUNCTION(pvar_session_free);
  MPIT_IMPORTED_FUNCTION(pvar_handle_alloc);
  MPIT_IMPORTED_FUNCTION(pvar_handle_free);
  MPIT_IMPORTED_FUNCTION(pvar_start);
  MPIT_IMPORTED_FUNCTION(pvar_stop);
  MPIT_IMPORTED_FUNCTION(pvar_read);
  MPIT_IMPORTED_FUNCTION(pvar_write);
  MPIT_IMPORTED_FUNCTION(pvar_reset);
  MPIT_IMPORTED_FUNCTION(pvar_readreset);
  MPIT_IMPORTED_FUNCTION(category_get_num);
  MPIT_IMPORTED_FUNCTION(category_get_info);
  MPIT_IMPORTED_FUNCTION(category_get_cvars);
  MPIT_IMPORTED_FUNCTION(category_get_pvars);
  MPIT_IMPORTED_FUNCTION(category_get_categories);
  MPIT_IMPORTED_FUNCTION(category_changed);
  MPIT_IMPORTED_FUNCTION(category_get_num_events);
  MPIT_IMPORTED_FUNCTION(category_get_events);
  MPIT_IMPORTED_FUNCTION(source_get_num);
  MPIT_IMPORTED_FUNCTION(source_get_info);
  MPIT_IMPORTED_FUNCTION(source_get_timestamp);
  MPIT_IMPORTED_FUNCTION(event_get_num);
  MPIT_IMPORTED_FUNCTION(event_get_info);
  MPIT_IMPORTED_FUNCTION(event_handle_alloc);
  MPIT_IMPORTED_FUNCTION(event_handle_free);
  MPIT_IMPORTED_FUNCTION(event_register_callback);
  MPIT_IMPORTED_FUNCTION(event_set_dropped_handler);
  MPIT_IMPORTED_FUNCTION(event_read);
  MPIT_IMPORTED_FUNCTION(event_get_timestamp);
  MPIT_IMPORTED_FUNCTION(event_get_source);
};

#undef MPIT_IMPORTED_FUNCTION

/// mpit's code for one of the library's failures.
int translate_error(int code);

/// mpit's code for one of the library's.
inline int translate_result(int code) {
  return code == MPI_SUCCESS ? MPIT_SUCCESS : translate_error(code);
}

/// A datatype of the library's, and the one that stands for it.
struct ValueType {
  MPIT_Datatype datatype;
  const char *spelling;  ///< In C.
  size_t size;
  /// Both are null where the two types are the same. The first converts in place.
  void (*widen)(void *values, int count);
  void (*narrow)(const void *values, void *narrowed, int count);
};

/// Null for a datatype that mpit has no match for.
const ValueType *find_value_type(MPI_Datatype datatype);

/// A buffer for a string that the library returns, with its length. Longer strings are truncated.
template <int capacity>
struct TextBuffer {
  TextBuffer() { data[0] = '\0'; }
  char data[capacity];
  int length = capacity;
};
using Name = TextBuffer<1024>;
using Description = TextBuffer<8192>;

/// The items of one of the library's enumerations.
struct Items {
  std::vector<std::string> names;
  std::vector<int> values;
};

/// Gives none for a null or unreadable enumeration.
Items read_items(const ToolFunctions &functions, MPI_T_enum enumeration);

}  // namespace mpit::adapter::importer

// Control and performance variables, and the validation of their declarations.
#pragma once

#include "core/base/tool_api.hpp"
#include "core/registry/datatypes.hpp"

namespace mpit::core {

/// How a handle's value is derived from the variable's.
enum class Behaviour : uint8_t { control, current, sum, level, high_mark, low_mark };

struct Variable : Entry {
  /// The name in MPI_T, where variables of different classes may share one.
  std::string_view standard_name() const { return {name.data(), standard_name_length}; }

  bool has_same_metadata(const Entry &other) const override;

  bool is_string() const { return storage == MPIT_CHAR; }

  bool has_range() const { return minimum != 0 || maximum != 0; }

  /// Whether reading it calls the provider.
  bool has_callback() const { return get || delegate; }

  /// Whether the value is in memory that mpit may write, rather than only behind callbacks.
  bool has_memory() const { return !delegate && (address || (bind && !get)); }

  void *address = nullptr;
  size_t offset = 0;
  size_t stride = 0;
  mpit_getter *get = nullptr;
  mpit_setter *set = nullptr;
  mpit_element_counter *count_of = nullptr;
  void *context = nullptr;
  int *demand = nullptr;
  std::unique_ptr<const mpit_delegate> delegate;
  const Enumeration *enumeration = nullptr;
  double minimum = 0, maximum = 0;

  uint32_t cell = 0;  ///< the first of its per-thread cells, if mpit stores it
  int count = 1;
  MPIT_Datatype datatype = MPIT_DATATYPE_NULL;  ///< as declared
  uint16_t standard_name_length = 0;
  uint8_t storage = 0;  ///< the predefined datatype that holds an element
  std::array<uint8_t, tool_api_count> api_types{};  ///< by API: the datatype of a tool's buffer
  uint8_t element_size = 0;                         ///< of `storage`
  uint8_t varclass = 0, scope = 0, verbosity = 0, bind = 0;
  Behaviour behaviour = Behaviour::control;
  bool readonly = false, continuous = false, atomic = true;
  bool in_ticks = false, is_interval = false, accepts_any_int = false;
  bool permanent = false;  ///< it can be read without a guard
};

/// Returns null for an invalid index. `kind` is MPIT_KIND_CONTROLVAR or MPIT_KIND_PERFVAR.
inline const Variable *find_variable(int kind, int index) {
  return static_cast<const Variable *>(catalogs[kind].at(index));
}

/// Finds a performance variable by name and class, as MPI_T does, or returns null.
const Variable *find_by_standard_name(std::string_view name, int varclass);

// Each converts a declaration to a variable, or throws a DeclarationError.

std::unique_ptr<Variable> make_controlvar(Provider &provider, const mpit_variable &declared);
std::unique_ptr<Variable> make_perfvar(Provider &provider, const mpit_variable &declared);

/// A sum whose `cell` the caller will set.
std::unique_ptr<Variable> make_counter(Provider &provider, mpit_variable declared);

/// A level, followed by its watermarks.
std::vector<std::unique_ptr<Entry>> make_level(Provider &provider, mpit_variable declared);

}  // namespace mpit::core

// Defines the wrappers of the functions in functions/table.txt. A file of handlers ends by
// including its generated list inside a function that takes a WrapperTable.
#pragma once

#include "adapter/dispatch/dispatch.hpp"

namespace mpit::adapter {

/// Collects the wrappers of the functions that the library has.
class WrapperTable {
 public:
  /// `wrappers` is indexed by Symbol. `next_functions` must be filled.
  explicit WrapperTable(void **wrappers) : wrappers_(wrappers) {}

  /// Adds the wrappers of a function and of its profiling twin. Only the first has the fast paths,
  /// and it serves both where they forward to the same function.
  [[gnu::noinline]] void add(EntryPoint entry, void *wrapper, void *twin_wrapper) {
    const uint32_t index = get_symbol_index(entry);
    const bool are_aliases =
        next_functions[index] == next_functions[index + 1] &&
        !may_be_internal_to_binding(make_entry_point(get_function(entry), index + 1));
    if (next_functions[index]) wrappers_[index] = wrapper;
    if (next_functions[index + 1]) wrappers_[index + 1] = are_aliases ? wrapper : twin_wrapper;
    if (next_functions[index]) functions_.set(std::to_underlying(get_function(entry)));
  }

  const FunctionSet &get_functions() const { return functions_; }

 private:
  void **wrappers_;
  FunctionSet functions_;
};

#define MPIT_UNWRAP(...) __VA_ARGS__
#define MPIT_ENTRY_POINT(symbol, function) \
  make_entry_point(Function::function, std::to_underlying(Symbol::symbol))
#define MPIT_DEFINE_WRAPPER(symbol, function, has_fast_path, handler, classes, parameters, ...) \
  struct symbol##_wrapper {                                                                     \
    [[gnu::flatten]] static int call parameters {                                               \
      return dispatch<MPIT_UNWRAP handler, MPIT_ENTRY_POINT(symbol, function), has_fast_path>(  \
          {__builtin_return_address(0), __builtin_dwarf_cfa()},                                 \
          Classes<MPIT_UNWRAP classes>() __VA_OPT__(, ) __VA_ARGS__);                           \
    }                                                                                           \
  };

/// One line of a generated list. It adds to a WrapperTable named `wrappers`.
#define MPIT_WRAPPER(symbol, function, is_frequent, ...)          \
  MPIT_DEFINE_WRAPPER(symbol, function, is_frequent, __VA_ARGS__) \
  MPIT_DEFINE_WRAPPER(P##symbol, function, false, __VA_ARGS__)    \
  wrappers.add(MPIT_ENTRY_POINT(symbol, function),                \
               reinterpret_cast<void *>(&symbol##_wrapper::call), \
               reinterpret_cast<void *>(&P##symbol##_wrapper::call));

// One for each file of handlers.
void add_collective_wrappers(WrapperTable &wrappers);
void add_communicator_wrappers(WrapperTable &wrappers);
void add_completion_wrappers(WrapperTable &wrappers);
void add_datatype_wrappers(WrapperTable &wrappers);
void add_file_wrappers(WrapperTable &wrappers);
void add_lifecycle_wrappers(WrapperTable &wrappers);
void add_one_sided_wrappers(WrapperTable &wrappers);
void add_point_to_point_wrappers(WrapperTable &wrappers);
void add_small_object_wrappers(WrapperTable &wrappers);

}  // namespace mpit::adapter

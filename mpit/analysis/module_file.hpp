#pragma once

#include <elfutils/libdwfl.h>

#include <map>
#include <memory>
#include <string>

#include "format/run_file.hpp"

namespace mpit {

/// An executable or library on this machine, with its debug information.
class ModuleFile {
 public:
  explicit ModuleFile(const std::string &path);

  /// Whether the file exists and has this build ID, which is empty for none.
  bool has_build_id(const std::string &build_id) const { return module_ && build_id == build_id_; }

  /// Fills in the function, file and line of a return address, as far as they are known.
  void locate(CodeLocation &location);

 private:
  /// An address range, and the unit or function that it belongs to.
  struct Scope {
    Dwarf_Addr start;
    Dwarf_Die die;
  };
  struct Symbol {
    Dwarf_Addr start;
    int binding;
    const char *name;
  };
  using Scopes = std::map<Dwarf_Addr, Scope>;

  static void add_ranges(Dwarf_Die &die, Scopes &scopes);
  static void add_functions_in(Dwarf_Die &parent, Scopes &functions);
  void index_units();
  void index_symbols();

  // These take and return addresses of the debug information.
  Dwarf_Die *find_function(Dwarf_Addr address);
  /// Null for a function of MPI or of another module.
  Dwarf_Die *find_definition(Dwarf_Die &callee);
  /// The instruction that entered MPI. A function that ends by jumping there leaves only its
  /// caller's return address, so tail calls are followed while they are unambiguous.
  Dwarf_Addr find_call_instruction(Dwarf_Addr return_address);

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_;
  Dwfl_Module *module_ = nullptr;
  std::string build_id_;
  Dwarf_Addr bias_ = 0;  ///< of the debug information

  // Ranges are keyed by their end address. libdw's own look-ups scan a whole unit or symbol table
  // for each address, and need an index of units that clang does not write.
  Scopes units_;
  std::map<const Dwarf_CU *, Scopes> functions_by_unit_;
  std::map<Dwarf_Addr, Symbol> symbols_;
};

}  // namespace mpit

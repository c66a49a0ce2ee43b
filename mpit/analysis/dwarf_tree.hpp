// Queries on a function's tree of debugging information entries.
#pragma once

#include <elfutils/libdw.h>

#include <optional>

namespace mpit {

void for_each_child(Dwarf_Die &parent, const auto &visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  do visit(child);
  while (dwarf_siblingof(&child, &child) == 0);
}

/// The linker's name for `function`; empty if it has none.
const char *get_symbol_name(Dwarf_Die &function);

/// What `function` calls from `return_address`, if the compiler has recorded that.
std::optional<Dwarf_Die> find_callee(Dwarf_Die &function, Dwarf_Addr return_address);

struct TailCall {
  Dwarf_Addr address;  ///< within the jump instruction
  std::optional<Dwarf_Die> callee;
};

/// The tail call of `function`, if it is known to have exactly one.
std::optional<TailCall> find_sole_tail_call(Dwarf_Die &function);

}  // namespace mpit

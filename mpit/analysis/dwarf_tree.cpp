// DWARF 4 describes calls with GNU extensions, which are the second name of each pair here.
#include "analysis/dwarf_tree.hpp"

#include <dwarf.h>

#include <vector>

namespace mpit {
namespace {

/// The entries of the calls in `scope`, including those of inlined functions.
void for_each_call(Dwarf_Die &scope, const auto &visit) {
  for_each_child(scope, [&](Dwarf_Die &child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) visit(child);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
      for_each_call(child, visit);
  });
}

/// An address within the instruction of `call`; 0 if unknown.
Dwarf_Addr get_call_address(Dwarf_Die &call) {
  Dwarf_Attribute attribute;
  Dwarf_Addr address = 0;
  for (const unsigned name : {DW_AT_call_return_pc, DW_AT_low_pc}) {
    if (dwarf_formaddr(dwarf_attr(&call, name, &attribute), &address) == 0) return address - 1;
  }
  return dwarf_formaddr(dwarf_attr(&call, DW_AT_call_pc, &attribute), &address) == 0 ? address : 0;
}

std::optional<Dwarf_Die> get_callee(Dwarf_Die &call) {
  Dwarf_Attribute attribute;
  Dwarf_Die callee;
  for (const unsigned name : {DW_AT_call_origin, DW_AT_abstract_origin}) {
    if (dwarf_formref_die(dwarf_attr(&call, name, &attribute), &callee)) return callee;
  }
  return std::nullopt;
}

bool has_attribute(Dwarf_Die &die, unsigned name, unsigned gnu_name) {
  return dwarf_hasattr(&die, name) || dwarf_hasattr(&die, gnu_name);
}

}  // namespace

const char *get_symbol_name(Dwarf_Die &function) {
  Dwarf_Attribute attribute;
  const char *name =
      dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
  if (!name) name = dwarf_diename(&function);
  return name ? name : "";
}

std::optional<Dwarf_Die> find_callee(Dwarf_Die &function, Dwarf_Addr return_address) {
  std::optional<Dwarf_Die> callee;
  for_each_call(function, [&](Dwarf_Die &call) {
    if (get_call_address(call) == return_address - 1) callee = get_callee(call);
  });
  return callee;
}

std::optional<TailCall> find_sole_tail_call(Dwarf_Die &function) {
  if (!has_attribute(function, DW_AT_call_all_calls, DW_AT_GNU_all_call_sites) &&
      !has_attribute(function, DW_AT_call_all_tail_calls, DW_AT_GNU_all_tail_call_sites)) {
    return std::nullopt;
  }
  std::vector<TailCall> calls;
  for_each_call(function, [&](Dwarf_Die &call) {
    if (has_attribute(call, DW_AT_call_tail_call, DW_AT_GNU_tail_call))
      calls.push_back({get_call_address(call), get_callee(call)});
  });
  return calls.size() == 1 && calls[0].address != 0 ? std::optional{calls[0]} : std::nullopt;
}

}  // namespace mpit

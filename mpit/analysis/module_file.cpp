#include "analysis/module_file.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <ranges>

#include "analysis/dwarf_tree.hpp"
#include "text/format.hpp"

namespace mpit {
namespace {

namespace fs = std::filesystem;

std::string demangle(const char *symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void *)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

/// A function's name in the source, with its namespaces and classes.
std::string get_function_name(Dwarf_Die *function) {
  const char *symbol = get_symbol_name(*function);
  if (std::string_view(symbol).starts_with("_Z")) return demangle(symbol);
  const char *name = dwarf_diename(function);
  return name ? name : "";
}

/// The name of the innermost function at `address`, which may be inlined in `scope`.
std::string find_function_name(Dwarf_Die &scope, Dwarf_Addr address) {
  std::string name;
  for_each_child(scope, [&](Dwarf_Die &child) {
    if (name.empty() && dwarf_haspc(&child, address) > 0) name = find_function_name(child, address);
  });
  const int tag = dwarf_tag(&scope);
  const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
  return name.empty() && is_function ? get_function_name(&scope) : name;
}

template <typename Range>
Range *find_range(std::map<Dwarf_Addr, Range> &by_end, Dwarf_Addr address) {
  const auto found = by_end.upper_bound(address);
  return found != by_end.end() && found->second.start <= address ? &found->second : nullptr;
}

/// Whether one of the standard directories has the separate debug file `name` for `module`.
bool has_debug_file(const fs::path &module, const fs::path &name) {
  const fs::path directory = module.parent_path(), root = "/usr/lib/debug";
  std::error_code ignored;
  for (const fs::path &candidate :
       {directory, directory / ".debug", root / directory.relative_path(), root}) {
    if (fs::exists(candidate / name, ignored)) return true;
  }
  return false;
}

/// When libdw's standard search finds nothing, it loads an HTTP client, which takes milliseconds.
int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                    const char *path, const char *link, GElf_Word checksum, char **found) {
  const bool is_local =
      path && has_debug_file(path, link ? link : fs::path(path).filename() += ".debug");
  return (is_local ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(
      module, data, name, base, path, link, checksum, found);
}

constexpr Dwfl_Callbacks callbacks{nullptr, find_debug_file, nullptr, nullptr};

}  // namespace

ModuleFile::ModuleFile(const std::string &path) : session_(dwfl_begin(&callbacks), dwfl_end) {
  // libdw would otherwise ask servers about the user's programs, and wait for their answers.
  unsetenv("DEBUGINFOD_URLS");
  std::error_code ignored;
  if (!session_ || !fs::is_regular_file(path, ignored)) return;
  module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  if (!module_) return;
  const unsigned char *bytes = nullptr;
  GElf_Addr address = 0;
  const int size = std::max(dwfl_module_build_id(module_, &bytes, &address), 0);
  for (const unsigned byte : std::span(bytes, size)) build_id_ += text::format("{:02x}", byte);
  index_units();
}

void ModuleFile::locate(CodeLocation &location) {
  const Dwarf_Addr address = find_call_instruction(location.offset - bias_) + bias_;
  if (Scope *unit = find_range(units_, address - bias_)) {
    if (Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address - bias_)) {
      if (const char *file = dwarf_linesrc(line, nullptr, nullptr)) location.file = file;
      dwarf_lineno(line, &location.line);
    }
  }
  if (Dwarf_Die *function = find_function(address - bias_)) {
    location.function = find_function_name(*function, address - bias_);
  }
  if (!location.function.empty()) return;
  if (symbols_.empty()) index_symbols();
  if (const Symbol *symbol = find_range(symbols_, address)) {
    // After a dot, compilers number their copies and Fortran's contained procedures.
    location.function =
        demangle(std::string(symbol->name, std::strcspn(symbol->name, ".")).c_str());
  }
}

Dwarf_Die *ModuleFile::find_function(Dwarf_Addr address) {
  Scope *unit = find_range(units_, address);
  if (!unit) return nullptr;
  const auto [functions, is_new] = functions_by_unit_.try_emplace(unit->die.cu);
  if (is_new) {
    // With -gsplit-dwarf the functions are in a .dwo file.
    Dwarf_Die split_unit{};
    dwarf_cu_info(unit->die.cu, nullptr, nullptr, nullptr, &split_unit, nullptr, nullptr, nullptr);
    add_functions_in(split_unit.addr ? split_unit : unit->die, functions->second);
  }
  Scope *function = find_range(functions->second, address);
  return function ? &function->die : nullptr;
}

Dwarf_Die *ModuleFile::find_definition(Dwarf_Die &callee) {
  Dwarf_Addr base = 0, start = 0, end = 0;
  if (dwarf_ranges(&callee, 0, &base, &start, &end) > 0) return find_function(start);
  const char *name = get_symbol_name(callee);
  if (strncasecmp(name + (*name == 'P'), "MPI_", 4) == 0) return nullptr;
  if (symbols_.empty()) index_symbols();
  auto matches = symbols_ | std::views::values | std::views::filter([&](const Symbol &symbol) {
                   return std::strcmp(symbol.name, name) == 0;
                 });
  return std::ranges::distance(matches) == 1 ? find_function(matches.front().start - bias_)
                                             : nullptr;
}

Dwarf_Addr ModuleFile::find_call_instruction(Dwarf_Addr return_address) {
  constexpr int max_tail_calls = 8;
  // A return address may already belong to the next line; the byte before it is in the call.
  Dwarf_Addr address = return_address - 1;
  Dwarf_Die *caller = find_function(address);
  std::optional<Dwarf_Die> callee = caller ? find_callee(*caller, return_address) : std::nullopt;
  for (int count = 0; callee && count < max_tail_calls; count++) {
    Dwarf_Die *definition = find_definition(*callee);
    const auto call = definition ? find_sole_tail_call(*definition) : std::nullopt;
    if (!call) break;
    address = call->address;
    callee = call->callee;
  }
  return address;
}

// The linker leaves the code that it dropped at address 0.
void ModuleFile::add_ranges(Dwarf_Die &die, Scopes &scopes) {
  Dwarf_Addr base = 0, start = 0, end = 0;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;) {
    if (start != 0 && start < end) scopes.emplace(end, Scope{start, die});
  }
}

void ModuleFile::add_functions_in(Dwarf_Die &parent, Scopes &functions) {
  for_each_child(parent, [&](Dwarf_Die &child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram) add_ranges(child, functions);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module) add_functions_in(child, functions);
  });
}

void ModuleFile::index_units() {
  Dwarf *dwarf = dwfl_module_getdwarf(module_, &bias_);
  Dwarf_Die unit;
  for (Dwarf_CU *next = nullptr;
       dwarf && dwarf_get_units(dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
    add_ranges(unit, units_);
  }
}

void ModuleFile::index_symbols() {
  const int count = dwfl_module_getsymtab(module_);
  for (int i = 1; i < count; i++) {
    GElf_Sym entry;
    GElf_Addr start = 0;
    const char *name =
        dwfl_module_getsym_info(module_, i, &entry, &start, nullptr, nullptr, nullptr);
    if (!name || entry.st_size == 0 || GELF_ST_TYPE(entry.st_info) != STT_FUNC) continue;
    const Symbol symbol{start, GELF_ST_BIND(entry.st_info), name};
    // Of a function's several names, a global one is that of the source.
    Symbol &known = symbols_.try_emplace(start + entry.st_size, symbol).first->second;
    if (known.binding == STB_LOCAL || symbol.binding == STB_GLOBAL) known = symbol;
  }
}

}  // namespace mpit

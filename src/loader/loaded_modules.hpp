// Answers what the dynamic linker would find, were libmpit-mpi not loaded.
#pragma once

#include <dlfcn.h>

#include "loader/elf_module.hpp"

namespace mpit::loader {

/// Every MPI library defines this function. No tool has reason to, and mpit does not.
constexpr const char *library_marker = "PMPI_Comm_rank";

using DlsymFunction = void *(*)(void *handle, const char *name);

/// The dlsym that the loader's own hides. It works before any constructor has run.
DlsymFunction get_next_dlsym();

/// dlsym on behalf of the loader, leaving no error for dlerror. Not within with_loaded_modules.
void *look_up_symbol(void *handle, const char *name);

/// The loader itself.
ElfModule get_own_module();

/// The loaded modules other than the loader, in load order. It is empty if memory has run out.
class LoadedModules {
 public:
  LoadedModules();
  LoadedModules(const LoadedModules &) = delete;
  ~LoadedModules();

  const ElfModule *begin() const { return modules_; }
  const ElfModule *end() const { return modules_ + count_; }

  /// Each of these returns null if there is no such module.
  const ElfModule *find_containing(const void *address) const;
  const ElfModule *find_defining(const char *name) const;

  /// The same among `root` and its dependencies, in the dynamic linker's breadth-first order.
  const ElfModule *find_defining(const char *name, const ElfModule &root) const;

  /// The MPI library among `root` and its dependencies, or else a stub that defines MPI_Init.
  const ElfModule *find_library(const ElfModule &root) const;

  size_t count_definitions(const char *name) const;

 private:
  ElfModule *modules_ = nullptr;
  size_t count_ = 0;

  // The search order of the last root.
  mutable const ElfModule **search_order_ = nullptr;
  mutable size_t search_count_ = 0;
};

/// Runs `action(const LoadedModules &)` while no module can be unloaded. It must not call dlopen
/// or dlsym.
void with_loaded_modules(auto action) {
  support::for_each_module([&](const support::Module & /*first*/) {
    action(LoadedModules{});
    return true;
  });
}

}  // namespace mpit::loader

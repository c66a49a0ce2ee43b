// The loader's entry points other than the MPI functions.
#include <cerrno>

#include "loader/binding.hpp"
#include "loader/imports.hpp"
#include "loader/installation.hpp"

namespace mpit::loader {
namespace {

void warn_if_hidden() {
  void *init = look_up_symbol(RTLD_DEFAULT, "PMPI_Init");
  const auto provider = support::find_module(init);
  if (!provider || !ElfModule{*provider}.find_symbol(library_marker)) return;
  report_unrecorded(
      *provider->name
          ? "libmpit-mpi was loaded after the MPI library, so it counts nothing in %s. Link it "
            "before MPI, or preload it."
          : "%s has its MPI library linked in statically, so mpit counts nothing. Link it "
            "with the shared library.",
      program_invocation_short_name);
}

[[gnu::constructor]] void on_load() {
  const int saved_errno = errno;
  correct_new_imports();
  mark_launch();
  warn_if_hidden();
  errno = saved_errno;
}

/// What dlsym must return for one of the loader's symbols, unless that is the C library's answer.
std::optional<void *> override_lookup(void *handle, const char *name, uint32_t index) {
  const bool is_library_handle = handle != RTLD_DEFAULT && handle != RTLD_NEXT;
  void *found = is_library_handle ? look_up_symbol(handle, name) : nullptr;
  void *stub = get_own_module().find_symbol(name);
  bool is_missing = false, bypasses_stub = false;
  with_loaded_modules([&](const LoadedModules &modules) {
    is_missing = !has_target(modules, index);
    bypasses_stub =
        found && !is_profiling_symbol(index) && found == find_sole_target(modules, index);
  });
  if (bypasses_stub) return stub;
  if (!is_missing || (is_library_handle && found != stub)) return std::nullopt;
  // This lookup fails, and leaves the error for dlerror. `volatile` prevents a tail call.
  void *volatile nothing = get_next_dlsym()(RTLD_NEXT, name);
  return nothing;
}

}  // namespace
}  // namespace mpit::loader

using namespace mpit::loader;

#pragma GCC visibility push(default)
extern "C" {

/// libmpit calls this before a tool or a provider first uses the registry.
void mpit_bind_mpi_layer() { bind_if_possible(); }

/// Counts the calls of a program that looks MPI's functions up, and hides those that the MPI
/// library lacks. A lookup on a handle is also the first chance to correct a module after dlopen.
/// Sanitizers call this before they are initialised, with the two special handles.
void *dlsym(void *__restrict handle, const char *__restrict name) noexcept {
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) correct_new_imports();
  if (const auto index = find_symbol_index(name)) {
    if (const auto address = override_lookup(handle, name, *index)) return *address;
  }
  // The C library takes the scope of the special handles from the return address.
  [[clang::musttail]] return get_next_dlsym()(handle, name);
}

/// ASan refuses to start behind a preloaded library, lest that hide its malloc. The loader has
/// none.
const char *__asan_default_options() {  // NOLINT(bugprone-reserved-identifier)
  return "verify_asan_link_order=0";
}
}
#pragma GCC visibility pop

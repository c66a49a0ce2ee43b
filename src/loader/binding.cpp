#include "loader/binding.hpp"

#include <mpit.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "loader/abi.hpp"
#include "loader/adapter_interface.hpp"
#include "loader/imports.hpp"
#include "loader/installation.hpp"

// The reference makes the linker export an executable's own definition.
#pragma weak mpit_start_tool

namespace mpit::loader {
namespace {

/// Recursive, since binding runs constructors and tools' callbacks. It also preserves errno.
class BindingLock {
 public:
  BindingLock() { pthread_mutex_lock(&mutex_); }
  BindingLock(const BindingLock &) = delete;
  ~BindingLock() {
    pthread_mutex_unlock(&mutex_);
    errno = saved_errno_;
  }

 private:
  static inline pthread_mutex_t mutex_ = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  int saved_errno_ = errno;
};

/// The MPI library that a caller reaches, or a stub of one.
struct Scope {
  ElfModule library;
  ElfModule root;  // whose dependencies the dynamic linker searches after the global scope
  bool is_global = false;
};

enum class State : uint8_t { unbound, binding, bound };

/// A process has one library that the stubs lead to: the first that is called.
constinit struct {
  std::atomic<State> state = State::unbound;
  Scope scope{};
  void *next_functions[symbol_count]{};
  void *wrappers[symbol_count]{};
} binding;

/// `name` is the function that is called, which identifies a stub library that has no MPI_Init.
std::optional<Scope> find_scope(const char *name, const void *caller) {
  void *marker = look_up_symbol(RTLD_NEXT, library_marker);
  if (!marker) marker = look_up_symbol(RTLD_DEFAULT, library_marker);
  void *global_function = look_up_symbol(RTLD_NEXT, name);

  std::optional<Scope> scope;
  with_loaded_modules([&](const LoadedModules &modules) {
    const ElfModule *root = modules.find_containing(caller);
    const auto consider = [&](const ElfModule *library, const ElfModule *from, bool is_global) {
      if (library && !scope) scope = {*library, from ? *from : *library, is_global};
    };
    consider(modules.find_containing(marker), root, true);
    consider(root ? modules.find_defining(library_marker, *root) : nullptr, root, false);
    consider(modules.find_containing(global_function), root, true);
    consider(root ? modules.find_defining(name, *root) : nullptr, root, false);
    // After a tail call, or a call through a pointer, the return address is in another module.
    if (binding.state != State::unbound) consider(&binding.scope.library, nullptr, false);
    consider(modules.find_defining(library_marker), nullptr, false);
    consider(modules.find_defining(name), nullptr, false);
  });
  return scope;
}

/// Stores, for the Symbols from `first_index` on, what a call would reach without mpit.
void find_next_functions(const Scope &scope, uint32_t first_index, std::span<void *> functions) {
  for (uint32_t index = first_index; void *&function : functions) {
    function = look_up_symbol(RTLD_NEXT, get_symbol_name(index++));
  }
  with_loaded_modules([&](const LoadedModules &modules) {
    const ElfModule *root = std::ranges::find(modules, scope.root);
    for (uint32_t index = first_index; void *&function : functions) {
      const char *name = get_symbol_name(index++);
      if (function) continue;
      const ElfModule *provider =
          root != modules.end() && !scope.is_global ? modules.find_defining(name, *root) : nullptr;
      function = (provider ? *provider : scope.library).find_symbol(name);
    }
  });
}

/// A program that is linked with libmpit-mpi and calls only its functions has lost its MPI library
/// to the linker's --as-needed.
bool load_default_library() {
  bool is_linked = false;
  with_loaded_modules([&](const LoadedModules &modules) {
    const ElfModule loader = get_own_module();
    is_linked =
        std::ranges::any_of(modules, [&](auto &module) { return loader.is_needed_by(module); });
  });
  return is_linked && *MPIT_DEFAULT_LIBRARY &&
         dlopen(MPIT_DEFAULT_LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
}

std::optional<Scope> find_or_load_scope(const char *name, const void *caller) {
  const auto scope = find_scope(name, caller);
  return scope || !load_default_library() ? scope : find_scope(name, caller);
}

/// With a library outside the global scope, a second one may come. It is noticed when it is
/// initialised, so those calls always go through resolve_symbol.
bool must_stay_unresolved(uint32_t index) {
  const auto symbol = static_cast<Symbol>(index & ~1U);
  return !binding.scope.is_global &&
         (symbol == Symbol::MPI_Init || symbol == Symbol::MPI_Init_thread ||
          symbol == Symbol::MPI_Session_init || symbol == Symbol::MPI_T_init_thread);
}

void update_jump_table() {
  for (uint32_t index = 0; index < symbol_count; ++index) {
    void *target =
        binding.wrappers[index] ? binding.wrappers[index] : binding.next_functions[index];
    if (target && !must_stay_unresolved(index)) set_jump_target(index, target);
  }
}

void unbind(const char *problem) {
  const BindingLock lock;
  std::ranges::fill(binding.wrappers, nullptr);
  update_jump_table();
  const char *path = binding.scope.library.name;
  report_unrecorded("%s ran without mpit, because its MPI library, %s, %s",
                    program_invocation_short_name, *path ? path : "the executable", problem);
}

void *find_variable(const char *name) {
  void *address = nullptr;
  with_loaded_modules([&](const LoadedModules &modules) {
    const ElfModule *provider = modules.find_defining(name);
    if (!provider) return;
    const bool is_copy = provider == modules.begin() && binding.scope.is_global;
    address = is_copy ? nullptr : binding.scope.library.find_symbol(name);
    if (!address) address = provider->find_symbol(name);
  });
  return address;
}

void start_tools() {
  load_recorder();
  [[gnu::used]] static constinit void (*const reference)() = &mpit_start_tool;
  // A tool may load others, so the modules are listed anew after each.
  for (size_t started_count = 0;; ++started_count) {
    void *start = nullptr;
    with_loaded_modules([&](const LoadedModules &modules) {
      for (size_t found_count = 0; const ElfModule &module : modules) {
        void *function = module.find_symbol("mpit_start_tool");
        if (function && found_count++ == started_count) start = function;
      }
    });
    if (!start) return;
    reinterpret_cast<void (*)()>(start)();
  }
}

/// Returns null, or the problem with the library. `buffer` holds one that needs formatting.
const char *bind_adapter(std::span<char> buffer) {
  const ElfModule &library = binding.scope.library;
  if (!library.find_symbol(library_marker)) return "is a stub with no profiling interface.";
  const char *abi = identify_abi(library);
  if (!abi) {
    return "has an unknown ABI. Use a library with the ABI of MPICH, Open MPI or the MPI standard.";
  }
  std::snprintf(buffer.data(), buffer.size(), "libmpit-adapter-%s.so", abi);
  void *handle = load_component(buffer.data());
  const char *error = handle ? "it is of another version" : dlerror();
  char reason[1024];
  std::snprintf(reason, sizeof reason, "%s", error);
  const auto *adapter = static_cast<const AdapterDescriptor *>(
      handle ? look_up_symbol(handle, "mpit_adapter") : nullptr);
  if (!adapter || std::strcmp(adapter->version, MPIT_VERSION) != 0 ||
      adapter->digest != symbol_digest) {
    std::snprintf(buffer.data(), buffer.size(),
                  "needs the adapter \"%s\" (%s). Build mpit with -Dadapters=%s, and run "
                  "`meson install --tags adapter`.",
                  abi, reason, abi);
    return buffer.data();
  }
  static const LoaderServices services{
      .library_path = library.name,
      .next_functions = binding.next_functions,
      .find_function = [](const char *name) { return binding.scope.library.find_symbol(name); },
      .find_variable = find_variable,
      .start_tools = start_tools,
      .unbind = unbind};
  return adapter->bind(services, binding.wrappers);
}

void bind(const Scope &scope) {
  binding.state = State::binding;
  binding.scope = scope;
  // The jump table will point into it.
  if (*scope.library.name) dlopen(scope.library.name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  find_next_functions(scope, 0, binding.next_functions);
  char buffer[2048];
  if (const char *problem = bind_adapter(buffer)) unbind(problem);
  scope.is_global ? correct_new_imports() : set_local_library(scope.library);
  update_jump_table();
  binding.state = State::bound;
}

/// Stands in for a tool function where no adapter is bound. Neither API has a common error code.
int fail_tool_call() { return MPIT_ERR_CANTINIT; }

}  // namespace

void *resolve_symbol(uint32_t index, const void *caller) {
  const BindingLock lock;
  const char *name = get_symbol_name(index);
  void *function = nullptr;
  if (const auto scope = find_or_load_scope(name, caller)) {
    if (binding.state == State::unbound) bind(*scope);
    correct_new_imports();
    const bool is_ready = binding.state == State::bound || is_tool_symbol(index);
    if (is_ready && scope->library == binding.scope.library) function = binding.wrappers[index];
    if (!function) find_next_functions(*scope, index, {&function, 1});
  }
  if (function) return function;
  if (is_tool_symbol(index)) return reinterpret_cast<void *>(&fail_tool_call);
  dprintf(STDERR_FILENO, "%s: symbol lookup error: undefined symbol: %s\n", program_invocation_name,
          name);
  _exit(127);
}

void bind_if_possible() {
  if (binding.state == State::bound) return;
  const BindingLock lock;
  if (binding.state != State::unbound) return;
  if (const auto scope = find_or_load_scope(library_marker, nullptr)) bind(*scope);
}

}  // namespace mpit::loader

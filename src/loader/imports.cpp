#include "loader/imports.hpp"

#include <atomic>
#include <cerrno>
#include <string_view>

#include "functions/symbols.hpp"
#include "loader/abi.hpp"
#include "loader/installation.hpp"

namespace mpit::loader {
namespace {

/// How many modules the process has loaded and unloaded.
struct LoadCounts {
  unsigned long long loaded = 0, unloaded = 0;
  bool operator==(const LoadCounts &) const = default;
};

constinit std::atomic<unsigned long long> corrected_count = 0;

/// The program headers of the library given to set_local_library, which identify it.
constinit std::atomic<const void *> local_library = nullptr;

LoadCounts get_load_counts() {
  LoadCounts counts;
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t /*size*/, void *output) {
        *static_cast<LoadCounts *>(output) = {info->dlpi_adds, info->dlpi_subs};
        return 1;
      },
      &counts);
  return counts;
}

void correct_imports(const LoadedModules &modules, const ElfModule &module) {
  const ElfModule loader = get_own_module();
  const ElfModule *library = local_library ? modules.find_library(module) : nullptr;
  const bool uses_other_library = library && library->segments.data() != local_library;
  if (uses_other_library && *library == module && library->find_symbol(library_marker)) {
    report_unrecorded("%s has a second MPI library, %s. mpit measures only the first.",
                      program_invocation_short_name, library->name);
  }

  module.for_each_import([&](const Import &import) {
    const auto index = find_symbol_index(import.name);
    if (!index) return;
    void *stub = loader.find_symbol(import.name);
    void *address = *import.slot;
    // A lazy reference points into the module's own PLT until its first call.
    const bool is_lazy = module.contains(address) && address != module.find_symbol(import.name);

    if (uses_other_library) {
      const ElfModule *provider = modules.find_defining(import.name, module);
      if (address != stub && !is_lazy) return;
      if (provider) return module.write_slot(import.slot, provider->find_symbol(import.name));
      if (import.is_weak) module.write_slot(import.slot, nullptr);
    } else if (address == stub) {
      if (import.is_weak && !has_target(modules, *index)) module.write_slot(import.slot, nullptr);
    } else if (!import.is_defined_here) {
      void *target = find_sole_target(modules, *index);
      if (target && (address == target || is_lazy)) module.write_slot(import.slot, stub);
    }
  });
}

}  // namespace

std::optional<uint32_t> find_symbol_index(const char *name) {
  if (!has_mpi_prefix(name)) return std::nullopt;
  const uint32_t twin_offset = name[0] == 'P' ? 1 : 0;
  const std::string_view plain_name = name + twin_offset;
  const auto get_plain_name = [](const char *twin) { return std::string_view{twin + 1}; };
  const auto *found =
      std::ranges::lower_bound(profiling_symbol_names, plain_name, {}, get_plain_name);
  if (found == std::end(profiling_symbol_names) || get_plain_name(*found) != plain_name) {
    return std::nullopt;
  }
  return static_cast<uint32_t>(2 * (found - profiling_symbol_names)) + twin_offset;
}

bool is_tool_symbol(uint32_t index) {
  const std::string_view name = get_symbol_name(index & ~1U);
  return name.starts_with("MPI_T_") || name.starts_with("MPIT_");
}

bool has_target(const LoadedModules &modules, uint32_t index) {
  return modules.find_defining(get_symbol_name(index)) ||
         (is_tool_symbol(index) && modules.find_defining(library_marker));
}

void *find_sole_target(const LoadedModules &modules, uint32_t index) {
  const char *name = get_symbol_name(index);
  if (is_tool_symbol(index) || modules.count_definitions(name) != 1) return nullptr;
  const ElfModule &library = *modules.find_defining(name);
  return identify_abi(library) ? library.find_symbol(name) : nullptr;
}

void correct_new_imports() {
  const LoadCounts counts = get_load_counts();
  if (counts.loaded == corrected_count) return;
  // This waits for any dlopen in progress, so that the modules counted above are relocated.
  look_up_symbol(RTLD_DEFAULT, "dlopen");

  // The walk excludes other threads' walks, and so their changes of page protection.
  support::for_each_module([&](const support::Module & /*first*/) {
    if (get_load_counts() != counts) return true;
    const auto new_count = counts.loaded - corrected_count.exchange(counts.loaded);
    size_t later_count = 0;
    support::for_each_module(
        [&](const support::Module & /*module*/) { return ++later_count == 0; });
    std::optional<LoadedModules> modules;
    support::for_each_module([&](const support::Module &module) {
      if (later_count-- > new_count || !ElfModule{module}.uses_mpi()) return false;
      if (!modules) modules.emplace();
      const ElfModule *listed = std::ranges::find(*modules, ElfModule{module});
      if (listed != modules->end()) correct_imports(*modules, *listed);
      return false;
    });
    return true;
  });
}

void set_local_library(const ElfModule &library) {
  local_library = library.segments.data();
  corrected_count = 0;
  correct_new_imports();
}

}  // namespace mpit::loader

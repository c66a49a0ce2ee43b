// The executable and the shared libraries that are loaded. Needs only libc, so the loader uses it.
#pragma once

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

namespace mpit::support {

/// A loaded ELF module. Its pointers are valid until it is unloaded.
struct Module {
  const char *name;  ///< as the dynamic linker knows it; empty for the executable
  uintptr_t load_bias;
  std::span<const ElfW(Phdr)> segments;

  /// The segment of `type` (PT_*) that contains `address`, or null.
  const ElfW(Phdr) * find_segment(uintptr_t address, uint32_t type = PT_LOAD) const {
    const auto found = std::ranges::find_if(segments, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == type && address - load_bias - segment.p_vaddr < segment.p_memsz;
    });
    return found == segments.end() ? nullptr : &*found;
  }

  bool contains(const void *address) const {
    return find_segment(reinterpret_cast<uintptr_t>(address)) != nullptr;
  }
};

/// Calls `visit(module)` for each module in load order, until it returns true. No module is
/// unloaded meanwhile. `visit` must not throw, and must not call dlopen or dlsym.
template <class Visitor>
void for_each_module(Visitor visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t /*size*/, void *visitor) -> int {
        return (*static_cast<Visitor *>(visitor))(
            Module{info->dlpi_name, info->dlpi_addr, {info->dlpi_phdr, info->dlpi_phnum}});
      },
      &visit);
}

/// The module that contains `address`. Unlike dladdr, it reads no symbol table.
inline std::optional<Module> find_module(const void *address) {
  std::optional<Module> found;
  for_each_module([&](const Module &module) {
    if (module.contains(address)) found = module;
    return found.has_value();
  });
  return found;
}

}  // namespace mpit::support

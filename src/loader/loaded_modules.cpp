#include "loader/loaded_modules.hpp"

#include <atomic>
#include <cstdlib>
#include <memory>

namespace mpit::loader {

DlsymFunction get_next_dlsym() {
  static constinit std::atomic<void *> cached = nullptr;
  void *function = cached.load(std::memory_order_relaxed);
  // The second handle serves if the loader comes after the C library, and so hides nothing.
  for (void *handle : {RTLD_NEXT, RTLD_DEFAULT}) {
    for (const char *version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"}) {
      if (!function) cached = function = dlvsym(handle, "dlsym", version);
    }
  }
  return reinterpret_cast<DlsymFunction>(function);
}

void *look_up_symbol(void *handle, const char *name) {
  void *address = get_next_dlsym()(handle, name);
  if (!address) dlerror();
  return address;
}

ElfModule get_own_module() {
  return ElfModule{
      support::find_module(reinterpret_cast<void *>(&get_own_module)).value_or(support::Module{})};
}

LoadedModules::LoadedModules() {
  size_t capacity = 0;
  support::for_each_module([&](const support::Module & /*module*/) { return ++capacity == 0; });
  modules_ = static_cast<ElfModule *>(std::calloc(capacity, sizeof(ElfModule)));
  search_order_ = static_cast<const ElfModule **>(std::calloc(capacity, sizeof(ElfModule *)));
  if (!modules_ || !search_order_) return;
  support::for_each_module([&](const support::Module &module) {
    const bool is_loader = module.contains(reinterpret_cast<void *>(&get_own_module));
    if (!is_loader) std::construct_at(&modules_[count_++], module);
    return count_ == capacity;
  });
}

LoadedModules::~LoadedModules() {
  std::free(modules_);
  std::free(static_cast<void *>(search_order_));
}

const ElfModule *LoadedModules::find_containing(const void *address) const {
  const auto *found = std::ranges::find_if(
      *this, [&](const ElfModule &module) { return module.contains(address); });
  return found == end() ? nullptr : found;
}

const ElfModule *LoadedModules::find_defining(const char *name) const {
  const auto *found = std::ranges::find_if(
      *this, [&](const ElfModule &module) { return module.find_symbol(name); });
  return found == end() ? nullptr : found;
}

const ElfModule *LoadedModules::find_defining(const char *name, const ElfModule &root) const {
  if (search_count_ == 0 || search_order_[0] != &root) {
    search_order_[0] = &root;
    search_count_ = 1;
    for (size_t next = 0; next < search_count_; ++next) {
      search_order_[next]->for_each_needed([&](const char *needed_name) {
        const auto *needed = std::ranges::find_if(
            *this, [&](const ElfModule &module) { return module.has_name(needed_name); });
        if (needed == end()) return;
        if (std::ranges::contains(std::span{search_order_, search_count_}, needed)) return;
        search_order_[search_count_++] = needed;
      });
    }
  }
  for (const ElfModule *module : std::span{search_order_, search_count_}) {
    if (module->find_symbol(name)) return module;
  }
  return nullptr;
}

const ElfModule *LoadedModules::find_library(const ElfModule &root) const {
  const ElfModule *library = find_defining(library_marker, root);
  return library ? library : find_defining("MPI_Init", root);
}

size_t LoadedModules::count_definitions(const char *name) const {
  return std::ranges::count_if(*this,
                               [&](const ElfModule &module) { return module.find_symbol(name); });
}

}  // namespace mpit::loader

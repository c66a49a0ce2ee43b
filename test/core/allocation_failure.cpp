#include "allocation_failure.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <cstring>

#include "support.hpp"

constinit thread_local long remaining_allocations = -1;

namespace {

thread_local bool has_failed = false;

bool should_fail() {
  has_failed |= remaining_allocations == 0;
  if (remaining_allocations > 0) --remaining_allocations;
  return remaining_allocations == 0 && has_failed;
}

void *allocate(size_t size,
               std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
  const auto unit = static_cast<size_t>(alignment);
  return should_fail() ? nullptr : aligned_alloc(unit, (size / unit + 1) * unit);
}

void *or_throw(void *memory) { return memory ? memory : throw std::bad_alloc(); }

}  // namespace

int fail_each_allocation(const std::function<int()> &attempt, const std::function<void()> &check) {
  for (int failures = 0;; ++failures) {
    const auto before = registry_size();
    has_failed = false;
    remaining_allocations = failures;
    const int code = attempt();
    remaining_allocations = -1;
    if (code == MPIT_SUCCESS) return failures;
    CAPTURE(failures);
    REQUIRE(has_failed);
    REQUIRE(code == MPIT_ERR_MEMORY);
    REQUIRE(registry_size() == before);
    check();
  }
}

using std::align_val_t;
using std::nothrow_t;

void *operator new(size_t size) { return or_throw(allocate(size)); }
void *operator new[](size_t size) { return or_throw(allocate(size)); }
void *operator new(size_t size, align_val_t alignment) {
  return or_throw(allocate(size, alignment));
}
void *operator new(size_t size, const nothrow_t &) noexcept { return allocate(size); }
void *operator new[](size_t size, const nothrow_t &) noexcept { return allocate(size); }
void *operator new[](size_t size, align_val_t alignment, const nothrow_t &) noexcept {
  return allocate(size, alignment);
}
void operator delete(void *memory) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory, size_t) noexcept { free(memory); }

// mpit's libraries contain their own operator new, except in a sanitized build.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
extern "C" void *__libc_memalign(size_t alignment, size_t size);  // NOLINT(*-reserved-identifier)

static void *allocate_for_caller(void *caller, size_t alignment, size_t size) {
  dl_find_object module{};
  const bool fails = remaining_allocations >= 0 && _dl_find_object(caller, &module) == 0 &&
                     std::strstr(module.dlfo_link_map->l_name, "/libmpit") && should_fail();
  return fails ? nullptr : __libc_memalign(alignment, size);
}

extern "C" void *malloc(size_t size) noexcept {
  return allocate_for_caller(__builtin_return_address(0), alignof(std::max_align_t), size);
}

extern "C" int posix_memalign(void **memory, size_t alignment, size_t size) noexcept {
  *memory = allocate_for_caller(__builtin_return_address(0), alignment, size);
  return *memory ? 0 : ENOMEM;
}
#endif

// The sanitizers call this before they are ready.
extern "C" __attribute__((no_sanitize("address", "thread"))) void *mmap(void *address, size_t size,
                                                                        int protection, int flags,
                                                                        int file,
                                                                        off_t offset) noexcept {
  if (remaining_allocations >= 0 && should_fail()) return MAP_FAILED;
  return reinterpret_cast<decltype(&mmap)>(dlsym(RTLD_NEXT, "mmap"))(address, size, protection,
                                                                     flags, file, offset);
}

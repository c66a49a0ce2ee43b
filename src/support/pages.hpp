// Zeroed memory from the kernel, whose untouched pages cost nothing. Async-signal-safe.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>

namespace mpit::support {

/// Maps `size` bytes, or returns null. Preserves errno.
inline void *map_pages(size_t size) noexcept {
  const int saved_errno = errno;
  void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  // With transparent huge pages, one store could commit 2 MiB.
  if (pages != MAP_FAILED) madvise(pages, size, MADV_NOHUGEPAGE);
  errno = saved_errno;
  return pages == MAP_FAILED ? nullptr : pages;
}

/// Unmaps a result of map_pages(size), which may be null.
inline void unmap_pages(void *pages, size_t size) noexcept {
  if (pages) munmap(pages, size);
}

}  // namespace mpit::support

// Zeroed memory whose untouched pages cost nothing.
#pragma once

#include <cstddef>
#include <cstring>

#include "support/pages.hpp"

namespace mpit::core {

/// Owns zeroed memory. Throws std::bad_alloc.
class Block {
 public:
  explicit Block(size_t size);
  ~Block();
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;

  template <class T = std::byte>
  T *data() const {
    return static_cast<T *>(data_);
  }

 private:
  size_t size_;
  void *data_ = small_;
  alignas(std::max_align_t) std::byte small_[16]{};  // avoids an allocation for a single value
};

/// Zeroed memory for the duration of a call. Async-signal-safe.
class Scratch {
 public:
  Scratch() {}  // With "= default", value initialisation would clear `local_`.
  ~Scratch() {
    if (mapped_) support::unmap_pages(mapped_, mapped_size_);
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  /// Call it at most once. Returns null if the allocation fails.
  std::byte *allocate(size_t size) {
    constexpr size_t small = 16;  // cleared without a call
    if (size <= small) return static_cast<std::byte *>(std::memset(local_, 0, small));
    if (size <= sizeof local_) return static_cast<std::byte *>(std::memset(local_, 0, size));
    mapped_size_ = size;
    mapped_ = support::map_pages(size);
    return static_cast<std::byte *>(mapped_);
  }

 private:
  void *mapped_ = nullptr;
  size_t mapped_size_ = 0;
  alignas(std::max_align_t) std::byte local_[1024];
};

}  // namespace mpit::core

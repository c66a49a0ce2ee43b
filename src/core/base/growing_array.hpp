#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "core/base/sync.hpp"

namespace mpit::core {

/// An array that grows under the lock and is read without it. Previous allocations are never freed,
/// because readers may still use them.
template <class T>
class GrowingArray {
 public:
  int size() const { return size_.load(acquire); }

  std::span<const T> items() const {
    const auto count = static_cast<size_t>(size());
    return {data_.load(acquire), count};
  }

  /// Reserves capacity for `more` items, so that pushing them cannot fail.
  void reserve(int more) {
    const auto needed = static_cast<size_t>(size()) + more;
    if (storage_ && needed <= storage_->capacity) return;
    const size_t capacity = std::max(needed, storage_ ? 2 * storage_->capacity : 4);
    auto data = std::make_unique<T[]>(capacity);
    std::copy_n(data_.load(relaxed), size(), data.get());
    storage_ = new Storage{capacity, std::move(data), storage_};
    data_.store(storage_->data.get(), release);
  }

  void push(T item) {
    data_.load(relaxed)[size()] = item;
    size_.store(size() + 1, release);
  }

  /// For items that readers load atomically.
  void replace(int index, T item) {
    __atomic_store_n(&data_.load(relaxed)[index], item, __ATOMIC_RELEASE);
  }

  /// Frees an array that was never visible to readers.
  void discard() {
    while (storage_) delete std::exchange(storage_, storage_->previous);
  }

 private:
  struct Storage {
    size_t capacity;
    std::unique_ptr<T[]> data;
    Storage *previous;
  };

  std::atomic<int> size_{0};
  std::atomic<T *> data_{nullptr};
  Storage *storage_ = nullptr;
};

}  // namespace mpit::core

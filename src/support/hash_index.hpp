// An intrusive hash table with 64-bit keys.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

namespace mpit::support {

/// The first base class of whatever a HashIndex holds.
struct HashNode {
  uint64_t key = 0;
  HashNode *next_in_bucket = nullptr;
};

/// Unlike a library's hash table, its lookup is a few instructions and calls nothing, so the
/// arguments of an MPI call stay in their registers. It has no destructor, since an application may
/// call MPI from exit handlers.
template <class T>
class HashIndex {
 public:
  /// Call it before anything else. Throws std::bad_alloc.
  void initialize() {
    constexpr uint64_t initial_bucket_count = 256;
    sentinel_ = new T;
    buckets_ = new HashNode *[initial_bucket_count];
    mask_ = initial_bucket_count - 1;
    std::fill_n(buckets_, initial_bucket_count, sentinel_);
  }

  /// Ends every chain and stands for a missing key, so that a lookup needs no test for null.
  T *get_sentinel() const { return static_cast<T *>(sentinel_); }

  /// The node of `key`, or the sentinel.
  T *find(uint64_t key) const {
    HashNode *node = *get_bucket(key);
    while (__builtin_expect(node->key != key, 0) && node != sentinel_) node = node->next_in_bucket;
    return static_cast<T *>(node);
  }

  /// Inserts `node`, whose key must be unique. Without memory the chains only get longer.
  void insert(HashNode *node) noexcept {
    link(node);
    if (++size_ > mask_ / 2) [[unlikely]]
      grow();
  }

  /// Removes `node`, and returns whether it was present.
  bool erase(const HashNode *node) {
    for (HashNode **link = get_bucket(node->key); *link != sentinel_;
         link = &(*link)->next_in_bucket) {
      if (*link != node) continue;
      *link = node->next_in_bucket;
      --size_;
      return true;
    }
    return false;
  }

  /// Calls `visit(T &)` for each node. It must not change the index.
  void for_each(auto visit) const {
    for (HashNode *node : std::span{buckets_, mask_ + 1}) {
      for (; node != sentinel_; node = node->next_in_bucket) visit(static_cast<T &>(*node));
    }
  }

 private:
  /// Fibonacci hashing spreads keys of any stride, and keeps consecutive handles in one cache line.
  HashNode **get_bucket(uint64_t key) const { return &buckets_[key * 0x678dde6e >> 30 & mask_]; }

  void link(HashNode *node) {
    HashNode **bucket = get_bucket(node->key);
    node->next_in_bucket = *bucket;
    *bucket = node;
  }

  [[gnu::noinline, gnu::cold]] void grow() noexcept {
    const uint64_t bucket_count = 2 * (mask_ + 1);
    auto **buckets = new (std::nothrow) HashNode *[bucket_count];
    if (!buckets) return;
    std::fill_n(buckets, bucket_count, sentinel_);
    const std::span old_buckets{std::exchange(buckets_, buckets),
                                std::exchange(mask_, bucket_count - 1) + 1};
    for (HashNode *node : old_buckets) {
      while (node != sentinel_) link(std::exchange(node, node->next_in_bucket));
    }
    delete[] old_buckets.data();
  }

  HashNode **buckets_ = nullptr;
  uint64_t mask_ = 0;
  uint64_t size_ = 0;
  HashNode *sentinel_ = nullptr;
};

}  // namespace mpit::support

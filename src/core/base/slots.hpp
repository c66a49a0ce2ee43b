// Handles are IDs: a tag, a generation and a slot index. Slots are never freed, so looking up any
// 64-bit value is safe, from any thread or signal handler.
#pragma once

#include <array>
#include <new>

#include "core/base/sync.hpp"

namespace mpit::core {

/// The top byte of an ID. It distinguishes the kinds of handle from each other and from addresses.
enum Tag : uint8_t {
  resource_tag = 0x10,  // + resource type
  provider_tag = 0x20,
  watch_tag = 0x30,
  tool_tag = 0x38,
  session_tag = 0x40,         // + ToolApi
  perfvar_handle_tag = 0x50,  // + ToolApi
  control_handle_tag = 0x60,  // + ToolApi
  registration_tag = 0x70,    // + ToolApi
  instance_tag = 0x78,
};

inline constexpr int tag_shift = 56;

/// The base class of a SlotTable's elements. Members that are read without the lock are atomic, and
/// valid only if `is(id)` is still true afterwards.
class Slot {
 public:
  static constexpr int index_bits = 22;

  bool is(uint64_t id) const { return id_.load(acquire) == id; }

  /// The slot's ID while it is in use.
  uint64_t id() const { return id_.load(acquire); }

  /// Whether `id` is this slot's current ID or an earlier one.
  bool has_issued(uint64_t id) const {
    const auto last = this->id();
    return id >> tag_shift == last >> tag_shift && generation(id) != 0 &&
           generation(id) <= generation(last);
  }

  /// Assigns a new ID, which publishes the earlier writes to the slot.
  uint64_t issue(int tag) {
    const auto id = static_cast<uint64_t>(tag) << tag_shift |
                    (generation(this->id()) + 1) << index_bits | index_;
    id_.store(id, release);
    return id;
  }

  /// Invalidates the ID: no ID that indexes this slot has the resulting low bits.
  void revoke() { id_.store(id() ^ 1, release); }

  bool in_use() const { return ((id() ^ index_) & 1) == 0; }

 private:
  template <class>
  friend class SlotTable;
  template <class>
  friend class FreeSlots;

  static constexpr uint64_t last_generation = (uint64_t{1} << (tag_shift - index_bits)) - 1;
  static uint64_t generation(uint64_t id) { return id >> index_bits & last_generation; }

  std::atomic<uint64_t> id_{0};
  uint64_t index_ = 0;
  Slot *next_free_ = nullptr;
};

/// A free list of revoked slots, used under the lock. A slot whose generations are exhausted is
/// dropped.
template <class T>
class FreeSlots {
 public:
  void push(T &slot) {
    if (Slot::generation(slot.id()) == Slot::last_generation) return;
    slot.next_free_ = first_;
    first_ = &slot;
  }
  T *pop() {
    Slot *slot = first_;
    if (slot) first_ = slot->next_free_;
    return static_cast<T *>(slot);
  }

 private:
  Slot *first_ = nullptr;
};

/// Zero-initialised, and never destroyed. Only `at` and `find` may be called without the lock.
template <class T>
class SlotTable {
 public:
  static constexpr uint32_t capacity = 1U << Slot::index_bits;

  /// The slot that `id` indexes, whatever its current ID; or null.
  T *at(uint64_t id) const {
    const auto index = static_cast<uint32_t>(id) % capacity;
    T *chunk = chunks_[index / chunk_size].load(acquire);
    return chunk ? chunk + index % chunk_size : nullptr;
  }

  /// The slot whose ID is `id`, or null.
  T *find(uint64_t id) const {
    T *slot = at(id);
    return slot && slot->is(id) ? slot : nullptr;
  }

  /// Returns a slot to fill in and issue, with its previous contents; or null if the table is full
  /// or an allocation fails.
  T *allocate() {
    T *slot = free_.pop();
    return slot ? slot : allocate_new();
  }

  /// Adds a revoked slot to the free list.
  void deallocate(T &slot) { free_.push(slot); }

  /// The code for a failed `allocate`.
  int get_allocation_error(int code_when_full, int code_without_memory) const {
    return used_ == capacity ? code_when_full : code_without_memory;
  }

  template <class Action>
  void for_each_in_use(Action action) {
    for (uint32_t index = 0; index < used_; ++index)
      if (T *slot = at(index); slot->in_use()) action(*slot);
  }

 private:
  static constexpr uint32_t chunk_size = 512;

  [[gnu::noinline]] T *allocate_new() {
    if (used_ == capacity) return nullptr;
    if (used_ % chunk_size == 0) {
      T *chunk = new (std::nothrow) T[chunk_size];
      if (!chunk) return nullptr;
      for (uint32_t i = 0; i < chunk_size; ++i) {
        chunk[i].index_ = used_ + i;
        chunk[i].id_.store((used_ + i) ^ 1, relaxed);
      }
      chunks_[used_ / chunk_size].store(chunk, release);
    }
    return at(used_++);
  }

  FreeSlots<T> free_;
  uint32_t used_ = 0;
  std::array<std::atomic<T *>, capacity / chunk_size> chunks_{};
};

}  // namespace mpit::core

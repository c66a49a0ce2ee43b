// Values that the holder of the measurement lock writes, and that tools read at any time.
#pragma once

#include <mpit/provider.h>

#include <cstdint>

/// For data that the fast path uses. -fvisibility covers only definitions, so other files would
/// load the address from the GOT.
#define MPIT_HIDDEN [[gnu::visibility("hidden")]]

namespace mpit::measurement {

// Relaxed atomic operations. Compilers spend three instructions on one that x86 does in one, and
// then reload all other memory; a message takes thirty of them. TSan cannot see into assembly.
#if defined(__x86_64__) && !__has_feature(thread_sanitizer)
inline void add_relaxed(uint64_t &value, uint64_t amount) {
  asm("addq %1, %0" : "+m"(value) : "er"(amount));
}
inline bool is_less(const int64_t &value, int64_t limit) {
  bool result = false;
  asm volatile("cmpq %2, %1" : "=@ccl"(result) : "m"(value), "r"(limit));
  return result;
}
inline bool is_above(const uint64_t &value, uint64_t limit) {
  bool result = false;
  asm volatile("cmpq %2, %1" : "=@cca"(result) : "m"(value), "r"(limit));
  return result;
}
inline bool is_positive(const int &value) {
  bool result = false;
  asm volatile("cmpl $0, %1" : "=@ccg"(result) : "m"(value));
  return result;
}
inline bool is_zero(const uint64_t &value) {
  bool result = false;
  asm volatile("cmpq $0, %1" : "=@cce"(result) : "m"(value));
  return result;
}
#else
inline void add_relaxed(uint64_t &value, uint64_t amount) {
  __atomic_store_n(&value, value + amount, __ATOMIC_RELAXED);
}
inline bool is_less(const int64_t &value, int64_t limit) {
  return __atomic_load_n(&value, __ATOMIC_RELAXED) < limit;
}
inline bool is_above(const uint64_t &value, uint64_t limit) {
  return __atomic_load_n(&value, __ATOMIC_RELAXED) > limit;
}
inline bool is_positive(const int &value) { return __atomic_load_n(&value, __ATOMIC_RELAXED) > 0; }
inline bool is_zero(const uint64_t &value) { return !__atomic_load_n(&value, __ATOMIC_RELAXED); }
#endif

/// A value with one writer at a time. Unlike std::atomic, it can be published by its address.
template <class T>
struct SharedValue {
  T value{};

  T get() const {
    T result;
    __atomic_load(&value, &result, __ATOMIC_RELAXED);
    return result;
  }
  void set(T next) { __atomic_store(&value, &next, __ATOMIC_RELAXED); }
  void add(uint64_t amount = 1) { add_relaxed(value, amount); }

  /// Sets a row count, after the rows that it covers have been written.
  void set_with_release(T next) { __atomic_store(&value, &next, __ATOMIC_RELEASE); }
};

/// A count, or a sum of bytes or ticks.
using Counter = SharedValue<uint64_t>;

[[gnu::noinline, gnu::cold]] inline void update_watermarks(mpit_level &level) noexcept {
  mpit_level_passed(&level, level.value);
}

/// A level that changes by one, and so can pass only one of its watermarks.
struct Level : mpit_level {
  void increment() {
    add_relaxed(value, 1);
    if (is_less(high, static_cast<int64_t>(value))) [[unlikely]]
      update_watermarks(*this);
  }
  void decrement() {
    decrement_without_watermark();
    if (is_above(low, value)) [[unlikely]]
      update_watermarks(*this);
  }

  /// For a level that is published with MPIT_NO_LOW_WATERMARK.
  void decrement_without_watermark() { add_relaxed(value, -1); }
};

/// The number of handles, listeners or watches that need a measurement. The core maintains it.
struct SubscriberCount : SharedValue<int> {
  explicit operator bool() const { return __builtin_expect(is_positive(value), 0); }
};

}  // namespace mpit::measurement

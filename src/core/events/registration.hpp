// One tool's subscription to one event type. Delivery is lock-free, so that events can be raised
// from any thread and from signal handlers.
#pragma once

#include <forward_list>

#include "core/events/sources.hpp"
#include "core/events/types.hpp"

namespace mpit::core {

inline constexpr int safety_levels = MPIT_REQUIRE_ASYNC_SIGNAL_SAFE + 1;

inline bool is_safety_level(int level) { return level >= 0 && level < safety_levels; }

/// A tool's callback, whose real type only the tool API knows.
using ToolFunction = void (*)();

/// How a tool API invokes each kind of callback.
struct Invokers {
  void (*event)(ToolFunction, uint64_t instance, uint64_t registration, int safety, void *data);
  void (*dropped)(ToolFunction, int64_t count, uint64_t registration, int source, int safety,
                  void *data);
  void (*freed)(ToolFunction, uint64_t registration, int safety, void *data);
};

struct Callback {
  ToolFunction function = nullptr;
  void *user_data = nullptr;
};

/// Never destroyed: after it is closed and its last reference released, it is reused.
class Registration {
 public:
  /// A scoped reference, which is empty if the registration was closed. Async-signal-safe.
  class Reference {
   public:
    /// `safety` is the requirement for callbacks that run when the reference is released.
    Reference(Registration &registration, int safety) : safety_(safety) {
      for (auto count = registration.ref_count_.load(relaxed); count & open_bit;) {
        if (!registration.ref_count_.compare_exchange_weak(count, count + 1)) [[unlikely]]
          continue;
        registration_ = &registration;
        return;
      }
    }
    ~Reference() {
      if (registration_) registration_->release_reference(safety_);
    }
    Reference(const Reference &) = delete;
    Reference &operator=(const Reference &) = delete;

    explicit operator bool() const { return registration_ != nullptr; }

   private:
    Registration *registration_ = nullptr;
    int safety_;
  };

  // Under the lock.

  /// Returns a closed registration in the listener list of `resource`, whose only callback is
  /// `callback`, for `safety`. Throws std::bad_alloc.
  static Registration &allocate(EventType &type, MPIT_MPI_Resource resource, int safety,
                                Callback callback);
  void open(uint64_t id, MPIT_MPI_Resource resource, const Invokers &invokers);
  /// Throws std::bad_alloc.
  void set_callback(int safety, Callback callback);
  void set_dropped_handler(ToolFunction handler);
  /// Blocks new references. The caller must call release_reference outside the lock.
  void close(Callback free_callback);

  // Async-signal-safe. The caller of the first four holds a reference.

  /// The least restricted callback that meets `safety`, or null.
  const Callback *find_callback(int safety) const {
    for (int level = safety; level < safety_levels; level++)
      if (const Callback *callback = callbacks_[level].load()) return callback;
    return nullptr;
  }
  /// Counts dropped events, if there is a dropped handler.
  [[gnu::cold]] void drop(int source, int64_t count);
  /// Reports the dropped events to the handler, if a callback meets `safety`.
  void report_dropped(int safety) {
    if (has_dropped_.load(relaxed)) call_dropped_handler(safety);
  }
  /// Releasing the last reference runs the free callback, and recycles the registration.
  void release_reference(int safety) {
    if (ref_count_.fetch_sub(1, std::memory_order_acq_rel) == 1) recycle(safety);
  }

  /// Calls report_dropped on every registration, if `source` has drops reportable at `safety`.
  static void report_all_dropped(int source, int safety) {
    if (reportable_[source].load(relaxed) >> safety & 1) call_all_dropped_handlers(source, safety);
  }

  uint64_t id() const { return id_; }
  const Invokers &invokers() const { return invokers_; }
  EventType &type() const { return type_; }
  MPIT_MPI_Resource resource() const { return resource_.load(relaxed); }
  Registration *get_next_listener() const { return next_listener_.load(acquire); }

  /// The link of ClosedRegistrations.
  Registration *next_closed = nullptr;

 private:
  static constexpr uint32_t open_bit = 1U << 31;

  Registration(EventType &type, ListenerList &list) : type_(type), list_(list) {}
  static Registration &allocate_closed(EventType &type, MPIT_MPI_Resource resource);
  [[gnu::cold]] void recycle(int safety);
  [[gnu::cold]] void call_dropped_handler(int safety);
  [[gnu::cold]] static void call_all_dropped_handlers(int source, int safety);

  /// For each source, a bit for each safety level at which dropped events can be reported.
  [[gnu::visibility(
      "hidden")]] static inline std::array<std::atomic<unsigned>, max_event_sources> reportable_{};

  std::atomic<Registration *> next_listener_{nullptr};
  std::atomic<MPIT_MPI_Resource> resource_{MPIT_MPI_RESOURCE_NULL};
  std::atomic<uint32_t> ref_count_{0};  // includes open_bit; being open counts as one reference
  std::atomic<bool> has_dropped_{false};
  std::array<std::atomic<const Callback *>, safety_levels> callbacks_{};
  uint64_t id_ = 0;
  Invokers invokers_{};

  std::atomic<ToolFunction> dropped_handler_{nullptr};
  std::array<std::atomic<int64_t>, max_event_sources> dropped_{};
  // The current callbacks, and earlier ones that may still run.
  std::forward_list<Callback> retained_;
  Callback free_callback_;
  EventType &type_;
  ListenerList &list_;
  Registration *next_free_ = nullptr;
  Registration *previous_allocated_ = nullptr;
};

}  // namespace mpit::core

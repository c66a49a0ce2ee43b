// The lifetime of an MPI object of any type. Everything here needs the measurement lock.
//
// An object is *freed* when the application releases its last handle, and *destroyed* when its last
// reference goes: those handles together hold one reference, and each user holds another.
#pragma once

#include <cstring>
#include <utility>

#include "measurement/base/events.hpp"
#include "measurement/profile/call_sites.hpp"

namespace mpit::measurement {

enum class Ownership : uint8_t {
  owned,       // created by a counted call; the application should free it
  borrowed,    // returned by a counted call, but need not be freed: a Fortran type, the parent
  predefined,  // never freed
  adopted,     // created by an uncounted call; first seen in use
  null,        // a null handle, so that looking one up is harmless
};

struct Object;

/// The operations that depend on an object's class.
struct ObjectOps {
  void (*remove_from_index)(Object &object);
  void (*deallocate)(Object &object);  // also releases its members' references
};

/// Its key is the bytes of its handle, and comes first, since providers read the handle there.
struct Object : support::HashNode {
  MPIT_MPI_Resource id = MPIT_MPI_RESOURCE_NULL;  // assigned only when a tool needs it
  union {
    CallSite *creation_site = nullptr;  // until it is freed
    Object *next_to_destroy;            // once it has no references
  };
  const ObjectOps *ops = nullptr;
  uint32_t handle_count = 1;
  uint32_t ref_count = 1;
  uint8_t resource_type = 0;
  Ownership ownership = Ownership::owned;
  bool is_freed = false;
  bool is_described = true;  // false until the adapter has queried the MPI library about it

  /// Whether a new object of the class starts with `is_described` false.
  static constexpr bool needs_description = false;

  /// Whether there are references besides those of its handles and of the call that frees it.
  bool has_other_users() const { return ref_count > 2; }
};

/// The key of an MPI handle, which is an integer or a pointer.
template <class Handle>
uint64_t get_key(Handle handle) {
  uint64_t key = 0;
  std::memcpy(&key, static_cast<const void *>(&handle), sizeof handle);
  return key;
}

template <class Handle>
Handle get_handle_as(const Object &object) {
  Handle handle;
  std::memcpy(static_cast<void *>(&handle), &object.key, sizeof handle);
  return handle;
}

/// By resource type, the objects that the application has created and not freed.
MPIT_HIDDEN extern constinit Level live_objects[MPIT_MPI_RESOURCE_TYPE_COUNT];

/// The object's durable ID, which the first call assigns.
MPIT_MPI_Resource get_id(Object &object);

/// Tells watches and listeners of a new MPIT_RESOURCE_* state. It releases the lock meanwhile.
[[gnu::cold]] void report_state(Object &object, int state) noexcept;

/// An object's resource type, as a constant where its class determines it.
template <class T>
int get_resource_type(const T & /*object*/) {
  return T::type;
}
inline int get_resource_type(const Object &object) { return object.resource_type; }

/// Requests are always owned, which saves a load.
template <class T>
bool has_ownership(const T &object, Ownership ownership) {
  return get_resource_type(object) == MPIT_MPI_RESOURCE_TYPE_REQUEST
             ? ownership == Ownership::owned
             : object.ownership == ownership;
}

/// Counts a new object that a call at `site` has created. `site` may be null.
template <class T>
void count_creation(T &object, CallSite *site) {
  if (!has_ownership(object, Ownership::owned)) return;
  live_objects[T::type].increment();
  if (!site) return;
  object.creation_site = site;
  if (site->object_type.value != T::type) site->object_type.set(T::type);
  site->live_objects.add();
}

/// Tells tools of a new object. It may release the lock.
template <class T>
void report_creation(T &object) {
  if (events.object_subscribers[T::type]) report_state(object, MPIT_RESOURCE_LIVE);
}

/// Counts and reports a new object.
template <class T>
void on_object_create(T &object, CallSite *site) {
  count_creation(object, site);
  report_creation(object);
}

/// Counts that the application has released its last handle.
template <class T>
void count_free(T &object) {
  if (has_ownership(object, Ownership::owned)) live_objects[T::type].decrement_without_watermark();
  if (object.creation_site) std::exchange(object.creation_site, nullptr)->live_objects.add(-1);
}

/// Whether a tool must be told when the object is freed and destroyed.
template <class T>
bool is_watched(const T &object) {
  return object.id || (events.object_subscribers[get_resource_type(object)] &&
                       !has_ownership(object, Ownership::adopted));
}

/// Destroys an object that has no references. Not marked cold, since every free comes here.
void destroy(Object &object) noexcept;

inline void release_reference(Object &object) {
  if (__builtin_expect_with_probability(--object.ref_count == 0, false, 0.99)) destroy(object);
}

/// A counted reference, which keeps an object from being destroyed.
template <class T>
class IntrusivePtr {
 public:
  IntrusivePtr() = default;
  IntrusivePtr(T *object) : object_(object) {
    if (object_) ++object_->ref_count;
  }
  IntrusivePtr(const IntrusivePtr &other) : IntrusivePtr(other.object_) {}
  IntrusivePtr(IntrusivePtr &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  IntrusivePtr &operator=(IntrusivePtr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~IntrusivePtr() {
    if (object_) release_reference(*object_);
  }

  /// Takes over a reference that is counted already.
  static IntrusivePtr adopt(T *object) {
    IntrusivePtr pointer;
    pointer.object_ = object;
    return pointer;
  }

  T *get() const { return object_; }
  T *operator->() const { return object_; }
  T &operator*() const { return *object_; }
  explicit operator bool() const { return object_; }

 private:
  T *object_ = nullptr;
};

}  // namespace mpit::measurement

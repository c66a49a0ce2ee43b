// The objects that a call's arguments name. Everything here needs the measurement lock.
#pragma once

#include "adapter/objects/queries.hpp"
#include "measurement/base/notes.hpp"

namespace mpit::adapter {

/// A handle that has been looked up already. The object is null unless it is described.
template <class T>
struct LookedUpHandle {
  Handle<T> handle;
  T *object;

  operator Handle<T>() const { return handle; }
};

/// Looks an argument up as a handle of class T; with void, leaves it as it is.
template <class T>
auto look_up(auto argument) {
  if constexpr (std::is_void_v<T>) {
    return argument;
  } else {
    return LookedUpHandle<T>{argument, table<T>.find_described(argument)};
  }
}

/// False for a handle whose object is unknown, or has yet to be described.
bool is_described(auto argument) {
  if constexpr (requires { argument.object; }) return argument.object;
  return true;
}

/// The described object of a handle that the library has just accepted. It takes over the caller's
/// reference to `found`, and returns one. It may release the lock. Without memory, or if the
/// library has ignored the handle, it may give the sentinel.
template <class T>
[[gnu::noinline, gnu::cold]] T *resolve_object(Handle<T> handle, T *found, bool is_ignored) noexcept
    try {
  if (is_ignored) return found;
  if (table<T>.is_sentinel(*found)) {
    T *object = table<T>.find(handle);
    if (!object) object = &table<T>.add(handle, Ownership::adopted);
    --found->ref_count;
    found = object;
    ++found->ref_count;
  }
  if constexpr (T::needs_description) {
    table<T>.move_to_front(*found);
    if (!found->is_described) describe(*found);
  }
  return found;
} catch (const std::bad_alloc &) {
  report_out_of_memory();
  return found;
}

/// A handle among a call's arguments. It holds a reference for the length of the call, since
/// another thread or a callback may free the object meanwhile. Any value of a handle is harmless.
template <class T>
class HandleArgument {
 public:
  HandleArgument(Handle<T> handle) : handle(handle), object_(&table<T>.find_or_sentinel(handle)) {
    ++object_->ref_count;
  }
  HandleArgument(LookedUpHandle<T> found)
      : handle(found.handle), object_(found.object), is_resolved_(true) {
    ++object_->ref_count;
  }
  HandleArgument(const HandleArgument &) = delete;
  ~HandleArgument() {
    if (!is_released_) measurement::release_reference(*object_);
  }

  /// The object, if it is known and the application still holds it.
  T *get_if_known() const { return object_->handle_count ? object_ : nullptr; }

  /// The object. Only for a handle that the library has accepted, as it may be asked about it.
  T &operator*() const { return get_unless_ignored(false); }
  T *operator->() const { return &**this; }
  operator IntrusivePtr<T>() const { return &**this; }

  /// The same, but a handle that the library has ignored may be anything: so it is not asked about,
  /// and the object may be the sentinel. The first use decides.
  T &get_unless_ignored(bool is_ignored) const {
    if (!is_resolved_ && !object_->is_described)
      object_ = resolve_object(handle, object_, is_ignored);
    is_resolved_ = true;
    return *object_;
  }

  /// Passes the call's own reference on, which is the last use of this.
  IntrusivePtr<T> release_reference() const {
    T &object = **this;
    is_released_ = true;
    return IntrusivePtr<T>::adopt(&object);
  }

  const Handle<T> handle;

 private:
  mutable T *object_;
  mutable bool is_resolved_ = false, is_released_ = false;  // compilers fold these away
};

using CommArgument = HandleArgument<Communicator>;
using TypeArgument = HandleArgument<Datatype>;

/// The bytes in `count` elements. With no elements MPI ignores the datatype, and so does this.
inline uint64_t get_bytes(MPI_Count count, const TypeArgument &type) {
  return static_cast<uint64_t>(count) * type.get_unless_ignored(count == 0).size;
}

}  // namespace mpit::adapter

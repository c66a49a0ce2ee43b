// Connects a handle to storage whose provider or object may shut down.
#pragma once

#include "core/base/slots.hpp"
#include "core/resources/resources.hpp"
#include "core/storage/storage.hpp"

namespace mpit::core {

/// Open storage, which it closes when its handle is freed or an owner shuts down.
class Binding : public Attachment {
 public:
  explicit Binding(const Storage &storage) : storage_(storage) {}

  /// Runs `action(const Storage &)` if the storage is still open, or else `otherwise()`.
  template <class Action, class Otherwise>
  int with_storage(Action &&action, Otherwise &&otherwise) {
    if (storage_.variable.permanent) return action(storage_);
    if (!is_closed_.load(acquire)) {
      const ReadGuard guard(readers_);
      if (!is_closed_.load(acquire)) return action(storage_);
    }
    return otherwise();
  }

  template <class Action>
  int with_storage(Action &&action) {
    return with_storage(action, [] { return MPIT_ERR_INVALIDVAR; });
  }

  /// The caller holds read guards on the provider and the object.
  void attach_to(const ObjectGuard &object);

 protected:
  void on_detach(bool is_owner_shutdown) override;

  /// Returns once only the caller uses the storage.
  void drain_readers(bool is_owner_shutdown);

  const Storage storage_;

 private:
  friend class DeferredBindings;

  ReaderCount readers_;
  std::atomic<bool> is_closed_{false};
  // While it is in a DeferredBindings list:
  std::shared_ptr<Binding> self_;
  Binding *next_deferred_ = nullptr;
  ReaderCount *handle_users_ = nullptr;
};

/// The base of both kinds of handle.
struct Handle : Slot {
  /// Runs `action(Binding &)` unless the handle has been freed.
  template <class Action>
  int with_binding(uint64_t id, Action &&action) {
    const ReadGuard guard(users);
    Binding *current = binding.load(acquire);
    return current && is(id) ? action(*current) : MPIT_ERR_INVALIDHANDLE;
  }

  /// Under the lock.
  void set_binding(std::shared_ptr<Binding> next) {
    binding.store(next.get(), release);
    owned_binding = std::move(next);
  }

  std::atomic<const Variable *> variable{nullptr};
  std::atomic<int> count{0};
  std::atomic<Binding *> binding{nullptr};  ///< null if the storage needs none
  std::shared_ptr<Binding> owned_binding;
  ReaderCount users;
};

/// Destroys bindings after the lock is released, because that waits and runs callbacks. Declare it
/// before the lock.
class DeferredBindings {
 public:
  DeferredBindings() = default;
  DeferredBindings(const DeferredBindings &) = delete;
  DeferredBindings &operator=(const DeferredBindings &) = delete;
  ~DeferredBindings() {
    if (first_) [[unlikely]]
      destroy_all(first_);
  }

  /// Adds a binding that no handle has owned.
  void add(std::shared_ptr<Binding> binding) {
    if (binding) first_ = prepend(std::move(binding), first_);
  }

  /// Invalidates a handle, and takes its binding.
  void revoke(Handle &handle) {
    handle.revoke();
    if (handle.owned_binding) [[unlikely]]
      first_ = take_from(handle, first_);
  }

 private:
  // Static, so that an empty list stays in a register.
  static Binding *take_from(Handle &handle, Binding *rest);
  static Binding *prepend(std::shared_ptr<Binding> binding, Binding *rest);
  static void destroy_all(Binding *first);

  Binding *first_ = nullptr;
};

/// Opens a variable's storage at a live resource, and passes it to `action(Storage &, const
/// ObjectGuard &)`, which is responsible for closing it unless it throws.
template <class Action>
int with_open_storage(const Variable &variable, MPIT_MPI_Resource resource, Action &&action) {
  return variable.provider->unless_retired([&]() -> int {
    const ObjectGuard object(resource, variable.bind, MPIT_RESOURCE_LIVE);
    if (!object) return MPIT_ERR_INVALIDRESOURCE;
    Storage storage{variable, object.object()};
    if (const int code = storage.open()) return code;
    try {
      return action(storage, object);
    } catch (const std::bad_alloc &) {
      storage.close();
      return MPIT_ERR_MEMORY;
    }
  });
}

}  // namespace mpit::core

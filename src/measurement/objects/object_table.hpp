// Maps the handles of one type to objects. Everything here needs the measurement lock.
#pragma once

#include "measurement/objects/object.hpp"

namespace mpit::measurement {

/// The memory of destroyed objects of one size, so that creating one seldom allocates.
class ObjectPool {
 public:
  void *allocate(size_t size) {
    if (!free_list_) add_batch(size);
    return std::exchange(free_list_, free_list_->next);
  }
  void deallocate(void *memory) { free_list_ = new (memory) FreeBlock{free_list_}; }

 private:
  static constexpr std::align_val_t cache_line{64};

  /// Contiguous: among the MPI library's own objects, each would be on a page of its own.
  [[gnu::noinline, gnu::cold]] void add_batch(size_t size) {
    constexpr size_t batch_size = 64;
    auto *memory = static_cast<std::byte *>(::operator new(size * batch_size, cache_line));
    for (size_t i = batch_size; i-- > 0;) deallocate(memory + i * size);
  }

  struct FreeBlock {
    FreeBlock *next;
  } *free_list_ = nullptr;
};

/// The MPI library may reuse a freed object's handle at once, so the handle stops mapping to it
/// then. While it is still in use it stays in the index under another key, as some calls revive it.
template <class T>
class ObjectTable {
 public:
  void initialize() {
    index_.initialize();
    index_.get_sentinel()->handle_count = 0;
    index_.get_sentinel()->is_described = false;
    last_found_ = index_.get_sentinel();
  }

  /// The object of a handle, or else the sentinel, which has no handles and is not described.
  T &find_or_sentinel(auto handle) { return *index_.find(get_key(handle)); }

  /// The object of a handle, or null unless it is described. A handle of all zeros, which no MPI
  /// library uses, may give the sentinel.
  template <class Handle>
  T *find_described(Handle handle) {
    if (get_handle_as<Handle>(*last_found_) != handle) [[unlikely]] {
      T *found = index_.find(get_key(handle));
      if (!found->is_described) return nullptr;
      last_found_ = found;
    }
    if (!last_found_) std::unreachable();  // saves the caller a test
    return last_found_;
  }

  /// The object of a handle, or null.
  T *find(auto handle) {
    T *found = index_.find(get_key(handle));
    return found == index_.get_sentinel() ? nullptr : found;
  }

  /// Adds a new object. The caller fills it in, and then calls on_object_create.
  T &add(auto handle, Ownership ownership = Ownership::owned) {
    T *object = new (pool_.allocate(sizeof(T))) T;
    object->key = get_key(handle);
    object->ops = &ops;
    object->resource_type = T::type;
    object->ownership = ownership;
    object->is_described = !T::needs_description;
    T *previous = insert(*object);
    if (previous && previous->ownership == Ownership::adopted) release_handle(*previous);
    return *object;
  }

  /// Notes a handle that a call at `site` returned, which may be a further one to a known object.
  [[gnu::noinline]] void add_or_share(auto handle, CallSite *site,
                                      Ownership ownership = Ownership::owned) {
    T *known = find(handle);
    if (known && known->ownership != Ownership::adopted) {
      ++known->handle_count;
    } else if (known || !revive(get_key(handle))) {
      on_object_create(add(handle, ownership), site);
    }
  }

  /// Releases one of the application's handles. Unless the object was adopted, the caller holds a
  /// reference to it.
  void release_handle(T &object) {
    if (object.ownership == Ownership::predefined || object.ownership == Ownership::null) return;
    if (object.handle_count == 0) return;
    if (--object.handle_count > 0) return;
    erase(object);
    if (object.has_other_users() && object.ownership != Ownership::adopted) {
      object.key |= freed_bit;
      insert(object);
    }
    if (!std::exchange(object.is_freed, true)) {  // a revived one is freed only once
      count_free(object);
      if constexpr (requires { object.release_identity(); }) object.release_identity();
      if (is_watched(object)) [[unlikely]]
        report_state(object, MPIT_RESOURCE_FREED);
    }
    release_reference(object);
  }

  /// Moves an object that is in use ahead of the predefined ones in its bucket.
  void move_to_front(T &object) {
    if (index_.erase(&object)) index_.insert(&object);
  }

  bool is_sentinel(const T &object) const { return &object == index_.get_sentinel(); }

  /// Calls `visit(T &)` for each object that the application has a handle to.
  void for_each(auto visit) const {
    index_.for_each([&](T &object) {
      if (!(object.key & freed_bit)) visit(object);
    });
  }

 private:
  /// A bit that no handle has.
  static constexpr uint64_t freed_bit = uint64_t{1} << 63;

  /// Maps the object's key to it, and returns the object that it replaces, if any.
  T *insert(T &object) {
    T *previous = index_.find(object.key);
    if (previous != index_.get_sentinel()) erase(*previous);
    index_.insert(&object);
    return previous == index_.get_sentinel() ? nullptr : previous;
  }

  void erase(T &object) {
    index_.erase(&object);
    if (last_found_ == &object) last_found_ = index_.get_sentinel();
  }

  bool revive(uint64_t key) {
    T *object = index_.find(key | freed_bit);
    if (object == index_.get_sentinel()) return false;
    index_.erase(object);
    object->key = key;
    object->handle_count = 1;
    object->is_described = !T::needs_description;
    ++object->ref_count;
    index_.insert(object);
    return true;
  }

  static void remove_from_index(Object &object);
  static void deallocate(Object &object);
  static constexpr ObjectOps ops{remove_from_index, deallocate};

  support::HashIndex<T> index_;
  T *last_found_ = nullptr;  // in the index, or the sentinel: most calls use what the last one did
  ObjectPool pool_;
};

template <class T>
constinit inline ObjectTable<T> table;

template <class T>
void ObjectTable<T>::remove_from_index(Object &object) {
  if (object.key & freed_bit) table<T>.index_.erase(&object);
}

template <class T>
void ObjectTable<T>::deallocate(Object &object) {
  static_cast<T &>(object).~T();
  table<T>.pool_.deallocate(&object);
}

}  // namespace mpit::measurement

// MPI objects, by durable ID. An ID is a type, a slot and a generation, so memory is proportional
// to the live objects, and an old generation still identifies a destroyed one.
#pragma once

#include <optional>

#include "core/registry/providers.hpp"

namespace mpit::core {

inline bool is_object_type(int type) {
  return type > MPIT_MPI_RESOURCE_TYPE_GLOBAL && type < MPIT_MPI_RESOURCE_TYPE_COUNT;
}

/// Throws a DeclarationError if another provider owns the objects.
void own_objects(Provider &provider, mpit_resolver *resolve, void *context, int *watch_counts);

/// Returns MPIT_MPI_RESOURCE_NULL if `type` is invalid or no slot can be allocated.
MPIT_MPI_Resource identify_object(int type, void *object);

int report_object(MPIT_MPI_Resource resource, int state);

/// Converts an MPI handle to a resource, through the resolver of the objects' owner.
int resolve_handle(const void *handle_ptr, int type, MPIT_MPI_Resource &resource);

/// Returns the type and state of any ID ever issued.
int describe_resource(MPIT_MPI_Resource resource, int &type, int &state);

/// Delays an object's destruction, for a scope.
class ObjectGuard {
 public:
  /// Fails if the resource is not of `type`, or its state is later than `latest_state`. With the
  /// global type it succeeds, and there is no object.
  ObjectGuard(MPIT_MPI_Resource resource, int type, int latest_state);

  explicit operator bool() const { return succeeded_; }
  void *object() const { return object_; }
  Owner *owner() const { return owner_; }

 private:
  std::optional<ReadGuard> guard_;
  void *object_ = nullptr;
  Owner *owner_ = nullptr;
  bool succeeded_ = false;
};

}  // namespace mpit::core

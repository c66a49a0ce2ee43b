// Event types, and the validation of their declarations.
#pragma once

#include <mpit/events.h>

#include <vector>

#include "core/registry/registry.hpp"

namespace mpit::core {

class Registration;

struct Field {
  MPIT_Datatype datatype;  ///< one that MPI_T has
  int offset;
  int size;

  bool operator==(const Field &) const = default;
};

/// The registrations that a raised event is matched against. The list only grows, and is read
/// without the lock.
struct ListenerList {
  std::atomic<Registration *> first{nullptr};
  Registration *last = nullptr;
  std::atomic<Registration *> free_list{nullptr};  ///< the closed ones, for reuse
};

struct EventType : Entry {
  static constexpr size_t bound_list_count = 1024;

  bool has_same_metadata(const Entry &other) const override;

  /// Resources are hashed over several lists, so that an event skips most other objects' listeners.
  ListenerList &get_listeners(MPIT_MPI_Resource resource) {
    return listener_lists[resource % bound_list_count];  // an unbound type's resource is 0
  }

  /// Excludes the padding after the last field, which a tool's buffer need not hold.
  int get_data_size() const {
    return fields.empty() ? 0 : fields.back().offset + fields.back().size;
  }

  std::vector<Field> fields;
  MPIT_Datatype field_names = MPIT_DATATYPE_NULL;  ///< an enumeration
  int verbosity = 0;
  int bind = 0;
  int *demand = nullptr;
  mpit_listener_hook *listen = nullptr;
  void *context = nullptr;
  std::vector<ListenerList> listener_lists;
};

/// Returns null for an invalid index.
inline EventType *find_event_type(int index) {
  return static_cast<EventType *>(catalogs[MPIT_KIND_EVENT].at(index));
}

/// Returns the new index, or throws a DeclarationError.
int publish_event_type(Provider &provider, const mpit_event_type &declared);

}  // namespace mpit::core

// The handles of event registrations. Each function returns a code.
#pragma once

#include <utility>

#include "core/base/tool_api.hpp"
#include "core/events/registration.hpp"

namespace mpit::core {

/// Releases closed registrations after the lock is released, because that runs callbacks. Declare
/// it before the lock.
class ClosedRegistrations {
 public:
  ClosedRegistrations() = default;
  ClosedRegistrations(const ClosedRegistrations &) = delete;
  ClosedRegistrations &operator=(const ClosedRegistrations &) = delete;
  ~ClosedRegistrations() noexcept(false);  // A thread may be cancelled in a callback.

  void add(Registration &closed) { closed.next_closed = std::exchange(first_, &closed); }

 private:
  Registration *first_ = nullptr;
};

/// `handle_ptr` is the MPI handle that `resource` came from, if known. `callback`, which may be
/// empty, is registered for `safety`.
int allocate_registration(ToolApi api, EventType &type, MPIT_MPI_Resource resource,
                          const void *handle_ptr, const Invokers &invokers, int safety,
                          Callback callback, uint64_t &id);

/// `free_callback` runs once `closed` is destroyed and no callback of the registration is running.
int free_registration(ToolApi api, uint64_t id, Callback free_callback,
                      ClosedRegistrations &closed);

/// Under the lock.
void free_all_registrations(ToolApi api, ClosedRegistrations &closed);

/// Returns null for an invalid handle. Under the lock.
Registration *find_registration(ToolApi api, uint64_t id);

}  // namespace mpit::core

#include "core/lifecycle.hpp"

#include "core/events/listeners.hpp"
#include "core/resources/watches.hpp"
#include "core/sessions/controls.hpp"
#include "core/sessions/sessions.hpp"

namespace mpit::core {

namespace {

constinit std::array<uint64_t, tool_api_count>
    anonymous_counts{};  // the part that finalize may release
constinit SlotTable<Slot> attached_tools;

/// Releases one reference, if `take_reference()` returns MPIT_SUCCESS under the lock.
template <class Take>
int release_reference(ToolApi api, Take take_reference) {
  ClosedRegistrations registrations;
  DeferredBindings deferred;
  const GlobalLock lock;
  if (const int code = take_reference()) return code;
  if (--init_counts[api] > 0) return MPIT_SUCCESS;
  free_all_sessions(api, deferred);
  free_all_control_handles(api, deferred);
  free_all_registrations(api, registrations);
  if (api == draft_api) free_all_watches();
  return MPIT_SUCCESS;
}

}  // namespace

int initialize(ToolApi api) {
  if (!run_init_hooks()) return MPIT_ERR_CANTINIT;
  const GlobalLock lock;
  ++anonymous_counts[api];
  ++init_counts[api];
  return MPIT_SUCCESS;
}

int finalize(ToolApi api) {
  return release_reference(api, [api] {
    if (anonymous_counts[api] == 0) return MPIT_ERR_NOTINITIALIZED;
    --anonymous_counts[api];
    return MPIT_SUCCESS;
  });
}

int attach_tool(uint64_t &id) {
  if (!run_init_hooks()) return MPIT_ERR_CANTINIT;
  const GlobalLock lock;
  Slot *slot = attached_tools.allocate();
  if (!slot) return attached_tools.get_allocation_error(MPIT_ERR_OUTOFHANDLES, MPIT_ERR_MEMORY);
  id = slot->issue(tool_tag);
  ++init_counts[draft_api];
  return MPIT_SUCCESS;
}

int detach_tool(uint64_t id) {
  return release_reference(draft_api, [id] {
    Slot *slot = attached_tools.find(id);
    if (!slot) return MPIT_ERR_INVALIDHANDLE;
    slot->revoke();
    attached_tools.deallocate(*slot);
    return MPIT_SUCCESS;
  });
}

}  // namespace mpit::core

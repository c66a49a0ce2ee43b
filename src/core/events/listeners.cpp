#include "core/events/listeners.hpp"

#include "core/base/slots.hpp"
#include "core/events/delivery.hpp"

namespace mpit::core {
namespace {

struct RegistrationSlot : Slot {
  Registration *registration = nullptr;
};

constinit std::array<SlotTable<RegistrationSlot>, tool_api_count> registration_slots;

int notify_provider(EventType &type, MPIT_MPI_Resource resource, const void *handle_ptr,
                    int change) {
  return type.provider->unless_retired([&] {
    const int code = type.listen
                         ? call_provider(type.listen, type.context, resource, handle_ptr, change)
                         : MPIT_SUCCESS;
    if (type.demand && (code == MPIT_SUCCESS || change < 0))
      __atomic_add_fetch(type.demand, change, __ATOMIC_SEQ_CST);
    return code;
  });
}

int open(ToolApi api, EventType &type, MPIT_MPI_Resource resource, const Invokers &invokers,
         int safety, Callback callback, uint64_t &id) {
  const GlobalLock lock;
  if (!is_initialized(api)) return MPIT_ERR_NOTINITIALIZED;
  RegistrationSlot *slot = registration_slots[api].allocate();
  if (!slot)
    return registration_slots[api].get_allocation_error(MPIT_ERR_OUTOFHANDLES, MPIT_ERR_MEMORY);
  try {
    slot->registration = &Registration::allocate(type, resource, safety, callback);
  } catch (const std::bad_alloc &) {
    registration_slots[api].deallocate(*slot);
    return MPIT_ERR_MEMORY;
  }
  id = slot->issue(registration_tag + int{api});
  slot->registration->open(id, resource, invokers);
  return MPIT_SUCCESS;
}

void close(ToolApi api, RegistrationSlot &slot, Callback free_callback,
           ClosedRegistrations &closed) {
  slot.revoke();
  registration_slots[api].deallocate(slot);
  slot.registration->close(free_callback);
  closed.add(*slot.registration);
}

}  // namespace

ClosedRegistrations::~ClosedRegistrations() noexcept(false) {
  while (first_) {
    Registration &registration = *std::exchange(first_, first_->next_closed);
    notify_provider(registration.type(), registration.resource(), nullptr, -1);
    registration.release_reference(get_required_safety());
  }
}

int allocate_registration(ToolApi api, EventType &type, MPIT_MPI_Resource resource,
                          const void *handle_ptr, const Invokers &invokers, int safety,
                          Callback callback, uint64_t &id) {
  if (const int code = notify_provider(type, resource, handle_ptr, 1)) return code;
  const int code = open(api, type, resource, invokers, safety, callback, id);
  if (code) notify_provider(type, resource, nullptr, -1);
  return code;
}

int free_registration(ToolApi api, uint64_t id, Callback free_callback,
                      ClosedRegistrations &closed) {
  const GlobalLock lock;
  RegistrationSlot *slot = registration_slots[api].find(id);
  if (!slot) return MPIT_ERR_INVALIDHANDLE;
  close(api, *slot, free_callback, closed);
  return MPIT_SUCCESS;
}

void free_all_registrations(ToolApi api, ClosedRegistrations &closed) {
  registration_slots[api].for_each_in_use(
      [&](RegistrationSlot &slot) { close(api, slot, {}, closed); });
}

Registration *find_registration(ToolApi api, uint64_t id) {
  const RegistrationSlot *slot = registration_slots[api].find(id);
  return slot ? slot->registration : nullptr;
}

}  // namespace mpit::core

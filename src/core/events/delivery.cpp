#include "core/events/delivery.hpp"

#include "core/base/slots.hpp"
#include "core/events/registration.hpp"

namespace mpit::core {
namespace {

[[gnu::tls_model("initial-exec")]] __thread const Instance *innermost;
[[gnu::tls_model("initial-exec")]] __thread uint64_t last_instance_id;

std::atomic<uint64_t> instance_id_blocks{0};
std::atomic<int64_t> last_serial_timestamp{0};

// Threads take IDs in blocks, so that they do not contend.
uint64_t make_instance_id() {
  constexpr uint64_t block = 1U << 20;
  if (last_instance_id % block == 0) [[unlikely]]
    last_instance_id = instance_id_blocks.fetch_add(block, relaxed);
  return uint64_t{instance_tag} << tag_shift | ++last_instance_id;
}

class Delivery {
 public:
  Delivery(const EventType &type, const EventRecord &record)
      : instance_{type, record, 0, innermost} {
    innermost = &instance_;
  }
  ~Delivery() { innermost = instance_.outer; }
  Delivery(const Delivery &) = delete;
  Delivery &operator=(const Delivery &) = delete;

  void deliver_to(Registration &registration) {
    EventRecord &record = instance_.record;
    registration.report_dropped(record.safety);
    const Callback *callback = registration.find_callback(record.safety);
    if (!callback) return registration.drop(record.source, 1);
    if (record.source == serial_source) {
      // An earlier callback may have raised a later event; this source's timestamps must not
      // decrease.
      record.timestamp = std::max(record.timestamp, last_serial_timestamp.load(relaxed));
      last_serial_timestamp.store(record.timestamp, relaxed);
    }
    instance_.id = make_instance_id();
    invoke_callback(registration.invokers().event, callback->function, instance_.id,
                    registration.id(), record.safety, callback->user_data);
    instance_.id = 0;
  }

 private:
  Instance instance_;
};

// Returns null if the event or safety of `record` is invalid. Clears the resource unless the type
// is bound.
EventType *validate_record(EventRecord &record) {
  EventType *type = find_event_type(record.event);
  if (!type || !is_safety_level(record.safety)) [[unlikely]]
    return nullptr;
  if (!type->bind) record.resource = MPIT_MPI_RESOURCE_NULL;
  // An event raised inside a callback inherits that callback's safety requirement.
  record.safety = std::max(record.safety, get_required_safety());
  return type;
}

template <class Action>
void for_each_listener(EventType &type, const EventRecord &record, Action action) {
  for (Registration *each = type.get_listeners(record.resource).first.load(acquire); each;
       each = each->get_next_listener()) {
    if (each->resource() != record.resource) continue;
    const Registration::Reference reference(*each, record.safety);
    if (reference && each->resource() == record.resource) action(*each);
  }
}

bool is_source(int source) { return source >= 0 && source < get_event_source_count(); }

void deliver_event(EventRecord record) {
  EventType *type = validate_record(record);
  if (!type || (!record.data && type->get_data_size())) [[unlikely]]
    return;
  Delivery delivery(*type, record);
  Registration::report_all_dropped(record.source, record.safety);
  for_each_listener(*type, record, [&](Registration &listener) { delivery.deliver_to(listener); });
}

}  // namespace

[[gnu::flatten]] void raise_event(int event, MPIT_MPI_Resource resource, int safety,
                                  const void *data) {
  const int source = safety < MPIT_REQUIRE_THREAD_SAFE ? serial_source : concurrent_source;
  deliver_event({event, resource, safety, source, static_cast<int64_t>(mpit_ticks()), data});
}

[[gnu::flatten]] void raise_event_from(int source, int64_t timestamp, int event,
                                       MPIT_MPI_Resource resource, int safety, const void *data) {
  if (is_source(source)) deliver_event({event, resource, safety, source, timestamp, data});
}

void drop_events(EventRecord record, int64_t count) {
  EventType *type = validate_record(record);
  if (!type || !is_source(record.source) || count <= 0) return;
  const Delivery context(*type, record);
  for_each_listener(*type, record, [&](Registration &listener) {
    listener.drop(record.source, count);
    listener.report_dropped(record.safety);
  });
}

const Instance *find_instance(uint64_t id) {
  const Instance *instance = id ? innermost : nullptr;
  while (instance && instance->id != id) instance = instance->outer;
  return instance;
}

int get_required_safety() { return innermost ? innermost->record.safety : MPIT_REQUIRE_NONE; }

}  // namespace mpit::core

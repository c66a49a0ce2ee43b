#include "adapter/importer/events.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <set>
#include <tuple>

#include "adapter/importer/quirks.hpp"

namespace mpit::adapter::importer {
namespace {

constexpr int max_fields = 64;

struct Source {
  const ToolFunctions &functions;
  int index;
};

int read_source_clock(void *context, int64_t *timestamp) {
  const auto &source = *static_cast<const Source *>(context);
  MPI_Count now = 0;
  const int code = source.functions.source_get_timestamp(source.index, &now);
  *timestamp = now;
  return translate_result(code);
}

struct Field {
  const ValueType *type;
  size_t offset;
};

struct Subscription;

struct Event {
  const ToolFunctions &functions;
  const SourceIndices &sources;
  int library_index;
  int bind;
  std::atomic<int> index = -1;
  std::vector<Field> fields{};
  std::mutex mutex{};
  std::map<MPIT_MPI_Resource, Subscription *> subscriptions{};
};

// One registration with the library serves all listeners to an object. The library's free callback
// deletes it.
struct Subscription {
  Event &event;
  MPIT_MPI_Resource resource;
  MPI_T_event_registration registration{};
  int listeners = 0;
};

int translate_source(const Event &event, int source) {
  return static_cast<size_t>(source) < event.sources.size() ? event.sources[source].load() : -1;
}

void relay(MPI_T_event_instance instance, MPI_T_event_registration, MPI_T_cb_safety safety,
           void *user_data) {
  const auto &subscription = *static_cast<const Subscription *>(user_data);
  const Event &event = subscription.event;
  alignas(uint64_t) char data[max_fields * sizeof(uint64_t)] = {};
  for (int element = 0; const Field &field : event.fields) {
    event.functions.event_read(instance, element++, data + field.offset);
    if (field.type->widen) field.type->widen(data + field.offset, 1);
  }
  int source = -1;
  MPI_Count timestamp = 0;
  event.functions.event_get_source(instance, &source);
  event.functions.event_get_timestamp(instance, &timestamp);
  const int level = MPIT_T_FIND(mpit_t_safeties, safety);
  if (const int known = translate_source(event, source); known >= 0)
    mpit_raise_from(known, timestamp, event.index, subscription.resource, level, data);
  else
    mpit_raise(event.index, subscription.resource, level, data);
}

void relay_dropped(MPI_Count count, MPI_T_event_registration, int source, MPI_T_cb_safety safety,
                   void *user_data) {
  if (const auto *subscription = static_cast<const Subscription *>(user_data))
    mpit_report_dropped(std::max(translate_source(subscription->event, source), 0), count,
                        subscription->event.index, subscription->resource,
                        MPIT_T_FIND(mpit_t_safeties, safety));
}

void delete_subscription(MPI_T_event_registration, MPI_T_cb_safety, void *user_data) {
  delete static_cast<Subscription *>(user_data);
}

int subscribe(Event &event, MPIT_MPI_Resource resource, const void *handle_ptr) try {
  if (!has_object(event.bind, handle_ptr)) return MPIT_ERR_INVALIDRESOURCE;
  Subscription *&subscription = event.subscriptions[resource];
  if (!subscription) {
    auto created = std::make_unique<Subscription>(Subscription{event, resource});
    if (const int code =
            event.functions.event_handle_alloc(event.library_index, const_cast<void *>(handle_ptr),
                                               MPI_INFO_NULL, &created->registration))
      return translate_error(code);
    event.functions.event_register_callback(created->registration,
                                            MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE, MPI_INFO_NULL,
                                            created.get(), relay);
    event.functions.event_set_dropped_handler(created->registration, relay_dropped);
    subscription = created.release();
  }
  subscription->listeners++;
  return MPIT_SUCCESS;
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

int listen(void *context, MPIT_MPI_Resource resource, const void *handle_ptr, int change) {
  auto &event = *static_cast<Event *>(context);
  std::unique_lock lock(event.mutex);
  if (change > 0) return subscribe(event, resource, handle_ptr);
  Subscription *subscription = event.subscriptions.find(resource)->second;
  if (--subscription->listeners > 0) return MPIT_SUCCESS;
  event.subscriptions.erase(resource);
  lock.unlock();
  return translate_result(event.functions.event_handle_free(subscription->registration,
                                                            subscription, delete_subscription));
}

// The library's names for the elements, as distinct C identifiers.
std::vector<std::string> make_field_names(Items items, int count) {
  std::set<std::string> taken;
  items.names.resize(count);
  for (int position = 0; std::string &name : items.names) {
    std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c); }, '_');
    if (name.empty()) name = "element" + std::to_string(position);
    while (!taken.insert(name).second) name += '_';
    position++;
  }
  return std::move(items.names);
}

}  // namespace

int import_source(const ToolFunctions &functions, mpit_provider provider, int index,
                  SourceIndices &sources) {
  Name name;
  Description description;
  MPI_T_source_order order{};
  MPI_Count ticks_per_second = 0, max_ticks = 0, now = 0;
  if (static_cast<size_t>(index) >= sources.size() ||
      functions.source_get_info(index, name.data, &name.length, description.data,
                                &description.length, &order, &ticks_per_second, &max_ticks,
                                nullptr) != MPI_SUCCESS)
    return -1;
  auto source = std::make_unique<Source>(Source{functions, index});
  const bool has_clock = functions.source_get_timestamp(index, &now) == MPI_SUCCESS;
  const mpit_event_source declaration{sizeof declaration,
                                      name.data,
                                      description.data,
                                      order == MPI_T_SOURCE_ORDERED,
                                      ticks_per_second,
                                      max_ticks,
                                      has_clock ? read_source_clock : nullptr,
                                      source.get()};
  sources[index] = mpit_publish_event_source(provider, &declaration);
  if (sources[index] >= 0) std::ignore = source.release();
  return sources[index];
}

int import_event(const ToolFunctions &functions, mpit_provider provider, int index,
                 const SourceIndices &sources) {
  Name name;
  Description description;
  int verbosity = 0, bind = 0, count = max_fields;
  MPI_Datatype datatypes[max_fields];
  MPI_Aint displacements[max_fields];
  MPI_T_enum elements = MPI_T_ENUM_NULL;
  if (functions.event_get_info(index, name.data, &name.length, &verbosity, datatypes, displacements,
                               &count, &elements, nullptr, description.data, &description.length,
                               &bind) != MPI_SUCCESS ||
      count > max_fields)
    return -1;

  std::unique_ptr<Event> event(
      new Event{functions, sources, index, MPIT_T_FIND(mpit_t_bindings, bind)});
  std::string fields;
  size_t end = 0;
  for (int i = 0;
       const std::string &field : make_field_names(read_items(functions, elements), count)) {
    const ValueType *type = find_value_type(datatypes[i] == MPI_CHAR ? MPI_BYTE : datatypes[i]);
    if (!type) return -1;
    event->fields.push_back({type, (end + type->size - 1) / type->size * type->size});
    end = event->fields.back().offset + type->size;
    fields.append(i++ ? ", " : "").append(type->spelling).append(" ").append(field);
  }
  const mpit_event_type declaration{sizeof declaration,
                                    name.data,
                                    description.data,
                                    fields.c_str(),
                                    std::max(MPIT_T_FIND(mpit_t_verbosities, verbosity), 0),
                                    event->bind,
                                    nullptr,
                                    listen,
                                    event.get()};
  event->index = mpit_publish_event(provider, &declaration);
  return event->index < 0 ? -1 : event.release()->index.load();
}

}  // namespace mpit::adapter::importer

#include "core/events/registration.hpp"

#include <limits>

namespace mpit::core {
namespace {

std::atomic<Registration *> last_allocated{nullptr};

}  // namespace

Registration &Registration::allocate(EventType &type, MPIT_MPI_Resource resource, int safety,
                                     Callback callback) {
  std::forward_list<Callback> retained;
  if (callback.function) retained.push_front(callback);
  Registration &registration = allocate_closed(type, resource);
  for (auto &each : registration.callbacks_) each.store(nullptr, relaxed);
  registration.retained_ = std::move(retained);
  if (callback.function)
    registration.callbacks_[safety].store(&registration.retained_.front(), relaxed);
  return registration;
}

Registration &Registration::allocate_closed(EventType &type, MPIT_MPI_Resource resource) {
  ListenerList &list = type.get_listeners(resource);
  // Only the holder of the lock pops, so there is no ABA problem.
  Registration *closed = list.free_list.load();
  while (closed && !list.free_list.compare_exchange_weak(closed, closed->next_free_)) {
  }
  if (closed) return *closed;

  auto *created = new Registration(type, list);
  (list.last ? list.last->next_listener_ : list.first).store(created, release);
  list.last = created;
  created->previous_allocated_ = last_allocated.load(relaxed);
  last_allocated.store(created, release);
  return *created;
}

void Registration::open(uint64_t id, MPIT_MPI_Resource resource, const Invokers &invokers) {
  id_ = id;
  invokers_ = invokers;
  resource_.store(resource, relaxed);
  set_dropped_handler(nullptr);
  ref_count_.store(open_bit | 1);
}

void Registration::set_callback(int safety, Callback callback) {
  const Callback *retained = nullptr;
  for (const Callback &old : retained_)
    if (old.function == callback.function && old.user_data == callback.user_data) retained = &old;
  if (!retained && callback.function) retained = &retained_.emplace_front(callback);
  callbacks_[safety].store(retained);
  if (ref_count_.load() != (open_bit | 1)) return;
  retained_.remove_if([&](const Callback &old) {
    return std::ranges::none_of(callbacks_, [&](const auto &each) { return each.load() == &old; });
  });
}

void Registration::set_dropped_handler(ToolFunction handler) {
  dropped_handler_.store(handler);
  if (!handler)
    for (auto &count : dropped_) count.store(0, relaxed);
}

void Registration::close(Callback free_callback) {
  free_callback_ = free_callback;
  ref_count_.fetch_and(~open_bit);
}

void Registration::drop(int source, int64_t count) {
  if (!dropped_handler_.load()) return;
  constexpr auto max_count = std::numeric_limits<int64_t>::max();
  auto sum = dropped_[source].load(relaxed);
  while (!dropped_[source].compare_exchange_weak(
      sum, sum > max_count - count ? max_count : sum + count)) {
  }
  has_dropped_.store(true);
  for (int level = 0; level < safety_levels && find_callback(level); level++)
    reportable_[source].fetch_or(1U << level);
}

void Registration::call_dropped_handler(int safety) {
  const Callback *callback = find_callback(safety);
  const ToolFunction handler = dropped_handler_.load();
  if (!callback || !handler || !has_dropped_.exchange(false)) return;
  for (int source = 0; source < max_event_sources; source++)
    if (dropped_[source].load(relaxed))
      if (const int64_t count = dropped_[source].exchange(0))
        invoke_callback(invokers_.dropped, handler, count, id_, source, safety,
                        callback->user_data);
}

void Registration::call_all_dropped_handlers(int source, int safety) {
  const unsigned bit = 1U << safety;
  if (!(reportable_[source].fetch_and(~bit) & bit)) return;
  for (Registration *each = last_allocated.load(acquire); each; each = each->previous_allocated_)
    if (const Reference reference{*each, safety}) each->report_dropped(safety);
}

void Registration::recycle(int safety) {
  report_dropped(safety);
  if (free_callback_.function)
    invoke_callback(invokers_.freed, free_callback_.function, id_, safety,
                    free_callback_.user_data);
  next_free_ = list_.free_list.load();
  while (!list_.free_list.compare_exchange_weak(next_free_, this)) {
  }
}

}  // namespace mpit::core

#include "core/resources/watches.hpp"

#include <map>

#include "core/base/errors.hpp"
#include "core/base/global_lock.hpp"
#include "core/base/slots.hpp"
#include "core/base/tool_api.hpp"

namespace mpit::core {

namespace {

// A watch's topic is a resource type, or one of these.
constexpr int finalize_topic = MPIT_MPI_RESOURCE_TYPE_COUNT;
constexpr int perfvar_topic = finalize_topic + 1;

struct Watch {
  void (*callback)();
  void *user_data;
};

constexpr int topic_shift = 48;

/// IDs sort by topic, and then by age.
uint64_t make_watch_id(int topic, uint64_t serial) {
  return uint64_t{watch_tag} << tag_shift | static_cast<uint64_t>(topic) << topic_shift | serial;
}

constinit std::map<uint64_t, Watch> *watches = nullptr;
constinit std::atomic<uint64_t> last_serial{0};
constinit std::array<std::atomic<int>, perfvar_topic + 1> counts{};
constinit int *mirror = nullptr;

void set_count(int topic, int count) {
  counts[topic].store(count, release);
  if (mirror && topic < MPIT_MPI_RESOURCE_TYPE_COUNT)
    __atomic_store_n(&mirror[topic], count, __ATOMIC_RELAXED);
}

template <class Callback>
int add_watch(int topic, Callback *callback, void *user_data, uint64_t &watch) {
  return translate_exceptions([&]() -> int {
    const GlobalLock lock;
    if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
    if (!watches) watches = new std::map<uint64_t, Watch>;
    watch = make_watch_id(topic, ++last_serial);
    watches->emplace(watch, Watch{reinterpret_cast<void (*)()>(callback), user_data});
    set_count(topic, counts[topic] + 1);
    return MPIT_SUCCESS;
  });
}

template <class Callback, class... Arguments>
void notify_watches(int topic, bool newest_first, Arguments... arguments) {
  if (counts[topic].load(acquire) == 0) return;
  // The watches still to be called lie strictly between these.
  uint64_t after = make_watch_id(topic, 0);
  uint64_t before = make_watch_id(topic, last_serial + 1);
  for (bool more = true; more;) {
    Watch watch{};
    {
      const GlobalLock lock;
      auto oldest = watches->upper_bound(after);
      if (oldest == watches->end() || oldest->first >= before) return;
      const auto newest = std::prev(watches->lower_bound(before));
      more = oldest != newest;
      const auto next = newest_first ? newest : oldest;
      (newest_first ? before : after) = next->first;
      watch = next->second;
    }
    invoke_callback(reinterpret_cast<Callback *>(watch.callback), arguments..., watch.user_data);
  }
}

}  // namespace

int watch_resources(int type, MPIT_Resource_callback *callback, void *user_data, uint64_t &watch) {
  return add_watch(type, callback, user_data, watch);
}

int watch_finalize(MPIT_Finalize_callback *callback, void *user_data, uint64_t &watch) {
  return add_watch(finalize_topic, callback, user_data, watch);
}

int watch_perfvars(MPIT_Perfvar_callback *callback, void *user_data, uint64_t &watch) {
  return add_watch(perfvar_topic, callback, user_data, watch);
}

int free_watch(uint64_t watch) {
  const GlobalLock lock;
  if (!watches || !watches->erase(watch)) return MPIT_ERR_INVALIDHANDLE;
  const auto topic = static_cast<uint8_t>(watch >> topic_shift);
  set_count(topic, counts[topic] - 1);
  return MPIT_SUCCESS;
}

void notify_resource_watches(int type, MPIT_MPI_Resource resource, int state) {
  notify_watches<MPIT_Resource_callback>(type, state != MPIT_RESOURCE_LIVE, resource, state);
}

void notify_finalize_watches() { notify_watches<MPIT_Finalize_callback>(finalize_topic, true); }

void notify_perfvar_watches(int index) {
  notify_watches<MPIT_Perfvar_callback>(perfvar_topic, false, index);
}

void free_all_watches() {
  if (watches) watches->clear();
  for (int topic = 0; topic <= perfvar_topic; ++topic) set_count(topic, 0);
}

void mirror_watch_counts(int *counts_by_type) {
  mirror = counts_by_type;
  for (int topic = 0; topic <= perfvar_topic; ++topic) set_count(topic, counts[topic]);
}

}  // namespace mpit::core

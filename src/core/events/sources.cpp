#include "core/events/sources.hpp"

#include <limits>
#include <tuple>

#include "support/clock.hpp"

namespace mpit::core {
namespace {

struct PublishedSource : Entry {
  bool has_same_metadata(const Entry &other) const override {
    const auto get_metadata = [](const PublishedSource &it) {
      return std::tie(it.description, it.declared.ordered, it.declared.ticks_per_second,
                      it.declared.max_ticks);
    };
    return get_metadata(*this) == get_metadata(static_cast<const PublishedSource &>(other));
  }

  mpit_event_source declared{};
};

constexpr EventSource builtin_sources[builtin_source_count] = {
    {"mpit.serial", "Events that are raised one at a time; timestamps are processor ticks", true},
    {"mpit.concurrent",
     "Events that threads may raise concurrently; timestamps are processor ticks", false},
};

constinit Catalog published;

const PublishedSource &get_published_source(int index) {
  return *static_cast<const PublishedSource *>(published.at(index - builtin_source_count));
}

}  // namespace

int get_event_source_count() { return builtin_source_count + published.size(); }

EventSource describe_event_source(int index) {
  if (index < builtin_source_count) {
    EventSource source = builtin_sources[index];
    source.ticks_per_second = static_cast<int64_t>(1 / support::seconds_per_tick());
    source.max_ticks = std::numeric_limits<int64_t>::max();
    return source;
  }
  const PublishedSource &source = get_published_source(index);
  return {source.name, source.description, source.declared.ordered != 0,
          source.declared.ticks_per_second, source.declared.max_ticks};
}

int read_event_clock(int index, int64_t &timestamp) {
  if (index < builtin_source_count) {
    timestamp = static_cast<int64_t>(mpit_ticks());
    return MPIT_SUCCESS;
  }
  const PublishedSource &source = get_published_source(index);
  if (!source.declared.now) return MPIT_ERR_INVALIDVAR;
  return source.provider->unless_retired(
      [&] { return call_provider(source.declared.now, source.declared.context, &timestamp); });
}

int publish_event_source(Provider &provider, const mpit_event_source &declared) {
  auto source = std::make_unique<PublishedSource>();
  set_identity(*source, provider, declared.name, declared.description);
  require(declared.ticks_per_second > 0 && declared.max_ticks >= 0,
          "ticks_per_second must be positive, and max_ticks must not be negative");
  source->declared = declared;
  if (!declared.max_ticks) source->declared.max_ticks = std::numeric_limits<int64_t>::max();

  const GlobalLock lock;
  const Entry *old = published.find(source->name);
  if (source->can_replace(old)) return builtin_source_count + published.replace(std::move(source));
  require(!old, "the name is already published", MPIT_ERR_INVALIDNAME);
  require(get_event_source_count() < max_event_sources, "the limit of 32 event sources is reached");
  published.reserve(1);
  published.add(std::move(source));
  return get_event_source_count() - 1;
}

}  // namespace mpit::core

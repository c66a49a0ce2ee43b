// Event sources, each with a clock and an ordering guarantee.
#pragma once

#include <mpit/events.h>

#include "core/registry/registry.hpp"

namespace mpit::core {

inline constexpr int max_event_sources = 32;

/// The built-in sources: for events that are raised one at a time, and for concurrent ones.
enum { serial_source, concurrent_source, builtin_source_count };

struct EventSource {
  std::string_view name;
  std::string_view description;
  bool ordered = false;
  int64_t ticks_per_second = 0;
  int64_t max_ticks = 0;
};

/// Async-signal-safe.
int get_event_source_count();

/// `index` is below get_event_source_count(). The strings are valid until the process exits.
EventSource describe_event_source(int index);

/// Reads the clock of a valid source, or returns MPIT_ERR_INVALIDVAR if it has none.
int read_event_clock(int index, int64_t &timestamp);

/// Returns its index, or throws a DeclarationError.
int publish_event_source(Provider &provider, const mpit_event_source &declared);

}  // namespace mpit::core

// Converts mpit_ticks() to seconds. Only libmpit compiles it, so that a process has one
// calibration.
#pragma once

#include <cstdint>

namespace mpit::support {

/// The length of one of mpit_ticks(), the same at every call. Async-signal-safe.
double seconds_per_tick();

/// Zero needs no calibration, so reading an idle timer never waits for one.
inline double to_seconds(uint64_t ticks) {
  return ticks ? static_cast<double>(ticks) * seconds_per_tick() : 0;
}

}  // namespace mpit::support

// Watermarks. A level stores the nearest watermarks of the started handles as thresholds, and
// updates the handles only when it crosses one. Everything except link and unlink is lock-free.
#pragma once

#include <mpit/provider.h>

#include "core/base/sync.hpp"

namespace mpit::core {

/// One handle's watermark.
class WatermarkState {
 public:
  static constexpr uint64_t started = uint64_t{1} << 63;
  static constexpr uint64_t initial = uint64_t{1} << 62;  ///< never started, written or reset
  static constexpr uint64_t value_bits = initial - 1;

  explicit WatermarkState(bool high) : high_(high) {}

  void link(mpit_level &level);

  /// After this returns, no provider accesses the watermark.
  void unlink(mpit_level &level);

  /// The maximum for a high watermark, or the minimum for a low one.
  uint64_t get_extreme(uint64_t a, uint64_t b) const { return (a > b) == high_ ? a : b; }

  /// Updates the level's threshold after this watermark was started or reset.
  void publish(mpit_level &level);

  std::atomic<uint64_t> word{0};  ///< the flags and the value

 private:
  friend void update_marks(mpit_level &level, uint64_t value);

  static void update_threshold(mpit_level &level, bool high, const uint64_t *reached);
  uint64_t extend_to(uint64_t value);

  const bool high_;
  std::atomic<WatermarkState *> next_{nullptr};
  WatermarkState *previous_ = nullptr;
};

/// Extends the watermarks that `value` exceeds.
void update_marks(mpit_level &level, uint64_t value);

}  // namespace mpit::core

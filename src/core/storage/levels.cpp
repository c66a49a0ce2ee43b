#include "core/storage/levels.hpp"

#include <array>

#include "core/base/global_lock.hpp"
#include "core/base/readers.hpp"

namespace mpit::core {

namespace {

/// The threads that iterate over a level's watermarks. Levels are hashed over a few counts.
ReaderCount &get_mark_readers(const mpit_level &level) {
  static constinit std::array<ReaderCount, 61> all;
  return all[reinterpret_cast<uintptr_t>(&level) / sizeof(uint64_t) % all.size()];
}

}  // namespace

void WatermarkState::link(mpit_level &level) {
  const GlobalLock lock;
  auto *first = static_cast<WatermarkState *>(level.marks);
  next_.store(first, relaxed);
  if (first) first->previous_ = this;
  __atomic_store_n(&level.marks, this, __ATOMIC_SEQ_CST);
}

void WatermarkState::unlink(mpit_level &level) {
  {
    const GlobalLock lock;
    WatermarkState *next = next_.load(relaxed);
    if (next) next->previous_ = previous_;
    if (previous_)
      previous_->next_.store(next);
    else
      __atomic_store_n(&level.marks, next, __ATOMIC_SEQ_CST);
  }
  get_mark_readers(level).wait();
}

/// Extends a started watermark to `value`. Returns its word.
uint64_t WatermarkState::extend_to(uint64_t value) {
  auto seen = word.load();
  while ((seen & started) && get_extreme(seen & value_bits, value) != (seen & value_bits))
    if (word.compare_exchange_weak(seen, started | value)) return started | value;
  return seen;
}

/// Recomputes the level's high or low threshold, after extending its watermarks to `reached`, if
/// not null. Meanwhile the threshold holds a token that every value exceeds; only the last thread
/// to store a token, which has seen the latest watermarks, replaces it.
void WatermarkState::update_threshold(mpit_level &level, bool high, const uint64_t *reached) {
  const ReadGuard guard(get_mark_readers(level));
  auto *threshold = high ? reinterpret_cast<uint64_t *>(&level.high) : &level.low;
  uint64_t token = uint64_t{1} << 63 | reinterpret_cast<uintptr_t>(&guard);
  __atomic_store_n(threshold, token, __ATOMIC_SEQ_CST);

  uint64_t nearest = high ? INT64_MAX : 0;
  for (auto *mark = static_cast<WatermarkState *>(__atomic_load_n(&level.marks, __ATOMIC_SEQ_CST));
       mark; mark = mark->next_.load()) {
    if (mark->high_ != high) continue;
    const uint64_t word = reached ? mark->extend_to(*reached) : mark->word.load();
    if ((word & started) && mark->get_extreme(word & value_bits, nearest) == nearest)
      nearest = word & value_bits;
  }
  __atomic_compare_exchange_n(threshold, &token, nearest, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
}

void WatermarkState::publish(mpit_level &level) {
  update_threshold(level, high_, nullptr);
  // The level may have changed before the threshold included this watermark.
  const uint64_t value = __atomic_load_n(&level.value, __ATOMIC_SEQ_CST);
  if (value <= value_bits) extend_to(value);
}

void update_marks(mpit_level &level, uint64_t value) {
  if (value > WatermarkState::value_bits) return;  // briefly negative
  if (static_cast<int64_t>(value) > __atomic_load_n(&level.high, __ATOMIC_SEQ_CST))
    WatermarkState::update_threshold(level, true, &value);
  if (value < __atomic_load_n(&level.low, __ATOMIC_SEQ_CST))
    WatermarkState::update_threshold(level, false, &value);
}

}  // namespace mpit::core

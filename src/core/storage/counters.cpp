#include "core/storage/counters.hpp"

#include <mpit/provider.h>
#include <pthread.h>

#include "core/base/errors.hpp"
#include "core/base/global_lock.hpp"
#include "core/base/memory.hpp"

__thread uint64_t *mpit_thread_cells = nullptr;

namespace mpit::core {

namespace {

constexpr uint32_t cells_per_shard = 1 << 18;

/// Mapped lazily, so it costs only the pages that are touched.
struct Shard {
  Shard *next;
  std::atomic<bool> in_use;
  uint64_t cells[cells_per_shard];
};

constinit std::atomic<Shard *> shards{nullptr};
constinit Shard *fallback_shard = nullptr;  // for threads that cannot allocate their own
constinit uint32_t cells_used = 1;          // cell 0 receives the additions to inert counters
constinit pthread_key_t shard_key{};

Shard *add_shard() {
  auto *shard = static_cast<Shard *>(support::map_pages(sizeof(Shard)));
  if (!shard) return nullptr;
  shard->in_use.store(true, relaxed);
  shard->next = shards.load(relaxed);
  while (!shards.compare_exchange_weak(shard->next, shard)) {
  }
  return shard;
}

Shard *acquire_shard() {
  for (Shard *shard = shards.load(acquire); shard; shard = shard->next)
    if (!shard->in_use.load(relaxed) && !shard->in_use.exchange(true, acquire)) return shard;
  return add_shard();
}

void release_shard(void *shard) {
  mpit_thread_cells = nullptr;
  static_cast<Shard *>(shard)->in_use.store(false, release);
}

}  // namespace

CellReservation::CellReservation(int count) : count_(count) {
  const GlobalLock lock;
  require(count_ <= cells_per_shard - cells_used,
          "the limit of 262,143 counter elements is reached", MPIT_ERR_MEMORY);
  if (!fallback_shard) {
    require(pthread_key_create(&shard_key, release_shard) == 0, "pthread_key_create failed",
            MPIT_ERR_MEMORY);
    fallback_shard = add_shard();
    if (!fallback_shard) pthread_key_delete(shard_key);
    require(fallback_shard, "out of memory", MPIT_ERR_MEMORY);
  }
  first_ = cells_used;
  cells_used += count_;
}

CellReservation::~CellReservation() {
  const GlobalLock lock;
  if (first_ + count_ == cells_used) cells_used = first_;
}

void add_without_cells(uint32_t cell, uint64_t amount) {
  if (cell == 0 || cell >= cells_per_shard || !shards.load(acquire)) return;
  Shard *shard = mpit_thread_cells ? nullptr : acquire_shard();
  if (shard) {
    // If this fails, the shard is only never reused.
    pthread_setspecific(shard_key, shard);
    mpit_thread_cells = shard->cells;
  }
  __atomic_fetch_add(&(shard ? shard : fallback_shard)->cells[cell], amount, __ATOMIC_RELAXED);
}

uint64_t sum_cells(uint32_t cell) {
  uint64_t sum = 0;
  for (const Shard *shard = shards.load(acquire); shard; shard = shard->next)
    sum += __atomic_load_n(&shard->cells[cell], __ATOMIC_ACQUIRE);
  return sum;
}

}  // namespace mpit::core

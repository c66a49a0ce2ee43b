// The counters that mpit stores for providers. Each thread adds to its own cells. A new thread
// reuses an exited thread's cells with their values, so sums never decrease and reads need no lock.
#pragma once

#include <cstdint>

namespace mpit::core {

/// A range of cells that is released unless keep() is called. Throws if too few cells are free.
class CellReservation {
 public:
  explicit CellReservation(int count);
  ~CellReservation();
  CellReservation(const CellReservation &) = delete;
  CellReservation &operator=(const CellReservation &) = delete;

  uint32_t first() const { return first_; }
  void keep() { count_ = 0; }

 private:
  uint32_t first_ = 0;
  uint32_t count_;
};

/// Allocates this thread's cells, and adds to one. If the allocation fails, the amount still
/// counts.
void add_without_cells(uint32_t cell, uint64_t amount);

/// Async-signal-safe.
uint64_t sum_cells(uint32_t cell);

}  // namespace mpit::core

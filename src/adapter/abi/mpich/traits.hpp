// What the fast path must know of the MPICH ABI at compile time.
#pragma once

#include <cstdint>

#include "adapter/library/mpi_types.h"

namespace mpit::adapter::abi {

// A status is read in place: MPI_Get_elements_x would cost more than the rest of the bookkeeping.
inline uint64_t get_bytes(const MPI_Status &status) {
  const auto low = static_cast<unsigned>(status.count_lo);
  const auto high = static_cast<unsigned>(status.count_hi_and_cancelled);
  return __builtin_expect_with_probability(high, 0, 1.0) ? uint64_t{high >> 1} << 32 | low : low;
}
inline bool is_cancelled(const MPI_Status &status) { return status.count_hi_and_cancelled & 1; }

constexpr bool start_may_change_handle = false;

/// See the Open MPI ABI.
constexpr bool can_peek_error = false;
inline bool is_error_index_known() { return false; }
inline int peek_error(MPI_Request /*request*/) { return MPI_SUCCESS; }
inline void prepare_after_init() {}

}  // namespace mpit::adapter::abi

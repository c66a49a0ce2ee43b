// What the fast path must know of the Open MPI ABI at compile time.
#pragma once

#include <cstdint>

#include "adapter/library/mpi_types.h"

namespace mpit::adapter::abi {

// A status is read in place: MPI_Get_elements_x would cost more than the rest of the bookkeeping.
inline uint64_t get_bytes(const MPI_Status &status) { return status._ucount; }
inline bool is_cancelled(const MPI_Status &status) { return status._cancelled; }

constexpr bool start_may_change_handle = true;  // while the old one finishes a buffered send

/// The index of a request's error code among its ints; 0 if that is unknown.
[[gnu::visibility("hidden")]] inline constinit size_t request_error_index = 0;

constexpr bool can_peek_error = true;
inline bool is_error_index_known() { return request_error_index != 0; }

/// The error code in a live request. No function gives it without making progress or invoking the
/// error handler. It may be stale unless the request is complete.
inline int peek_error(MPI_Request request) {
  return __atomic_load_n(reinterpret_cast<const int *>(request) + request_error_index,
                         __ATOMIC_RELAXED);
}

/// Finds the status within the null request, whose source and tag are the wildcards.
inline void prepare_after_init() {
  constexpr size_t searched_count = 48;
  const auto *words = reinterpret_cast<const int *>(MPI_REQUEST_NULL);
  for (size_t index = 0; index < searched_count && !request_error_index; index += 2) {
    if (words[index] == MPI_ANY_SOURCE && words[index + 1] == MPI_ANY_TAG)
      request_error_index = index + 2;
  }
}

}  // namespace mpit::adapter::abi

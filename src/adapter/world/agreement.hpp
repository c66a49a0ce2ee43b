// Finds out whether all ranks of MPI_COMM_WORLD want the same, without risking a hang.
//
// A collective would wait forever for a rank that does not take part, and a message could match one
// of its receives. So the ranks vote through the launcher's name service, with a timeout.
#pragma once

#include <cstdint>
#include <expected>

namespace mpit::adapter {

struct Vote {
  int proposal;       ///< must be equal on all ranks
  uint64_t checksum;  ///< must sum to 0 over all ranks
};

/// Succeeds on all ranks or on none; the error completes "because ...". It takes seconds if a rank
/// does not call it. Call it from one thread at a time, without the measurement lock, where calls
/// are not counted. `has_self_handler` is whether the application has set an error handler on
/// MPI_COMM_SELF. Throws std::bad_alloc.
std::expected<void, const char *> reach_agreement(Vote vote, int rank, int size,
                                                  bool has_self_handler);

}  // namespace mpit::adapter

// Decodes an MPI_Status for the hooks.
#pragma once

#include "adapter/library/mpi_types.h"
#include "traits.hpp"

namespace mpit::adapter {

/// A StatusView. A null pointer stands for an operation that failed.
struct Status {
  const MPI_Status *status;

  explicit operator bool() const { return status != nullptr; }
  int get_source() const { return status->MPI_SOURCE; }
  int get_tag() const { return status->MPI_TAG; }
  uint64_t get_bytes() const { return abi::get_bytes(*status); }
  bool is_cancelled() const { return abi::is_cancelled(*status); }
};

}  // namespace mpit::adapter

// What the fast path must know of the standard ABI at compile time.
#pragma once

#include <cstdint>

#include "adapter/library/functions.hpp"

namespace mpit::adapter::abi {

// The ABI leaves the layout of a status's count to the library.
inline uint64_t get_bytes(const MPI_Status &status) {
  MPI_Count bytes = 0;
  pmpi.Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes > 0 ? bytes : 0;
}
inline bool is_cancelled(const MPI_Status &status) {
  int flag = 0;
  pmpi.Test_cancelled(&status, &flag);
  return flag;
}

constexpr bool start_may_change_handle = true;

/// See the Open MPI ABI.
constexpr bool can_peek_error = false;
inline bool is_error_index_known() { return false; }
inline int peek_error(MPI_Request /*request*/) { return MPI_SUCCESS; }
inline void prepare_after_init() {}

}  // namespace mpit::adapter::abi

// An MPI_T with what no packaged library has: events, two performance variables of one name, and a
// variable that appears late.
#pragma once

#include <mpit/mpi.h>

namespace fake {

struct State {
  bool flag = true;                ///< "fake_flag", a C bool
  int per_comm = 5;                ///< "fake_per_comm", a bound control variable
  unsigned long long queue = 0;    ///< "fake_queue": a bound level of 2, and a counter
  bool has_late_variable = false;  ///< "fake_late"
  int open_handles = 0;
  int registrations = 0;
};

extern State state;

/// Finds its PMPI_T_* functions.
void *find_function(const char *name);

/// Emits "fake_arrival", whose elements are a short and a count, from "fake_wire".
void emit(short sequence, MPI_Count bytes, MPI_Count timestamp);
void drop(MPI_Count count);

}  // namespace fake

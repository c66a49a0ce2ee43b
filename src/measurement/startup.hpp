#pragma once

#include "measurement/objects/resources.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {

/// Initialises all measurement state, and publishes its variables and events, with the metrics of
/// the MPI library's `functions`. Call it once, before any hook. Throws std::bad_alloc.
void start_measurement(const FunctionSet &functions, HandleSizes handle_sizes);

/// Publishes what depends on the size of MPI_COMM_WORLD. Call it once, with the measurement lock,
/// which it releases meanwhile. Throws std::bad_alloc.
void set_world(int rank, int size);

}  // namespace mpit::measurement

// mpit.sync_collectives and mpit.exchange_placement: the only communication of mpit's own. Each
// takes effect only after all ranks have agreed to it.
#pragma once

#include "adapter/library/handles.hpp"

namespace mpit::adapter {

/// Publishes the two switches.
void publish_synchronization_switches();

/// Applies the switches that were set before MPI_Init, or turns them off with a note. Call it at
/// the end of MPI_Init or MPI_Session_init, with the measurement lock, which it releases meanwhile.
void apply_synchronization_switches();

/// Whether all members of `comm` will run a barrier before the blocking collective that is about to
/// be counted. Needs the measurement lock, which it may release.
bool needs_barrier(const Communicator &comm);

/// Runs and times that barrier, for a collective at `site`. Needs the lock, and releases it
/// meanwhile.
void run_barrier(CallSite *site, Communicator &comm);

}  // namespace mpit::adapter

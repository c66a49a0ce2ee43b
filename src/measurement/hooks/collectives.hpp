// The hooks of a collective, whichever call starts or completes it.
#pragma once

#include "measurement/hooks/calls.hpp"
#include "measurement/objects/request.hpp"
#include "measurement/profile/waits.hpp"

namespace mpit::measurement {

constexpr int no_root = -1;

/// Which collective an event is about.
struct CollectiveId {
  Function function;
  int root;
  uint64_t sequence;
};

[[gnu::noinline]] inline void emit_collective_event(const Event &event, Communicator &comm,
                                                    CollectiveId id, uint64_t bytes) noexcept {
  if (!event.listeners) return;
  const CollectiveEventData data{get_id(comm), static_cast<int>(id.function), id.root, id.sequence,
                                 bytes};
  event.emit(&data);
}

/// A collective of `function` is about to start. `comm` is null if it is unknown.
inline CollectiveId on_collective_begin(const Call &call, Function function, Communicator *comm,
                                        int root) {
  totals.collectives.calls.add();
  if (!comm) return {function, root, 0};
  comm->collective_calls.add();
  const CollectiveId id{function, root, comm->collective_calls.value};
  if (call.has_subscribers()) emit_collective_event(events.collective_begin, *comm, id, 0);
  return id;
}

/// The MPI library has accepted a collective of `bytes`, which are charged to `origin`.
inline void on_collective(CallOrigin origin, Communicator &comm, uint64_t bytes) {
  totals.collectives.bytes.add(bytes);
  totals.collective_sizes[get_size_class(bytes)].add();
  comm.collective_bytes.add(bytes);
  count_bytes(origin, bytes);
}

/// The same for one start of a nonblocking or persistent collective.
inline void on_collective(CallOrigin origin, const Operation &operation,
                          const RequestDetails &details) {
  on_collective(origin, *operation.comm, operation.bytes);
  if (details.op) details.op->uses.add();
  for (const auto &[datatype, bytes] : details.datatypes) datatype->count_use(bytes);
}

/// Charges `ticks` in a collective, or in waiting for one.
inline void on_collective_timed(Communicator &comm, uint64_t ticks) {
  totals.collectives.ticks.add(ticks);
  comm.collective_ticks.add(ticks);
}

/// A collective has completed or failed.
inline void on_collective_end(const Call &call, Communicator &comm, CollectiveId id,
                              uint64_t bytes) {
  if (call.has_subscribers()) emit_collective_event(events.collective_end, comm, id, bytes);
}

/// The barrier of mpit.sync_collectives has waited `ticks` for the last rank.
inline void on_imbalance(CallSite *site, Communicator &comm, uint64_t ticks) {
  this_thread->ticks_in_mpi += ticks;
  totals.ticks.add(ticks);
  totals.imbalance_ticks.add(ticks);
  comm.ticks.add(ticks);
  comm.imbalance_ticks.add(ticks);
  if (site) site->imbalance_ticks.add(ticks);
  waits.count(site, {Wait::imbalance, ticks, comm.identity.value});
}

}  // namespace mpit::measurement

#include "measurement/profile/totals.hpp"

#include <string>

#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"

namespace mpit::measurement {

constinit Totals totals;

void publish_totals() {
  const Publisher basic{};
  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};

  Publisher::add_category("", "What mpit adds to the MPI library");
  Publisher::add_category("mpi", "All MPI calls together");
  basic.add_counter("mpi.calls", totals.calls, "Number of MPI calls, pure queries aside");
  basic.add_timer("mpi.seconds", totals.ticks, "Seconds in MPI calls that have returned");

  Publisher::add_category("p2p", "Point-to-point traffic of every form");
  basic.add_counter("p2p.sent_messages", totals.sent_messages, "Number of sends started");
  basic.add_bytes("p2p.sent_bytes", totals.sent_bytes, "Bytes in the sends started");
  basic.add_counter("p2p.received_messages", totals.received_messages,
                    "Number of receives completed");
  basic.add_bytes("p2p.received_bytes", totals.received_bytes, "Bytes in the receives completed");
  basic.add_counter("p2p.empty_polls", totals.empty_polls,
                    "Number of tests and probes that found nothing");
  detailed.add_counter(
      "p2p.assumed_receives", totals.assumed_receives,
      "Number of receives of unknown size, whose bytes are in no total, because the MPI library "
      "gave no status for them (MPI_Isendrecv on MPICH)");
  detailed.add_counter("p2p.cancelled_sends", totals.cancelled_sends,
                       "Number of sends that were started and then cancelled");
  detailed.add_bytes("p2p.cancelled_bytes", totals.cancelled_bytes, "Bytes in those sends");

  Publisher::add_category("collective",
                          "Collective operations, without I/O and the creation of objects");
  basic.add_counter("collective.calls", totals.collectives.calls, "Number of collectives started");
  basic.add_bytes("collective.bytes", totals.collectives.bytes,
                  "Bytes in the larger of each collective's send and receive buffer");
  basic.add_timer("collective.seconds", totals.collectives.ticks,
                  "Seconds in collectives, and waiting for nonblocking ones");
  basic.add_timer("collective.imbalance_seconds", totals.imbalance_ticks,
                  "Seconds waiting for the last rank to reach a blocking collective; 0 while "
                  "mpit.sync_collectives is off");

  Publisher::add_category("rma", "One-sided traffic that this process started");
  basic.add_bytes("rma.written_bytes", totals.rma_written_bytes, "Bytes put or accumulated");
  basic.add_bytes("rma.read_bytes", totals.rma_read_bytes, "Bytes got or fetched");
  Publisher::add_category("io", "File traffic");
  basic.add_bytes("io.written_bytes", totals.io_written_bytes, "Bytes written to files");
  basic.add_bytes("io.read_bytes", totals.io_read_bytes, "Bytes read from files");

  Publisher::add_category("requests", "Nonblocking operations");
  basic.add_level(
      "requests.pending", totals.pending_requests,
      "Number of operations started, and not yet completed by a wait or test, or freed");

  Publisher::add_category("process", "This process's rank and state");
  basic.add_generic("process.rank", totals.rank,
                    "Rank in MPI_COMM_WORLD; -1 until MPI is initialised");
  basic.add_generic("process.size", totals.size,
                    "Number of ranks in MPI_COMM_WORLD; 0 until MPI is initialised");
  detailed.add_generic("process.world", totals.is_spawned, "1 in a spawned process, otherwise 0");
  publish_memory_state();
  basic.add_generic(
      "phase", totals.phase,
      "The level last given to MPI_Pcontrol, other than 2: 1 at first, 0 to ask tools to pause");
}

void publish_function_metrics(const FunctionSet &functions) {
  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};
  for (uint32_t i = 1; i < function_count; ++i) {
    if (!functions[i]) continue;
    const std::string name = function_infos[i].name;
    CallMetrics &metrics = totals.by_function[i];
    Publisher::add_category(name.c_str(), ("The metrics of " + name).c_str());
    detailed.add_counter((name + ".calls").c_str(), metrics.calls,
                         ("Number of calls to " + name).c_str());
    detailed.add_timer((name + ".seconds").c_str(), metrics.ticks, ("Seconds in " + name).c_str());
    if (function_infos[i].moves_data) {
      detailed.add_bytes((name + ".bytes").c_str(), metrics.bytes,
                         ("Bytes moved by the operations of " + name).c_str());
    }
  }
}

void publish_size_histograms() {
  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};
  detailed.add_counter("p2p.sent_sizes", totals.sent_sizes,
                       "Number of sends by size: element 0 for 0 bytes, k for 2^(k-1) to 2^k - 1");
  detailed.add_counter(
      "collective.sizes", totals.collective_sizes,
      "Number of collectives by size: element 0 for 0 bytes, k for 2^(k-1) to 2^k - 1");
}

}  // namespace mpit::measurement

#include "adapter/world/synchronization.hpp"

#include <string>
#include <thread>
#include <vector>

#include "adapter/world/agreement.hpp"
#include "adapter/world/world.hpp"
#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/hooks/collectives.hpp"
#include "measurement/placement/placement.hpp"

namespace mpit::adapter {
namespace {

/// The variables' values: before MPI_Init what was asked for, and afterwards what is in effect.
constinit SharedValue<int> sync_switch, exchange_switch;

// These need the measurement lock.
constinit bool is_syncing = false;
constinit bool is_voting = false;  // collectives wait meanwhile
constinit bool has_started = false;

enum Proposal : uint8_t { sync_bit = 1, exchange_bit = 2 };

/// An adopted communicator may be unknown to other members, and other worlds have not agreed.
bool can_synchronize(const Communicator &comm) {
  return comm.ownership != Ownership::adopted && comm.is_described && comm.members.are_in_world() &&
         comm.peers.are_in_world();
}

/// Sums to 0 over all ranks if the members of each communicator have begun equally many collectives
/// on it, so that they will begin or end their barriers at the same one.
uint64_t get_collectives_checksum() {
  uint64_t checksum = 0;
  table<Communicator>.for_each([&](const Communicator &comm) {
    if (!can_synchronize(comm) || comm.ownership == Ownership::null) return;
    const uint64_t state = combine_hash(comm.identity.value, comm.collective_calls.value);
    const bool is_leader =
        comm.rank.value == 0 && (!comm.is_inter() || comm.members[0] < comm.peers[0]);
    const uint64_t other_count = comm.size.value + comm.remote_size.value - 1;
    checksum += is_leader ? state * other_count : -state;
  });
  return checksum;
}

void wait_for_vote() {
  while (is_voting) run_unlocked(std::this_thread::yield);
}

/// Sets `is_syncing` as `proposal` says, if all ranks agree.
std::expected<void, const char *> propose(int proposal) {
  if (!get_world().has_world_model) return std::unexpected{"the program has no MPI_COMM_WORLD"};
  if (totals.is_spawned.value) {
    return std::unexpected{"a spawned job shares its name service with its parent"};
  }
  wait_for_vote();
  struct Voting {
    Voting() {
      is_voting = true;
      mode.add_general_path_user(1);
    }
    ~Voting() {
      is_voting = false;
      mode.add_general_path_user(-1);
    }
  } const voting;
  const Vote vote{proposal, get_collectives_checksum()};
  const bool has_self_handler{table<Communicator>.find(MPI_COMM_SELF)->error_handler};
  const auto agreement = run_unlocked([&] {
    return reach_agreement(vote, totals.rank.get(), totals.size.get(), has_self_handler);
  });
  const bool should_sync = proposal & sync_bit;
  if (agreement && std::exchange(is_syncing, should_sync) != should_sync) {
    mode.add_general_path_user(should_sync ? 1 : -1);
  }
  return agreement;
}

void note_refusal(const char *name, const char *state, const char *reason) {
  add_note(std::string{name} + " stayed " + state + ", because " + reason + '.');
}

void exchange_placement() {
  const Position own = get_own_position();
  std::vector<Position> positions(totals.size.get());
  const int code = pmpi.Allgather(&own, sizeof own, MPI_BYTE, positions.data(), sizeof own,
                                  MPI_BYTE, MPI_COMM_WORLD);
  if (code == MPI_SUCCESS) set_peer_positions(positions, totals.rank.get());
}

int set_sync(void * /*context*/, void * /*object*/, const void *value) noexcept try {
  const bool should_sync = *static_cast<const int *>(value);
  const UncountedScope uncounted;
  const LockGuard locked;
  if (!get_world().is_running() || should_sync == is_syncing) return MPIT_SUCCESS;
  const auto agreement = propose(should_sync ? sync_bit : 0);
  if (agreement) return MPIT_SUCCESS;
  note_refusal("mpit.sync_collectives", is_syncing ? "on" : "off", agreement.error());
  return MPIT_ERR_SETNOTNOW;
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

int set_exchange(void * /*context*/, void * /*object*/, const void *value) noexcept try {
  const LockGuard locked;
  const bool is_change = *static_cast<const int *>(value) != exchange_switch.get();
  return is_change && has_started ? MPIT_ERR_SETNEVER : MPIT_SUCCESS;
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

}  // namespace

void publish_synchronization_switches() {
  const Publisher tuner{MPIT_VERBOSITY_TUNER_BASIC};
  tuner.add_switch(
      "sync_collectives", sync_switch, MPIT_SCOPE_ALL_EQ, set_sync,
      "Whether a timed barrier precedes each blocking collective, to tell load imbalance from the "
      "collective's own cost. It changes only if all ranks ask for it together");
  tuner.add_switch(
      "exchange_placement", exchange_switch, MPIT_SCOPE_ALL_EQ, set_exchange,
      "Ranks tell each other where they run, in MPI_Init, for mpit.place.sent_bytes_by_distance. "
      "It stays off unless all ranks set it before then");
}

void apply_synchronization_switches() {
  if (std::exchange(has_started, true)) return;
  const int proposal =
      (sync_switch.get() ? sync_bit : 0) | (exchange_switch.get() ? exchange_bit : 0);
  if (!proposal) return;
  const auto agreement = propose(proposal);
  if (agreement) {
    if (proposal & exchange_bit) run_unlocked(exchange_placement);
    return;
  }
  if (proposal & sync_bit) note_refusal("mpit.sync_collectives", "off", agreement.error());
  if (proposal & exchange_bit) note_refusal("mpit.exchange_placement", "off", agreement.error());
  sync_switch.set(0);
  exchange_switch.set(0);
}

bool needs_barrier(const Communicator &comm) {
  wait_for_vote();
  return is_syncing && can_synchronize(comm);
}

void run_barrier(CallSite *site, Communicator &comm) {
  const uint64_t start_ticks = mpit_ticks();
  run_unlocked([&] { pmpi.Barrier(get_handle(comm)); });
  on_imbalance(site, comm, get_ticks_since(start_ticks));
}

}  // namespace mpit::adapter

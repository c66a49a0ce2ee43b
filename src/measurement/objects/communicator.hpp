// What is kept for a communicator. Everything here needs the measurement lock.
#pragma once

#include <optional>
#include <string_view>

#include "measurement/objects/members.hpp"
#include "measurement/objects/types.hpp"

namespace mpit::measurement {

/// The bits of mpit.comm.assertions. The first two also name the wildcards that violate them.
enum Assertion : uint8_t {
  no_any_tag = 1,
  no_any_source = 2,
  exact_length = 4,
  allow_overtaking = 8
};

/// The indices of the blocks of a neighbourhood collective, without those of MPI_PROC_NULL.
struct NeighborBlocks {
  std::vector<int> received, sent;
};

/// What a message needs comes first, in two cache lines.
struct alignas(64) Communicator : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR;
  static constexpr bool needs_description = true;

  Counter sent_messages, sent_bytes, received_messages, received_bytes, ticks;
  Members peers;  // whom its ranks address: for an intercommunicator, the remote group
  SharedValue<int> rank, size, remote_size, assertions;
  Counter collective_calls, collective_bytes, collective_ticks;
  Counter any_source_receives, any_tag_receives, any_source_probes, any_tag_probes;
  Counter hint_violations, inexact_receives, imbalance_ticks;
  SharedValue<uint64_t> identity;
  SharedValue<int> creation_site_index{-1};
  SharedValue<char> name[128];
  Members members;
  IntrusivePtr<ErrorHandler> error_handler;
  std::optional<NeighborBlocks> neighbor_blocks;  // queried at the first use
  bool is_pending = false;                        // its MPI_Comm_idup has not completed

  /// Sets its rank and members. `remote` is empty for an intracommunicator.
  void describe(int own_rank, const Members &local, const Members &remote = {});

  /// Takes its rank and members from the communicator that it duplicates.
  void describe_as(const Communicator &original);

  // Members agree on an identity without a message.

  /// Counts a call that is collective over this communicator and may create others. Every member
  /// must call it, also one that gets MPI_COMM_NULL. Returns the seed for set_identity().
  uint64_t count_constructor_call();

  /// Derives the identity from the members and from a `seed` that is never used again.
  void set_identity(uint64_t seed);

  /// The same for a `seed` that may recur, as where only the new members make the call. The
  /// identity then differs from that of every live communicator, and may be reused after a free.
  void reserve_identity(uint64_t seed);
  void release_identity();

  void set_name(std::string_view text);

  bool is_inter() const { return remote_size.value != 0; }

 private:
  uint64_t constructor_call_count_ = 0;
  bool has_reserved_identity_ = false;
};

}  // namespace mpit::measurement

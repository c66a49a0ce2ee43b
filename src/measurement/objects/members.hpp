// The members of a group, as ranks in MPI_COMM_WORLD.
#pragma once

#include <memory>
#include <span>

#include "measurement/profile/peers.hpp"

namespace mpit::measurement {

/// Evenly spaced members, as most communicators have, take no memory; copies share any table.
class Members {
 public:
  Members() = default;

  /// `world_ranks` has no_peer for a process of another world.
  explicit Members(std::span<const int> world_ranks);

  static Members make_consecutive(int first_world_rank, int size);

  int size() const { return size_; }

  /// A member's world rank, or no_peer; as wide as the index that it becomes.
  ptrdiff_t operator[](int rank) const {
    const auto index = static_cast<unsigned>(rank);
    if (index < strided_count_) [[likely]]
      return first_ + index * stride_;
    return index < static_cast<unsigned>(size_) ? table_[rank] : no_peer;
  }

  /// Whether all are in MPI_COMM_WORLD.
  bool are_in_world() const { return are_in_world_; }

  /// A hash of the members in their order.
  uint64_t get_digest() const { return digest_; }

 private:
  uint64_t compute_digest() const;

  ptrdiff_t first_ = 0, stride_ = 1;
  int size_ = 0;
  unsigned strided_count_ = 0;  // the size, unless there is a table
  std::shared_ptr<int[]> table_;
  uint64_t digest_ = 0;
  bool are_in_world_ = true;
};

/// Hashes a further value into `seed`, with the same result in every process.
uint64_t combine_hash(uint64_t seed, uint64_t value);

}  // namespace mpit::measurement

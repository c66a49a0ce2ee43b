#include "measurement/objects/members.hpp"

#include <algorithm>

namespace mpit::measurement {

Members::Members(std::span<const int> world_ranks)
    : size_(static_cast<int>(world_ranks.size())),
      are_in_world_(!std::ranges::contains(world_ranks, no_peer)) {
  first_ = size_ > 0 ? world_ranks[0] : 0;
  stride_ = size_ > 1 ? world_ranks[1] - world_ranks[0] : 1;
  const auto breaks_stride = [&](int previous, int next) { return next - previous != stride_; };
  if (std::ranges::adjacent_find(world_ranks, breaks_stride) == world_ranks.end()) {
    strided_count_ = size_;
  } else {
    table_ = std::make_shared_for_overwrite<int[]>(size_);
    std::ranges::copy(world_ranks, table_.get());
  }
  digest_ = compute_digest();
}

Members Members::make_consecutive(int first_world_rank, int size) {
  Members members;
  members.first_ = first_world_rank;
  members.strided_count_ = members.size_ = size;
  members.digest_ = members.compute_digest();
  return members;
}

uint64_t Members::compute_digest() const {
  uint64_t digest = combine_hash(combine_hash(size_, first_), size_ > 1 ? stride_ : 0);
  for (int rank = 0; table_ && rank < size_; ++rank) digest = combine_hash(digest, table_[rank]);
  return digest;
}

// The finalizer of SplitMix64, which is in the public domain.
uint64_t combine_hash(uint64_t seed, uint64_t value) {
  uint64_t bits = seed * 0x9e3779b97f4a7c15 + value + 1;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace mpit::measurement

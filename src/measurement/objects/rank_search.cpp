#include "measurement/objects/rank_search.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "measurement/profile/peers.hpp"

namespace mpit::measurement {
namespace {

constexpr int max_block_size = 32;
constexpr int max_search_radius = 256;

/// Up to `count` world ranks from `first` in steps of `stride`.
std::vector<int> make_progression(int first, int stride, int count, int world_size) {
  std::vector<int> ranks;
  for (int rank = first; std::ssize(ranks) < count && rank >= 0 && rank < world_size;
       rank += stride) {
    ranks.push_back(rank);
  }
  return ranks;
}

}  // namespace

void search_world_ranks(std::span<int> world_ranks, int world_size,
                        const RankTranslator &translate) {
  const auto size = static_cast<int>(world_ranks.size());
  int previous = -1, stride = 1, block_size = 1;
  bool has_just_missed = false;
  for (int member = 0; member < size;) {
    const auto predicted = make_progression(previous + stride, stride,
                                            std::min(block_size, size - member), world_size);
    const auto block = world_ranks.subspan(member, predicted.size());
    if (!block.empty()) translate(member, predicted, block);
    if (const auto found_count = std::ranges::find(block, no_peer) - block.begin()) {
      member += static_cast<int>(found_count);
      previous = world_ranks[member - 1];
      block_size = std::min(2 * block_size, max_block_size);
      has_just_missed = false;
      continue;
    }

    const auto result = world_ranks.subspan(member, 1);
    result[0] = no_peer;
    for (int radius = 4; result[0] == no_peer && radius <= max_search_radius; radius *= 8) {
      const int first = std::max(previous - radius, 0);
      translate(member, make_progression(first, 1, 2 * radius + 1, world_size), result);
    }
    if (result[0] == no_peer) translate(member, {}, result);
    ++member;
    block_size = 1;
    if (result[0] == no_peer) continue;
    // One miss may be the end of a row of a grid, after which the stride continues.
    if (std::exchange(has_just_missed, true)) stride = result[0] - previous;
    previous = result[0];
  }
}

}  // namespace mpit::measurement

// Finds the world ranks of a group's members where MPI_Group_translate_ranks searches linearly for
// each, so that translating a whole group at once would take quadratic time.
#pragma once

#include <functional>
#include <span>

namespace mpit::measurement {

/// Looks for the members from `first_member` on among the world ranks `candidates`, or among all
/// if that is empty. Stores the world rank of each, or no_peer, in `world_ranks`.
using RankTranslator = std::function<void(int first_member, std::span<const int> candidates,
                                          std::span<int> world_ranks)>;

/// Fills `world_ranks`, an element for each member. A member that continues the stride of those
/// before it, or lies near the previous one, takes constant time; any other takes a full search.
void search_world_ranks(std::span<int> world_ranks, int world_size,
                        const RankTranslator &translate);

}  // namespace mpit::measurement

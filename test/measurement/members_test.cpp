// The members of groups, and the search for their world ranks.
#include <algorithm>
#include <numeric>
#include <random>

#include "measurement/objects/members.hpp"
#include "measurement/objects/rank_search.hpp"
#include "support/catch.hpp"

using namespace mpit::measurement;

namespace {

/// Searches as Open MPI does, and returns the number of comparisons for each member.
int64_t count_search_steps(const std::vector<int> &members, int world_size) {
  int64_t step_count = 0;
  std::vector<int> found(members.size());
  search_world_ranks(found, world_size,
                     [&](int member, std::span<const int> candidates, std::span<int> results) {
                       step_count += std::ssize(candidates);
                       for (int &result : results) {
                         const int rank = members.at(member++);
                         const auto match = std::ranges::find(candidates, rank);
                         step_count += candidates.empty() ? rank + 1 : match - candidates.begin();
                         result = candidates.empty() || match != candidates.end() ? rank : no_peer;
                       }
                     });
  REQUIRE(found == members);
  return step_count / std::ssize(members);
}

std::vector<int> make_ranks(int size) {
  std::vector<int> ranks(size);
  std::ranges::iota(ranks, 0);
  return ranks;
}

}  // namespace

TEST_CASE("members map to world ranks, evenly spaced or not") {
  for (const auto &ranks : {std::vector{3}, {9, 6, 3}, {4, 0, 7}, {2, no_peer}}) {
    const Members members{ranks};
    for (int rank = 0; rank < members.size(); ++rank) CHECK(members[rank] == ranks[rank]);
    CHECK((members[-1] == no_peer && members[members.size()] == no_peer));
    CHECK(members.are_in_world() == (ranks.back() != no_peer));
  }
  CHECK(Members{make_ranks(4)}.get_digest() == Members::make_consecutive(0, 4).get_digest());
}

TEST_CASE("a split that keeps or reverses the order takes constant work for each member") {
  constexpr int world_size = 65536;
  std::mt19937 random{1};
  std::vector<int> all = make_ranks(world_size), column, subset;
  for (const int rank : all) {
    if (rank % 256 == 7) column.push_back(rank);
    if (random() % 3 == 0) subset.push_back(rank);
  }
  const std::vector<int> reversed(all.rbegin(), all.rend());
  for (const auto &members : {all, reversed, column, subset}) {
    CHECK(count_search_steps(members, world_size) < 128);
  }
}

TEST_CASE("the search finds any permutation, and processes of other worlds") {
  std::mt19937 random{2};
  for (int round = 0; round < 50; ++round) {
    const int world_size = 1 + static_cast<int>(random() % 1000);
    std::vector<int> members = make_ranks(world_size);
    std::ranges::shuffle(members, random);
    members.resize(1 + random() % members.size());
    members[random() % members.size()] = no_peer;
    count_search_steps(members, world_size);
  }
}

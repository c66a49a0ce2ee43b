// The detection rules, each of which appends to `results`, and their helpers.
#pragma once

#include <map>

#include "analysis/findings/findings.hpp"
#include "text/format.hpp"

namespace mpit::findings {

using Findings = std::vector<Finding>;

void find_lateness(const Record &record, Findings &results);
void find_imbalance(const Record &record, Findings &results);
void find_small_messages(const Record &record, Findings &results);
void find_busy_polling(const Record &record, Findings &results);
void find_broken_hints(const Record &record, Findings &results);
void find_placement(const Record &record, Findings &results);
void find_leaks(const Record &record, Findings &results);
void find_possible_hints(const Record &record, Findings &results);

/// Adds a rank to a list that is filled in ascending order.
inline void add_rank(std::vector<int> &ranks, int rank) {
  if (ranks.empty() || ranks.back() != rank) ranks.push_back(rank);
}

inline void sort_ranks(std::vector<int> &ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
}

/// A communicator within a sentence: its name in quotes, or else its creation site.
std::string describe_communicator(const Record &record, int comm_group);

/// " on COMMUNICATOR", or nothing if the finding has none.
std::string format_communicator_suffix(const Record &record, const Finding &finding);

/// The finding's seconds as "62% of its run" or "62% of their run".
std::string describe_run_share(const Record &record, const Finding &finding);

}  // namespace mpit::findings

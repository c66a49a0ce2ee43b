// leak: objects that were still allocated when their rank finalized.
#include "analysis/findings/rules.hpp"

namespace mpit::findings {
namespace {

/// By site, the group of all the communicators leaked from it; -1 if there are several.
std::map<int, int> get_leaked_groups(const Record &record) {
  std::map<int, int> by_site;
  for (const Rank &rank : record.ranks) {
    for (const CommMetrics &use : rank.comms) {
      if (record.get_value(use, "live") == 0) continue;
      const int group = record.get_comm_group(use.comm);
      int &unique_group = by_site.try_emplace(record.comm_groups[group].site, group).first->second;
      if (unique_group != group || record.comm_groups[group].name.empty()) unique_group = -1;
    }
  }
  return by_site;
}

}  // namespace

void find_leaks(const Record &record, Findings &results) {
  std::map<int, Finding> by_site;
  for (const Rank &rank : record.ranks) {
    if (rank.state != RankState::finished) continue;
    for (const SiteMetrics &use : rank.sites) {
      if (use.live == 0) continue;
      by_site[use.site].count += use.live;
      add_rank(by_site[use.site].ranks, rank.rank);
    }
  }
  const std::map<int, int> groups = get_leaked_groups(record);
  const auto first = std::ssize(results);
  for (auto &[site, finding] : by_site) {
    const std::string &object = record.sites[site].object;
    finding.kind = "leak";
    finding.detail = object.empty() ? "object" : object;
    finding.site = site;
    std::string description = text::format_quantity(finding.count, finding.detail);
    if (groups.contains(site)) finding.comm_group = groups.at(site);
    if (finding.comm_group >= 0)
      description += " named " + describe_communicator(record, finding.comm_group);
    finding.message =
        text::format("{} did not free {}", text::format_ranks(finding.ranks), description);
    finding.advice = "Free objects, and complete or free requests, after their last use.";
    results.push_back(std::move(finding));
  }
  std::ranges::stable_sort(results.begin() + first, results.end(), std::greater(), &Finding::count);
}

}  // namespace mpit::findings

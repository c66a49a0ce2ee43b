#include "analysis/findings/rules.hpp"

namespace mpit {

std::vector<Finding> compute_findings(const Record &record) {
  using namespace findings;
  Findings results;
  for (const auto rule : {find_lateness, find_imbalance, find_small_messages, find_busy_polling,
                          find_broken_hints, find_placement, find_leaks, find_possible_hints}) {
    rule(record, results);
  }
  std::ranges::stable_sort(results, std::greater(), &Finding::seconds);
  return results;
}

namespace findings {

std::string describe_communicator(const Record &record, int comm_group) {
  const CommGroup &group = record.comm_groups[comm_group];
  if (!group.name.empty()) return text::format("\"{}\"", group.name);
  if (group.site < 0) return "an unnamed communicator";
  return "the communicator from " + record.sites[group.site].to_string();
}

std::string format_communicator_suffix(const Record &record, const Finding &finding) {
  return finding.comm_group < 0 ? "" : " on " + describe_communicator(record, finding.comm_group);
}

std::string describe_run_share(const Record &record, const Finding &finding) {
  double run_seconds = 0;
  for (const int rank : finding.ranks)
    run_seconds += record.find_rank(rank)->get_measured_seconds();
  return text::format("{} of {} run", text::format_percent(ratio(finding.seconds, run_seconds)),
                      finding.ranks.size() == 1 ? "its" : "their");
}

}  // namespace findings
}  // namespace mpit

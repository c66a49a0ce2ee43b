// small_messages and busy_polling: very many calls that each achieve little.
#include "analysis/findings/rules.hpp"

namespace mpit::findings {
namespace {

/// Whether each call of `function` sends one message.
bool is_single_send(std::string_view function) {
  return function.ends_with("send") || function == "MPI_Send" || function.contains("endrecv");
}

/// The communicator that carries nearly all of the messages that the ranks send, or -1.
int find_main_communicator(const Record &record, const std::vector<int> &ranks) {
  std::map<int, Quantity> by_group;
  Quantity total = 0;
  for (const int rank : ranks) {
    for (const CommMetrics &use : record.find_rank(rank)->comms) {
      const Quantity messages = record.get_value(use, "sent_messages");
      by_group[record.get_comm_group(use.comm)] += messages;
      total += messages;
    }
  }
  for (const auto &[group, messages] : by_group) {
    if (ratio(messages, total) >= 0.9) return group;
  }
  return -1;
}

void add_site_metrics(Finding &finding, const Rank &rank, const SiteMetrics &use, double seconds,
                      Quantity count) {
  finding.site = use.site;
  finding.seconds += seconds;
  finding.bytes += use.bytes;
  finding.count += count;
  add_rank(finding.ranks, rank.rank);
}

}  // namespace

void find_small_messages(const Record &record, Findings &results) {
  constexpr int min_messages = 1000, max_bytes = 256, high_rate = 10'000;
  std::map<int, Finding> by_site;
  for (const Rank &rank : record.ranks) {
    std::map<int, double> blocked;  // Packing messages would not shorten the long waits.
    for (const Wait &wait : rank.waits.unpack()) blocked[wait.site] += wait.seconds;
    for (const SiteMetrics &use : rank.sites) {
      if (use.calls < min_messages || use.bytes > max_bytes * use.calls) continue;
      if (!is_single_send(record.sites[use.site].function)) continue;
      const double seconds = std::max(use.seconds - blocked[use.site], 0.0);
      // The cost of a nonblocking send shows in another call, so a high rate is enough.
      const bool frequent =
          use.calls >= high_rate && ratio(use.calls, rank.get_measured_seconds()) >= high_rate;
      if (frequent || ratio(seconds, rank.get_measured_seconds()) >= 0.02) {
        add_site_metrics(by_site[use.site], rank, use, seconds, use.calls);
      }
    }
  }
  for (auto &[site, finding] : by_site) {
    finding.kind = "small_messages";
    finding.comm_group = find_main_communicator(record, finding.ranks);
    finding.message = text::format(
        "{} spent {} sending {} of {} on average{}", text::format_ranks(finding.ranks),
        describe_run_share(record, finding), text::format_quantity(finding.count, "message"),
        text::format_bytes(ratio(finding.bytes, finding.count)),
        format_communicator_suffix(record, finding));
    finding.advice = "Pack the values for each peer into fewer, larger messages.";
    results.push_back(std::move(finding));
  }
}

void find_busy_polling(const Record &record, Findings &results) {
  constexpr int min_polls = 10'000;
  std::map<int, Finding> by_site;
  for (const Rank &rank : record.ranks) {
    for (const SiteMetrics &use : rank.sites) {
      const double empty_share = std::min(ratio(use.empty_polls, use.calls), 1.0);
      const double seconds = use.seconds * empty_share;
      if (use.empty_polls >= min_polls && empty_share >= 0.9 &&
          ratio(seconds, rank.get_measured_seconds()) >= 0.05) {
        add_site_metrics(by_site[use.site], rank, use, seconds, use.empty_polls);
      }
    }
  }
  for (auto &[site, finding] : by_site) {
    finding.kind = "busy_polling";
    finding.message = text::format(
        "{} spent {} in {} that found nothing", text::format_ranks(finding.ranks),
        describe_run_share(record, finding), text::format_quantity(finding.count, "poll"));
    finding.advice = "Work between polls, or block in MPI_Wait or MPI_Probe instead.";
    results.push_back(std::move(finding));
  }
}

}  // namespace mpit::findings

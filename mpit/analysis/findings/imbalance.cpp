// imbalance: ranks wait in a collective for others to reach it. The barriers of sync_collectives
// measure that. Without them it is estimated: the last rank to arrive spends only the
// collective's own time, so the others' excess over that is waiting.
#include <bit>

#include "analysis/findings/rules.hpp"
#include "analysis/findings/wait_model.hpp"

namespace mpit::findings {
namespace {

struct Member {
  const Rank *rank;
  double other_seconds;  ///< its time outside this communicator's collectives
};

/// One member's long waits in one collective call.
struct CollectiveWait {
  double seconds = 0;
  Delay late;  ///< the waits that exceed the expected time
  int site = -1;
  double site_seconds = 0;

  void add(const Wait &wait, double expected_seconds) {
    seconds += wait.seconds;
    if (wait.seconds < std::max(expected_seconds, min_late_wait_seconds) * wait.calls) return;
    late.add(Delay::from_total(wait.seconds, wait.calls));
    if (wait.seconds > site_seconds)
      std::tie(site, site_seconds) = std::pair(wait.site, wait.seconds);
  }
};

/// The members' waits in one call, by member index. Most have none.
struct CollectiveCall {
  std::map<std::size_t, CollectiveWait> estimated, measured;
};

class CommunicatorCalls {
 public:
  void add_member(const Record &record, const Rank &rank, const CommMetrics &use) {
    if (!members_.empty() && members_.back().rank == &rank) return;
    const Quantity collective_seconds =
        record.get_value(use, "collective_seconds") + record.get_value(use, "imbalance_seconds");
    members_.push_back(
        {&rank,
         std::max(rank.get_measured_seconds() - static_cast<double>(collective_seconds), 0.0)});
    same_host_ = same_host_ && rank.host == members_.front().rank->host;
  }

  /// Adds a wait of the member that was added last.
  void add_wait(const Rank &rank, const Wait &wait) {
    if (!members_.empty() && members_.back().rank == &rank)
      waits_.emplace_back(members_.size() - 1, wait);
  }

  const std::vector<Member> &get_members() const { return members_; }

  /// By site. The sites that only some members call may match one another, so they count as one.
  std::map<int, CollectiveCall> get_calls() const {
    const auto tree_depth = static_cast<double>(std::bit_width(members_.size() - 1));
    std::map<int, bool> is_common_site;
    std::map<int, CollectiveCall> calls;
    for (const auto &[member, wait] : waits_) {
      const auto [entry, is_new] = is_common_site.try_emplace(wait.site);
      if (is_new) entry->second = is_called_by_all(wait.site);
      CollectiveCall &call = calls[entry->second ? wait.site : -1];
      const bool measured = wait.kind == WaitKind::sync;
      const double bytes = measured ? 0 : ratio(wait.bytes, wait.calls);
      const double expected_seconds = estimate_transfer_seconds(bytes, same_host_) +
                                      (tree_depth - 1) * estimate_transfer_seconds(0, same_host_);
      (measured ? call.measured : call.estimated)[member].add(wait, expected_seconds);
    }
    return calls;
  }

 private:
  bool is_called_by_all(int site) const {
    return std::all_of(members_.begin(), members_.end(),
                       [&](auto &member) { return member.rank->get_site_metrics(site).calls > 0; });
  }

  std::vector<Member> members_;
  std::vector<std::pair<std::size_t, Wait>> waits_;
  bool same_host_ = true;
};

std::vector<CommunicatorCalls> group_by_communicator(const Record &record) {
  std::vector<CommunicatorCalls> comms(record.comms.size());
  for (const Rank &rank : record.ranks) {
    if (!rank.is_intact) continue;  // Its lost waits would make it look like the last to arrive.
    for (const CommMetrics &use : rank.comms) comms[use.comm].add_member(record, rank, use);
    for (const Wait &wait : rank.waits.unpack()) {
      const bool collective = wait.kind == WaitKind::collective || wait.kind == WaitKind::sync;
      if (collective && wait.comm >= 0) comms[wait.comm].add_wait(rank, wait);
    }
  }
  return comms;
}

/// Which members arrived last, inferred from their waits in one call.
struct ArrivalOrder {
  double min_wait = 0;
  std::vector<int> late_ranks;     ///< empty if the late rank varies
  const Member *latest = nullptr;  ///< among the shortest waits, by most other_seconds

  ArrivalOrder(const std::vector<Member> &members,
               const std::map<std::size_t, CollectiveWait> &waits) {
    std::vector<double> seconds(members.size());
    for (const auto &[member, member_wait] : waits) seconds[member] = member_wait.seconds;
    const auto [minimum, maximum] = std::minmax_element(seconds.begin(), seconds.end());
    min_wait = *minimum;
    const double range = *maximum - *minimum;
    const auto waited_least = [&](std::size_t i) { return seconds[i] <= min_wait + range / 4; };
    for (std::size_t i = 0; i < members.size(); i++) {
      if (waited_least(i) && (!latest || members[i].other_seconds > latest->other_seconds))
        latest = &members[i];
    }
    if (range < *maximum / 4) return;
    // A short wait does not imply a late arrival: the leaves of a reduction never wait.
    for (std::size_t i = 0; i < members.size(); i++) {
      if (waited_least(i) && members[i].other_seconds >= latest->other_seconds - range / 4)
        late_ranks.push_back(members[i].rank->rank);
    }
  }
};

/// An upper bound on the total time that the other members delayed `rank`.
double sum_max_delays(const Record &record, const std::vector<Member> &members, const Rank &rank) {
  if (members.size() > 16) return unlimited;  // The sum would exceed any wait.
  double seconds = 0;
  for (const Member &other : members) {
    if (other.rank != &rank) seconds += get_max_delay(record, *other.rank, rank);
  }
  return seconds;
}

void complete_finding(const Record &record, Finding &finding) {
  sort_ranks(finding.ranks);
  sort_ranks(finding.peers);
  const bool measured = finding.detail == "measured";
  finding.kind = "imbalance";
  finding.message = text::format(
      "{} waited {} for {} to reach a collective{} ({})", text::format_ranks(finding.ranks),
      describe_run_share(record, finding),
      finding.peers.empty() ? "one another in turn" : text::format_ranks(finding.peers),
      format_communicator_suffix(record, finding),
      measured ? "measured by barriers" : "estimated from its spread");
  finding.advice = measured
                       ? "Even out the work before it, or overlap it by its nonblocking form."
                       : "Even out the work. To measure the wait: --set mpit.sync_collectives=1";
}

}  // namespace

void find_imbalance(const Record &record, Findings &results) {
  std::map<std::tuple<int, int, bool>, Finding> by_location;
  const std::vector<CommunicatorCalls> comms = group_by_communicator(record);
  for (int comm = 0; comm < std::ssize(comms); comm++) {
    const std::vector<Member> &members = comms[comm].get_members();
    if (members.size() < 2 || record.comms[comm].size < 2) continue;
    for (const auto &[site, call] : comms[comm].get_calls()) {
      const bool measured = !call.measured.empty();
      const auto &waits = measured ? call.measured : call.estimated;
      const ArrivalOrder arrivals(members, waits);
      Finding *finding = nullptr;
      for (const auto &[position, member_wait] : waits) {
        const Member &member = members[position];
        Delay delay = member_wait.late;
        delay.seconds = std::min(
            delay.seconds,
            measured ? sum_max_delays(record, members, *member.rank)
                     : std::min(member_wait.seconds - arrivals.min_wait,
                                get_max_delay(record, *arrivals.latest->rank, *member.rank)));
        if (!delay.exceeds_threshold(*member.rank,
                                     member.rank->get_site_metrics(member_wait.site).calls))
          continue;
        if (!finding) {
          finding = &by_location[{member_wait.site, record.get_comm_group(comm), measured}];
          finding->site = member_wait.site;
          finding->comm_group = record.get_comm_group(comm);
          finding->detail = measured ? "measured" : "estimated";
          finding->peers.insert(finding->peers.end(), arrivals.late_ranks.begin(),
                                arrivals.late_ranks.end());
        }
        finding->seconds += delay.seconds;
        finding->count += delay.waits;
        finding->ranks.push_back(member.rank->rank);
      }
    }
  }
  for (auto &[location, finding] : by_location) {
    complete_finding(record, finding);
    results.push_back(std::move(finding));
  }
}

}  // namespace mpit::findings

// late_sender and late_receiver: a rank was blocked because its peer had not yet made its call.
#include <cmath>

#include "analysis/findings/rules.hpp"
#include "analysis/findings/wait_model.hpp"

namespace mpit::findings {
namespace {

/// How long a message needs when both sides are ready.
class TransferTimes {
 public:
  explicit TransferTimes(const Record &record) {
    min_seconds_.fill(unlimited);
    for (const Rank &rank : record.ranks) {
      for (const auto &[size_class, seconds] : record.get_array(rank, "mpit.wait.best_seconds")) {
        if (size_class >= size_class_count || seconds < 0) continue;
        min_seconds_[size_class] = std::min(min_seconds_[size_class], static_cast<double>(seconds));
      }
    }
    min_of_larger_.fill(unlimited);
    for (int k = size_class_count - 2; k >= 0; k--) {
      min_of_larger_[k] = std::min(min_seconds_[k + 1], min_of_larger_[k + 1]);
    }
  }

  double estimate(const Wait &wait, bool same_host) const {
    constexpr double max_eager_bytes = 256 << 10;
    const double bytes = wait.bytes / wait.calls;
    const double assumed = estimate_transfer_seconds(bytes, same_host);
    // A network delivers small messages ahead of their receive, so its minimum time is too low.
    if (!same_host && bytes <= max_eager_bytes) return assumed;
    // The minimum of this class may belong to its smallest size.
    const double scale = std::max(1.0, std::ldexp(bytes, 1 - wait.size_class));
    // If every message of a size was late then so was the fastest, hence the assumed time as a cap.
    return std::min(
        {min_seconds_[wait.size_class] * scale, min_of_larger_[wait.size_class], assumed});
  }

 private:
  static constexpr int size_class_count = 64;
  std::array<double, size_class_count> min_seconds_{}, min_of_larger_{};
};

struct WaitLocation {
  WaitKind kind;
  int site, comm_group;
  auto operator<=>(const WaitLocation &) const = default;
};

/// The time that one rank waited for one peer at one location.
struct ExcessWait {
  WaitLocation location{};
  int peer = -1;
  Delay delay;
  double bytes = 0;
};

/// The excess of a rank's waits that were far longer than their messages needed, largest first.
std::vector<ExcessWait> get_excess_waits(const Record &record, const TransferTimes &times,
                                         const Rank &rank) {
  constexpr double margin = 3;  // A punctual receive may take a whole round trip.
  std::map<std::pair<WaitLocation, int>, ExcessWait> by_cause;
  for (const Wait &wait : rank.waits.unpack()) {
    if ((wait.kind != WaitKind::receive && wait.kind != WaitKind::send) || wait.calls < 1) continue;
    const Rank *peer = record.find_rank(wait.peer);
    const double expected_seconds = times.estimate(wait, !peer || peer->host == rank.host);
    if (wait.seconds / wait.calls < std::max(margin * expected_seconds, min_late_wait_seconds))
      continue;
    ExcessWait &excess =
        by_cause[{{wait.kind, wait.site, record.get_comm_group(wait.comm)}, wait.peer}];
    excess.delay.add(Delay::from_total(wait.seconds - expected_seconds * wait.calls, wait.calls));
    excess.bytes += wait.bytes;
  }
  std::vector<ExcessWait> excesses;
  excesses.reserve(by_cause.size());
  for (const auto &[cause, excess] : by_cause)
    excesses.push_back({cause.first, cause.second, excess.delay, excess.bytes});
  std::ranges::sort(excesses, std::greater(), [](auto &excess) { return excess.delay.seconds; });
  return excesses;
}

/// Limits the total for each peer to get_max_delay. The largest waits are served first, because
/// small ones are more likely to be noise.
void clamp_to_max_delay(const Record &record, const Rank &rank, std::vector<ExcessWait> &excesses) {
  std::map<int, double> remaining_seconds;
  for (ExcessWait &excess : excesses) {
    const Rank *peer = record.find_rank(excess.peer);
    if (!peer) continue;
    const auto [remaining, is_new] = remaining_seconds.try_emplace(excess.peer);
    if (is_new) remaining->second = get_max_delay(record, *peer, rank);
    excess.delay.seconds = std::min(excess.delay.seconds, remaining->second);
    remaining->second -= excess.delay.seconds;
  }
}

struct Lateness {
  Finding finding;
  std::map<int, double> seconds_by_peer;
};

/// The peers that caused at least a fifth of the largest delay.
std::vector<int> select_late_peers(const std::map<int, double> &seconds_by_peer) {
  double max_seconds = 0;
  for (const auto &[peer, seconds] : seconds_by_peer) max_seconds = std::max(max_seconds, seconds);
  std::vector<int> peers;
  for (const auto &[peer, seconds] : seconds_by_peer) {
    if (peer >= 0 && seconds >= max_seconds / 5) peers.push_back(peer);
  }
  return peers;
}

/// Whether the one late peer had too little work of its own to explain the wait.
bool is_propagated_delay(const Record &record, const Finding &finding) {
  const Rank *peer = finding.peers.size() == 1 ? record.find_rank(finding.peers[0]) : nullptr;
  return peer && peer->get_measured_seconds() - record.get_mpi_seconds(*peer) <
                     ratio(finding.seconds, finding.ranks.size()) / 2;
}

Finding make_finding(const Record &record, const WaitLocation &location, Lateness lateness) {
  Finding finding = std::move(lateness.finding);
  const bool sender = location.kind == WaitKind::receive;
  finding.kind = sender ? "late_sender" : "late_receiver";
  finding.site = location.site;
  finding.comm_group = location.comm_group;
  finding.peers = select_late_peers(lateness.seconds_by_peer);
  std::string peer_text = finding.peers.empty() ? "a peer" : text::format_ranks(finding.peers);
  if (finding.peers.size() > 1 && finding.peers == finding.ranks) peer_text = "one another";
  finding.message = text::format(
      "{} waited {} for {} to {}{}: {} of {}, {} late on average",
      text::format_ranks(finding.ranks), describe_run_share(record, finding), peer_text,
      sender ? "send" : "receive", format_communicator_suffix(record, finding),
      text::format_quantity(finding.count, "message"),
      text::format_bytes(ratio(finding.bytes, finding.count)),
      text::format_seconds(ratio(finding.seconds, finding.count)));
  if (is_propagated_delay(record, finding)) {
    finding.advice =
        text::format("See what rank {} waits for: it was mostly in MPI itself.", finding.peers[0]);
  } else if (sender) {
    finding.advice = "Move work off the sender, or compute between MPI_Irecv and its wait.";
  } else {
    finding.advice = "Post the receive earlier, or compute between MPI_Isend and its wait.";
  }
  return finding;
}

}  // namespace

void find_lateness(const Record &record, Findings &results) {
  const TransferTimes times(record);
  std::map<WaitLocation, Lateness> by_location;
  for (const Rank &rank : record.ranks) {
    std::vector<ExcessWait> excesses = get_excess_waits(record, times, rank);
    clamp_to_max_delay(record, rank, excesses);
    std::map<WaitLocation, Delay> delays;
    for (const ExcessWait &excess : excesses) delays[excess.location].add(excess.delay);
    for (const ExcessWait &excess : excesses) {
      if (!delays[excess.location].exceeds_threshold(
              rank, rank.get_site_metrics(excess.location.site).calls))
        continue;
      Lateness &lateness = by_location[excess.location];
      lateness.finding.seconds += excess.delay.seconds;
      lateness.finding.bytes += excess.bytes;
      lateness.finding.count += excess.delay.waits;
      add_rank(lateness.finding.ranks, rank.rank);
      lateness.seconds_by_peer[excess.peer] += excess.delay.seconds;
    }
  }
  for (auto &[location, lateness] : by_location)
    results.push_back(make_finding(record, location, std::move(lateness)));
}

}  // namespace mpit::findings

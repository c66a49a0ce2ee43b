#include "analysis/findings/wait_model.hpp"

namespace mpit::findings {

double get_max_delay(const Record &record, const Rank &peer, const Rank &rank) {
  // With threads, some may be blocked while another is late.
  if (&peer == &rank || record.get_mpi_seconds(peer) > 1.1 * peer.seconds) return unlimited;
  Quantity shared_seconds = record.get_array(peer, "mpit.peer.recv_wait_seconds")[rank.rank] +
                            record.get_array(peer, "mpit.peer.send_wait_seconds")[rank.rank];
  for (const CommMetrics &use : peer.comms) {
    if (record.comms[use.comm].size == 0 || !rank.is_member_of(use.comm)) continue;
    shared_seconds +=
        record.get_value(use, "collective_seconds") + record.get_value(use, "imbalance_seconds");
  }
  // A peer that terminated early counts as late for the rest of the run.
  const double run_seconds =
      peer.state == RankState::finished
          ? peer.get_measured_seconds()
          : std::max(peer.get_measured_seconds(), rank.get_measured_seconds());
  return std::max(run_seconds - static_cast<double>(shared_seconds), 0.0);
}

bool Delay::exceeds_threshold(const Rank &rank, Quantity calls) const {
  const double share = ratio(seconds, rank.get_measured_seconds());
  if (share >= 0.5 && seconds >= 0.02) return true;
  if (share < 0.05 || seconds < 0.05) return false;
  // Preemptions are rare and short, and seldom a large share of a run.
  const bool is_recurrent = ratio(seconds, weighted_mean) >= std::max<Quantity>(2.5, calls / 100);
  return is_recurrent || weighted_mean >= 0.1 || (share >= 1.0 / 3 && seconds >= 1);
}

}  // namespace mpit::findings

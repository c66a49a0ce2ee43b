#pragma once

#include "recorder/communicators.hpp"
#include "recorder/history.hpp"
#include "recorder/library_variables.hpp"
#include "recorder/provider_variables.hpp"
#include "recorder/settings.hpp"
#include "recorder/snapshot_writer.hpp"
#include "recorder/tables.hpp"
#include "recorder/worker.hpp"

namespace mpit::recording {

/// Measures one process and keeps its part of the record up to date. The application's threads
/// report events to it; a worker thread takes the snapshots. Must never be destroyed.
class Recorder {
 public:
  /// MPI must be initialised.
  Recorder(const std::string &directory, const Settings &settings,
           std::vector<std::string> sample_patterns);

  /// Starts to measure the variables that were published since the previous call.
  void add_new_variables();

  /// Starts to measure a variable that a provider has just published, or published again.
  void add_provider_variable(int index);

  /// Writes a snapshot now, and then once a second. The first call starts the clock.
  void start();

  /// For the start of finalization: ends the measurement and waits until it is written. Returns the
  /// MPI function in progress, as an item of mpit.mpi.function; 0 if the call is not counted.
  int finalize();

  /// Waits until the last snapshot is written with `state`, and ends the threads. Does nothing if
  /// the recorder is stopped already.
  void stop(RankState state, int abort_code = 0);

  /// For the exit of a finished rank: rewrites the last snapshot's live objects if info objects
  /// were freed since. MPI allows that after finalization.
  void update_live_infos();

  /// Has a snapshot written soon, without waiting for it.
  void request_snapshot();

  void enter_phase(int level);

  /// `state` is the communicator's new MPIT_RESOURCE_* state.
  void update_communicator(MPIT_MPI_Resource communicator, int state);

  bool samples_library_variables() const { return library_variables_.has_sampled_variables(); }
  void sample_library_variables();

 private:
  /// What the application's threads have reported.
  struct Control {
    RankState state = RankState::running;
    int abort_code = 0;
    bool is_finalizing = false;
  };

  double get_seconds() const;
  Interval read_totals();
  Control get_control();
  void write_and_wait(const Control &control);
  std::optional<Worker::Seconds> run_task() noexcept;
  void update_history();
  Worker::Seconds get_task_delay(const Control &control) const;
  schema::Snapshot measure(bool is_post_mortem);
  schema::Snapshot take_snapshot(const Control &control, bool is_post_mortem);
  std::optional<std::string> read_post_mortem();

  const Settings &settings_;
  Samples samples_;
  ProviderVariables provider_variables_;
  LibraryVariables library_variables_;
  std::atomic<int> variable_count_ = 0;
  Session session_;
  const Handle function_, live_infos_;
  std::atomic<std::uint64_t> final_info_count_ = 0;
  std::atomic<double> start_time_ = 0;  // on the steady clock; 0 until started
  std::atomic<bool> is_snapshot_awaited_ = false, is_snapshot_requested_ = false;
  std::atomic<bool> has_timed_out_ = false;

  std::mutex mutex_;  // for this group
  Control control_;
  schema::Status status_;  // the members that do not change
  Communicators communicators_;
  TotalsReader totals_reader_;
  Phases phases_;

  std::mutex worker_mutex_;  // for this group; tells the post-mortem process if it is consistent
  Sites sites_;
  Waits waits_;
  Timeline timeline_;
  Interval previous_totals_;
  double previous_snapshot_seconds_ = 0, next_placement_seconds_ = 0;
  std::optional<schema::Snapshot> final_snapshot_;  // taken at the start of finalization

  SnapshotWriter writer_;
  Worker worker_;
};

}  // namespace mpit::recording

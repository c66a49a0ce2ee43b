#include "recorder/recorder.hpp"

#include <unistd.h>

#include <cstdio>
#include <ranges>

#include "format/snapshot_codec.hpp"
#include "recorder/job_identity.hpp"

namespace mpit::recording {
namespace {

using Seconds = Worker::Seconds;

/// How long the application waits for the last write. A file system may never answer.
constexpr Seconds write_timeout(60);

double get_steady_time() {
  return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// When a snapshot is due after one at `seconds`: sooner at first, for jobs that fail early.
double get_snapshot_deadline(double seconds, bool is_requested) {
  return seconds + (is_requested ? 0.05 : std::clamp(seconds, 0.25, 1.0));
}

schema::Status read_process_identity(const Session &session) {
  schema::Status status;
  status.rank = session.open("mpit.process.rank").read().as<int>();
  status.size = session.open("mpit.process.size").read().as<int>();
  status.world = session.open("mpit.process.world").read().as<std::uint64_t>();
  status.host = get_host_name();
  status.pid = getpid();
  status.program = get_program_path();
  status.started = get_unix_time();
  return status;
}

}  // namespace

Recorder::Recorder(const std::string &directory, const Settings &settings,
                   std::vector<std::string> sample_patterns)
    : settings_(settings),
      samples_(std::move(sample_patterns)),
      provider_variables_(samples_),
      library_variables_(samples_),
      function_(session_.open("mpit.mpi.function")),
      live_infos_(session_.open("mpit.live.infos")),
      status_(read_process_identity(session_)),
      communicators_(session_),
      totals_reader_(session_),
      sites_(session_),
      waits_(session_),
      writer_(get_host_file_path(directory, status_), [this] { return read_post_mortem(); }),
      worker_([this] { return run_task(); }) {}

void Recorder::add_new_variables() {
  int count = 0;
  MPIT_Perfvar_get_num(&count);
  for (int index = variable_count_.exchange(count); index < count; index++) {
    Variable variable = Variable::get_performance(index);
    if (variable.is_from_mpi_library()) {
      library_variables_.add(variable);
    } else if (!provider_variables_.contains(index)) {
      provider_variables_.add(std::move(variable));
    }
  }
}

void Recorder::add_provider_variable(int index) {
  Variable variable = Variable::get_performance(index);
  if (!variable.is_from_mpi_library()) provider_variables_.add(std::move(variable));
}

void Recorder::start() {
  library_variables_.read_all(get_seconds());
  write_and_wait({});
  if (start_time_ != 0) return;
  const std::scoped_lock lock(mutex_);
  status_.started = get_unix_time();
  start_time_ = get_steady_time();
}

int Recorder::finalize() {
  add_new_variables();
  library_variables_.read_all(get_seconds());
  final_info_count_ = live_infos_.read().as<std::uint64_t>();
  if (get_control().state != RankState::aborted) write_and_wait({.is_finalizing = true});
  return function_.read().as<int>();
}

void Recorder::stop(RankState state, int abort_code) {
  const Control control = get_control();
  if (control.state == RankState::running)
    write_and_wait({state, abort_code, control.is_finalizing});
}

void Recorder::update_live_infos() {
  const Control control = get_control();
  if (control.state != RankState::finished ||
      live_infos_.read().as<std::uint64_t>() >= final_info_count_) {
    return;
  }
  {
    const std::scoped_lock lock(worker_mutex_);
    if (!final_snapshot_) return;
    schema::Snapshot current;
    sites_.add_to(current);
    for (auto [recorded, now] : std::views::zip(final_snapshot_->sites, current.sites)) {
      recorded.live = std::min(recorded.live, now.live);
    }
  }
  write_and_wait(control);
}

void Recorder::request_snapshot() {
  if (get_control().state == RankState::running && !is_snapshot_requested_.exchange(true)) {
    worker_.run_now(Seconds(0));
  }
}

void Recorder::enter_phase(int level) {
  provider_variables_.set_measuring(level != 0);
  library_variables_.set_measuring(level != 0);
  const std::scoped_lock lock(mutex_);
  if (level == phases_.get_level()) return;
  phases_.enter(level, read_totals());
  session_.set_measuring(level != 0);
  communicators_.set_measuring(level != 0);
}

void Recorder::update_communicator(MPIT_MPI_Resource communicator, int state) {
  std::unique_lock lock(mutex_);
  if (state == MPIT_RESOURCE_LIVE) {
    const bool is_world = communicators_.add(communicator) == "MPI_COMM_WORLD";
    lock.unlock();
    library_variables_.add_communicator(communicator, is_world);
  } else {
    communicators_.remove(communicator, state == MPIT_RESOURCE_DESTROYED);
    lock.unlock();
    library_variables_.remove_communicator(communicator);
  }
}

void Recorder::sample_library_variables() {
  if (!get_control().is_finalizing) library_variables_.sample([&] { return get_seconds(); });
}

double Recorder::get_seconds() const {
  const double start_time = start_time_;
  return start_time == 0 ? 0 : get_steady_time() - start_time;
}

Interval Recorder::read_totals() {
  return totals_reader_.read(get_seconds(), !phases_.is_paused());
}

Recorder::Control Recorder::get_control() {
  const std::scoped_lock lock(mutex_);
  return control_;
}

void Recorder::write_and_wait(const Control &control) {
  {
    const std::scoped_lock lock(mutex_);
    control_ = control;
  }
  is_snapshot_awaited_ = true;
  if (!worker_.run_now(has_timed_out_ ? Seconds(0) : write_timeout) &&
      !has_timed_out_.exchange(true)) {
    dprintf(STDERR_FILENO, "mpit: warning: the record's file system gave no answer in %.0f s\n",
            write_timeout.count());
  }
}

std::optional<Seconds> Recorder::run_task() noexcept try {
  const bool is_awaited = is_snapshot_awaited_.exchange(false);
  const Control control = get_control();
  std::unique_lock lock(worker_mutex_);
  if (!control.is_finalizing) {
    final_snapshot_.reset();
    update_history();
  }

  const double seconds = get_seconds();
  if (!is_awaited && control.state == RankState::running &&
      seconds < get_snapshot_deadline(previous_snapshot_seconds_, is_snapshot_requested_)) {
    return get_task_delay(control);
  }
  is_snapshot_requested_ = false;
  previous_snapshot_seconds_ = seconds;
  // Programs change their binding early, if at all.
  if (!final_snapshot_ && (is_awaited || seconds >= next_placement_seconds_)) {
    provider_variables_.read_placement();
    next_placement_seconds_ = 2 * seconds;
  }
  const schema::Snapshot snapshot = take_snapshot(control, false);
  lock.unlock();

  writer_.submit(codec::encode_snapshot(snapshot));
  if (snapshot.status.state != RankState::running) {
    writer_.close();
    return std::nullopt;
  }
  if (is_awaited && control.is_finalizing) writer_.flush();
  return get_task_delay(control);
} catch (const std::exception &error) {
  writer_.report_error(error.what());
  return Seconds(1);
}

void Recorder::update_history() {
  if (samples_.has_patterns()) provider_variables_.sample(get_seconds());
  if (get_seconds() >= timeline_.get_deadline()) {
    const std::scoped_lock lock(mutex_);
    timeline_.end_interval(read_totals());
  }
  sites_.locate_new_sites();
}

Seconds Recorder::get_task_delay(const Control &control) const {
  if (control.is_finalizing) return Seconds(1);
  const double deadline =
      std::min(timeline_.get_deadline(),
               get_snapshot_deadline(previous_snapshot_seconds_, is_snapshot_requested_));
  const Seconds delay(deadline - get_seconds());
  return samples_.has_patterns() ? std::min(delay, Seconds(Samples::initial_interval_seconds))
                                 : delay;
}

schema::Snapshot Recorder::measure(bool is_post_mortem) {
  schema::Snapshot snapshot;
  std::unique_lock lock(mutex_);
  snapshot.status = status_;
  lock.unlock();
  snapshot.status.is_post_mortem = is_post_mortem;
  provider_variables_.add_to(snapshot);
  if (!is_post_mortem) provider_variables_.sample(get_seconds());

  lock.lock();
  const Interval totals = read_totals();
  communicators_.add_to(snapshot);
  phases_.add_to(snapshot, totals);
  lock.unlock();

  snapshot.status.seconds = round_seconds(totals.seconds);
  snapshot.recent = subtract(totals, std::exchange(previous_totals_, totals));
  timeline_.add_to(snapshot, totals);
  library_variables_.add_to(snapshot);
  samples_.add_to(snapshot);
  settings_.add_to(snapshot);
  sites_.add_to(snapshot);
  waits_.add_to(snapshot);
  return snapshot;
}

schema::Snapshot Recorder::take_snapshot(const Control &control, bool is_post_mortem) {
  if (control.is_finalizing && !final_snapshot_) final_snapshot_ = measure(is_post_mortem);
  schema::Snapshot snapshot =
      control.is_finalizing && final_snapshot_ ? *final_snapshot_ : measure(is_post_mortem);
  schema::Status &status = snapshot.status;
  status.state = control.state;
  if (status.state == RankState::finished) return snapshot;
  status.abort_code = control.abort_code;
  status.is_post_mortem = is_post_mortem;
  if (control.is_finalizing) status.seconds = round_seconds(get_seconds());
  // The first snapshot is taken within MPI_Init, whose time is not part of the run.
  if (const Value function = function_.read(); function.as<int>() != 0 && start_time_ != 0) {
    status.function = function.to_string();
    status.call_seconds = round_seconds(totals_reader_.read_call_seconds());
  }
  return snapshot;
}

std::optional<std::string> Recorder::read_post_mortem() {
  // A thread that died with one of the locks may have left its data inconsistent.
  if (!worker_mutex_.try_lock() || !mutex_.try_lock()) return std::nullopt;
  mutex_.unlock();
  return codec::encode_snapshot(take_snapshot(get_control(), true));
}

}  // namespace mpit::recording

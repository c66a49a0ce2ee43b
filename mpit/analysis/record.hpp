// One MPI job of a record, in memory. doc/record-format.md gives the meaning of the members.
#pragma once

#include <functional>
#include <map>

#include "analysis/name_table.hpp"
#include "format/run_file.hpp"
#include "format/table.hpp"
#include "text/numbers.hpp"

namespace mpit {

/// A source location that calls an MPI function.
struct Site {
  std::string function;
  std::string object;  ///< the type of object that it creates, if any
  CodeLocation location;

  /// "MPI_Recv in solve (heat.c:12)".
  std::string to_string() const;
};

/// The communicators that a user cannot tell apart: those of one name, or else of one creation
/// site.
struct CommGroup {
  std::string name;
  int site = -1;
  std::string label;  ///< its name, or else its creation site
};

struct Communicator {
  int group = 0;
  int size = 0;  ///< with the remote group; 0 if this stands for many communicators
};

/// One rank's metrics of one site.
struct SiteMetrics {
  int site = 0;
  Quantity calls = 0, bytes = 0, empty_polls = 0, live = 0;
  double seconds = 0, imbalance_seconds = 0;

  void add(const SiteMetrics &other);
};

/// One rank's metrics of one communicator.
struct CommMetrics {
  int comm = 0;
  int assertions = 0;
  Quantity count = 0;
  SparseArray values;  ///< by Record::comm_variables
};

/// Long waits of one site, size and duration. `site` and `comm` are indices in the record's
/// vectors; they and `peer` are -1 if unknown.
using Wait = schema::BasicWait<int>;

struct Phase {
  std::optional<int> level;  ///< none for the sum of the levels beyond the recorder's limit
  Quantity entries = 0;
  Interval interval;
};

/// The values of one sampled variable on one rank. Each point covers the time since the previous.
struct SampleSeries {
  struct Point {
    double seconds = 0;  ///< from `Rank::started`
    Quantity value = 0;  ///< at that time; cumulative for a counter, aggregate or timer
    Quantity minimum = 0, maximum = 0;  ///< of the readings that the point covers
  };

  int variable = 0;           ///< in Record::variables
  std::vector<Point> points;  ///< ascending by time
};

struct Rank {
  int rank = 0;
  int size = 0;
  bool spawned = false;
  std::string host, program;
  double started = 0, seconds = 0, paused_seconds = 0;
  double completed_mpi_seconds = 0;  ///< in calls that have returned
  RankState state = RankState::running;
  int abort_code = 0;
  std::string function;  ///< the MPI call in progress, if any
  double call_seconds = 0;
  bool is_intact = false;        ///< no part of its snapshot was damaged
  bool is_post_mortem = false;   ///< the snapshot was taken after the process had died
  bool has_write_error = false;  ///< it could not write a later snapshot
  int file_index = 0;            ///< in Record::files

  // All three by Record::variables.
  SparseArray values;
  std::vector<std::pair<int, int>> texts;  ///< each with its index in Record::strings
  std::vector<std::pair<int, SparseArray>> arrays;

  Interval recent;
  std::vector<Setting> settings;
  std::vector<SiteMetrics> sites;  ///< ascending by site
  std::vector<CommMetrics> comms;  ///< ascending by communicator
  codec::PackedTable<Wait> waits;
  std::vector<Phase> phases;
  std::vector<SampleSeries> samples;

  double get_measured_seconds() const { return std::max(seconds - paused_seconds, 0.0); }
  bool is_complete() const { return is_intact && state == RankState::finished; }

  /// All zeros for a site that this rank never called.
  SiteMetrics get_site_metrics(int site) const;
  bool is_member_of(int comm) const;
};

/// What is known of a variable besides its name.
struct VariableInfo {
  bool is_text = false;
  int length = 0;                           ///< 0 unless it is an array
  std::string variable_class, description;  ///< unless it is mpit's and not sampled
};

/// A file that could not be read in full.
struct ReadError {
  std::string file;  ///< relative to the record's directory
  std::string message;
};

/// One of the MPI jobs that the command started.
struct JobSummary {
  std::string program;
  int size = 0;
  bool spawned = false;
  bool complete = false;
};

struct Record {
  std::filesystem::path directory;
  Run run;
  std::vector<JobSummary> jobs;         ///< in the order of their start
  std::vector<CodeLocation> locations;  ///< of all jobs
  std::vector<ReadError> read_errors;   ///< of all jobs

  // The rest describes jobs[job], and is empty if the command started no MPI process.
  std::size_t job = 0;
  int size = 0;
  std::vector<Rank> ranks;  ///< those that were recorded, ascending
  std::vector<std::string> files;
  NameTable variables, comm_variables, strings;
  std::vector<VariableInfo> variable_info;
  std::vector<Site> sites;
  std::vector<Communicator> comms;
  std::vector<CommGroup> comm_groups;
  double timeline_seconds = 0;              ///< the maximum over the ranks
  std::size_t timeline_interval_count = 0;  ///< likewise
  /// Each message with its ranks, ascending.
  std::map<std::string, std::vector<int>> recorder_notes, write_errors;

  /// Whether there is a job, and every rank of every job finished and is intact.
  bool is_complete() const;

  /// Null for a missing rank.
  const Rank *find_rank(int rank) const;
  std::vector<int> get_missing_ranks() const;

  /// A variable by its full name: 0, or empty, if it was not recorded.
  Quantity get_value(const Rank &rank, std::string_view name) const;
  const SparseArray &get_array(const Rank &rank, std::string_view name) const;
  std::string_view get_text(const Rank &rank, std::string_view name) const;
  Quantity get_sum(std::string_view name) const;

  /// A communicator's variable, such as "sent_bytes".
  Quantity get_value(const CommMetrics &use, std::string_view name) const;

  /// A rank's time in MPI, with the call in progress.
  double get_mpi_seconds(const Rank &rank) const;

  /// The index in `comm_groups` for an index in `comms`; -1 for -1.
  int get_comm_group(int comm) const { return comm < 0 ? -1 : comms[comm].group; }
};

struct ReadOptions {
  std::size_t job = 0;       ///< counted from 1; 0 picks the largest
  bool status_only = false;  ///< read only each rank's scalar members and `recent`
  /// How long to wait for processes that are still writing, such as those of ranks that crashed.
  double writer_timeout_seconds = 0;
};

/// Reads a record, except for the timelines. Damaged files are listed in the result. Throws
/// RecordError.
Record read_record(const std::filesystem::path &directory, const ReadOptions &options = {});

/// Takes a rank and its consecutive intervals, which start at `Rank::started`.
using TimelineVisitor = std::function<void(const Rank &, std::span<const Interval>)>;

/// Streams the ranks' timelines, which are most of a record, from the files. The order is
/// arbitrary.
void read_timelines(const Record &record, const TimelineVisitor &visit);

}  // namespace mpit

// Assembles a record's jobs from its files, and selects one.
#include "analysis/job_builder.hpp"
#include "format/record_files.hpp"
#include "text/numbers.hpp"

namespace mpit {
namespace {

namespace fs = std::filesystem;

double get_start_time(const Record &job) {
  return job.ranks.empty() ? limits::amount : job.ranks.front().started;
}

JobSummary summarize_job(const Record &job) {
  if (job.ranks.empty()) return {};
  const bool is_complete =
      std::ssize(job.ranks) == job.size && std::ranges::all_of(job.ranks, &Rank::is_complete);
  return {job.ranks.front().program, job.size, job.ranks.front().spawned, is_complete};
}

/// Jobs that their launcher does not tell apart share a directory. The n-th process to start with a
/// given rank then belongs to the n-th job.
class JobAssignment {
 public:
  JobAssignment() = default;

  /// From the `ranks` of all of the jobs, in ascending order.
  explicit JobAssignment(std::span<const Rank> ranks) {
    if (std::ranges::adjacent_find(ranks, {}, &Rank::rank) == ranks.end()) return;
    for (const Rank &rank : ranks) processes_.emplace_back(rank.rank, rank.started);
    std::ranges::sort(processes_);
  }

  bool has_several_jobs() const { return !processes_.empty(); }

  std::size_t get_job_index(const schema::Status &status) const {
    return std::ranges::lower_bound(processes_, std::pair(status.rank, status.started)) -
           std::ranges::lower_bound(processes_, std::pair(status.rank, 0.0));
  }

 private:
  std::vector<std::pair<int, double>> processes_;  ///< rank and start time
};

class RecordReader {
 public:
  RecordReader(fs::path directory, const ReadOptions &options)
      : directory_(std::move(directory)), options_(options) {}

  Record read() {
    const std::vector<fs::path> job_directories = list_jobs();
    Run run;
    if (fs::exists(directory_ / run_file_name)) {
      run = read_run();
    } else if (job_directories.empty()) {
      throw RecordError(directory_.string() +
                        " is not a record: it has no run.jsonl and no job directory");
    }
    std::vector<Record> jobs;
    for (const fs::path &job : job_directories) read_job_directory(job, jobs);
    std::ranges::stable_sort(jobs, {}, get_start_time);
    std::vector<JobSummary> summaries(jobs.size());
    std::ranges::transform(jobs, summaries.begin(), summarize_job);

    const std::size_t index = select_job(summaries);
    Record record = jobs.empty() ? Record() : std::move(jobs[index]);
    record.directory = directory_;
    record.run = std::move(run);
    record.jobs = std::move(summaries);
    record.job = index;
    record.locations = symbolizer_.get_locations();
    record.read_errors = std::move(errors_);
    return record;
  }

 private:
  std::vector<fs::path> list_jobs() const try {
    return find_job_directories(directory_);
  } catch (const fs::filesystem_error &error) {
    throw RecordError("cannot read the record " + directory_.string() + ": " +
                      error.code().message());
  }

  std::size_t select_job(const std::vector<JobSummary> &jobs) const {
    if (options_.job > jobs.size()) {
      throw RecordError(directory_.string() + " has " + text::format_quantity(jobs.size(), "job") +
                        ", so there is no job " + std::to_string(options_.job));
    }
    if (options_.job > 0) return options_.job - 1;
    return std::ranges::max_element(jobs, {}, &JobSummary::size) - jobs.begin();
  }

  Run read_run() {
    RunFileContents contents = read_run_file(directory_);
    add_error(directory_ / run_file_name, std::move(contents.error));
    for (const CodeLocation &location : contents.locations)
      symbolizer_.add_saved_location(location);
    return std::move(contents.run);
  }

  void read_job_directory(const fs::path &job_directory, std::vector<Record> &jobs) {
    std::vector<std::string> files;
    try {
      files = find_job_files(job_directory);
    } catch (const fs::filesystem_error &error) {
      add_error(job_directory, "cannot be read: " + error.code().message());
    }
    if (options_.writer_timeout_seconds > 0)
      wait_for_writers(files, options_.writer_timeout_seconds);

    const std::size_t error_count = errors_.size();
    std::vector<Record> found = build_jobs(files, {});
    if (const JobAssignment assignment(found.front().ranks); assignment.has_several_jobs()) {
      errors_.resize(error_count);
      found.clear();
      found = build_jobs(files, assignment);
    }
    for (Record &job : found) {
      job.files = files;
      remove_ranks_of_other_sizes(job);
      jobs.push_back(std::move(job));
    }
  }

  std::vector<Record> build_jobs(std::span<const std::string> files,
                                 const JobAssignment &assignment) {
    std::vector<JobBuilder> builders;
    builders.emplace_back(symbolizer_);
    const auto detail = options_.status_only ? schema::Detail::status : schema::Detail::all;
    read_job_files(files, detail, [&](std::size_t file_index, FileContents &contents) {
      if (!contents.error.empty()) add_error(files[file_index], std::move(contents.error));
      for (schema::Snapshot &snapshot : contents.snapshots) {
        const std::size_t index = assignment.get_job_index(snapshot.status);
        while (builders.size() <= index) builders.emplace_back(symbolizer_);
        builders[index].add_rank(snapshot, static_cast<int>(file_index));
      }
    });
    std::vector<Record> jobs;
    jobs.reserve(builders.size());
    for (JobBuilder &builder : builders) jobs.push_back(std::move(builder).finish());
    return jobs;
  }

  /// Sets the size that most ranks state, so that one stray file does not invalidate the rest.
  void remove_ranks_of_other_sizes(Record &job) {
    std::map<int, int> votes;
    for (const Rank &rank : job.ranks) votes[rank.size]++;
    for (int max_count = 0; const auto &[size, count] : votes) {
      if (count > max_count) std::tie(job.size, max_count) = std::pair(size, count);
    }
    int previous_rank = -1;
    std::erase_if(job.ranks, [&](const Rank &rank) {
      const std::string &file = job.files[rank.file_index];
      if (rank.size != job.size) {
        add_error(file, "is from a job of " + text::format_quantity(rank.size, "rank") + ", not " +
                            std::to_string(job.size));
        return true;
      }
      if (std::exchange(previous_rank, rank.rank) != rank.rank) return false;
      add_error(file, "has a second copy of rank " + std::to_string(rank.rank));
      return true;
    });
  }

  void add_error(const fs::path &file, std::string message) {
    if (!message.empty())
      errors_.push_back({file.lexically_relative(directory_), std::move(message)});
  }

  fs::path directory_;
  ReadOptions options_;
  Symbolizer symbolizer_;
  std::vector<ReadError> errors_;
};

}  // namespace

Record read_record(const fs::path &directory, const ReadOptions &options) try {
  return RecordReader(directory, options).read();
} catch (const std::bad_alloc &) {
  throw RecordError("not enough memory to read the record " + directory.string());
}

void read_timelines(const Record &record, const TimelineVisitor &visit) {
  read_job_files(record.files, schema::Detail::timeline, [&](std::size_t, FileContents &contents) {
    for (const schema::Snapshot &snapshot : contents.snapshots) {
      const Rank *rank = record.find_rank(snapshot.status.rank);
      if (rank && rank->started == snapshot.status.started) visit(*rank, snapshot.timeline);
    }
  });
}

}  // namespace mpit

#pragma once

#include "analysis/record.hpp"
#include "analysis/symbolizer.hpp"

namespace mpit {

/// Builds the model of one job from its ranks' snapshots, with job-wide indices for variables,
/// sites and communicators.
class JobBuilder {
 public:
  explicit JobBuilder(Symbolizer &symbolizer) : symbolizer_(&symbolizer) {}

  /// Adds the rank of `snapshot`, which came from the file at `file_index` in Record::files.
  void add_rank(schema::Snapshot &snapshot, int file_index);

  /// The job's part of a record, with the ranks in ascending order.
  Record finish() &&;

 private:
  /// From a snapshot's site ids to indices in Record::sites.
  class SiteIndices {
   public:
    void add(int id, int index) { indices_[id] = index; }
    int find(int id) const {
      const auto found = indices_.find(id);
      return found == indices_.end() ? -1 : found->second;
    }

   private:
    std::unordered_map<int, int> indices_;
  };

  struct CommDescription {
    std::string name;
    int site, size;  ///< the size is 0 if it stands for several
  };

  void add_variables(schema::Snapshot &snapshot, Rank &rank);
  void add_samples(const schema::Snapshot &snapshot, Rank &rank);
  SiteIndices add_sites(const schema::Snapshot &snapshot, Rank &rank);
  void add_comms(const schema::Snapshot &snapshot, const SiteIndices &sites, Rank &rank);
  void add_waits(const schema::Snapshot &snapshot, const SiteIndices &sites, Rank &rank);
  void add_notes(const schema::Snapshot &snapshot);
  void add_timeline_extent(std::span<const Interval> timeline);

  int intern_variable(std::string_view name);
  int intern_site(const schema::Site &site, const CodeLocation &location);
  int intern_comm(const schema::Comm &comm, int site);

  Symbolizer *symbolizer_;
  Record job_;
  std::map<std::pair<const CodeLocation *, std::string>, int> site_by_address_;
  NameTable site_keys_;
  std::vector<CommDescription> comms_;
  std::unordered_map<std::uint64_t, int> comm_by_identity_;
  std::map<std::pair<int, std::string>, int> comm_by_site_and_name_;
};

}  // namespace mpit

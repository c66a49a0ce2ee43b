#pragma once

#include <map>
#include <unordered_map>

#include "format/schema.hpp"
#include "recorder/variable.hpp"

namespace mpit::recording {

/// The metrics of each communicator, in memory proportional to the live ones.
class Communicators {
 public:
  /// How many have a row of their own, and how many more rows aggregate the others.
  static constexpr std::size_t row_limit = 1024;

  explicit Communicators(const Session &session);

  /// Starts to track a new communicator, and returns its name.
  std::string add(MPIT_MPI_Resource communicator);

  /// Notes that `communicator` was freed, or destroyed.
  void remove(MPIT_MPI_Resource communicator, bool is_destroyed);

  /// Pauses or resumes along with the session, which cannot stop mpit.comm.figures.
  void set_measuring(bool is_measuring);

  void add_to(schema::Snapshot &snapshot);

 private:
  using RawMetrics = std::vector<std::uint64_t>;  // as in mpit.comm.figures

  /// One communicator, or the sum of several.
  struct Row {
    void merge(const Row &other);

    schema::Comm comm;
    std::vector<Quantity> sums;  // one for each of `sum_variables_`
  };

  /// A communicator that is not yet destroyed.
  struct Entry {
    std::size_t serial_number;
    Handle name, raw_metrics;
    /// While measuring, it is subtracted from the raw metrics; while paused, it holds the totals.
    RawMetrics pause_offset{};
    /// The sums of other providers, each with the value that was read last.
    std::vector<std::pair<Handle, Quantity>> provider_sums{};
    bool is_live = false;
    SparseArray members{};
  };

  struct Table {
    void insert(std::size_t serial_number, const Row &row);

    std::map<std::size_t, Row> by_serial_number;
    std::map<std::pair<int, std::string>, Row> by_site_and_name;
  };

  RawMetrics read_raw_metrics(const Entry &entry) const;
  Row read_row(Entry &entry, bool is_post_mortem) const;

  const Session &session_;
  Variable name_, raw_metrics_, members_;
  std::vector<Variable> sum_variables_;
  std::size_t raw_sum_count_ = 0;  // so many of them, from the first, are in the raw metrics
  bool is_measuring_ = true;
  std::size_t created_count_ = 0;
  std::unordered_map<MPIT_MPI_Resource, Entry> entries_;
  Table destroyed_;
};

}  // namespace mpit::recording

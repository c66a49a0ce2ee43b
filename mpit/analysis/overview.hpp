// The totals at the top of every report.
#pragma once

#include <string>
#include <vector>

#include "analysis/record.hpp"

namespace mpit {

/// The distribution of one metric over ranks.
struct Distribution {
  Quantity sum = 0, minimum = 0, maximum = 0;
  int minimum_rank = -1, maximum_rank = -1;
  std::size_t count = 0;

  void add(int rank, Quantity value) {
    if (count == 0 || value < minimum) std::tie(minimum, minimum_rank) = std::pair(value, rank);
    if (count == 0 || value > maximum) std::tie(maximum, maximum_rank) = std::pair(value, rank);
    sum += value;
    count++;
  }
  Quantity get_mean() const { return count ? sum / count : 0; }
};

struct Overview {
  explicit Overview(const Record &record);

  std::string program;                        ///< without its directory
  std::string library_name, library_version;  ///< empty if the record does not have them
  std::size_t hosts = 0;
  double seconds = 0;       ///< of the longest rank, from MPI_Init to MPI_Finalize
  double rank_seconds = 0;  ///< the measured time of all ranks together
  Distribution mpi_seconds, mpi_share;

  /// "heat on 4 ranks and 2 hosts".
  std::string title;

  double get_mpi_share() const { return ratio(mpi_seconds.sum, rank_seconds); }
};

/// The file name in `path`, or "A job" if `path` is empty.
std::string get_program_name(const std::string &path);

}  // namespace mpit

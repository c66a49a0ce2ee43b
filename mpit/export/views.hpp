// A record as tables. Text, CSV, JSON and the page all show these.
#pragma once

#include <span>

#include "analysis/findings/findings.hpp"
#include "analysis/overview.hpp"
#include "analysis/record.hpp"
#include "export/table.hpp"

namespace mpit {

struct View {
  std::string_view name;         ///< for --by
  std::string_view json_member;  ///< its member in the JSON report, if it has one
  Table (*make_table)(const Record &);
  /// The table's first rows, for one that may not fit in memory.
  Table (*make_first_rows)(const Record &, std::size_t row_count) = nullptr;
};

std::span<const View> get_views();

/// Rows are in descending order of time; ranks, sizes and phases are in ascending order.
Table make_function_table(const Record &record);
Table make_site_table(const Record &record);
Table make_communicator_table(const Record &record);
Table make_peer_table(const Record &record);
Table make_rank_table(const Record &record);
Table make_size_table(const Record &record);
Table make_phase_table(const Record &record);
Table make_setting_table(const Record &record);
Table make_finding_table(const Record &record);

/// The scalars that plugins and the MPI library published, where they are not zero.
Table make_external_variable_table(const Record &record);

/// One MPI function's metrics over all ranks.
struct FunctionTotals {
  std::string name;
  Quantity calls = 0, bytes = 0;
  Distribution seconds;
};

/// Of the functions that were called.
std::vector<FunctionTotals> get_function_totals(const Record &record);

}  // namespace mpit
